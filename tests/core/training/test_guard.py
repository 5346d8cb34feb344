"""The guard against overfitting: when it applies, what it may look at, and that it helps."""

from dataclasses import replace

import numpy as np
import pytest
from learning import project_for

from neurodraft.core import BadInput, evaluate
from neurodraft.core.analysis.working.sheet import sheet_for_row
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.errors import Cancelled
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.guard import _blend, with_best_l2
from neurodraft.core.training.measures import measure_split
from neurodraft.core.training.run import Run, train
from neurodraft.core.training.solving import solve

RNG = np.random.default_rng(0)
INPUTS, NEW = RNG.normal(size=(150, 6)), RNG.normal(size=(500, 6))
TARGETS = INPUTS[:, :1] + RNG.normal(size=(150, 1))


def noisy(inputs=INPUTS, targets=TARGETS, **settings):
    return project_for(
        layered([6, 12, 1], "tanh", "linear"), inputs, targets, **{"test_share": 0.2} | settings
    )


def weights(result):
    return to_vector(result.project.network).tolist()


@pytest.mark.parametrize(
    "settings, guarded, falling",
    [
        ({}, True, True),
        ({"rate": 0.1, "epochs": 5}, True, True),
        ({"test_share": 0}, False, False),
        ({"test_share": 0, "l2": "auto"}, True, True),
        ({"optimizer": "adam"}, False, False),
        ({"optimizer": "sgd", "l2": "auto"}, True, False),
        ({"l2": 0}, False, False),
        ({"l1": 0.1}, False, False),
    ],
)
def test_when_it_applies(settings, guarded, falling):
    resolved = resolve(noisy(**settings))
    assert (resolved.l2_source == "open", resolved.l2 > 0, resolved.decay_updates > 0) == (
        guarded,
        guarded,
        falling,
    )


@pytest.mark.parametrize("fit", [train, solve])
def test_it_finds_the_line_behind_the_noise(fit):
    guarded, bare = (
        np.mean((evaluate(fit(noisy(l2=l2)).project.network, NEW) - NEW[:, :1]) ** 2) for l2 in (None, 0)
    )
    assert guarded < 0.12 and bare > 0.8


@pytest.mark.parametrize("fit", [train, solve])
def test_the_test_rows_take_no_part(fit):
    training = ~noisy().samples().test
    assert weights(fit(noisy())) == weights(
        fit(noisy(INPUTS[training], TARGETS[training], test_share=0, l2="auto"))
    )


def test_weights_that_know_the_rows_by_heart_do_not_sway_the_choice():
    memorised = train(noisy(l2=0)).project.but(training=noisy().training)
    assert train(memorised).settings.l2 == train(noisy()).settings.l2


def test_copies_of_rows_do_not_reward_learning_by_heart():
    project = noisy(np.tile(INPUTS, (3, 1)), np.tile(TARGETS, (3, 1)), test_share=0, l2="auto")
    assert train(project).settings.l2 > 0.01


@pytest.mark.parametrize("fit", [train, solve])
@pytest.mark.parametrize("name", ["circle", "spirals", "sine", "bump"])
def test_clean_shapes_are_still_learnt(name, fit):
    project = fit(project_for_data(generate(name), [12, 12], "tanh", test_share=0.2)).project
    figures = measure_split(project.network, project.samples(), "squared")["test"].as_json()
    assert figures.get("accuracy", 1) >= 0.95 and figures.get("r2", 1) > 0.995


def test_a_preview_changes_nothing_and_can_be_cancelled():
    project = noisy(epochs=40)
    run, calls = Run(project, preview=True), []

    def cancel(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        run.choose(cancel)
    run.choose(lambda _: calls.append(run.step("batch")))
    assert calls and (run.seen, run.settings.l2_source) == (0, "chosen")
    run.advance(run.end)
    assert to_vector(run.network()).tolist() == weights(train(project))


def test_the_working_makes_the_update_that_train_makes():
    project = noisy(batch=8, in_order=True, epochs=30, optimizer="adam", l2="auto")
    run, first = Run(project), int(project.samples().test.argmin())
    run.step("batch")
    assert to_vector(sheet_for_row(project, first + 1).update.applied()) == pytest.approx(
        to_vector(run.network())
    )


@pytest.mark.parametrize("rows", [1, 2, 3, 6])
@pytest.mark.parametrize("fit", [train, solve])
def test_very_few_rows(rows, fit):
    assert np.isfinite(
        fit(noisy(INPUTS[:rows], TARGETS[:rows], test_share=0, l2="auto", epochs=20)).score.loss
    )


def test_trials_that_overflow_stop_nothing():
    project = noisy(optimizer="sgd", rate=1e6, l2="auto")
    settings = resolve(project)
    chosen = with_best_l2(project.network, project.samples(), settings)
    assert chosen == replace(settings, l2=chosen.l2, l2_source="chosen") and 0 < chosen.l2 < 1


@pytest.mark.parametrize(
    "losses, expected", [([9, 1, 9], 4), ([1, 1, 9], 2), ([np.inf, np.nan, 1], 16), ([0, 1, 1], 1)]
)
def test_a_clear_winner_is_taken_and_a_tie_is_split(losses, expected):
    assert _blend((1, 4, 16), np.array(losses, float), 200) == pytest.approx(expected)


def test_auto_is_saved_and_other_words_are_refused():
    assert loads(dumps(noisy(l2="auto")).decode()).training.l2 == "auto"
    with pytest.raises(BadInput, match="L2"):
        Settings().but(l2="strong").check()
