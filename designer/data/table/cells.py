"""How the grid's cells are painted and edited."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from ...widgets.cell_editing import EditableCells, Index
from ...widgets.painting import draw_text, elided
from ...widgets.theme import TEXT_SIZE, pen, theme, tint
from .data_sheet import DataSheet
from .sheet import RIGHT

if TYPE_CHECKING:
    from .grid import Grid


class Cells(EditableCells):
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

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        # An untouched cell keeps its hidden digits.
        if editor.property("text") != index.data(Qt.ItemDataRole.EditRole):
            super().setModelData(editor, model, index)
