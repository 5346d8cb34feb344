"""The inspector shows and edits what is selected."""

import pytest
from networks import build
from PySide6.QtCore import QLocale

from neurodraft.core import Node
from neurodraft.core.network import Scaling, edits
from neurodraft.designer.widgets.basics import Choice
from neurodraft.designer.widgets.fields import NumberField
from neurodraft.designer.widgets.slider import SignedSlider


def retype(ui, field, text):
    ui.click(widget=field)
    ui.press("Ctrl+A")
    ui.type(text)


def test_the_inspector_writes_the_sum_out_and_names_the_gate(ui):
    page = ui.page("Inspector").page
    assert page.card.sum == "s = 1 × 1  +  1 × 0  −  1.5 × 1  =  −0.5"
    assert page.card.value == "AND = step(−0.5) = 0"
    assert page.gate.text() == "As a gate: x1 AND x2"


def test_a_slider_drag_is_one_step_and_escape_cancels_it(ui):
    slider = ui.find("from b1", SignedSlider)
    ui.drag((slider.x_of(-1.5), 10), (slider.x_of(2), 10), slider)
    assert ui.weight("b1", "AND") == 2
    ui.hold((slider.x_of(2), 10), (slider.x_of(-1), 10), slider)
    assert ui.weight("b1", "AND") == -1
    ui.press("Esc")
    ui.release((slider.x_of(-1), 10), slider)
    assert ui.weight("b1", "AND") == 2
    ui.press("Ctrl+Z")
    assert not ui.document.modified


def test_a_field_writes_back_only_what_was_edited(ui):
    ui.document.edit_network("Set", lambda network: edits.set_weights(network, [ui.edge("x1", "AND")], 1 / 3))
    ui.click(widget=ui.find("from x1", NumberField))
    ui.press("Return", "Tab")
    assert ui.weight("x1", "AND") == 1 / 3


@pytest.mark.parametrize("text", ["0.5", "0,5"])
def test_a_german_locale_changes_nothing(ui, text):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        ui.click(widget=ui.find("from x1", NumberField))
        ui.press("Ctrl+A")
        ui.type(text + "\n")
    finally:
        QLocale.setDefault(QLocale.c())
    assert ui.weight("x1", "AND") == 0.5


def test_typing_is_kept_when_another_node_is_clicked(ui):
    ui.click(widget=ui.find("from x1", NumberField))
    ui.press("Ctrl+A")
    ui.type("5")
    ui.click(ui.body("OR"))
    assert (ui.weight("x1", "AND"), ui.weight("x1", "OR")) == (5, 1)


def test_the_activation_is_picked_by_keyboard_and_keeps_the_focus(ui):
    ui.find("Activation", Choice).setFocus()
    ui.press("Down", "Down")
    assert ui.network.nodes[ui.network.index("AND")].activation == "sign"


def test_a_neuron_without_terms_has_a_plain_sum(blank):
    blank.press("H")
    assert blank.page("Inspector").page.card.sum == "s = 0"


def test_the_inspector_edits_the_neuron_that_it_has_turned_to(ui):
    inspector = ui.page("Inspector")
    page = inspector.page
    ui.click(ui.body("OR"))
    assert inspector.page is page and inspector.windowTitle() == "Neuron OR"
    field = ui.find("from b1", NumberField)
    assert field.text() == "−0.5"
    field.setFocus()
    ui.press("Ctrl+A")
    ui.type("7\n")
    assert (ui.weight("b1", "OR"), ui.weight("b1", "AND")) == (7, -1.5)
    ui.push("Add own bias")
    assert [node.name for node in ui.network.nodes if node.bias is not None] == ["OR"]


def test_a_refused_number_does_not_stay_in_its_field(ui):
    ui.open(build([Node("x", "input", scaling=Scaling(1, 2)), Node("y", "output")], [("x", "y", 1)]))
    ui.session.selection.set([0])
    ui.settle()
    retype(ui, field := ui.find("Scale", NumberField), "0\n")
    assert ui.notice and ui.network.nodes[0].scaling.scale == 2
    assert field.text() == "2"


def test_a_refused_activation_does_not_stay_in_its_list(ui):
    nodes = ["x", Node("a", "output", "softmax"), Node("b", "output", "gaussian")]
    ui.open(build(nodes, [("x", "a", 1), ("a", "b", 1)]))
    ui.session.selection.set([2])
    ui.settle()
    (choice := ui.find("Activation", Choice)).setFocus()
    ui.press("Down")  # to softmax
    assert ui.notice and choice.currentData() == ui.network.nodes[2].activation == "gaussian"


def test_sliders_share_one_scale_and_tab_goes_to_the_next_number(ui):
    ui.find("from x1", NumberField).setFocus()
    for text in ("2.6", "12.1"):
        ui.press("Ctrl+A")
        ui.type(text)
        ui.press("Tab")
    assert (ui.weight("x1", "AND"), ui.weight("x2", "AND")) == (2.6, 12.1)
    small, large = (ui.find(name, SignedSlider) for name in ("from x1", "from x2"))
    assert small.x_of(2.6) == large.x_of(2.6) < large.x_of(12.1)
