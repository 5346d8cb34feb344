"""The compiled gradients against differences of a loss that shares no code with the product."""

import math

import numpy as np
import pytest
from learning import REFERENCE_LOSSES, project_for
from networks import SMOOTH, build, random_network, reference_values, with_sharing

from neurodraft.core import Node
from neurodraft.core.engine.parameters import to_vector, with_vector
from neurodraft.core.engine.training import trainer_for
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.network import edits
from neurodraft.core.network.layer_specs import parse_layers
from neurodraft.core.network.layers import layered
from neurodraft.core.network.node import Scaling
from neurodraft.core.network.pictures import PictureShape
from neurodraft.core.training.scores import score
from neurodraft.core.training.targets import examples_of

PAIRS = [
    (activation, loss)
    for activation in (*SMOOTH, "softmax")
    for loss in REFERENCE_LOSSES
    if loss != "cross_entropy" or activation in ("sigmoid", "softmax")
]


def gradient_of(network, samples, loss):
    examples = examples_of(network, samples, loss)
    return trainer_for(network, examples, None, np.arange(len(samples))).loss_and_gradient


def reference_loss(network, inputs, targets, loss):
    total = 0
    for row, wanted in zip(inputs.tolist(), targets.tolist(), strict=True):
        values = reference_values(network, row)
        ys = [values[index] for index in network.outputs]
        for index, y, t in zip(network.outputs, ys, wanted, strict=True):
            node = network.nodes[index]
            t = (t - node.scaling.offset) / node.scaling.scale if node.scaling else t
            if loss == "cross_entropy" and node.activation == "softmax":
                total -= t * math.log(y)
            elif not math.isnan(t):
                total += REFERENCE_LOSSES[loss](y, t, ys[int(np.argmax(wanted))])
    return total / len(inputs)


def check(network, inputs, targets, loss, directions=2):
    project = project_for(network, inputs, targets)
    network, samples, vector = project.network, project.samples(), to_vector(network)
    value, gradient = gradient_of(network, samples, loss)(vector)
    assert value == pytest.approx(reference_loss(network, inputs, targets, loss), rel=1e-11)
    assert value == pytest.approx(score(network, samples, loss).loss, rel=1e-12)
    for direction in np.random.default_rng(0).normal(size=(directions, len(vector))):
        up, down = (
            reference_loss(with_vector(network, vector + step * direction), inputs, targets, loss)
            for step in (1e-6, -1e-6)
        )
        assert gradient @ direction == pytest.approx((up - down) / 2e-6, rel=1e-5, abs=1e-7)


def one_hot_rows(seed, rows, inputs, outputs):
    return np.random.default_rng(seed).uniform(-1, 1, (rows, inputs)), np.eye(outputs)[
        np.arange(rows) % outputs
    ]


@pytest.mark.parametrize(("activation", "loss"), PAIRS)
def test_random_graphs(activation, loss):
    seed = PAIRS.index((activation, loss))
    network = random_network(seed, outputs=3, activations=SMOOTH, output=activation)
    # A bias keeps sums off the kinks, where a difference is no derivative.
    network = edits.change_nodes(network, np.flatnonzero(network.structure.is_neuron), bias=0.13)
    check(network, *one_hot_rows(seed, 5, 3, 3), loss)


@pytest.mark.parametrize("seed", range(10))
def test_random_graphs_with_missing_and_locked_biases(seed):
    network = random_network(seed, hidden=14, activations=["tanh", "sine", "gelu", "linear"])
    check(network, *one_hot_rows(seed, 7, 3, 2), "squared")


@pytest.mark.parametrize("seed", range(16))
def test_random_graphs_with_sharing(seed):
    tangled = random_network(seed, hidden=14, activations=["tanh", "sine", "gelu"])
    network = with_sharing(tangled if seed % 4 else layered([3, 9, 9, 2], seed=seed), seed)
    check(network, *one_hot_rows(seed, 7, 3, 2), "squared")


@pytest.mark.parametrize(
    ("sizes", "rows"), [([2, 5, 3], 1), ([5, 9, 2], 16), ([17, 6, 13, 2], 6), ([1, 4, 2], 101)]
)
def test_matrices_of_any_shape(sizes, rows):
    check(layered(sizes, "tanh", "softmax"), *one_hot_rows(0, rows, sizes[0], sizes[-1]), "cross_entropy", 1)


def test_convolutions_and_poolings():
    sizes = [PictureShape(2, 3, 4), *parse_layers("conv:2:3:1:1,pool:2:1,conv:3:2:1:1,mean:2"), 2]
    check(layered(sizes, "tanh", "softmax"), *one_hot_rows(0, 2, 24, 2), "cross_entropy", 1)


@pytest.mark.parametrize("row", [[0, 2, 3], [0, 0, 3], [1, 2, 0]])
def test_a_product_with_zero_factors(row):
    edges = [("a", "y", 0.5), ("b", "y", -2), ("c", "y", 0)]
    network = build(["a", "b", "c", Node("y", "output", combine="product", bias=1)], edges)
    for weights in ([0.5, -2, 0], [0.5, -2, 1]):
        check(
            network.with_parameters(weights),
            np.array([row, [1, 1, 1]], float),
            np.array([[3.0], [0.5]]),
            "squared",
        )


def test_softmax_outputs_feed_others_and_mix_with_sigmoids():
    outputs = [Node(name, "output", "softmax", bias=0.1) for name in "pq"]
    nodes = ["x", *outputs, Node("h", "hidden", "tanh", bias=0.2), Node("y", "output", "sigmoid", bias=0)]
    edges = [("x", "p", 1), ("x", "q", -0.4), ("p", "h", 2), ("q", "y", 0.7), ("h", "y", -1)]
    targets = np.array([[1, 0, 1], [0.2, 0.5, 0], [0, 1, 0.3]])
    check(build(nodes, edges), np.array([[0.3], [-1], [2]]), targets, "cross_entropy")


def test_scaling_and_an_output_without_targets():
    network = layered([2, 3, 2], "tanh", "linear")
    network = edits.change_nodes(network, [0, network.outputs[0]], scaling=Scaling(5, 3))
    check(network, np.array([[1.0, 2], [9, 0]]), np.array([[4, np.nan], [11, np.nan]]), "huber")


@pytest.mark.parametrize("name", SMOOTH)
def test_compiled_activations_keep_full_precision(name):
    project = project_for(build(["x", Node("y", "output", name)], [("x", "y", 1)]), [[1]], [[0]])
    measure = gradient_of(project.network, project.samples(), "absolute")
    for s in np.concatenate([np.geomspace(1e-200, 800, 60), np.linspace(0.01, 45, 80)]):
        for signed in (s, -s):
            with np.errstate(all="ignore"):
                wanted = abs(ACTIVATIONS[name].value(signed, 0.01))
            slack = 1e-15 if name == "gelu" else 1e-305
            assert measure(np.array([signed]))[0] == pytest.approx(wanted, rel=1e-15, abs=slack)


def test_cross_entropy_is_finite_for_huge_sums():
    for activation, count, wanted in (("sigmoid", 1, 5000), ("softmax", 2, 10000)):
        network = layered([1, count], output_activation=activation).with_parameters([-5000, 5000][:count])
        project = project_for(network, [[1]], [[1, 0][:count]])
        value, gradient = gradient_of(project.network, project.samples(), "cross_entropy")(to_vector(network))
        assert (value, gradient[0]) == (wanted, -1)
        assert score(project.network, project.samples(), "cross_entropy").loss == wanted
