"""Everything that the parts of one window share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from weakref import ref

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QMouseEvent

from ...core.errors import BadInput
from ...core.network import Network
from ...core.network.structure import Structure
from ...core.project import Project
from ..tasks.jobs import Jobs
from .changes import Change
from .document import Document
from .file_identity import FileIdentity
from .folds import Folds
from .gesture import Gesture
from .line_answer import LineAnswer
from .live import Live
from .paint_mode import PaintMode
from .preferences import Preferences
from .recovery import Recovery
from .row_filter import RowFilter
from .run_log import RunLog
from .selection import Selection
from .user import User

Offers = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Notice:
    """A message for the user, with a button for each offer."""

    text: str
    offers: Offers = field(default_factory=dict)
    warning: bool = False
    sticky: bool = False
    """It outlasts the next edit, because it is not about the network as it stands."""


class FoundGradients(NamedTuple):
    """The deltas and gradients that the working has reached, for the canvas to draw."""

    structure: Structure
    labels: list[tuple[int, str, bool]]
    fading: tuple[float, ...] = ()
    """For an unrolled network, the size of the gradient at each step."""


class Session(QObject):
    hinted = Signal(str)
    """A line for the status bar."""
    summarised = Signal(str)
    """What a plot adds to the summary in the status bar."""
    noticed = Signal(object)
    notice_dropped = Signal()
    node_pointed = Signal(object)
    """With the id of the node under the pointer on the canvas, or None."""
    gesture_ended = Signal()
    escaped = Signal()
    """Esc was pressed with no gesture to cancel."""
    escaped_at_rest = Signal()
    """Follows `escaped` when there was no run to stop either."""
    commands_stale = Signal()
    """Something outside the document has changed which commands apply."""
    closing = Signal()
    """Stop and join every thread."""

    def __init__(
        self, preferences: Preferences, user: User | None = None, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.preferences, self.user = preferences, user or User()
        self.document = Document(self)
        self.selection = Selection(self.document)
        self.jobs = Jobs(self, self.user.open_popups)
        self.live = Live(self.document, self.jobs)
        self.folds = Folds(self.document)
        self.document.changed.connect(self._follow)
        self.file_identity = FileIdentity(self.document)
        self.recovery = Recovery(self.document, preferences.folder)
        self.runs = RunLog(self.document)
        self.line_answer = LineAnswer(self.document)
        self.paint_mode = PaintMode(self)
        self.row_filter = RowFilter(self)
        self.commands: dict[str, QAction] = {}
        """By name, for the buttons of panels."""
        self.gesture: Gesture | None = None
        self.last_opened: Path | None = None
        """A table, a picture or a model. File dialogs start beside it."""
        self.spotlight: tuple[list[int], list[int]] = [], []
        """Ids of nodes and keys of edges that a panel is talking about."""
        self.dropped: list[int] = []
        """Ids of the neurons that dropout leaves out for the row in hand."""
        self.gradients: FoundGradients | None = None
        self.document.refused.connect(self.warn)
        self.jobs.failed.connect(self.warn)
        self.recovery.failed.connect(self.alert)
        self.paint_mode.toggled.connect(self.commands_stale)
        self.escaped.connect(self.paint_mode.stop)
        self.escaped.connect(self.line_answer.hide)
        self.escaped.connect(self.drop_notice)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def network(self) -> Network:
        return self.document.network

    def hint(self, text: str) -> None:
        self.hinted.emit(text)

    def tell(self, text: str, offers: Offers | None = None) -> None:
        self.noticed.emit(Notice(text, offers or {}))

    def warn(self, text: str, offers: Offers | None = None) -> None:
        self.noticed.emit(Notice(text, offers or {}, warning=True))

    def alert(self, text: str, offers: Offers | None = None) -> None:
        """Warn of something that stays true whatever is edited next."""
        self.noticed.emit(Notice(text, offers or {}, warning=True, sticky=True))

    def rewiring_check(self) -> Callable[[], bool]:
        """Return a test of whether the wiring is no longer the present one, so that old indices are wrong."""
        structure = ref(self.network.structure)
        return lambda: structure() is not self.network.structure

    def attempt(self, run: Callable[..., object], *arguments: object) -> None:
        """Call `run`, and show any `BadInput` that it raises as a warning."""
        try:
            run(*arguments)
        except BadInput as error:
            self.warn(str(error))

    def run(self, command: str) -> None:
        self.commands[command].trigger()

    def drop_notice(self) -> None:
        """Take away the message on show, unless it is an alert."""
        self.notice_dropped.emit()

    def light(self, nodes: list[int], edges: list[int]) -> None:
        """Light these nodes and edges on the canvas, by index."""
        structure = self.network.structure
        spotlight = structure.ids[nodes].tolist(), structure.edge_keys[edges].tolist()
        if spotlight != self.spotlight:
            self.spotlight = spotlight
            self.document.announce(Change.SELECTION)

    def show_gradients(self, labels: list[tuple[int, str, bool]], fading: tuple[float, ...] = ()) -> None:
        """Draw the labels of `Sheet.found` on the canvas, and `Sheet.fading`."""
        found = FoundGradients(self.network.structure, labels, fading) if labels or fading else None
        if found != self.gradients:
            self.gradients = found
            self.document.announce(Change.SELECTION)

    def show_dropped(self, nodes: list[int]) -> None:
        """Cross out on the canvas the neurons, by index, that dropout leaves out for the row in hand."""
        if (dropped := self.network.structure.ids[nodes].tolist()) != self.dropped:
            self.dropped = dropped
            self.document.announce(Change.SELECTION)

    def begin(self, gesture: Gesture) -> None:
        self.cancel_gesture()
        self.gesture = gesture

    def move_if_held(self, gesture: Gesture | None, event: QMouseEvent) -> bool:
        """Pass the pointer to a widget's `gesture`, unless that has ended. Tell whether it goes on."""
        if gesture is None or gesture is not self.gesture:
            return False
        gesture.move(event.position(), event.modifiers())
        return True

    def finish_if_held(self, gesture: Gesture | None) -> None:
        if gesture is self.gesture:
            self.finish_gesture()

    def finish_gesture(self) -> None:
        if gesture := self.gesture:
            self.gesture = None
            gesture.finish()
            self.gesture_ended.emit()

    def cancel_gesture(self) -> None:
        if gesture := self.gesture:
            self.gesture = None
            self.document.cancel()
            gesture.cancel()
            self.gesture_ended.emit()

    def close(self) -> None:
        self.cancel_gesture()
        self.closing.emit()
        self.recovery.close()
        self.jobs.cancel()
        self.jobs.finish()

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self.jobs.cancel()
            self.paint_mode.stop()
        if Change.REPLACED in change:
            self.row_filter.clear()
        if Change.STRUCTURE in change:
            self.cancel_gesture()  # it holds indices into the old network
