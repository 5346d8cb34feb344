"""Lecture mode."""

from pathlib import Path

import pytest
from networks import xor
from PySide6.QtCore import QPointF

from neurodraft.core import Project, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.exercise import Exercise
from neurodraft.core.network import edits
from neurodraft.core.teaching.handout import hand_out
from neurodraft.designer.widgets.theme import theme


def handout():
    solved = Project(xor()).with_targets([0, 1, 1, 0])
    save(hand_out(solved, Exercise("XOR", "Build **XOR**."), "same"), "task.ndraft")
    return Path("task.ndraft").absolute()


def layout(ui):
    return {name: splitter.sizes() for name, splitter in ui.window.workspace.splitters.items()}


def test_the_window_comes_back_from_a_lecture_to_where_it_was(ui):
    ui.window.move(60, 70)
    ui.settle()
    before = ui.window.geometry()
    ui.press("F11", "F11")
    ui.settle()
    assert ui.window.geometry() == before


def test_lecture_mode_stays_editable_and_puts_everything_back(launch):
    ui = launch(handout())
    space, before = ui.window.workspace, layout(ui)
    parts = [space.guide, space.side, space.sidebar, ui.window.bars.toolbar]
    for key in ("Esc", "F11"):
        ui.press("F11")
        ui.settle()
        assert ui.window.isFullScreen() and theme.scale > 1 and not any(part.isVisible() for part in parts)
        ui.click((ui.centre("and") + ui.centre("y")) / 2)
        ui.type(f"{ui.weight('and', 'y') - 1}\n")
        ui.press(key)
        ui.settle()
        assert not ui.window.isFullScreen() and theme.scale == 1 and all(part.isVisible() for part in parts)
        assert layout(ui) == before
    assert ui.weight("and", "y") == -3


def test_quitting_from_lecture_mode_remembers_the_usual_layout(launch):
    ui = launch()
    before = layout(ui)
    ui.press("F11")
    ui.settle()
    ui.window.close()
    again = launch()
    assert theme.scale == 1 and not again.window.isFullScreen() and layout(again) == before


def test_the_first_escape_in_a_lecture_only_stops_a_run(ui):
    ui.session.escaped.connect(ui.document.end_stream)
    ui.press("F11")
    ui.document.stream("Train", lambda p: p.with_network(edits.set_weights(p.network, [0], [2])), None)
    ui.press("Esc")
    ui.settle()
    assert ui.window.isFullScreen() and not ui.document.streaming
    ui.press("Esc")
    assert not ui.window.isFullScreen()


def test_a_lecture_shows_the_working_train_the_epoch_and_the_score(ui, qtbot):
    ui.open(project_for_data(generate("moons", 60), [3]))
    ui.press("F11")
    ui.settle()
    assert ui.find("Step").toPlainText()
    ui.push("▶  Train")
    qtbot.waitUntil(lambda: ui.window.training.epochs > 2)
    ui.push("❚❚  Pause")
    assert ui.window.epoch.isVisible() and ui.window.epoch.text() == f"Epoch {int(ui.window.training.epochs)}"
    assert ui.window.verdict.isVisible() and ui.window.verdict.text.text()
    ui.press("Escape")
    assert not ui.window.epoch.isVisible() and ui.window.workspace.below.current == "table"


def test_the_timeline_lies_under_its_curves(ui, qtbot):
    project = project_for_data(generate("moons", 40), [3])
    ui.open(project.but(training=project.training.but(epochs=10)))
    ui.press("F11")
    ui.command("train")
    qtbot.waitUntil(lambda: ui.window.training.epochs == 10 and not ui.document.moving, timeout=30_000)
    panel = ui.page("Training")
    box = panel.curves.plot.view_box
    left, right = (box.mapViewToScene(QPointF(panel.curves.place_of(epoch), 0)).x() for epoch in (0, 10))
    assert [panel.timeline.x_of(0), panel.timeline.x_of(10)] == pytest.approx([left, right], abs=2)
    ui.click((left, 8), panel.timeline)
    assert ui.window.training.epochs == 0
    ui.press("F11")
