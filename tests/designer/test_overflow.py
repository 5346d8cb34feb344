"""Weights so large that the sums overflow leave every tab working."""

import numpy as np
import pytest
from mixed import start


@pytest.mark.parametrize("name", ["convolution", "signal", "sequences", "table", "features"])
def test_every_tab_shows_a_network_that_overflows(ui, name):
    network = start(name).network
    network = network.with_nodes(
        n.but(activation="linear") if n.kind == "hidden" else n for n in network.nodes
    )
    ui.open(start(name).but(network=network.with_parameters(np.sign(network.weights) * 1e300)))
    for tabs in ui.window.workspace.groups:
        for page in tabs.offered:
            assert not ui.page(page).grab().isNull()
    ui.page("inspector")
    ui.press("Shift+F")
    for layer in network.structure.layers:
        ui.session.selection.set(layer[:1])
        ui.move(ui.canvas.scene.points[layer[0]])
        assert not ui.window.grab().isNull()
