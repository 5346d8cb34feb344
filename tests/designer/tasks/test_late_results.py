"""A slow job that ends while a dialog or a menu is open waits for it, so the user acts on what they saw."""

import time
from threading import Event

import pytest
from networks import xor
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from neurodraft.core import Project, load, save
from neurodraft.core.analysis.logic.boolean_task import task_of_formula
from neurodraft.core.formats.convert import export
from neurodraft.designer.files import commands as files
from neurodraft.designer.opening import open_path
from neurodraft.designer.widgets.slider import SignedSlider
from neurodraft.designer.window import Window


@pytest.fixture
def ui(launch, tmp_path):
    save(Project(xor(), notes="mine"), tmp_path / "mine.ndraft")
    save(Project(xor(), notes="other"), tmp_path / "other.ndraft")
    return launch(tmp_path / "mine.ndraft")


def edit(ui):
    ui.document.edit("Edit notes", lambda project: project.but(notes="edited"))


def let_jobs_end(ui):
    for job in list(ui.session.jobs._jobs):
        if job.thread.ident:
            job.thread.join()
    QTest.qWait(60)


def linger(ui, then):
    """Stay in the next dialog until the jobs have ended. The list gets the project, and what is on top."""
    seen = []

    def stay(dialog):
        let_jobs_end(ui)
        seen.extend([ui.session.project, QApplication.activeModalWidget() is dialog])
        if QApplication.activeModalWidget() is not dialog:
            QApplication.activeModalWidget().close()
        then()

    ui._when_modal(stay)
    return seen


def start(ui, kind, folder):
    if kind == "project":
        open_path(ui.context, folder / "other.ndraft")
    elif kind == "model":
        export(Project(xor()), folder / "model.onnx")
        open_path(ui.context, folder / "model.onnx")
    elif kind == "table":
        (folder / "table.csv").write_text("a,b,y\n0,1,1\n1,1,0\n")
        open_path(ui.context, folder / "table.csv")
    elif kind == "synthesis":
        ui.window.synthesis.start(task_of_formula("a and b", False), lambda: None)
    else:
        ui.session.commands["lesson 1"].trigger()


@pytest.mark.parametrize("kind", ["project", "model", "table", "synthesis", "lesson"])
def test_save_as_writes_what_the_user_saw(ui, tmp_path, kind):
    mine = ui.session.project
    start(ui, kind, tmp_path)
    seen = linger(ui, lambda: ui.choose_file(tmp_path / "copy"))
    assert files.save_as(ui.context)
    assert seen == [mine, True]
    assert load(tmp_path / "copy.ndraft").notes == "mine"
    ui.settle()
    assert QApplication.activeModalWidget() if kind == "table" else ui.session.project is not mine


@pytest.mark.parametrize("way", ["command", "offer"])
def test_save_as_holds_an_open_until_its_dialog_has_returned(ui, tmp_path, way):
    def accept_late(dialog):
        let_jobs_end(ui)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "copy"))
        dialog.finished.connect(lambda: QTest.qWait(30))  # it is hidden, and `exec` has not returned
        time.sleep(0.03)
        dialog.accept()

    start(ui, "project", tmp_path)
    ui._when_modal(accept_late)
    ui.command("save_as") if way == "command" else files.save_as(ui.context)
    assert load(tmp_path / "copy.ndraft").notes == "mine"
    ui.settle()
    assert (ui.session.project.notes, ui.document.path.name) == ("other", "other.ndraft")


def test_one_question_comes_at_a_time_and_edits_during_an_open_are_asked_about(ui, tmp_path):
    start(ui, "project", tmp_path)
    edit(ui)
    seen = linger(ui, lambda: ui.answer("Cancel"))
    assert not ui.window.close()
    assert seen == [ui.session.project, True]
    ui.answer("Save")
    ui.settle()
    assert (load(tmp_path / "mine.ndraft").notes, ui.session.project.notes) == ("edited", "other")


def test_an_open_menu_keeps_its_project(ui, tmp_path):
    start(ui, "project", tmp_path)
    ui.canvas.menu_wanted.emit(ui.window.pos())
    let_jobs_end(ui)
    assert ui.session.project.notes == "mine"
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    ui.settle()
    assert ui.session.project.notes == "other"


def test_a_dialog_holds_up_its_own_window_alone(ui, launch, tmp_path):
    other = launch(tmp_path / "mine.ndraft")
    ui.command("notes")
    for each in (ui, other):
        start(each, "project", tmp_path)
        each.settle()
    assert (ui.session.project.notes, other.session.project.notes) == ("mine", "other")


def test_a_save_during_a_reload_is_not_replaced_by_what_was_read_before_it(ui, monkeypatch):
    read = Event()
    monkeypatch.setattr(files, "load", lambda path, progress: (load(path), read.set())[0])
    files.open_project(ui.context, ui.document.path)
    assert read.wait(10)
    edit(ui)
    assert files.save_project(ui.context)
    ui.settle()
    assert ui.session.project.notes == "edited"


def test_a_close_that_arrives_during_a_wait_follows_it(ui, qtbot):
    QTimer.singleShot(30, QApplication.closeAllWindows)
    assert ui.session.jobs.wait("Waiting", lambda: time.sleep(0.2) or len(Window.all)) == 1
    qtbot.waitUntil(lambda: not Window.all)


def test_a_slider_that_is_held_while_the_project_is_replaced_does_no_more(ui):
    ui.session.selection.set(ui.network.inputs[1:])
    slider = ui.find("Value", SignedSlider)
    ui.hold((10, 5), (20, 5), slider)
    ui.document.open(Project(xor()))
    before = ui.session.live.probe.tolist()
    ui.move((slider.width() - 5, 5), slider)
    assert ui.session.live.probe.tolist() == before
    ui.release((0, 0))
