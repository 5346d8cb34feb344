"""Score a network on every row of a data file."""

import json
from argparse import ArgumentParser, Namespace

from ....core.training.evaluating import measure_all
from ....core.training.measures import as_table
from ..data_options import add_data_options
from ..options import add_network, add_winner, read_network
from ..progress import print_notes, progress_bar
from ..project_data import note_gaps, with_data


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    add_winner(parser)
    parser.add_argument("data", metavar="DATA", help="a data file with targets")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_data_options(parser)


def run(args: Namespace) -> None:
    project = with_data(read_network(args), args)
    samples = project.samples()
    with progress_bar("Scoring") as progress:
        measures, warning = measure_all(project, samples, progress)
    note_gaps(project, samples, split=False)
    print_notes(warning)
    print(json.dumps(measures.as_json()) if args.json else as_table({"all": measures}))
