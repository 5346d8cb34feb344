"""The File menu's ways in and out: ONNX, Playground links, code and figures."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLineEdit

from ...core.errors import Progress, quoted
from ...core.files import about
from ...core.foreign_models import ForeignModel, is_foreign_model, refuse_foreign_model
from ...core.formats.convert import (
    EXPORTS,
    IMPORTS,
    Export,
    SomeOutputsFail,
    export,
    onnx_output_problems,
    read_onnx,
)
from ...core.formats.playground import from_link, is_link
from ...core.project import Project
from ..commands.command import Command, CommandContext, Entry, Submenu, has_network
from ..data.commands import patterns
from ..files.commands import folder, replace_project, suggested
from ..tasks.jobs import JobKind
from ..widgets.basics import label, named
from ..widgets.dialogs import Dialog, file_to_open, file_to_write
from .outputs_dialog import OutputsDialog


def open_model(context: CommandContext, path: Path, outputs: Sequence[str] = ()) -> None:
    """Open a model as a new project, so that Save never writes over the model."""
    session = context.session
    session.last_opened = path.absolute()

    def read(progress: Progress) -> Project | SomeOutputsFail:
        try:
            return read_onnx(path, progress, outputs)
        except SomeOutputsFail as refusal:
            return refusal

    def opened(result: Project | SomeOutputsFail) -> None:
        if isinstance(result, SomeOutputsFail):
            _offer_outputs(context, path, result.problems, result.reason)
        elif replace_project(context, result, name=Path(path.stem).stem if _is_packed(path) else path.stem):
            offers = {"Find problems": session.commands["problems"].trigger}
            if outputs or (
                result.signature and sum(bool(x.node_count) for x in result.signature.outputs) > 1
            ):
                offers["Choose outputs…"] = partial(_choose_outputs, context, path)
            session.tell(f"Imported {quoted(path.name)}, and checked that it computes the same.", offers)
            context.canvas.fit()

    session.jobs.start(f"Importing {path.name}", read, opened, key="open")


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _choose_outputs(context: CommandContext, path: Path) -> None:
    work, done = partial(onnx_output_problems, path), partial(_offer_outputs, context, path)
    context.session.jobs.start(f"Reading {path.name}", work, done, key="open")


def _offer_outputs(
    context: CommandContext, path: Path, problems: dict[str, str | None], reason: str = ""
) -> None:
    text = f"{quoted(path.name)} cannot be imported whole. " * bool(reason) + "Choose the outputs to import."
    if reason and reason not in problems.values():  # the fault is in no single output
        text += f"\n\n{reason}"
    OutputsDialog(context.window, text, problems, partial(open_model, context, path)).open()


def explain_foreign_model(context: CommandContext, path: Path) -> None:
    """Say what a model in another program's format is, and offer the line that exports it to ONNX."""
    try:
        with about(path.name):
            refuse_foreign_model(path)
    except ForeignModel as refusal:
        copy = partial(QApplication.clipboard().setText, refusal.line)
        context.session.warn(str(refusal), {"Copy the line": copy})


def _choose_model(context: CommandContext) -> None:
    # Loading the library takes longer than the import, so it happens while the user chooses.
    load = partial(import_module, "...core.formats.onnx_import.model", __package__)
    context.session.jobs.start("", lambda _: load(), id, kind=JobKind.DISPLAY)
    kinds = f"ONNX models ({patterns(IMPORTS['onnx'].suffixes)});;All files (*)"
    if path := file_to_open(context.window, "Import an ONNX model", folder(context), kinds):
        (explain_foreign_model if is_foreign_model(path) else open_model)(context, path)


def open_link(context: CommandContext, text: str) -> None:
    """Open a Playground link as a new project, or raise `BadInput`."""
    if replace_project(context, from_link(text.strip()), name="Playground"):
        offers = {"Train": context.session.commands["train"].trigger}
        context.session.tell("The link's network, data and settings are ready.", offers)


def _ask_for_link(context: CommandContext) -> None:
    dialog = Dialog(context.window, "Open a Playground link", "Open")
    copied = QApplication.clipboard().text().strip()
    field = named(QLineEdit(copied if is_link(copied) else ""), "Link")
    field.setMinimumWidth(460)
    dialog.set_body(
        label("Paste a TensorFlow Playground link. Nothing is fetched: the link holds it all.", "muted"),
        field,
    )
    dialog.accepted.connect(lambda: context.session.attempt(open_link, context, field.text()))
    dialog.open()


def _export(form: Export, context: CommandContext) -> None:
    if path := file_to_write(
        context.window, f"Export {form.title}", suggested(context, form.suffix), form.title
    ):
        session, project = context.session, context.session.project
        if form is EXPORTS["tikz"]:  # the figure is folded as the canvas is
            from ...core.formats.tikz import tikz

            form = form._replace(content=partial(tikz, folded=bool(session.folds.layers)))
        session.jobs.start(
            f"Writing {path.name}",
            lambda progress: export(project, path, form, progress),
            lambda _: session.hint(f"Saved {path}"),
            kind=JobKind.WRITE,
        )


def _export_figure(context: CommandContext) -> None:
    from ..figures.dialog import FigureDialog

    in_front = context.workspace.main.current
    FigureDialog(context.session, context.window, partial(suggested, context), in_front).open()


def _copy_figure(context: CommandContext) -> None:
    from ..figures.dialog import copy_figure

    copy_figure(context.session, context.window, "network")


ENTRIES: list[Entry] = [
    Command("import_onnx", "&Import an ONNX model…", _choose_model),
    Command("open_link", "Open a &Playground link…", _ask_for_link),
    Submenu(
        "E&xport",
        [
            Command(f"export {name}", f"{form.title}…", partial(_export, form), (), has_network)
            for name, form in EXPORTS.items()
            if name != "project"
        ],
    ),
    Command("figure", "Export a &figure…", _export_figure, ("Ctrl+Shift+E",), has_network),
    Command("copy_figure", "Copy the network as a pict&ure", _copy_figure, ("Ctrl+Shift+C",), has_network),
]
