"""Compiled evaluation agrees with NumPy's, and is loaded only when it pays."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import REFERENCE, build, random_network, reference_values, xor

from neurodraft.core import Network, Node, evaluate
from neurodraft.core.compute.compiled import loading, routines
from neurodraft.core.compute.compiled.program import program_for
from neurodraft.core.network.layers import layered
from neurodraft.core.network.node import Scaling

LOADED = loading.Loader()


def both(network, rows, ties=False):
    """Every node's value by compiled code, and by NumPy."""
    rows, found = np.resize(rows, (max(len(rows), 1031), len(network.inputs))), []
    for ready in (lambda program, _: LOADED.load(program.needs), lambda *_: False):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(loading, "loader", LOADED)
            patch.setattr(LOADED, "ready", ready)
            found.append(evaluate(network, rows, np.arange(len(network.nodes)), ties=ties))
    assert set(program_for(network.structure, ties or network.structure.has_ties).needs) <= set(
        LOADED.routines
    )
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


@pytest.mark.parametrize("sizes", [[1, 1], [2, 5, 7, 3], [30, 13, 4], [2, 64, 1]])
@pytest.mark.parametrize("order", ["C", "F"])
def test_layers_of_any_size(sizes, order):
    network = layered(sizes, "tanh", "linear")
    rows = np.asarray(np.random.default_rng(0).normal(size=(3000, sizes[0])), order=order)[::-2]
    program = program_for(network.structure, False)
    assert LOADED.load(program.needs)
    found = program.run(LOADED.routines, network, rows.T, np.array([len(network.nodes) - 1]))
    np.testing.assert_allclose(found[0], both(network, rows)[1][:, -1], atol=1e-14)
    assert not found[1].any()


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


@pytest.fixture
def loader(monkeypatch):
    monkeypatch.setattr(loading, "loader", loading.Loader())
    return loading.loader


def test_repeated_work_loads_and_a_medium_job_or_xor_does_not(loader):
    network, rows = layered([2, 8, 1], "tanh", "tanh"), np.zeros((100_000, 2))
    assert not any(loader.ready(program_for(xor().structure, True), 4_000_000) for _ in range(1000))
    evaluate(network, rows)
    assert not loader.routines
    for _ in range(20):
        evaluate(network, rows)
    assert "tanh" in loader.routines


def test_a_window_is_not_kept_waiting(loader, monkeypatch):
    go, compile_now = threading.Event(), routines.compiled
    monkeypatch.setattr(routines, "compiled", lambda names: go.wait(20) and compile_now(names))
    loading.never_wait()
    program = program_for(layered([2, 8, 1], "tanh", "tanh").structure, False)
    assert not loader.ready(program, 10**8) and not loader.ready(program, 10**8)
    go.set()
    for thread in threading.enumerate():
        if thread.name == "compiling":
            thread.join()
    assert loader.ready(program, 10**5)


def test_numpy_does_the_work_where_machine_code_is_forbidden(loader, monkeypatch):
    def refuse(_names):
        raise PermissionError

    monkeypatch.setattr(routines, "compiled", refuse)
    assert not loader.ready(program_for(layered([2, 8, 1], "tanh", "tanh").structure, False), 10**8)


def test_small_jobs_load_no_compiler_and_large_ones_no_numba():
    script = """
import sys, numpy
from neurodraft.core import evaluate
from neurodraft.core.network.layers import layered
for rows in (5_000, 400_000):
    evaluate(layered([2, 32, 32, 1], "tanh", "tanh"), numpy.zeros((rows, 2)))
    print("llvmlite" in sys.modules, "numba" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["False", "False", "True", "False"]
