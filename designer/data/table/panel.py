"""The Table tab: the truth table or the data set, with the network's answers and a mark for each row."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from ....core.data.gaps import describe_gaps
from ....core.data.truth import GATES, gate_targets, truth_targets
from ....core.errors import Progress
from ....core.text import counted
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
from .data_sheet import DataSheet, Shown
from .grid import Grid
from .truth_sheet import TruthSheet, why_no_truth_table

_WAYS_OUT = {"New network": "network_for_data", "Columns…": "columns", "Remove the data": "remove_data"}
"""The commands that are offered when the data does not fit the network."""


class TablePanel(View):
    watches = Change.VALUES | Change.PROBE | Change.LOOK
    pace = 50

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self._empty = Grid(session), empty_note()
        self.targets = menu_button("Targets", self._fill_targets)
        self.levels = named(menu_button("", self._fill_levels), "Values of the inputs")
        self.rows = named(menu_button("", self._fill_rows), "Rows of the data")
        self._shown: Shown = "all"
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

    def refresh(self, change: Change) -> None:
        if change & (Change.STRUCTURE | Change.DATA | Change.SETTINGS):
            if change & (Change.OPENED | Change.STRUCTURE):
                self._shown = "all"
            self._arrange()
        elif Change.WEIGHTS in change and self.grid.sheet:
            self.grid.sheet.forget_values()
        if change & (Change.STRUCTURE | Change.DATA | Change.PROBE):
            self.grid.show_probe()
        self.grid.redraw(values_only=not change & (self.watches & ~Change.WEIGHTS))

    def _arrange(self) -> None:
        session, data, truth = self.session, self.session.project.data, self.session.live.uses_truth_table
        misfit = ""
        if truth or data is None:
            empty = why_no_truth_table(session)
            self.grid.show_sheet(None if empty else TruthSheet(session))
            self.targets.setEnabled(not empty and len(session.network.outputs) > 0)
            self.levels.setText("Inputs: ±1" if session.project.signed else "Inputs: 0/1")
        else:
            if self._shown != "all" and not self._counts()[self._shown]:
                self._shown = "all"
            self.grid.show_sheet(DataSheet(session, data, self._shown))
            empty = None if len(data) else "No rows yet. Paint points in the plot, or use the menu above."
            misfit = session.live.data_problem or ""
            if not (misfit or (len(session.network.inputs) and len(session.network.outputs))):
                misfit = "Draw inputs and an output, and each will take a column."
            kind = "" if self._shown == "all" else f"{self._shown} "
            self.rows.setText(counted(self._counts()[self._shown], f"{kind}row"))
        for widget in (self.targets, self.levels):
            widget.setVisible(truth)
        self.rows.setVisible(not truth)
        self.problem.setText(misfit if len(misfit) < 110 else misfit[:109] + "…")
        self.problem.setToolTip(tip(misfit))
        self._misfit.setVisible(bool(misfit))
        show_or_hide(self._empty, empty or "")
        self.grid.setVisible(not empty)
        self._count_gaps()

    def _count_gaps(self) -> None:
        project, samples = self.session.project, self.session.live.samples

        def work(_progress: Progress) -> str:
            if project.data is None or project.data.truth_table or not samples:
                return ""
            return " ".join(describe_gaps(project.network, project.data, samples))

        self._gap_notes.request(work, quick=not is_large(project))

    def _counts(self) -> dict[Shown, int]:
        rows, samples = len(self.session.project.data or ()), self.session.live.samples
        counts: dict[Shown, int] = {"all": rows}
        for part in ("training", "validation", "test"):
            counts[part] = 0 if samples is None else int(samples.parts[part].sum())
        counts["skipped"] = 0 if samples is None else rows - len(samples)
        return counts

    def _fill_rows(self, menu: QMenu) -> None:
        for shown, count in self._counts().items():
            if count:
                text = f"{shown.capitalize()} rows ({count:,})"
                offer(menu, text, partial(self._show_rows, shown), shown == self._shown)
        menu.addSeparator()
        offer(menu, "Add a row", self._add_row)
        if isinstance(self.grid.sheet, DataSheet):
            self.grid.block.fill_menu(self.grid.sheet, menu)
        menu.addSeparator()
        offer(menu, "Columns and split…", partial(self.session.run, "columns"))

    def _show_rows(self, shown: Shown) -> None:
        self._shown = shown
        self.refresh(Change.DATA)
        self.grid.scrollToTop()

    def _add_row(self) -> None:
        self._shown = "all"
        if isinstance(sheet := self.grid.sheet, DataSheet):
            self.session.attempt(sheet.add_row)
        if sheet := self.grid.sheet:
            first = next(filter(sheet.editable, range(len(sheet.headings))))
            self.grid.setFocus()
            self.grid.setCurrentIndex(self.grid.model().index(len(sheet) - 1, first))

    def _fill_targets(self, menu: QMenu) -> None:
        network = self.session.network
        names = network.names(network.outputs[:30])
        gates = {gate: gate for gate in GATES}
        if len(network.inputs) == 1:
            gates = {"Same as the input": "OR", "NOT": "NOR"}
        for place, name in enumerate(names):
            part = menu if len(names) == 1 else menu.addMenu(menu_text(name))
            for title, gate in gates.items():
                offer(part, title, partial(self._fill, place, gate))
        menu.addSeparator()
        clear = partial(self.session.document.edit, "Clear targets", lambda p: p.but(data=None))
        offer(menu, "Clear the targets", clear)

    def _fill(self, place: int, gate: str) -> None:
        project = self.session.project
        targets = truth_targets(project.network, project.data)
        signed = project.signed or project.network.nodes[project.network.outputs[place]].activation == "sign"
        targets[:, place] = gate_targets(gate, int(np.log2(len(targets))), signed)
        self.session.document.edit("Fill targets", lambda project: project.with_targets(targets))

    def _fill_levels(self, menu: QMenu) -> None:
        for signed, text in ((False, "Inputs of 0 and 1"), (True, "Inputs of −1 and 1")):
            offer(menu, text, partial(self._set_signed, signed), signed == self.session.project.signed)

    def _set_signed(self, signed: bool) -> None:
        live, off = self.session.live, self.session.live.probe == self.session.live.off
        self.session.document.edit("Change the table's values", lambda project: project.with_signed(signed))
        live.set_probe(np.where(off, live.off, live.probe))
