"""The inspector's page for one filter of a convolution: its kernel as a grid of numbers to type."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from ...core.arrays import Ints, indices
from ...core.geometry.kernels import MapCell, kernel_weight, map_cell
from ...core.network import edits
from ...core.text import short
from ..document.session import Session
from ..document.shared_edits import set_number, toggle_locks
from ..widgets.basics import Choice, ElidedLabel, column, label, link, row, set_tab_order
from ..widgets.fields import NumberField
from . import rows
from .page import Page

_MAX_SIDE = 7
"""A larger kernel has no room here. It is typed on the canvas."""
_NARROWEST, _WIDEST, _HEIGHT = 24, 56, 21


def kernel_page(session: Session, nodes: Ints, edges: Ints) -> "KernelPage | None":
    """Make the page if one cell of a convolution is selected, or one weight of a kernel."""
    network = session.network
    if len(nodes) + len(edges) != 1:
        return None
    node = int(nodes[0] if len(nodes) else network.targets[edges[0]])
    cell = map_cell(network, node)
    if not (cell and cell.layer.is_convolution) or max(cell.edges.shape[1:]) > _MAX_SIDE:
        return None
    if len(nodes):
        return KernelPage(session, node, cell, 0, shows_patch=True)
    weight = kernel_weight(network, int(edges[0]))
    channel = weight and weight[1] % cell.edges.size // cell.edges[0].size
    return None if channel is None else KernelPage(session, node, cell, channel, shows_patch=False)


def _grid(cells: list[QWidget], columns: int) -> QLayout:
    grid = QGridLayout()
    grid.setSpacing(1)
    for number, cell in enumerate(cells):
        cell.setMinimumSize(_NARROWEST, _HEIGHT)
        cell.setMaximumSize(_WIDEST, _HEIGHT)
        grid.addWidget(cell, *divmod(number, columns))
    return grid


class KernelPage(Page):
    def __init__(self, session: Session, node: int, cell: MapCell, channel: int, shows_patch: bool) -> None:
        network = session.network
        super().__init__(
            session, f"Neuron {network.nodes[node].name}" if shows_patch else f"Filter {cell.map + 1}"
        )
        self._node, self._cell, self._channel = node, cell, channel
        channels, height, width = cell.edges.shape
        self.fields = [
            NumberField(f"Kernel row {r + 1}, column {c + 1}") for r, c in np.ndindex(height, width)
        ]
        for place, field in enumerate(self.fields):
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field.setProperty("role", "cell")
            field.entered.connect(partial(self._enter, place))
        self._patch = [
            ElidedLabel(role="muted", width=34, align=Qt.AlignmentFlag.AlignCenter)
            for _ in self.fields * shows_patch
        ]
        self._sum = ElidedLabel()
        kernel = cell.layer.kernel_edges[cell.map].ravel()
        self._lock = link(
            "", partial(toggle_locks, session, indices([]), kernel), "Training leaves a locked kernel alone"
        )
        clear = partial(
            session.document.edit_network, "Clear kernel", lambda n: edits.set_weights(n, kernel, 0)
        )
        options: list[QWidget] = [link("All 0", clear), self._lock]
        if channels > 1:
            choice = Choice("Channel", [(n, f"Channel {n + 1}") for n in range(channels)], self._turn_to)
            choice.show_value(channel)
            options.insert(0, choice)
        grids = [_grid([*self._patch], width), label("×")] if shows_patch else []
        grids.append(_grid([*self.fields], width))
        # A wide kernel leaves no room beside it.
        beside, below = ([], options) if width > 3 and shows_patch else (options, [])
        parts: list[QWidget | QLayout] = [row(*grids, column(*beside, None, spacing=0), None)]
        parts += [self._sum] * shows_patch
        if network.nodes[node].bias is not None:
            parts.append(self.number(rows.bias("bias", indices([node]))))
        self.setLayout(column(*parts, row(*below, None), None, spacing=3))

    @property
    def _edges(self) -> Ints:
        return self._cell.layer.kernel_edges[self._cell.map, self._channel].ravel()

    def _turn_to(self, channel: int) -> None:
        self._channel = channel
        self.show_values()

    def _enter(self, place: int, value: float) -> None:
        merge = (self, place) if self.fields[place].nudging else None
        set_number(self.session, indices([]), self._edges[[place]], value, merge)

    def order_controls(self) -> None:
        set_tab_order([*self.fields, *(each.field for each in self.numbers)])

    def show_values(self) -> None:
        super().show_values()
        network, trace, node = self.session.network, self.session.live.trace, self._node
        for field, weight in zip(self.fields, network.weights[self._edges].tolist(), strict=True):
            field.show_value(weight)
        self._lock.setText(
            "Unlock" if network.locked[self._cell.layer.kernel_edges[self._cell.map]].all() else "Lock"
        )
        for text, edge in zip(self._patch, self._cell.edges[self._channel].ravel().tolist(), strict=False):
            text.setText("·" if edge < 0 else short(round(float(trace.values[network.sources[edge]]), 2)))
        total, value = short(float(trace.sums[node]), 4), short(float(trace.values[node]), 4)
        activation = network.nodes[node].activation
        self._sum.setText(f"All products + bias = {total}, and {activation}({total}) = {value}")
