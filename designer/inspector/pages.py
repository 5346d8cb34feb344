"""The inspector's pages: one for each kind of selection."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout, QWidget

from ...core.analysis.pictures.terms import edge_picture
from ...core.arrays import Ints, indices
from ...core.network.map_layers import without_pooling
from ...core.network.ranges import range_of
from ...core.text import counted, short
from ..canvas.gate_names import gate_text
from ..document.range_edits import set_range_end
from ..document.session import Session
from ..widgets.basics import ElidedLabel, column, label, row, stack_if
from . import rows
from .activation_curve import ActivationCurve
from .feature_rows import formula_field, value_text
from .page import Page, on_page
from .rows import SliderRow
from .sum_card import SumCard
from .term_pictures import TermPictures


def _hint(text: str) -> QWidget:
    return label(text, "muted", wrap=True)


def _laid_out(session: Session, edges: Ints, ends: Ints) -> tuple[Ints | None, Ints]:
    """Split `edges` into those that are shown as a picture, if any, and those that are listed."""
    picture = edge_picture(session.network, edges, ends[edges])
    return picture, edges if picture is None else np.setdiff1d(edges, picture)


def _terms(page: Page, picture: Ints, neuron: int | None, name: Callable[[int], str]) -> TermPictures:
    """Make the pictures of many edges, and add to the page's numbers a row for the edge that is picked."""
    number = page.number(rows.weight("weight", indices([picture.max()])))

    def pick(edge: int) -> None:
        number.field.commit()
        number.rebind(rows.weight(name(edge), indices([edge])))
        page.show_numbers()

    terms = TermPictures(page.session, pick)
    terms.show_edges(picture, neuron)
    page.follow(terms.show_values)
    return terms


def _shape(session: Session, neuron: int, first: int, listed: int, pictured: bool) -> tuple[object, ...]:
    """Return a key that is equal for neurons whose pages have the same controls."""
    node, data = session.network.nodes[neuron], session.project.data
    bound = node.kind == "output" and data is not None and not data.truth_table
    return (
        (node.kind, node.activation, node.combine, node.slope, node.bias is None),
        (listed, pictured, first, session.live.uses_truth_table),
        session.network.own_activations,
        object() if node.scaling or bound else None,  # those rows are one neuron's alone
    )


class NeuronPage(Page):
    def __init__(self, session: Session, neuron: int, first: int, turn: Callable[[int], object]) -> None:
        network, neurons = session.network, indices([neuron])
        node, edges = network.nodes[neuron], network.structure.incoming(neuron)
        super().__init__(session, f"Neuron {node.name}")
        picture, edges = _laid_out(session, edges, network.sources)
        self._neurons, self._shape = neurons, _shape(session, neuron, first, len(edges), picture is not None)
        """Every control holds this one array, so `turn_to` changes it in place."""
        self.curve, self.card = ActivationCurve(), SumCard()
        left = [self.activation(neurons), *self.paged(edges, self._source, first, turn)]
        self.terms = None if picture is None else _terms(self, picture, neuron, self._source)
        if self.terms:
            left.insert(0, self.numbers[-1])
        elif not len(edges):
            left.append(_hint("Drag an edge here from another node's dot."))
        if node.bias is not None:
            left.append(self.number(rows.bias("own bias", neurons)))
        if network.structure.activation_table[node.activation].has_slope:
            slope = self.field(
                "Slope", node.slope, lambda value: self.change("Set slope", neurons, slope=value)
            )
            left.append(self.named("slope", slope))
        self.gate = ElidedLabel(role="muted")
        if network.structure.activation_table[node.activation].jumps and session.live.uses_truth_table:
            left.append(self.gate)
        right = column(self.curve, *self.neuron_options(neurons), None, spacing=0)
        self._top = row(column(*left, None, spacing=1), right, spacing=10)
        above = [self.terms] if self.terms else []
        self.setLayout(
            column(
                *above,
                self._top,
                *self.scaling(neuron),
                *self.data_column(neuron),
                None,
                spacing=2 if above else 8,
            )
        )

    @property
    def _neuron(self) -> int:
        return int(self._neurons[0])

    def fit_width(self, width: int) -> None:
        """Put the curve under the weights when there is no room beside them."""
        stack_if(self._top, width < 400)

    def _source(self, edge: int) -> str:
        network = self.session.network
        return f"from {network.nodes[network.sources[edge]].name}"

    def turn_to(self, neuron: int, first: int) -> bool:
        """Show another neuron with the same controls, if it can be: making them takes longer than a frame."""
        network = self.session.network
        picture, edges = _laid_out(self.session, network.structure.incoming(neuron), network.sources)
        if _shape(self.session, neuron, first, len(edges), picture is not None) != self._shape:
            return False
        self._neurons[0], self.title = neuron, f"Neuron {network.nodes[neuron].name}"
        if self.terms and picture is not None:
            self.terms.show_edges(picture, neuron)
        for number, edge in zip(self.numbers, on_page(edges, first)[1], strict=False):
            number.rebind(rows.weight(self._source(edge), indices([edge])))
        return True

    def show_values(self) -> None:
        super().show_values()
        network, live = self.session.network, self.session.live
        if self.gate.parent():
            gate = gate_text(self.session, self._neuron)
            self.gate.setText(gate and f"As a gate: {gate}")
        self.curve.show_neuron(network, self._neuron, live.trace.sums, float(live.trace.values[self._neuron]))
        if not self.terms:
            self.card.show_neuron(network, self._neuron, live.trace, float(live.values[self._neuron]))


