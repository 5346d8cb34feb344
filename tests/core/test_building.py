import csv

import numpy as np
import pytest

from neurodraft.core import BadInput, Project, limits, load, save
from neurodraft.core.building import attach, default_hidden, project_for_data, with_new_network
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import generate
from neurodraft.core.data.picture import picture_data
from neurodraft.core.data.predictions import with_predictions
from neurodraft.core.data.split import default_test_share
from neurodraft.core.data.tables import open_text, read_text
from neurodraft.core.network.layers import layered
from neurodraft.core.painting import with_points
from neurodraft.core.predicting import Predictions


def outputs(project):
    nodes = [project.network.nodes[index] for index in project.network.outputs]
    return [(node.activation, node.category, node.other) for node in nodes]


@pytest.mark.parametrize(
    "targets, expected",
    [
        ("10 2 2.0", [("sigmoid", "10", "2")]),
        ("b a c", [("softmax", label, None) for label in "abc"]),
        ("10 9 8 10 9 8", [("softmax", label, None) for label in ("8", "9", "10")]),
        ("1 2 3", [("linear", None, None)]),
    ],
)
def test_outputs_fit_the_target(targets, expected):
    data = read_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(targets.split())))
    assert outputs(project_for_data(data)) == expected


def test_scaling_is_fitted_on_the_training_rows_of_the_saved_split(tmp_path):
    save(project_for_data(generate("saddle", 100), seed=3, test_share=0.25), tmp_path / "p.ndraft")
    project = load(tmp_path / "p.ndraft")
    used, network = project.samples(), project.network
    assert used.test.sum() == 25
    for index, values in zip(
        [*network.inputs, *network.outputs], [*used.inputs.T, *used.targets.T], strict=True
    ):
        scaling, training = network.nodes[index].scaling, values[~used.test]
        assert (scaling.offset, scaling.scale) == pytest.approx((training.mean(), training.std()))


def test_awkward_columns_still_make_a_network():
    project = project_for_data(read_text("h1,same,huge,y\n1,0.1,1e308,h1\n2,0.1,-1e308,b\n3,0.1,0,same\n"))
    assert [node.scaling.scale for node in project.network.nodes[1:3]] == pytest.approx([1, 8.16497e307])
    assert project.samples().targets.argmax(axis=1).tolist() == [1, 0, 2]


@pytest.mark.parametrize("rows, width", [(100, 16), (5_000, 16), (8_000, 32), (50_000, 64)])
def test_many_rows_get_more_neurons(rows, width):
    data = Dataset(tuple(Column(name, np.arange(rows) + 0.5) for name in "abcdy"))
    assert default_hidden(data, 4, 1) == [width]


def test_the_default_test_share():
    sets = generate("moons", 49), generate("moons", 50), generate("parity", inputs=6), picture_data(np.eye(9))
    assert list(map(default_test_share, sets)) == [0, 0.2, 0, 0]


def test_attaching_other_data_keeps_the_weights():
    project = project_for_data(generate("moons"))
    attached = attach(project, generate("playground-circle"))
    assert outputs(attached) == [("sigmoid", "1", "-1")]
    assert attached.network.weights is project.network.weights
    assert len(attach(Project(), generate("moons")).data) == 200
    with pytest.raises(BadInput, match="no column for “x2”"):
        attach(project, generate("sine"))


def test_a_point_painted_onto_a_truth_table_makes_it_ordinary_data():
    project = Project(layered([2, 1])).with_targets([0, 1, 1, 0])
    project = with_points(project, np.array([[0.5, 0.5]]), np.array([[1.0]]))
    assert not project.data.truth_table
    assert project.samples().targets.ravel().tolist() == [0, 1, 1, 0, 1]


def test_predictions_as_csv_keep_dates_as_dates():
    project = project_for_data(read_text("day,y\n2024-02-28,1.5\n2024-02-29,2.5\n,4.5\n"), [])
    _, *rows = csv.reader(with_predictions(project.network, project.data, project.samples()).splitlines())
    assert [row[0] for row in rows] == ["2024-02-28", "2024-02-29", ""]


def test_predictions_as_csv_keep_text_as_text():
    project = project_for_data(read_text("x,=y\n1,=a\n2,=b\nNA,=b\n"), [])
    network = project.network.with_parameters([1.0])
    network = network.with_nodes(node.but(fill=None) for node in network.nodes)
    header, *rows = csv.reader(with_predictions(network, project.data, project.samples()).splitlines())
    assert header == ["x", "'=y", "'=y output", "predicted =y"]
    assert [row[3] for row in rows] == ["'=a", "'=b", ""]
    assert float(rows[1][2]) == pytest.approx(1 / (1 + np.exp(-1)))


def test_rebuilding_with_other_sizes_keeps_the_settings():
    project = project_for_data(generate("moons"), [3], "relu", seed=4, test_share=0.3)
    project = project.but(training=project.training.but(optimizer="sgd", rate=0.3, loss="squared", l2=0.0))
    rebuilt = with_new_network(project, project.data, [5])
    assert rebuilt.training == project.training
    assert [rebuilt.network.nodes[i].activation for i in rebuilt.network.structure.hidden] == ["relu"] * 5
    assert with_new_network(project, generate("saddle")).training == project.training.but(loss=None)


def test_a_table_of_any_length_gets_answers_although_its_inputs_would_be_too_many_cells(monkeypatch):
    project = project_for_data(read_text("site,y\n" + "".join(f"s{n},{n}.5\n" for n in range(40))))
    table = open_text("site\n" + "s3\ns7\n" * 15_000)
    monkeypatch.setattr(limits, "CELLS", limits.Limit(1_000_000, "data cells"))
    rows = list(csv.reader("".join(Predictions(project, table.data, keep=table).csv()).splitlines()))
    assert len(rows) == 30_001 and [row[0] for row in rows[-2:]] == ["s3", "s7"]
    assert [float(row[1]) for row in rows[-2:]] == pytest.approx([float(row[1]) for row in rows[1:3]])
