"""Bring a network in or take it out. The extensions choose the formats."""

from argparse import ArgumentParser, Namespace

from ....core.errors import BadInput
from ....core.formats.convert import EXPORTS, export, export_for, open_any
from ..progress import progress_bar


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="FROM", help="a .ndraft or .onnx file, or a Playground link in quotes"
    )
    parser.add_argument("target", metavar="TO", help="a .ndraft, .onnx, .py or .tex file")
    parser.add_argument("--torch", action="store_true", help="write the .py file for PyTorch, not NumPy")


def run(args: Namespace) -> None:
    form = export_for(args.target)
    if args.torch and form.suffix != EXPORTS["torch"].suffix:
        raise BadInput("--torch writes Python code, so TO must end in .py.")
    with progress_bar("Reading") as progress:
        project = open_any(args.source, progress)
    export(project, args.target, EXPORTS["torch"] if args.torch else form)
