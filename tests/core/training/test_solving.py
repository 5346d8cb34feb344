import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning import project_for
from networks import SMOOTH, build, random_network, reference_values, xor

from neurodraft.core import BadInput, Node, Project, evaluate, load, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.binding import bind
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import generate
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.engine.backward import jacobian
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.engine.parameters import to_vector, with_vector
from neurodraft.core.errors import Cancelled
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.solving import convergence, search, solve

XOR = [0, 1, 1, 0]


@pytest.fixture(params=["Levenberg–Marquardt", "L-BFGS"])
def either_method(request, monkeypatch):
    if request.param == "L-BFGS":
        monkeypatch.setattr(search, "_MARQUARDT_STEPS", 1e99)


@given(st.integers(0, 10**6), st.sampled_from([None, "softmax"]))
def test_the_jacobian_matches_differences(seed, output):
    smooth = [name for name in SMOOTH if "relu" not in name]
    network, rng = (
        random_network(seed, hidden=5, activations=smooth, output=output),
        np.random.default_rng(seed),
    )
    row, mix, vector = rng.uniform(-1, 1, 3), rng.normal(size=2), to_vector(network)
    direction = rng.normal(size=len(vector))
    ahead, behind = (
        np.array(reference_values(with_vector(network, vector + step * direction), row))[network.outputs]
        @ mix
        for step in (1e-6, -1e-6)
    )
    sums, values = trace(network, [row])
    got = direction @ jacobian(network, sums.T, values.T, mix[:, None], np.zeros((2, 1)))
    assert got[0] == pytest.approx((ahead - behind) / 2e-6, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_two_spirals(seed):
    project = project_for_data(generate("two-spirals"), [16, 16], "tanh", seed)
    solution, rows = solve(project, seed), project.samples()
    assert solution.solved and len(rows) == 194
    assert ((evaluate(solution.project.network, rows.inputs) >= 0.5) == rows.targets).all()


@pytest.mark.parametrize("hidden, output", [("tanh", "sigmoid"), ("relu", "linear"), ("sigmoid", "tanh")])
def test_xor_from_equal_weights(either_method, hidden, output):
    project = Project(layered([2, 2, 1], hidden, output).with_parameters(np.ones(6))).with_targets(XOR)
    solution = solve(project)
    assert solution.solved
    assert (evaluate(solution.project.network, truth_rows(2))[:, 0] >= 0.5).tolist() == XOR


def test_softmax_classes(either_method):
    assert solve(project_for_data(generate("spirals", 90, classes=3), [12], "tanh")).score.accuracy == 1


def test_a_margin_loss_moves_the_threshold():
    project = Project(layered([2, 3, 1], "tanh", "linear"), training=Settings(loss="hinge")).with_targets(XOR)
    assert (evaluate(solve(project).project.network, truth_rows(2))[:, 0] >= 0).tolist() == XOR


def test_a_linear_output_may_overshoot_to_get_a_row_right():
    places = [-1, 0, 0.1, 1, 50, 60, 70]
    data = Dataset((Column("x1", places), Column("y", [0, 0, 1, 1, 1, 1, 1], role="target")))
    assert solve(Project(*bind(layered([1, 1], output_activation="linear"), data))).solved


def test_unscaled_regression_is_least_squares(either_method):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(80, 2)) * [1e4, 1e-3] + [2e4, 0]
    targets = inputs @ [3, 2e7] + 5e4 + 1e3 * rng.normal(size=80)
    data = Dataset(
        (Column("x1", inputs[:, 0]), Column("x2", inputs[:, 1]), Column("y", targets, role="target"))
    )
    solution = solve(Project(*bind(layered([2, 1], output_activation="linear"), data)))
    assert solution.solved and solution.score.accuracy is None
    expected = np.linalg.lstsq(np.c_[inputs, np.ones(80)], targets)[0]
    assert to_vector(solution.project.network) == pytest.approx(expected, rel=1e-6)


def overlapping(classes=2):
    rng = np.random.default_rng(1)
    labels = np.arange(90) % classes
    return (rng.normal(size=(90, 2)) + labels[:, None]) * [15, 20] + 60, labels


@pytest.mark.parametrize("size", [0, 0.2, 30])
@pytest.mark.parametrize("l2", [0, 0.5])
@pytest.mark.parametrize("loss, output", [(None, "sigmoid"), ("logistic", "linear")])
def test_without_hidden_neurons_any_start_gives_the_optimum(either_method, loss, output, l2, size):
    inputs, labels = overlapping()
    rows, best, pull = np.c_[inputs, np.ones(90)], np.zeros(3), l2 * np.array([1, 1, 0])
    for _ in range(30):  # Newton's method
        y = 1 / (1 + np.exp(-rows @ best))
        curvature = rows.T * (y * (1 - y)) @ rows / 90 + np.diag(pull)
        best -= np.linalg.solve(curvature, rows.T @ (y - labels) / 90 + pull * best)
    start = with_vector(layered([2, 1], output_activation=output), size * np.array([1, 1, -120]))
    solution = solve(project_for(start, inputs, labels[:, None], loss=loss, l2=l2))
    assert to_vector(solution.project.network) == pytest.approx(best, rel=1e-4)
    assert solution.solved == bool(l2) and ("baseline 50%" if l2 else "the least loss") in solution.message


