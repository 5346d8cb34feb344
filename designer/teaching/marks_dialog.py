"""A class's marks: a row for each file, with the reason for every failure."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QDialog, QHeaderView, QTableView, QWidget

from ...core.teaching.grading import Grade
from ...core.text import counted, short
from ..widgets.basics import LEFT, button, column, label, named, row, tip

_TITLES = "File", "Passed", "Rows right", "Loss", "Hidden", "Parameters", "Problem"
_ORDER = Qt.ItemDataRole.UserRole


def _cells(grade: Grade) -> list[QStandardItem]:
    rows = "" if grade.correct is None else f"{grade.correct:,} of {grade.total:,}"
    numbers = grade.loss, grade.hidden, grade.parameters
    figures = ("" if n is None else f"{n:,}" if isinstance(n, int) else short(n) for n in numbers)
    texts = grade.file, "✓ yes" if grade.passed else "✗ no", rows, *figures, grade.problem
    by_name = re.sub("[0-9]+", lambda digits: digits[0].zfill(20), grade.file.casefold())  # 9 before 10
    # A file's name need not be valid text.
    cells = [QStandardItem(text.encode(errors="replace").decode()) for text in texts]
    order = (
        by_name,
        grade.passed,
        grade.correct or 0,
        *(math.inf if n is None else float(n) for n in numbers),
        grade.problem,
    )
    for cell, key in zip(cells, order, strict=True):
        cell.setData(key, _ORDER)
        cell.setToolTip(tip(cell.text()))
        cell.setEditable(False)
    return cells


class MarksDialog(QDialog):
    """It blocks nothing, so that submissions can be looked at beside it."""

    def __init__(
        self,
        parent: QWidget,
        task_name: str,
        grades: list[Grade],
        show: Callable[[str], object],
        export: Callable[["MarksDialog"], object],
        mark_again: Callable[["MarksDialog"], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Marks")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._model, self._grades, self._show = QStandardItemModel(self), grades, show
        self._model.setHorizontalHeaderLabels(_TITLES)
        self._model.setSortRole(_ORDER)
        for place, grade in enumerate(grades):
            self._model.appendRow(_cells(grade))
            self._model.item(place).setData(place)
        table = self.table = named(QTableView(showGrid=False, wordWrap=False), "Marks")
        table.setModel(self._model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(len(_TITLES) - 1, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        for place, width in enumerate(
            (min(max(table.sizeHintForColumn(0) + 16, 120), 320), 80, 110, 80, 80, 110)
        ):
            table.setColumnWidth(place, width)
        table.doubleClicked.connect(self._open)
        table.selectionModel().selectionChanged.connect(self._explain)

        passed = sum(grade.passed for grade in grades)
        self.summary = label(
            f"{passed:,} of {counted(len(grades), 'file')} passed {task_name}", "strong", True
        )
        self.note = label(
            "Select a row to read its reasons in full. Double-click it to open the file.", "muted", True
        )
        self.note.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        opener = button("Open", self._open)
        opener.setDefault(True)
        buttons = row(
            button("Export as CSV…", lambda: export(self)),
            button("Mark on private rows…", lambda: mark_again(self)),
            None,
            opener,
            button("Close", self.close),
        )
        self.setLayout(column(self.summary, table, self.note, buttons, spacing=10, margins=(18, 18, 18, 14)))
        self.resize(min(1100, parent.width()), 520)

    def _grade_in(self, line: int) -> Grade:
        return self._grades[self._model.item(line).data()]

    def _explain(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self.note.setText(self._grade_in(index.row()).problem or "It keeps every rule.")

    def _open(self) -> None:
        self._show(self._grade_in(max(self.table.currentIndex().row(), 0)).file)
