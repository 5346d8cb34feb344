import pytest
from driver import SHIFT

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate


def selected(ui):
    return ui.network.names(ui.session.selection.nodes)


def test_a_bad_number_is_not_taken_and_can_be_corrected(ui):
    ui.click(ui.label("x1", "OR"))
    ui.type("1/0\n")
    assert ui.weight("x1", "OR") == 1
    ui.press("Backspace")
    ui.type("4\n")
    assert ui.weight("x1", "OR") == 0.25


def test_typing_sets_every_selected_weight(ui):
    ui.click(ui.label("x1", "OR"))
    ui.click(ui.label("OR", "XOR"), modifiers=SHIFT)
    ui.type("7\n")
    ui.press("L")
    assert (ui.network.weights == 7).tolist() == ui.network.locked.tolist()
    assert ui.network.locked.sum() == 2


def test_rename_refuses_a_name_that_is_taken(ui):
    ui.press("F2")
    ui.type("OR\n")
    assert "Two nodes" in ui.notice
    ui.press("F2")
    ui.type("<b>both</b> & more\n")
    assert selected(ui) == ["<b>both</b> & more"]


@pytest.mark.parametrize("keys", [["F2"], []], ids=["name", "number"])
def test_what_is_being_typed_does_not_land_in_a_network_that_arrives_meanwhile(ui, keys):
    ui.open(project_for_data(generate("moons"), [2]))
    ui.click(ui.body("h1"))
    with ui.session.jobs.holding():
        ui.command("network_for_data")
        ui.press(*keys)
        ui.type("77")
    ui.settle()
    assert ui.document.undo_label == "New network"
    assert "77" not in ui.network.names(ui.network.structure.hidden) and 77 not in ui.network.biases
