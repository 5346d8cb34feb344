"""The table of every measure, as the `train` command prints it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from ...core.training.measures import MEANINGS, title_of
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import LEFT, RIGHT, column, empty_note, named, tip
from .live_measures import LiveMeasures


class ScoreTable(View):
    watches = Change.VALUES | Change.HISTORY

    def __init__(self, session: Session, measures: LiveMeasures) -> None:
        super().__init__(session)
        self._measures, self.table = measures, named(QTableWidget(), "Scores")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        self.table.setMinimumSize(100, 40)
        self.note = empty_note("With targets in the data, this lists how well the network meets them.")
        self.setLayout(column(self.table, self.note, spacing=0))
        measures.changed.connect(self.invalidate)

    def refresh(self, change: Change) -> None:
        table, parts = self.table, self._measures.parts
        columns = [part.texts() for part in parts.values()]
        table.setVisible(bool(parts))
        self.note.setVisible(not parts)
        table.setColumnCount(1 + len(parts))
        table.setRowCount(len(columns[0]) if columns else 0)
        table.setHorizontalHeaderLabels(["", *(f"{name} ({part.rows:,})" for name, part in parts.items())])
        for line, key in enumerate(columns[0] if columns else ()):
            for place, text in enumerate([title_of(*key), *(texts[key] for texts in columns)]):
                if not (item := table.item(line, place)):
                    table.setItem(line, place, item := QTableWidgetItem())
                    item.setTextAlignment(RIGHT if place else LEFT)
                item.setText(text)
                item.setToolTip(tip(MEANINGS[key[0]]))
