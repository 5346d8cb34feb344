"""Print the exact pieces of a piecewise-linear network: polygons, and each output's formula on them."""

import json
from argparse import ArgumentParser, Namespace

import numpy as np

from ....core import BadInput
from ....core.analysis.regions.pieces import formula_text, pieces
from ....core.errors import listed, quoted, unknown
from ....core.text import counted, parse_number, short
from ..options import add_network, number, read_network
from ..progress import progress_bar

_MAX_PIECES = 200_000


def configure(parser: ArgumentParser) -> None:
    add, corners = parser.add_argument, ("X0", "X1", "Y0", "Y1")
    add_network(parser)
    add("--box", nargs=4, type=number, required=True, metavar=corners, help="the part of the plane to tile")
    add("--axes", nargs=2, metavar=("X", "Y"), help="the two inputs, when there are more")
    add("--hold", action="append", default=[], metavar="NAME=VALUE", help="another input's value (default 0)")
    add("--json", action="store_true", help="print JSON, at full precision")


def run(args: Namespace) -> None:
    network = read_network(args).network
    inputs, outputs = network.names(network.inputs), network.names(network.outputs)
    if len(inputs) < 2 or (len(inputs) > 2 and not args.axes):
        advice = " Choose two with --axes X Y." * (len(inputs) > 2)
        raise BadInput(
            f"Regions need two inputs, and the network has {len(inputs)}: {listed(inputs)}.{advice}"
        )

    def place(name: str) -> int:
        if name not in inputs:
            raise BadInput(unknown("input", name, inputs))
        return inputs.index(name)

    axes, probe = args.axes or inputs, np.zeros(len(inputs))
    for held in args.hold:
        name, equals, value = held.rpartition("=")
        if not equals or name in axes:
            raise BadInput(f"--hold takes NAME=VALUE for an input that is no axis, not {quoted(held)}.")
        probe[place(name)] = parse_number(value)
    with progress_bar("Cutting") as progress:
        plane = [place(name) for name in axes]
        found = pieces(network, args.box, axes=plane, probe=probe, most=_MAX_PIECES, progress=progress)
    listing = [
        {"polygon": corners.tolist(), "outputs": dict(zip(outputs, formulas, strict=True))}
        for corners, formulas in zip(found.polygons.corners(), found.formulas.tolist(), strict=True)
    ]
    if args.json:
        print("[" + ",\n ".join(map(json.dumps, listing)) + "]")
        return
    print(counted(len(listing), "piece"))
    for piece in listing:
        print("\n" + " ".join(f"({short(x, 6)}, {short(y, 6)})" for x, y in piece["polygon"]))
        for name, formula in piece["outputs"].items():
            print(f"  {name} = {formula_text(formula, axes[0], axes[1], 6)}")
