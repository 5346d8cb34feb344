import numpy as np
import pytest
from adders import full_adder, plain_half_adder, ripple_adder
from networks import xor

from neurodraft.core import Project, evaluate, save
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.network.parts.uses import nodes_in, uses_by_part, wires
from neurodraft.designer.figures.network import network_figure


def title(ui, *path):
    scene = ui.canvas.scene
    box = next(box for box in scene.drawing.boxes if box.key == path)
    return np.array(scene.rect(box.panels[0]).center().toTuple())


def drag_in(ui, tile, at):
    ui.drag(
        (20, 15), tile.mapFromGlobal(ui.canvas.mapToGlobal(ui.canvas.rect().topLeft())).toTuple() + at, tile
    )


def wire(ui, source, target):
    ui.drag(ui.port(source), ui.centre(target))


@pytest.fixture
def adder(ui):
    ui.open(Project(full_adder()))
    return ui


def test_a_full_adder_is_built_from_two_half_adders(ui):
    ui.open(Project(plain_half_adder()))
    assert not ui.window.node_palette.parts.isVisible()
    ui.press("Ctrl+A", "G")
    ui.type("Half adder\n")
    ui.activate()
    drag_in(ui, ui.window.node_palette.parts.tiles["Half adder"], np.array([420, 470]))
    ui.press("Ctrl+0")
    ui.click((ui.centre("ha1.sum") + ui.centre("sum")) / 2)
    ui.press("Del")
    for ends in (("ha1.sum", "ha2.a"), ("ha2.sum", "sum"), ("ha2.carry", "carry")):
        wire(ui, *ends)
    ui.drag(ui.centre("ha2.b"), ui.centre("ha2.b") - (120, 0))
    rows = truth_rows(3, False)
    assert (evaluate(ui.network, rows) @ [1, 2] == rows.sum(axis=1)).all()
    assert uses_by_part(ui.network) == {"Half adder": [("ha1",), ("ha2",)]}


def test_an_edit_in_an_open_part_reaches_the_closed_one_and_is_undone_in_one_step(adder):
    adder.double_click(title(adder, "ha2"))
    adder.press("Ctrl+=")
    adder.click(adder.body("ha2.carry"))
    adder.type("-7\n")
    assert adder.network.biases[adder.network.index("ha1.carry")] == -7
    count = len(adder.network.nodes)
    adder.double_click(title(adder, "ha2") + np.array([0, 110]) * adder.canvas.scene.zoom)
    assert {"ha1.h1", "ha2.h1"} < {node.name for node in adder.network.nodes}
    adder.press("Ctrl+Z")
    assert len(adder.network.nodes) == count


def test_a_part_moves_copies_renames_and_goes_as_one_thing(adder):
    before, nodes = adder.network.positions, nodes_in(adder.network, ("ha2",))
    adder.drag(title(adder, "ha2"), title(adder, "ha2") + np.array([0, 90]))
    moves = adder.network.positions - before
    assert np.flatnonzero(moves.any(axis=1)).tolist() == nodes.tolist() and np.ptp(moves[nodes, 1]) < 1e-9
    adder.press("Ctrl+C", "Ctrl+V", "F2")
    adder.type("Two bits\n")
    assert {part: len(uses) for part, uses in uses_by_part(adder.network).items()} == {"Two bits": 3}
    assert list(adder.window.node_palette.parts.tiles) == ["Two bits"]
    adder.push("Make a free copy", adder.page("Inspector"))
    adder.canvas.setFocus()
    adder.press("Del")
    assert len(adder.network.nodes) == len(before)
    adder.click(widget=adder.window.node_palette.parts.tiles["Two bits 2"])  # the palette still has it
    adder.press("Shift+G")
    assert list(adder.window.node_palette.parts.tiles) == ["Two bits"]
    assert len(adder.network.nodes) > len(before)


def test_a_band_and_the_tab_key_take_whole_parts(adder):
    corner = title(adder, "ha2") + np.array([-150, -60]) * adder.canvas.scene.zoom
    adder.drag(corner, corner + np.array([200, 230]) * adder.canvas.scene.zoom)
    whole = nodes_in(adder.network, ("ha2",)).tolist()
    assert adder.session.selection.nodes.tolist() == whole
    adder.press("Esc")
    for _ in range(len(adder.network.nodes)):
        if adder.session.selection.nodes.tolist() != whole:
            adder.press("Tab")
    adder.press("Return")
    assert [box.kind for box in adder.canvas.scene.drawing.boxes] == ["part", "frame"]


def test_a_saved_network_is_placed_and_a_bad_one_is_named(ui, tmp_path):
    save(Project(xor()), tmp_path / "My_gate.ndraft")
    save(Project(), tmp_path / "empty.ndraft")
    for name in ("My_gate", "My_gate", "empty"):
        ui.choose_file(tmp_path / f"{name}.ndraft")
        ui.command("place_file")
    assert uses_by_part(ui.network) == {"My gate": [("mg1",), ("mg2",)]}
    assert "empty.ndraft" in ui.notice and "no inputs" in ui.notice


def test_a_four_bit_adder_is_legible_on_a_laptop_and_in_a_figure(ui):
    ui.window.resize(1366, 740)
    ui.open(Project(ripple_adder(4)))
    assert ui.canvas.scene.zoom > 0.3 and len(ui.canvas.scene.visible_boxes) == 4
    size = network_figure(ui.session).size
    assert size.width() > 2 * size.height()
    ui.double_click(title(ui, "fa2"))
    assert ui.canvas.scene.shows_weights
    ui.double_click(title(ui, "fa2"))
    assert len(ui.canvas.scene.visible_boxes) == 4


def test_unlocking_or_setting_all_weights_leaves_the_wires_as_they_are(adder):
    before = wires(adder.network)
    adder.press("Ctrl+A", "L", "L")
    assert np.array_equal(adder.network.locked, before)
    adder.type("3\n")
    assert np.array_equal(adder.network.weights, np.where(before, 1, 3))
    adder.session.selection.set([], np.flatnonzero(before))
    adder.press("L")
    assert not adder.network.locked.any()


def test_the_keys_for_layers_leave_a_network_of_parts_alone(adder):
    before = adder.network
    adder.press("N", "Shift+N", "Shift+Y")
    assert adder.network is before
