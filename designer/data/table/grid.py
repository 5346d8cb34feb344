"""The grid that shows a sheet: Qt's table, with cells painted straight from their text."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QWidget

from ...document.session import Session
from ...widgets.basics import live_menu, tip
from ...widgets.fields import ENTER_KEYS
from ...widgets.painting import draw_text, set_style, text_width
from ...widgets.tables import EditableCells, Index, PlainTable, TableModel
from ...widgets.theme import TEXT_SIZE, pen, theme, tint
from .block import MarkedCells
from .data_sheet import DataSheet
from .fitting import fitted_text
from .ordering import Sorting
from .sheet import RIGHT, TableSheet
from .truth_sheet import TruthSheet

_ROW, _DATA_ROW = 29, 24
_MAX_MEASURED = 40
_Role = Qt.ItemDataRole


class _SheetModel(TableModel):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if self._grid.sheet and role in (_Role.DisplayRole, _Role.EditRole, _Role.AccessibleTextRole):
            sheet = self._grid.sheet
            return (sheet.full_text if role == _Role.EditRole else sheet.text)(index.row(), index.column())
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_text = role in (_Role.DisplayRole, _Role.ToolTipRole)
        if is_text and self._grid.sheet is not None and orientation == Qt.Orientation.Horizontal:
            heading = self._grid.sheet.headings[section]
            about = ": ".join(filter(None, (heading.about, heading.title)))
            sorting, arrow = self._grid.sorting, ""
            if sorting and sorting.heading == heading:
                arrow = "↓" if sorting.descending else "↑"
            return tip(about) if role == _Role.ToolTipRole else arrow + " ".join(heading.title.split())
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._grid.sheet and index.isValid() and self._grid.sheet.editable(index.column()):
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self._grid.enter(index, str(value))
        return True


class _CellDelegate(EditableCells):
    """Paints a cell in one call into Python, where the usual delegate makes seven."""

    _grid: "Grid"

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
                text, color = grid.sheet.gap_text(column) or "missing", colors.muted
                if text == "missing" and grid.sheet.use_of(row) == "skipped":
                    color = colors.warning
        elif kind == "target" and not text:
            text, color = "type…", colors.faint
        bold = kind in ("output", "class")
        text = fitted_text(text, rect.width() - 6, bold, grid.sheet.holds_numbers(column))
        draw_text(painter, rect.toRectF(), text, TEXT_SIZE, color, bold)
        if (row, column) == grid.focused:
            set_style(painter, pen(colors.accent))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        # An untouched cell keeps its hidden digits.
        if editor.property("text") != index.data(Qt.ItemDataRole.EditRole):
            super().setModelData(editor, model, index)


class Grid(PlainTable):
    editing_ended = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Table")
        self._session = session
        self.sheet: TableSheet | None = None
        self.sorting: Sorting | None = None
        self.block, self._extending = MarkedCells(session), False
        self.probed: int | None = None
        self.focused: tuple[int, int] | None = None
        self._model = _SheetModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_CellDelegate(self))
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().sectionPressed.disconnect()  # Qt would move the frame to the first row
        self.horizontalHeader().sectionEntered.disconnect()
        self.pressed.connect(self._probe)
        self.verticalScrollBar().valueChanged.connect(self._prepare)

    def show_sheet(self, sheet: TableSheet | None) -> None:
        old, self.sheet = self.sheet, sheet
        alike = old is not None and sheet is not None and sheet.headings == old.headings
        row, column = self.currentIndex().row(), self.currentIndex().column()
        follows = None
        if old is not None and sheet is not None and alike and old.count == sheet.count:
            if old.rows is sheet.rows or np.array_equal(np.asarray(old.rows), np.asarray(sheet.rows)):
                return
            follows = old.place(row) if row >= 0 else None
        bars = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
        self.focused = None
        self.block.unmark()
        self.verticalHeader().setDefaultSectionSize(_ROW if isinstance(sheet, TruthSheet) else _DATA_ROW)
        self._model.reset(len(sheet or ()), 0 if sheet is None else len(sheet.headings))
        if not (alike and old):
            self._spread()
        if alike and sheet and row >= 0:
            # The frame stays on its row of the data, or else where it was when rows were added or deleted.
            found = min(row, len(sheet) - 1) if follows is None else sheet.row_of(follows)
            self.setCurrentIndex(self._model.index(-1 if found is None else found, column))
        self.updateGeometries()
        for bar, value in bars.items():
            bar.setValue(value if alike else 0)

    def scroll_to_hidden(self) -> None:
        """Bring the first hidden values into view, which many outputs would otherwise hide."""
        headings = self.sheet.headings if self.sheet else []
        columns = [column for column, heading in enumerate(headings) if heading.kind == "hidden"]
        for column in reversed(columns[:4]):
            self.scrollTo(self._model.index(0, column))

    def show_sorting(self, sorting: Sorting | None) -> None:
        self.sorting = sorting
        self.horizontalHeader().viewport().update()

    @property
    def is_editing(self) -> bool:
        return self.state() == QAbstractItemView.State.EditingState

    def redraw(self, values_only: bool) -> None:
        """Repaint. With `values_only`, leave the columns that no weight can change."""
        viewport, region = self.viewport(), QRegion()
        self._prepare()
        if not (values_only and self.sheet):
            viewport.update()
            return
        last = self.columnAt(viewport.width() - 1)
        for column in range(max(self.columnAt(0), 0), len(self.sheet.headings) if last < 0 else last + 1):
            if self.sheet.headings[column].kind not in ("row", "input", "target", "cell"):
                region += QRect(
                    self.columnViewportPosition(column), 0, self.columnWidth(column), viewport.height()
                )
        viewport.update(region)

    def _prepare(self, *_: object) -> None:
        """Work out the answers for the rows in view, so that painting only looks them up."""
        if self.sheet:
            self.sheet.prepare(max(self.rowAt(0), 0), self.viewport().height() // _DATA_ROW + 2)

    def show_probe(self) -> None:
        self.probed = self.sheet.probed_row() if self.sheet else None
        if self.probed is not None and not self.hasFocus() and self._session.live.probe_is_chosen:
            left = max(self.columnAt(0), 0)
            across = self.horizontalScrollBar().value()
            self.scrollTo(self._model.index(self.probed, left))
            self.horizontalScrollBar().setValue(across)

    def enter(self, index: Index, text: str) -> None:
        if self.sheet:
            self._session.attempt(self.sheet.enter, index.row(), index.column(), text)

    def _spread(self) -> None:
        """Make each column as wide as its title and its first cells, and together fill the grid."""
        if (sheet := self.sheet) is None:
            return
        widths, is_data = [], isinstance(sheet, DataSheet)
        for column, heading in enumerate(sheet.headings[:_MAX_MEASURED]):
            title = "↑" * is_data + heading.title  # with room for the arrow of sorting
            texts = [title, *(sheet.text(row, column) for row in range(min(len(sheet), 4) * is_data))]
            if isinstance(sheet, DataSheet) and heading.kind == "row":
                texts.append(f"{len(sheet.data):,} skipped")
            widest = max(text_width(text[:40], TEXT_SIZE, True) for text in texts)
            least = 72 if is_data else 56
            widths.append(34 if heading.kind == "mark" else min(max(int(widest) + 16, least), 170))
        if not is_data and max(widths) * len(widths) <= self.viewport().width():
            widths = [0] * len(widths)  # a truth table looks best evenly spaced
        spare = max(self.viewport().width() - sum(widths), 0) // len(widths)
        self.horizontalHeader().setDefaultSectionSize(96)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + spare)

    def _probe(self, index: Index) -> None:
        if self.sheet and index.isValid():
            self.sheet.probe(index.row())

    def currentChanged(self, current: Index, previous: Index, /) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and isinstance(self.sheet, DataSheet):
            self.block.mark(current.row(), current.column(), self._extending)
        self._show_focus()
        if previous.isValid() and current.row() != previous.row():
            self._probe(current)

    def _show_focus(self) -> None:
        index = self.currentIndex()
        self.focused = (index.row(), index.column()) if self.hasFocus() else None
        self.viewport().update()

    def event(self, event: QEvent, /) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._show_focus()
        return handled

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._prepare()
        self._spread()

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint, /) -> None:
        super().closeEditor(editor, hint)
        if hint == QStyledItemDelegate.EndEditHint.SubmitModelCache:  # Enter goes down, as in a spreadsheet
            self.setCurrentIndex(self.moveCursor(self.CursorAction.MoveDown, Qt.KeyboardModifier.NoModifier))
        self.editing_ended.emit()

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.RightButton and self.block.covers(index.row(), index.column()):
            return  # the menu is for the block
        self._extending = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        super().mousePressEvent(event)
        if index.isValid() and isinstance(self.sheet, DataSheet):
            self.block.mark(index.row(), index.column(), self._extending)
            self.viewport().update()
        self._extending = False

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        super().mouseMoveEvent(event)
        index = self.indexAt(event.position().toPoint())
        dragging = event.buttons() & Qt.MouseButton.LeftButton
        if dragging and index.isValid() and isinstance(self.sheet, DataSheet):
            self._extending = True
            self.setCurrentIndex(index)
            self._extending = False

    def contextMenuEvent(self, event: QContextMenuEvent, /) -> None:
        if isinstance(self.sheet, DataSheet):
            menu = live_menu(self, partial(self.block.fill_menu, self.sheet))
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if isinstance(self.sheet, DataSheet) and self.block.take_key(self.sheet, event):
            self.viewport().update()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self._session.commands["paste_data"].trigger()
        else:
            self._extending = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier) and not event.text()
            self._take_key(event)
            self._extending = False

    def _take_key(self, event: QKeyEvent) -> None:
        index, key = self.currentIndex(), event.key()
        editable = self.sheet and index.isValid() and self.sheet.editable(index.column())
        if editable and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.enter(index, "")
        elif key in ENTER_KEYS and not self.is_editing:
            self.edit(index) if editable else self._probe(index)
        elif editable or not event.text().isprintable() or not event.text():
            super().keyPressEvent(event)  # given any other letter, Qt would search every row for it
