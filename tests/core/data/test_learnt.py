from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ks_2samp

from neurodraft.core.building import (
    attach,
    project_for_data,
    with_edited_data,
    with_new_network,
    with_other_data,
    with_test_share,
)
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.edits import add_points, erase_points, set_cell
from neurodraft.core.data.fingerprints import fingerprints
from neurodraft.core.data.generators import generate
from neurodraft.core.data.learnt import RowMatcher
from neurodraft.core.data.roles import choose
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.painting import with_points
from neurodraft.core.project import Project
from neurodraft.core.training.run import train
from neurodraft.core.training.solving import solve


@pytest.mark.parametrize("seed", range(5))
def test_no_edit_turns_a_training_row_into_a_test_row(seed):
    rng, learnt = np.random.default_rng(seed), set()
    project = project_for_data(generate("moons", 200, 0.1), [2], seed=seed, test_share=0.2)
    for step in range(30):
        data, samples = project.data, project.samples()
        project = project.with_learnt_rows()
        learnt |= set(samples.inputs[~samples.test, 0].tolist())
        assert learnt.isdisjoint(samples.inputs[samples.test, 0].tolist())
        if step % 3 == 0:
            data = erase_points(data, samples.rows[samples.test][:3])
        elif step % 3 == 1:
            data = set_cell(data, rng.integers(len(data)), "y", float(rng.integers(2)))
        else:
            data = add_points(data, {"x1": rng.random(10), "x2": rng.random(10), "y": np.arange(10.0) % 2})
        project = loads(dumps(with_edited_data(project, data)).decode())
    assert project.samples().test.mean() == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("trained", [False, True])
def test_the_split_that_starts_at_the_50th_row_holds_out_no_row_that_was_learnt(trained):
    project = project_for_data(generate("moons", 48, 0.1), [2])
    if trained:
        project = solve(project).project
    more = {"x1": np.arange(4.0), "x2": np.arange(4.0), "y": np.arange(4.0) % 2}
    samples = with_edited_data(project, add_points(project.data, more)).samples()
    assert samples.test.sum() == (4 if trained else 10)
    assert samples.test[:48].any() != trained


def test_the_split_owes_nothing_to_the_draws_that_made_the_data():
    used = project_for_data(generate("moons", 1000, 0.1), [2], test_share=0.2).samples()
    assert ks_2samp(used.inputs[used.test, 0], used.inputs[~used.test, 0]).pvalue > 0.001


def test_the_split_starts_when_the_50th_row_is_typed_cell_by_cell():
    project = project_for_data(generate("moons", 49, 0.1), [2])
    project = with_edited_data(project, add_points(project.data, {}))
    for column in ("x1", "x2", "y"):
        assert not project.samples().test.any()
        project = with_edited_data(project, set_cell(project.data, 49, column, 1.0))
    assert project.samples().test.sum() == 10


def test_painting_on_a_truth_table_holds_out_none_of_its_rows_that_were_learnt():
    table = Project(layered([5, 1])).with_targets(
        np.where(np.arange(32) < 4, np.nan, np.arange(32) % 2)[:, None]
    )
    points = np.random.default_rng(0).random((32, 5))
    samples = with_points(solve(table).project, points, points[:, -1:].round()).samples()
    assert (samples.test[:28].sum(), samples.test[28:].sum()) == (0, 12)


def table(rows, names="abcy"):
    return choose(Dataset(tuple(Column(name, values) for name, values in zip(names, rows.T, strict=True))))


def noise(count=200, seed=0):
    rng = np.random.default_rng(seed)
    return np.c_[rng.normal(size=(count, 3)), rng.integers(2, size=count)]


def learnt_from(rows, share=0.2):
    return project_for_data(table(rows), [2], test_share=share).with_learnt_rows()


def held(project, name="a"):
    """Return one column's values in the test rows."""
    samples = project.samples()
    return project.data.by_name[name].values[samples.rows[samples.test]].tolist()


