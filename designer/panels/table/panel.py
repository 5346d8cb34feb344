"""The Table tab: the truth table, with its targets and a mark for each right row."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from ....core.data.truth import GATES, gate_targets, truth_targets
from ...state.changes import Change
from ...state.session import Session
from ...state.view import View
from ...widgets.basics import column, empty_note, holding, menu_button, menu_text, offer, row
from .grid import Grid
from .sheet import TruthSheet, why_no_truth_table


class Table(View):
    watches = Change.VALUES | Change.PROBE | Change.LOOK
    pace = 50

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self._empty = Grid(session), empty_note()
        self.targets, self.levels = (
            menu_button("Targets", self._fill_targets),
            menu_button("", self._fill_levels),
        )
        self.levels.setAccessibleName("Values of the inputs")
        self.corner = holding(row(self.targets, self.levels))
        self.setLayout(column(self._empty, self.grid))
        self.setContentsMargins(16, 4, 16, 2)

    def refresh(self, change: Change) -> None:
        session = self.session
        if change & (Change.STRUCTURE | Change.DATA | Change.SETTINGS):
            problem = why_no_truth_table(session)
            self.grid.show_sheet(None if problem else TruthSheet(session))
            self._empty.setText(problem or "")
            self._empty.setVisible(bool(problem))
            self.grid.setVisible(not problem)
            self.targets.setEnabled(not problem and len(session.network.outputs) > 0)
            self.levels.setText("±1" if session.project.signed else "0/1")
        elif Change.WEIGHTS in change and self.grid.sheet:
            self.grid.sheet.forget_values()
        if change & (Change.STRUCTURE | Change.DATA | Change.PROBE):
            self.grid.show_probe()
        self.grid.viewport().update()

    def _fill_targets(self, menu: QMenu) -> None:
        network = self.session.network
        names = network.names(network.outputs[:30])
        gates = (
            {"Same as the input": "OR", "NOT": "NOR"}
            if len(network.inputs) == 1
            else {gate: gate for gate in GATES}
        )
        for place, name in enumerate(names):
            part = menu if len(names) == 1 else menu.addMenu(menu_text(name))
            for title, gate in gates.items():
                offer(part, title, partial(self._fill, place, gate))
        menu.addSeparator()
        offer(
            menu,
            "Clear the targets",
            partial(self.session.document.edit, "Clear targets", lambda p: p.but(data=None)),
        )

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
