"""Trained on generated digits with the defaults, a network reads those that are drawn with the mouse."""

from driver import LEFT, NONE
from mouse_digits import mouse_digits
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def test_at_least_27_of_30_digits_are_read_right(ui, qtbot):
    ui.command("data_set digits")
    ui.settle()
    ui.command("train")
    qtbot.waitUntil(lambda: not ui.window.training.going, timeout=110_000)
    page, wrong = ui.page("Pictures"), []
    for digit, strokes in mouse_digits():
        ui.push("Clear", page)
        for stroke in strokes:
            points = [QPoint(*point) for point in (stroke * page.pad.width()).round().astype(int).tolist()]
            QTest.mousePress(page.pad, LEFT, NONE, points[0])
            for point in points[1::2]:
                QTest.mouseMove(page.pad, point)
            ui.move(points[-1], page.pad)
            ui.release(points[-1], page.pad)
        if not page.answer.text().startswith(f"and says {digit} "):
            wrong.append((digit, page.answer.text()))
    assert len(wrong) <= 3, wrong
