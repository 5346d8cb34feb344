"""The preview of a table: how it was read, and the choice of sheet, targets and ignored columns."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QHeaderView, QTableView, QWidget

from ...core.data.column import Role
from ...core.data.dataset import Dataset
from ...core.data.first_roles import first_roles
from ...core.data.reading.grid import Table
from ...core.data.roles import with_roles
from ...core.errors import BadInput, Progress, quoted
from ...core.text import counted
from ..document.session import Session
from ..widgets.basics import Choice, Line, column, label, named, row
from ..widgets.painting import text_width
from ..widgets.theme import TEXT_SIZE, font
from .dialog import DataDialog, Use
from .plan import Plan
from .preview_models import ColumnsModel, RowsModel

_MOST_LISTED, _MOST_MEASURED = 2_000, 100


def _view(name: str, model: QAbstractTableModel) -> QTableView:
    view = named(QTableView(showGrid=False, wordWrap=False), name)
    view.setModel(model)
    view.setTabKeyNavigation(False)
    view.setCornerButtonEnabled(False)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setSectionsClickable(False)
        header.setFont(font(TEXT_SIZE, True))  # as it is drawn, or it is cut too long
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(26)
    return view


class ColumnsDialog(DataDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        table: Table,
        use: Use,
        read_sheet: Callable[[str, Progress], Table] | None = None,
    ) -> None:
        own = table.data is session.project.data
        super().__init__(parent, session, "Columns and split" if own else "Open data", use, own)
        self._table: Table | None = table
        self._read_sheet = read_sheet
        self.notes, self.counts = Line(role="muted"), Line()
        self.doubt = Line(role="warning")
        self.target = Choice("Target", [], self._pick_target)
        tasks = [(None, "Automatic"), ("classes", "Classes"), ("numbers", "Numbers")]
        self.task = Choice("What the target holds", tasks, self.replan)
        self.sheet = Choice("Sheet", [(name, name) for name in table.sheets], self._pick_sheet)
        self.sheet.show_value(table.sheet)
        self.columns, self.rows = ColumnsModel(self, self._ticked), RowsModel(self)
        self.column_list, self.row_list = _view("Columns", self.columns), _view("Rows", self.rows)
        self.column_list.verticalHeader().hide()
        self.column_list.horizontalHeader().setStretchLastSection(True)
        self.column_list.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.column_list.setFixedWidth(530)
        self.row_list.horizontalHeader().setDefaultSectionSize(104)
        self.skipped = QCheckBox()
        self.skipped.toggled.connect(self._show_rows)

        choices = row(label("Predict"), self.target, label("as"), self.task)
        if len(table.sheets) > 1:
            choices = row(label("Sheet"), self.sheet, choices)
        else:
            self.sheet.setParent(self)
            self.sheet.hide()
        below = row(self.counts, self.skipped)
        below.setStretch(0, 1)
        self._load(table)
        self.finish_layout(
            choices, column(self.notes, row(self.column_list, self.row_list), below, self.doubt)
        )
        self.resize(1060, 600)
        self.target.setFocus()

    def source(self) -> Callable[[Progress], Dataset]:
        if self._table is None:
            raise BadInput("This sheet holds no table. Choose another.")
        data, roles, task = self._table.data, self.columns.roles, self.task.currentData()
        if "target" not in roles:
            columns = (replace(c, role=role, task=None) for c, role in zip(data.columns, roles, strict=True))
            return lambda _: data.with_columns(columns)
        return lambda _: with_roles(data, roles, task)

    def show_plan(self, plan: Plan | None) -> None:
        skipped, text = len(plan.summary.skipped) if plan else 0, ""
        self.skipped.setText(f"Show the {counted(skipped, 'row')} skipped for a missing value")
        self.skipped.setVisible(bool(skipped))
        if plan:
            classes = plan.summary.classes or {}
            text = f"{counted(len(plan.summary.rows), 'row')} used" + ", none skipped" * (not skipped)
            if classes:
                some = ", ".join(
                    f"{quoted(name)}\u200e ({count:,})" for name, count in list(classes.items())[:12]
                )
                text += f" · {counted(len(classes), 'class', 'classes')}: {some}"
            holds = {"classes" if c.holds_classes else "numbers" for c in plan.data.having("target")}
            if self.task.currentData() is None:
                self.task.setItemText(
                    0, f"Automatic: {' and '.join(sorted(holds))}" if holds else "Automatic"
                )
        self.counts.setText(text)
        self.doubt.setText(plan.doubt if plan else "")
        if self.skipped.isChecked():
            self._show_rows()

    def _load(self, table: Table) -> None:
        self._table, data = table, table.data
        self.notes.setText(f"{data.source}: {'; '.join(table.notes)}" if table.notes else data.source)
        self.columns.show(data, first_roles(data, self.session.network))
        for part, width in enumerate((140, 52, 60)):
            self.column_list.setColumnWidth(part, width)
        self.task.show_value(next((column.task for column in data.having("target")), None))
        self.rows.show(data)
        for place, each in enumerate(data.columns[:_MOST_MEASURED]):
            self.row_list.setColumnWidth(
                place, min(max(int(text_width(each.name[:40], TEXT_SIZE, True)) + 20, 84), 180)
            )
        self._list_targets()

    def _list_targets(self) -> None:
        columns = self._table.data.columns if self._table else ()
        chosen = [place for place, role in enumerate(self.columns.roles) if role == "target"]
        places = sorted({*range(len(columns))[: _MOST_LISTED - 1], *chosen[:1]})
        options = [(place, columns[place].name) for place in places]
        if len(chosen) != 1:
            options.insert(0, (-1, ", ".join(columns[place].name for place in chosen[:8]) or "No target"))
        self.target.set_options(options)
        self.target.show_value(chosen[0] if len(chosen) == 1 else -1)

    def _ticked(self) -> None:
        self._list_targets()
        self.replan()

    def _pick_target(self, place: int) -> None:
        if place >= 0:
            roles: list[Role] = ["input" if role == "target" else role for role in self.columns.roles]
            roles[place] = "target"
            self.task.show_value(None)
            self.columns.set_roles(roles)

    def _pick_sheet(self, name: str) -> None:
        if read := self._read_sheet:
            self._table = None
            self.columns.show(Dataset(()), [])
            self.rows.show(Dataset(()))
            self.notes.setText(name)
            self._list_targets()
            self.start(f"Reading {name}", lambda progress: read(name, progress), self._turned)

    def _turned(self, table: Table) -> None:
        self._load(table)
        self.replan()

    def _show_rows(self) -> None:
        skipped = self.plan.summary.skipped if self.plan and self.skipped.isChecked() else None
        if self._table:
            self.rows.show(self._table.data, skipped if skipped is not None and len(skipped) else None)