def without_input(project, name):
    return project.with_network(edits.remove(project.network, [project.network.index(name)]))


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows[1:],
        lambda rows: rows[::-1],
        lambda rows: np.r_[rows, rows],
        lambda rows: np.c_[rows[:, :3], 1 - rows[:, 3]],
        lambda rows: np.c_[rows[:, :1], np.vectorize(lambda x: float(f"{x:.16g}"))(rows[:, 1:])],
    ],
    ids=["first row deleted", "reversed", "doubled", "other targets", "rounded"],
)
@pytest.mark.parametrize("share, seed", [(0.2, 0), (0.5, 0), (0.2, 1)])
def test_learnt_rows_are_known_in_another_file(change, share, seed):
    project = loads(dumps(learnt_from(noise())).decode())
    later = attach(project, table(change(noise())))
    later = later.but(training=later.training.but(test_share=share, split_seed=seed))
    assert len(held(later)) >= 38 and set(held(later)) <= set(held(project))


ROUNDINGS = {
    "4 decimals": lambda rows: rows.round(4),
    "1 decimal": lambda rows: rows.round(1),
    "6 digits": np.vectorize(lambda x: float(f"{x:g}")),
    "10 digits": np.vectorize(lambda x: float(f"{x:.10g}")),
    "float32": lambda rows: rows.astype(np.float32).astype(float),
    "float32 as text": lambda rows: np.array(
        [[float(str(x)) for x in row] for row in rows.astype(np.float32)]
    ),
    "one column": lambda rows: np.c_[rows[:, :1].round(2), rows[:, 1:]],
}


@pytest.mark.parametrize("rounding", ROUNDINGS.values(), ids=ROUNDINGS)
@pytest.mark.parametrize("rounded_first", [False, True])
def test_they_are_known_when_another_program_has_rounded_them(rounding, rounded_first):
    rows = np.r_[noise(), noise(seed=1)] * [1, 1000, 10, 1]
    rows[::7, 2] = np.nan
    first, second = (rounding(rows), rows) if rounded_first else (rows, rounding(rows))
    project = learnt_from(first[:200])
    later = loads(dumps(with_other_data(project, table(second))).decode())
    found = RowMatcher(later.network, later.data).find(later.learnt)
    assert found.tolist() == [*~project.samples().test, *[False] * 200]


def test_a_column_that_is_nearly_always_0_may_be_rounded_too():
    rows = noise()
    rows[2:, 0] = 0
    assert not held(with_test_share(attach(learnt_from(rows, 0), table(rows.round(3))), 0.2))


def test_rows_between_the_points_of_a_learnt_grid_are_new():
    grid = np.c_[np.indices((6, 6, 6)).reshape(3, -1).T, np.arange(216) % 2]
    between = np.c_[np.random.default_rng(0).uniform(0, 5, (200, 3)), np.arange(200) % 2]
    project = learnt_from(grid, 0)
    assert attach(project, table(between)).learnt == project.learnt


def test_a_half_may_be_rounded_either_way():
    rows = noise().round(2) + np.array([0.005, 0.005, 0.005, 0])
    project = learnt_from(rows.round(3), 0)
    for shift in (-0.005, 0.005):
        assert not held(
            with_test_share(attach(project, table(np.c_[rows[:, :3] + shift, rows[:, 3]].round(2))), 0.2)
        )


def test_close_rows_with_as_many_decimals_are_new():
    project = learnt_from(noise().round(2), 0)
    later = attach(project, table((noise() + np.array([0.01, 0, 0, 0])).round(2)))
    assert later.learnt == project.learnt


def test_they_are_known_among_other_columns_and_under_other_names():
    project, rows = learnt_from(noise()), noise()[::-1]
    shuffled = attach(project, table(np.c_[rows[:, [2, 0, 1, 1, 3]]], "Cabdy"))
    unnamed = attach(project, replace(table(rows, "pqrs"), named=False))
    assert set(held(shuffled)) == set(held(unnamed, "p")) == set(held(project))


def test_they_are_known_after_an_input_is_deleted_and_its_column_with_it():
    project = learnt_from(noise())
    later = attach(without_input(project, "c"), table(noise()[::-1, [0, 1, 3]], "aby"))
    assert set(held(later)) == set(held(project))


def test_they_are_known_when_their_file_comes_back_after_another():
    project = learnt_from(noise())
    moved_on = without_input(attach(project, table(noise(seed=1))).with_learnt_rows(), "c")
    assert set(held(attach(moved_on, table(noise()[::-1])))) == set(held(project))
    assert not held(attach(moved_on, table(noise()[:, [0, 1, 3]], "aby")))  # they cannot be told apart


