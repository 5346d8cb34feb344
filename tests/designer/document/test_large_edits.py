"""While an edit of a large project waits for its thread, the window runs on. None of that may harm it."""

import time
from threading import Event

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from neurodraft.core.analysis.logic.boolean_task import task_of_formula
from neurodraft.core.analysis.logic.synthesis import synthesize
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.designer.data.table import data_sheet
from neurodraft.designer.document import large_edits


def test_a_search_does_not_replace_the_network_under_a_waiting_edit(ui, monkeypatch):
    first, better = (synthesize(task_of_formula(text, False)) for text in ("a xor b", "a and b"))
    shown, editing = Event(), Event()

    def search(task, seconds, progress, found):
        found(first)
        editing.wait(10)
        found(better)
        return better

    def slow_rename(network):
        editing.set()
        time.sleep(0.1)
        return network.with_nodes([*network.nodes[:-1], network.nodes[last].but(name="mine")])

    monkeypatch.setattr("neurodraft.core.analysis.logic.synthesis.synthesize", search)
    monkeypatch.setattr(large_edits, "is_large", lambda project: True)
    ui.window.synthesis.start(None, shown.set)
    while not shown.is_set():
        ui.session.jobs.ticked.emit()
    last = len(ui.network.nodes) - 1
    assert large_edits.rewire(ui.session, "Rename", slow_rename)
    ui.settle()
    assert ui.network.index("mine") == last


def test_a_cell_is_entered_once_though_the_window_loses_the_focus_meanwhile(ui, monkeypatch, qtbot):
    ui.open(project_for_data(generate("moons", 60, 0.1), [2]))
    grid, other, edit = ui.page("Table").grid, QWidget(), data_sheet.with_edited_data
    qtbot.addWidget(other)
    monkeypatch.setattr(large_edits, "is_large", lambda project: True)
    monkeypatch.setattr(data_sheet, "with_edited_data", lambda *given: (time.sleep(0.1), edit(*given))[1])
    before = ui.session.project.data.columns[0].values
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(0, 1))
    ui.type("7")
    QTimer.singleShot(30, lambda: (other.show(), other.activateWindow()))
    ui.press("Return")
    ui.settle()
    assert other.isVisible()
    np.testing.assert_array_equal(ui.session.project.data.columns[0].values, [7, *before[1:]])
    ui.document.undo()
    assert ui.document.history.undo_label is None
