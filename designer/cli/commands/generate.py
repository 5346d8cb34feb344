"""Write rows from a generator or from a formula as CSV. A formula's variables are the inputs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....core import BadInput
from ....core.data.generators import GENERATORS, make_data, recipe_for
from ....core.data.predictions import csv_lines
from ....core.files import check_writable, write_bytes
from ....core.text import counted, csv_text
from ..options import add_output, number, picture_size

_SETTINGS = sorted(
    {generator.option.name for generator in GENERATORS.values() if generator.option} - {"side"}
)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        metavar="FORMULA|NAME",
        help=f'a formula such as "sin(x)", or one of: {", ".join(GENERATORS)}',
    )
    add_output(parser, "FILE", "the CSV file to write")
    add("--rows", metavar="N", type=int, help="how many rows")
    add(
        "--range", nargs=2, metavar=("LOW", "HIGH"), type=number, help="of a formula's inputs (default: -1 1)"
    )
    add("--noise", metavar="S", type=number, default=0.0, help="how much to blur the rows (default: 0)")
    add("--seed", metavar="N", type=int, default=0, help="for the points and the noise (default: 0)")
    add("--picture", metavar="SIZE", type=picture_size, help="of digits, from 8x8 (the default) to 28x28")
    for name in _SETTINGS:
        add(
            f"--{name}", metavar="N", type=int, help=f"how many {name}, for a generator that has this setting"
        )


def run(args: Namespace) -> None:
    check_writable(args.output)
    if (suffix := Path(args.output).suffix.lower()) in (".ndraft", ".xlsx", ".arff"):
        raise BadInput(f"This command writes CSV, not a {suffix} file. Give -o a name that ends in .csv.")
    settings = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    if shape := args.picture:
        if shape.size != shape.width**2 or shape.height != shape.width:
            raise BadInput(f"Generated pictures are square and grey, such as 28x28, and not {shape}.")
        settings["side"] = shape.width
    recipe = recipe_for(args.source, **settings).but(rows=args.rows, noise=args.noise, seed=args.seed)
    if args.range:
        if recipe.name:
            raise BadInput(f"--range is for formulas. The data set {recipe.name} has its own range.")
        recipe = recipe.but(span=tuple(args.range))
    data = make_data(recipe)
    write_bytes(args.output, (csv_text([data.by_name]) + "".join(csv_lines(data.columns))).encode())
    names = list(data.by_name)
    shown = names if len(names) <= 20 else [*names[:2], "…", *names[-2:]]
    print(f"{args.output}: {counted(len(data), 'row')} of {', '.join(shown)}")
