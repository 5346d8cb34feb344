import numpy as np
import pytest
from driver import SHIFT, pixels

EMPTY = np.array([680.0, 400.0])


def selected(ui):
    return ui.network.names(ui.session.selection.nodes)


def undo_steps(ui):
    count = 0
    while ui.document.history.undo_label:
        ui.press("Ctrl+Z")
        count += 1
    return count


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


def test_a_drag_that_has_changed_nothing_yet_leaves_the_file_clean(ui):
    ui.document.preview(lambda project: project.but(notes=project.notes))
    assert not ui.document.modified
