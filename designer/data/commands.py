"""The Data menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from ...core.data.picture import IMAGE_SUFFIXES, sample_picture
from ...core.data.roles import for_encoder
from ...core.errors import Progress
from ...core.project import Project
from ..commands.command import Command, CommandContext, Entry, Submenu
from ..document.changes import Change
from ..document.large_edits import edit_large
from ..document.shared_edits import begin_new_work
from ..files import commands as files
from ..widgets.dialogs import file_to_open, folder_to_open
from . import data_sets
from .predict import choose_table, export_with_predictions, patterns, predict_for_file

if TYPE_CHECKING:
    from .plan import DataPlan


def open_data(context: CommandContext, path: Path) -> None:
    """Preview a table, or a folder of images."""
    from .columns_dialog import ColumnsDialog, first_reading
    from .image_files import open_file_or_folder

    context.session.last_opened = path.absolute()
    read, use = partial(open_file_or_folder, path), partial(_use, context, path.stem)
    context.session.jobs.start(
        f"Reading {path.name}",
        partial(first_reading, read),
        lambda table: ColumnsDialog(context.window, context.session, table, use, read).open(),
        key="open",
    )


def paste_table(context: CommandContext, text: str) -> None:
    """Preview `text` as new data."""
    from ...core.data.tables import ReadOptions, Table, open_text
    from .columns_dialog import ColumnsDialog, first_reading

    if not text.strip():
        context.session.warn("There is no table to paste. Copy some rows in a spreadsheet first.")
        return

    def read(options: ReadOptions, progress: Progress) -> Table:
        return open_text(text, "Pasted", progress, options)

    use = partial(_use, context, "Pasted")
    context.session.jobs.start(
        "Reading the pasted table",
        partial(first_reading, read),
        lambda table: ColumnsDialog(context.window, context.session, table, use, read).open(),
        lambda reason: context.session.warn(f"Cannot paste that as data. {reason}"),
        key="open",
    )


def open_picture(context: CommandContext, path: Path | None = None) -> None:
    """Preview a picture as data. With no `path`, it is the sample."""
    from .image_files import read_picture
    from .picture_dialog import PictureDialog

    name = path.name if path else "Sailing boat"
    use = partial(_use, context, path.stem if path else name)
    context.session.jobs.start(
        f"Reading {name}",
        lambda _: read_picture(path) if path else sample_picture(),
        lambda pixels: PictureDialog(context.window, context.session, pixels, name, use).open(),
        key="open",
    )


def _use(context: CommandContext, name: str | None, plan: "DataPlan", new: Project | None) -> None:
    """Take on a dialog's data. `name` is that of a new project, or None for the project's own data."""
    session = context.session
    if new:
        goes_on = name is None or (plan.data.recipe and data_sets.current_recipe(session))
        used = _start(context, new, None if goes_on else name or plan.data.source)
    elif used := edit_large(session, "Change columns" if name is None else "Load data", plan.on_drawn):
        session.document.announce(Change.PLANE)
    if not used:
        return
    session.paint_mode.stop()
    if name is not None:
        context.workspace.turn_to("table")
        data_sets.turn_to_data(context)


def _start(context: CommandContext, project: Project, name: str | None) -> bool:
    session, had_one = context.session, bool(context.session.network.nodes)
    if not begin_new_work(session, "New network", project, name):
        return False
    context.canvas.setFocus()
    session.tell("Press Train to teach this network." + " Undo brings back the one before it." * had_one)
    context.canvas.fit()  # into the room that the message leaves
    return True


def _choose_data(context: CommandContext) -> None:
    if path := choose_table(context, "Open data"):
        context.open_path(path)


def _choose_folder(context: CommandContext) -> None:
    if path := folder_to_open(
        context.window, "Open a folder with a subfolder for each class", files.folder(context)
    ):
        open_data(context, path)


def _choose_picture(context: CommandContext) -> None:
    kinds = f"Pictures ({patterns(IMAGE_SUFFIXES)});;All files (*)"
    if path := file_to_open(context.window, "Open a picture", files.folder(context), kinds):
        open_picture(context, path)


def _generate(context: CommandContext, name: str | None = None) -> None:
    from .generate_dialog import GenerateDialog

    GenerateDialog(context.window, context.session, partial(_use, context, ""), name).open()


def _cut_windows(context: CommandContext) -> None:
    from ...core.data.tables import read_table
    from .windows_dialog import WindowsDialog

    if path := choose_table(context, "Choose the table that holds the series"):
        use = partial(_use, context, path.stem)
        context.session.jobs.start(
            f"Reading {path.name}",
            lambda progress: read_table(path, None, progress),
            lambda table: WindowsDialog(context.window, context.session, table, use).open(),
            key="open",
        )


def _columns(context: CommandContext) -> None:
    from ...core.data.reading.builder import Table
    from .columns_dialog import ColumnsDialog

    if (data := context.session.project.data) is not None:
        ColumnsDialog(context.window, context.session, Table(data, ()), partial(_use, context, None)).open()


def _new_network(context: CommandContext, encoder: bool = False) -> None:
    from ...core.building import with_new_network
    from ...core.training.sizing import hidden_for_formula

    session, before = context.session, context.session.project

    def done(project: Project) -> None:
        if session.project.data is before.data:
            now = session.project
            if _start(context, project.but(notes=now.notes, exercise=now.exercise), None) and encoder:
                data_sets.turn_to_data(context)
        else:
            session.warn("The data changed while its network was being built. Ask for a new network again.")

    if (data := before.data) is not None:

        def build(progress: Progress) -> Project:
            if encoder:
                return with_new_network(before, for_encoder(data))
            recipe = data.recipe if data.recipe and data.recipe.formula else None
            return with_new_network(before, data, hidden_for_formula(recipe, progress) if recipe else None)

        session.jobs.start("Building a network", build, done, key="open")


def _paint(context: CommandContext) -> None:
    from ...core.painting import empty_sheet

    session, painting = context.session, context.session.paint_mode
    if not painting.on:
        context.workspace.turn_to("regions")
        if not session.network.nodes and session.project.data is None:
            fresh = empty_sheet()
            begin_new_work(
                session,
                "Start painting",
                session.project.but(network=fresh.network, data=fresh.data, learnt=()),
                None,
            )
    painting.turn(not painting.on)


def _remove(context: CommandContext) -> None:
    from ...core.building import with_test_share

    context.session.document.edit(
        "Remove data", lambda project: with_test_share(project, None).but(data=None)
    )


def _has_plot(context: CommandContext) -> bool:
    """Tell whether there is a plot to paint on. A network that reads a picture has the pad instead."""
    return context.session.network.structure.input_picture is None


def _has_data(context: CommandContext) -> bool:
    return context.session.project.data is not None


def _can_predict(context: CommandContext) -> bool:
    return bool(len(context.session.network.inputs) and len(context.session.network.outputs))


ENTRIES: list[Entry] = [
    Command("open_data", "&Open data…", _choose_data, ("Ctrl+Shift+O",)),
    Command("open_folder", "Open a fo&lder of images…", _choose_folder),
    Command("generate_data", "&Generate data…", _generate),
    Command("formula_data", "Data from a for&mula…", partial(_generate, name="")),
    Submenu(
        "Se&quences",
        [
            Command("sequence_data", "&Generate sequences…", partial(_generate, name="running-parity")),
            Command("windows_data", "&Windows over a column of a table…", _cut_windows),
        ],
    ),
    *data_sets.ENTRIES,
    Command(
        "paste_data",
        "P&aste as new data…",
        lambda context: paste_table(context, QApplication.clipboard().text()),
    ),
    Submenu(
        "P&icture",
        [
            Command("open_picture", "&Open a picture…", _choose_picture),
            Command("sample_picture", "&Sample picture…", open_picture),
        ],
    ),
    Command(
        "paint",
        "&Paint points",
        _paint,
        enabled=_has_plot,
        checked=lambda context: context.session.paint_mode.on,
    ),
    None,
    Command("network_for_data", "&New network for this data", _new_network, enabled=_has_data),
    Command(
        "encoder_for_data",
        "New encoder for &this data",
        partial(_new_network, encoder=True),
        enabled=_has_data,
    ),
    Command(
        "columns",
        "&Columns and split…",
        _columns,
        enabled=lambda context: context.session.live.has_data_set,
    ),
    None,
    Command("predict", "Predict for a &file…", predict_for_file, enabled=_can_predict),
    Command("export_data", "&Export with predictions…", export_with_predictions, enabled=_has_data),
    Command("remove_data", "&Remove the data", _remove, enabled=_has_data),
]


def attach(context: CommandContext) -> None:
    session = context.session

    def follow(change: Change) -> None:
        if Change.DATA in change:
            data = session.project.data
            if data is None or not data.image_size:
                context.workspace.withdraw("copy")
            elif "copy" not in context.workspace.plots.offered:
                context.workspace.turn_to("copy")

    session.document.changed.connect(follow)
    session.file_identity.crossed.connect(context.canvas.fit)
