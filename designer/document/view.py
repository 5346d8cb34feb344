"""The base of every widget that shows the document."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from .changes import Change
from .large_edits import has_many_edges
from .session import Session

_TURN_MS = 14


class View(QWidget):
    """Calls `refresh` for the changes that it `watches`. While hidden it does no work, and saves them up."""

    watches = Change.EVERYTHING
    pace = 0
    """During a drag or a run, the least milliseconds between refreshes."""
    urgent = Change.STRUCTURE
    """The changes that never wait for that."""
    keeps_up_behind_tabs = False
    """Whether commands read its state, so that it must refresh even while another tab is in front."""
    _last_turn = 0.0

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.corner: QWidget | None = None
        """Controls for the right end of its tab bar."""
        self._pending = Change.EVERYTHING
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._take_turn)
        session.document.changed.connect(self._follow)

    def refresh(self, change: Change) -> None:
        """Redraw from the session. `change` holds all that has happened since the last call."""
        self.update()

    def invalidate(self) -> None:
        """Refresh for a cause outside the document: now, or when the view is next shown."""
        self._pending |= self.watches
        self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # A change may bring this view to the front before the view itself has been told of it.
        self._pending |= self.session.document.announcing
        self._catch_up()

    def _follow(self, change: Change) -> None:
        # An edit may be made in answer to another, which has not reached this view yet.
        if change & self.watches:
            change |= self.session.document.announcing
        self._pending |= change
        if not self.session.document.moving or change & self.urgent:
            self._pause.stop()
            self._catch_up()
        elif not self._pause.isActive():
            # New weights of a large network have used up much of this frame.
            if self.pace and has_many_edges(self.session.network):
                self._pause.start(1)
            else:
                self._take_turn()

    def _take_turn(self) -> None:
        """Refresh now, unless another paced view just has. No one frame should pay for them all."""
        if self.pace and self.session.document.moving and self.isVisible() and self._pending & self.watches:
            if time.perf_counter() - View._last_turn < _TURN_MS / 1000:
                self._pause.start(_TURN_MS)
                return
            View._last_turn = time.perf_counter()
            self._pause.start(self.pace)
        self._catch_up()

    def _catch_up(self) -> None:
        shown = self.window() if self.keeps_up_behind_tabs else self
        if shown.isVisible() and self._pending & self.watches:
            change, self._pending = self._pending, Change.NOTHING
            self.refresh(change)
