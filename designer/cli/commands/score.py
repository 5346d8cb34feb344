"""Score a network on every row of a data file."""

import json
from argparse import ArgumentParser, Namespace

from ....core.data.learnt import RowMatcher
from ....core.engine.undefined import check_defined
from ....core.training.defaults import resolve
from ....core.training.measures import as_table, measure
from ....core.training.obstacles import require_targets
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
    require_targets(project, samples)
    check_defined(project.network, samples.inputs, samples.rows)
    note_gaps(project, samples, split=False)
    if project.data and (
        learnt := RowMatcher(project.network, project.data).find(project.learnt)[samples.rows].sum()
    ):
        note = f"The network has learnt {learnt:,} of these {len(samples):,} rows. Expect less on new rows."
        print_notes(note)
    with progress_bar("Scoring") as progress:
        measures = measure(project.network, samples, resolve(project, samples).loss, progress)
    print(json.dumps(measures.as_json()) if args.json else as_table({"all": measures}))
