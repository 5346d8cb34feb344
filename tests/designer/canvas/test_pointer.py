import numpy as np
import pytest
from PySide6.QtCore import Qt

from neurodraft.core.network.layers import layered

EMPTY = np.array([700.0, 520.0])


def test_a_new_neuron_takes_the_last_activation_but_a_hidden_one_never_softmax(ui):
    ui.click(ui.body("XOR"))
    for picked, taken in (("tanh", ["tanh", "tanh"]), ("softmax", ["sigmoid", "softmax"])):
        ui.command(f"activation {picked}")
        ui.press("H", "O")
        assert [node.activation for node in ui.network.nodes[-2:]] == taken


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
