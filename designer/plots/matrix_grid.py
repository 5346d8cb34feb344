"""One layer's weights as a grid of editable cells, shaded by sign and size."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QWidget

from ...core.analysis.working.matrices import OWN_BIAS, Layer, read_block
from ...core.analysis.working.notation import in_full
from ...core.text import parse_number, short
from ..document.large_edits import rewire
from ..document.session import Session
from ..widgets.basics import tip
from ..widgets.fields import ENTER_KEYS
from ..widgets.painting import draw_lock, draw_text, set_style
from ..widgets.tables import EditableCells, Index, PlainTable, TableModel
from ..widgets.theme import TEXT_SIZE, pen, ramp, theme

_Role = Qt.ItemDataRole
_WIDTHS, _HEIGHTS = (66, 96), (26, 40)


class _Numbers(TableModel):
    def __init__(self, grid: "MatrixGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.EditRole, _Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        value = self._grid.number_at(index)[0]
        if value is None:
            return "None yet. Type a number to add it." if role == _Role.ToolTipRole else ""
        return in_full(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (0, 3) or not self._grid.layer:
            return None
        name = self._grid.headings[orientation == Qt.Orientation.Horizontal][section]
        return tip(name) if role == _Role.ToolTipRole else " ".join(name.split())


class _Shading(EditableCells):
    _grid: "MatrixGrid"

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        grid, colors, rect = self._grid, theme.colors, option.rect.adjusted(1, 1, -1, -1)
        value, locked = grid.number_at(index)
        if value is None:
            draw_text(painter, rect, "·", TEXT_SIZE, colors.muted)
        else:
            level = min(max(value / grid.largest, -1), 1)
            painter.fillRect(rect, QColor(ramp(colors)[round(127 + 127 * level)]))
            draw_text(painter, rect, short(value, 2 if 0 < abs(value) < 0.01 else 3), TEXT_SIZE, colors.ink)
        if locked:
            draw_lock(painter, rect.right() - 5, rect.top() + 6, 9, colors.muted)
        chosen, focused = grid.is_selected(index), grid.hasFocus() and index == grid.currentIndex()
        if chosen or focused:
            set_style(painter, pen(colors.accent, 2 if chosen else 1))
            painter.drawRect(rect)

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        if editor.property("modified"):  # training may have moved on under an untouched editor
            self._grid.enter(index, editor.property("text"))


class MatrixGrid(PlainTable):
    def __init__(self, session: Session) -> None:
        super().__init__("Weight matrix")
        self._session, self._numbers = session, _Numbers(self)
        self.layer: Layer | None = None
        self.shape, self.largest = (0, 0), 1.0
        self.headings: tuple[list[str], list[str]] = [], []
        self._edges: set[int] = set()
        self._nodes: set[int] = set()
        self.setModel(self._numbers)
        self.setItemDelegate(_Shading(self))
        self.setMinimumSize(60, 60)
        self.setStyleSheet("QTableCornerButton::section { background: transparent; border: none; }")
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(20)
        self.verticalHeader().setMaximumWidth(110)
        self.verticalHeader().setStyleSheet("QHeaderView::section { border: none; padding: 0 6px; }")
        self.verticalHeader().sectionClicked.connect(lambda row: self._select_node(row, down=True))
        self.horizontalHeader().sectionClicked.connect(lambda column: self._select_node(column, down=False))
        self.pressed.connect(self._select)

    def show_layer(self, layer: Layer | None) -> None:
        network, shape = self._session.network, (len(layer.neurons), len(layer.columns)) if layer else (0, 0)
        # A reset would lose the place and the focus, as when typing into an empty cell has added an edge.
        reset = not (layer and self.layer and (layer.number, shape) == (self.layer.number, self.shape))
        self.layer, self.shape = layer, shape
        if layer:
            columns = ["bias" if n == OWN_BIAS else network.nodes[n].name for n in layer.columns.tolist()]
            self.headings = network.names(layer.neurons), columns
        if reset:
            self._numbers.reset(*shape)
        else:
            for side, count in zip((Qt.Orientation.Vertical, Qt.Orientation.Horizontal), shape, strict=True):
                self._numbers.headerDataChanged.emit(side, 0, count - 1)
        self._spread()

    def show_numbers(self) -> None:
        if layer := self.layer:
            self.largest = float(abs(self._session.network.weights[layer.into]).max(initial=0)) or 1.0
        self.viewport().update()

    def show_selection(self) -> None:
        selection, layer = self._session.selection, self.layer
        self._edges, self._nodes = set(selection.edges.tolist()), set(selection.nodes.tolist())
        if layer and not self.hasFocus() and len(self._edges) + len(self._nodes) == 1:
            edges, nodes = selection.edges, selection.nodes
            cells = layer.edges == edges[0] if len(edges) else layer.neurons[:, None] == nodes
            for row, column in np.argwhere(cells).tolist():
                self.scrollTo(self._numbers.index(row, column))

    def number_at(self, index: Index) -> tuple[float | None, bool]:
        network = self._session.network
        if not (self.layer and self.layer.structure is network.structure and index.isValid()):
            return None, False
        return self.layer.number_at(network, index.row(), index.column())

    def is_selected(self, index: Index) -> bool:
        layer, row, column = self.layer, index.row(), index.column()
        return bool(layer and (layer.edges[row, column] in self._edges or layer.neurons[row] in self._nodes))

    def enter(self, index: Index, text: str) -> None:
        if (layer := self.layer) and layer.structure is self._session.network.structure and text.strip():
            row, column = index.row(), index.column()
            self._session.document.edit_network(
                "Set bias" if layer.columns[column] == OWN_BIAS else "Set weight",
                lambda network: layer.with_numbers(network, row, column, np.array([[parse_number(text)]])),
            )

    def _paste(self, index: Index) -> None:
        """Paste a block with its top left at `index`, or at the first cell when none is current."""
        if (layer := self.layer) and layer.structure is self._session.network.structure:
            row, column, text = max(index.row(), 0), max(index.column(), 0), QApplication.clipboard().text()
            rewire(
                self._session, "Paste weights", lambda n: layer.with_numbers(n, row, column, read_block(text))
            )

    def _select(self, index: Index) -> None:
        if self.layer and index.isValid():
            edge = self.layer.edges[index.row(), index.column()]
            self._session.selection.set(
                *(([], [edge]) if edge >= 0 else ([self.layer.neurons[index.row()]], []))
            )

    def _select_node(self, place: int, down: bool) -> None:
        if self.layer:
            node = (self.layer.neurons if down else self.layer.columns)[place]
            self._session.selection.set(self.layer.neurons if node == OWN_BIAS else [node])

    def _spread(self) -> None:
        for header, room, count, (least, most) in (
            (self.horizontalHeader(), self.viewport().width(), self.shape[1], _WIDTHS),
            (self.verticalHeader(), self.viewport().height(), self.shape[0], _HEIGHTS),
        ):
            header.setDefaultSectionSize(min(max(room // max(count, 1), least), most))

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._spread()

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        before = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste(before)
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif self.state() != QAbstractItemView.State.EditingState and before.isValid():
            self.edit(before)
        if self.currentIndex() != before:
            self._select(self.currentIndex())
