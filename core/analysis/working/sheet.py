"""The worksheet: which steps one row takes, in which order. A step is written only when it is asked for."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints, indices, order_of
from ...data.samples import Samples
from ...engine.schedule import dropout_masks
from ...errors import BadInput, Progress, no_progress
from ...formulas.losses import LOSSES, MARGIN_LOSSES
from ...network.recurrence.steps import steps_of
from ...project import Project
from ...settings import ResolvedSettings
from ...text import counted, short
from ...training.defaults import resolve
from ...training.guard import with_best_l2
from ...training.obstacles import Obstacle, obstacles
from ...training.plain_descent import plain_descent
from ...training.targets import loss_targets
from .backward_steps import BackwardSteps
from .fading import gradient_sizes
from .forward_steps import ForwardSteps
from .notation import USUAL_DIGITS, Step, check_digits
from .perceptron_table import MAX_WEIGHTS, perceptron_table
from .update import Batch, OptimizerState, Update
from .update_steps import UpdateSteps

PHASES = {
    **dict.fromkeys(("feature", "scale", "sum", "value", "dropout", "unscale"), "Forward pass"),
    **dict.fromkeys(("loss", "total", "batch"), "Loss"),
    "error": "Error",
    **dict.fromkeys(("value_gradient", "delta", "gradient", "shared_gradient"), "Backward pass"),
    **dict.fromkeys(("rate", "update"), "Updates"),
    "table": "Table",
    "stop": "End",
}
"""Each kind of step, and the part of the working that it belongs to."""
_KINDS = list(PHASES)
_OF_PARAMETER, _OF_ROW = ("gradient", "shared_gradient", "update"), ("total", "batch", "rate", "stop")
"""Every other kind is about a node."""

Key = tuple[str, int]
"""A step's kind and the identity of what it is about. It stays the same through edits."""


