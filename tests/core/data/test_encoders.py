"""Columns that are both input and target."""

from dataclasses import replace

import numpy as np
import pytest

from neurodraft.core import Project, evaluate
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.building import attach, project_for_data, with_other_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.roles import choose, for_encoder
from neurodraft.core.data.tables import read_text
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network.layers import describe, layered
from neurodraft.core.switching import with_generated_data
from neurodraft.core.training.measures import measure
from neurodraft.core.training.run import train

EYE = "\n".join(",".join(map(str, row)) for row in np.eye(8, dtype=int))


def roles(data):
    return [column.role for column in data.columns]


@pytest.mark.parametrize("data", [generate("encoder"), read_text(EYE), choose(read_text(EYE))])
def test_8_3_8_is_learnt_with_the_defaults(data):
    project = project_for_data(for_encoder(data))
    assert describe(project.network).startswith("8-3-8")
    assert np.array_equal(evaluate(train(project).project.network, np.eye(8)).round(), np.eye(8))


@pytest.mark.parametrize("inputs", [2, 8, 32])
def test_the_generator_gives_an_encoder_s_rows(inputs):
    assert roles(generate("encoder", inputs=inputs)) == ["both"] * inputs + ["ignored"]


def test_digits_go_through_two_neurons_and_come_out_as_a_picture():
    project = loads(dumps(project_for_data(for_encoder(generate("digits", 60)))).decode())
    structure, samples = project.network.structure, project.samples()
    assert [len(layer) for layer in structure.layers] == [64, 32, 2, 32, 64]
    assert [node.activation for node in project.network.nodes_at(structure.layers[2])] == ["linear"] * 2
    assert not find_problems(project).problems
    assert structure.picture_of(structure.outputs).shape == (1, 8, 8)
    assert np.array_equal(samples.inputs, samples.targets) and roles(project.data) == ["both"] * 64 + [
        "ignored"
    ]
    other = with_generated_data(project, generate("digits", 60, seed=1))
    assert np.array_equal(other.network.weights, project.network.weights) and roles(other.data) == roles(
        project.data
    )


def test_an_encoder_reads_another_file_that_names_no_target():
    text = "a,b,kind\n" + "".join(f"{n * n},{n % 7 / 2},{'xy'[n % 2]}\n" for n in range(12))
    project = project_for_data(for_encoder(read_text(text)))
    for other in (text, "kind,b,a\nx,2.5,1.5\n", "1.5,2.5\n3.5,4.5\n"):
        samples = with_other_data(project, read_text(other)).samples()
        assert samples.inputs.shape[1] == 2 and np.array_equal(samples.inputs, samples.targets)


def test_one_column_can_be_both_beside_another_target():
    data = choose(read_text("a,b,c\nx,1.5,2.5\ny,2.5,0.5\nz,4,1"), ["a", "c"], use=["a"])
    project = project_for_data(data)
    assert project.network.names(project.network.outputs) == ["a'=x", "a'=y", "a'=z", "c"]
    assert roles(with_other_data(project, read_text("c,b,a\n1,2,z")).data) == ["target", "input", "both"]


def test_samples_take_rows_by_slice_or_by_place():
    samples = project_for_data(generate("encoder")).samples()
    for rows in (slice(2, 4), np.array([2, 3])):
        assert np.array_equal(samples.only(rows).inputs, np.eye(8)[2:4])


def test_a_drawn_network_takes_an_encoder_s_data():
    samples = attach(Project(layered([8, 3, 8])), for_encoder(read_text(EYE))).samples()
    assert np.array_equal(samples.inputs, np.eye(8)) and np.array_equal(samples.targets, np.eye(8))


def test_a_picture_encoder_is_scored_in_a_few_lines():
    data = for_encoder(generate("digits", 60))
    data = data.with_columns([replace(data.having("both")[0], values=np.zeros(60))])  # a blank border
    project = project_for_data(data, test_share=0)
    samples = project.samples()
    found = measure(project.network, samples, "squared")
    misses, figures = evaluate(project.network, samples.inputs) - samples.targets, found.as_json()
    assert list(found.texts())[1:] == [(name, "mean of 64 outputs") for name in ("R²", "RMSE", "MAE")]
    assert len(figures["outputs"]) == 64 and figures["mae"] == pytest.approx(abs(misses).mean())
    assert figures["r2"] == pytest.approx(1 - (misses**2).mean() / samples.targets.var(axis=0).mean())
