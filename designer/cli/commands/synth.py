"""Build a step network with whole-number weights from a Boolean formula or a truth table."""

import os
import re
from argparse import ArgumentParser, Namespace

from ....core import BadInput, save
from ....core.analysis.logic.boolean_task import task_of_data, task_of_formula
from ....core.analysis.logic.synthesis import SECONDS, synthesize
from ..data_options import add_data_options, read_data
from ..options import add_output, check_output, number
from ..progress import progress_bar


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="FORMULA|DATA", help="such as 'a and not b', or a truth table's file")
    add_output(parser, "NET")
    text = "how long to search for fewer hidden neurons"
    parser.add_argument("--seconds", type=number, default=SECONDS, metavar="S", help=text)
    add_data_options(parser)


def run(args: Namespace) -> None:
    check_output(args)
    # A missing file should be reported as one, and no formula ends in an extension.
    names_file = re.fullmatch(r"[^()]*\.[A-Za-z]{3,4}", args.data[-256:])
    if names_file or (os.path.exists(args.data) and not os.path.isdir(args.data)):  # noqa: PTH110, PTH112
        task = task_of_data(read_data(args))
    elif args.target or args.ignore:
        raise BadInput("--target and --ignore choose among a file's columns, and there is no such file.")
    else:
        task = task_of_formula(args.data)
    with progress_bar("Searching") as progress:
        result = synthesize(task, args.seconds, progress)
    save(result.project, args.output)
    print(result.summary)
