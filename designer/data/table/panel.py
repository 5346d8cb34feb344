"""The Table tab: the truth table or the data set with the network's answers, or else the inputs' ranges."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from ....core.arrays import Ints, indices
from ....core.data.gaps import describe_gaps
from ....core.errors import Progress
from ....core.text import counted
from ....core.training.row_choice import RowChoice, class_targets
from ...document.changes import Change
from ...document.large_edits import is_large
from ...document.session import Session
from ...document.view import View
from ...tasks.background import Background
from ...widgets.basics import (
    ElidedLabel,
    button,
    column,
    empty_note,
    holding,
    label,
    menu_button,
    menu_text,
    named,
    offer,
    row,
    show_or_hide,
    tip,
)
from ...widgets.fields import commit_typing
from .data_sheet import DataSheet
from .grid import Grid
from .ordering import RowOrder
from .range_sheet import RangeSheet
from .sheet import TableSheet
from .truth_menus import fill_levels, fill_targets
from .truth_sheet import TruthSheet, why_no_truth_table

_WAYS_OUT = {"New network": "network_for_data", "Columns…": "columns", "Remove the data": "remove_data"}
"""The commands that are offered when the data does not fit the network."""
_FEW_ROWS = 16
"""A truth table of this size is read at a glance, and needs no filter."""


class TablePanel(View):
    watches = Change.VALUES | Change.PROBE | Change.LOOK
    pace = 50

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self._empty = Grid(session), empty_note()
        self.targets = menu_button("Targets", partial(fill_targets, session))
        self.levels = named(menu_button("", partial(fill_levels, session)), "Values of the inputs")
        self.rows = named(menu_button("", self._fill_rows), "Rows of the data")
        self.order, self._hidden = RowOrder(session, self._take_rows), False
        self._late = False
        """Whether a new order of the rows waits for typing to end."""
        self.corner = holding(row(self.targets, self.levels, self.rows))
        self.problem = label(role="warning", wrap=True)
        self.problem.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.problem.setMinimumWidth(80)
        ways_out = [button(text, partial(session.run, name)) for text, name in _WAYS_OUT.items()]
        self._misfit = holding(row(self.problem, *ways_out, stretch=True))
        self.gaps = ElidedLabel(role="muted")
        self._gap_notes = Background(session.jobs, partial(show_or_hide, self.gaps))
        self.setLayout(column(self._misfit, self.gaps, self._empty, self.grid, spacing=2))
        self.setContentsMargins(16, 4, 16, 2)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.grid.editing_ended.connect(self._catch_up_order)
        session.row_filter.changed.connect(self._follow_filter)

    def refresh(self, change: Change) -> None:
        if Change.OPENED in change:
            self.order.sorting, self.order.skipped, self._hidden = None, False, False
        if change & (Change.STRUCTURE | Change.DATA | Change.SETTINGS) or self.session.live.uses_ranges:
            self._arrange()
        elif Change.WEIGHTS in change and self.grid.sheet is not None:
            self.grid.sheet.forget_values()
            if self.order.follows_weights:
                self.order.request(self.grid.sheet, let_finish=self.session.document.moving)
        probed = self.grid.probed
        if change & (Change.STRUCTURE | Change.DATA | Change.PROBE):
            self.grid.show_probe()
        if (
            change & self.watches == Change.PROBE
            and self.session.live.has_data_set
            and probed == self.grid.probed
        ):
            return  # such as at each movement on the drawing pad
        self.grid.redraw(values_only=not change & (self.watches & ~Change.WEIGHTS))

    def _make_sheet(self, rows: Ints | None) -> TableSheet | None:
        session, data = self.session, self.session.project.data
        if data is not None and session.live.has_data_set:
            return DataSheet(session, data, rows, self._hidden)
        if session.live.uses_ranges:
            return RangeSheet(session)
        return None if why_no_truth_table(session) else TruthSheet(session, rows)

    def _renew_sheet(self) -> None:
        """Show the project as it is now. The rows keep their old order until the new one is known."""
        old, sheet, order = self.grid.sheet, self._make_sheet(None), self.order
        if sheet is None or isinstance(sheet, RangeSheet):
            order.cancel()
            order.sorting = None
            self.grid.show_sheet(sheet)
            return
        if order.sorting and order.sorting.heading not in sheet.headings:
            order.sorting = None
        counts = self._counts()
        order.skipped &= bool(counts["skipped"])
        if order.choice.part and not counts[order.choice.part]:
            self.session.row_filter.clear()
        order.request(sheet)
        if order.busy or self._late:
            rows = old.rows if old is not None and old.count == sheet.count else indices([])
            self.grid.show_sheet(self._make_sheet(rows))
            self._write_count()
            self._catch_up_order()  # other columns or rows end the typing

    def _take_rows(self, rows: Ints | None) -> None:
        """Show the rows in a new order, but never under a cell that is being typed into."""
        old = self.grid.sheet
        self._late = self.grid.is_editing and not (rows is None and old is not None and old.rows is None)
        if not self._late and not self._pending & (Change.STRUCTURE | Change.DATA):
            self.grid.show_sheet(sheet := self._make_sheet(rows))
            self.grid.probed = sheet.probed_row() if sheet else None
            self.grid.redraw(values_only=False)
            self._write_count()

    def _catch_up_order(self) -> None:
        if self._late and not self.grid.is_editing:
            self._late = False
            self._renew_sheet()

    def _write_count(self) -> None:
        order, sheet, live = self.order, self.grid.sheet, self.session.live
        count, choice = len(sheet or ()), order.choice
        words = "skipped" if order.skipped else choice.words
        text = counted(count, f"{words} row".strip())
        if choice.cell and live.samples and not order.skipped:
            targets = class_targets(self.session.network, live.reading, live.samples.has_targets)
            text = f"{choice.title(targets)} ({count:,})"
        waiting = order.busy and not self.session.document.moving
        self.rows.setText("Finding the rows…" if waiting else menu_text(text, 44))
        many = isinstance(sheet, TruthSheet) and (sheet.count > _FEW_ROWS or not order.is_plain)
        self.rows.setVisible(live.has_data_set or many)
        self.grid.show_sorting(order.sorting)
        if sheet is not None and sheet.count:
            show_or_hide(self._empty, "" if count or waiting else "There are no such rows now.")

    def _arrange(self) -> None:
        session, data, live = self.session, self.session.project.data, self.session.live
        misfit, empty = "", None
        if data is not None and live.has_data_set:
            empty = None if len(data) else "No rows yet. Paint points in the plot, or use the menu above."
            misfit = live.data_problem or ""
            if not (misfit or (len(session.network.inputs) and len(session.network.outputs))):
                misfit = "Draw inputs and an output, and each will take a column."
        elif live.uses_ranges:
            self.levels.setText("Inputs: ranges")
        else:
            empty = why_no_truth_table(session)
            self.targets.setEnabled(not empty and len(session.network.outputs) > 0)
            self.levels.setText("Inputs: ±1" if session.project.signed else "Inputs: 0/1")
        self.targets.setVisible(live.uses_truth_table)
        self.levels.setVisible(not live.has_data_set)
        self.rows.setVisible(live.has_data_set)
        self.problem.setText(misfit if len(misfit) < 110 else misfit[:109] + "…")
        self.problem.setToolTip(tip(misfit))
        self._misfit.setVisible(bool(misfit))
        show_or_hide(self._empty, empty or "")
        self.grid.setVisible(not empty)
        self._renew_sheet()
        self._count_gaps()

    def _count_gaps(self) -> None:
        project, samples = self.session.project, self.session.live.samples

        def work(_progress: Progress) -> str:
            if project.data is None or project.data.truth_table or not samples:
                return ""
            return " ".join(describe_gaps(project.network, project.data, samples))

        self._gap_notes.request(work, quick=not is_large(project))

    def _counts(self) -> dict[str, int]:
        rows, samples = len(self.session.project.data or ()), self.session.live.samples
        counts = {"all": rows}
        for part in ("training", "validation", "test"):
            counts[part] = 0 if samples is None else int(np.count_nonzero(samples.parts[part]))
        counts["skipped"] = 0 if samples is None else rows - len(samples)
        return counts

    def _fill_rows(self, menu: QMenu) -> None:
        live, order, sheet = self.session.live, self.order, self.grid.sheet
        choice = order.choice
        current = "skipped" if order.skipped else "" if choice.cell else choice.part or "all"
        for shown, count in self._counts().items():
            if count:
                offer(
                    menu,
                    f"{shown.capitalize()} rows ({count:,})",
                    partial(self._show_rows, shown),
                    shown == current,
                )
        menu.addSeparator()
        if live.samples and live.samples.has_targets.any() and live.reading.yes_or_no.all():
            other = RowChoice(not choice.wrong, choice.part)
            offer(menu, "Only wrong rows", partial(self.session.row_filter.choose, other), choice.wrong)
        if sheet is not None and (at := self.grid.currentIndex().column()) >= 0:
            offer(
                menu, f"Sort by {sheet.headings[at].title or 'right and wrong'}", partial(self._sort_by, at)
            )
        if order.sorting:
            offer(menu, "Stop sorting", self._stop_sorting)
        if isinstance(sheet, DataSheet):
            if live.samples and len(self.session.network.structure.hidden_neurons):
                offer(menu, "Hidden values", self._toggle_hidden, self._hidden)
            menu.addSeparator()
            offer(menu, "Add a row", self._add_row)
            self.grid.block.fill_menu(sheet, menu)
            menu.addSeparator()
            offer(menu, "Columns and split…", partial(self.session.run, "columns"))

    def _show_rows(self, shown: str) -> None:
        part = None if shown in ("all", "skipped") else shown
        self.session.row_filter.choose(RowChoice(self.order.choice.wrong and part is not None, part))
        self.order.skipped = shown == "skipped"
        self._start_again()

    def _follow_filter(self) -> None:
        self.order.skipped = False
        self._start_again()

    def _start_again(self) -> None:
        """Show the rows in their new order, from the top."""
        self._pending |= Change.SETTINGS
        self._catch_up()
        self.grid.scrollToTop()

    def _sort_by(self, column: int) -> None:
        if self.grid.sheet is not None:
            commit_typing()
            self.order.turn(self.grid.sheet.headings[column])
            self._start_again()

    def _stop_sorting(self) -> None:
        self.order.sorting = None
        self._start_again()

    def _toggle_hidden(self) -> None:
        self._hidden = not self._hidden
        self._start_again()
        self.grid.scroll_to_hidden()

    def _add_row(self) -> None:
        self.order.sorting = None
        self._show_rows("all")
        if isinstance(sheet := self.grid.sheet, DataSheet):
            self.session.attempt(sheet.add_row)
        if sheet := self.grid.sheet:
            first = next(filter(sheet.editable, range(len(sheet.headings))))
            self.grid.setFocus()
            self.grid.setCurrentIndex(self.grid.model().index(len(sheet) - 1, first))
