"""The Parts submenu of the Network menu."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from ...core.files import about
from ...core.formats.convert import IMPORTS, open_any, suffixes
from ...core.network import Network
from ...core.network.members import UsePath
from ...core.network.parts import editing
from ...core.network.parts.linking import free_part_name
from ...core.network.parts.uses import use_at, uses_by_part
from ..commands.command import Command, CommandContext, Submenu
from ..data.predict import patterns
from ..document.large_edits import rewire
from ..document.part_edits import edit_use, is_linked, place_part, select_new_use, selected_use, toggle_open
from ..files.commands import folder
from ..widgets.basics import label, named
from ..widgets.dialogs import Dialog, file_to_open
from .commands import has_nodes


def _make(context: CommandContext) -> None:
    session, nodes = context.session, context.selection.nodes
    editing.chosen_for_part(session.network, nodes)  # a bad selection is refused before the name is typed
    dialog = Dialog(context.window, "Make a part", "Make part")
    name = named(QLineEdit(free_part_name(set(uses_by_part(session.network)), "Part")), "Name")
    name.selectAll()
    dialog.set_body(label("The selected neurons become one box with ports. What is it called?"), name)

    def make() -> None:
        before, typed = session.network, name.text().strip()
        if rewire(session, "Make part", lambda network: editing.make_part(network, nodes, typed)):
            select_new_use(session, before, typed)
            context.canvas.reveal(context.selection.nodes)

    dialog.accepted.connect(make)
    dialog.open()


def _place_file(context: CommandContext) -> None:
    from ...core.network.parts.importing import as_part

    session, kinds = context.session, f"Networks ({patterns(tuple(suffixes(IMPORTS)))});;All files (*)"
    if not (path := file_to_open(context.window, "Place a network as a part", folder(context), kinds)):
        return

    def read() -> Network:
        network = open_any(path).network
        with about(path):
            return as_part(network, path.stem.replace("_", " "))

    if place_part(session, session.jobs.wait("Reading the network", read), None, linked=True):
        context.canvas.reveal(context.selection.nodes)


def _on_use(run: Callable[[CommandContext, UsePath], object]) -> Callable[[CommandContext], object]:
    """Make a function of the context that passes the selected use on, and gives None without one."""
    return lambda context: (path := selected_use(context.session)) and run(context, path)


def _editing(text: str, edit: Callable[[Network, UsePath], Network]) -> Callable[[CommandContext], object]:
    return _on_use(lambda context, path: edit_use(context.session, text, edit, path))


def _open_title(context: CommandContext) -> str:
    path = selected_use(context.session)
    return "Cl&ose the part" if path and use_at(context.session.network, path).open else "&Open the part"


_has_use = _on_use(lambda *_: True)
MENU = Submenu(
    "Parts (&grouped neurons)",
    [
        Command("make_part", "Make a &part…", _make, ("G",), has_nodes, on_canvas=True),
        Command("place_file", "Place a saved &network…", _place_file),
        None,
        Command(
            "open_part",
            "&Open the part",
            _on_use(lambda context, path: toggle_open(context.session, path)),
            enabled=_has_use,
            title=_open_title,
        ),
        Command(
            "unlink_part",
            "Make it a &free copy",
            _editing("Unlink part", editing.unlink),
            enabled=_on_use(lambda context, path: is_linked(context.session.network, path)),
        ),
        Command(
            "ungroup",
            "Un&group",
            _editing("Ungroup", editing.ungroup),
            ("Shift+G",),
            _has_use,
            on_canvas=True,
        ),
    ],
)
