"""Exercises in the Learn menu: the shipped set, making one, and following the one that is open."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...core.errors import BadInput
from ...core.exercise import Exercise
from ...core.formats.project_file import SUFFIX, load, save
from ...core.project import Project
from ...resources import FOLDER
from ..commands.command import Command, Desk, Entry, Submenu
from ..document.changes import Change
from ..document.session import Session
from ..files import commands as files
from ..widgets.dialogs import file_to_write


class _Teaching:
    """What one window knows of its exercise beyond the project."""

    def __init__(self, _session: Session) -> None:
        self.opened: Project | None = None
        """The teacher's file as it was opened."""
        self.file: Path | None = None
        """Where the exercise was opened from, or last saved to."""
        self.draft: Exercise | None = None
        """What was last typed into the dialog."""


def shipped() -> dict[str, Path]:
    """By title, from easy to hard."""
    return files.shipped("exercises")


def open_shipped(desk: Desk, title: str) -> None:
    if files.replace_project(desk, load(shipped()[title]), name=title):
        desk.session.part(_Teaching).file = shipped()[title]


def attach(desk: Desk) -> None:
    desk.session.document.guard = _guard
    desk.session.document.changed.connect(partial(_follow, desk))


def _guard(old: Project, new: Project) -> str | None:
    if old.exercise is None:
        return None
    from ...core.teaching.handout import edit_refusal

    return edit_refusal(old, new)


def _follow(desk: Desk, change: Change) -> None:
    document, teaching = desk.session.document, desk.session.part(_Teaching)
    project = document.project
    if Change.OPENED in change:
        teaching.opened = teaching.file = teaching.draft = None
        if project.exercise and not project.exercise.answer:
            _begin_answer(desk)
            return
    if Change.SETTINGS in change:
        if not project.exercise:
            desk.workspace.withdraw("Exercise")
        elif Change.OPENED in change or "Exercise" not in desk.workspace.guide.offered:
            desk.workspace.turn_to("Exercise")


def _begin_answer(desk: Desk) -> None:
    """Work goes on in a copy without a path, so that Save cannot write over the teacher's file."""
    from ...core.teaching.handout import exercise_of

    document, teaching = desk.session.document, desk.session.part(_Teaching)
    project, path, name = document.project, document.path, document.name.removesuffix(SUFFIX)
    try:
        exercise = exercise_of(project)
    except BadInput:
        exercise = project.exercise or Exercise()
    document.open(
        project.but(exercise=exercise.but(answer=True)), None, f"{name} answer", not document.modified
    )
    teaching.opened, teaching.file = project, path


def _make(desk: Desk) -> None:
    from .exercise_dialog import Maker

    session, teaching = desk.session, desk.session.part(_Teaching)
    if problem := session.live.data_problem:
        session.warn(f"An exercise needs data to mark by. {problem}")
        return
    session.document.end_stream()
    session.document.interrupted.emit()
    fresh = Exercise(session.document.name.removesuffix(SUFFIX))
    if not session.live.reading.yes_or_no.all():
        fresh = fresh.but(most_loss=0.01)
    exercise = teaching.draft or session.project.exercise or fresh
    opened = teaching.opened if session.project.exercise else None
    dialog = Maker(desk.window, session, exercise, opened, partial(_write, desk))
    dialog.finished.connect(lambda: setattr(teaching, "draft", dialog.exercise))
    dialog.open()


def _write(desk: Desk, dialog: QWidget, project: Project) -> bool:
    session, teaching = desk.session, desk.session.part(_Teaching)
    document, last = session.document, teaching.file
    name = "".join(c if c.isalnum() or c in "-_" else " " for c in (project.exercise or Exercise()).title)
    if not last or last.is_relative_to(FOLDER):
        last = files.folder(desk) / f"{' '.join([*name[:80].split(), 'exercise'])}{SUFFIX}"
    path = file_to_write(dialog, "Save the exercise", last, "Neurodraft exercise")
    if path is None:
        return False
    if document.path and path.exists() and document.path.exists() and path.samefile(document.path):
        raise BadInput(f"“{path.name}” holds your own work. Save the exercise under another name.")
    save(project, path)
    teaching.file = path
    if session.project.exercise and project.exercise:
        teaching.opened, rules = project, project.exercise.but(answer=True)
        document.edit("Edit the exercise", lambda open_project: open_project.but(exercise=rules))
    session.tell(
        f"Saved “{path.name}”, which is the one file to hand out. Your own network stays open here.",
        {"Try it as a student": lambda: files.open_project(desk.new_window(), path)},
    )
    return True


def _leave(desk: Desk) -> None:
    teaching = desk.session.part(_Teaching)
    teaching.draft = teaching.draft or desk.session.project.exercise
    desk.session.document.edit("Leave the exercise", lambda project: project.but(exercise=None))
    desk.session.tell(
        "The task and its rules are gone, and the data is yours to change. Undo brings them back."
    )


def _grade(desk: Desk) -> None:
    from .grading import grade_folder

    grade_folder(desk, desk.session.part(_Teaching).file)


def _has_exercise(desk: Desk) -> bool:
    return desk.session.project.exercise is not None


_MAKE = "&Make an exercise from this project…"

ENTRIES: list[Entry] = [
    Submenu(
        "&Exercises",
        [Command(f"exercise {title}", title, partial(open_shipped, title=title)) for title in shipped()],
    ),
    Command("leave_exercise", "Lea&ve the exercise", _leave, enabled=_has_exercise),
    None,
    Command(
        "make_exercise",
        _MAKE,
        _make,
        title=lambda desk: "E&dit this exercise…" if _has_exercise(desk) else _MAKE,
    ),
    Command("grade", "&Grade a folder…", _grade),
]
