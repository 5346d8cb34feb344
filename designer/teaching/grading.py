"""Grading a folder in the window: choosing it, marking in a job, and what the table of marks can do."""

from functools import partial
from pathlib import Path

from ...core.errors import BadInput, Progress, quoted
from ...core.files import write_csv
from ...core.formats.project_file import SUFFIX
from ...core.project import Project
from ...core.teaching.grading import (
    Grade,
    as_marked,
    grade,
    marks_csv,
    read_submission,
    read_task,
    submissions,
    with_private_rows,
)
from ...core.teaching.task import Task
from ..commands.command import CommandContext
from ..files import commands as files
from ..widgets.dialogs import ask, file_to_open, file_to_write, folder_to_open
from .marks_dialog import MarksDialog


def grade_folder(context: CommandContext, known: Path | None) -> None:
    """Mark a folder by an exercise's file, offering `known`. The open project may be a student's."""
    answer = "other"
    if known:
        answers = {"known": f"Use {quoted(known.stem)}", "other": "Another…"}
        answer = ask(context.window, "Which exercise should the files be marked by?", answers)
    kinds = f"Exercises (*{SUFFIX});;Data files (*)"
    if answer == "other":
        known = file_to_open(context.window, "Choose the exercise to mark by", files.folder(context), kinds)
    if not answer or not known:
        return
    if folder := folder_to_open(context.window, "Choose the folder of submissions", files.folder(context)):
        _start(context, known, folder, None)


def _start(context: CommandContext, exercise: Path, folder: Path, private: Path | None) -> None:
    work = partial(_mark, exercise, folder, private)
    done = partial(_show_marks, context, exercise, folder, private)
    context.session.jobs.start(f"Grading {folder.name}", work, done, key="grade")


def _mark(exercise: Path, folder: Path, private: Path | None, progress: Progress) -> tuple[Task, list[Grade]]:
    task = with_private_rows(read_task(exercise), private) if private else read_task(exercise)
    paths = [path for path in submissions(folder, exercise) if path != private]
    if not paths:
        raise BadInput(f"There is no {SUFFIX} file to mark in “{folder}”. Choose the folder that holds them.")
    return task, grade(task, paths, progress, folder)


def _show_marks(
    context: CommandContext,
    exercise: Path,
    folder: Path,
    private: Path | None,
    result: tuple[Task, list[Grade]],
) -> None:
    task, grades = result
    title = quoted(task.exercise.title or exercise.stem)
    title += f" on the private rows of {quoted(private.name)}" if private else ""

    def mark_again(marks: MarksDialog) -> None:
        if rows := file_to_open(
            marks, "Choose rows that the students have not seen", exercise.parent, "Data files (*)"
        ):
            marks.close()
            _start(context, exercise, folder, rows)

    look_at, export = partial(_look_at, context, task, folder), partial(_export, folder, grades)
    MarksDialog(context.window, title, grades, look_at, export, mark_again).show()


def _look_at(context: CommandContext, task: Task, folder: Path, name: str) -> None:
    """Open a submission as a copy without a path, so that nothing is saved over it."""

    def read(_progress: Progress) -> Project:
        return as_marked(task, read_submission(task, folder / name))

    def show(project: Project) -> None:
        context.new_window().session.document.open(project, name=f"{name.removesuffix(SUFFIX)} (copy)")

    def fail(problem: str) -> None:
        for marks in context.window.findChildren(MarksDialog):
            marks.note.setText(f"{quoted(name)} cannot be opened. {problem}")

    context.session.jobs.start(f"Opening {name}", read, show, fail)


def _export(folder: Path, grades: list[Grade], marks: MarksDialog) -> None:
    if path := file_to_write(marks, "Export the marks", folder / "marks.csv", "CSV"):
        try:
            # A file's name need not be valid text.
            write_csv(path, [marks_csv(grades).encode(errors="backslashreplace").decode()])
        except BadInput as error:
            marks.note.setText(str(error))
        else:
            marks.note.setText(f"Saved {path}")
