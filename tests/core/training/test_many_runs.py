"""Many runs at once give what each would alone."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from learning import project_for

from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.errors import Cancelled
from neurodraft.core.network.layers import layered
from neurodraft.core.network.starts import randomize
from neurodraft.core.settings import ResolvedSettings
from neurodraft.core.training.many_runs import RunPlan, train_many
from neurodraft.core.training.run import Run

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
