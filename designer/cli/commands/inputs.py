"""Rank a network's inputs by how much its score depends on them, or print their profiles."""

import json
import sys
from argparse import ArgumentParser, Namespace

from ....core import BadInput
from ....core.analysis.inputs.importance import rank_inputs
from ....core.analysis.inputs.profiles import input_profiles
from ....core.text import csv_text
from ..data_options import add_data_options
from ..options import add_network, read_network
from ..progress import print_notes, progress_bar
from ..project_data import with_data


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument("data", metavar="DATA", nargs="?", help="rows to use instead of the project's own")
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print the ranking as JSON")
    forms.add_argument("--profiles", action="store_true", help="print the outputs as each input varies")
    add_data_options(parser)


def run(args: Namespace) -> None:
    project = read_network(args)
    project = with_data(project, args) if args.data else project
    network, samples = project.network, None if project.data is None else project.samples()
    if not (len(network.inputs) and len(network.outputs)):
        raise BadInput("The network needs inputs and an output. Add them first.")
    if args.profiles:
        lines: list[list[str | float]] = [["input", "value", *network.names(network.outputs)]]
        for column, steps, outputs in input_profiles(network, samples):
            for value, row in zip(column.labels or steps.tolist(), outputs.tolist(), strict=True):
                lines.append([column.name, value, *row])
        sys.stdout.write(csv_text(lines))
        return
    with progress_bar("Ranking") as progress:
        ranking = rank_inputs(network, samples, project.training.loss, progress)
    drops = dict(zip((column.name for column in ranking.columns), ranking.drops.tolist(), strict=True))
    if args.json:
        print(json.dumps({"measure": ranking.measure, "part": ranking.part or None, "importance": drops}))
    else:
        print_notes(f"Importance is the {ranking.meaning}.")
        sys.stdout.write(csv_text([["input", "importance"], *drops.items()]))
