"""Compiled evaluation agrees with NumPy's, and is loaded only when it pays."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import REFERENCE, build, random_network, reference_values

from neurodraft.core import Network, Node, evaluate
from neurodraft.core.engine import evaluation
from neurodraft.core.engine.compiled import evaluation as compiled_evaluation
from neurodraft.core.formulas.own_activations import own_activation
from neurodraft.core.network.layers import layered
from neurodraft.core.network.node import Scaling


def both(network, rows, ties=False):
    """Every node's value by compiled code, and by NumPy."""
    rows, found = np.resize(rows, (max(len(rows), 1031), len(network.inputs))), []
    for compiles in (True, False):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(evaluation, "_worth_compiling", lambda *_, answer=compiles: answer)
            found.append(evaluation.evaluate(network, rows, np.arange(len(network.nodes)), ties=ties))
    compiled_evaluation.evaluation_program(network.structure, ties)  # raises if NumPy had to stand in
    return found


def scaled(network):
    ends = ("input", "output")
    return network.with_nodes(n.but(scaling=Scaling(0.5, 2)) if n.kind in ends else n for n in network.nodes)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([None, "softmax"]), st.booleans(), st.booleans())
def test_the_two_paths_agree_on_any_graph(seed, output, scale, ties):
    network = random_network(seed, hidden=seed % 20, outputs=3, output=output)
    network = scaled(network) if scale else network
    rows = np.random.default_rng(seed).uniform(-2, 2, (1100, 3))
    rows[5, 1], rows[70, 0], rows[-1, 2] = np.nan, np.inf, -np.inf
    compiled, plain = both(network, rows, ties)
    np.testing.assert_allclose(compiled, plain, rtol=1e-10, atol=1e-13)
    assert np.isnan(compiled[5]).all()
    if not scale:
        np.testing.assert_allclose(compiled[1050], reference_values(network, rows[1050]), 1e-10, 1e-13)


@pytest.mark.parametrize("name", REFERENCE)
def test_each_activation_keeps_full_precision(name):
    sizes = np.concatenate([[0, np.inf, 1e308], np.logspace(-300, 300, 601), np.linspace(0, 45, 20_000)])
    sizes = np.append(sizes, np.linspace(45, 2e5, 500))
    network = build(["x", Node("y", "output", name)], [("x", "y", 1)])
    compiled, plain = both(network, np.append(sizes, -sizes)[:, None])
    np.testing.assert_allclose(compiled, plain, rtol=1e-15, atol=1e-14 if name == "gelu" else 1e-300)
    assert name not in ("tanh", "sigmoid", "sine") or np.nanmax(abs(compiled[:, 1])) <= 1


@pytest.mark.parametrize("text", ["ln(s)", "atan(s)", "tan(s)", "s^0.3", "atan2(s, 2)", "floor(s)", "cos(s)"])
def test_typed_formulas_keep_full_precision(text):
    sizes = np.concatenate([[0, np.inf, 5e-324], np.logspace(-308, 308, 999), np.linspace(0, 3, 9001)])
    network = layered([1, 1], output_activation="f", own_activations=[own_activation("f", text)])
    compiled, plain = both(network.with_parameters([1.0], [0, 0]), np.append(sizes, -sizes)[:, None])
    np.testing.assert_allclose(compiled, plain, rtol=1e-15, atol=1e-300)


@pytest.mark.parametrize("sizes", [[1, 1], [2, 5, 7, 3], [30, 13, 4], [2, 64, 1]])
@pytest.mark.parametrize("order", ["C", "F"])
def test_layers_of_any_size(sizes, order):
    network = layered(sizes, "tanh", "linear")
    rows = np.asarray(np.random.default_rng(0).normal(size=(3000, sizes[0])), order=order)[::-2]
    program = compiled_evaluation.evaluation_program(network.structure, False)
    found, overflowed = program.run(network, rows, np.array([len(network.nodes) - 1]))
    np.testing.assert_allclose(found[0], both(network, rows)[1][:, -1], atol=1e-14)
    assert not len(overflowed)


@pytest.mark.parametrize("width", [1, 5])
def test_a_sum_that_is_zero_on_paper_is_a_tie(width):
    neurons = [Node(f"y{n}", "output", "step_strict", bias=-0.3) for n in range(width)]
    edges = [(x, y.name, w) for y in neurons for x, w in (("a", 0.1), ("b", 0.2))]
    for found in both(build(["a", "b", *neurons], edges), [[1, 1], [1, 1 + 1e-9]]):
        assert found[:2, -1].tolist() == [0, 1]


def test_sizes_that_overflow_make_no_tie():
    edges = [("a", "y", 1e308), ("b", "y", -1.5e308)]
    for found in both(build(["a", "b", Node("y", "output", "step")], edges), [[1, 1], [1.5, 1], [1, 0]]):
        assert found[:3, -1].tolist() == [0, 1, 1]


def test_overflow_reaches_only_the_neurons_that_read_it():
    nodes = ["a", "b", Node("big", "hidden", "square"), Node("small", "hidden", "square")]
    nodes += [Node("p", "output", "step"), Node("q", "output", "step")]
    edges = [("a", "big", 1), ("b", "small", 1), ("big", "p", -1), ("small", "p", 1), ("small", "q", 1)]
    for found in both(build(nodes, edges), [[1e200, 2], [1, 2]]):
        assert found[:2, 2:].tolist() == [[np.inf, 4, 0, 1], [1, 4, 1, 1]]


def test_networks_without_edges_or_inputs():
    for nodes in ([Node("x", "input")], [Node("y", "output", "tanh", bias=1.0)], [Node("b", "bias")]):
        network = Network.of(nodes)
        np.testing.assert_allclose(*both(network, np.ones((2000, len(network.inputs)))), rtol=1e-15)


def test_more_rows_than_one_call_of_the_player_takes():
    rows = np.random.default_rng(0).normal(size=(100_003, 2))
    np.testing.assert_allclose(*both(layered([2, 3, 1]), rows), atol=1e-14)


def test_numpy_does_the_work_where_machine_code_is_forbidden(monkeypatch):
    def refuse():
        raise PermissionError

    network, rows = layered([2, 8, 1], "tanh", "tanh"), np.random.default_rng(0).normal(size=(50_000, 2))
    wanted = both(network, rows)[1][:, -1:]
    monkeypatch.setattr(compiled_evaluation, "host_compiler", refuse)
    assert np.array_equal(evaluate(network, rows), wanted)


def test_only_large_jobs_load_the_compiler_and_a_call_always_gives_the_same_bits():
    script = """
import sys, numpy
from neurodraft.core import evaluate
from neurodraft.core.network.layers import layered
rows, smooth = numpy.random.default_rng(0).normal(size=(400_000, 2)), layered([2, 8, 8, 1], "tanh", "tanh")
calls = [(smooth, 1_000), (layered([2, 2, 1], "step", "step"), 400_000), (smooth, 30_000), (smooth, 400_000)]
first = []
for network, count in calls:
    first.append(evaluate(network, rows[:count]))
    print("llvmlite" in sys.modules)
print(all((evaluate(n, rows[:count]) == old).all() for (n, count), old in list(zip(calls, first)) * 4))
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["False", "False", "True", "True", "True"]
