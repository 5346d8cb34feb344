"""The grid that shows a sheet: Qt's table, with cells painted straight from their text."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QTableView, QWidget

from ....core.errors import BadInput
from ...state.session import Session
from ...widgets.basics import tip
from ...widgets.painting import draw_text, elided, text_width
from ...widgets.theme import TEXT_SIZE, pen, theme
from .sheet import RIGHT, TruthSheet

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROW = 29
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._grid.sheet) if self._grid.sheet else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._grid.sheet.headings) if self._grid.sheet else 0

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if self._grid.sheet and role in (_Role.DisplayRole, _Role.EditRole, _Role.AccessibleTextRole):
            return self._grid.sheet.text(index.row(), index.column())
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role in (0, 3) and self._grid.sheet and orientation == Qt.Orientation.Horizontal:
            title = self._grid.sheet.headings[section].title
            return tip(title) if role == _Role.ToolTipRole else " ".join(title.split())
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = self._grid.sheet and index.isValid() and self._grid.sheet.editable(index.column())
        return (
            Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.ItemIsEnabled
        )

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self._grid.enter(index, str(value))
        return True


class _Cells(QStyledItemDelegate):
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
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, QColor(colors.border))
        color = colors.ink if kind != "mark" else colors.good if text == RIGHT else colors.warning
        if kind == "target" and not text:
            text, color = "type…", colors.faint
        draw_text(
            painter,
            rect.toRectF(),
            elided(text, TEXT_SIZE, rect.width() - 6),
            TEXT_SIZE,
            color,
            kind == "output",
        )
        if (row, column) == grid.focused:
            painter.setPen(pen(colors.accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect.adjusted(0, 0, -1, -1))

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        if editor.property("text") != index.data():  # an untouched cell keeps its hidden digits
            super().setModelData(editor, model, index)


class Grid(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName("Table")
        self.setTabKeyNavigation(False)
        self._session = session
        self.sheet: TruthSheet | None = None
        self.probed: int | None = None
        self.focused: tuple[int, int] | None = None
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.pressed.connect(self._probe)

    def show_sheet(self, sheet: TruthSheet | None) -> None:
        if self.sheet and sheet and (len(sheet), sheet.headings) == (len(self.sheet), self.sheet.headings):
            self.sheet = sheet
        else:
            self._model.beginResetModel()
            self.sheet, self.focused = sheet, None
            self._model.endResetModel()
            self._spread()

    def show_probe(self) -> None:
        self.probed = self.sheet.probed_row() if self.sheet else None
        if self.probed is not None and not self.hasFocus():
            left = max(self.columnAt(0), 0)
            across = self.horizontalScrollBar().value()
            self.scrollTo(self._model.index(self.probed, left))
            self.horizontalScrollBar().setValue(across)

    def enter(self, index: Index, text: str) -> None:
        try:
            if self.sheet:
                self.sheet.enter(index.row(), index.column(), text)
        except BadInput as error:
            self._session.warn(str(error))

    def _spread(self) -> None:
        if self.sheet:
            headings = self.sheet.headings
            widest = max(
                text_width(heading.title[:40], TEXT_SIZE, True) for heading in headings[:12] + headings[-12:]
            )
            even = self.viewport().width() // len(headings)
            self.horizontalHeader().setDefaultSectionSize(max(even, min(max(int(widest) + 16, 62), 150)))

    def _probe(self, index: Index) -> None:
        if self.sheet and index.isValid():
            self.sheet.probe(index.row())

    def currentChanged(self, current: Index, previous: Index, /) -> None:
        super().currentChanged(current, previous)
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
        self._spread()

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint, /) -> None:
        super().closeEditor(editor, hint)
        if hint == QStyledItemDelegate.EndEditHint.SubmitModelCache:  # Enter goes down, as in a spreadsheet
            index = self.currentIndex()
            self.setCurrentIndex(index.siblingAtRow(min(index.row() + 1, self._model.rowCount() - 1)))

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        index, key = self.currentIndex(), event.key()
        editable = self.sheet and index.isValid() and self.sheet.editable(index.column())
        if editable and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.enter(index, "")
        elif (
            key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.state() != QAbstractItemView.State.EditingState
        ):
            self.edit(index) if editable else self._probe(index)
        elif (
            editable or not event.text().isprintable() or not event.text()
        ):  # Qt would search every row for a letter
            super().keyPressEvent(event)
