"""The block of marked cells in a data set's grid, and what the keys and the menu do with it.

Qt's own selection asks the model about every marked cell, which takes seconds for a long column.
"""

from functools import partial

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from ...document.session import Session
from ...widgets.basics import offer
from .data_sheet import DataSheet

_Key = QKeySequence.StandardKey


class MarkedCells:
    def __init__(self, session: Session) -> None:
        self._attempt = session.attempt
        self._anchor = 0, 0
        self.rows = self.columns = range(0)

    def mark(self, row: int, column: int, extend: bool) -> None:
        if not (extend and self.rows):
            self._anchor = row, column
        self.rows, self.columns = (
            range(min(ends), max(ends) + 1) for ends in zip(self._anchor, (row, column), strict=True)
        )

    def unmark(self) -> None:
        self.rows = self.columns = range(0)

    def covers(self, row: int, column: int) -> bool:
        """Say whether to shade a cell. A row's number stands for its row, and a lone cell has its frame."""
        several = len(self.rows) > 1 or len(self.columns) > 1
        return several and row in self.rows and (column in self.columns or 0 in self.columns)

    def take_key(self, sheet: DataSheet, event: QKeyEvent) -> bool:
        """Act on a key, and return whether it was one of the block's."""
        if event.matches(_Key.Paste):
            self._attempt(_paste, sheet, self.rows, self.columns)
        elif not self.rows:
            return False
        elif event.matches(_Key.SelectAll):
            self.mark(0, 0, False)
            self.mark(len(sheet) - 1, len(sheet.headings) - 1, True)
        elif event.matches(_Key.Copy):
            self._attempt(_copy, sheet, self.rows, self.columns)
        elif event.matches(_Key.Delete) or event.text() == "\b":
            if 0 in self.columns:
                self._attempt(sheet.delete, self.rows)
            else:
                self._attempt(sheet.clear, self.rows, self.columns)
        else:
            return False
        return True

    def fill_menu(self, sheet: DataSheet, menu: QMenu) -> None:
        if self.rows:
            offer(menu, "Copy", partial(self._attempt, _copy, sheet, self.rows, self.columns))
            offer(menu, "Paste here", partial(self._attempt, _paste, sheet, self.rows, self.columns))
        offer(menu, "Paste below the data", partial(self._attempt, _paste, sheet, range(0), range(0)))
        if rows := self.rows:
            which = f"{len(rows):,} rows" if len(rows) > 1 else f"row {sheet.place(rows[0]) + 1:,}"
            offer(menu, f"Delete {which}", partial(self._attempt, sheet.delete, rows))


def _copy(sheet: DataSheet, rows: range, columns: range) -> None:
    QApplication.clipboard().setText(sheet.copy(rows, columns))


def _paste(sheet: DataSheet, rows: range, columns: range) -> None:
    """Paste at the corner of a block, or below the data when the block is empty."""
    row, column = (rows[0], columns[0]) if rows else (None, 0)
    sheet.paste(QApplication.clipboard().text(), row, column)
