"""The probe, the inspector, the truth table and the plot all show the one document."""

import numpy as np
import pytest
from driver import pixels
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.designer.widgets.basics import Choice
from neurodraft.designer.widgets.fields import NumberField
from neurodraft.designer.widgets.slider import SignedSlider


def cell(ui, row, title):
    grid = ui.page("Table").grid
    index = grid.model().index(row, [heading.title for heading in grid.sheet.headings].index(title))
    return grid.visualRect(index).center(), grid.viewport()


def test_the_inspector_writes_the_sum_out_and_names_the_gate(ui):
    page = ui.page("Inspector").page
    assert page.card.sum == "s = 1 × 1  +  1 × 0  −  1.5 × 1  =  −0.5"
    assert page.card.value == "AND = step(−0.5) = 0"
    assert page.gate.text() == "As a gate: x1 AND x2"


def test_a_slider_drag_is_one_step_and_escape_cancels_it(ui):
    slider = ui.find("from b1", SignedSlider)
    ui.drag((slider.x_of(-1.5), 10), (slider.x_of(2), 10), slider)
    assert ui.weight("b1", "AND") == 2
    ui.hold((slider.x_of(2), 10), (slider.x_of(-1), 10), slider)
    assert ui.weight("b1", "AND") == -1
    ui.press("Esc")
    ui.release((slider.x_of(-1), 10), slider)
    assert ui.weight("b1", "AND") == 2
    ui.press("Ctrl+Z")
    assert not ui.document.modified


def test_a_field_writes_back_only_what_was_edited(ui):
    ui.document.edit_network("Set", lambda network: edits.set_weights(network, [ui.edge("x1", "AND")], 1 / 3))
    ui.click(widget=ui.find("from x1", NumberField))
    ui.press("Return", "Tab")
    assert ui.weight("x1", "AND") == 1 / 3


@pytest.mark.parametrize("text", ["0.5", "0,5"])
def test_a_german_locale_changes_nothing(ui, text):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        ui.click(widget=ui.find("from x1", NumberField))
        ui.press("Ctrl+A")
        ui.type(text + "\n")
    finally:
        QLocale.setDefault(QLocale.c())
    assert ui.weight("x1", "AND") == 0.5


def test_typing_is_kept_when_another_node_is_clicked(ui):
    ui.click(widget=ui.find("from x1", NumberField))
    ui.press("Ctrl+A")
    ui.type("5")
    ui.click(ui.body("OR"))
    assert (ui.weight("x1", "AND"), ui.weight("x1", "OR")) == (5, 1)


def test_the_activation_is_picked_by_keyboard_and_keeps_the_focus(ui):
    ui.find("Activation", Choice).setFocus()
    ui.press("Down", "Down")
    assert ui.network.nodes[ui.network.index("AND")].activation == "sign"


def test_targets_are_typed_and_rows_marked(ui):
    ui.click(*cell(ui, 2, "target"))
    ui.type("0\n1\n")
    assert ui.session.live.samples.targets[:, 0].tolist() == [0, 1, 0, 1]
    assert ui.window.verdict.text.text() == "2 of 4 rows right"
    ui.pick(ui.page("Table").levels, "Inputs of −1 and 1")
    assert ui.session.live.samples.inputs[0].tolist() == [-1, -1]
    assert ui.session.live.samples.targets[:, 0].tolist() == [-1, 1, -1, 1]


def test_the_command_search_runs_a_command(ui):
    ui.press("Ctrl+K")
    ui.type("bias numbers\n")
    assert ui.network.nodes[ui.network.index("AND")].bias == -1.5


def test_the_dark_theme_reaches_every_part(ui):
    try:
        ui.command("theme dark")
        assert (pixels(ui.window).min(axis=2) > 240).mean() < 0.01
    finally:
        ui.command("theme system")
    assert np.median(pixels(ui.window)) > 240


def test_a_truth_table_past_the_limit_on_cells_says_so(ui):
    ui.open(layered([16, 400]))
    ui.page("Hidden space")
    assert ui.page("Table").grid.sheet is None


def test_the_window_fits_a_small_screen_on_every_tab(ui):
    for tabs in ui.window.workspace.groups:
        for name in tabs.offered:
            ui.page(name)
    ui.window.resize(1280, 660)
    QApplication.processEvents()
    assert ui.window.size().toTuple() == (1280, 660)


def test_the_layout_is_remembered_and_can_be_reset(ui, launch):
    usual = ui.canvas.width()
    handle = ui.window.workspace.splitters["across"].handle(1)
    ui.drag(handle.rect().center(), (handle.rect().center().x() - 100, 100), handle)
    narrow = ui.canvas.width()
    ui.window.close()
    again = launch()
    assert again.canvas.width() == pytest.approx(narrow, abs=3) != usual
    again.command("reset_layout")
    assert again.canvas.width() == pytest.approx(usual, abs=3)


def test_a_hidden_table_catches_up_with_another_network(ui):
    ui.open(project_for_data(generate("line", 30), [2]))
    ui.page("Problems")
    ui.open(project_for_data(generate("moons", 30), [2]))
    ui.window.resize(1300, 800)
    assert len(ui.page("Table").grid.sheet.data.columns) == 3
