"""Data sets as thumbnails: each of Playground's actions on data takes one click, and is one undo step."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project, load, save
from neurodraft.core.data.recipe import Recipe
from neurodraft.core.network.layers import layered
from neurodraft.designer.data.data_sets import THUMBNAILS
from neurodraft.resources import FOLDER


@pytest.fixture
def shelf(ui):
    ui.open(Project(layered([2, 4, 1], "tanh", "sigmoid")))
    return ui.window.data_shelf


def one_click(ui, widget, at=None):
    """Click once, and check that nothing is asked and that one Undo takes it back."""
    before = ui.session.project
    ui.click(at, widget)
    ui.settle()
    after = ui.session.project
    assert (
        after is not before and not QApplication.activeModalWidget() and not QApplication.activePopupWidget()
    )
    ui.press("Ctrl+Z")
    assert ui.session.project is before
    ui.press("Ctrl+Y")
    ui.settle()
    return after


@pytest.mark.parametrize("name", THUMBNAILS)
def test_a_set_is_one_click(ui, shelf, name):
    weights = ui.network.weights
    assert not shelf.noise.isVisible()
    project = one_click(ui, shelf.tiles[name])
    assert project.data.recipe == Recipe(name) and shelf.tiles[name].chosen and shelf.noise.isVisible()
    assert np.array_equal(project.network.weights, weights) == (name not in ("sine", "digits"))


def test_noise_test_share_and_new_points_are_one_click_each(ui, shelf):
    one_click(ui, shelf.tiles["circle"])
    assert one_click(ui, shelf.noise).data.recipe.noise == 0.25
    assert one_click(ui, shelf.share, (shelf.share.width() - 1, 5)).samples().test.sum() == 180
    assert one_click(ui, shelf.new_points).data.recipe.seed == 1
    assert one_click(ui, shelf.tiles["moons"]).data.recipe == Recipe("moons", noise=0.25)
    assert one_click(ui, shelf.tiles["circle"]).data.recipe.seed == 1


def test_a_drag_of_the_noise_is_one_step(ui, shelf):
    before = one_click(ui, shelf.tiles["circle"])
    ui.drag((20, 5), (shelf.noise.width() + 30, 5), shelf.noise)
    assert ui.session.project.data.recipe.noise == 0.5
    ui.press("Ctrl+Z")
    assert ui.session.project is before and shelf.noise.value() == 0


def test_a_surface_is_two_clicks_and_keeps_the_hidden_layer(ui, shelf):
    weights = ui.network.weights
    ui.pick(shelf.more, "Hill data")
    assert ui.session.project.data.source == "Hill" and np.array_equal(ui.network.weights, weights)


def test_keys(ui, shelf):
    ui.press(*["Ctrl+G"] * 4, "Ctrl+Shift+G", "Ctrl+9", "Ctrl+9", "Ctrl+8", "Ctrl+7")
    ui.press("Ctrl+J", "Ctrl+J", "Ctrl+Shift+J")
    assert ui.session.project.data.recipe == Recipe("spirals", noise=0.05, seed=1)
    assert ui.session.project.training.test_share == 0.3


def test_a_formula_is_drawn_behind_the_fit_and_remembered(ui, shelf):
    ui.command("formula_data")
    ui.type("x^3 +")
    assert not QApplication.activeModalWidget().ok.isEnabled()
    ui.type(" 1\n")
    ui.settle()
    assert ui.page("Regions").true_curve.curve(np.array([2.0])).tolist() == [9]
    ui.click(widget=shelf.tiles["circle"])
    assert ui.page("Regions").true_curve.curve is None
    ui.command("formula_data")
    assert QApplication.activeModalWidget().formula.edit.text() == "x^3 + 1"
    ui.press("Escape")


def test_a_generator_remembers_its_settings(ui, shelf):
    ui.click(widget=shelf.tiles["spirals"])
    ui.command("generate_data")
    dialog = QApplication.activeModalWidget()
    dialog.count.setFocus()
    ui.type("90")
    ui.settle()
    ui.push("Use the drawn network")
    ui.settle()
    ui.open(Project())
    assert len(one_click(ui, shelf.tiles["spirals"]).data) == 90


def test_the_drawn_network_takes_a_formula_whatever_its_variables_are_called(ui, shelf):
    ui.click(widget=shelf.tiles["circle"])
    weights = ui.network.weights
    ui.command("formula_data")
    ui.type("a < b")
    ui.settle()
    ui.push("Use the drawn network")
    ui.settle()
    assert ui.session.project.data.source == "a < b" and np.array_equal(ui.network.weights, weights)


@pytest.mark.parametrize("name", ["moons", "sine"])
def test_a_run_goes_on_with_the_other_set(ui, shelf, qtbot, name):
    training = ui.window.training
    ui.click(widget=shelf.tiles["circle"])
    ui.session.commands["train"].trigger()
    qtbot.waitUntil(lambda: training.epochs > 0)
    ui.click(widget=shelf.tiles[name])
    qtbot.waitUntil(
        lambda: bool(training.run and training.run.project.data.recipe.name == name and training.epochs > 0)
    )
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert ui.session.project.data.recipe.name == "circle"


@pytest.mark.parametrize("edited", [False, True])
def test_the_xor_example_gives_way_to_a_network_that_can_learn_unless_it_was_edited(ui, shelf, edited):
    ui.open(load(FOLDER / "examples" / "05_XOR_with_steps.ndraft"))
    if edited:
        ui.document.edit_network("Edit", lambda network: network.with_parameters(network.weights * 2))
    network = one_click(ui, shelf.tiles["circle"]).network
    assert [network.nodes[n].activation for n in network.structure.hidden] == (
        ["step"] * 2 if edited else ["tanh"] * 3
    )


def test_a_formula_follows_a_set_with_no_question_and_with_a_small_network(ui, shelf):
    ui.click(widget=shelf.tiles["circle"])
    ui.document.edit("Edit", lambda project: project.but(training=project.training.but(rate=0.02)))
    before = ui.session.project
    ui.command("formula_data")
    ui.type("x^2\n")
    ui.settle()
    assert not QApplication.activeModalWidget() and ui.session.project.training.rate == 0.02
    assert len(ui.network.structure.hidden) == 2
    ui.command("network_for_data")
    ui.settle()
    assert len(ui.network.structure.hidden) == 2
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert ui.session.project is before


def test_the_full_map_follows_the_first_coarse_one(ui, shelf, qtbot):
    regions = ui.page("Regions")
    ui.click(widget=shelf.tiles["moons"])
    qtbot.waitUntil(lambda: regions.region_map.shown.pixels.shape[1] >= int(regions.plot.frame.rect.width()))


def test_a_network_that_is_replaced_takes_its_file_and_its_notes_along(launch, tmp_path):
    save(Project(layered([3, 1]), notes="About this network."), path := tmp_path / "mine.ndraft")
    ui = launch(path)
    project = one_click(ui, ui.window.data_shelf.tiles["circle"])
    assert (ui.document.path, ui.document.name, project.notes) == (None, "Untitled", "")
    ui.press("Ctrl+Z")
    assert (ui.document.path, ui.session.project.notes) == (path, "About this network.")
