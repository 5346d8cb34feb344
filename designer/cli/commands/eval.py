"""Print a network's outputs as CSV, with a line for each row of a data file."""

import sys
from argparse import ArgumentParser, Namespace

from ....core import BadInput
from ....core.errors import no_progress
from ....core.predicting import Predictions
from ..data_options import add_data_options, chosen, open_data
from ..options import add_network, add_winner, read_network
from ..progress import print_notes, progress_bar


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    add_winner(parser)
    parser.add_argument("data", metavar="DATA", help="a table with a column for each input")
    parser.add_argument("--all", action="store_true", help="print every node's value")
    parser.add_argument("--classes", action="store_true", help="add the predicted class")
    parser.add_argument("--keep", action="store_true", help="put the file's own columns first, as typed")
    add_data_options(parser)


def run(args: Namespace) -> None:
    project = read_network(args)
    table = open_data(args, project.network)
    data, keep = chosen(table.data, args, False), table if args.keep else None
    predictions = Predictions(project, data, keep=keep, classes=args.classes, every_node=args.all)
    if args.classes and not predictions.class_columns:
        raise BadInput("This network predicts numbers, so it has no classes. Leave out --classes.")
    print_notes(*table.warnings, *predictions.notes)
    with progress_bar("Evaluating") as progress:
        # On a terminal, the bar would land among the rows.
        sys.stdout.writelines(predictions.csv(no_progress if sys.stdout.isatty() else progress))
