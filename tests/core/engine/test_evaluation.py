import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import REFERENCE, SMOOTH, build, random_network, reference_values, xor

from neurodraft.core import BadInput, Network, Node, evaluate
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.network import Scaling
from neurodraft.core.network.layers import layered


@given(st.integers(0, 10**6), st.sampled_from([None, "softmax"]))
def test_any_graph_agrees_with_the_reference(seed, output):
    network = random_network(seed, outputs=3, output=output)
    rows = np.random.default_rng(seed).uniform(-1, 1, (4, 3))
    expected = np.array([reference_values(network, row) for row in rows])
    assert trace(network, rows).values == pytest.approx(expected, rel=1e-9, abs=1e-12)
    assert evaluate(network, rows) == pytest.approx(expected[:, network.outputs], rel=1e-9, abs=1e-12)


def test_a_wide_sparse_level_agrees_with_the_reference():
    network = build(
        [f"x{i}" for i in range(60)] + [Node(f"y{i}", "output", "step", bias=-0.3) for i in range(60)],
        [(f"x{i}", f"y{i * 7 % 60}", 0.1) for i in range(59)],
    )
    assert evaluate(network, [[3] * 60])[0].tolist() == [float(i != 59 * 7 % 60) for i in range(60)]


@pytest.mark.parametrize("name", SMOOTH)
def test_derivatives_match_differences(name):
    s, activation = np.array([-2.3, -0.4, 0.7, 1.9]), ACTIVATIONS[name]
    slope = [(REFERENCE[name](v + 1e-6) - REFERENCE[name](v - 1e-6)) / 2e-6 for v in s]
    assert activation.derivative(s, activation.value(s, 0.01), 0.01) == pytest.approx(slope, abs=1e-7)


def test_tiles_join_up():
    network = layered([2, 8, 8, 1])
    rows = np.random.default_rng(0).normal(size=(10_001, 2))
    assert evaluate(network, rows) == pytest.approx(trace(network, rows).values[:, network.outputs])


@pytest.mark.parametrize("activation, at_zero", [("step", 1), ("step_strict", 0), ("sign", 1)])
@pytest.mark.parametrize("a, b, bias", [(0.7, 0.1, -0.8), (0.1, 0.2, -0.3)])
def test_decimal_ties_fall_as_on_paper(activation, at_zero, a, b, bias):
    nodes = ["p", "q", Node("b", "bias"), Node("y", "output", activation)]
    network = build(nodes, [("p", "y", a), ("q", "y", b), ("b", "y", bias)])
    assert evaluate(network, [[1, 1]]).item() == at_zero


def test_a_tiny_sum_is_no_tie():
    network = build(["p", Node("y", "output", "step", bias=-2e-15)], [("p", "y", 1e-15)])
    assert evaluate(network, [[1]]).item() == 0


def test_an_overflow_stays_in_its_own_branch():
    nodes = ["p", Node("big", "hidden", "square"), Node("h", "hidden", "tanh")]
    nodes += [Node("y", "output", "step", bias=-1), Node("z", "output", "linear")]
    network = build(nodes, [("p", "big", 1e200), ("p", "h", 100), ("big", "y", -1), ("h", "z", 2)])
    assert evaluate(network, [[1]]).tolist() == [[0, 2]]


def test_values_go_in_and_out_in_the_users_units():
    nodes = [Node("p", "input", scaling=Scaling(0.7, 3)), Node("y", "output", scaling=Scaling(100, 5))]
    network = build(nodes, [("p", "y", 3)])
    assert evaluate(network, [[0.1]], [0, 1]).tolist() == [[0.1, pytest.approx(97)]]


def test_a_missing_input_gives_no_answer():
    assert np.isnan(evaluate(xor(), [[np.nan, 1], [0, 1]])[:, 0]).tolist() == [True, False]


def test_unfinished_drawings_evaluate():
    assert evaluate(Network(), [[]]).shape == (1, 0)
    assert evaluate(xor(), []).shape == (0, 1)
    assert evaluate(build([Node("y", "output", "linear", "product", 2.0)]), [[]]).tolist() == [[2]]


@pytest.mark.parametrize("rows", [[[1, 2, 3]], [[1], [1, 2]], [["a", "b"]], 3])
def test_rows_of_the_wrong_shape_are_refused(rows):
    with pytest.raises(BadInput, match=r"[Rr]ows"):
        evaluate(xor(), rows)


def test_importing_core_is_light():
    heavy = {"PySide6", "llvmlite", "scipy", "onnx", "numpy.random"}
    code = f"import sys, neurodraft.core; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