class Sheet:
    def __init__(
        self,
        project: Project,
        inputs: ArrayLike,
        targets: ArrayLike,
        digits: int = USUAL_DIGITS,
        memory: OptimizerState | None = None,
        samples: Samples | None = None,
        row: int | None = None,
        batch: int | Literal["all"] = 1,
        progress: Progress = no_progress,
    ) -> None:
        """Work a row whose `inputs` and `targets` are in the user's units, with NaN for no target.

        `samples` is the project's data, if it has any, and `row` is the place of this row among them. With a
        larger `batch`, the update is that of the batch which holds the row when the rows are taken in order.
        """
        check_digits(digits)
        network = self.network = project.network
        self.inputs, self.targets = np.asarray(inputs, float), np.asarray(targets, float)
        self._samples, self.row = samples if samples else None, row
        self.settings = choices(project, samples, self.inputs, self.targets, batch)
        self._seen = self._rows_before(memory)
        drops = self.settings.dropout and not np.isnan(self.targets).all()  # a prediction drops nothing
        mask = dropout_masks(network, self.settings, self._seen, 1)[0] if drops else None
        self.dropped: Ints = indices([]) if mask is None else np.flatnonzero(mask == 0)
        """The neurons that dropout leaves out for this row."""
        self.forward = ForwardSteps(network, self.inputs, digits, mask)
        self.update: Update | None = None
        """None when the working stops after the forward pass, for the reason in `obstacle`."""
        self.obstacle = self._work(project, memory, progress)
        self.fading: tuple[float, ...] = ()
        """For an unrolled network, how much of the last step's gradient comes back to each step."""
        if self.update and self.settings.optimizer != "perceptron" and (steps := steps_of(network)):
            given = self.inputs, self.update.targets
            self.fading = tuple(gradient_sizes(network, steps, *given, self.settings.loss).tolist())
        self._writers: list[object] = [self.forward]
        """Each kind of step is written by the method of its name in one of these."""
        if self.update:
            backward = BackwardSteps(self.forward, self.update, self.targets)
            self._writers += [backward, UpdateSteps(self.forward, backward, self.update)]
        parts = [*self._forward_pass(), *(self._learning(self.update) if self.update else [("stop", [0])])]
        self._kinds = np.repeat([_KINDS.index(kind) for kind, _ in parts], [len(part) for _, part in parts])
        self._subjects = np.concatenate([indices(part) for _, part in parts])

    def _rows_before(self, memory: OptimizerState | None) -> int:
        """Count the rows that a run which keeps them in order sees before this one."""
        updates, samples = memory.count if memory else 0, self._samples
        if samples is None or self.row is None:
            return updates
        rows = int(samples.training.sum())
        epochs = updates // math.ceil(rows / self.settings.batch)
        return epochs * rows + int(samples.training[: self.row].sum())

    def _work(self, project: Project, memory: OptimizerState | None, progress: Progress) -> Obstacle | None:
        network, settings = self.network, self.settings
        rows = _one_row(self.inputs, self.targets, self._samples)
        if len(network.outputs) and np.isnan(self.targets).all():
            return Obstacle(
                "no_targets", "This row has no targets, so there is no loss. Give it some to go on."
            )
        if self._samples and settings.loss in (*MARGIN_LOSSES, "multiclass_hinge", "cross_entropy"):
            # Whether such a loss fits, and which target means on, depend on the other rows too.
            known = self._samples.targets
            if ((known == self.targets).any(axis=0) | np.isnan(self.targets)).all():
                rows = replace(rows, targets=np.vstack([self.targets, known]))
        if self._samples and self.row is not None:
            rows = replace(rows, rows=self._samples.rows[[self.row]])
        settled = project.with_settings(loss=settings.loss, patience=None, keep_best=None)
        if blocking := [obstacle for obstacle in obstacles(settled, rows) if obstacle.blocks]:
            return blocking[0]
        if settings.l2_source == "open":
            # The choice is the one that Train makes, whatever batch is worked here.
            data = self._samples or rows
            l2 = with_best_l2(network, data, resolve(project, data), progress).l2
            settings = self.settings = replace(settings, l2=l2, l2_source="chosen")
        targets = loss_targets(network, rows, settings.loss)[0]
        update = Update(network, self.inputs, targets, settings, memory, self._batch(), self._seen)
        if not update.finite:
            return Obstacle(
                "overflow", "The numbers grow too large to hold. Lower the rate, or scale the data."
            )
        self.update = update
        return None

    def _batch(self) -> Batch | None:
        samples, row, size = self._samples, self.row, self.settings.batch
        if samples is None or row is None or size == 1:
            return None
        if not samples.training[row]:
            raise BadInput(
                f"Row {samples.rows[row] + 1:,} is a {samples.part_of(row)} row, so it is in no batch. "
                "Choose another row, or a batch of 1."
            )
        training = np.flatnonzero(samples.training)
        start = training.searchsorted(row) // size * size
        rows = training[start : start + size]
        seen = self._seen - int(rows.searchsorted(row))
        return Batch(self.network, samples, rows, self.settings, seen) if len(rows) > 1 else None

    def _groups(self) -> list[list[int]]:
        """List the neurons in order of computing: each alone, except that the softmax outputs go together."""
        structure = self.network.structure
        order = np.lexsort((structure.group, structure.depths))
        neurons = order[(structure.is_neuron & ~self.forward.skipped)[order]].tolist()
        group = structure.group.tolist()
        return [list(nodes) for _, nodes in groupby(neurons, group.__getitem__)]

    def _forward_pass(self) -> Iterator[tuple[str, list[int]]]:
        nodes, structure = self.network.nodes, self.network.structure
        yield "feature", structure.features.tolist()
        yield "scale", [node for node in structure.input_layer.tolist() if nodes[node].scaling]
        for group in self._groups():
            yield from (("sum", group), ("value", group))
            yield "dropout", [node for node in group if self.forward.may_drop(node)]
        yield "unscale", [node for node in structure.outputs.tolist() if nodes[node].scaling]

    def _learning(self, update: Update) -> Iterator[tuple[str, list[int] | Ints]]:
        network, structure = self.network, self.network.structure
        neurons = np.concatenate([network.targets, np.arange(structure.size)])
        present = np.flatnonzero(np.append(np.ones(len(network.weights), bool), structure.has_own_bias))
        present = present[np.argsort(neurons[present], kind="stable")]
        parameters = np.split(present, np.searchsorted(neurons[present], np.arange(1, structure.size)))
        with_targets = network.outputs[~np.isnan(update.targets)].tolist()
        rate = "rate", [0] * bool(self.settings.decay_updates)
        if self.settings.optimizer == "perceptron":
            yield from (("error", with_targets), rate)
            yield "update", self._each_once([parameters[node] for node in with_targets])
            if not (update.batch or self.settings.decay_updates or self.settings.dropout):
                yield "table", [node for node in with_targets if 0 < len(parameters[node]) <= MAX_WEIGHTS]
            return
        yield "loss", with_targets
        yield "total", [0] * (len(with_targets) > 1)
        yield "batch", [0] * bool(update.batch)
        # With cross-entropy, an output that feeds nothing goes straight to its delta.
        chained = np.ones(structure.size, bool)
        if LOSSES[self.settings.loss].by_sum:
            chained[with_targets] = chained[structure.softmax] = False
            chained[network.sources] = True
        groups = sorted(self._groups(), key=lambda group: -structure.depths[group[0]])
        for group in groups:
            yield "value_gradient", group * bool(chained[group].any())
            for node in group:
                yield from (("delta", [node]), ("gradient", parameters[node][update.free[parameters[node]]]))
        updated = self._each_once([parameters[node] for group in groups for node in group])
        yield "shared_gradient", updated[update.free[updated] & (structure.uses_of[updated] > 1)]
        yield from (rate, ("update", updated))

    def _each_once(self, parts: list[Ints]) -> Ints:
        """Join lists of weights and biases, with the owner of each shared one in place of all its uses."""
        owners = self.network.structure.owners[np.concatenate([indices([]), *parts])]
        return (
            owners[np.sort(np.unique(owners, return_index=True)[1])]
            if self.network.structure.has_sharing
            else owners
        )

    def __len__(self) -> int:
        return len(self._kinds)

    def __iter__(self) -> Iterator[Step]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, place: int) -> Step:
        kind, subject = self.kind(place), int(self._subjects[place])
        if kind == "stop" and self.obstacle:
            return Step("The working stops here", nodes=self.obstacle.nodes, message=self.obstacle.message)
        with np.errstate(all="ignore"):
            if kind == "table" and self.update:
                return perceptron_table(self.forward, self.update, self._samples, self.row, subject)
            return next(getattr(writer, kind) for writer in self._writers if hasattr(writer, kind))(subject)

    def kind(self, place: int) -> str:
        return _KINDS[self._kinds[place]]

    def phases(self) -> dict[str, int]:
        """Give each part of the working, and the place of its first step."""
        starts = np.sort(np.unique(self._kinds, return_index=True)[1]).tolist()
        titles = {"Backward pass": "Backpropagation through time"} if self.fading else {}
        runs = groupby(starts, lambda place: PHASES[self.kind(place)])
        return {titles.get(phase, phase): next(run) for phase, run in runs}

    def about(self, nodes: Ints, edges: Ints) -> list[int]:
        """Find the steps that work out a number of one of these nodes or edges."""
        parameters = np.concatenate([edges, len(self.network.weights) + nodes])
        of_parameter = self._of_kind(_OF_PARAMETER)
        found = np.where(of_parameter, np.isin(self._subjects, parameters), np.isin(self._subjects, nodes))
        whole = self._of_kind(("shared_gradient", "update"))
        found[whole] = np.isin(self._subjects[whole], self.network.structure.owners[parameters])
        return np.flatnonzero(found & ~self._of_kind(_OF_ROW)).tolist()

    def found(self, place: int, most: int) -> list[tuple[int, str, bool]]:
        """Write the last `most` deltas and gradients of this row that are known at a step, in order.

        Each comes with its edge, or with its node counted on from the last edge, and whether it is a delta.
        """
        if not (update := self.update):
            return []
        edges, labels = len(self.network.weights), []
        for step in np.flatnonzero(self._of_kind(("delta", "gradient"))[: place + 1])[-most:].tolist():
            is_delta = self.kind(step) == "delta"
            entry = int(self._subjects[step]) + edges * is_delta
            name = "δ" if is_delta else "∂L/∂w" if entry < edges else "∂L/∂b"
            labels.append((entry, f"{name} {short(float(update.gradients[entry]))}", is_delta))
        return labels

    def abridged(self, weights: int) -> list[int]:
        """Find all steps but those of a neuron's weights after its first `weights`."""
        order = order_of(self.network.targets)
        targets = self.network.targets[order]
        later = order[weights:][targets[weights:] == targets[:-weights]]
        return np.flatnonzero(~(self._of_kind(_OF_PARAMETER) & np.isin(self._subjects, later))).tolist()

    def _of_kind(self, kinds: tuple[str, ...]) -> Bools:
        return np.isin(self._kinds, [_KINDS.index(kind) for kind in kinds])

    def _identities(self, kind: str) -> Ints:
        structure = self.network.structure
        if kind in _OF_PARAMETER:
            return np.concatenate([structure.edge_keys, structure.ids])
        return indices([0]) if kind in _OF_ROW else structure.ids

    def key(self, place: int) -> Key:
        return self.kind(place), int(self._identities(self.kind(place))[self._subjects[place]])

    def find(self, key: Key) -> int | None:
        """Find the step with this key, if there still is one."""
        same_kind = np.flatnonzero(self._kinds == _KINDS.index(key[0]))
        return next(
            iter(same_kind[self._identities(key[0])[self._subjects[same_kind]] == key[1]].tolist()), None
        )


