"""Messages to the user."""

import pytest
from PySide6.QtCore import QPoint


def test_advice_from_before_a_run_goes_as_it_starts(ui):
    advice = ui.notice
    ui.command("solve")
    assert advice and ui.notice != advice


@pytest.mark.parametrize("size", [(1366, 740), (960, 540)])
def test_a_message_is_whole_and_leaves_the_drawing_alone(ui, size):
    ui.window.resize(*size)
    ui.push("✕")
    ui.settle()
    banner, before = ui.window.banner, (ui.canvas.geometry(), ui.canvas.camera)
    for words in (3, 60):
        ui.session.warn("word " * words, {"Fix and train": print, "Train as it is": print})
        ui.settle()
        assert (ui.canvas.geometry(), ui.canvas.camera) == before
        assert (
            banner.mapTo(ui.window, QPoint()).y()
            >= ui.canvas.mapTo(ui.window, QPoint()).y() + ui.canvas.height()
        )
        assert banner.text.visibleRegion().boundingRect().height() >= banner.text.heightForWidth(
            banner.text.width()
        )


def test_the_first_start_offers_a_network_that_learns(ui, qtbot):
    ui.push("Watch one learn")
    qtbot.waitUntil(lambda: ui.window.training.epochs > 1)
    assert (ui.window.workspace.below.current, ui.window.workspace.side.current) == ("training", "settings")


def test_the_first_start_offers_the_lessons(ui):
    ui.push("Lessons")
    ui.settle()
    assert ui.window.lessons.controller.is_open
