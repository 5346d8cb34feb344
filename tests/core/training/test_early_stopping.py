"""Validation rows, the patience and the best epoch, in single runs and side by side."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning import project_for

from neurodraft.core import BadInput, evaluate
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network.layers import layered
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.many_runs import finished_runs, plan_like_train
from neurodraft.core.training.obstacles import obstacles, remedied
from neurodraft.core.training.run import Run, train
from neurodraft.core.training.solving import solve

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3))
Y = X[:, :1] + RNG.normal(size=(60, 1))


def noisy(targets=Y, **changes):
    usual = {"optimizer": "adam", "rate": 0.02, "batch": 8, "epochs": 80, "validation_share": 0.3}
    return project_for(layered([3, 12, 1], "tanh", "linear"), X, targets, **usual | changes)


def kinds(project):
    return [obstacle.kind for obstacle in obstacles(project)]


def test_validation_rows_come_from_the_training_rows():
    samples = noisy(test_share=0.25, validation_share=0.2).samples()
    assert [rows.sum() for rows in samples.parts.values()] == [36, 9, 15]
    assert (samples.test == noisy(test_share=0.25, validation_share=0).samples().test).all()


@pytest.mark.parametrize("changes", [{}, {"optimizer": None, "test_share": 0.2}])
@pytest.mark.parametrize("method", [train, solve])
def test_no_update_and_no_choice_of_l2_uses_a_validation_row(method, changes):
    spoilt = Y + 100 * noisy(**changes).samples().validation[:, None]
    one, other = (method(noisy(targets, **changes)).project.network for targets in (Y, spoilt))
    assert (to_vector(one) == to_vector(other)).all()


@pytest.mark.parametrize("patience", [1, 4, 15, 0])
def test_the_best_epoch_is_the_one_found_by_hand(patience):
    run, losses, vectors = Run(noisy(dropout=0.1), record=False), [], []
    rows = run.samples.validation
    while len(losses) <= 80 and not (patience and losses and len(losses) > np.argmin(losses) + patience):
        losses.append(np.mean((evaluate(run.network(), X[rows]) - Y[rows]) ** 2))
        vectors.append(to_vector(run.network()))
        run.step("epoch")
    trained = train(noisy(dropout=0.1, patience=patience, keep_best=True))
    assert (trained.epochs, trained.best_epoch) == (len(losses) - 1, np.argmin(losses))
    assert trained.score.validation_loss == pytest.approx(min(losses))
    assert (to_vector(trained.project.network) == vectors[np.argmin(losses)]).all()


@settings(max_examples=15)
@given(stop=st.integers(1, 900), back=st.integers(0, 25))
def test_pieces_and_rewinding_change_nothing(stop, back):
    project = noisy(patience=12, dropout=0.2, falling_rate=True)
    whole, run = train(project), Run(project)
    run.advance(min(stop, whole.epochs * run.rows - 1))
    run.rewind(back)
    run.advance(run.end)
    assert run.out_of_patience and (run.epoch, run.kept().best_epoch) == (whole.epochs, whole.best_epoch)
    assert (to_vector(run.network_of(run.kept())) == to_vector(whole.project.network)).all()


def test_the_best_epoch_stays_on_a_thinned_timeline():
    run = Run(noisy(keep_best=True, rate=0.0003, epochs=3000))
    run.spacing = 500
    run.advance(run.end)
    curves = run.curves()
    assert curves.epochs[curves.validation_loss.argmin()] == run.kept().best_epoch in run.checkpoints()


@pytest.mark.parametrize("changes", [{"patience": 5}, {"keep_best": True}])
def test_runs_side_by_side_end_as_train_does(changes):
    projects = [noisy(seed=seed, dropout=0.1, falling_rate=True, **changes) for seed in range(48)]
    samples = projects[0].samples()
    plans = [plan_like_train(projects[0].network, resolve(each, samples), samples) for each in projects]
    results = dict(finished_runs(samples, plans))
    for number in (0, 13, 47):
        alone = train(projects[number])
        assert results[number].epoch == alone.best_epoch
        assert to_vector(results[number].network) == pytest.approx(to_vector(alone.project.network))


def test_a_patience_needs_validation_rows():
    project = noisy(validation_share=None, patience=5)
    with pytest.raises(BadInput, match="Set a validation share"):
        train(project)
    assert not kinds(remedied(project, obstacles(project)))
    table = project.with_targets([[0]] * 7 + [[1]]).with_settings(validation_share=0.5)
    assert remedied(table, obstacles(table)).training.patience is None


def test_validation_rows_stay_fair_for_validation_but_are_never_test_rows():
    trained = loads(dumps(train(noisy(patience=5)).project).decode())
    assert trained.training == noisy(patience=5).training and not kinds(trained)
    assert not trained.with_settings(test_share=0.3).samples().test.any()
    learnt = train(trained.with_settings(validation_share=0, patience=0)).project
    again = learnt.with_settings(validation_share=0.3)
    assert kinds(again) == kinds(train(again).project) == ["learnt_validation"]
    assert not kinds(again.with_fresh_weights())


def test_the_rate_falls_when_asked_to():
    assert resolve(noisy(falling_rate=True)).decay_updates == 80 * 6
    guarded = noisy(optimizer=None, test_share=0.2)
    assert (
        resolve(guarded).decay_updates
        and not resolve(guarded.with_settings(falling_rate=False)).decay_updates
    )
