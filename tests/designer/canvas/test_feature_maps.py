import numpy as np
import pytest
from convolutions import random_stack
from driver import pixels
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project
from neurodraft.core.formats.tikz import tikz
from neurodraft.core.network.layer_specs import Convolution, Pooling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.map_layers import hidden_specs, map_layers
from neurodraft.core.network.pictures import PictureShape
from neurodraft.designer.canvas.feature_maps import kernel_cell, sum_text
from neurodraft.designer.figures import output, views

UPRIGHT = [[-1, 0, 1]] * 3


def reading_a_picture(*hidden):
    return layered([PictureShape(1, 6, 6), *hidden, 3], "relu", "softmax")


def menu_of(ui, layer):
    ui.click_head("activation", layer)
    return [action.text() for action in QApplication.activePopupWidget().actions()]


def test_a_head_makes_a_layer_a_convolution_and_the_next_a_pooling(ui):
    ui.open(reading_a_picture(12, 12))
    assert "Pooling…" not in menu_of(ui, 2)
    ui.press("Esc")
    menu_of(ui, 1)
    ui.choose("Convolution…")
    ui.find("Size").setValue(9)
    assert not QApplication.activeModalWidget().ok.isEnabled()
    ui.find("Size").setValue(3)
    ui.find("Padding").setValue(1)
    ui.push("Apply")
    ui.click_head("plus", 1)
    menu_of(ui, 2)
    ui.choose("Pooling…")
    ui.push("Apply")
    assert [str(spec) for spec in hidden_specs(ui.network)] == ["conv:5:3:1:1", "pool:2"]
    assert [band.label for band in ui.canvas.scene.drawing.bands] == [
        "kernels of 3 × 3",
        "max of 2 × 2",
        "45 × 3",
    ]
    menu_of(ui, 2)
    ui.choose("Fully connected")
    assert hidden_specs(ui.network)[1] == 16


def test_a_network_of_two_inputs_is_offered_no_convolution(ui):
    ui.open(layered([2, 4, 1]))
    assert "Convolution…" not in menu_of(ui, 1)
    ui.press("Esc")


@pytest.mark.parametrize("padding", [0, 1])
def test_an_edge_detector_is_typed_on_the_canvas(ui, padding):
    ui.open(reading_a_picture(Convolution(2, padding=padding)))
    layer = map_layers(ui.network)[1]
    ui.click(kernel_cell(ui.canvas.scene, layer.kernel_edges[1, 0, 0, 0]).center())
    for weight in np.ravel(UPRIGHT):
        ui.type(str(weight))
        ui.press("Tab")
        assert not ui.canvas.scene.weight_labels
    assert layer.kernels(ui.network)[1, 0].tolist() == UPRIGHT
    ui.session.live.set_probe(np.arange(36) % 6 >= 3)
    assert ui.session.live.values[layer.maps[1, 2, padding : padding + 4]].tolist() == [0, 3, 3, 0]


def test_a_kernel_is_typed_in_the_inspector(ui):
    ui.open(reading_a_picture(Convolution(2), Convolution(1, 2)))
    layer = map_layers(ui.network)[2]
    ui.click(ui.canvas.scene.points[layer.maps[0, 1, 1]])
    ui.page("Inspector")
    ui.click(widget=ui.find("Channel"))
    ui.press("Down", "Return")
    ui.push("All 0")
    ui.click(widget=ui.find("Kernel row 2, column 1"))
    ui.press("Ctrl+A")
    ui.type("1/4\n")
    assert layer.kernels(ui.network)[0].tolist() == [[[0, 0], [0, 0]], [[0, 0], [0.25, 0]]]


def test_pointing_at_a_cell_lights_its_patch_and_writes_its_sum(ui):
    ui.open(reading_a_picture(Convolution(1, 2), Pooling(2, "mean")))
    first, pooling = map_layers(ui.network).values()
    ui.document.edit_network("Set", lambda n: n.with_parameters(np.where(n.locked, n.weights, 2)))
    ui.session.live.set_probe(np.arange(36) == 14)
    before, cell = pixels(ui.canvas), int(first.maps[0, 2, 1])
    ui.move(ui.canvas.scene.points[cell])
    x, y = ui.canvas.scene.points[first.reads[0]].round().astype(int).T
    lit = (pixels(ui.canvas) != before).any(axis=2)[y, x].T
    assert lit[2:4, 1:3].all()
    assert not lit[:, 0].any()
    trace = ui.session.live.trace
    assert (
        " ".join(sum_text(ui.network, cell, trace, 9).split()[1:])
        == "2×0 + 2×1 + 2×0 + 2×0 + 0 = 2, and relu(2) = 2"
    )
    assert sum_text(ui.network, int(pooling.maps[0, 0, 0]), trace, 9).endswith("0.25×2 = 0.5")


@pytest.mark.parametrize("seed", range(8))
def test_any_stack_is_drawn_pointed_at_and_exported(ui, seed):
    ui.open(random_stack(seed)[0])
    for layer in map_layers(ui.network).values():
        ui.move(ui.canvas.scene.points[layer.maps.flat[-1]])
        assert ui.canvas.hovered_node == layer.maps.flat[-1]
        ui.canvas.repaint()
    assert len(views.make(ui.session, "network", output.svg)) < 1_000_000
    assert tikz(Project(ui.network)).count(b"stride") == len(map_layers(ui.network))
