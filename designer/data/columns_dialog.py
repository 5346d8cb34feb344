"""The preview of a table: how it was read, and the choice of targets, inputs and types."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QAbstractTableModel
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QTableView, QWidget

from ...core.data.choices import ColumnChoices, first_choices
from ...core.data.column import ColumnType, Role
from ...core.data.dataset import Dataset
from ...core.data.pixels.columns import parse_shape, shape_of
from ...core.data.reading.cells import with_type
from ...core.data.reading.options import Unclear
from ...core.data.summary import describe_ignored
from ...core.data.tables import ReadOptions, Table
from ...core.errors import BadInput, Progress, quoted
from ...core.text import counted
from ..document.session import Session
from ..widgets.basics import LEFT, Choice, ElidedLabel, column, holding, label, row
from ..widgets.painting import text_width
from ..widgets.tables import PlainTable
from ..widgets.theme import TEXT_SIZE
from .dialog import DataDialog, UsePlan, small_field
from .picture_preview import PicturePreview
from .plan import DataPlan
from .preview_models import TYPE_PART, ColumnsModel, RowsModel, TypeMenu
from .reading_bar import ReadingBar

Read = Callable[[ReadOptions, Progress], Table]
_MAX_LISTED, _MAX_MEASURED = 2_000, 100
_MIN_PIXELS = 9
_ENCODER = 0
"""Stands among the names of columns for the choice of an encoder."""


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
        self, parent: QWidget, session: Session, table: Table | None, use: UsePlan, read: Read | None = None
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
        self.picture, self.pictures = small_field("Picture size", width=100), PicturePreview()
        self.picture.setToolTip("The height and width of the picture in each row, such as 8x8, or none")
        self.picture.textEdited.connect(self.replan)
        self._picture_part = holding(row(label("Picture size"), self.picture))
        self._picture_part.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.pictures.hide()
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
        self.skipped.hide()
        self.skipped.toggled.connect(self._show_rows)

        lists = row(self.column_list, column(self.pictures, self.row_list))
        below = row(self.counts, self.skipped, stretch=True)
        self.finish_layout(
            row(label("Predict"), self.target, label("as"), self.task, self._picture_part),
            column(self.reading, self.notes, lists, below, self.left_out, self.doubt),
        )
        self.reading.setVisible(not own and not (table and table.of_images))
        self._show_draft()
        self.resize(1060, 670)
        self.target.setFocus()

    def source(self) -> Callable[[Progress], Dataset]:
        # A copy, since a job that was cancelled may still write to its own.
        draft = self._draft = replace(self._draft, data=None)
        read, network, typed = self._read, self.session.network, self.picture.text().strip().lower()
        shape = None if typed in ("", "none", "0") else parse_shape(typed)
        if self._shown and self._shown.of_images and shape != draft.options.picture:
            draft.options, draft.table = replace(draft.options, picture=shape), None

        def make(progress: Progress) -> Dataset:
            table = draft.table = draft.table or read(draft.options, progress)
            choices, names = draft.choices, table.data.by_name.keys()
            if choices is None or not names >= choices.targets | choices.ignore | choices.use:
                choices = draft.choices = first_choices(table.data, network)
            data = draft.data = replace(choices, picture=shape if typed else "as read").apply(table.data)
            return data

        return make

    def show_plan(self, plan: DataPlan | None) -> None:
        self._show_draft()
        self.pictures.show_data(plan.data if plan else None)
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
            self.picture.setPlaceholderText(str(shape_of(data) or "none"))
            self._picture_part.setVisible(len(data.columns) >= _MIN_PIXELS or bool(self.picture.text()))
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
        listed = [each.name for each in data.columns if not each.pixel]
        chosen = [name for name in data.by_name if name in choices.targets]
        options = [(name, name) for name in dict.fromkeys(listed[: _MAX_LISTED - 1] + chosen[:1])]
        shown = _ENCODER if choices.encoder else chosen[0] if len(chosen) == 1 else None
        nothing = "No target" if self._draft.choices else "…"  # a large table takes a moment
        several = [(None, ", ".join(chosen[:8]) or nothing)] * (shown is None)
        self.target.set_options([*several, *options, (_ENCODER, "The inputs themselves (an encoder)")])
        self.target.show_value(shown)
        self.task.setEnabled(not choices.encoder)
        self.task.show_value(choices.task)

    def _choose(self, change: Callable[[ColumnChoices], ColumnChoices]) -> None:
        if self._draft.choices:
            choices = change(self._draft.choices)
            self._draft = replace(self._draft, choices=choices)
            self.columns.show(self.columns.shown, choices)
            self._show_choices(self.columns.shown, choices)
            self.replan()

    def _tick(self, name: str, role: Role) -> None:
        if self._draft.choices and self._draft.choices.encoder:  # its columns have both ticks or none
            role = (
                "ignored"
                if self.columns.roles[list(self.columns.shown.by_name).index(name)] == "both"
                else "input"
            )
        self._choose(lambda old: old.with_role(name, role))

    def _pick_target(self, name: str | int | None) -> None:
        if isinstance(name, str):
            self._choose(lambda old: old.with_only_target(name))
        elif name == _ENCODER:
            self._choose(lambda old: ColumnChoices(ignore=old.ignore, encoder=True))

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
