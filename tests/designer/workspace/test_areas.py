"""The window's areas fit small screens, and their sizes are remembered."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QTableView

from neurodraft.core.building import project_for_data
from neurodraft.core.data.tables import read_text
from neurodraft.core.network import edits
from neurodraft.designer.widgets.fields import NumberField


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


@pytest.mark.parametrize("command", ["fit", "lesson 6"])
def test_the_plot_is_360_pixels_wide_on_a_laptop(ui, command):
    ui.window.resize(1366, 740)
    ui.settle()
    ui.command("reset_layout")
    ui.command(command)
    ui.settle()
    assert ui.page("Regions").plot.frame.rect.width() >= 360


@pytest.mark.parametrize("command", ["fit", "lesson 6"])
def test_the_window_fits_half_of_a_full_hd_screen(ui, command):
    ui.command(command)
    ui.window.resize(960, 540)
    for tabs in ui.window.workspace.groups:
        for name in tabs.offered:
            ui.page(name)
            assert ui.window.size().toTuple() == (960, 540)
            assert ui.window.rect().contains(tabs.mapTo(ui.window, tabs.rect().bottomRight()))


@pytest.mark.parametrize("lesson", [6, 9, 10])
def test_no_button_or_tab_is_cut_short_beside_a_lesson(ui, lesson):
    ui.window.resize(1366, 740)
    ui.command(f"lesson {lesson}")
    ui.settle()
    for tabs in ui.window.workspace.groups:
        for name in tabs.offered:
            ui.page(name)
            assert tabs.bar.width() >= tabs.bar.tabRect(len(tabs.offered) - 1).right(), name
            buttons = [each for each in ui.window.findChildren(QAbstractButton) if each.isVisible()]
            assert [
                each.text() for each in buttons if each.text() and each.width() < each.sizeHint().width()
            ] == []


def test_every_entry_of_the_settings_lists_fits_half_of_a_full_hd_screen(ui):
    ui.window.resize(960, 540)
    ui.settle()
    settings = ui.page("Settings")
    for name in ("Optimizer", "Speed", "Loss"):
        choice = ui.find(name, within=settings)
        texts = (choice.itemText(n).split(" (")[0] for n in range(choice.count()))
        assert max(map(choice.fontMetrics().horizontalAdvance, texts)) <= choice.width() - 38


def test_the_plot_of_a_table_with_many_inputs_is_360_pixels_wide_too(ui):
    ui.window.resize(1366, 740)
    ui.settle()
    ui.command("reset_layout")
    ui.open(project_for_data(read_text("a,b,c,y\n1.5,20,3,no\n2.5,40,1,yes\n0.5,10,2,no\n")))
    assert ui.page("Regions").plot.frame.rect.width() >= 360


def test_the_whole_toolbar_shows_on_a_small_laptop(ui):
    ui.window.resize(1280, 660)
    ui.settle()
    assert ui.window.bars.toolbar.widgetForAction(ui.session.commands["working"]).isVisible()