def _one_row(inputs: Floats, targets: Floats, samples: Samples | None) -> Samples:
    numbers = samples.numbers if samples else np.zeros(len(targets), bool)
    return Samples(inputs[None], targets[None], indices([0]), np.zeros(1, bool), np.zeros(1, bool), numbers)


def choices(
    project: Project,
    samples: Samples | None,
    inputs: Floats,
    targets: Floats,
    batch: int | Literal["all"] = 1,
) -> ResolvedSettings:
    """Resolve the settings for batches of this size: plain descent, unless an optimizer is named."""
    batched = plain_descent(project).with_settings(batch=batch)
    return resolve(batched, samples or _one_row(inputs, targets, None))


def sheet_for_row(project: Project, number: int, digits: int = USUAL_DIGITS) -> Sheet:
    """Work a row of the project's data, counted from 1. The batch is 1 unless the project sets a size."""
    samples = project.samples()
    count = len(project.data or ())
    if not 1 <= number <= count:
        raise BadInput(f"There is no row {number}. The data has {counted(count, 'row')}, counted from 1.")
    row = int(np.searchsorted(samples.rows, number - 1))
    if row == len(samples) or samples.rows[row] != number - 1:
        raise BadInput(f"Row {number:,} has a missing value, so training skips it. Choose another row.")
    batch = project.training.batch or 1
    return Sheet(project, samples.inputs[row], samples.targets[row], digits, None, samples, row, batch)
