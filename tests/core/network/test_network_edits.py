import pytest
from networks import xor

from neurodraft.core import Project, evaluate
from neurodraft.core.data.truth import truth_rows, truth_targets
from neurodraft.core.network import edits


def test_a_pasted_copy_has_its_own_names_and_computes_the_same():
    twice = edits.insert(xor(), xor())
    assert twice.names(range(5, 10)) == ["x3", "x4", "or1", "and1", "y1"]
    assert evaluate(twice, [[0, 0, 0, 1]]).tolist() == [[0, 1]]


def test_connect_all_adds_only_what_is_missing():
    network = edits.connect_all(xor(), [0, 1], [2, 3, 4])
    assert len(network.weights) == 8


def test_arrays_cannot_be_changed_in_place():
    with pytest.raises(ValueError, match="read-only"):
        edits.set_weights(xor(), [0], 2).weights[0] = 3


def test_nudges_add_up_as_on_paper():
    assert edits.nudged([0.2, -0.1], 0.1) == [0.3, 0]


def test_targets_stay_with_their_nodes():
    project = Project(xor()).with_targets([0, 0, 1, 0])  # x1 and not x2

    def fires(project):
        network = project.network
        rows = truth_rows(len(network.inputs))[truth_targets(network, project.data)[:, 0] == 1]
        return [dict(zip(network.names(network.inputs), row, strict=True)) for row in rows.tolist()]

    project = project.with_network(edits.rename(edits.reorder(project.network, 0, 1), 1, "a"))
    assert fires(project) == [{"x2": 0, "a": 1}]
    project = project.with_network(edits.add_node(project.network, "input", (0, 0)))
    assert fires(project) == [{"x2": 0, "a": 1, "x1": 0}, {"x2": 0, "a": 1, "x1": 1}]
    project = project.with_network(edits.remove(project.network, [0]))
    assert fires(project) == [{"a": 1, "x1": 0}, {"a": 1, "x1": 1}]
