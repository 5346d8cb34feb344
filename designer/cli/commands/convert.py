"""Bring a network in or take it out. The extensions choose the formats."""

from argparse import ArgumentParser, Namespace
from functools import partial

from ....core.errors import BadInput
from ....core.formats.convert import EXPORTS, IMPORTS, export, export_for, open_any, read_onnx, suffixes
from ....core.formats.tikz import tikz
from ..progress import progress_bar


def configure(parser: ArgumentParser) -> None:
    reads, writes = (", ".join(suffixes(table)) for table in (IMPORTS, EXPORTS))
    parser.add_argument("source", metavar="FROM", help=f"a file ({reads}), or a Playground link in quotes")
    parser.add_argument("target", metavar="TO", help=f"a file ({writes})")
    parser.add_argument("--torch", action="store_true", help="write the .py file for PyTorch, not NumPy")
    parser.add_argument("--unfolded", action="store_true", help="draw the .tex figure node by node")
    parser.add_argument(
        "--output", action="append", metavar="NAME", help="import only this output of an ONNX model"
    )


def run(args: Namespace) -> None:
    form = export_for(args.target)
    if args.torch and form.suffix != EXPORTS["torch"].suffix:
        raise BadInput("--torch writes Python code, so TO must end in .py.")
    if args.unfolded:
        if form is not EXPORTS["tikz"]:
            raise BadInput("--unfolded is for a TikZ figure, so TO must end in .tex.")
        form = form._replace(content=partial(tikz, folded=False))
    with progress_bar("Reading") as progress:
        if not args.output:
            project = open_any(args.source, progress)
        elif IMPORTS["onnx"].takes(args.source):
            project = read_onnx(args.source, progress, args.output)
        else:
            raise BadInput("--output chooses among an ONNX model's outputs, so FROM must end in .onnx.")
    export(project, args.target, EXPORTS["torch"] if args.torch else form)
