"""Options that several commands share: numbers as people type them, and the projects to read and write."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import get_args

from ...core.data.pixels.columns import parse_shape
from ...core.errors import BadInput
from ...core.files import check_writable
from ...core.formats.project_file import SUFFIX, load
from ...core.network.edits import change_nodes
from ...core.network.node import Winner
from ...core.network.pictures import PictureShape
from ...core.project import Project
from ...core.text import parse_number

_FIGURES_AND_TABLES = (".png", ".svg", ".pdf", ".csv", ".tsv", ".xlsx", ".arff")


def number(text: str) -> float:
    try:
        return parse_number(text)
    except BadInput as error:
        raise ArgumentTypeError(str(error)) from None


def picture_size(text: str) -> PictureShape:
    try:
        return parse_shape(text)
    except BadInput as error:
        raise ArgumentTypeError(str(error)) from None


def add_network(parser: ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a .ndraft file or an ONNX model")


def add_winner(parser: ArgumentParser) -> None:
    parser.add_argument("--winner", choices=get_args(Winner), help="which of several outputs is the answer")


def read_network(args: Namespace) -> Project:
    if args.network.lower().endswith((".onnx", ".onnx.gz")):
        from ...core.formats.convert import read_onnx

        project = read_onnx(args.network)
    else:
        project = load(args.network)
    if winner := getattr(args, "winner", None):
        return project.with_network(change_nodes(project.network, project.network.outputs, winner=winner))
    return project


def add_output(parser: ArgumentParser, metavar: str, text: str = "the .ndraft file to write") -> None:
    parser.add_argument("-o", "--output", required=True, metavar=metavar, help=text)


def check_output(args: Namespace) -> None:
    """Refuse now what would otherwise cost the data file, or the time of a long job."""
    check_writable(args.output)
    paths = args.output, args.data or ""
    if all(map(os.path.isfile, paths)) and Path(args.output).samefile(args.data):
        raise BadInput("The network would be written over the data file. Give -o another name.")
    if (suffix := Path(args.output).suffix.lower()) == SUFFIX:
        return
    from ...core.formats.convert import EXPORTS, suffixes

    if suffix in (*suffixes(EXPORTS), *_FIGURES_AND_TABLES):
        raise BadInput(
            f"This command writes a project, not a {suffix} file. Give -o a name that ends in {SUFFIX}, "
            "and use convert or render for other formats."
        )
