"""Marking a class's files, each on its own, and the table of their marks."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import thread_time
from typing import NamedTuple

import numpy as np

from ..data.column import ColumnType
from ..data.pixels.columns import shape_of
from ..data.reading.options import GUESS_ALL, ReadOptions
from ..data.tables import Table, open_table, read_table
from ..data.truth import truth_rows
from ..errors import BadInput, Cancelled, Progress, no_progress
from ..files import FilePath, about, read_bytes
from ..formats.project_file import SUFFIX, load, loads
from ..network import Network
from ..network.layers import parameter_counts
from ..project import Project
from ..settings import Settings
from ..text import csv_text, decode
from ..training.measures import finite_or_none
from .handout import exercise_of
from .marking import mark
from .task import Task

MAX_SECONDS = 30.0
"""Of the processor's time, for running one submission on all the rows."""
_MAX_BYTES = 100_000_000
"""Room for the largest network, beside a copy of the task's data."""
_BYTES_PER_CELL = 40
_SYSTEM_FILES = (".ds_store", "thumbs.db", "desktop.ini")


class Grade(NamedTuple):
    file: str
    passed: bool
    correct: int | None
    """None when the targets are numbers."""
    total: int
    problem: str
    loss: float | None = None
    hidden: int | None = None
    """Hidden neurons."""
    parameters: int | None = None


def read_task(path: FilePath) -> Task:
    """Read an exercise, or any project or file that has data, all of whose rows must then be right."""
    is_project = Path(path).suffix.lower() == SUFFIX
    project = load(path) if is_project else Project(data=read_table(path))
    with about(path, "mark by"):
        return Task(exercise_of(project), project.data)


def with_private_rows(
    task: Task,
    path: FilePath,
    options: ReadOptions = GUESS_ALL,
    read: Callable[[FilePath, ReadOptions], Table] = open_table,
) -> Task:
    """Mark by the rows of a project, or of what `read` opens, in place of those that the students have."""
    if Path(path).suffix.lower() == SUFFIX:
        private = load(path).data
    else:
        types: dict[str, ColumnType] = {column.name: column.type for column in task.data.having("input")}
        private = read(path, replace(options, expected=types, picture=shape_of(task.data))).data
    with about(path, "mark by"):
        if private is None:
            raise BadInput("It has no data.")
        return task.on_rows(private)


def submissions(folder: Path, but: Path | None = None) -> list[Path]:
    """List all that was handed in, in `folder` and the folders below it, but not the task's own file.

    What cannot be marked is listed too, such as an archive or an empty folder, so that nobody is missed.
    """
    with about(folder):
        found, waiting = [], list(folder.iterdir())
    task = but and os.path.realpath(but)
    while waiting:
        path = waiting.pop()
        if path.name.startswith("._") or path.name.lower() in _SYSTEM_FILES:
            continue
        link, inside = os.path.islink(path), []  # noqa: PTH114
        with suppress(OSError):
            inside = [] if link else list(path.iterdir())
        waiting += inside
        hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not inside and (path.suffix.lower() == SUFFIX or not hidden):
            found += [path] if link or os.path.realpath(path) != task else []
    return sorted(found, key=lambda path: str(path).casefold())


def read_submission(task: Task, path: FilePath) -> Network:
    """Read its network alone. The message of `BadInput` leaves the file's name to the table."""
    path, most = Path(path), _MAX_BYTES + _BYTES_PER_CELL * len(task.data) * len(task.data.columns)
    try:
        size = path.stat().st_size
        if path.is_dir():
            raise BadInput("It is a folder that is empty, cannot be read, or is only a link.")
        if not path.is_file():  # reading a pipe could wait for ever
            raise BadInput("It is a device, and not a file.")
        if path.suffix.lower() != SUFFIX:  # a project may have been renamed on its way
            with path.open("rb") as file:
                if b'"neurodraft"' not in file.read(4096):
                    raise BadInput(f"It was not marked, because it is not a {SUFFIX} file.")
        if size > most:
            raise BadInput(f"It has {size:,} bytes, and the limit for a submission is {most:,}.")
        return loads(decode(read_bytes(path))).network
    except OSError as error:
        raise BadInput(f"It cannot be read: {error.strerror or error}.") from None


def grade(
    task: Task, paths: Sequence[FilePath], progress: Progress = no_progress, within: Path | None = None
) -> list[Grade]:
    """Grade each path, and name it as it was given, or relative to `within`."""
    grades: list[Grade] = []
    nothing_right = None if task.exercise.share is None else 0
    for path in paths:
        name = str(Path(path).relative_to(within) if within else path)
        progress(len(grades) / len(paths))
        try:
            network = read_submission(task, path)
            watch = _timed(lambda share: progress((len(grades) + share) / len(paths)))
            result = mark(task, network, watch, with_loss=True)
        except Cancelled:
            raise
        except Exception as error:  # whatever one file does, such as exhausting memory, the rest are marked
            problem = str(error) if isinstance(error, BadInput) else f"Marking it failed: {error!r}."
            grades.append(Grade(name, False, nothing_right, len(task.rows), problem))
        else:
            correct = nothing_right if result.correct is None else result.correct
            loss = finite_or_none(result.loss)
            size = (len(network.structure.hidden_neurons), sum(parameter_counts(network)))
            grades.append(Grade(name, result.passed, correct, result.total, result.problem, loss, *size))
    return grades


def _timed(progress: Progress) -> Progress:
    """Give up once it is clear that the time will not be enough. Time spent paused does not count."""
    began = thread_time()

    def watch(share: float) -> None:
        progress(share)
        spent = thread_time() - began
        if share and spent > MAX_SECONDS / 10 and spent > MAX_SECONDS * share:
            raise BadInput(f"It is too slow: running it on every row would take over {MAX_SECONDS:g} s.")

    return watch


def marks_csv(grades: Sequence[Grade]) -> str:
    rows = [grade._replace(passed="yes" if grade.passed else "no") for grade in grades]
    return csv_text([Grade._fields, *rows])


def as_marked(task: Task, network: Network) -> Project:
    """Join a submission's network to the teacher's data and rules, to show why it has its mark."""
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
