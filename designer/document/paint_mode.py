"""Whether the pointer paints points in the plot."""

from PySide6.QtCore import QObject, Signal

from .changes import Change
from .session import Session


class Painting(QObject):
    toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.on = False
        session.escaped.connect(self.stop)
        session.document.changed.connect(self._follow)

    def turn(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            self.toggled.emit()
            self._session.commands_stale.emit()

    def stop(self) -> None:
        self.turn(False)

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self.stop()