class SourcePage(Page):
    """An input, a feature or a bias node."""

    def __init__(self, session: Session, index: int, first: int, turn: Callable[[int], object]) -> None:
        network = session.network
        node = network.nodes[index]
        super().__init__(session, f"{node.kind.title()} {node.name}")
        if node.kind == "bias":
            top = [self.number(rows.bias("Value", indices([index]), lockable=False))]
        elif node.kind == "feature":
            value = ElidedLabel()
            self._followers.append(lambda: value.setText(value_text(session, index)))
            top = [formula_field(session, index), self.named("Value", value), *self.scaling(index)]
        else:
            top = [self._probe_row(index), *self._range_row(index), *self.scaling(index)]
            top += [*self.fill(index), *self.data_column(index)]
        picture, edges = _laid_out(session, np.flatnonzero(network.sources == index), network.targets)
        fed = self.paged(edges, self._target, first, turn)
        self.terms = None if picture is None else _terms(self, picture, None, self._target)
        if self.terms:
            top = [top[0], self.terms, self.numbers[-1], *top[1:]]
        elif not len(edges):
            fed.append(_hint("Drag from this node's dot to a neuron to connect it."))
        self.setLayout(column(*top, *fed, None, spacing=5))

    def _target(self, edge: int) -> str:
        network = self.session.network
        return f"to {network.nodes[network.targets[edge]].name}"

    def _probe_row(self, index: int) -> SliderRow:
        live, probe = self.session.live, SliderRow("Value")
        place = self.session.network.inputs.tolist().index(index)
        for signal in (probe.slider.dragged, probe.field.entered):
            signal.connect(lambda value: live.set_probe(value, [index]))

        def follow() -> None:
            low, high = live.ranges[place].tolist()
            probe.slider.limits = low, high
            probe.slider.show_value(float(live.probe[place]))
            probe.field.show_value(float(live.probe[place]))

        self._followers.append(follow)
        return probe

    def _range_row(self, index: int) -> list[QLayout]:
        if not self.session.live.uses_ranges:
            return []
        low, high = range_of(self.session.network.nodes[index])
        lowest = self.field("Lowest", low, partial(set_range_end, self.session, index, highest=False))
        highest = self.field("Highest", high, partial(set_range_end, self.session, index, highest=True))
        return [self.named("Range", lowest, label("to", "muted"), highest)]


class EdgePage(Page):
    def __init__(self, session: Session, edge: int) -> None:
        network = session.network
        source, target = int(network.sources[edge]), int(network.targets[edge])
        names = network.names([source, target])
        super().__init__(session, f"Edge {names[0]} → {names[1]}")
        term = ElidedLabel()

        def follow() -> None:
            weight, value = float(session.network.weights[edge]), float(session.live.trace.values[source])
            term.setText(f"weight × {names[0]} = {short(weight)} × {short(value)} = {short(weight * value)}")

        self._followers.append(follow)
        hint = _hint(
            "Type a number, drag the weight sideways on the canvas, or nudge it with the arrow keys."
        )
        self.setLayout(column(self.number(rows.weight("Weight", indices([edge]))), term, hint, None))


class ManyPage(Page):
    def __init__(self, session: Session, nodes: Ints, edges: Ints) -> None:
        counts = [
            counted(len(found), noun) for found, noun in ((nodes, "node"), (edges, "edge")) if len(found)
        ]
        super().__init__(session, " and ".join(counts))
        structure, parts = session.network.structure, []
        neurons, edges = session.selection.neurons, session.selection.weighted_edges
        if len(unpooled := without_pooling(session.network, neurons)):
            neurons = unpooled
        biased = neurons[structure.has_own_bias[neurons]]
        if len(neurons):
            parts += [self.activation(neurons), self.named("", *self.neuron_options(neurons), None)]
        if len(biased):
            parts.append(self.number(rows.bias("Own biases", biased)))
        if len(edges):
            parts.append(self.number(rows.weight("Weights", edges)))
        hint = "Changes here apply to all of them. " * bool(parts)
        hint += "Press C to connect them to other nodes." * bool(len(nodes))
        self.setLayout(column(*parts, _hint(hint), None))


class ProjectPage(Page):
    """Nothing is selected."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Inspector")
        notes = [label(session.project.notes, wrap=True)] if session.project.notes else []
        hint = _hint("Select a neuron to see its weights, its activation and its sum in numbers.")
        self.setLayout(column(*notes, hint, None))
