"""Importance, profiles, axes and ranges, on networks whose answers are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from networks import build

from neurodraft.core import BadInput, Node, Project, evaluate, load, save, solve
from neurodraft.core.analysis.inputs.axes import best_axes, best_probe
from neurodraft.core.analysis.inputs.importance import rank_inputs
from neurodraft.core.analysis.inputs.profiles import input_profiles
from neurodraft.core.answers import reading
from neurodraft.core.building import attach, project_for_data
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.tables import read_text
from neurodraft.core.geometry.plane import Box, Plane, sample
from neurodraft.core.network.edits import change_nodes
from neurodraft.core.network.ranges import input_ranges, with_ranges
from neurodraft.core.training.obstacles import obstacles

RANGES = Path(__file__).parents[2] / "saved" / "version-2-ranges.ndraft"


@pytest.fixture
def known():
    """y = a + 3 b + 4 [kind is q], with a constant column and one of noise."""
    rng = np.random.default_rng(0)
    (noise, a, b), kind = rng.normal(size=(3, 3000)), rng.integers(3, size=3000)
    columns = [Column("flat", np.ones(3000)), Column("noise", noise), Column("a", a), Column("b", b)]
    columns += [
        Column("kind", 1.0 * kind, tuple("pqr")),
        Column("y", a + 3 * b + 4 * (kind == 1), role="target"),
    ]
    names = ["flat", "noise", "a", "b", "p", "q", "r"]
    nodes = [Node(n, "input", column=n) for n in names[:4]]
    nodes += [Node(n, "input", column="kind", category=n) for n in names[4:]]
    edges = [("a", "y", 1), ("b", "y", 3), ("q", "y", 4), ("flat", "y", 50)]
    network = build([*nodes, Node("y", "output", bias=-50.0, column="y")], edges)
    return Project(network, Dataset(tuple(columns))).with_settings(test_share=0.5)


def test_shuffling_a_column_costs_twice_its_share_of_the_variance(known):
    ranking = rank_inputs(known.network, known.samples())
    assert [column.name for column in ranking.columns] == ["b", "kind", "a", "flat", "noise"]
    variances = np.array([9, 16 * 2 / 9, 1, 0, 0])
    assert ranking.drops == pytest.approx(2 * variances / variances.sum(), rel=0.12)
    assert ranking.meaning == "fall in test R² when shuffled"


def test_profiles_run_over_the_data_and_through_the_probe(known):
    samples = known.samples()
    *_, b, kind = input_profiles(known.network, samples, np.array([1, 0, 2, 1, 1, 0, 0.0]))
    assert b.steps[[0, -1]].tolist() == [samples.inputs[:, 3].min(), samples.inputs[:, 3].max()]
    assert b.outputs[:, 0] == pytest.approx(2 + 3 * b.steps)
    assert (kind.column.labels, kind.outputs[:, 0].tolist()) == (("p", "q", "r"), [5, 9, 5])


def test_the_axes_are_the_two_that_matter_before_and_after_training(known):
    fresh = project_for_data(known.data)
    assert fresh.network.names(fresh.network.inputs[best_axes(fresh, fresh.samples())]) == ["b", "kind=q"]
    trained = known.with_learnt_rows()
    assert best_axes(trained, trained.samples()) == [3, 5]
    assert best_axes(trained, trained.samples(), shown=[5, 3]) == [5, 3]
    assert best_axes(trained, trained.samples(), shown=[1, 3]) == [3, 5]


def test_the_probe_moves_to_a_row_through_which_the_plot_fits_the_points(known):
    trained, far = known.with_learnt_rows(), np.array([1, 0, 9, 0, 1, 0, 0.0])
    better = best_probe(trained, trained.samples(), [3, 5], far)
    assert abs(better[2]) < 0.5
    assert best_probe(trained, trained.samples(), [3, 5], better) is better


def test_a_constant_column_is_no_axis_even_when_nothing_matters():
    project = project_for_data(
        read_text("a,b,c,d,y\n" + "".join(f"5,0,{n % 2},{n // 2 % 2},{n // 4 % 2}\n" for n in range(16)))
    )
    assert sorted(project.network.names(project.network.inputs[best_axes(project, project.samples())])) == [
        "c",
        "d",
    ]


def test_along_a_category_s_axis_the_other_categories_turn_off(known):
    probe = np.array([1, 0, 0, 0, 0, 1, 0.0])
    plane = Plane(4, 3, Box(-0.5, 1.5, 0, 2), probe, (np.arange(4, 7),))
    assert plane.row(1, 2).tolist() == [1, 0, 0, 2, 1, 0, 0]
    assert sample(known.network, plane, 2, 1, known.network.outputs).tolist() == [[[7, 3]]]


def test_without_data_the_ranges_decide(known):
    network = change_nodes(with_ranges(known.network), [0], range=(0.0, 0.001))
    network = change_nodes(network, [2], range=(0.0, 100.0))
    assert input_ranges(network)[[2, 3, 4]].tolist() == [[0, 100], [-2, 2], [0, 1]]
    ranking = rank_inputs(network)
    assert [column.name for column in ranking.columns][:3] == ["a", "b", "kind"]
    assert ranking.drops.sum() == pytest.approx(1)
    assert best_axes(Project(network), None) == [2, 3]


@pytest.mark.parametrize("fields", [{"range": (1.0, 1.0)}, {"range": (0.0, np.inf)}, {"winner": "smallest"}])
def test_a_senseless_range_or_winner_is_refused(known, fields):
    with pytest.raises(BadInput, match=next(iter(fields))):
        change_nodes(known.network, [0], **fields)


def test_the_smallest_wins_everywhere_and_training_will_not_undo_it(cli):
    project = load(RANGES)
    assert reading(project.network).on(evaluate(project.network, [[100], [900]])).argmax(axis=1).tolist() == [
        0,
        1,
    ]
    Path("rows.csv").write_text("speed,turn\n100,left\n900,right\n", "utf-8")
    assert [line.split(",")[-1] for line in cli("eval", RANGES, "rows.csv", "--classes").out.split()] == [
        "class",
        "left",
        "right",
    ]
    assert json.loads(cli("score", RANGES, "rows.csv", "--json").out)["accuracy"] == 1
    labelled = attach(project, read_text(Path("rows.csv").read_text("utf-8")))
    obstacle = obstacles(labelled)[0]
    assert (obstacle.kind, obstacle.blocks) == ("winner", True)
    assert "winner" not in [each.kind for each in obstacles(obstacle.fix(labelled))]


def test_the_command_ranks_and_prints_profiles(cli, known):
    save(known, "net.ndraft")
    assert [line.split(",")[0] for line in cli("inputs", "net.ndraft").out.split()][:3] == [
        "input",
        "b",
        "kind",
    ]
    found = json.loads(cli("inputs", "net.ndraft", "--json").out)
    assert (found["measure"], found["part"], found["importance"]["flat"]) == ("R²", "test", 0)
    lines = cli("inputs", RANGES, "--profiles").out.split()
    assert (lines[0], lines[-1]) == ("input,value,left,right", "speed,1200,1200,500")


def test_columns_that_repeat_one_another_do_not_hide_each_other():
    a, b = np.random.default_rng(0).normal(size=(2, 300))
    columns = {"a": a, "again": -a, "once more": 2 * a, "b": b, "y": 3 * a + 2 * b}
    project = solve(project_for_data(Dataset(tuple(map(Column, columns, columns.values()))), []))
    ranking = rank_inputs(project.network, project.samples())
    assert ranking.columns[-1].name == "b"
    assert ranking.drops == pytest.approx([18 / 13] * 3 + [8 / 13], rel=0.2)
