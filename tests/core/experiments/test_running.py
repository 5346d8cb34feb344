from dataclasses import replace

import numpy as np
import pytest

from neurodraft.core import BadInput, evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.exercise import Exercise
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.results import ranking, runs_csv
from neurodraft.core.experiments.running import SweepRunner, run_sweep
from neurodraft.core.experiments.suggestions import suggestion
from neurodraft.core.experiments.variables import value_of, vary
from neurodraft.core.experiments.variants import fits, network_of, open_run
from neurodraft.core.features import with_features
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.formulas.typed import Formula
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.project import Project
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.training.folds import deal_folds
from neurodraft.core.training.run import train


def moons(hidden=(3,), test_share=None, activation=None, **settings):
    project = project_for_data(generate("moons", 60, 0.3), hidden, activation, test_share=test_share)
    return project.with_settings(**{"epochs": 12} | settings)


@pytest.mark.parametrize(
    ("name", "text", "fixed"),
    [
        ("rate", "0.01 0.1", {}),
        ("batch", "7 all", {"seed": 5}),
        ("dropout", "0 0.3", {}),
        ("falling_rate", "no yes", {}),
        ("validation_share", "0.2 0.4", {}),
        ("patience", "1 3", {"validation_share": 0.3, "rate": 0.5}),
        ("keep_best", "no yes", {"validation_share": 0.3, "rate": 0.9}),
        ("epochs", "0 9", {"test_share": 0.25}),
    ],
)
def test_a_run_is_what_train_does(name, text, fixed):
    project, varied = moons(**fixed), vary(name, text)
    experiment = run_sweep(project, Sweep((varied,), seeds=2))
    assert len(experiment.runs) == 4
    for run in experiment.runs:
        own = project.with_settings(seed=run.seed, **{name: value_of(name, varied.values[run.combination])})
        alone = train(own.with_fresh_weights(start="xavier"))
        assert (run.loss, run.validation_loss) == pytest.approx(
            (alone.score.loss, alone.score.validation_loss)
        )
        assert run.l2 == (alone.settings.l2 if "test_share" in fixed else None)
        assert network_of(experiment, run).weights == pytest.approx(alone.project.network.weights)


def test_other_layers_equal_those_of_a_new_network():
    experiment = run_sweep(moons(), Sweep((vary("hidden", 0, "4,2"), vary("activation", "relu"))))
    for run, sizes in zip(experiment.runs, ([], [4, 2]), strict=True):
        alone = train(moons(sizes, activation="relu").with_fresh_weights(start="xavier"))
        assert run.loss == pytest.approx(alone.score.loss)


def test_other_layers_keep_features_and_unused_inputs():
    project = with_features(moons(), [Formula.parse("x1^2", ["x1", "x2"])])
    unused = project.network.index("x2")
    project = project.with_network(
        edits.remove(project.network, edges=np.flatnonzero(project.network.sources == unused))
    )
    experiment = run_sweep(project, Sweep((vary("hidden", 2),)))
    network = network_of(experiment, experiment.runs[0])
    assert network.index("x2") not in network.sources
    assert network.structure.features[0] in network.sources


def test_test_rows_change_nothing():
    project = project_for_data(generate("sine", 60, 0.1), [3], test_share=0.3).with_settings(epochs=5)
    samples, target = project.samples(), project.data.columns[1]
    spoilt = target.values.copy()
    spoilt[samples.rows[samples.test]] = 1e6
    other = project.but(data=project.data.with_columns([replace(target, values=spoilt)]))
    sweep = Sweep((vary("rows", 10, 20),), folds=3)
    first, second = run_sweep(project, sweep), run_sweep(other, sweep)
    assert runs_csv(first) == runs_csv(second)
    assert sorted(ranking(first)) == [0, 1]


def test_each_seed_draws_its_own_rows():
    project = project_for_data(generate("line", 50, 0.5), []).with_settings(epochs=400, rate=0.05)
    experiment = run_sweep(project, Sweep((vary("rows", 2, 50),), seeds=6))
    few, every = (
        [evaluate(network_of(experiment, r), [[1]])[0, 0] for r in runs]
        for runs in experiment.runs_by_combination
    )
    assert np.std(few) > 5 * np.std(every)


