import itertools

import numpy as np
import pytest
from driver import SHIFT, Driver, pixels
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from neurodraft.core import evaluate
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network.layers import layered
from neurodraft.core.network.rules import FARTHEST
from neurodraft.designer.files.commands import examples, open_example
from neurodraft.designer.window import Window

EMPTY = np.array([700.0, 520.0])


def selected(ui):
    return ui.network.names(ui.session.selection.nodes)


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


def test_a_new_neuron_takes_the_last_activation_but_a_hidden_one_never_softmax(ui):
    ui.click(ui.body("XOR"))
    for picked, taken in (("tanh", ["tanh", "tanh"]), ("softmax", ["sigmoid", "softmax"])):
        ui.command(f"activation {picked}")
        ui.press("H", "O")
        assert [node.activation for node in ui.network.nodes[-2:]] == taken


def test_a_double_click_adds_a_neuron_there(ui):
    ui.double_click(EMPTY)
    assert ui.centre("h1") == pytest.approx(EMPTY, abs=10)


def test_scrubbing_a_weight_is_live_and_one_step(ui):
    start, plot = ui.label("b1", "AND"), ui.page("Regions").plot
    before = pixels(plot)
    ui.hold(start, start + np.array([30, 0]))
    assert ui.weight("b1", "AND") == -1
    assert not np.array_equal(before, pixels(plot))
    ui.release(start + np.array([30, 0]))
    assert undo_steps(ui) == 1
    assert ui.weight("b1", "AND") == -1.5
    assert not ui.document.modified
    ui.press("Ctrl+Shift+Z")
    assert ui.weight("b1", "AND") == -1


@pytest.mark.parametrize(
    "grip", [lambda ui: ui.label("x1", "OR"), lambda ui: ui.body("OR"), lambda ui: ui.port("OR")]
)
def test_escape_cancels_a_drag(ui, grip):
    before = ui.session.project
    ui.hold(grip(ui), EMPTY)
    ui.press("Esc")
    ui.move(EMPTY + 5)
    ui.release(EMPTY)
    assert ui.session.project is before


def test_nudges_in_a_row_are_one_step(ui):
    ui.click(ui.label("x1", "OR"))
    ui.press("Up", "Up", "Shift+Down", "Alt+Right")
    assert ui.weight("x1", "OR") == 0.21
    assert undo_steps(ui) == 1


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


def test_band_move_align_and_delete(ui):
    ui.drag(ui.centre("OR") - 60, ui.centre("AND") + 60)
    assert selected(ui) == ["OR", "AND"]
    before = ui.network.positions
    ui.drag(ui.body("OR"), ui.body("OR") + np.array([33, 0]))
    moved = ui.network.positions - before
    assert moved[ui.session.selection.nodes].tolist() == [[40, 0], [40, 0]]
    assert moved.sum() == 80
    ui.click(ui.body("x1"), modifiers=SHIFT)
    ui.press("Ctrl+L")
    assert len(set(ui.network.positions[ui.session.selection.nodes, 0])) == 1
    ui.press("Del")
    assert ui.network.names(range(4)) == ["x2", "b1", "b2", "XOR"]
    assert undo_steps(ui) == 3


def test_rename_refuses_a_name_that_is_taken(ui):
    ui.press("F2")
    ui.type("OR\n")
    assert "Two nodes" in ui.notice
    ui.press("F2")
    ui.type("<b>both</b> & more\n")
    assert selected(ui) == ["<b>both</b> & more"]


def test_copy_and_paste_between_windows(ui):
    ui.press("Ctrl+A", "Ctrl+C", "Ctrl+Shift+N")
    other = Driver(Window.all[-1])
    other.press("Ctrl+V")
    assert evaluate(other.network, [[0, 1], [1, 1]]).tolist() == [[1], [0]]
    other.press("Ctrl+D")
    assert len(other.network.weights) == 18
    assert len({tuple(position) for position in other.network.positions.tolist()}) == 14


