"""The Results tab: a row of figures for each combination."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView

from ...core.experiments.results import summary_table
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..widgets.basics import column
from ..widgets.tables import Index, PlainTable, TableModel
from .controller import ExperimentController


class _ResultCells(TableModel):
    lines: list[list[str]] = [[]]  # noqa: RUF012

    def show(self, lines: list[list[str]]) -> None:
        old, self.lines = self.lines, lines
        if (len(old), old[0]) == (len(lines), lines[0]):  # the table keeps its place while runs come in
            self.dataChanged.emit(self.index(0, 0), self.index(self.shape[0] - 1, self.shape[1] - 1))
        else:
            self.reset(len(lines) - 1, len(lines[0]))

    def data(self, index: Index, /, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return self.lines[index.row() + 1][index.column()] if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, /, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.lines[0][section] if is_title and section < len(self.lines[0]) else None


class ResultsTable(View):
    watches = Change.OPENED

    def __init__(self, session: Session, experiments: ExperimentController) -> None:
        super().__init__(session)
        self._experiments, self.cells, table = experiments, _ResultCells(self), PlainTable("Results")
        table.setModel(self.cells)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setResizeContentsPrecision(0)
        table.horizontalHeader().setMinimumSectionSize(72)
        self._lines: Background[list[list[str]]] = Background(session.jobs, self.cells.show)
        self.setLayout(column(table, margins=(14, 2, 14, 0)))
        experiments.changed.connect(self.invalidate)

    def refresh(self, change: Change) -> None:
        experiment = self._experiments.experiment
        self._lines.request(lambda _: summary_table(experiment) if experiment else [[]], not experiment, True)
