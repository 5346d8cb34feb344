"""How the grid's cells are painted and edited."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QWidget

from ...widgets.fields import TextField
from ...widgets.painting import draw_text, elided
from ...widgets.theme import TEXT_SIZE, pen, theme, tint
from .data_sheet import DataSheet
from .sheet import RIGHT

if TYPE_CHECKING:
    from .grid import Grid

Index = QModelIndex | QPersistentModelIndex


class _Editor(TextField):
    """A `TextField`, so that Save takes what is being typed. Enter and leaving are the delegate's."""

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        QLineEdit.keyPressEvent(self, event)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        QLineEdit.focusOutEvent(self, event)


class Cells(QStyledItemDelegate):
    """One call into Python per cell, where the usual delegate makes seven."""

    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        grid, colors, rect = self._grid, theme.colors, option.rect
        if not grid.sheet:
            return
        row, column = index.row(), index.column()
        text, kind = grid.sheet.text(row, column), grid.sheet.headings[column].kind
        if row == grid.probed:
            painter.fillRect(rect, QColor(colors.wash))
        if grid.block.covers(row, column):
            painter.fillRect(rect, tint(colors.accent, 0.16))
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, QColor(colors.border))
        color = colors.ink if kind != "mark" else colors.good if text == RIGHT else colors.warning
        if isinstance(grid.sheet, DataSheet):
            if kind == "row" or grid.sheet.use_of(row) == "skipped":
                color = colors.muted
            if not text and grid.sheet.editable(column):
                text, color = "missing", colors.warning
        elif kind == "target" and not text:
            text, color = "type…", colors.faint
        draw_text(
            painter,
            rect.toRectF(),
            elided(text, TEXT_SIZE, rect.width() - 6),
            TEXT_SIZE,
            color,
            kind in ("output", "class"),
        )
        if (row, column) == grid.focused:
            painter.setPen(pen(colors.accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect.adjusted(0, 0, -1, -1))

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor = _Editor("Cell", parent)
        editor.setStyleSheet("padding: 0 4px; border-radius: 0")
        editor.entered.connect(self._take)
        return editor

    def _take(self) -> None:
        if isinstance(editor := self.sender(), QWidget):
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        # An untouched cell keeps its hidden digits.
        if editor.property("text") != index.data(Qt.ItemDataRole.EditRole):
            super().setModelData(editor, model, index)
