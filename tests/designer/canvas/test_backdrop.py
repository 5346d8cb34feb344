import numpy as np
import pytest
from driver import pixels

from neurodraft.core.network.layers import layered


@pytest.mark.parametrize("sizes", [[2, 2, 1], [2, 8, 8, 1]])
def test_a_dragged_weight_looks_as_it_will_once_dropped(ui, sizes):
    network = layered(sizes, "tanh")
    weights = np.resize([1.5, -1.5], len(network.weights))
    weights[0] = 0.1
    ui.open(network.with_parameters(weights))
    ui.session.selection.set([], [0])
    ui.settle()
    before, start = pixels(ui.canvas), np.array(ui.canvas.scene.weight_labels[0][1].center().toTuple())
    ui.hold(start, start + np.array([8, 0]))
    for shift in (-20, -40, -60):
        ui.move(start + np.array([shift, 0]))
        ui.settle()
    during = pixels(ui.canvas)
    assert ui.network.weights[0] < -0.4
    ui.release(start + np.array([-60, 0]))
    ui.settle()

    # A third of the way along the edge, clear of its weight and of the nodes' maps.
    x0, y0, x1, y1 = ui.canvas.scene.centre_lines(np.array([0]))[0]
    x, y = round(x0 + (x1 - x0) * 0.3), round(y0 + (y1 - y0) * 0.3)
    before, during, after = (
        p[y - 8 : y + 8, x - 8 : x + 8] * 1.0 for p in (before, during, pixels(ui.canvas))
    )
    assert abs(during - after).mean() < abs(before - after).mean() / 3
