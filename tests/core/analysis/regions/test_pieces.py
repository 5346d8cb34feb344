import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build, random_network, xor

from neurodraft.core import BadInput, Node, Project, evaluate, save
from neurodraft.core.analysis.regions.pieces import (
    NoPieces,
    NotPiecewiseLinear,
    TooManyPieces,
    formula_text,
    pieces,
)
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.layers import layered

LINEAR = ["step", "step_strict", "sign", "linear", "relu", "relu", "leaky_relu"]
BOX = (-3, 3, -2, 2)


def areas(found):
    corners = found.polygons.corners()
    return np.array([p[:, 0] @ np.roll(p[:, 1], -1) - p[:, 1] @ np.roll(p[:, 0], -1) for p in corners]) / 2


def check(network, nodes=None, axes=(0, 1), probe=None):
    found = pieces(network, BOX, nodes, axes=axes, probe=probe)
    assert areas(found).min() > 0
    assert areas(found).sum() == pytest.approx(24)
    for corners, formulas in zip(found.polygons.corners(), found.formulas, strict=True):
        points = 0.99 * corners + 0.01 * corners.mean(axis=0)
        rows = np.zeros((len(points), len(network.inputs))) + (0 if probe is None else probe)
        rows[:, axes] = points[:, : len(axes)]
        claimed = np.c_[points, np.ones(len(points))] @ formulas.T
        assert claimed == pytest.approx(evaluate(network, rows, nodes), abs=1e-9)
    return found


@given(st.integers(0, 10**6), st.sampled_from([(0, 1), (2, 0), (1,)]), st.floats(-2, 2))
def test_pieces_agree_with_the_evaluator(seed, axes, slope):
    network = random_network(seed, hidden=10, activations=LINEAR, products=False)
    network = edits.change_nodes(network, network.structure.hidden, slope=slope)
    network = edits.change_nodes(
        network, [*network.inputs[:2], network.outputs[0]], scaling=Scaling(0.3, 1.7)
    )
    check(network, np.arange(len(network.nodes)), axes, [0.4, -0.7, 1.1])


@given(st.integers(0, 10**6))
def test_any_network_is_cut_rightly_or_refused(seed):
    network = random_network(seed, 2, 5, activations=[*LINEAR, "tanh"], output=[None, "softmax"][seed % 2])
    try:
        check(network)
    except NotPiecewiseLinear as error:
        node = network.nodes[error.node]
        assert node.combine == "product" or node.activation in ("tanh", "softmax")


def test_pieces_that_take_several_tiles_agree_too(monkeypatch):
    monkeypatch.setattr("neurodraft.core.analysis.regions.pieces._TILE_FORMULAS", 1)
    network = layered([2, 20, 8, 2], "relu", "linear")
    network = network.with_parameters(biases=np.random.default_rng(0).normal(size=len(network.nodes)))
    assert len(check(edits.connect(network, network.inputs, network.outputs))) > 3 * 64


def test_xor_has_three_bands():
    found = check(xor())
    assert len(found) == 3
    assert [found.at_centres()[found.polygons.find(x, x), 0] for x in (0, 0.5, 1)] == [0, 1, 0]
    assert found.polygons.find(9, 0) is None


def test_coincident_lines_make_no_slivers():
    scales = [1, 0.1, 1 / 3, -0.7, 1e9, 1e-9]
    neurons = [Node(f"h{i}", "hidden", LINEAR[i], bias=0.3 * scale) for i, scale in enumerate(scales)]
    edges = [(x, f"h{i}", w * scale) for i, scale in enumerate(scales) for x, w in (("p", 0.1), ("q", 0.7))]
    network = build(["p", "q", *neurons, Node("y", "output")], edges + [(n.name, "y", 1) for n in neurons])
    assert len(pieces(network, BOX)) == 2


def test_a_sum_that_is_zero_on_paper_fires():
    neurons = [Node("h", "hidden", "linear"), Node("k", "hidden", "linear"), Node("y", "output", "step")]
    edges = [("p", "h", 0.7), ("p", "k", 0.1), ("h", "y", 1), ("k", "y", 1), ("p", "y", -0.8)]
    assert pieces(build(["p", "q", *neurons], edges), BOX).formulas.tolist() == [[[0, 0, 1]]]


def test_a_sigmoid_output_has_pieces_only_in_its_sum():
    network = layered([2, 5, 1], "relu")
    with pytest.raises(NotPiecewiseLinear, match="because “y” has the activation sigmoid"):
        pieces(network, BOX)
    found = pieces(network, BOX, sums=True).cut_at(0, 0.1)
    assert found.at_centres()[:, 0] == pytest.approx(trace(network, found.polygons.centres).sums[:, -1])
    for corners in found.polygons.corners():
        sums = trace(network, corners).sums[:, -1]
        assert sums.min() > 0.1 - 1e-9 or sums.max() < 0.1 + 1e-9


def test_refusals():
    with pytest.raises(TooManyPieces, match="more than 10 pieces"):
        pieces(layered([2, 30, 1], "relu", "linear"), BOX, most=10)
    with pytest.raises(BadInput, match="box"):
        pieces(xor(), (1, 0, 0, 1))
    with pytest.raises(NoPieces, match="overflow"):
        pieces(xor().with_parameters(np.full(6, 1e308)), BOX)


def test_formula_text():
    assert [formula_text(f) for f in ([2, -1, 0.5], [0, 0, 0], [-1, 0, 1])] == [
        "2·x − y + 0.5",
        "0",
        "−x + 1",
    ]


def test_command(cli):
    save(Project(xor()), "xor.ndraft")
    listing = json.loads(cli("regions", "xor.ndraft", "--box", "-1e0", 2, -1, 2, "--json").out)
    assert sorted(piece["outputs"]["y"] for piece in listing) == [[0, 0, 0], [0, 0, 0], [0, 0, 1]]
    save(Project(layered([3, 1], output_activation="linear").with_parameters([1, 2, 3])), "three.ndraft")
    words = "regions", "three.ndraft", "--box", 0, 1, 0, 1
    assert "--axes" in cli(*words, status=2).err
    assert "y = 3·x3 + x1 + 10" in cli(*words, "--axes", "x3", "x1", "--hold", "x2=5").out
