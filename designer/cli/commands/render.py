"""Draw a network, its regions, its hidden space or the whole window, the same every time."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from ....core import BadInput, Project
from ....core.files import write_bytes
from ...app import application
from ..options import add_network, add_winner, read_network

_SUFFIXES = (".png", ".svg", ".pdf")


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    add_winner(parser)
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="a .png, .svg or .pdf file")
    parser.add_argument(
        "--view", choices=("network", "regions", "hidden", "experiment", "window"), default="network"
    )
    parser.add_argument("--grey", action="store_true", help="the print style, which needs no colour")
    parser.add_argument("--unfolded", action="store_true", help="draw a large network node by node")


def run(args: Namespace) -> None:
    suffix = Path(args.output).suffix.lower()
    if suffix not in _SUFFIXES:
        raise BadInput(f"Cannot write “{args.output}”. Its name must end in .png, .svg or .pdf.")
    if args.grey and args.view == "window":
        raise BadInput("The window has no print style. Leave out --grey, or choose another view.")
    project = read_network(args)
    application(display=False)
    write_bytes(args.output, _draw(project, args.view, suffix, args.grey, args.unfolded))


def _draw(project: Project, view: str, suffix: str, grey: bool, unfolded: bool) -> bytes:
    from ...document.preferences import Preferences
    from ...document.session import Session
    from ...figures import output, views
    from ...widgets.theme import theme

    theme.apply("light")
    if view == "window":
        from ...window import SIZE, Window

        with closing(Window(Preferences(None))) as window:
            window.resize(*SIZE)
            window.session.document.open(project)
            if unfolded:
                window.session.folds.fold_all(False)
            views.lay_out(window)
            window.finish()
            return output.FORMATS[suffix](views.widget_figure(window))
    with closing(Session(Preferences(None))) as session:
        session.document.open(project)
        if unfolded:
            session.folds.fold_all(False)
        return views.make(session, view, output.FORMATS[suffix], grey)
