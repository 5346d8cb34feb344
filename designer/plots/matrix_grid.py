"""Selecting, typing and pasting in the heat map of a layer's weights."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSizeF, Qt
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from ...core.analysis.working.matrices import OWN_BIAS, Layer, read_block
from ...core.analysis.working.notation import in_full
from ...core.text import parse_number
from ..document.gesture import ClickOrDrag
from ..document.large_edits import rewire
from ..document.session import Session
from ..widgets.basics import tip
from ..widgets.fields import ARROW_STEPS, ENTER_KEYS, TextField
from .heat_map import WeightHeatMap


class _CellEditor(TextField):
    """A `TextField`, so that a command like Save takes what is being typed."""

    def __init__(self, grid: QWidget, viewport: QWidget) -> None:
        super().__init__("Cell", viewport)
        self.setStyleSheet("padding: 0 4px; border-radius: 0")
        self.hide()
        self._grid = grid
        self.entered.connect(self.leave)

    def leave(self) -> None:
        self.setModified(False)
        if self.hasFocus():
            self._grid.setFocus()
        self.hide()

    def event(self, event: QEvent, /) -> bool:
        escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        key = event.key()
        if key in (*ENTER_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.commit()
            self.leave()
            event.setAccepted(key in ENTER_KEYS)  # the grid then follows an arrow
        elif key == Qt.Key.Key_Escape:
            self.leave()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()


class _MatrixPan(ClickOrDrag):
    def __init__(self, grid: "MatrixGrid", start: QPointF) -> None:
        super().__init__(start, lambda: grid.select(*grid.cell_at(start)))
        self._grid, self._last = grid, start

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        self._grid.pan(self.point - self._last)
        self._last = self.point


class MatrixGrid(WeightHeatMap):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = _CellEditor(self, self.viewport())
        self.editor.entered.connect(self._enter)
        self._pan: _MatrixPan | None = None

    def show_layer(self, layer: Layer | None) -> None:
        self.editor.leave()  # its cell belongs to the old layer
        super().show_layer(layer)

    def show_selection(self) -> None:
        """Bring what has been selected elsewhere into view."""
        selection, layer = self.session.selection, self.live_layer
        if layer and not self.hasFocus() and len(selection.edges) + len(selection.nodes) == 1:
            self.editor.commit()
            rows = np.flatnonzero(np.isin(layer.neurons, selection.nodes)).tolist()
            for row, column in [*layer.cells_of(selection.edges).tolist(), *((row, 0) for row in rows)]:
                self.current = row, column
                self.reveal(row, column)

    def select(self, row: int | None, column: int | None) -> None:
        """Select a cell's edge, or the node of a heading."""
        if not (layer := self.live_layer):
            return
        if row is not None and column is not None:
            self.current, edge = (row, column), layer.edge_at(row, column)
            self.setAccessibleDescription(self.describe(row, column))
            self.session.selection.set(*(([layer.neurons[row]], []) if edge is None else ([], [edge])))
        elif row is not None:
            self.session.selection.set([layer.neurons[row]])
        elif column is not None:
            node = layer.columns[column]
            self.session.selection.set(layer.neurons if node == OWN_BIAS else [node])
        self.viewport().update()

    def describe(self, row: int | None, column: int | None) -> str:
        """Write a cell's or a heading's names and number in full."""
        names = [side[at] for side, at in zip(self.headings, (row, column), strict=True) if at is not None]
        if row is None or column is None or not (layer := self.live_layer):
            return "".join(names)
        value = layer.number_at(self.session.network, row, column)[0]
        number = "none yet. Type a number to add it." if value is None else in_full(value)
        return f"{names[1]} → {names[0]}: {number}"

    def edit(self, typed: str = "") -> None:
        """Open the editor on the current cell, and zoom down to it if it is too small."""
        if not (layer := self.live_layer):
            return
        if not self.shows_numbers:
            self.zoom_by(math.inf)
        self.reveal(*self.current)
        value = layer.number_at(self.session.network, *self.current)[0]
        self.editor.setText(typed or ("" if value is None else in_full(value)))
        if not typed:
            self.editor.selectAll()
        self.editor.setModified(bool(typed))  # training may move on under an untouched editor
        self.editor.show()
        self._place_editor()
        self.editor.setFocus()

    def arrange(self) -> None:
        super().arrange()
        self._place_editor()

    def scrollContentsBy(self, dx: int, dy: int, /) -> None:
        super().scrollContentsBy(dx, dy)
        self._place_editor()

    def _place_editor(self) -> None:
        rect = self.cell_rect(*self.current)
        rect.setSize(rect.size().expandedTo(QSizeF(self.columns.readable, self.rows.readable)))
        self.editor.setGeometry(rect.toRect())

    def _enter(self, text: str) -> None:
        if (layer := self.live_layer) and text.strip():
            row, column = self.current
            self.session.document.edit_network(
                "Set bias" if layer.columns[column] == OWN_BIAS else "Set weight",
                lambda network: layer.with_numbers(network, row, column, np.array([[parse_number(text)]])),
            )

    def _paste(self) -> None:
        if layer := self.live_layer:
            (row, column), text = self.current, QApplication.clipboard().text()
            rewire(
                self.session, "Paste weights", lambda n: layer.with_numbers(n, row, column, read_block(text))
            )

    def viewportEvent(self, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), tip(self.describe(*self.cell_at(QPointF(event.pos())))), self
            )
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setFocus()
            self._pan = _MatrixPan(self, event.position())
            self.session.begin(self._pan)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        self.session.move_if_held(self._pan, event)

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        self.session.finish_if_held(self._pan)

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        if None in (cell := self.cell_at(event.position())):
            return
        self.select(*cell)
        if self.shows_numbers:
            self.edit()
        else:
            self.zoom_by(math.inf)
            self.reveal(*self.current)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        key, (row, column), (height, width) = Qt.Key(event.key()), self.current, self.shape
        page = max(len(self.rows.shown) - 1, 1)
        steps = ARROW_STEPS | {
            Qt.Key.Key_PageUp: (-page, 0),
            Qt.Key.Key_PageDown: (page, 0),
            Qt.Key.Key_Home: (0, -width),
            Qt.Key.Key_End: (0, width),
        }
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        elif key in steps:
            down, right = steps[key]
            self.select(min(max(row + down, 0), height - 1), min(max(column + right, 0), width - 1))
            self.reveal(*self.current)
        elif key in (*ENTER_KEYS, Qt.Key.Key_F2):
            self.edit()
        elif event.text().strip() and event.text().isprintable():
            self.edit(event.text())
        else:
            event.ignore()
