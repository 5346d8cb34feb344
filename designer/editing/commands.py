"""The Edit menu."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from ...core.errors import BadInput
from ...core.formats.playground import is_link
from ...core.formats.project_file import dumps, loads
from ...core.network import Network, edits, layer_edits, layout
from ...core.project import Project
from ..commands.command import Command, CommandContext, Entry, Submenu
from ..document.large_edits import read_ahead, rewire
from ..document.part_edits import selected_use
from ..document.shared_edits import grow, toggle_locks
from ..widgets.basics import label, named
from ..widgets.dialogs import Dialog
from . import sharing_commands


def has_nodes(context: CommandContext) -> bool:
    return len(context.selection.nodes) > 0


def has_one_node(context: CommandContext) -> bool:
    return len(context.selection.nodes) == 1


def _has_selection(context: CommandContext) -> bool:
    return bool(context.selection)


def _delete(context: CommandContext) -> None:
    nodes, edges = context.selection.nodes, context.selection.edges
    rewire(context.session, "Delete", lambda network: edits.remove(network, nodes, edges))


def _duplicate(context: CommandContext) -> None:
    nodes = context.selection.nodes
    if grow(context.session, "Duplicate", lambda network: layer_edits.duplicate(network, nodes)):
        context.canvas.reveal(context.selection.nodes)


def _copy(context: CommandContext) -> None:
    network, nodes = context.session.network, context.selection.nodes
    text = context.session.jobs.wait(
        "Copying", lambda: dumps(Project(edits.extract(network, nodes))).decode()
    )
    QApplication.clipboard().setText(text)


def _cut(context: CommandContext) -> None:
    _copy(context)
    _delete(context)


def _insert(context: CommandContext, part: Network, at: QPointF | None) -> None:
    """Add `part`, centred on `at` or where it was, and moved clear of what is there."""
    if not part.nodes:
        return
    network, shift = context.session.network, np.zeros(2)
    if at is not None:
        shift = np.array(layout.snapped(context.canvas.camera.to_drawing(at) - part.positions.mean(axis=0)))
    shift = layout.shift_clear_of(network, part, shift)
    if grow(context.session, "Paste", lambda network: edits.insert(network, part, shift.tolist())):
        context.canvas.reveal(context.selection.nodes)


def _paste(context: CommandContext) -> None:
    """Paste nodes, a Playground link or a table, whichever the clipboard holds."""
    from ..data.commands import paste_table
    from ..exchange.commands import open_link

    text = QApplication.clipboard().text()
    if text.lstrip().startswith("{"):
        try:
            pasted = context.session.jobs.wait("Pasting", partial(loads, text))
            _insert(context, pasted.network, context.canvas.take_pointer())
        except BadInput as error:
            context.session.warn(f"Cannot paste. {error}")
    elif is_link(text.strip()):
        open_link(context, text)
    elif "\n" in text.strip():
        paste_table(context, text)
    else:
        context.session.warn("There is nothing to paste. Copy nodes, a table or a Playground link first.")


def _select_all(context: CommandContext) -> None:
    network = context.session.network
    context.selection.set(np.arange(len(network.nodes)), np.arange(len(network.weights)))


def _select_edges(context: CommandContext) -> None:
    context.selection.set(
        [], np.flatnonzero(np.isin(context.session.network.targets, context.selection.nodes))
    )


def _align(axis: int, context: CommandContext) -> None:
    nodes = context.selection.nodes
    context.document.edit_network("Align", lambda network: layout.align(network, nodes, axis))


def _snap(context: CommandContext) -> None:
    nodes = context.selection.nodes
    context.document.edit_network("Snap to grid", lambda network: layout.snap(network, nodes))


def _edit_notes(context: CommandContext) -> None:
    """Put each key into the project at once, so that closing the dialog or a crash loses nothing."""
    document, undo_step = context.document, object()
    dialog = Dialog(context.window, "Notes", "Done", cancel=False)
    text = named(QPlainTextEdit(document.project.notes, tabChangesFocus=True), "Notes")
    dialog.set_body(label("Saved with the project, and shown when nothing is selected.", "muted"), text)

    def keep() -> None:
        typed = text.toPlainText()
        document.edit("Edit notes", lambda project: project.but(notes=typed), undo_step)

    text.textChanged.connect(keep)
    dialog.open()


def escape(context: CommandContext) -> None:
    """Back out of one thing: a drag, a connection, a run, or the selection."""
    session, streaming = context.session, context.document.streaming
    if session.gesture:
        session.cancel_gesture()
    elif context.canvas.connector.active:
        context.canvas.connector.cancel()
    else:
        session.escaped.emit()
        if context.canvas.hasFocus() and not streaming:
            session.selection.set()
        if not streaming:
            session.escaped_at_rest.emit()
        context.canvas.setFocus(Qt.FocusReason.TabFocusReason)


def _travel(by: int, context: CommandContext) -> None:
    document = context.document
    read_ahead(context.session, document.history.neighbour(by))
    document.undo() if by < 0 else document.redo()


def _travel_command(name: str, by: int, *keys: str) -> Command:
    def step(context: CommandContext) -> str | None:
        return context.document.history.redo_label if by > 0 else context.document.undo_label

    def title(context: CommandContext) -> str:
        return f"&{name.title()} {(step(context) or '').lower()}".strip()

    return Command(
        name, f"&{name.title()}", partial(_travel, by), keys, step, title=title, short=name.title()
    )


def _rename(context: CommandContext) -> None:
    if path := selected_use(context.session):
        context.canvas.editor.edit_part_name(path)
    else:
        context.canvas.editor.edit_name(int(context.selection.nodes[0]))


def _can_rename(context: CommandContext) -> bool:
    return has_one_node(context) or bool(selected_use(context.session))


def _lock(context: CommandContext) -> None:
    toggle_locks(context.session, context.selection.neurons, context.selection.weighted_edges)


ENTRIES: list[Entry] = [
    _travel_command("undo", -1, "Ctrl+Z"),
    _travel_command("redo", 1, "Ctrl+Shift+Z", "Ctrl+Y"),
    None,
    Command("cut", "Cu&t", _cut, ("Ctrl+X",), has_nodes, on_canvas=True),
    Command("copy", "&Copy", _copy, ("Ctrl+C",), has_nodes, on_canvas=True),
    Command("paste", "&Paste", _paste, ("Ctrl+V",), on_canvas=True),
    Command("duplicate", "Dup&licate", _duplicate, ("Ctrl+D",), has_nodes),
    Command("delete", "&Delete", _delete, ("Del", "Backspace"), _has_selection, on_canvas=True),
    None,
    Command("select_all", "Select &all", _select_all, ("Ctrl+A",), on_canvas=True),
    Command("select_edges", "Select &incoming edges", _select_edges, ("E",), has_nodes, on_canvas=True),
    Command("rename", "Re&name", _rename, ("F2",), _can_rename),
    Command("lock", "Loc&k or unlock", _lock, ("L",), _has_selection, on_canvas=True),
    *sharing_commands.ENTRIES,
    Submenu(
        "Ali&gn",
        [
            Command("align_column", "Align in a &column", partial(_align, 0), ("Ctrl+L",), has_nodes),
            Command("align_row", "Align in a &row", partial(_align, 1), ("Ctrl+Shift+L",), has_nodes),
            Command("snap", "&Snap to the grid", _snap, (), has_nodes),
        ],
    ),
    None,
    Command("notes", "Project n&otes…", _edit_notes),
]
