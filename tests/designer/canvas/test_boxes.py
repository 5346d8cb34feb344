import numpy as np
import pytest
from driver import pixels

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape
from neurodraft.designer.figures import output, views


@pytest.fixture
def digits(ui):
    ui.open(layered([PictureShape(1, 8, 8), 24, 10], "relu", "softmax"))
    return ui


def colour_at(ui, name):
    x, y = (ui.centre(name) * ui.canvas.devicePixelRatioF()).astype(int)
    return pixels(ui.canvas)[y, x]


def test_a_double_click_unfolds_a_layer_and_one_beside_it_folds_it_again(digits):
    ui, project = digits, digits.session.project
    assert ui.session.folds.layers == [0, 1, 2]
    ui.double_click(ui.centre("h5"))
    assert ui.session.folds.layers == [0, 2]
    assert len(ui.canvas.scene.visible_nodes) == 24
    ui.double_click(ui.centre("h5") + np.array([-40, 0]))
    assert ui.session.folds.layers == [0, 1, 2]
    assert ui.session.project is project


def test_heads_and_keys_fold(digits):
    ui = digits
    ui.click_head("unfold", 2)
    assert ui.session.folds.layers == [0, 1]
    ui.click_head("fold", 2)
    ui.click(ui.centre("h1"))
    ui.press("F")
    assert ui.session.folds.layers == [0, 2]
    ui.press("Shift+F", "Shift+F")
    assert ui.canvas.scene.drawing.positions is ui.network.positions


def test_heads_edit_a_folded_layer(digits):
    ui = digits
    ui.click_head("plus", 1)
    ui.click_head("insert", 1)
    assert [len(box.nodes) for box in ui.canvas.scene.drawing.boxes] == [64, 25, 25, 10]


def test_a_neuron_in_a_box_is_selected_and_its_bias_typed(digits):
    ui = digits
    ui.click(ui.centre("h5"))
    ui.press("Right")
    ui.type("0.5\n")
    assert ui.network.names(ui.session.selection.nodes) == ["h6"]
    assert ui.network.nodes[ui.network.index("h6")].bias == 0.5


def test_the_picture_and_the_winner_follow_the_probe(digits):
    ui = digits
    ui.session.live.set_probe(np.arange(64) == 9)
    assert colour_at(ui, "x10").max() < 80 < 250 < colour_at(ui, "x11").min()
    outputs = ui.network.outputs
    assert ui.canvas.scene.winners.tolist() == [outputs[ui.session.live.values[outputs].argmax()]]


@pytest.mark.parametrize("folded", [True, False])
def test_pointing_at_a_neuron_draws_its_edges_alone(digits, folded):
    ui = digits
    ui.session.folds.fold_all(folded)
    before = pixels(ui.canvas)
    ui.move(ui.centre("h5"))
    assert len(ui.canvas.scene.pointed_edges) == 64 + 10
    assert (pixels(ui.canvas) != before).any(axis=2).mean() > 0.01


def test_a_neuron_more_does_not_fold_the_drawing(ui):
    ui.open(project_for_data(generate("moons", 60), [16]))
    ui.click_head("plus", 1)
    assert not ui.session.folds.layers
    ui.click_head("fold", 1)
    assert len(ui.canvas.scene.mapped_nodes) == 2 + 17 + 1


@pytest.mark.parametrize("folded", [True, False])
def test_figures_of_a_large_network_are_small(ui, folded):
    ui.open(layered([PictureShape(1, 28, 28), 64, 10]))
    ui.session.folds.fold_all(folded)
    assert len(views.make(ui.session, "network", output.pdf)) < 1_500_000


def test_an_svg_holds_the_map_of_each_node_once(ui):
    ui.open(layered([5, 20, 20, 5]))
    ui.session.folds.fold_all(False)
    assert len(views.make(ui.session, "network", output.svg)) < 500_000
