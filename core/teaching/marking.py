"""Marking one network against a task. The student's verdict and the teacher's mark both come from here."""

import math
from dataclasses import dataclass

import numpy as np

from ..answers import AnswerRule
from ..arrays import Bools, Floats, slices
from ..data.samples import Samples
from ..engine.evaluation import evaluate, trace
from ..engine.loss import output_losses
from ..engine.undefined import check_defined
from ..errors import BadInput, Progress, no_progress
from ..formulas.losses import LOSSES
from ..formulas.ties import reaches
from ..network import Network
from ..text import exact, short
from ..training.targets import UnsuitableLoss, loss_targets
from .building_rules import Check, building_checks
from .task import Task

_TILE_PRODUCTS = 40_000_000
_PRODUCTS_PER_NODE = 20
_MAX_ROWS_NAMED = 5


@dataclass(frozen=True, eq=False)
class Mark:
    checks: tuple[Check, ...]
    goals: int
    """How many of `checks`, from the first, are about the answers. The rest are about the construction."""
    total: int
    """The number of rows that count."""
    right: Bools | None = None
    """For each of `Task.rows`. None when the targets are numbers, or the network could not be run."""
    loss: float | None = None

    @property
    def passed(self) -> bool:
        return not self.problem

    @property
    def problem(self) -> str:
        """The reason for every broken rule."""
        return " ".join(dict.fromkeys(check.problem for check in self.checks if check.problem))

    @property
    def correct(self) -> int | None:
        return None if self.right is None else int(self.right.sum())


def marking_cost(rows: int, network: Network) -> int:
    """Estimate how many multiplications marking takes."""
    return rows * (len(network.weights) + _PRODUCTS_PER_NODE * len(network.nodes))


def mark(task: Task, network: Network, progress: Progress = no_progress, with_loss: bool = False) -> Mark:
    """Mark a student's network. The data, the loss and the rules are the task's.

    The loss is worked out if a rule is about it, or `with_loss`.
    """
    exercise, total = task.exercise, len(task.rows)
    try:
        network, samples = task.fit(network)
        check_defined(network, samples.inputs, task.rows)
    except BadInput as error:
        goals = [Check(rule, str(error)) for rule in (_rows_rule(task), _loss_rule(task)) if rule]
        unbound = network.with_nodes(node.but(column=None) for node in network.nodes)
        return Mark((*goals, *building_checks(task, unbound)), len(goals), total)

    rule, tile = samples.reading(network, exercise.loss), max(_TILE_PRODUCTS // marking_cost(1, network), 16)
    tiles = list(slices(total, tile))
    has_limit = exercise.most_loss is not None
    passes = 1 + (has_limit or with_loss)
    values = np.empty(samples.targets.shape)
    for rows in tiles:
        progress(rows.start / total / passes)
        values[rows] = evaluate(network, samples.inputs[rows], ties=True)
    right, loss, checks = rule.right(values, samples.targets), None, []
    if exercise.share is not None:
        checks.append(_rows_check(task, right, len(network.outputs) > task.output_count))
    if has_limit or with_loss:
        try:
            in_units, targets = _in_teachers_units(task, network, samples)
        except UnsuitableLoss as error:
            checks += [Check(_loss_rule(task), error.reason)] * has_limit  # its advice is not for a student
        else:
            loss = 0.0
            for rows in tiles:
                progress((1 + rows.start / total) / passes)
                loss += _summed_loss(task, network, in_units, samples.inputs[rows], targets[rows]) / total
            checks += [_loss_check(task, loss)] if has_limit else []
    hidden_outputs = _hidden_outputs(task, network, rule, values)
    return Mark((*checks, *building_checks(task, network, hidden_outputs)), len(checks), total, right, loss)


def _needed(task: Task) -> int:
    return math.ceil(round((task.exercise.share or 0) * len(task.rows), 6))


def _rows_rule(task: Task) -> str:
    if task.exercise.share is None:
        return ""
    needed, total = _needed(task), len(task.rows)
    return "Every row right" if needed == total else f"At least {needed:,} of {total:,} rows right"


def _rows_check(task: Task, right: Bools | None, spare: bool) -> Check:
    if right is None:
        return Check(_rows_rule(task), "The target has more than two classes, and needs an output for each.")
    found, wrong = f"{right.sum():,} of {len(right):,} rows are right", task.rows[~right] + 1
    if right.sum() >= _needed(task):
        return Check(_rows_rule(task), "", f"{found}.")
    named = ", ".join(map(str, wrong[:_MAX_ROWS_NAMED].tolist())) + ", …" * (len(wrong) > _MAX_ROWS_NAMED)
    needed = f", and {_needed(task):,} must be" * (_needed(task) < len(right))
    problem = f"{found}{needed} (wrong: row{'s' * (len(wrong) > 1)} {named})."
    note = " It has more outputs than the task asks for, so each was read as one class." * spare
    return Check(_rows_rule(task), problem + note, f"{found}.{note}")


def _loss_name(task: Task) -> str:
    return task.exercise.loss or "squared"


def _loss_rule(task: Task) -> str:
    most = task.exercise.most_loss
    return "" if most is None else f"Loss at most {exact(most)} ({LOSSES[_loss_name(task)].title.lower()})"


def _loss_check(task: Task, loss: float) -> Check:
    most = task.exercise.most_loss or 0.0
    # An exact fit on paper leaves a trace of rounding, which must not fail a limit of 0.
    if math.isfinite(loss) and (reaches(most, loss) or loss < 1e-15):
        return Check(_loss_rule(task), "", f"The loss is {short(loss)}.")
    shown = short(loss) if short(loss) != short(most) else exact(loss)
    return Check(
        _loss_rule(task), f"The loss is {shown}, and the limit is {exact(most)}.", f"The loss is {shown}."
    )


def _in_teachers_units(task: Task, network: Network, samples: Samples) -> tuple[Network, Floats]:
    """Give the outputs the teacher's scaling, and return that network with its loss's targets."""
    nodes = [
        node.but(scaling=task.scaling(node)) if node.kind == "output" else node for node in network.nodes
    ]
    rescaled = network if tuple(nodes) == network.nodes else network.with_nodes(nodes)
    return rescaled, loss_targets(rescaled, samples, _loss_name(task))


def _summed_loss(task: Task, network: Network, in_units: Network, inputs: Floats, targets: Floats) -> float:
    traced, outputs = trace(network, inputs), network.outputs
    own, teachers = network.structure, in_units.structure
    with np.errstate(all="ignore"):
        if in_units is not network:
            given = traced.values[:, outputs] * own.scales[outputs] + own.offsets[outputs]
            traced.values[:, outputs] = (given - teachers.offsets[outputs]) / teachers.scales[outputs]
        return float(output_losses(in_units, traced, targets, _loss_name(task)).sum())


def _hidden_outputs(task: Task, network: Network, rule: AnswerRule, values: Floats) -> int:
    """Count the spare outputs that work as hidden neurons. Two classes may have an output each."""
    spare = len(network.outputs) - task.output_count
    if spare <= 0:
        return 0
    with np.errstate(all="ignore"):
        alone = reaches(values, rule.thresholds)
    agrees, hidden_outputs = (alone == rule.on(values)).all(axis=0), 0
    for pair in rule.groups:
        nodes = network.outputs[pair]
        # Comparing two straight sums is itself one straight sum.
        straight = {network.nodes[index].activation for index in nodes.tolist()} in ({"softmax"}, {"linear"})
        hidden_outputs += bool(np.isin(nodes, network.sources).any() or not (straight or agrees[pair].any()))
    return min(hidden_outputs, spare)
