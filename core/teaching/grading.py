"""Marking a class's files, each on its own, and the table of their marks."""

from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np

from ..data.tables import read_table
from ..data.truth import truth_rows
from ..errors import BadInput, Cancelled, Progress, no_progress
from ..files import FilePath, about, read_bytes
from ..formats.project_file import SUFFIX, load, loads
from ..network import Network
from ..project import Project
from ..settings import Settings
from ..text import csv_text, decode
from .marking import mark
from .setting import exercise_of
from .task import Task

MOST_SECONDS = 30.0
"""For running one submission on all the rows."""
_MOST_BYTES = 100_000_000
"""Room for the largest network, beside a copy of the task's data."""
_BYTES_PER_CELL = 40


class Grade(NamedTuple):
    file: str
    passed: bool
    correct: int | None
    """None when the targets are numbers."""
    total: int
    problem: str


def read_task(path: FilePath) -> Task:
    """From an exercise, or from any project or file that has data, all of whose rows must then be right."""
    is_project = Path(path).suffix.lower() == SUFFIX
    project = load(path) if is_project else Project(data=read_table(path))
    with about(path, "mark by"):
        return Task(exercise_of(project), project.data)


def submissions(folder: Path, but: Path | None = None) -> list[Path]:
    """The projects in a folder and in those below it, as a course's website unpacks them, in order."""
    with about(folder):
        found = [
            path
            for path in folder.rglob("*")
            if path.suffix.lower() == SUFFIX and not path.name.startswith("._") and not path.is_dir()
        ]
        skipped = but and but.resolve()
        return sorted((path for path in found if path.resolve() != skipped), key=lambda p: str(p).casefold())


def read_submission(task: Task, path: FilePath) -> Network:
    """Its network alone. The message of `BadInput` leaves the file's name to the table."""
    most = _MOST_BYTES + _BYTES_PER_CELL * len(task.data) * len(task.data.columns)
    try:
        size = Path(path).stat().st_size
        if not Path(path).is_file():  # reading a pipe could wait for ever
            raise BadInput("It is a folder or a device, and not a file.")
        if size > most:
            raise BadInput(f"It has {size:,} bytes, and the limit for a submission is {most:,}.")
        return loads(decode(read_bytes(path))).network
    except OSError as error:
        raise BadInput(f"It cannot be read: {error.strerror or error}.") from None


def grade(
    task: Task, paths: Sequence[FilePath], progress: Progress = no_progress, within: Path | None = None
) -> list[Grade]:
    """A grade for each path, named as it was given, or relative to `within`."""
    grades: list[Grade] = []
    nothing_right = None if task.exercise.share is None else 0
    for path in paths:
        name = str(Path(path).relative_to(within) if within else path)
        progress(len(grades) / len(paths))
        try:
            network = read_submission(task, path)
            result = mark(task, network, _timed(lambda share: progress((len(grades) + share) / len(paths))))
        except Cancelled:
            raise
        except Exception as error:  # whatever one file does, such as exhausting memory, the rest are marked
            problem = str(error) if isinstance(error, BadInput) else f"Marking it failed: {error!r}."
            grades.append(Grade(name, False, nothing_right, len(task.rows), problem))
        else:
            correct = nothing_right if result.correct is None else result.correct
            grades.append(Grade(name, result.passed, correct, result.total, result.problem))
    return grades


def _timed(progress: Progress) -> Progress:
    """Gives up as soon as it is clear that the time will not be enough."""
    began = monotonic()

    def watch(share: float) -> None:
        progress(share)
        spent = monotonic() - began
        if share and spent > MOST_SECONDS / 10 and spent > MOST_SECONDS * share:
            raise BadInput(f"It is too slow: running it on every row would take over {MOST_SECONDS:g} s.")

    return watch


def marks_csv(grades: Sequence[Grade]) -> str:
    rows = [grade._replace(passed="yes" if grade.passed else "no") for grade in grades]
    return csv_text([Grade._fields, *rows])


def as_marked(task: Task, network: Network) -> Project:
    """A submission's network with the teacher's data and rules, to see why it has its mark."""
    exercise = task.exercise.but(answer=True)
    project = Project(network, task.data, Settings(loss=exercise.loss), exercise)
    try:
        network, samples = task.fit(network)
    except BadInput:
        return project
    project = project.but(network=network)
    read = [network.nodes[index].column for index in [*network.inputs, *network.outputs]]
    if task.truth_table and read == list(task.data.by_name):
        signed = bool((samples.inputs < 0).any())
        if np.array_equal(samples.inputs, truth_rows(len(network.inputs), signed)):
            return project.but(signed=signed).with_targets(samples.targets)
    return project
