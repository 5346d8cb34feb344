"""The Weights tab on matrices that are too large for their numbers, and on wiring that is not in layers."""

import numpy as np
import pytest
from driver import NONE, pixels
from networks import random_network
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from neurodraft.core.analysis.working.matrices import OWN_BIAS, Layer
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.short_names import short_names


def turn_wheel(grid, at, notches):
    rest = Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(grid.viewport(), QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), *rest))
    QApplication.processEvents()


def test_a_large_matrix_opens_whole_and_zooms_down_to_a_number_that_can_be_typed(ui):
    network = layered([600, 30, 2])
    ui.open(network.with_parameters(0 * network.weights))
    ui.document.edit_network("Set", lambda n: edits.set_weights(n, [ui.edge("x301", "h11")], -5))
    page = ui.page("Weights")
    grid, port = page.grid, page.grid.viewport()
    assert (len(grid.rows.shown), len(grid.columns.shown), grid.shows_numbers) == (30, 601, False)
    at = grid.cell_rect(10, 300).center()
    around = pixels(port)[round(at.y()), round(at.x()) - 2 : round(at.x()) + 3]
    assert [217, 115, 13] in around.tolist()  # orange, although its column is thinner than a pixel
    turn_wheel(grid, at, 20)
    assert grid.shows_numbers and grid.cell_at(at) == (10, 300)
    ui.double_click(at, port)
    ui.type("0,25\n")
    assert ui.weight("x301", "h11") == 0.25
    ui.drag(at, at - QPoint(2 * round(grid.columns.size), 0), port)
    assert grid.cell_at(at) == (10, 302)
    ui.push("Whole")
    assert len(grid.columns.shown) == 601
    grid.setFocus()
    ui.press("End")
    ui.type("7\n")
    assert grid.shows_numbers and ui.network.nodes[ui.network.index("h11")].bias == 7


def test_an_edge_that_skips_a_layer_gets_a_column(ui):
    network = layered([2, 2, 1])
    ui.open(edits.connect(network, network.inputs[1:], network.outputs, 0.5))
    page = ui.page("Weights")
    ui.click(ui.body("y"))
    assert page.grid.headings == (["y"], ["h1", "h2", "x2", "bias"])
    assert page.grid.describe(0, 2) == "x2 → y: 0.5" and page.lines[2].text().startswith("s = W [a₁, x] + b")


@pytest.mark.parametrize("seed", range(20))
def test_the_matrices_of_any_network_hold_each_weight_once(seed):
    network, found = random_network(seed), {}
    for number in range(1, len(network.structure.layers)):
        layer = Layer(network, number)
        whole = layer.shrunk(layer.numbers(network), *map(range, layer.shape), layer.shape)
        for row, column in np.ndindex(layer.shape):
            value = layer.number_at(network, row, column)[0]
            assert whole[row, column] == (value or 0)
            if value is not None and layer.columns[column] != OWN_BIAS:
                found[layer.columns[column], layer.neurons[row]] = value
    assert found == dict(
        zip(zip(network.sources, network.targets, strict=True), network.weights, strict=True)
    )


def test_long_names_keep_the_part_that_differs():
    names = [f"sequential/dense_{n}/BiasAdd:0" for n in (11, 12, 120)] + ["age"]
    assert short_names(names, 10) == ["seque…11…", "seque…12…", "seque…120…", "age"]
    rng = np.random.default_rng(0)
    for most in range(5, 16):
        names = list({"".join(rng.choice(list("ab1"), 30, p=[0.9, 0.05, 0.05])) for _ in range(60)})
        labels = short_names(names, most)
        assert len(set(labels)) == len(names) and max(map(len, labels)) <= most
