"""Where each command stands: in the menus, on the toolbar, and in the canvas's own menu."""

from . import opening
from .analysis import commands as analysis
from .analysis.working import commands as working
from .appearance import commands as view
from .appearance import lecture
from .commands.command import Entry
from .data import commands as data
from .editing import commands as edit
from .editing import network_commands as network
from .exchange import commands as exchange
from .files import commands as files
from .files import safety
from .teaching import exercise_commands as exercises
from .teaching import lesson_commands as lessons
from .training import commands as train

MENUS: dict[str, list[Entry]] = {
    "&File": [
        *files.NEW,
        opening.OPEN,
        *files.REOPENING,
        None,
        *files.SAVING,
        None,
        *exchange.ENTRIES,
        None,
        *files.CLOSING,
    ],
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
