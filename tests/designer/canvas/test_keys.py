from PySide6.QtCore import QPointF

from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network.layers import layered
from neurodraft.core.network.rules import FARTHEST


def undo_steps(ui):
    count = 0
    while ui.document.history.undo_label:
        ui.press("Ctrl+Z")
        count += 1
    return count


def test_nudges_in_a_row_are_one_step(ui):
    ui.click(ui.label("x1", "OR"))
    ui.press("Up", "Up", "Shift+Down", "Alt+Right")
    assert ui.weight("x1", "OR") == 0.21
    assert undo_steps(ui) == 1


def test_arrow_keys_move_no_node_further_than_a_file_can_hold(ui):
    ui.open(layered([1, 1]).with_positions([(FARTHEST - 300, 0), (FARTHEST, 0)]))
    ui.session.selection.set([1])
    ui.canvas.setFocus()
    ui.press("Right")
    assert loads(dumps(ui.session.project).decode()).network.positions[1, 0] == FARTHEST


def test_keys_add_nodes_in_columns_when_the_mouse_only_rests_on_the_canvas(ui):
    ui.move((300, 300))
    ui.press("Ctrl+N", "I", "I", "H", "H", "O")
    x = ui.network.positions[:, 0]
    assert x[0] == x[1] < x[2] == x[3] < x[4]
    ui.move((60, 60))
    spot = ui.canvas.spot(QPointF(60, 60))
    ui.press("B")
    assert ui.network.positions[-1, 0] == spot[0]
