"""The File menu's ways in and out: ONNX, Playground links, code and figures."""

from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLineEdit

from ...core.errors import BadInput, quoted
from ...core.formats.convert import EXPORTS, Export, export, open_any
from ...core.formats.playground import from_link, is_link
from ...core.project import Project
from ..commands.command import Command, Desk, Entry, Submenu, has_network
from ..files.commands import folder, replace_project, suggested
from ..widgets.basics import label, named
from ..widgets.dialogs import Dialog, file_to_open, file_to_write


def open_model(desk: Desk, path: Path) -> None:
    """It opens as a new project, so that Save never writes over the model."""
    desk.session.last_opened = path.absolute()

    def opened(project: Project) -> None:
        if replace_project(desk, project, name=path.stem):
            desk.session.tell(
                f"Imported {quoted(path.name)}, and checked that it computes the same.",
                {"Find problems": desk.session.commands["problems"].trigger},
            )
            desk.canvas.fit()

    desk.session.jobs.start(f"Importing {path.name}", partial(open_any, path), opened, key="open")


def _choose_model(desk: Desk) -> None:
    # Loading the library takes longer than the import, so it happens while the user chooses.
    desk.session.jobs.start("", lambda _: import_module("...core.formats.onnx_import.model", __package__), id)
    if path := file_to_open(desk.window, "Import an ONNX model", folder(desk), "ONNX models (*.onnx)"):
        open_model(desk, path)


def open_link(desk: Desk, text: str) -> None:
    try:
        project = from_link(text.strip())
    except BadInput as error:
        desk.session.warn(str(error))
    else:
        if replace_project(desk, project, name="Playground"):
            desk.session.tell(
                "The link's network, data and settings are ready.",
                {"Train": desk.session.commands["train"].trigger},
            )


def _ask_for_link(desk: Desk) -> None:
    dialog = Dialog(desk.window, "Open a Playground link", "Open")
    copied = QApplication.clipboard().text().strip()
    field = named(QLineEdit(copied if is_link(copied) else ""), "Link")
    field.setMinimumWidth(460)
    dialog.set_body(
        label("Paste a TensorFlow Playground link. Nothing is fetched: the link holds it all.", "muted"),
        field,
    )
    dialog.accepted.connect(lambda: open_link(desk, field.text()))
    dialog.open()


def _export(form: Export, desk: Desk) -> None:
    if path := file_to_write(desk.window, f"Export {form.title}", suggested(desk, form.suffix), form.title):
        session, project = desk.session, desk.session.project
        session.jobs.start(
            f"Writing {path.name}",
            lambda progress: export(project, path, form, progress),
            lambda _: session.hint(f"Saved {path}"),
            vital=True,
        )


def _export_figure(desk: Desk) -> None:
    from ..figures.dialog import FigureDialog

    FigureDialog(desk.session, desk.window, partial(suggested, desk)).open()


def _copy_figure(desk: Desk) -> None:
    from ..figures.dialog import copy_figure

    try:
        copy_figure(desk.session, desk.window, "network")
    except BadInput as error:
        desk.session.warn(str(error))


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