def test_a_diverging_run_is_marked_and_ranked_nowhere():
    project = project_for_data(generate("line", 20), []).with_settings(optimizer="sgd", epochs=20)
    experiment = run_sweep(project, Sweep((vary("rate", 1e30, 0.1, 1.5),), folds=2))
    assert [run.diverged for run in experiment.runs] == [True, True, False, False, True, True]
    assert ranking(experiment) == [1]
    with pytest.raises(BadInput, match="diverged"):
        open_run(project, experiment, experiment.runs[0])


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        (Sweep((vary("hidden", "400,400"),), seeds=100), "limit is 2,000,000"),
        (Sweep((vary("epochs", 10**9),), seeds=1000), "billion"),
        (Sweep((vary("rows", 61),)), "only 60"),
        (Sweep(folds=61), "60 training rows cannot"),
        (Sweep((vary("activation", "step"),)), "step"),
        (Sweep((vary("activation", "tahn"),)), "Did you mean “tanh”"),
    ],
)
def test_a_sweep_that_cannot_run_is_refused_before_it_starts(sweep, cause):
    with pytest.raises(BadInput, match=cause):
        SweepRunner(moons(), sweep)


def test_defaults_that_follow_a_varied_setting_are_named():
    assert "optimizer, rate" in SweepRunner(moons(), Sweep((vary("momentum", 0, 0.9),))).experiment.notes[0]


def test_an_opened_run_is_saved_and_never_tested_on_its_own_rows():
    project = moons(test_share=0.25, l2=0)
    experiment = run_sweep(project, Sweep((vary("hidden", 2, 5),), seeds=2))
    opened = open_run(project.but(experiment=experiment), experiment, experiment.runs[3])
    assert (len(opened.network.structure.hidden), opened.training.seed) == (5, 1)
    assert not (opened.with_settings(split_seed=9).samples().test & ~project.samples().test).any()
    again = loads(dumps(opened).decode())
    assert again.experiment.runs == experiment.runs
    assert fits(again.experiment, again)
    assert np.array_equal(
        network_of(again.experiment, experiment.runs[0]).weights,
        network_of(experiment, experiment.runs[0]).weights,
    )
    with pytest.raises(BadInput, match="other data"):
        open_run(project.but(data=generate("moons", 60, seed=1)), experiment, experiment.runs[0])


@pytest.mark.parametrize(
    ("old", "new"), [('"combination": 1', '"combination": 7'), ('"name": "rate"', '"name": "x"')]
)
def test_a_damaged_experiment_is_named(old, new):
    project = moons()
    text = dumps(project.but(experiment=run_sweep(project, Sweep((vary("rate", 0.1, 1),))))).decode()
    with pytest.raises(BadInput, match="experiment"):
        loads(text.replace(old, new))


def test_an_exercise_is_handed_out_without_the_teachers_runs():
    project = moons()
    assert hand_out(project.but(experiment=run_sweep(project, Sweep())), Exercise()).experiment is None


def test_the_method_names_all_that_the_runs_share():
    project = Project(layered([2, 2, 1], "tanh", "sigmoid")).with_targets([[0], [1], [1], [0]])
    project = project.with_settings(epochs=3, l1=0.01, dropout=0.25)
    method = run_sweep(project, Sweep((vary("l2", 0, 0.1),), 1)).method
    assert method.endswith("batch 4, L1 = 0.01, dropout 0.25")


def test_uneven_folds_never_leave_a_run_fewer_rows_than_it_is_said_to_have():
    copies = np.append(np.arange(60), [0] * 30 + [1, 2, 3, 4] * 5)
    project = project_for_data(generate("moons", 60).only(copies), [2]).with_settings(epochs=1)
    samples = project.samples()
    largest = {np.bincount(deal_folds(samples, 5, np.random.default_rng(seed))).max() for seed in range(20)}
    (fewest,) = (len(copies) - size for size in largest)
    assert fewest < 0.8 * len(copies)
    assert suggestion("rows", project, samples, 5).endswith(f"; {fewest}")
    assert len(run_sweep(project, Sweep((vary("rows", int(fewest)),), 2, 5)).runs) == 10
    with pytest.raises(BadInput, match=f"only {fewest}"):
        SweepRunner(project, Sweep((vary("rows", int(fewest) + 1),), 2, 5))
