from networks import build
from PySide6.QtWidgets import QApplication

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.network.activation_edits import define_activation

XOR = [[0], [1], [1], [0]]


def answers(ui):
    return evaluate(ui.network, truth_rows(len(ui.network.inputs)))[:, 0].tolist()


def perceptron(bias=None, activation="step"):
    return build(["x1", "x2", Node("y", "output", activation, bias=bias)], [("x1", "y", 1), ("x2", "y", 1)])


def test_building_points_to_a_mistake_and_is_one_undo_step(ui):
    before = ui.session.project
    ui.command("synth")
    dialog = QApplication.activeModalWidget()
    ui.type("a xor and")
    assert dialog.pointer.text() == "a xor and\n      ^^^" and not dialog.ok.isEnabled()
    ui.press(*["Backspace"] * 3)
    ui.type("b xor c xor d\n")
    ui.settle()
    assert answers(ui) == (truth_rows(4).sum(axis=1) % 2).tolist()
    assert "proved smallest" in ui.notice
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_building_from_the_table(ui):
    ui.open(Project(perceptron()).with_targets(XOR))
    ui.command("synth")
    dialog = QApplication.activeModalWidget()
    ui.click((8, dialog.from_table.height() / 2), dialog.from_table)
    ui.push("Build")
    ui.settle()
    assert answers(ui) == [0, 1, 1, 0] and "1 hidden neuron" in ui.notice


def test_an_edit_ends_the_search_and_is_kept(ui, qtbot):
    ui.command("synth")
    ui.type("(a xor b xor c) and (d xor e) or (f and not a)\n")
    qtbot.waitUntil(lambda: "Searching" in ui.notice)
    ui.document.edit_network("Edit", lambda n: n.with_parameters(n.weights * 7))
    edited = ui.session.project
    qtbot.waitUntil(lambda: not ui.session.jobs.shown)
    ui.settle()
    assert ui.session.project is edited


def test_building_keeps_the_own_activations(ui):
    ui.open(define_activation(perceptron(), "band", "abs(s) < 1"))
    ui.command("synth")
    ui.type("a xor b\n")
    ui.settle()
    assert answers(ui) == [0, 1, 1, 0] and [own.name for own in ui.network.own_activations] == ["band"]
