import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from neurodraft.core.network.layers import layered

EMPTY = np.array([680.0, 400.0])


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


def test_a_message_does_not_hide_the_top_node(ui):
    ui.open(layered([2, 12, 1]))
    ui.window.banner.dismiss()
    ui.canvas.fit()
    ui.session.tell("Solved.")
    ui.settle()
    assert ui.canvas.scene.points[:, 1].min() > ui.window.banner.geometry().bottom()
