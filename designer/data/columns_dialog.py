"""The preview of a table: how it was read, and the choice of targets, inputs and types."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QAbstractTableModel
from PySide6.QtWidgets import QCheckBox, QTableView, QWidget

from ...core.data.choices import ColumnChoices, first_choices
from ...core.data.column import ColumnType, Role
from ...core.data.dataset import Dataset
from ...core.data.reading.cells import with_type
from ...core.data.reading.options import Unclear
from ...core.data.summary import describe_ignored
from ...core.data.tables import ReadOptions, Table
from ...core.errors import BadInput, Progress, quoted
from ...core.text import counted
from ..document.session import Session
from ..widgets.basics import LEFT, Choice, ElidedLabel, column, label, row
from ..widgets.painting import text_width
from ..widgets.tables import PlainTable
from ..widgets.theme import TEXT_SIZE
from .dialog import DataDialog, Use
from .plan import DataPlan
from .preview_models import TYPE_PART, ColumnsModel, RowsModel, TypeMenu
from .reading_bar import ReadingBar

Read = Callable[[ReadOptions, Progress], Table]
_MAX_LISTED, _MAX_MEASURED = 2_000, 100


def first_reading(read: Read, progress: Progress) -> Table | None:
    """Read with no options. Return None when the user can settle the doubt in the preview."""
    try:
        return read(ReadOptions(), progress)
    except Unclear:
        return None


def _view(name: str, model: QAbstractTableModel) -> QTableView:
    view = PlainTable(name)
    view.setModel(model)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setSectionsClickable(False)
    view.verticalHeader().setDefaultSectionSize(26)
    return view


@dataclass
class _Draft:
    """What the user has asked for. A job fills in the rest, as far as it gets, for the dialog to show."""

    options: ReadOptions
    table: Table | None
    choices: ColumnChoices | None = None
    data: Dataset | None = None


class ColumnsDialog(DataDialog):
    def __init__(
        self, parent: QWidget, session: Session, table: Table | None, use: Use, read: Read | None = None
    ) -> None:
        """Preview `table`, which `read` reads again with other options. None is for the project's data."""
        own = read is None
        super().__init__(parent, session, "Columns and split" if own else "Open data", use, own)
        self._read: Read = read or (lambda options, _: _retyped(table, options))
        self._draft = _Draft(ReadOptions(sheet=table.sheet if table else None), table)
        self._shown: Table | None = None
        self.notes, self.counts = ElidedLabel(role="muted"), ElidedLabel()
        self.left_out, self.doubt = ElidedLabel(), ElidedLabel(role="warning")
        self.target = Choice("Target", [], self._pick_target)
        tasks = [(None, "Automatic"), ("classes", "Classes"), ("numbers", "Numbers")]
        self.task = Choice(
            "What the target holds", tasks, lambda task: self._choose(lambda old: replace(old, task=task))
        )
        self.reading = ReadingBar(self._read_with)
        self.columns, self.rows = ColumnsModel(self, self._tick), RowsModel(self)
        self.column_list, self.row_list = _view("Columns", self.columns), _view("Rows", self.rows)
        self.column_list.setItemDelegateForColumn(TYPE_PART, TypeMenu(self.column_list, self._pick_type))
        self.column_list.verticalHeader().hide()
        self.column_list.horizontalHeader().setStretchLastSection(True)
        self.column_list.horizontalHeader().setDefaultAlignment(LEFT)
        self.column_list.setFixedWidth(630)
        self.row_list.horizontalHeader().setDefaultSectionSize(104)
        self.skipped = QCheckBox()
        self.skipped.toggled.connect(self._show_rows)

        lists, below = row(self.column_list, self.row_list), row(self.counts, self.skipped, stretch=True)
        self.finish_layout(
            row(label("Predict"), self.target, label("as"), self.task),
            column(self.reading, self.notes, lists, below, self.left_out, self.doubt),
        )
        self.reading.setVisible(not own)
        self._show_draft()
        self.resize(1060, 670)
        self.target.setFocus()

    def source(self) -> Callable[[Progress], Dataset]:
        # A copy, since a job that was cancelled may still write to its own.
        draft = self._draft = replace(self._draft, data=None)
        read, network = self._read, self.session.network

        def make(progress: Progress) -> Dataset:
            table = draft.table = draft.table or read(draft.options, progress)
            choices, names = draft.choices, table.data.by_name.keys()
            if choices is None or not names >= choices.targets | choices.ignore | choices.use:
                choices = draft.choices = first_choices(table.data, network)
            data = draft.data = choices.apply(table.data)
            return data

        return make

    def show_plan(self, plan: DataPlan | None) -> None:
        self._show_draft()
        skipped, text = len(plan.summary.skipped) if plan else 0, ""
        self.skipped.setText(f"Show the {counted(skipped, 'row')} skipped for lack of a target or of inputs")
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
        self.left_out.setText(" ".join(describe_ignored(plan.data)[:20]) if plan else "")
        self.doubt.setText(plan.doubt if plan else "")
        if self.skipped.isChecked():
            self._show_rows()

    def _show_draft(self) -> None:
        table, choices = self._draft.table, self._draft.choices or ColumnChoices()
        data = table.data if table else Dataset(())
        if table is not self._shown:
            self._shown = table
            self.notes.setText(
                ": ".join(filter(None, [data.source, "; ".join(table.notes if table else ())]))
            )
            self.rows.show(data)
            for place, each in enumerate(data.columns[:_MAX_MEASURED]):
                wanted = max(text_width(each.name[:40], TEXT_SIZE, True) + 20, 130 if each.dated else 84)
                self.row_list.setColumnWidth(place, min(int(wanted), 180))
        self.reading.show_table(table)
        chosen = self._draft.data
        self.columns.show(data if chosen is None else chosen, choices)
        for part, width in enumerate((130, 52, 60, 96)):
            self.column_list.setColumnWidth(part, width)
        self._show_choices(data, choices)

    def _show_choices(self, data: Dataset, choices: ColumnChoices) -> None:
        names = list(data.by_name)
        chosen = [name for name in names if name in choices.targets]
        options = [(name, name) for name in dict.fromkeys(names[: _MAX_LISTED - 1] + chosen[:1])]
        several = [] if len(chosen) == 1 else [(None, ", ".join(chosen[:8]) or "No target")]
        self.target.set_options(several + options)
        self.target.show_value(None if several else chosen[0])
        self.task.show_value(choices.task)

    def _choose(self, change: Callable[[ColumnChoices], ColumnChoices]) -> None:
        if self._draft.choices:
            choices = change(self._draft.choices)
            self._draft = replace(self._draft, choices=choices)
            self.columns.show(self.columns.shown, choices)
            self._show_choices(self.columns.shown, choices)
            self.replan()

    def _tick(self, name: str, role: Role) -> None:
        self._choose(lambda old: old.with_role(name, role))

    def _pick_target(self, name: str | None) -> None:
        if name is not None:
            self._choose(lambda old: old.with_only_target(name))

    def _pick_type(self, name: str, wanted: ColumnType) -> None:
        options = replace(self._draft.options, types={**self._draft.options.types, name: wanted})
        choices = self._draft.choices
        if choices and name in choices.targets:
            choices = replace(choices, task=None)
        self._draft = _Draft(options, None, choices)
        self.replan()

    def _read_with(self, options: ReadOptions) -> None:
        old = self._draft.options
        if (old.sheet, old.header, old.encoding) == (options.sheet, options.header, options.encoding):
            self._draft = _Draft(replace(options, types=old.types), None, self._draft.choices)
        else:  # the columns may have other names
            self._draft = _Draft(options, None)
        self.replan()

    def _show_rows(self) -> None:
        skipped = self.plan.summary.skipped if self.plan and self.skipped.isChecked() else None
        if self._shown:
            self.rows.show(self._shown.data, skipped if skipped is not None and len(skipped) else None)


def _retyped(table: Table | None, options: ReadOptions) -> Table:
    if table is None:
        raise BadInput("There is no data.")
    changed = (with_type(table.data.by_name[name], wanted) for name, wanted in options.types.items())
    return table._replace(data=table.data.with_columns(changed))