def test_paste_obeys_the_rules(ui):
    QApplication.clipboard().setText(
        dumps(ui.session.project).decode().replace('"from": "x1"', '"from": "XOR"')
    )
    ui.press("Ctrl+V")
    assert "cycle" in ui.notice
    assert not ui.document.modified


def test_connect_all_joins_two_selections(ui):
    ui.click(ui.body("x1"))
    ui.click(ui.body("x2"), modifiers=SHIFT)
    ui.press("C")
    ui.click(ui.body("XOR"))
    ui.type("2\n")
    assert (ui.weight("x1", "XOR"), ui.weight("x2", "XOR")) == (2, 2)


def test_add_layers(blank):
    blank.press("Ctrl+Shift+A")
    dialog = QApplication.activeModalWidget()
    for field, text in ((dialog.inputs, "6"), (dialog.hidden, "10"), (dialog.outputs, "2")):
        field.setFocus()
        blank.press("Ctrl+A")
        blank.type(text)
    assert (dialog.count.text(), dialog.suggestion.text()) == (
        "6-10-2 has 92 parameters.",
        "Use √(6 × 2) ≈ 3",
    )
    blank.press("Return")
    assert blank.window.status.summary.text().startswith("6-10-2  ·  80 weights + 12 biases")
    assert len(blank.canvas.scene.visible_nodes) == 18


def test_zoom_keeps_the_point_under_the_pointer_and_is_no_edit(ui):
    at, home = QPointF(*ui.centre("XOR")), ui.canvas.camera
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(ui.canvas, wheel)
    assert ui.canvas.camera.zoom > home.zoom * 1.3
    assert ui.centre("XOR") == pytest.approx(at.toTuple())
    ui.drag(EMPTY, EMPTY - 50, button=Qt.MouseButton.MiddleButton)
    assert ui.centre("XOR") + 50 == pytest.approx(at.toTuple())
    ui.press("Ctrl+0")
    assert ui.canvas.camera == home
    assert not ui.document.modified


@pytest.mark.parametrize("title", examples())
@pytest.mark.parametrize("tidied", [False, True])
def test_every_weight_of_an_example_is_printed_clear_of_all_else(ui, title, tidied):
    open_example(ui.context, title)
    if tidied:
        ui.press("Ctrl+T")
    scene, nodes = ui.canvas.scene, range(len(ui.network.nodes))
    assert len(scene.weight_labels) == len(ui.network.weights)
    rects = [rect for _, rect in scene.weight_labels.values()] + [scene.caption(node)[1] for node in nodes]
    assert not any(a.intersects(b) for a, b in itertools.combinations(rects, 2))


def test_a_huge_network_shows_its_strongest_edges_until_it_rests(ui, qtbot):
    ui.open(layered([60, 40, 2]))
    ui.canvas.zoom(0.9)
    ui.canvas.repaint()
    assert ui.canvas.edge_layer.note == "Showing the strongest 1,200 of 2,480 edges"
    qtbot.waitUntil(lambda: not ui.canvas.edge_layer.note)


def test_a_drag_that_has_changed_nothing_yet_leaves_the_file_clean(ui):
    ui.document.preview(lambda project: project.but(notes=project.notes))
    assert not ui.document.modified


def test_a_message_does_not_hide_the_top_node(ui):
    ui.open(layered([2, 12, 1]))
    ui.window.banner.dismiss()
    ui.canvas.fit()
    ui.session.tell("Solved.")
    ui.settle()
    assert ui.canvas.scene.points[:, 1].min() > ui.window.banner.geometry().bottom()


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


def test_arrow_keys_move_no_node_further_than_a_file_can_hold(ui):
    ui.open(layered([1, 1]).with_positions([(FARTHEST - 300, 0), (FARTHEST, 0)]))
    ui.session.selection.set([1])
    ui.canvas.setFocus()
    ui.press("Right")
    assert loads(dumps(ui.session.project).decode()).network.positions[1, 0] == FARTHEST
