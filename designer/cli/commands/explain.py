"""Work one update in numbers: a row's forward pass, loss and gradients, and then the new weights."""

from argparse import ArgumentParser, Namespace

from ....core import latex
from ....core.analysis.working.notation import USUAL_DIGITS, check_digits
from ....core.analysis.working.sheet import sheet_for_row
from ....core.analysis.working.writing import MAX_STEPS, STYLES, written
from ....core.errors import BadInput, Unsuccessful
from ..data_options import add_data_options
from ..options import add_network, read_network
from ..progress import print_notes
from ..project_data import with_data
from ..training_options import add_training_options, with_training_options


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_network(parser)
    add("data", metavar="DATA", help="a data file")
    add("--row", type=int, default=1, metavar="N", help="the row to work, counted from 1 (default: 1)")
    add("--digits", type=int, default=USUAL_DIGITS, metavar="N", help="decimal places (default: %(default)s)")
    add("--format", choices=list(STYLES), default="markdown", help="latex is a whole document")
    add("--all", action="store_true", help=f"print every step, even when there are over {MAX_STEPS:,}")
    add_training_options(parser)
    add_data_options(parser)


def run(args: Namespace) -> None:
    check_digits(args.digits)
    project = with_training_options(read_network(args), args)
    project = with_data(project, args)
    sheet = sheet_for_row(project, args.row, args.digits)
    if args.epochs not in (None, 1):
        print_notes("The working is for one update, so --epochs has no effect.")
    if args.format == "latex":
        print(f"\\documentclass{{article}}\n{latex.PACKAGES}\n\\begin{{document}}")
    for paragraph in written(sheet, args.format, unabridged=args.all):
        print(paragraph, end="\n\n")
    if args.format == "latex":
        print("\\end{document}")
    if sheet.obstacle:
        raise (Unsuccessful if sheet.obstacle.kind == "overflow" else BadInput)(sheet.obstacle.message)
