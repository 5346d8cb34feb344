"""A class's marks: a row for each file, with the reason for every failure."""

import re
from collections.abc import Callable

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTableView, QWidget

from ...core.errors import quoted
from ...core.teaching.grading import Grade
from ...core.text import counted
from ..widgets.basics import button, column, label, named, row, tip
from ..widgets.cell_editing import Index

_TITLES = "File", "Passed", "Rows right", "Problem"
_ORDER: tuple[Callable[[Grade], object], ...] = (
    lambda grade: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), grade.file.casefold()),  # 9 before 10
    lambda grade: grade.passed,
    lambda grade: grade.correct or 0,
    lambda grade: grade.problem,
)


class _Grades(QAbstractTableModel):
    def __init__(self, parent: QWidget, grades: list[Grade]) -> None:
        super().__init__(parent)
        self.grades = list(grades)

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.grades)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _TITLES[section] if wanted else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        grade = self.grades[index.row()]
        rows = "" if grade.correct is None else f"{grade.correct:,} of {grade.total:,}"
        text = (grade.file, "✓ yes" if grade.passed else "✗ no", rows, grade.problem)[index.column()]
        text = text.encode(errors="replace").decode()  # a file's name need not be valid text
        return text if role == Qt.ItemDataRole.DisplayRole else tip(text)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.grades.sort(key=_ORDER[column], reverse=order == Qt.SortOrder.DescendingOrder)  # pyright: ignore
        self.endResetModel()


class MarksDialog(QDialog):
    """It blocks nothing, so that submissions can be looked at beside it."""

    def __init__(
        self,
        parent: QWidget,
        task_name: str,
        grades: list[Grade],
        show: Callable[[str], object],
        export: Callable[["MarksDialog"], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Marks")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._model, self._show = _Grades(self, grades), show
        table = self.table = named(QTableView(showGrid=False), "Marks")
        table.setModel(self._model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(3, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        for place, width in enumerate((min(max(table.sizeHintForColumn(0) + 16, 120), 320), 90, 120)):
            table.setColumnWidth(place, width)
        table.doubleClicked.connect(self._open)
        table.selectionModel().selectionChanged.connect(self._explain)

        passed = sum(grade.passed for grade in grades)
        self.summary = label(
            f"{passed:,} of {counted(len(grades), 'file')} passed {quoted(task_name)}", "strong"
        )
        self.note = label(
            "Select a row to read its reasons in full. Double-click it to open the file.", "muted", True
        )
        self.note.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        opener = button("Open", self._open)
        opener.setDefault(True)
        buttons = row(
            button("Export as CSV…", lambda: export(self)), None, opener, button("Close", self.close)
        )
        self.setLayout(column(self.summary, table, self.note, buttons, spacing=10, margins=(18, 18, 18, 14)))
        self.resize(960, 520)

    def _explain(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self.note.setText(self._model.grades[index.row()].problem or "It keeps every rule.")

    def _open(self) -> None:
        self._show(self._model.grades[max(self.table.currentIndex().row(), 0)].file)
