"""Runs: optimizers against references, slicing, rewinding, divergence, and defaults that learn."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning import project_for
from networks import build, random_network

from neurodraft.core import BadInput, Node
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.errors import Cancelled
from neurodraft.core.formulas.optimizers import OPTIMIZERS
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.measures import measure
from neurodraft.core.training.run import Diverged, Run, train
from neurodraft.core.training.solving import solve

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
X = np.random.default_rng(0).uniform(-1, 1, (130, 2))
WAVE = np.sin(3 * X[:, :1]) * X[:, 1:]


def reference_change(name, g, state, n):
    """What one update subtracts at rate 1, from the published algorithms."""

    def average(key, decay, value):
        state[key] = decay * state.get(key, 0) + (1 - decay) * value
        return state[key]

    if name == "sgd":
        return average("v", 0.5, g) / 0.5
    if name == "sgd_pruning":  # no weight crosses 0 here
        return g
    if name == "adagrad":
        state["sum"] = state.get("sum", 0) + g**2
        return g / (state["sum"] ** 0.5 + 1e-10)
    if name == "rmsprop":
        return g / (average("v", 0.99, g**2) ** 0.5 + 1e-8)
    if name == "adadelta":
        change = (state.get("u", 0) + 1e-6) ** 0.5 / (average("v", 0.9, g**2) + 1e-6) ** 0.5 * g
        average("u", 0.9, change**2)
        return change
    m, v, filled = average("m", 0.9, g) / (1 - 0.9**n), average("v", 0.999, g**2), 1 - 0.999**n
    if name == "adam":
        return m / ((v / filled) ** 0.5 + 1e-8)
    limit = 2 / 0.001 - 1
    rho = limit - 2 * n * 0.999**n / filled
    if rho <= 5:
        return m
    r = math.sqrt((rho - 4) * (rho - 2) * limit / ((limit - 4) * (limit - 2) * rho))
    return m * r * filled**0.5 / (v**0.5 + 1e-8)


@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name != "perceptron"])
def test_optimizers_with_penalties_locks_and_a_short_batch(name, summed):
    nodes = ["a", "b", Node("c", "bias", value=2), Node("y", "output", bias=0.3)]
    network = build(nodes, [("a", "y", 0.5), ("b", "y", -1, True), ("c", "y", 0.2)])
    settings = {"rate": 0.02, "momentum": 0.5, "l1": 0.01, "l2": 0.1, "batch": 3, "epochs": 5, "sum": summed}
    project = project_for(
        network, X[:7], WAVE[:7], optimizer=name, loss="half_squared", in_order=True, **settings
    )
    w, state, sources = np.array([0.5, 0.2, 0.3]), {}, np.c_[X[:7, 0], np.full(7, 2), np.ones(7)]
    for n, rows in enumerate([[0, 1, 2], [3, 4, 5], [6]] * 5, 1):
        g = (sources[rows] @ w - X[rows, 1] - WAVE[rows, 0]) @ sources[rows] / (1 if summed else len(rows))
        g[0] += 0.1 * w[0] + 0.01 * np.sign(w[0])
        w = w - 0.02 * reference_change(name, g, state, n)
    after = train(project).project.network
    assert to_vector(after) == pytest.approx(w, abs=1e-11)
    assert (after.weights[1], after.biases[2]) == (-1, 2)


def test_ties_in_sums_and_in_the_perceptron_rule():
    gate = build(["a", "b", Node("y", "output", "step", bias=-0.8)], [("a", "y", 0.7), ("b", "y", 0.1)])
    trained = train(project_for(gate, CORNERS, [[0], [0], [0], [1]], epochs=3))
    assert trained.settings.optimizer == "perceptron"
    assert to_vector(trained.project.network).tolist() == [0.7, 0.1, -0.8]
    for start, rows, batch in ((0.3, [[0.1], [0.1], [0.1]], 1), (0, [[0.1], [0.2], [-0.3]], 3)):
        lone = build(["a", Node("y", "output", "step", bias=9, bias_locked=True)], [("a", "y", start)])
        project = project_for(lone, rows, [[0]] * 3, rate=1, epochs=1, batch=batch, sum=True)
        assert train(project).project.network.weights[0] == 0


def test_sizes_that_overflow_make_no_tie_in_the_perceptron_rule():
    lone = build(["a", Node("y", "output", "step")], [("a", "y", 1.5e308)])
    project = project_for(lone, [[1]], [[0]], rate=1e308, epochs=1)
    assert train(project).project.network.weights[0] == 1.5e308 - 1e308


@given(st.lists(st.integers(1, 150), max_size=12), st.sampled_from([1, 7, 60, "all"]), st.booleans())
def test_slicing_changes_nothing(steps, batch, record):
    network = random_network(3, inputs=2, outputs=1, activations=["tanh", "relu"])
    project = project_for(network, X, WAVE, batch=batch, epochs=3, seed=5)
    run = Run(project, record)
    for rows in steps:
        run.advance(min(run.after("row", rows), run.end))
    while run.advance(run.end, seconds=0):
        pass
    assert np.array_equal(to_vector(run.network()), to_vector(train(project).project.network))


def test_a_shuffle_visits_every_row_once_and_follows_the_seed():
    def weights(seed, rows):
        network = layered([9, 1], output_activation="linear", biases=False).with_parameters(np.zeros(9))
        settings = {"optimizer": "sgd", "loss": "half_squared", "rate": 0.5, "batch": 1, "epochs": 3}
        return train(
            project_for(network, rows, np.ones((9, 1)), seed=seed, **settings)
        ).project.network.weights

    assert weights(1, np.eye(9)).tolist() == [0.875] * 9
    assert not np.array_equal(weights(1, np.tri(9) / 3), weights(2, np.tri(9) / 3))


def test_steps_end_on_batches_and_epochs():
    run, seen = Run(project_for(layered([2, 3, 1]), X, WAVE, batch=60)), []
    for unit in ("row", "batch", "batch", "batch", "batch", "epoch", "epoch"):
        run.step(unit)
        seen.append(run.seen)
    assert seen == [1, 60, 120, 130, 190, 260, 390]


def test_the_timeline_is_bounded_and_resumes_exactly():
    run = Run(project_for(layered([2, 3, 1], "tanh", "linear"), X, WAVE, test_share=0.2))
    run.step("epoch", 600)
    final, curves, checkpoints = to_vector(run.network()), run.curves(run.now()), run.checkpoints()
    assert sorted({*checkpoints, 600}) == curves.epochs.tolist()
    assert len(checkpoints) <= 256
    assert checkpoints[:50] == list(range(50))
    assert np.diff(curves.epochs).max() <= 20
    assert (curves.loss[-1], curves.test_loss[-1]) == (run.score().loss, run.score().test_loss)
    shown = run.network_of(run.checkpoint_at(42))
    run.step("row", 5)
    run.rewind(42)
    assert run.epoch == run.checkpoints()[-1] == 42
    assert np.array_equal(to_vector(run.network()), to_vector(shown))
    run.step("epoch", 558)
    assert np.array_equal(to_vector(run.network()), final)


def test_divergence_keeps_the_last_finite_weights():
    network = build(["x", Node("y", "output")], [("x", "y", 1)])
    project = project_for(network, [[1]], [[0]], optimizer="sgd", loss="half_squared", rate=17, epochs=900)
    with pytest.raises(Diverged, match=r"lower rate, such as 1\.7") as caught:
        train(project)
    assert caught.value.network.weights[0] == (-16.0) ** 255


@pytest.mark.parametrize(
    "rate, epochs, diverges", [(5, 20, True), (2.5, 20, True), (5, 1, False), (1.9, 50, False)]
)
def test_a_loss_that_explodes_has_diverged_while_it_is_finite(rate, epochs, diverges):
    network = build(["x", Node("y", "output")], [("x", "y", 1)])
    project = project_for(
        network, [[1]], [[0]], optimizer="sgd", loss="half_squared", rate=rate, epochs=epochs
    )
    if diverges:
        with pytest.raises(Diverged, match=r"the loss grew from 0\.5 to"):
            train(project)
    else:
        assert train(project).project.network.weights[0] == pytest.approx((1 - rate) ** epochs)


def test_progress_can_cancel():
    def progress(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        train(project_for(layered([2, 3, 1]), X, WAVE, epochs=10**9), progress)


@pytest.mark.parametrize("seed", range(5))
def test_the_defaults_learn(seed):
    xor = train(project_for(layered([2, 4, 1], seed=seed), CORNERS, [[0], [1], [1], [0]]))
    assert xor.score.accuracy == 1
    assert measure(xor.project.network, xor.project.samples(), "squared").confusions[0].counts.tolist() == [
        [2, 0],
        [0, 2],
    ]
    wave = train(project_for(layered([2, 8, 1], "tanh", "linear", seed), X, WAVE)).score
    assert wave.accuracy is None and wave.loss < 0.03 * WAVE.var()
    turn, side = np.repeat(np.linspace(0.1, 1, 100), 2), np.tile([1, -1], 100)
    spirals = 2 * np.c_[np.sin(11 * turn), np.cos(11 * turn)] * (turn * side)[:, None]
    assert (
        train(project_for(layered([2, 8, 8, 1], seed=seed), spirals, side[:, None] > 0)).score.accuracy > 0.95
    )


@pytest.mark.parametrize(
    "bad", [{"rate": math.nan}, {"momentum": 1}, {"batch": 0}, {"epochs": -1}, {"seed": -1}, {"loss": "mse"}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(BadInput, match=next(iter(bad))):
        Settings(**bad).check()


def test_a_trained_network_brings_its_learnt_rows_into_any_project():
    project = project_for(layered([2, 3, 1], output_activation="linear"), X, WAVE, epochs=1)
    run = Run(project)
    run.step("epoch")
    assert project.with_settings(test_share=0.2).samples().test.any()
    for network in (run.network(), train(project).project.network, solve(project).project.network):
        assert not project.with_network(network).with_settings(test_share=0.2).samples().test.any()


def test_a_curve_without_time_has_its_two_ends_and_is_filled_in_later():
    run = Run(project_for(layered([2, 3, 1]), X, WAVE).with_settings(epochs=20))
    run.advance(run.end)
    rough, whole = run.curves(seconds=0), run.curves()
    assert rough.epochs.tolist() == [0, 20] and whole.epochs.tolist() == list(range(21))
    assert rough.loss.tolist() == whole.loss[[0, 20]].tolist()
