import numpy as np
import pytest
from driver import SHIFT

EMPTY = np.array([680.0, 400.0])


def undo_steps(ui):
    count = 0
    while ui.document.history.undo_label:
        ui.press("Ctrl+Z")
        count += 1
    return count


@pytest.mark.parametrize(
    "source, target, reason",
    [
        ("XOR", "OR", "cycle"),
        ("x1", "OR", "already connected"),
        ("OR", "x2", "input"),
        ("x1", "b2", "constant"),
    ],
)
def test_a_refused_edge_says_why_during_the_drag(ui, source, target, reason):
    ui.hold(ui.port(source), ui.centre(target))
    assert reason in ui.session.gesture.problem
    ui.release(ui.centre(target))
    assert reason in ui.notice
    assert not ui.document.modified


def test_a_drop_on_empty_space_makes_a_connected_neuron_in_one_step(ui):
    ui.drag(ui.port("XOR"), EMPTY)
    node = ui.network.nodes[-1]
    assert (node.kind, node.activation, node.bias, ui.weight("XOR", node.name)) == ("hidden", "step", None, 1)
    assert undo_steps(ui) == 1


def test_connect_all_joins_two_selections(ui):
    ui.click(ui.body("x1"))
    ui.click(ui.body("x2"), modifiers=SHIFT)
    ui.press("C")
    ui.click(ui.body("XOR"))
    ui.type("2\n")
    assert (ui.weight("x1", "XOR"), ui.weight("x2", "XOR")) == (2, 2)


@pytest.mark.parametrize("zoom", [0.45, 1.0])
@pytest.mark.parametrize("miss", [(10, 0), (16, 0), (7, -8), (2, 12)])
def test_a_press_that_just_misses_a_port_still_connects(ui, zoom, miss):
    ui.canvas.zoom(zoom / ui.canvas.camera.zoom)
    before = ui.network.weights.tolist()
    ui.drag(np.add(ui.port("x1"), miss), ui.centre("XOR"))
    assert ui.network.weights.tolist() == [*before, 1]
