"""Mark submissions against an exercise or a data file, and print a CSV row for each."""

import os
import sys
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from ....core import BadInput, load
from ....core.exercise import Exercise
from ....core.files import about, expand_wildcards
from ....core.formats.project_file import SUFFIX
from ....core.teaching.grading import grade, marks_csv, submissions, with_private_rows
from ....core.teaching.handout import exercise_of
from ....core.teaching.task import Task
from ...data.image_files import open_file_or_folder
from ..data_options import add_data_options, read_data, read_options
from ..options import number
from ..progress import progress_bar


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="TASK", help="an exercise, or a data file")
    parser.add_argument("files", metavar="FILE", nargs="+", help="a submission, or a folder of them")
    parser.add_argument("--max-hidden", type=int, metavar="N", help="the most hidden neurons")
    parser.add_argument("--max-loss", type=number, metavar="L", help="the highest loss that passes")
    text = "mark on these private rows, or on a folder of images, by the task's rules"
    parser.add_argument("--data", dest="private", metavar="FILE", help=text)
    add_data_options(parser)


def run(args: Namespace) -> None:
    task, files = _task(args), []
    if args.private:
        task = with_private_rows(task, args.private, read_options(args), open_file_or_folder)
    for name in chain.from_iterable(map(expand_wildcards, args.files)):
        found = submissions(Path(name), Path(args.data)) if os.path.isdir(name) else []  # noqa: PTH112
        files += found or [name]
    with progress_bar("Marking") as progress:
        grades = grade(task, files, progress)
    sys.stdout.write(marks_csv(grades))


def _task(args: Namespace) -> Task:
    if args.data.lower().endswith(SUFFIX):
        if args.target or args.ignore or args.task or (args.sheet and not args.private):
            raise BadInput(
                "An exercise fixes its own columns. Leave out the options for reading a data file."
            )
        project = load(args.data)
        exercise, data = exercise_of(project), project.data
    else:
        exercise, data = Exercise(), read_data(args)
    if args.max_hidden is not None:
        exercise = exercise.but(most_hidden=args.max_hidden)
    if args.max_loss is not None:
        exercise = exercise.but(most_loss=args.max_loss)
    exercise.check()
    with about(args.data, "mark by"):
        return Task(exercise, data)
