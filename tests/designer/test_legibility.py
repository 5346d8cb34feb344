"""What a student or a teacher needs is in view, on a small screen and in a lecture too."""

import numpy as np
import pytest
from driver import pixels
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QTableView

from neurodraft.core import Project, evaluate, load
from neurodraft.core.network import edits
from neurodraft.designer.files.commands import examples
from neurodraft.designer.widgets.fields import NumberField
from neurodraft.designer.widgets.painting import distances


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


def test_weights_of_crossing_edges_keep_clear_of_the_crossing(ui):
    scene, pairs = ui.canvas.scene, [("x1", "AND"), ("x2", "OR")]
    for own, other in (pairs, pairs[::-1]):
        line = scene.centre_lines(np.array([ui.edge(*other)]))
        assert distances(*ui.label(*own), line)[0] > 45 * scene.zoom


def test_keys_add_nodes_in_columns_when_the_mouse_only_rests_on_the_canvas(ui):
    ui.move((300, 300))
    ui.press("Ctrl+N", "I", "I", "H", "H", "O")
    x = ui.network.positions[:, 0]
    assert x[0] == x[1] < x[2] == x[3] < x[4]
    ui.move((60, 60))
    spot = ui.canvas.spot(QPointF(60, 60))
    ui.press("B")
    assert ui.network.positions[-1, 0] == spot[0]


def test_a_neuron_without_terms_has_a_plain_sum(blank):
    blank.press("H")
    assert blank.page("Inspector").page.card.sum == "s = 0"


def test_a_short_axis_title_stands_upright(ui):
    plot = ui.page("Regions").plot
    assert plot.axes["left"].label.rotation() == 0
    plot.set_titles("length", "petal width")
    assert plot.axes["left"].label.rotation() == -90


def test_the_regions_keep_nothing_of_the_project_before(ui):
    def shown_after(title):
        for each in (title, "XOR with steps"):
            ui.open(load(examples()[each]))
            ui.window.finish()
        return pixels(ui.page("Regions"))

    assert np.array_equal(shown_after("NOT"), shown_after("XOR with steps"))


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
