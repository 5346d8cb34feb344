"""What the tables share: their look, their size, and typing into a cell."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QTableView, QWidget

from .fields import TextField
from .theme import TEXT_SIZE, font

Index = QModelIndex | QPersistentModelIndex


class PlainTable(QTableView):
    """A table with no lines, and with no selection of Qt's own."""

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setFont(font(TEXT_SIZE, True))  # as it is drawn, or it is cut too long
            header.setTextElideMode(Qt.TextElideMode.ElideRight)


class TableModel(QAbstractTableModel):
    shape = 0, 0
    """Rows and columns."""

    def rowCount(self, parent: Index | None = None) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self.shape[1]

    def reset(self, rows: int, columns: int) -> None:
        """Have the table forget its place, and read everything afresh."""
        self.beginResetModel()
        self.shape = rows, columns
        self.endResetModel()


class _Editor(TextField):
    """Enter and leaving are the delegate's."""

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        QLineEdit.keyPressEvent(self, event)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        QLineEdit.focusOutEvent(self, event)


class EditableCells(QStyledItemDelegate):
    """Its editor is a `TextField`, so that a command like Save takes what is being typed."""

    def __init__(self, grid: Any) -> None:
        super().__init__(grid)
        self._grid = grid

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor = _Editor("Cell", parent)
        editor.setStyleSheet("padding: 0 4px; border-radius: 0")
        editor.entered.connect(self._take)
        return editor

    def _take(self) -> None:
        if isinstance(editor := self.sender(), QLineEdit):
            editor.setModified(True)  # the field has reset this, and `setModelData` may ask
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)
