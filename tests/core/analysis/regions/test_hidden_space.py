import numpy as np
import pytest
from networks import build, xor

from neurodraft.core import Node, evaluate
from neurodraft.core.analysis.regions.hidden_space import layer_nodes, principal, project_layer
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.geometry.plane import Box, Plane
from neurodraft.core.network.layers import layered

PLANE = Plane(0, 1, Box(-0.5, 1.5, -0.5, 1.5), np.zeros(2))
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
ROWS = np.random.default_rng(0).normal(size=(80, 2))


def see(network, rows=ROWS, layer=0, **choices):
    return project_layer(
        network, PLANE, rows, np.append(*layer_nodes(network, layer)), network.outputs, **choices
    )


def sums(sight):
    return sight.spots @ sight.sums[:, :2].T + sight.sums[:, 2]


def test_xor_becomes_separable_and_its_steps_tear_the_grid():
    sight = see(xor(), CORNERS)
    assert sight.spots.tolist() == [[0, 0], [1, 0], [1, 0], [1, 1]]
    assert sight.exact and (sums(sight)[:, 0] > 0).tolist() == [False, True, True, False]
    assert (np.diff(sight.grid, axis=1).any(axis=2) == ~sight.unbroken).all()


def test_edges_that_skip_a_layer_are_part_of_its_space():
    nodes = ["x1", "x2", Node("h", "hidden", "step", bias=-1.5), Node("y", "output", "step", bias=-0.5)]
    network = build(nodes, [(x, n, 1) for x in ("x1", "x2") for n in "hy"] + [("h", "y", -2)])
    assert [part.tolist() for part in layer_nodes(network, 0)] == [[2], [0, 1]]
    assert not see(network, CORNERS).exact
    sight = see(network, CORNERS, angle="output")
    assert sight.exact and sums(sight)[:, 0] == pytest.approx([-0.5, 0.5, 0.5, -0.5])


@pytest.mark.parametrize(("outputs", "exact"), [(1, True), (2, True), (3, True), (5, False)])
def test_facing_the_output_shows_its_decision(outputs, exact):
    network = layered([2, 5, 20, outputs], "tanh", "softmax" if outputs > 1 else "sigmoid", seed=outputs)
    sight, true = see(network, layer=1, angle="output"), trace(network, ROWS).sums[:, network.outputs]
    assert sight.exact == exact and see(network, layer=0).sums is None
    assert sight.directions.T @ sight.directions == pytest.approx(np.eye(2))
    if outputs == 1:
        assert sums(sight) == pytest.approx(true)
    elif exact:
        assert np.diff(sums(sight)) == pytest.approx(np.diff(true))


@pytest.mark.parametrize("width", [3, 12, 60])
def test_principal_components_match_a_full_decomposition(width):
    network = layered([2, width, 1], "tanh", "sigmoid", seed=1)
    values = evaluate(network, ROWS, network.structure.hidden)
    values = values - values.mean(axis=0)
    _, sizes, rows = np.linalg.svd(values)
    assert abs(rows[:2] @ principal(values)) == pytest.approx(np.eye(2), abs=1e-6)
    assert see(network, angle="components").kept == pytest.approx((sizes[:2] ** 2).sum() / (sizes**2).sum())


def test_components_keep_their_signs_from_frame_to_frame():
    network, rng = layered([2, 6, 1], "tanh", "sigmoid", seed=2), np.random.default_rng(0)
    before = -see(network, angle="components").directions
    for _ in range(100):
        network = network.with_parameters(network.weights + rng.normal(0, 0.02, len(network.weights)))
        after = see(network, angle="components", before=before).directions
        assert ((before * after).sum(axis=0) > 0.5).all()
        before = after


def test_a_layer_of_one_neuron_is_a_line_and_an_overflow_is_nothing():
    network = layered([2, 1, 1], "relu", "sigmoid", seed=0)
    sight = see(network)
    assert sight.exact and not sight.spots[:, 1].any() and sight.box().y0 < 0 < sight.box().y1
    assert see(network.with_parameters(np.full(3, 1e308))) is None
