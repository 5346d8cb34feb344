"""The Edit menu."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from ...core.errors import BadInput
from ...core.formats.playground import is_link
from ...core.formats.project_file import dumps, loads
from ...core.network import Network, edits, layout
from ...core.project import Project
from ..commands.command import Command, Desk, Entry, Submenu
from ..document.large_edits import read_ahead, rewire
from ..document.shared_edits import grow, toggle_locks
from ..widgets.basics import label
from ..widgets.dialogs import Dialog


def has_nodes(desk: Desk) -> bool:
    return len(desk.session.selection.nodes) > 0


def has_one_node(desk: Desk) -> bool:
    return len(desk.session.selection.nodes) == 1


def _has_selection(desk: Desk) -> bool:
    return bool(desk.session.selection)


def _delete(desk: Desk) -> None:
    nodes, edges = desk.session.selection.nodes, desk.session.selection.edges
    rewire(desk.session, "Delete", lambda network: edits.remove(network, nodes, edges))


def _selected_part(desk: Desk) -> Network:
    return edits.extract(desk.session.network, desk.session.selection.nodes)


def _copy(desk: Desk) -> None:
    network, nodes = desk.session.network, desk.session.selection.nodes
    text = desk.session.jobs.wait("Copying", lambda: dumps(Project(edits.extract(network, nodes))).decode())
    QApplication.clipboard().setText(text)


def _cut(desk: Desk) -> None:
    _copy(desk)
    _delete(desk)


def insert(desk: Desk, step: str, part: Network, at: QPointF | None = None) -> None:
    """Add `part`, centred on `at` or where it was, and moved clear of what is there."""
    if not part.nodes:
        return
    network, shift = desk.session.network, np.zeros(2)
    if at is not None:
        shift = np.array(layout.snapped(desk.canvas.camera.to_drawing(at) - part.positions.mean(axis=0)))
    shift = layout.clear_shift(network, part, shift)
    if grow(desk.session, step, lambda network: edits.insert(network, part, shift.tolist())):
        desk.canvas.reveal(desk.session.selection.nodes)


def _paste(desk: Desk) -> None:
    """Nodes, a Playground link or a table, whichever the clipboard holds."""
    from ..data.commands import paste_table
    from ..exchange.commands import open_link

    text = QApplication.clipboard().text()
    if text.lstrip().startswith("{"):
        try:
            pasted = desk.session.jobs.wait("Pasting", partial(loads, text))
            insert(desk, "Paste", pasted.network, desk.canvas.take_pointer())
        except BadInput as error:
            desk.session.warn(f"Cannot paste. {error}")
    elif is_link(text.strip()):
        open_link(desk, text)
    elif "\n" in text.strip():
        paste_table(desk, text)
    else:
        desk.session.warn("There is nothing to paste. Copy nodes, a table or a Playground link first.")


def _select_all(desk: Desk) -> None:
    network = desk.session.network
    desk.session.selection.set(np.arange(len(network.nodes)), np.arange(len(network.weights)))


def _select_edges(desk: Desk) -> None:
    desk.session.selection.set(
        [], np.flatnonzero(np.isin(desk.session.network.targets, desk.session.selection.nodes))
    )


def _align(axis: int, desk: Desk) -> None:
    nodes = desk.session.selection.nodes
    desk.session.document.edit_network("Align", lambda network: layout.align(network, nodes, axis))


def _snap(desk: Desk) -> None:
    nodes = desk.session.selection.nodes
    desk.session.document.edit_network("Snap to grid", lambda network: layout.snap(network, nodes))


def _edit_notes(desk: Desk) -> None:
    dialog, text = Dialog(desk.window, "Notes", "Keep"), QPlainTextEdit(desk.session.project.notes)
    text.setAccessibleName("Notes")
    text.setTabChangesFocus(True)
    dialog.set_body(label("Saved with the project, and shown when nothing is selected.", "muted"), text)
    dialog.accepted.connect(
        lambda: desk.session.document.edit("Edit notes", lambda p: p.but(notes=text.toPlainText()))
    )
    dialog.open()


def escape(desk: Desk) -> None:
    """Back out of one thing: a drag, a connection, a run, or the selection."""
    session, streaming = desk.session, desk.session.document.streaming
    if session.gesture:
        session.cancel_gesture()
    elif desk.canvas.connector.active:
        desk.canvas.connector.cancel()
    else:
        session.escaped.emit()
        if desk.canvas.hasFocus() and not streaming:
            session.selection.set()
        desk.canvas.setFocus(Qt.FocusReason.TabFocusReason)


def _travel(by: int, desk: Desk) -> None:
    document = desk.session.document
    read_ahead(desk.session, document.history.neighbour(by))
    document.undo() if by < 0 else document.redo()


def _undo_label(desk: Desk) -> str | None:
    document = desk.session.document
    return "Train" if document.streaming else document.history.undo_label


def _redo_label(desk: Desk) -> str | None:
    return desk.session.document.history.redo_label


ENTRIES: list[Entry] = [
    Command(
        "undo",
        "&Undo",
        partial(_travel, -1),
        ("Ctrl+Z",),
        _undo_label,
        title=lambda desk: f"&Undo {(_undo_label(desk) or '').lower()}".strip(),
        short="Undo",
    ),
    Command(
        "redo",
        "&Redo",
        partial(_travel, 1),
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        _redo_label,
        title=lambda desk: f"&Redo {(_redo_label(desk) or '').lower()}".strip(),
        short="Redo",
    ),
    None,
    Command("cut", "Cu&t", _cut, ("Ctrl+X",), has_nodes, on_canvas=True),
    Command("copy", "&Copy", _copy, ("Ctrl+C",), has_nodes, on_canvas=True),
    Command("paste", "&Paste", _paste, ("Ctrl+V",), on_canvas=True),
    Command(
        "duplicate",
        "Dup&licate",
        lambda desk: insert(desk, "Duplicate", _selected_part(desk)),
        ("Ctrl+D",),
        has_nodes,
    ),
    Command("delete", "&Delete", _delete, ("Del", "Backspace"), _has_selection, on_canvas=True),
    None,
    Command("select_all", "Select &all", _select_all, ("Ctrl+A",), on_canvas=True),
    Command("select_edges", "Select &incoming edges", _select_edges, ("E",), has_nodes, on_canvas=True),
    Command(
        "rename",
        "Re&name",
        lambda desk: desk.canvas.editor.edit_name(int(desk.session.selection.nodes[0])),
        ("F2",),
        has_one_node,
    ),
    Command(
        "lock",
        "Loc&k or unlock",
        lambda desk: toggle_locks(desk.session, desk.session.selection.neurons, desk.session.selection.edges),
        ("L",),
        _has_selection,
        on_canvas=True,
    ),
    Submenu(
        "Ali&gn",
        [
            Command(
                "align_column", "Align in a &column", lambda desk: _align(0, desk), ("Ctrl+L",), has_nodes
            ),
            Command(
                "align_row", "Align in a &row", lambda desk: _align(1, desk), ("Ctrl+Shift+L",), has_nodes
            ),
            Command("snap", "&Snap to the grid", _snap, (), has_nodes),
        ],
    ),
    None,
    Command("notes", "Project n&otes…", _edit_notes),
]
