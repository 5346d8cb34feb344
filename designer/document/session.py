"""Everything that the parts of one window share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from ...core.network import Network
from ...core.project import Project
from ..tasks.jobs import Jobs
from .changes import Change
from .document import Document
from .gesture import Gesture
from .live import Live
from .preferences import Preferences
from .selection import Selection

_T = TypeVar("_T")
Offers = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Notice:
    """A message over the canvas, with a button for each offer."""

    text: str
    offers: Offers = field(default_factory=dict)
    warning: bool = False
    sticky: bool = False
    """It outlasts the next edit, because it is not about the network as it stands."""


class Session(QObject):
    hinted = Signal(str)
    """A line for the status bar."""
    summarised = Signal(str)
    """What a plot adds to the summary in the status bar."""
    noticed = Signal(object)
    gesture_ended = Signal()
    escaped = Signal()
    """Esc was pressed with no gesture to cancel."""
    commands_stale = Signal()
    """Something outside the document has changed which commands apply."""
    closing = Signal()
    """Stop and join every thread."""

    def __init__(self, preferences: Preferences, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.preferences = preferences
        self.document = Document(self)
        self.selection = Selection(self.document)
        self.live = Live(self.document)
        self.jobs = Jobs(self, parent)
        self.commands: dict[str, QAction] = {}
        """By name, for the buttons of panels."""
        self.gesture: Gesture | None = None
        self.activation = "step"
        """The one last picked, which a new neuron takes."""
        self.last_opened: Path | None = None
        """A table, a picture or a model. File dialogs start beside it."""
        self.spotlight: tuple[list[int], list[int]] = [], []
        """Ids of nodes and keys of edges that a panel is talking about."""
        self.put_away: Callable[[], bool] = lambda: False
        """Whether the open work has been kept with no need to ask. A lesson supplies it."""
        self._parts: dict[object, object] = {}
        self.document.refused.connect(self.warn)
        self.document.changed.connect(self._follow)
        self.jobs.failed.connect(self.warn)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def network(self) -> Network:
        return self.document.network

    def part(self, kind: Callable[["Session"], _T]) -> _T:
        """This window's one `kind`, such as its training run, made when it is first needed."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return self._parts[kind]  # pyright: ignore[reportReturnType]

    def hint(self, text: str) -> None:
        self.hinted.emit(text)

    def tell(self, text: str, offers: Offers | None = None) -> None:
        self.noticed.emit(Notice(text, offers or {}))

    def warn(self, text: str, offers: Offers | None = None) -> None:
        self.noticed.emit(Notice(text, offers or {}, warning=True))

    def light(self, nodes: list[int], edges: list[int]) -> None:
        """Light these nodes and edges on the canvas, by index."""
        structure = self.network.structure
        spotlight = structure.ids[nodes].tolist(), structure.edge_keys[edges].tolist()
        if spotlight != self.spotlight:
            self.spotlight = spotlight
            self.document.announce(Change.SELECTION)

    def begin(self, gesture: Gesture) -> None:
        self.cancel_gesture()
        self.gesture = gesture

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
        self.jobs.cancel()
        self.jobs.finish()

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self.jobs.cancel()
        if Change.STRUCTURE in change:
            self.cancel_gesture()  # it holds indices into the old network
