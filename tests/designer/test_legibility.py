"""What a student or a teacher needs is in view, on a small screen and in a lecture too."""

import numpy as np
import pytest
from PySide6.QtWidgets import QTableView

from neurodraft.core import Project, evaluate
from neurodraft.core.network import edits
from neurodraft.designer.widgets.fields import NumberField


def test_a_small_screen_shows_all_of_xor(ui):
    ui.window.resize(1280, 690)
    ui.settle()
    ui.command("reset_layout")
    ui.settle()
    assert ui.page("Table").findChild(QTableView).verticalScrollBar().maximum() == 0
    last = ui.find("from b1", NumberField)
    assert last.visibleRegion().boundingRect() == last.rect()
    assert len(ui.canvas.scene.weight_labels) == 9
    ui.canvas.zoom(0.4 / ui.canvas.camera.zoom)
    pills = [rect for _, rect in ui.canvas.scene.weight_labels.values()]
    assert len(pills) >= 8
    assert sum(one.intersects(other) for one in pills for other in pills) == len(pills)


@pytest.mark.parametrize("guide", ["exercise Half adder", "lessons"])
def test_no_tab_pushes_the_window_off_a_small_screen(ui, guide):
    ui.command(guide)
    ui.window.resize(1280, 690)
    ui.settle()
    ui.document.edit_network("Rename", lambda network: edits.rename(network, 0, "W" * 40))
    ui.session.selection.set([0])
    for page in ("Table", "Working", "Problems", "Training", "Hidden space", "Weights", "Regions"):
        ui.page(page)
        assert ui.window.size().toTuple() == (1280, 690), page


def test_a_neuron_without_terms_has_a_plain_sum(blank):
    blank.press("H")
    assert blank.page("Inspector").page.card.sum == "s = 0"


def test_the_window_comes_back_from_a_lecture_to_where_it_was(ui):
    ui.window.move(60, 70)
    ui.settle()
    before = ui.window.geometry()
    ui.press("F11", "F11")
    ui.settle()
    assert ui.window.geometry() == before


def test_the_inspector_edits_the_neuron_that_it_has_turned_to(ui):
    inspector = ui.page("Inspector")
    page = inspector.page
    ui.click(ui.body("OR"))
    assert inspector.page is page and inspector.windowTitle() == "Neuron OR"
    field = ui.find("from b1", NumberField)
    assert field.text() == "−0.5"
    field.setFocus()
    ui.press("Ctrl+A")
    ui.type("7\n")
    assert (ui.weight("b1", "OR"), ui.weight("b1", "AND")) == (7, -1.5)
    ui.push("Add own bias")
    assert [node.name for node in ui.network.nodes if node.bias is not None] == ["OR"]


def test_advice_from_before_a_run_goes_as_it_starts(ui):
    advice = ui.notice
    ui.command("solve")
    assert advice and ui.notice != advice


def test_an_amount_is_scored_by_its_mean_error(ui):
    network = edits.change_nodes(ui.network, ui.network.outputs, activation="linear")
    answers = evaluate(network, [[0, 0], [0, 1], [1, 0], [1, 1]])
    ui.open(Project(network).with_targets(answers + np.array([[2], [-4], [6], [10]])))
    assert ui.window.verdict.text.text() == "Mean error: 5.5"
