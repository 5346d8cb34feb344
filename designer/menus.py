"""Where each command stands: in the menus, on the toolbar, and in the canvas's own menu."""

from . import opening
from .analysis import commands as analysis
from .analysis.synthesis_search import SynthesisSearch
from .appearance import commands as view
from .appearance import lecture
from .commands.command import Entry
from .data import commands as data
from .editing import commands as edit
from .editing import network_commands as network
from .editing import part_commands as parts
from .exchange import commands as exchange
from .experiments import commands as experiments
from .features import commands as features
from .files import commands as files
from .manual import commands as manual
from .surface import commands as surface
from .teaching.exercise_commands import ExerciseCommands
from .teaching.lesson_commands import LessonCommands
from .training import commands as train
from .training.controller import RunController


def menu_bar(
    training: RunController, synthesis: SynthesisSearch, lessons: LessonCommands, exercises: ExerciseCommands
) -> dict[str, list[Entry]]:
    opens = [*files.NEW, opening.OPEN, *files.REOPENING]
    return {
        "&File": [*opens, None, *files.SAVING, None, *exchange.ENTRIES, None, *files.CLOSING],
        "&Edit": edit.ENTRIES,
        "&Network": [*network.ENTRIES, parts.MENU, features.MENU, None, *analysis.entries(synthesis)],
        "&Data": data.ENTRIES,
        "&Train": [
            *train.entries(training),
            None,
            *experiments.ENTRIES,
            None,
            *analysis.PANELS,
            surface.MENU,
        ],
        "&View": [*view.ENTRIES, None, *lecture.ENTRIES],
        "&Learn": [*lessons.entries(), None, *exercises.entries()],
        "&Help": [*manual.ENTRIES, *view.HELP],
    }


TOOLBAR = ["open", "save", None, "undo", "redo", None, "tidy", "fit", None, "working"]
BUTTONS = ["train", "step", "reset", "randomize", "solve"]
"""Further along the toolbar. The first is the one that stands out."""

_ADD = ["add_input", "add_hidden", "add_bias", "add_output", "add_layers"]
ON_NOTHING = [*_ADD, None, "paste", "select_all", "tidy", "fit", "steps"]
_CLIPBOARD = ["cut", "copy", "duplicate", "delete"]
_PARTS = ["open_part", "unlink_part", "ungroup", "make_part"]
_SHARING = ["share_weights", "share_biases", "unshare", "select_fellows"]
_EDITS = ["rename", "connect", "lock", *_SHARING, "change_kind", "select_edges"]
ON_SELECTION = [*_EDITS, None, *_PARTS, "steps", None, *_CLIPBOARD]
ON_THE_DRAWING = {*ON_NOTHING, *ON_SELECTION, "zoom_in", "zoom_out"}
"""These bring the canvas to the front, so that nothing is done to it unseen."""