def test_a_learnt_row_stays_learnt_when_its_inputs_are_edited():
    project = learnt_from(noise())
    row = int(project.samples().test.argmin())
    edited = with_edited_data(project, set_cell(project.data, row, "a", 99.0))
    assert set(held(with_test_share(edited, 0.9))) == set(held(project))


@pytest.mark.parametrize("learn", [train, solve])
def test_with_no_unseen_row_there_is_no_test_score_until_the_weights_are_fresh(learn):
    project = project_for_data(table(noise(60)), [2], test_share=0)
    project = learn(project.but(training=project.training.but(epochs=1))).project
    project = with_test_share(project, 0.2)
    assert train(project).score.test_loss is None
    assert "no test score" in project.samples().learnt_note
    assert (
        len(held(project.with_fresh_weights(1))) == len(held(with_new_network(project, project.data))) == 12
    )


def test_fresh_weights_forget_nothing_while_a_trained_weight_is_locked():
    project = learnt_from(noise(), 0)
    project = project.with_network(
        edits.change_nodes(project.network, project.network.outputs, bias_locked=True)
    )
    assert not held(with_test_share(project.with_fresh_weights(1), 0.2))


def test_copies_of_a_row_stay_on_one_side():
    rows = np.r_[noise(), noise(), noise()[:50]]
    samples = project_for_data(table(rows), [2], test_share=0.2).samples()
    assert 88 <= samples.test.sum() <= 90
    assert set(samples.inputs[samples.test, 0]).isdisjoint(samples.inputs[~samples.test, 0])


@pytest.mark.parametrize("patterns", [2, 3, 5, 100])
@pytest.mark.parametrize("split_copies", [None, True])
def test_learning_leaves_the_split_as_it_is(patterns, split_copies):
    rng = np.random.default_rng(patterns)
    rows = np.c_[rng.integers(patterns, size=(300, 3)), rng.integers(2, size=300)].astype(float)
    project = project_for_data(table(rows), [2], test_share=0.2)
    project = project.but(training=project.training.but(split_copies=split_copies))
    test, marked = project.samples().test, project.with_learnt_rows()
    assert test.sum() == 60 and marked.with_learnt_rows() is marked
    assert with_test_share(marked, 0.6).samples().test.tolist() == test.tolist()
    shorter = with_edited_data(marked, erase_points(marked.data, [0]))
    assert with_test_share(shorter, 0.6).samples().test.tolist() == test[1:].tolist()


def test_fingerprints_never_change():
    found = fingerprints(enumerate(np.array([[0.0, -0.0, 1.5, np.nan], [2.0, 2.0, 0.0, 2.0]])), 4)
    assert found.tolist() == [
        1780519716606018249,
        1780519716606018249,
        13232152662580979903,
        7170527054881560214,
    ]


@pytest.mark.parametrize("seed", range(20))
def test_no_history_of_changes_tests_on_a_learnt_row(seed):
    """Column `a` is never edited or dropped, so it tells which row is which."""
    rng, pool, learnt = np.random.default_rng(seed), noise(300, seed), set()
    pool[:, 1:3][rng.random((300, 2)) < 0.1] = np.nan
    project = project_for_data(table(pool[:150]), [2], test_share=0.2)
    for action in rng.integers(9, size=40):
        data, inputs = project.data, project.network.names(project.network.inputs)
        if action <= 1:
            learnt |= set(data.by_name["a"].values.tolist()) - set(held(project))
            project = project.with_learnt_rows()
        elif action == 2:
            project = attach(project, table(pool[rng.integers(300, size=200)]))
        elif action == 3:
            split = {"test_share": rng.uniform(0, 0.9), "split_seed": int(rng.integers(3))}
            project = project.but(training=project.training.but(**split))
        elif action == 4:
            project = with_edited_data(project, erase_points(data, rng.integers(len(data), size=3)))
        elif action == 5:
            project = loads(dumps(project).decode())
        elif action == 6 and len(inputs) > 1:
            project = without_input(project, inputs[-1])
        elif action == 7:
            project = with_edited_data(project, set_cell(data, rng.integers(len(data)), "y", 1.0))
        elif action == 8 and rng.random() < 0.3:
            project, learnt = project.with_fresh_weights(0), set()
        assert learnt.isdisjoint(held(project))
