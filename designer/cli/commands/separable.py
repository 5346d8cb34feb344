"""Say whether one straight line can separate two classes, and print the proof either way."""

import json
from argparse import ArgumentParser, Namespace

import numpy as np

from ....core.analysis.regions.separating_line import separate_data
from ....core.text import exact, short
from ..data_options import add_data_options, read_data
from ..progress import progress_bar


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a data file")
    parser.add_argument(
        "--class", dest="label", metavar="CLASS", help="set this class against all the others"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_data_options(parser)


def run(args: Namespace) -> None:
    data = read_data(args)
    with progress_bar("Separating") as progress:
        answer, names, rows = separate_data(data, args.label, progress)
    (target,) = data.having("target")
    labels, places = target.categories
    high = f"{target.name} = {labels[int(places[rows[answer.high.argmax()]])]}"
    if answer.weights is not None:
        report = {"separable": True, "weights": answer.weights.tolist(), "bias": answer.bias}
        lines = [f"Separable. With these weights, the sum is positive just where {high}."]
        lines += [f"  {name}: {exact(weight)}" for name, weight in zip(names, answer.weights, strict=True)]
        lines.append(f"  bias: {exact(answer.bias)}")
    else:
        assert answer.mix is not None and answer.point is not None
        mix = np.zeros(len(data))
        mix[rows] = answer.mix
        report = {"separable": False, "mix": mix.tolist(), "point": answer.point.tolist()}
        point = ", ".join(
            f"{name} = {short(at, 6)}" for name, at in zip(names, answer.point.tolist(), strict=True)
        )
        lines = [f"Not separable. Both classes mix to the point {point}."]
        for title, side in ((f"Rows with {high}:", answer.high), ("The other rows:", ~answer.high)):
            shares = rows[side & (answer.mix > 0)].tolist()
            lines += [title, *(f"  {short(mix.item(row), 6)} × {data.place(row)}" for row in shares)]
    if skipped := len(data) - len(rows):
        lines.append(f"Rows skipped for a missing value: {skipped:,}.")
    print(json.dumps(report | {"inputs": names}) if args.json else "\n".join(lines))
