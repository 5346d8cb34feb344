import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from neurodraft.core.network.layers import layered

EMPTY = np.array([680.0, 400.0])


def test_a_neuron_dropped_into_a_tanh_network_is_a_tanh_neuron_with_a_bias(ui):
    ui.open(layered([2, 3, 2], "tanh", "softmax"))
    for kind, spot in (("hidden", (60, 300)), ("output", (60, 400))):
        tile = ui.window.node_palette.tiles[kind]
        ui.drag(tile.rect().center(), tile.mapFromGlobal(ui.canvas.mapToGlobal(QPoint(*spot))), tile)
    assert [(node.activation, node.bias) for node in ui.network.nodes[-2:]] == [("tanh", 0), ("softmax", 0)]


def test_a_double_click_adds_a_neuron_there(ui):
    ui.double_click(EMPTY)
    assert ui.centre("h1") == pytest.approx(EMPTY, abs=10)


def test_the_hint_and_the_cursor_follow_what_is_under_a_resting_pointer(ui):
    ui.open(layered([2, 1]).with_parameters([1, 1]))
    hint, start = ui.window.status.hint, ui.label("x1", "y")
    ui.move(start)
    assert "weight 1." in hint.text()
    ui.hold(start, start + np.array([30, 0]))
    assert "weight 1." not in hint.text()
    ui.release(start + np.array([30, 0]))
    assert "weight 1.5." in hint.text()
    ui.press("Ctrl+Z")
    assert "weight 1." in hint.text() and "1.5" not in hint.text()
    ui.press("Del")
    assert ui.canvas.cursor().shape() == Qt.CursorShape.ArrowCursor
