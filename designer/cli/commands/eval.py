"""Print a network's outputs as CSV, with a line for each row of a data file."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

import numpy as np

from ....core import BadInput, Project, evaluate, load
from ....core.compute.answers import Reading, reading
from ....core.data.binding import bind
from ....core.data.column import Column
from ....core.data.predictions import csv_lines, predicted_classes
from ....core.data.samples import matrix
from ....core.network.edits import Namer
from ....core.text import csv_text
from ..data_options import add_data_options, read_data
from ..progress import progress_bar

_VALUES_AT_ONCE = 2_000_000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a .ndraft file")
    parser.add_argument("data", metavar="DATA", help="a table with a column for each input")
    parser.add_argument("--all", action="store_true", help="print every node's value")
    parser.add_argument("--classes", action="store_true", help="add the predicted class")
    add_data_options(parser)


def run(args: Namespace) -> None:
    project = load(args.network)
    if not len(project.network.outputs) and (args.classes or not args.all or not project.network.nodes):
        raise BadInput("The network has no output. Add one, or print the other nodes with --all.")
    network, data = bind(project.network, read_data(args, default_target=False), outputs=False)
    inputs = matrix(network, network.inputs, data)
    nodes = np.arange(len(network.nodes)) if args.all else network.outputs
    header, classes = network.names(nodes), []
    if args.classes:
        classes = predicted_classes(network, inputs, _reading(project))
        if not classes:
            raise BadInput("This network predicts numbers, so it has no classes. Leave out --classes.")
        namer = Namer(network.nodes[index] for index in nodes)
        header += [namer.like("class" if len(classes) == 1 else f"{c.name} class") for c in classes]

    sys.stdout.write(csv_text([header]))
    step = max(_VALUES_AT_ONCE // len(header), 1)
    with progress_bar("Evaluating") as progress:
        for start in range(0, len(inputs), step):
            rows = slice(start, start + step)
            columns = [Column("", values) for values in evaluate(network, inputs[rows], nodes).T]
            columns += [Column("", column.values[rows], column.labels) for column in classes]
            sys.stdout.writelines(csv_lines(columns))
            if not sys.stdout.isatty():  # the bar would land among the rows
                progress(min(rows.stop / len(inputs), 1))


def _reading(project: Project) -> Reading:
    """Thresholds and class numbers come from the project's own data, never from the rows asked about."""
    with suppress(BadInput):
        return project.samples().reading(project.network, project.training.loss)
    return reading(project.network, None, project.training.loss)
