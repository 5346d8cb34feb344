"""The one rule for when an output is on, which class wins, and whether a row is right."""

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints
from .engine.evaluation import evaluate
from .formulas.losses import MARGIN_LOSSES
from .formulas.ties import reaches
from .network import Network, Node, Scaling
from .network.classes import class_groups
from .network.recurrence.steps import steps_of


@dataclass(frozen=True)
class AnswerRule:
    """How to read a network's outputs. Arrays are per output, in the user's units."""

    thresholds: Floats
    low: Floats
    """The target that means off, or NaN when the targets do not say."""
    high: Floats
    yes_or_no: Bools
    """False for an output whose targets are numbers."""
    groups: list[Ints]
    """Places among the outputs that stand for one class each, of which one wins."""
    signs: Floats
    """−1 for an output of a group in which the smallest wins, and otherwise 1."""

    def on(self, values: Floats) -> Bools:
        """Mark the outputs that are on, for values of shape (rows, outputs)."""
        with np.errstate(all="ignore"):
            on = reaches(values, self.thresholds)
            for group in self.groups:
                rivals = values[:, group] * self.signs[group]
                best = reaches(rivals, rivals.max(axis=1, keepdims=True))
                on[:, group] = best & (best.cumsum(axis=1) == 1)
        return on

    def close_calls(self, values: Floats, margins: Floats) -> Bools:
        """Mark the rows in which moving each output by up to its margin could change which are on."""
        with np.errstate(all="ignore"):
            clear = abs(values - self.thresholds) > margins
            for group in self.groups:
                rivals = values[:, group] * self.signs[group]
                near = rivals.max(axis=1, keepdims=True) - rivals <= 2 * margins[:, group].max(
                    axis=1, keepdims=True
                )
                clear[:, group] = near.sum(axis=1, keepdims=True) == 1
        return ~np.asarray(clear.all(axis=1))

    def wanted(self, targets: Floats) -> Bools:
        """Mark the outputs that should be on, for targets of shape (rows, outputs)."""
        return targets == self.high

    def right(self, values: Floats, targets: Floats) -> Bools | None:
        """Mark the rows in which every output with a target is right. Returns None for numbers."""
        if not self.yes_or_no.all():
            return None
        agree = (self.on(values) == self.wanted(targets)) & ~np.isnan(values)
        return (agree | np.isnan(targets)).all(axis=1)


def neuron_threshold(activation: str, loss: str | None = None, midway: float | None = None) -> float:
    """Return the value at which a neuron is on. `midway` lies between its targets, when it has two."""
    if activation in ("step", "step_strict", "sigmoid"):
        return 0.5
    if activation == "sign" or loss in MARGIN_LOSSES:
        return 0.0
    if midway is not None:
        return midway
    return 0.0 if activation == "tanh" else 0.5


def reading(
    network: Network, targets: Floats | None = None, loss: str | None = None, numbers: Bools | None = None
) -> AnswerRule:
    """Decide how to read the outputs. `targets` has shape (rows, outputs); `numbers` marks amounts."""
    count = len(network.outputs)
    thresholds, low, high = np.full((3, count), np.nan)
    yes_or_no = np.ones(count, bool) if numbers is None else ~numbers
    for place, index in enumerate(network.outputs.tolist()):
        given = np.empty(0) if targets is None else targets[:, place]
        given = given[~np.isnan(given)]
        if len(given):
            least, most = given.min(), given.max()
            if least == most:
                (high if most > 0 else low)[place] = most
            elif ((given == least) | (given == most)).all():
                low[place], high[place] = least, most
            else:
                yes_or_no[place] = False
        thresholds[place] = _threshold(network.nodes[index], loss, low[place], high[place])
    groups = class_groups(network, loss)
    # Without targets, nothing says that these predict amounts. They are scores, as an imported model's are.
    nodes, free = network.nodes_at(network.outputs), yes_or_no & np.isnan(low) & np.isnan(high)
    scores = [place for place in np.flatnonzero(free).tolist() if _is_score(nodes[place])]
    if len(scores) > 1 and not groups and not steps_of(network):  # steps in time are no rivals
        groups = [np.array(scores)]
    signs = np.ones(count)
    for group in groups:
        if any(nodes[place].winner == "smallest" for place in group.tolist()):
            signs[group] = -1
    return AnswerRule(thresholds, low, high, yes_or_no, groups, signs)


def is_probability(node: Node) -> bool:
    """Tell whether an output runs from 0 to 1 in the user's units, so that it reads as a percentage."""
    return node.activation in ("softmax", "sigmoid") and node.scaling in (None, Scaling())


def _is_score(node: Node) -> bool:
    plain = (node.activation, node.column, node.category, node.scaling) == ("linear", None, None, None)
    return plain or node.winner is not None


def _threshold(node: Node, loss: str | None, low: float, high: float) -> float:
    """Find the value at which an output is on, in the user's units. A target that it lacks is NaN."""
    midway = low / 2 + high / 2 if low < high else None
    if node.scaling in (None, Scaling()):
        return neuron_threshold(node.activation, loss, midway)
    scaled = node.scaling.offset + node.scaling.scale * neuron_threshold(node.activation, loss)
    # Where there are targets, they decide: an output of 100 is not off because its offset is 100.
    if midway is not None:
        return scaled if loss in MARGIN_LOSSES and low <= scaled < high else midway
    return scaled if np.isnan(low) and np.isnan(high) else neuron_threshold(node.activation, loss)


def right_rows(network: Network, inputs: Floats, targets: Floats, rule: AnswerRule) -> Bools | None:
    """Mark the rows that the network answers rightly. Returns None when the targets are numbers."""
    if not rule.yes_or_no.all():
        return None
    # An output that lands on its threshold on paper reaches it here, whatever its activation.
    return rule.right(evaluate(network, inputs, ties=True), targets)
