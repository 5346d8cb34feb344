import numpy as np
import pytest
from driver import pixels
from networks import random_network
from PySide6.QtCore import QPointF

from neurodraft.core import evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.project import on_network


def test_the_slider_carries_xor_from_the_inputs_to_where_a_line_parts_it(ui):
    hidden = ui.page("Hidden space")

    def spots():
        return np.array([hidden.plot.frame.to_values(QPointF(*p)) for p in hidden.unfolding.pixels[:4]])

    assert spots() == pytest.approx(np.array([[0, 0], [1, 0], [1, 0], [1, 1]]))
    x, y = hidden.plot.frame.to_pixels((1, 0)).astype(int)
    marks = pixels(hidden.plot)[y, [x - 8, x + 8]]
    assert (marks[:, 2] > marks[:, 0] + 100).all()  # the two rows that coincide stand side by side
    hidden.slider.setFocus()
    ui.press("Home")
    assert spots() == pytest.approx(truth_rows(2))


@pytest.mark.parametrize("seed", range(7))
def test_any_graph_can_be_shown_from_every_angle(ui, seed):
    hidden = ui.page("Hidden space")
    ui.open(random_network(seed, 1 + seed % 3, 1 + seed % 7, 1 + seed % 2))
    for layer in range(len(ui.network.structure.layers) - 2):
        for angle in ("neurons", "components", "output"):
            hidden.choose(layer, angle)
            hidden.plot.grab()
            assert np.isfinite(hidden.unfolding.pixels).all()


@pytest.mark.parametrize("width", [3, 200])
def test_hidden_space_follows_a_run_and_outlives_a_change_of_wiring(ui, qtbot, width):
    ui.open(layered([2, width, 1], "tanh", "sigmoid", seed=0))
    hidden = ui.page("Hidden space")
    hidden.choose(angle="neurons")
    for factor in (2, 3, 4):
        ui.document.stream("Train", on_network(lambda n, k=factor: n.with_parameters(n.weights * k)), None)
    wanted = evaluate(ui.network, truth_rows(2), ui.network.structure.hidden[:2])
    qtbot.waitUntil(
        lambda: (
            bool(hidden.unfolding.scene) and np.allclose(hidden.unfolding.scene.projection.spots[:4], wanted)
        )
    )
    ui.document.edit_network("Delete", lambda n: edits.remove(n, n.inputs[1:]))
    ui.session.selection.set([0])
    ui.settle()
    assert len(hidden.unfolding.scene.points.spots) == 2


def test_hidden_space_outlives_its_last_layer(ui):
    ui.open(project_for_data(generate("moons", 40), [2]))
    hidden = ui.page("Hidden space")
    assert hidden.lines.on_screen
    ui.click_head("remove", 1)
    assert not hidden.plot.isVisible() and not hidden.lines.on_screen
