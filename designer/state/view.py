"""The base of every widget that shows the document."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from .changes import Change
from .session import Session


class View(QWidget):
    """Calls `refresh` for the changes that it `watches`. While hidden it does no work, and saves them up."""

    watches = Change.EVERYTHING
    pace = 0
    """During a drag or a run, the least milliseconds between refreshes."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.corner: QWidget | None = None
        """Controls for the right end of its tab bar."""
        self._pending = Change.EVERYTHING
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._catch_up)
        session.document.changed.connect(self._follow)

    def refresh(self, change: Change) -> None:
        """Redraw from the session. `change` holds all that has happened since the last call."""
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _follow(self, change: Change) -> None:
        self._pending |= change
        if not (self._pause.isActive() and self.session.document.moving and Change.STRUCTURE not in change):
            self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._pending & self.watches:
            change, self._pending = self._pending, Change.NOTHING
            self.refresh(change)
            if self.pace and self.session.document.moving:
                self._pause.start(self.pace)
