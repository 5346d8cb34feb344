"""Exercises in the Learn menu: the shipped set, making one, and following the one that is open."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...core.errors import BadInput
from ...core.exercise import Exercise
from ...core.files import file_stem
from ...core.formats.project_file import SUFFIX, load, save
from ...core.project import Project
from ...resources import FOLDER
from ..commands.command import Command, CommandContext, Entry, Submenu
from ..document.changes import Change
from ..files import commands as files
from ..widgets.dialogs import file_to_write
from .exercise_progress import solved

_MAKE = "&Make an exercise from this project…"


def _has_exercise(context: CommandContext) -> bool:
    return context.session.project.exercise is not None


class ExerciseCommands:
    def __init__(self, context: CommandContext) -> None:
        self._context, self._document = context, context.document
        self._opened: Project | None = None
        """The teacher's file as it was opened."""
        self._file: Path | None = None
        """Where the exercise was opened from, or last saved to."""
        self._draft: Exercise | None = None
        """What was last typed into the dialog."""
        self._document.changed.connect(self._follow)

    def entries(self) -> list[Entry]:
        def command(title: str) -> Command:
            def ticked(context: CommandContext) -> str:
                return title + "  ✓" * (title in solved(context.session.preferences))

            return Command(f"exercise {title}", title, partial(self._open, title), title=ticked)

        return [
            Submenu("&Exercises", [*map(command, files.shipped("exercises"))]),
            Command("leave_exercise", "Lea&ve the exercise", self._leave, enabled=_has_exercise),
            None,
            Command(
                "make_exercise",
                _MAKE,
                self._make,
                title=lambda context: "E&dit this exercise…" if _has_exercise(context) else _MAKE,
            ),
            Command("grade", "&Grade a folder…", self._grade),
        ]

    def _open(self, title: str, context: CommandContext) -> None:
        if files.replace_project(context, load(files.shipped("exercises")[title]), name=title):
            self._file = files.shipped("exercises")[title]

    def _follow(self, change: Change) -> None:
        exercise, workspace = self._document.project.exercise, self._context.workspace
        if Change.OPENED in change:
            self._opened = self._file = self._draft = None
            if exercise and not exercise.answer:
                self._begin_answer()
                return
        if Change.SETTINGS in change:
            if not exercise:
                workspace.withdraw("exercise")
            elif Change.OPENED in change or "exercise" not in workspace.guide.offered:
                workspace.turn_to("exercise")

    def _begin_answer(self) -> None:
        """Go on in a copy without a path, so that Save cannot write over the teacher's file."""
        from ...core.teaching.handout import exercise_of

        document = self._document
        project, path, name = document.project, document.path, document.name.removesuffix(SUFFIX)
        try:
            exercise = exercise_of(project)
        except BadInput:
            exercise = project.exercise or Exercise()
        answer = project.but(exercise=exercise.but(answer=True))
        document.open(answer, None, f"{name} answer", not document.modified)
        self._opened, self._file = project, path

    def _make(self, context: CommandContext) -> None:
        from .exercise_dialog import ExerciseDialog

        session = context.session
        if problem := session.live.data_problem:
            session.warn(f"An exercise needs data to mark by. {problem}")
            return
        session.document.interrupt()
        fresh = Exercise(session.document.name.removesuffix(SUFFIX))
        if not session.live.reading.yes_or_no.all():
            fresh = fresh.but(most_loss=0.01)
        exercise = self._draft or session.project.exercise or fresh
        opened = self._opened if session.project.exercise else None
        dialog = ExerciseDialog(context.window, session, exercise, opened, self._write)
        dialog.finished.connect(lambda: setattr(self, "_draft", dialog.exercise))
        dialog.open()

    def _write(self, dialog: QWidget, project: Project) -> bool:
        context, document, last = self._context, self._document, self._file
        title = (project.exercise or Exercise()).title
        if not last or last.is_relative_to(FOLDER):
            last = files.folder(context) / (file_stem(f"{title[:80]} exercise") + SUFFIX)
        path = file_to_write(dialog, "Save the exercise", last, "Neurodraft exercise")
        if path is None:
            return False
        if document.path and path.exists() and document.path.exists() and path.samefile(document.path):
            raise BadInput(f"“{path.name}” holds your own work. Save the exercise under another name.")
        save(project, path)
        self._file = path
        if document.project.exercise and project.exercise:
            self._opened, rules = project, project.exercise.but(answer=True)
            document.edit("Edit the exercise", lambda open_project: open_project.but(exercise=rules))
        context.session.tell(
            f"Saved “{path.name}”, which is the one file to hand out. Your own network stays open here.",
            {"Try it as a student": lambda: files.open_project(context.new_window(), path)},
        )
        return True

    def _leave(self, context: CommandContext) -> None:
        self._draft = self._draft or self._document.project.exercise
        self._document.edit("Leave the exercise", lambda project: project.but(exercise=None))
        context.session.tell(
            "The task and its rules are gone, and the data is yours to change. Undo brings them back."
        )

    def _grade(self, context: CommandContext) -> None:
        from .grading import grade_folder

        grade_folder(context, self._file)
