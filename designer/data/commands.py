"""The Data menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from ...core.errors import Progress
from ...core.project import Project
from ..commands.command import Command, Desk, Entry, Submenu
from ..document.changes import Change
from ..document.file_identity import FreshStarts
from ..document.large_edits import edit_large
from ..document.paint_mode import Painting
from ..files import commands as files
from ..widgets.dialogs import file_to_open, file_to_write

if TYPE_CHECKING:
    from .plan import Plan

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".ppm", ".pgm")


def patterns(suffixes: tuple[str, ...]) -> str:
    return " ".join(f"*{suffix}" for suffix in suffixes)


def open_data(desk: Desk, path: Path) -> None:
    from ...core.data.tables import open_table
    from .columns_dialog import ColumnsDialog, first_reading

    desk.session.last_opened = path.absolute()
    read, use = partial(open_table, path), partial(_use, desk, path.stem)
    desk.session.jobs.start(
        f"Reading {path.name}",
        partial(first_reading, read),
        lambda table: ColumnsDialog(desk.window, desk.session, table, use, read).open(),
        key="open",
    )


def paste_table(desk: Desk, text: str) -> None:
    """Preview `text` as new data."""
    from ...core.data.tables import ReadOptions, Table, open_text
    from .columns_dialog import ColumnsDialog, first_reading

    if not text.strip():
        desk.session.warn("There is no table to paste. Copy some rows in a spreadsheet first.")
        return

    def read(options: ReadOptions, progress: Progress) -> Table:
        return open_text(text, "Pasted", progress, options)

    use = partial(_use, desk, "Pasted")
    desk.session.jobs.start(
        "Reading the pasted table",
        partial(first_reading, read),
        lambda table: ColumnsDialog(desk.window, desk.session, table, use, read).open(),
        lambda reason: desk.session.warn(f"Cannot paste that as data. {reason}"),
        key="open",
    )


def open_picture(desk: Desk, path: Path | None = None) -> None:
    """With no `path`, the sample."""
    from ...core.data.picture import sample_picture
    from .picture_dialog import PictureDialog, read_picture

    name = path.name if path else "Sailing boat"
    use = partial(_use, desk, path.stem if path else name)
    desk.session.jobs.start(
        f"Reading {name}",
        lambda _: read_picture(path) if path else sample_picture(),
        lambda pixels: PictureDialog(desk.window, desk.session, pixels, name, use).open(),
        key="open",
    )


def _use(desk: Desk, name: str | None, plan: "Plan", new: Project | None) -> None:
    """`name` is that of a new project, or None when the data is the project's own."""
    session = desk.session
    if new:
        used = _start(desk, new, None if name is None else name or plan.data.source)
    elif used := edit_large(session, "Change columns" if name is None else "Load data", plan.on_drawn):
        _choose_axes(desk)
        session.document.announce(Change.PLANE)
    if not used:
        return
    session.part(Painting).stop()
    if name is not None:
        desk.workspace.turn_to("Table")
        desk.workspace.turn_to("Picture" if plan.data.picture else "Regions")


def _start(desk: Desk, project: Project, name: str | None) -> bool:
    session, had_one = desk.session, bool(desk.session.network.nodes)
    if not session.part(FreshStarts).begin("New network", project, name):
        return False
    desk.canvas.setFocus()
    session.tell("Press Train to teach this network." + " Undo brings back the one before it." * had_one)
    desk.canvas.fit()  # into the room that the message leaves
    return True


def _choose_data(desk: Desk) -> None:
    from ...core.data.tables import SUFFIXES

    kinds = f"Tables ({patterns(SUFFIXES)});;All files (*)"
    if path := file_to_open(desk.window, "Open data", files.folder(desk), kinds):
        desk.open_path(path)


def _choose_picture(desk: Desk) -> None:
    kinds = f"Pictures ({patterns(PICTURE_SUFFIXES)});;All files (*)"
    if path := file_to_open(desk.window, "Open a picture", files.folder(desk), kinds):
        open_picture(desk, path)


def _generate(desk: Desk) -> None:
    from .generate_dialog import GenerateDialog

    GenerateDialog(desk.window, desk.session, partial(_use, desk, "")).open()


