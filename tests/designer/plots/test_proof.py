import pytest
from networks import build, xor

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.exercise import Exercise


def answers(ui):
    return evaluate(ui.network, truth_rows(len(ui.network.inputs)))[:, 0].tolist()


def perceptron(bias=None, activation="step"):
    return build(["x1", "x2", Node("y", "output", activation, bias=bias)], [("x1", "y", 1), ("x2", "y", 1)])


def test_no_line_does_xor_and_the_proof_stays_until_the_data_changes(ui):
    ui.command("separable")
    ui.settle()
    answer = ui.session.line_answer
    assert ui.notice.startswith("No. The point (0.5, 0.5)")
    ui.document.edit_network("Edit", lambda n: n.with_parameters(n.weights * 2))
    assert ui.page("Regions").proof.separation.point.tolist() == [0.5, 0.5]
    ui.document.edit("Edit", lambda project: project.with_targets([[0], [0], [0], [1]]))
    assert answer.separation is None


@pytest.mark.parametrize("activation", ["step", "linear"])
def test_a_line_that_is_found_can_be_applied_and_undone(ui, activation):
    ui.open(Project(perceptron(None, activation)).with_targets([[1], [1], [1], [0]]))
    ui.command("separable")
    ui.settle()
    ui.push("Apply weights")
    assert [value >= 0.5 for value in answers(ui)] == [True, True, True, False]
    ui.press("Ctrl+Z")
    assert ui.network.weights.tolist() == [1, 1]


def test_an_exercise_without_training_gives_no_weights_away(ui):
    ui.open(Project(xor(), exercise=Exercise(training=False)).with_targets([[0], [0], [0], [1]]))
    assert not ui.session.commands["synth"].isEnabled()
    ui.command("separable")
    ui.settle()
    assert ui.notice.startswith("Yes") and not ui.window.banner.notice.offers