def test_softmax_without_hidden_neurons_gives_one_loss_from_every_start(either_method):
    inputs, labels = overlapping(3)
    starts = [layered([2, 3], output_activation="softmax", seed=seed) for seed in range(3)]
    losses = [
        solve(project_for(start, inputs, np.eye(3)[labels]), n).score.loss for n, start in enumerate(starts)
    ]
    assert losses == pytest.approx([losses[0]] * 3, rel=1e-8)


def test_an_input_far_from_zero_is_fitted_as_well(either_method):
    rng = np.random.default_rng(0)
    seconds = rng.normal(0, 10, (80, 1))
    targets = 0.3 * seconds + rng.normal(size=(80, 1))
    solution = solve(project_for(layered([1, 1], output_activation="linear"), 1.7e9 + seconds, targets))
    assert solution.score.loss == pytest.approx(np.linalg.lstsq(seconds ** [0, 1], targets)[1] / 80, rel=1e-5)
    assert solution.project.network.nodes[0].scaling is None


def test_the_message_says_how_good_the_fit_is():
    project = project_for(layered([1, 1], output_activation="linear"), np.c_[0:4], np.c_[[0, 2, 1, 3]])
    assert solve(project).message.endswith("R² 0.64, MAE 0.6.")


def test_locks_bias_nodes_and_products(either_method):
    neurons = [Node("h", "hidden", combine="product"), Node("y", "output", "sigmoid")]
    edges = [("p", "h", 1, True), ("q", "h", 1), *((source, "y", 0) for source in "pqhb")]
    project = Project(build(["p", "q", Node("b", "bias", value=-2), *neurons], edges)).with_targets(XOR)
    solution = solve(project)
    assert solution.solved and solution.project.network.weights[0] == 1
    assert solution.project.network.nodes == project.network.nodes


def test_a_seed_decides_the_result(either_method):
    project = Project(layered([2, 3, 1])).with_targets(XOR)
    first, again, other = (
        to_vector(solve(project, seed, on_better=watch).project.network).tolist()
        for seed, watch in ((1, None), (1, [].append), (2, None))
    )
    assert first == again != other


def test_cancel_keeps_the_best(either_method):
    project, seen, calls = project_for_data(generate("two-spirals"), [16, 16]), [], iter(range(25))

    def progress(share):
        assert 0 <= share <= 1
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        solve(project, 0, progress, seen.append)
    accuracies = [solution.score.accuracy for solution in seen]
    assert accuracies == sorted(accuracies) and accuracies[-1] > accuracies[0]


def test_effort_is_bounded(monkeypatch):
    monkeypatch.setattr(convergence, "EFFORT", 1)
    solution = solve(project_for_data(generate("ripple", 200, 0.2), [16, 16]))
    assert not solution.solved and solution.steps <= 60 and "still falling" in solution.message


@pytest.mark.parametrize("seed", range(12))
def test_any_graph_on_extreme_data_ends_with_a_verdict(either_method, monkeypatch, seed):
    monkeypatch.setattr(convergence, "EFFORT", 1)
    network, rng = random_network(seed, hidden=4, activations=SMOOTH), np.random.default_rng(seed)
    cells = rng.normal(size=(5, 6)) * 10.0 ** rng.choice([0, 0, 6, -9, 200], (5, 1))
    names = network.names([*network.inputs, *network.outputs])
    data = Dataset(tuple(Column(name, values) for name, values in zip(names, cells, strict=True)))
    solution = solve(Project(*bind(network, data)))
    assert solution.message.startswith("Solved" if solution.solved else "Not solved")
    assert (solution.project.network.weights == network.weights)[network.locked].all()


def test_steps_are_refused():
    with pytest.raises(BadInput, match="step"):
        solve(Project(xor()).with_targets(XOR))


@pytest.mark.parametrize("sizes, status, accuracy", [([2, 2, 1], 0, 1), ([2, 1, 1], 1, 0.75)])
def test_the_command_always_writes_its_best(cli, sizes, status, accuracy):
    Path("xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    save(Project(layered(sizes)), "net.ndraft")
    printed = cli("solve", "net.ndraft", "xor.csv", "-o", "out.ndraft", "--json", status=status)
    assert json.loads(printed.out)["accuracy"] == accuracy
    assert ("3 of 4 training rows" in printed.err) == bool(status)
    assert ((evaluate(load("out.ndraft").network, truth_rows(2))[:, 0] >= 0.5) == XOR).mean() == accuracy