def _columns(desk: Desk) -> None:
    from ...core.data.reading.grid import Table
    from .columns_dialog import ColumnsDialog

    if (data := desk.session.project.data) is not None:
        ColumnsDialog(desk.window, desk.session, Table(data, ()), partial(_use, desk, None)).open()


def _new_network(desk: Desk) -> None:
    from ...core.building import with_new_network

    session, before = desk.session, desk.session.project

    def done(project: Project) -> None:
        if session.project.data is before.data:
            now = session.project
            _start(desk, project.but(notes=now.notes, exercise=now.exercise), None)
        else:
            session.warn("The data changed while its network was being built. Ask for a new network again.")

    if (data := before.data) is not None:
        session.jobs.start("Building a network", lambda _: with_new_network(before, data), done, key="open")


def _paint(desk: Desk) -> None:
    from ...core.painting import empty_sheet

    session, painting = desk.session, desk.session.part(Painting)
    if not painting.on:
        desk.workspace.turn_to("Regions")
        if not session.network.nodes and session.project.data is None:
            fresh = empty_sheet()
            session.part(FreshStarts).begin(
                "Start painting", session.project.but(network=fresh.network, data=fresh.data), None
            )
    painting.turn(not painting.on)


def _export(desk: Desk) -> None:
    from ...core.data.predictions import with_predictions
    from ...core.files import write_bytes

    suggested = files.suggested(desk, ".csv")
    suggested = suggested.with_name(f"{suggested.stem} predictions.csv")
    if not (path := file_to_write(desk.window, "Export with predictions", suggested, "CSV")):
        return
    project = desk.session.project

    def work(progress: Progress) -> None:
        used = project.samples()
        assert project.data is not None
        text = with_predictions(project.network, project.data, used, project.training.loss, progress)
        progress(1.0)
        # Without the mark, Excel takes UTF-8 for Windows-1252.
        write_bytes(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))

    desk.session.jobs.start(
        f"Writing {path.name}", work, lambda _: desk.session.hint(f"Exported {path}"), vital=True
    )


def _remove(desk: Desk) -> None:
    from ...core.building import with_test_share

    desk.session.document.edit("Remove data", lambda project: with_test_share(project, None).but(data=None))


def _has_data(desk: Desk) -> bool:
    return desk.session.project.data is not None


ENTRIES: list[Entry] = [
    Command("open_data", "&Open data…", _choose_data, ("Ctrl+Shift+O",)),
    Command("generate_data", "&Generate data…", _generate),
    Command(
        "paste_data", "P&aste as new data…", lambda desk: paste_table(desk, QApplication.clipboard().text())
    ),
    Submenu(
        "P&icture",
        [
            Command("open_picture", "&Open a picture…", _choose_picture),
            Command("sample_picture", "&Sample picture…", open_picture),
        ],
    ),
    Command("paint", "&Paint points", _paint, checked=lambda desk: desk.session.part(Painting).on),
    None,
    Command("network_for_data", "&New network for this data", _new_network, enabled=_has_data),
    Command(
        "columns",
        "&Columns and split…",
        _columns,
        enabled=lambda desk: not desk.session.live.uses_truth_table,
    ),
    None,
    Command("export_data", "&Export with predictions…", _export, enabled=_has_data),
    Command("remove_data", "&Remove the data", _remove, enabled=_has_data),
]


def _choose_axes(desk: Desk) -> None:
    """Measurements make a better plot than the 0/1 inputs of a text column."""
    network, plane = desk.session.network, desk.session.live.plane
    plain = [place for place, index in enumerate(network.inputs) if network.nodes[index].category is None]
    if plane and len(plain) > 1 and not set(plane.axes) <= set(plain):
        desk.session.live.set_axes(*plain[:2])


def attach(desk: Desk) -> None:
    session = desk.session

    def follow(change: Change) -> None:
        if Change.DATA in change:
            data = session.project.data
            if data is None or not data.picture:
                desk.workspace.withdraw("Picture")
            elif "Picture" not in desk.workspace.plots.offered:
                desk.workspace.turn_to("Picture")
        if Change.OPENED in change:
            _choose_axes(desk)

    session.document.changed.connect(follow)
    session.part(FreshStarts).may_drop = partial(files.may_drop, desk)
    session.part(FreshStarts).crossed.connect(desk.canvas.fit)
    session.part(FreshStarts).crossed.connect(partial(_choose_axes, desk))
