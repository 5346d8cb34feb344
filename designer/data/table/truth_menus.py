"""The menus of a table without data: the targets of a gate, and the values that the inputs take."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from ....core.data.truth import GATES, gate_targets, truth_targets
from ....core.network.edits import change_nodes
from ....core.project import Project
from ....core.text import short
from ...document.range_edits import set_range
from ...document.session import Session
from ...widgets.basics import (
    menu_text,
    offer,
)

_USUAL_RANGES = (0.0, 1.0), (-1.0, 1.0), (-3.0, 3.0), (0.0, 255.0)


def fill_targets(session: Session, menu: QMenu) -> None:
    network = session.network
    names = network.names(network.outputs[:30])
    gates = {gate: gate for gate in GATES}
    if len(network.inputs) == 1:
        gates = {"Same as the input": "OR", "NOT": "NOR"}
    for place, name in enumerate(names):
        part = menu if len(names) == 1 else menu.addMenu(menu_text(name))
        for title, gate in gates.items():
            offer(part, title, partial(_fill, session, place, gate))
    menu.addSeparator()
    clear = partial(session.document.edit, "Clear targets", lambda p: p.but(data=None))
    offer(menu, "Clear the targets", clear)


def _fill(session: Session, place: int, gate: str) -> None:
    project = session.project
    targets = truth_targets(project.network, project.data)
    signed = project.signed or project.network.nodes[project.network.outputs[place]].activation == "sign"
    targets[:, place] = gate_targets(gate, int(np.log2(len(targets))), signed)
    session.document.edit("Fill targets", lambda project: project.with_targets(targets))


def fill_levels(session: Session, menu: QMenu) -> None:
    ranged = session.live.uses_ranges
    for signed, text in ((False, "Inputs of 0 and 1"), (True, "Inputs of −1 and 1")):
        offer(
            menu, text, partial(_set_signed, session, signed), not ranged and signed == session.project.signed
        )
    if session.project.data is None and len(inputs := session.network.inputs):
        menu.addSeparator()
        for low, high in _USUAL_RANGES:
            text = f"Every input from {short(low)} to {short(high)}"
            offer(menu, text, partial(set_range, session, inputs, low, high))


def _set_signed(session: Session, signed: bool) -> None:
    live = session.live
    off = (live.probe == live.off) | live.uses_ranges

    def edit(project: Project) -> Project:
        network = change_nodes(project.network, project.network.inputs, range=None)
        return project.with_network(network).with_signed(signed)

    session.document.edit("Change the table's values", edit)
    live.set_probe(np.where(off, live.off, live.probe))
