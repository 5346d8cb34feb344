"""What a network makes of each row, and choosing rows by that: the wrong ones, or a cell of a confusion."""

from typing import NamedTuple

import numpy as np

from ..answers import AnswerRule
from ..arrays import Bools, Floats, Ints, slices
from ..data.samples import Samples
from ..network import Network
from ..text import exact

_CELLS_AT_ONCE = 200_000


class ClassTarget(NamedTuple):
    """A target with classes: a group of rival outputs, or a lone output that is off or on."""

    name: str
    labels: list[str]
    outputs: Ints
    """Places among the network's outputs."""

    def classes(self, on: Bools) -> Ints:
        """Give each row's place in `labels`, from marks of shape (rows, outputs)."""
        own = on[:, self.outputs]
        return own.argmax(axis=1) if len(self.outputs) > 1 else own[:, 0].astype(np.intp)


def class_targets(network: Network, rule: AnswerRule, given: Bools) -> list[ClassTarget]:
    """List the targets that have classes, among the outputs that `given` marks."""
    rivals = {int(place) for group in rule.groups for place in group}
    lone = np.flatnonzero(rule.yes_or_no & given).tolist()
    groups = [group for group in rule.groups if rule.yes_or_no[group].all() and given[group].any()]
    groups += [np.array([place]) for place in lone if place not in rivals]
    return [_class_target(network, rule, group) for group in sorted(groups, key=lambda group: group[0])]


def _class_target(network: Network, rule: AnswerRule, group: Ints) -> ClassTarget:
    nodes = network.nodes_at(network.outputs[group])
    first, place = nodes[0], int(group[0])
    if len(group) > 1:
        name = first.column if first.category and first.column else "class"
        return ClassTarget(name, [n.name if n.category is None else n.category for n in nodes], group)
    sides = (first.other, rule.low[place], "off"), (first.category, rule.high[place], "on")
    labels = [label or (word if np.isnan(target) else exact(target)) for label, target, word in sides]
    return ClassTarget(first.name, labels, group)


class RowResults(NamedTuple):
    """How the network does on each row. `true` and `predicted` have an array for each of `targets`."""

    right: Bools | None
    """None when any target is a number, or there is no target."""
    targets: list[ClassTarget]
    true: list[Ints]
    predicted: list[Ints]
    misses: Floats | None = None
    """The sum of the squared differences between a row's outputs and its targets."""


def row_results(network: Network, samples: Samples, rule: AnswerRule, outputs: Floats) -> RowResults:
    """Compare `outputs`, of shape (rows, outputs), with the targets of `samples`."""
    given = samples.has_targets
    targets = class_targets(network, rule, given)
    with np.errstate(all="ignore"):
        right = rule.right(outputs, samples.targets) if given.any() else None
        misses = np.empty(len(samples))
        for rows in slices(len(samples), _CELLS_AT_ONCE // max(len(given), 1) + 1):
            misses[rows] = np.square(outputs[rows] - samples.targets[rows]).sum(axis=1, where=given)
    if not targets:
        return RowResults(right, [], [], [], misses)
    wanted, on = rule.wanted(samples.targets), rule.on(outputs)
    true, predicted = ([target.classes(marks) for target in targets] for marks in (wanted, on))
    return RowResults(right, targets, true, predicted, misses)


class ConfusionCell(NamedTuple):
    """A place among the targets with classes, and two places among that target's labels."""

    target: int
    true: int
    predicted: int


class RowChoice(NamedTuple):
    """Which rows to show. The default is all of them."""

    wrong: bool = False
    part: str | None = None
    """A name in `Samples.parts`."""
    cell: ConfusionCell | None = None

    def marks(self, samples: Samples, results: RowResults) -> Bools:
        """Mark the chosen rows of `samples`."""
        chosen = samples.parts[self.part] if self.part else np.ones(len(samples), bool)
        if self.wrong and results.right is not None:
            chosen = chosen & ~results.right
        if cell := self._cell_in(results.targets):
            chosen = chosen & (results.true[cell.target] == cell.true)
            chosen &= results.predicted[cell.target] == cell.predicted
        return chosen

    def worst_first(self, samples: Samples, results: RowResults, by_size: bool = False) -> Ints:
        """List the chosen rows: wrong before right, and held-out before training rows.

        For numbers, or with `by_size`, the largest miss comes first.
        """
        places = np.flatnonzero(self.marks(samples, results))
        if results.right is not None and not by_size:
            ranks = (2 * results.right + samples.training).astype(np.uint8)
        else:
            ranks = np.zeros(len(samples)) if results.misses is None else -results.misses
        return places[np.argsort(ranks[places], kind="stable")]

    @property
    def words(self) -> str:
        """What kind of rows they are, such as “wrong test”."""
        return " ".join(filter(None, ["wrong" * self.wrong, self.part]))

    def title(self, targets: list[ClassTarget]) -> str:
        """Name the chosen rows, such as “Wrong test rows” or “Test rows of 7 taken for 1”."""
        words = self.words or ("" if self.cell else "all")
        title = f"{words} rows".strip().capitalize()
        if cell := self._cell_in(targets):
            labels = targets[cell.target].labels
            title += f" of {labels[cell.true]} taken for {labels[cell.predicted]}"
        return title

    def _cell_in(self, targets: list[ClassTarget]) -> ConfusionCell | None:
        """Return the cell, unless an edit has taken its target or its classes away."""
        cell = self.cell
        if cell and cell.target < len(targets) and max(cell[1:]) < len(targets[cell.target].labels):
            return cell
        return None
