import numpy as np
import pytest
from networks import build

from neurodraft.core import Node, evaluate
from neurodraft.core.network.layers import layered


def perceptron(bias=None, activation="step"):
    return build(["x1", "x2", Node("y", "output", activation, bias=bias)], [("x1", "y", 1), ("x2", "y", 1)])


def test_the_plot_of_a_large_network_follows_a_rewiring_and_its_undo(ui):
    ui.open(layered([2, 150, 150, 1], "tanh", "linear"))
    field = ui.page("Regions").region_map
    ui.session.selection.set(ui.network.structure.hidden[:75])
    ui.canvas.setFocus()
    for keys, nodes in (("Del", 228), ("Ctrl+Z", 303)):
        ui.press(keys)
        ui.settle()
        ui.settle()
        assert len(ui.network.nodes) == nodes
        (x0, x1, y0, y1), (_, height, width) = field.shown.box, field.shown.values.shape
        corner = x0 + (x1 - x0) / width / 2, y1 - (y1 - y0) / height / 2
        assert field.shown.values[0, 0, 0] == pytest.approx(evaluate(ui.network, [corner])[0, 0])


def test_regions_are_counted_and_give_their_formulas(ui):
    assert ui.window.status.summary.text().endswith("3 regions")
    ui.open(perceptron(-1, "relu"))
    regions = ui.page("Regions")
    ui.move(regions.plot.frame.to_pixels((1.2, 0.6)), regions.plot.viewport())
    assert ui.window.status.hint.text().endswith("In this region, y = x1 + x2 − 1")
    ui.page("Hidden space")
    assert "region" not in ui.window.status.summary.text()
    ui.page("Regions")
    assert ui.window.status.summary.text().endswith("2 regions")


def test_past_the_limit_it_samples_and_says_so(ui, qtbot):
    network = layered([2, 150, 1], "relu", "sigmoid", seed=0)
    centred = -network.weights[:300].reshape(150, 2).sum(axis=1) / 2
    biases = network.biases.copy()
    biases[network.structure.hidden] = centred + np.random.default_rng(0).normal(0, 0.1, 150)
    ui.open(network.with_parameters(biases=biases))
    regions = ui.page("Regions")
    qtbot.waitUntil(lambda: "more than 5,000 regions" in regions.caption.text(regions.plot.frame))
    assert regions.region_map.shown.exact is None
