"""Where each command stands: in the menus, on the toolbar, and in the canvas's own menu."""

from . import (
    analysis,
    data,
    edit,
    exchange,
    exercises,
    files,
    lecture,
    lessons,
    network,
    safety,
    train,
    view,
    working,
)
from .command import Entry

MENUS: dict[str, list[Entry]] = {
    "&File": [*files.OPENING, None, *files.SAVING, None, *exchange.ENTRIES, None, *files.CLOSING],
    "&Edit": edit.ENTRIES,
    "&Network": [*network.ENTRIES, None, *analysis.ENTRIES],
    "&Data": data.ENTRIES,
    "&Train": [*train.ENTRIES, None, *working.ENTRIES],
    "&View": [*view.ENTRIES, None, *lecture.ENTRIES],
    "&Learn": [*lessons.ENTRIES, None, *exercises.ENTRIES],
    "&Help": view.HELP,
}

TOOLBAR = ["open", "save", None, "undo", "redo", None, "add_layers", "tidy", "fit", *working.TOOLBAR]
BUTTONS = train.BUTTONS
"""Further along the toolbar. The first is the one that stands out."""

ON_NOTHING = [
    "add_input",
    "add_hidden",
    "add_bias",
    "add_output",
    "add_layers",
    None,
    "paste",
    "select_all",
    "tidy",
    "fit",
]
ON_SELECTION = ["rename", "connect", "lock", "select_edges", None, "cut", "copy", "duplicate", "delete"]

WATCHERS = [safety.attach, data.attach, train.attach, exercises.attach]
"""Each is called once with a new window's desk, to follow the document from then on."""
