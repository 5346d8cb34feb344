"""Write rows from a generator or from a formula as CSV. A formula's variables are the inputs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....core import BadInput
from ....core.data.dataset import Dataset
from ....core.data.generators import GENERATORS, make_data, recipe_for
from ....core.data.predictions import csv_lines
from ....core.data.sequences import USUAL_WINDOW, windows
from ....core.data.tables import open_table
from ....core.files import check_writable, write_bytes
from ....core.text import counted, csv_text
from ..options import add_output, number, picture_size
from ..progress import print_notes

_SETTINGS = sorted(
    {generator.option.name for generator in GENERATORS.values() if generator.option} - {"side"} | {"steps"}
)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        metavar="FORMULA|NAME",
        help=f'a formula such as "sin(x)", or one of: {", ".join(GENERATORS)}, windows',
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
        add(f"--{name}", metavar="N", type=int, help=f"the {name}, for a generator that has this setting")
    add("--from", dest="table", metavar="DATA", help="for windows: the table that holds the series")
    add("--column", metavar="COL", help="for windows: the series (default: the last column of numbers)")


def _windows(args: Namespace) -> Dataset:
    if args.table is None:
        raise BadInput("Windows are cut from a table. Name it with --from, as in --from temperatures.csv.")
    others = (name for name in ("rows", "range", "noise", "seed", "picture", *_SETTINGS) if name != "steps")
    if given := [f"--{name}" for name in others if getattr(args, name)]:
        raise BadInput(f"Windows take --from, --column and --steps, but not {given[0]}.")
    table = open_table(args.table)
    if Path(args.output).exists() and Path(args.output).samefile(args.table):
        raise BadInput("The windows would replace the table that they are cut from. Give -o another name.")
    print_notes(*table.warnings)
    return windows(table.data, args.column, USUAL_WINDOW if args.steps is None else args.steps)


def _generated(args: Namespace) -> Dataset:
    if args.table or args.column:
        raise BadInput("--from and --column are for windows.")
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
    return make_data(recipe)


def run(args: Namespace) -> None:
    check_writable(args.output)
    if (suffix := Path(args.output).suffix.lower()) in (".ndraft", ".xlsx", ".arff"):
        raise BadInput(f"This command writes CSV, not a {suffix} file. Give -o a name that ends in .csv.")
    data = _windows(args) if args.source.strip().lower() == "windows" else _generated(args)
    write_bytes(args.output, (csv_text([data.by_name]) + "".join(csv_lines(data.columns))).encode())
    names = list(data.by_name)
    shown = names if len(names) <= 20 else [*names[:2], "…", *names[-2:]]
    print(f"{args.output}: {counted(len(data), 'row')} of {', '.join(shown)}")
