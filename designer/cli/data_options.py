"""The options that every command with a data file shares."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Literal, cast, get_args

from ...core.data.binding import expected_types
from ...core.data.column import ColumnType
from ...core.data.dataset import Dataset
from ...core.data.dates import DATE_ORDERS
from ...core.data.pixels.columns import with_pixels
from ...core.data.roles import choose, for_encoder
from ...core.data.summary import describe_ignored
from ...core.data.tables import ReadOptions, Table
from ...core.network import Network
from ...core.network.pictures import PictureShape, picture_shape
from ..data.image_files import open_file_or_folder
from .options import picture_size
from .progress import print_notes, progress_bar


def add_data_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the data", "COL is a column's name, or its number from 1.")
    add = group.add_argument
    for option, text in (
        ("--target", "a column to predict"),
        ("--ignore", "a column to leave out"),
        ("--use", "a column to keep as an input, although it is a target or looks like an id"),
    ):
        add(option, action="append", default=[], metavar="COL", help=f"{text}; may repeat")
    add("--task", choices=["classes", "numbers"], help="what the targets hold")
    text = "read a column as a number, category or date; may repeat"
    add("--as", action="append", default=[], dest="types", type=_column_type, metavar="COL=TYPE", help=text)
    add("--encoder", action="store_true", help="make every input a target too, and leave labels out")
    text = "read the inputs as a picture, row by row, such as 8x8; or the size for a folder's images; or none"
    add("--picture", type=_picture, metavar="SIZE", help=text)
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


def _picture(text: str) -> PictureShape | Literal[False]:
    return text.lower() != "none" and picture_size(text)


def _line(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a line's number from 1, or 0 for no header")
    return int(text)


def _mark(text: str) -> str:
    if (mark := {"point": ".", "dot": ".", "comma": ","}.get(text.lower(), text)) not in (".", ","):
        raise ArgumentTypeError("the decimal mark is . or , (or the word point or comma)")
    return mark


def read_options(args: Namespace, network: Network | None = None) -> ReadOptions:
    """Collect the options, with the types and the picture that `network` was built for."""
    expected, picture = (expected_types(network), picture_shape(network)) if network else ({}, None)
    return ReadOptions(
        args.sheet,
        args.header,
        args.decimal,
        args.encoding,
        args.dates,
        dict(args.types),
        expected,
        args.picture or picture,
    )


def open_data(args: Namespace, network: Network | None = None) -> Table:
    """Read the file or folder `args.data` as `network` needs it."""
    with progress_bar("Reading") as progress:
        return open_file_or_folder(args.data, read_options(args, network), progress)


def chosen(data: Dataset, args: Namespace, default_target: bool = True) -> Dataset:
    """Give the columns their roles. Turn `default_target` off when `bind` comes next."""
    data = with_pixels(data, None) if args.picture is False else data
    data = choose(data, args.target, args.ignore, args.task, default_target and not args.encoder, args.use)
    data = for_encoder(data, args.use) if args.encoder else data
    return with_pixels(data, args.picture) if args.picture and default_target else data


def read_data(args: Namespace, default_target: bool = True, network: Network | None = None) -> Dataset:
    """Read the file `args.data`, give its columns their roles, and say what was left out."""
    table = open_data(args, network)
    data = chosen(table.data, args, default_target)
    print_notes(*table.warnings, *(describe_ignored(data) if default_target else ()))
    return data
