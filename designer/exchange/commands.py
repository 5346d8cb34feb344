"""The File menu's ways in and out: ONNX, Playground links, code and figures."""

from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLineEdit

from ...core.errors import quoted
from ...core.formats.convert import EXPORTS, Export, export, open_any
from ...core.formats.playground import from_link, is_link
from ...core.project import Project
from ..commands.command import Command, CommandContext, Entry, Submenu, has_network
from ..files.commands import folder, replace_project, suggested
from ..tasks.jobs import JobKind
from ..widgets.basics import label, named
from ..widgets.dialogs import Dialog, file_to_open, file_to_write


def open_model(context: CommandContext, path: Path) -> None:
    """Open a model as a new project, so that Save never writes over the model."""
    context.session.last_opened = path.absolute()

    def opened(project: Project) -> None:
        if replace_project(context, project, name=path.stem):
            context.session.tell(
                f"Imported {quoted(path.name)}, and checked that it computes the same.",
                {"Find problems": context.session.commands["problems"].trigger},
            )
            context.canvas.fit()

    context.session.jobs.start(f"Importing {path.name}", partial(open_any, path), opened, key="open")


def _choose_model(context: CommandContext) -> None:
    # Loading the library takes longer than the import, so it happens while the user chooses.
    load = partial(import_module, "...core.formats.onnx_import.model", __package__)
    context.session.jobs.start("", lambda _: load(), id, kind=JobKind.DISPLAY)
    if path := file_to_open(context.window, "Import an ONNX model", folder(context), "ONNX models (*.onnx)"):
        open_model(context, path)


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
