import pytest
from networks import xor
from PySide6.QtWidgets import QApplication, QComboBox

from neurodraft.core import evaluate
from neurodraft.core.network import edits
from neurodraft.core.network.activation_edits import define_activation
from neurodraft.designer.document.own_activations import edit_activation


def own(ui):
    return {each.name: each.text for each in ui.network.own_activations}


def dialog(ui):
    ui.settle()
    return QApplication.activeModalWidget()


def choose_last(ui, name, within=None):
    ui.click(widget=(choice := ui.find(name, QComboBox, within)), at=choice.rect().center())
    ui.press("End", "Return")
    return dialog(ui)


def test_one_is_typed_in_the_inspector_edited_and_undone(ui):
    ui.open(xor())
    ui.click(ui.body("or"))
    typing = choose_last(ui, "Activation")
    ui.type("abs(s <= 1")
    assert not typing.ok.isEnabled() and not typing.preview.lines
    ui.press("Left", "Left", "Left", "Left", "Left")
    ui.type(")")
    assert "no gradient" in typing.remarks.text() and set(typing.preview.lines[1][:, 1]) == {0, 1}
    ui.type("\n")
    ui.activate()
    assert own(ui) == {"own": "abs(s) <= 1"} and ui.network.nodes[2].activation == "own"

    ui.push("Edit")
    editing = dialog(ui)
    ui.press("Ctrl+A")
    ui.type("2s")
    editing.name.setFocus()
    ui.press("Ctrl+A")
    ui.type("tanh")
    assert not editing.ok.isEnabled() and "built-in" in editing.remarks.text()
    ui.type("2\n")
    ui.activate()
    assert own(ui) == {"tanh2": "2s"} and evaluate(ui.network, [[1, 1]], [2]) == pytest.approx(3)
    ui.command("undo")
    assert own(ui) == {"own": "abs(s) <= 1"}
    ui.command("undo")
    assert own(ui) == {} and ui.find("Activation", QComboBox).currentData() == "step"


def test_a_pasted_neuron_brings_its_formula(ui):
    ui.open(edits.change_nodes(define_activation(xor(), "own", "s^3"), [2], activation="own"))
    ui.click(ui.body("or"))
    ui.press("Ctrl+C")
    ui.open(define_activation(xor(), "own", "2s"))
    ui.press("Ctrl+V")
    ui.settle()
    assert own(ui) == {"own": "2s", "own 2": "s^3"} and ui.network.nodes[-1].activation == "own 2"


def test_the_menu_makes_one_for_no_neuron_and_deletes_it(ui):
    ui.open(xor())
    ui.command("new_activation")
    ui.push("Mish", dialog(ui))
    ui.push("Add", dialog(ui))
    ui.activate()
    assert own(ui) == {"mish": "s * tanh(ln(1 + exp(s)))"}
    edit_activation(ui.window, ui.session, "mish")
    ui.push("Delete", dialog(ui))
    assert own(ui) == {}
