import itertools
import threading
from pathlib import Path

import numpy as np
import pytest

from neurodraft.core import Node, evaluate, load
from neurodraft.core.analysis.logic.boolean_task import BooleanTask, task_of_formula, task_of_project
from neurodraft.core.analysis.logic.integer_program import _NEEDED, hidden_layer
from neurodraft.core.analysis.logic.synthesis import synthesize
from neurodraft.core.data.truth import truth_rows, truth_targets
from neurodraft.core.errors import Cancelled


def task(table, signed=False):
    table = np.asarray(table, float).reshape(len(table), -1)
    inputs = [Node(f"x{i}", "input") for i in range(len(table).bit_length() - 1)]
    outputs = [Node(f"y{i}", "output", "sign" if signed else "step") for i in range(table.shape[1])]
    return BooleanTask(inputs, outputs, table, signed)


def check(result, wanted):
    network, cared = result.project.network, ~np.isnan(wanted.table)
    values = evaluate(network, truth_rows(len(wanted.inputs), wanted.signed))
    assert ((values > 0) == wanted.table)[cared].all()
    assert (values == truth_targets(network, result.project.data))[cared].all()
    assert not (network.weights % 1).any() and not (network.biases % 1).any()
    return result


def test_all_256_functions_of_three_inputs():
    results = [check(synthesize(task(table)), task(table)) for table in truth_rows(8)]
    assert sum(result.hidden == 0 for result in results) == 104
    assert all(result.proved and result.hidden <= 1 for result in results)
    assert max(abs(result.project.network.weights).max(initial=0) for result in results) <= 5


@pytest.mark.parametrize("count", [1, 2, 5, 8, 12])
def test_parity_takes_half_as_many_hidden_neurons_as_inputs(count):
    wanted = task(truth_rows(count).sum(axis=1) % 2)
    assert check(synthesize(wanted, 0), wanted).hidden == count // 2


def test_parity_of_four_is_proved_to_need_two():
    result = synthesize(task_of_formula("a xor b xor c xor d"), 60)
    assert (result.hidden, result.proved) == (2, True)


@pytest.mark.parametrize("seed", range(12))
def test_the_program_never_rules_out_a_circuit_that_exists(seed):
    rng, bits = np.random.default_rng(seed), truth_rows(4)
    sources = np.c_[bits, (bits - 0.5) @ rng.normal(size=4) > rng.normal() / 2] - 0.5
    table = 1.0 * (sources @ (rng.normal(size=(5, 2)) * [[1], [1], [1], [1], [3]]) > 0)
    assert not isinstance(hidden_layer(bits, table, 1, 60), bool)


@pytest.mark.parametrize("count, functions", [(1, 4), (2, 14), (3, 104), (4, 1882), (5, 94572)])
def test_the_bound_on_weights_leaves_out_no_threshold_function(count, functions):
    """The numbers of threshold functions are from OEIS A000609."""
    top = _NEEDED[count]
    sums = np.array(list(itertools.product(range(-top, top + 1), repeat=count))) @ truth_rows(count).T
    tables = [(sums >= level) @ 2 ** np.arange(2**count) for level in range(-top * count, top * count + 2)]
    assert len(np.unique(tables)) == functions


@pytest.mark.parametrize("seed", range(6))
def test_every_reported_network_is_right_with_gaps_and_several_outputs(seed):
    table = np.random.default_rng(seed).choice([0, 1, np.nan], (2 ** (2 + seed), 1 + seed % 3))
    wanted, seen = task(table, signed=seed % 2 == 1), []
    result = synthesize(wanted, 0.2, on_better=seen.append)
    sizes = [check(step, wanted).hidden for step in seen]
    assert sizes == sorted(set(sizes), reverse=True) and result.hidden == sizes[-1]
    assert np.array_equal(task_of_project(result.project).table, table, equal_nan=True)


def test_cancel_leaves_the_first_network():
    wanted, seen = task(np.random.default_rng(0).integers(0, 2, 64)), []

    def progress(_share):
        if seen:
            raise Cancelled

    with pytest.raises(Cancelled):
        synthesize(wanted, progress=progress, on_better=seen.append)
    assert not check(seen[0], wanted).proved


def test_cancel_does_not_wait_for_a_program_and_the_search_then_ends(monkeypatch):
    running, release = threading.Event(), threading.Event()

    def program(*_):
        running.set()
        return not release.wait(30)

    def progress(_share):
        if running.is_set():
            raise Cancelled

    monkeypatch.setattr("neurodraft.core.analysis.logic.circuit_search.hidden_layer", program)
    before = set(threading.enumerate())
    with pytest.raises(Cancelled):
        synthesize(task_of_formula("a ^ b ^ c ^ d"), 600, progress)
    (worker,) = set(threading.enumerate()) - before
    release.set()
    worker.join(30)
    assert not worker.is_alive()


def test_a_failure_of_the_search_reaches_the_caller(monkeypatch):
    monkeypatch.setattr("neurodraft.core.analysis.logic.circuit_search.hidden_layer", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        synthesize(task_of_formula("a ^ b ^ c ^ d"), 600)


@pytest.mark.parametrize("text", ["1", "a and not a", "h1 xor y", "s = a ^ b ^ c; k = a&b | a&c | b&c"])
def test_formulas(text):
    assert check(synthesize(task_of_formula(text)), task_of_formula(text)).hidden <= 1


def test_command(cli):
    assert "proved smallest" in cli("synth", "b xor a", "-o", "net.ndraft").out
    assert cli("table", "net.ndraft").out == "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
    assert "^" in cli("synth", "a and and b", "-o", "net.ndraft", status=2).err
    assert "No such file" in cli("synth", "gone.csv", "-o", "net.ndraft", status=2).err


@pytest.mark.parametrize("off, on", [("0", "1"), ("-1", "1"), ("FALSE", "TRUE")])
def test_command_on_tables(cli, off, on):
    Path("t.csv").write_text(f"p,q,y\n{on},{on},{off}\n{off},{on},{on}\n{on},{off},{on}\n")
    cli("synth", "t.csv", "-o", "net.ndraft")
    project, low = load("net.ndraft"), -1 if off == "-1" else 0
    assert evaluate(project.network, [[1, 1], [low, 1], [1, low]])[:, 0].tolist() == [low, 1, 1]
    assert project.data.truth_table and not len(project.network.structure.hidden)


@pytest.mark.parametrize(
    "rows, cause",
    [("0,0,0\n0,1,1\n0,0,1", "line 2 and line 4"), ("0,2,0\n0,1,1", "“q”"), ("0,-1,0\n1,1,1", "−1")],
)
def test_command_refuses_what_is_no_truth_table(cli, rows, cause):
    Path("t.csv").write_text(f"p,q,y\n{rows}\n")
    assert cause in cli("synth", "t.csv", "-o", "net.ndraft", status=2).err
