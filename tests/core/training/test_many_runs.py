"""Many runs at once give what each would alone."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from learning import project_for
from networks import random_network

from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.errors import Cancelled
from neurodraft.core.network.layers import layered
from neurodraft.core.network.starts import randomize
from neurodraft.core.settings import ResolvedSettings
from neurodraft.core.training.many_runs import RunPlan, finished_runs, train_many
from neurodraft.core.training.run import Run
from neurodraft.core.training.scores import score

X = np.random.default_rng(0).uniform(-1, 1, (90, 2))
Y = X[:, :1] * X[:, 1:]
PROJECT = project_for(layered([2, 5, 1], "tanh", "linear"), X, Y)
ADAM = ResolvedSettings("adam", "squared", 0.01, 0.0, 0.0, 0.0, 4, 16, False, False, 0, 50)


@pytest.mark.parametrize("cores", [1, 2, 7])
def test_each_run_is_an_ordinary_run_on_its_rows(monkeypatch, cores):
    monkeypatch.setattr("neurodraft.core.training.many_runs.usable_cores", lambda: cores)
    plans = [
        RunPlan(
            randomize(PROJECT.network, n),
            replace(ADAM, seed=n, l2=n / 100, rate=0.01 * (n + 1)),
            np.flatnonzero(np.arange(90) % 5 != n),
            47,
        )
        for n in range(6)
    ]
    for plan, network in zip(plans, train_many(PROJECT.samples(), plans), strict=True):
        run = Run(project_for(plan.start, X[plan.rows], Y[plan.rows]), settings=plan.settings)
        run.step("batch", 47)
        assert np.array_equal(to_vector(network), to_vector(run.network()))


def test_a_run_that_overflows_spoils_no_other():
    plans = [RunPlan(PROJECT.network, replace(ADAM, optimizer="sgd", rate=rate)) for rate in (0.1, 1e99, 0.1)]
    first, wild, last = train_many(PROJECT.samples(), plans)
    assert wild is None
    assert np.array_equal(to_vector(first), to_vector(last))


def test_cancelling_stops_every_thread():
    calls = []

    def progress(share):
        calls.append(share)
        if len(calls) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        train_many(PROJECT.samples(), [RunPlan(PROJECT.network, ADAM, updates=10**15)] * 9, progress)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("training_")]


def alone(plan, updates):
    run = Run(project_for(plan.start, X[plan.rows], Y[plan.rows]), settings=plan.settings)
    run.step("batch", updates)
    return run.network()


def loss_on(network, rows):
    project = project_for(network, X[rows], Y[rows])
    return score(project.network, project.samples(), "squared").loss


def folded(network, count, settings=ADAM, **more):
    folds = [np.arange(90) % 5 == n % 5 for n in range(count)]
    return [
        RunPlan(
            randomize(network, n),
            replace(settings, seed=n, rate=settings.rate * (1 + n % 3)),
            np.flatnonzero(~fold),
            validation_rows=np.flatnonzero(fold),
            **more,
        )
        for n, fold in enumerate(folds)
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"optimizer": "sgd", "batch": 5, "decay_updates": 0, "in_order": True},
        {"optimizer": "sgd", "momentum": 0.5, "l1": 0.001, "l2": 0.01, "batch": 72},
        {"dropout": 0.3, "sum": True, "batch": 25},
    ],
)
def test_runs_side_by_side_are_ordinary_runs_on_any_number_of_cores(monkeypatch, changes):
    tangled = random_network(4, inputs=2, outputs=1, activations=["tanh", "sine", "sigmoid"])
    plans = [
        plan
        for network in (PROJECT.network, project_for(tangled, X, Y).network)
        for plan in folded(network, 31, replace(ADAM, **changes), updates=23)
    ]
    found = []
    for cores in (1, 5):
        monkeypatch.setattr("neurodraft.core.training.many_runs.usable_cores", lambda count=cores: count)
        found.append([to_vector(network) for network in train_many(PROJECT.samples(), plans)])
    for plan, first, second in zip(plans, *found, strict=True):
        assert np.array_equal(first, second)
        np.testing.assert_allclose(first, to_vector(alone(plan, 23)), rtol=1e-9, atol=1e-11)


def test_an_overflow_in_one_lane_spoils_no_other():
    plans = folded(PROJECT.network, 48, replace(ADAM, optimizer="sgd"))
    calm = train_many(PROJECT.samples(), plans)
    plans[3] = plans[3]._replace(settings=replace(plans[3].settings, rate=1e99))
    found = train_many(PROJECT.samples(), plans)
    assert found.pop(3) is None
    del calm[3]
    assert np.array_equal(list(map(to_vector, found)), list(map(to_vector, calm)))


@pytest.mark.parametrize("count", [2, 48])
def test_curves_give_the_losses_on_the_way(count):
    plans = folded(PROJECT.network, count, replace(ADAM, epochs=6, dropout=0.2))
    results = dict(finished_runs(PROJECT.samples(), plans, curve_points=4))
    for number in (0, count - 1):
        plan, networks = plans[number], [alone(plans[number], 5 * epoch) for epoch in (0, 2, 4, 6)]
        losses = [[loss_on(each, rows) for each in networks] for rows in (plan.rows, plan.validation_rows)]
        np.testing.assert_allclose(results[number].curve, [[0, 2, 4, 6], *losses], rtol=1e-9)
        assert results[number].epoch == 6


@pytest.mark.parametrize("count", [3, 48])
def test_patience_keeps_the_best_epoch(count):
    plans = folded(PROJECT.network, count, replace(ADAM, rate=0.2, epochs=30), patience=2)
    results = dict(finished_runs(PROJECT.samples(), plans))
    for number, plan in enumerate(plans[:3]):
        losses = []
        while len(losses) <= 30 and (not losses or len(losses) - 1 - np.argmin(losses) < 2):
            losses.append(loss_on(alone(plan, 5 * len(losses)), plan.validation_rows))
        assert results[number].epoch == np.argmin(losses) < 28
        assert loss_on(results[number].network, plan.validation_rows) == pytest.approx(min(losses))


def test_a_run_is_handed_back_while_others_go_on():
    plans = [RunPlan(PROJECT.network, ADAM, updates=updates) for updates in (5, 10**15)]
    runs = finished_runs(PROJECT.samples(), plans)
    assert next(runs)[0] == 0
    runs.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("training_")]
