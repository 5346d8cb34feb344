"""What the regions plot is about: one neuron or the winner among classes, as classes or as shades."""

from dataclasses import dataclass

import numpy as np

from ...core.analysis.regions.exact import ranked_by_sums
from ...core.answers import AnswerRule
from ...core.arrays import Floats, Ints, indices
from ...core.formulas.ties import reaches
from ...core.geometry.lines import threshold_sum
from ...core.geometry.shading import Shading
from ...core.network import Network
from ...core.text import short
from ..document.session import Session


@dataclass(frozen=True, eq=False)
class PlottedOutput:
    network: Network
    nodes: Ints
    """One neuron, or the outputs that compete."""
    places: Ints
    """The outputs whose targets colour the points."""
    as_classes: bool
    reading: AnswerRule
    shading: Shading

    @property
    def shows_winner(self) -> bool:
        return len(self.nodes) > 1

    @property
    def sign(self) -> float:
        """−1 when the smallest of the rivals wins, and otherwise 1."""
        return float(self.reading.signs[self.places[0]]) if self.shows_winner else 1.0

    @property
    def title(self) -> str:
        if not self.shows_winner:
            return self.network.nodes[self.nodes[0]].name
        return "Winner" if self.sign > 0 else "Smallest"

    @property
    def threshold(self) -> float:
        return float(self.shading.thresholds[self.nodes[0]])

    @property
    def level(self) -> float | None:
        """The sum at which an output turns on, or 0 for rivals whose sums decide. None when no sum tells."""
        if not (len(self.places) and self.reading.yes_or_no[self.places].all()):
            return None
        if self.shows_winner:
            return 0.0 if ranked_by_sums(self.network, self.nodes) else None
        return threshold_sum(self.network, int(self.nodes[0]), self.threshold)

    def classes_of(self, values: Floats) -> Ints:
        """Classify values of shape (nodes, ...): the winner's place, or 1 where the neuron is on."""
        if self.shows_winner:
            return values.argmax(axis=0) if self.sign > 0 else values.argmin(axis=0)
        node, centre = self.network.nodes[self.nodes[0]], self.threshold
        with np.errstate(all="ignore"):
            # A hidden rectifier rests at 0, where it is off.
            on = reaches(values[0], centre) if node.kind == "output" else values[0] > centre
        return on.astype(np.intp)

    def target_classes(self, targets: Floats) -> Ints | None:
        """Give each row's class, or −1 for no target. Return None when the targets are numbers."""
        if not len(self.places):
            return np.full(len(targets), -1)
        if not self.reading.yes_or_no[self.places].all():
            return None
        wanted = self.reading.wanted(targets)[:, self.places]
        classes = wanted.argmax(axis=1) if len(self.places) > 1 else wanted[:, 0].astype(np.intp)
        return np.where(np.isnan(targets[:, self.places]).all(axis=1), -1, classes)

    @property
    def class_names(self) -> list[str]:
        """The names of the classes that `target_classes` gives."""
        outputs = [self.network.nodes[index] for index in self.network.outputs[self.places]]
        if len(outputs) > 1:
            return [node.name if node.category is None else node.category for node in outputs]
        if not outputs:
            return ["off", "on"]
        node, low, high = outputs[0], self.reading.low[self.places[0]], self.reading.high[self.places[0]]
        if node.category is not None:
            return [node.other or "other", node.category]
        if not np.isnan(low + high):
            return [short(float(low)), short(float(high))]
        names = {"step": ["0", "1"], "step_strict": ["0", "1"], "sign": ["−1", "1"]}
        return names.get(node.activation, ["off", "on"])


def choose_output(session: Session, node_id: int | None, as_classes: bool | None) -> PlottedOutput | None:
    """Choose what to plot, following the user where they have chosen. Return None without a neuron."""
    network, rule = session.network, session.live.reading
    structure, outputs = network.structure, network.outputs.tolist()
    places = rule.groups[0] if rule.groups else indices(range(min(len(outputs), 1)))
    node = structure.index_of.get(node_id or 0)
    if node is None:
        nodes = network.outputs[places] if outputs else structure.hidden[-1:]
    else:
        nodes = indices([node])
        places = indices([outputs.index(node)]) if node in outputs else places
    if not len(nodes):
        return None
    if as_classes is None:
        is_output = int(nodes[0]) in outputs
        as_classes = is_output and bool(rule.yes_or_no[places].all())
        # A slice through a table's many inputs may lie within one class, where only shades show anything.
        as_classes &= not (session.live.has_data_set and len(network.inputs) > 2 and len(nodes) == 1)
        if session.live.samples is None and len(nodes) == 1:
            as_classes &= structure.activations[nodes[0]] in ("step", "step_strict", "sign", "sigmoid")
    return PlottedOutput(network, nodes, places, as_classes, rule, session.live.shading)
