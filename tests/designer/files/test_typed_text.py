"""Text that is typed into a dialog outlasts Esc and a crash."""

import shutil

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

FIELDS = [("notes", "Notes"), ("make_exercise", "Task"), ("make_exercise", "Title"), ("synth", "Formula")]
FIELDS += [("make_exercise", "Edges, at most")]


def field_of(ui, command, name):
    ui.command(command)
    field = ui.find(name, QPlainTextEdit if name in ("Notes", "Task") else QLineEdit)
    field.setFocus()
    field.selectAll()
    return field.text if isinstance(field, QLineEdit) else field.toPlainText


def recovered(ui, launch, tmp_path):
    assert ui.session.recovery.write_now()
    (copy,) = (tmp_path / "home" / "recovery").glob("*.recovery")
    shutil.copy(copy, copy.with_stem("crashed"))
    ui.press("Escape")
    after = launch()
    after.push("Recover")
    after.settle()
    return after


@pytest.mark.parametrize(("command", "name"), FIELDS)
def test_escape_keeps_the_text(ui, command, name):
    field_of(ui, command, name)
    ui.type("a and b")
    ui.press("Escape")
    assert QApplication.activeModalWidget() is None
    assert field_of(ui, command, name)() == "a and b"


@pytest.mark.parametrize(("command", "name"), FIELDS)
def test_the_recovery_copy_has_the_text_while_it_is_being_typed(ui, launch, tmp_path, command, name):
    field_of(ui, command, name)
    ui.type("a and b")
    assert field_of(recovered(ui, launch, tmp_path), command, name)() == "a and b"


def test_typing_notes_is_one_undo_step(ui):
    before = ui.session.project
    field_of(ui, "notes", "Notes")
    ui.type("one\ntwo")
    ui.push("Done")
    assert ui.session.project.notes == "one\ntwo"
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_another_project_has_none_of_the_text(ui):
    field_of(ui, "synth", "Formula")
    ui.type("a and b")
    ui.press("Escape")
    ui.command("new")
    assert field_of(ui, "synth", "Formula")() == ""


def test_the_recovery_copy_has_an_exercises_ticks(ui, launch, tmp_path):
    ui.command("make_exercise")
    form = QApplication.activeModalWidget().form
    form.ticks["whole_weights"].setFocus()
    ui.press("Space")
    ui.pick(form.activations, "Those in this network")
    after = recovered(ui, launch, tmp_path)
    after.command("make_exercise")
    form = QApplication.activeModalWidget().form
    assert form.ticks["whole_weights"].isChecked() and form.activations.text() == "Step"
