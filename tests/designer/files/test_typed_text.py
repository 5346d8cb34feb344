"""Text that is typed into a dialog outlasts Esc and a crash."""

import shutil

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

FIELDS = [("notes", "Notes"), ("make_exercise", "Task"), ("make_exercise", "Title"), ("synth", "Formula")]


def field_of(ui, command, name):
    ui.command(command)
    field = ui.find(name, QLineEdit if name in ("Title", "Formula") else QPlainTextEdit)
    field.setFocus()
    field.selectAll()
    return field.text if isinstance(field, QLineEdit) else field.toPlainText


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
    assert ui.session.recovery.write_now()
    (copy,) = (tmp_path / "home" / "recovery").glob("*.recovery")
    shutil.copy(copy, copy.with_stem("crashed"))
    ui.press("Escape")
    after = launch()
    after.push("Recover")
    after.settle()
    assert field_of(after, command, name)() == "a and b"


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
