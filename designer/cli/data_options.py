"""The options that every command with a data file shares."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from typing import cast, get_args

from ...core.data.column import ColumnType
from ...core.data.dataset import Dataset
from ...core.data.dates import DATE_ORDERS
from ...core.data.pixels.columns import with_pixels
from ...core.data.roles import choose
from ...core.data.summary import describe_ignored
from ...core.data.tables import ReadOptions, Table, open_table
from .options import picture_size
from .progress import print_notes, progress_bar


def add_data_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the data", "COL is a column's name, or its number from 1.")
    add = group.add_argument
    for option, text in (
        ("--target", "a column to predict"),
        ("--ignore", "a column to leave out"),
        ("--use", "a column to keep, although it looks like an id or a copy of the target"),
    ):
        add(option, action="append", default=[], metavar="COL", help=f"{text}; may repeat")
    add("--task", choices=["classes", "numbers"], help="what the targets hold")
    text = "read a column as a number, category or date; may repeat"
    add("--as", action="append", default=[], dest="types", type=_column_type, metavar="COL=TYPE", help=text)
    text = "read the inputs as a picture of this height and width, row by row, such as 8x8"
    add("--picture", type=picture_size, metavar="SIZE", help=text)
    add("--header", type=_line, metavar="LINE", help="the line that names the columns; 0 for none")
    add("--decimal", type=_mark, metavar="MARK", help="the decimal mark: point or comma")
    add("--dates", choices=DATE_ORDERS, help="the order of day, month and year in 01/02/2024")
    add("--encoding", metavar="NAME", help="the file's encoding, such as cp1251")
    add("--sheet", help="a workbook's sheet, by name or by number from 1")


def _column_type(text: str) -> tuple[str, ColumnType]:
    name, _, kind = text.rpartition("=")
    if not name or kind.strip().lower() not in get_args(ColumnType):
        raise ArgumentTypeError("write a column, = and then number, category or date, as in rooms=category")
    return name, cast(ColumnType, kind.strip().lower())


def _line(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a line's number from 1, or 0 for no header")
    return int(text)


def _mark(text: str) -> str:
    if (mark := {"point": ".", "dot": ".", "comma": ","}.get(text.lower(), text)) not in (".", ","):
        raise ArgumentTypeError("the decimal mark is . or , (or the word point or comma)")
    return mark


def open_data(args: Namespace, expected: Mapping[str, ColumnType] | None = None) -> Table:
    """Read the file `args.data`. `expected` gives the types that a network was built for."""
    options = ReadOptions(
        args.sheet, args.header, args.decimal, args.encoding, args.dates, dict(args.types), expected or {}
    )
    with progress_bar("Reading") as progress:
        return open_table(args.data, options, progress)


def chosen(data: Dataset, args: Namespace, default_target: bool = True) -> Dataset:
    """Give the columns their roles. Turn `default_target` off when `bind` comes next."""
    data = choose(data, args.target, args.ignore, args.task, default_target, args.use)
    return with_pixels(data, args.picture) if args.picture and default_target else data


def read_data(
    args: Namespace, default_target: bool = True, expected: Mapping[str, ColumnType] | None = None
) -> Dataset:
    """Read the file `args.data`, give its columns their roles, and say what was left out."""
    table = open_data(args, expected)
    data = chosen(table.data, args, default_target)
    print_notes(*table.warnings, *(describe_ignored(data) if default_target else ()))
    return data
