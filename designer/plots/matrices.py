"""The Weights tab: a layer's weights as a matrix, and its part of the forward pass in vectors."""

import math
from functools import partial

from ...core.analysis.working.matrices import Layer
from ...core.text import counted
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import (
    Choice,
    ElidedLabel,
    card,
    column,
    empty_note,
    holding,
    link,
    named,
    row,
    show_or_hide,
)
from .matrix_grid import MatrixGrid

_EMPTY = "Add inputs and outputs, and each layer's weights will show here as a matrix."


class Matrices(View):
    watches = Change.STRUCTURE | Change.WEIGHTS | Change.DATA | Change.PROBE | Change.SELECTION | Change.LOOK
    pace = 60

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._number = 1
        self._structure: object = None
        self._selected: tuple[bytes, bytes] | None = None
        self.layers, self.grid = Choice("Layer", [], self._turn_to), MatrixGrid(session)
        self.lines = [ElidedLabel(), ElidedLabel(), ElidedLabel(), ElidedLabel(role="strong")]
        forward = card("card", column(*self.lines, spacing=3, margins=(12, 8, 8, 8)))
        self.zoom_out = named(link(" − ", partial(self.grid.zoom_by, 0.5), "Zoom out"), "Zoom out")
        self.zoom_in = named(link(" + ", partial(self.grid.zoom_by, 2), "Zoom in"), "Zoom in")
        self.zoom_fully = link("", self._zoom_fully, "The wheel zooms too, and dragging moves the matrix")
        self._zoom = holding(row(self.zoom_out, self.zoom_in, self.zoom_fully, spacing=0))
        self.grid.zoomed.connect(self._show_zoom)
        self._body = holding(column(row(self.layers, self._zoom), self.grid, forward))
        self.note = empty_note()
        self.setLayout(column(self.note, self._body))
        self.setContentsMargins(16, 10, 16, 10)

    def refresh(self, change: Change) -> None:
        if self._structure is not self.session.network.structure:
            self._list_layers()
        if change & (Change.SELECTION | Change.STRUCTURE) and self.grid.layer:
            self._follow_selection()
        self._show_numbers()

    def _list_layers(self) -> None:
        network = self.session.network
        problem = "" if len(network.inputs) and len(network.outputs) else _EMPTY
        layers = network.structure.layers
        self._structure = network.structure
        show_or_hide(self.note, problem)
        self._body.setVisible(not problem)
        if problem:
            self.grid.show_layer(None)
            return
        sizes = [counted(len(layer), "neuron" if number else "input") for number, layer in enumerate(layers)]
        last = len(layers) - 1
        titles = [f"Layer {n} of {last}: {sizes[n]} from {sizes[n - 1]}" for n in range(1, last + 1)]
        self.layers.set_options(enumerate(titles, 1))
        self._turn_to(min(self._number, len(layers) - 1))

    def _turn_to(self, number: int) -> None:
        self._number = number
        self.layers.show_value(number)
        self.grid.show_layer(Layer(self.session.network, number))
        self._show_numbers()

    def _zoom_fully(self) -> None:
        self.grid.zoom_by(1e-9 if self.grid.columns.zoom else math.inf)

    def _show_zoom(self) -> None:
        zoom = self.grid.columns.zoom
        self._zoom.setVisible(self.grid.can_zoom)
        self.zoom_out.setEnabled(zoom > 0)
        self.zoom_in.setEnabled(zoom < 1)
        self.zoom_fully.setText("Whole" if zoom else "Numbers")

    def _follow_selection(self) -> None:
        network, selection = self.session.network, self.session.selection
        nodes, edges = selection.nodes, selection.edges
        if (selected := (nodes.tobytes(), edges.tobytes())) == self._selected:
            return
        self._selected, ends = selected, [*nodes[:1], *network.targets[edges[:1]]]
        number = int(network.structure.layer_numbers[ends[0]]) if ends else 0
        if number not in (0, self._number) and not self.grid.hasFocus():
            self._turn_to(number)
        self.grid.show_selection()

    def _show_numbers(self) -> None:
        if layer := self.grid.layer:
            self.grid.viewport().update()
            texts = layer.forward(self.session.network, self.session.live.trace)
            for line, text in zip(self.lines, texts, strict=True):
                line.setText(text)
