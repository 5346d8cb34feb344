"""Show how a data file is read: its columns and their roles, its classes, and the rows that are skipped."""

import json
from argparse import ArgumentParser, Namespace

from ....core.data.pixels.columns import pixels_of
from ....core.data.summary import describe_column, describe_skipped, require_rows, summarize
from ....core.errors import listed, quoted
from ....core.text import counted
from ..data_options import add_data_options, chosen, open_data

_MAX_CLASSES_SHOWN = 30


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="FILE",
        help="CSV, TSV, text, xlsx, ARFF, SNNS or FANN patterns, or a folder of images",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_data_options(parser)


def run(args: Namespace) -> None:
    table = open_data(args)
    data = chosen(table.data, args)
    summary = summarize(data)
    require_rows(data, summary)
    if args.json:
        counts = {"rows": len(summary.rows), "skipped": len(summary.skipped)}
        print(json.dumps(summary._asdict() | counts))
        return
    print(f"{data.source}: {'; '.join(table.notes)}")
    if len(table.sheets) > 1:
        print(f"Sheets: {listed(table.sheets)}")
    print(f"{counted(len(summary.rows), 'row')} used. {describe_skipped(data, summary)}\n")
    width = min(max(len(column.name) for column in data.columns), 40)
    pixels = pixels_of(data)
    for number, column in enumerate(data.columns, 1):
        if (
            column.pixel
            and column.role != "ignored"
            and len(pixels) > 3
            and column not in (pixels[0], pixels[-1])
        ):
            if column is pixels[1]:
                print(f"{'…':>4}  {len(pixels) - 2:,} more pixels")
            continue
        holds = column.reason or describe_column(column)
        print(f"{number:>4}  {column.name:<{width}}  {column.role:<7}  {column.type:<8}  {holds}")
    if summary.classes:
        print()
        for label, count in list(summary.classes.items())[:_MAX_CLASSES_SHOWN]:
            print(f"{count:>9,}  {quoted(label)}")
        if len(summary.classes) > _MAX_CLASSES_SHOWN:
            print(f"and {len(summary.classes) - _MAX_CLASSES_SHOWN:,} more")
