"""Print a network's truth table as CSV: the inputs, then the outputs."""

import sys
from argparse import ArgumentParser, Namespace

import numpy as np

from ....core import evaluate
from ....core.data.truth import check_size, truth_rows
from ....core.engine.undefined import check_defined
from ....core.text import csv_text
from ..options import add_network, read_network


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument("--signed", action="store_true", help="inputs of ±1, whatever the project has saved")


def run(args: Namespace) -> None:
    project = read_network(args)
    network = project.network
    check_size(network)
    rows = truth_rows(len(network.inputs), args.signed or project.signed)
    check_defined(network, rows)
    header = network.names(network.inputs) + network.names(network.outputs)
    sys.stdout.write(csv_text([header, *np.hstack([rows, evaluate(network, rows)]).tolist()]))
