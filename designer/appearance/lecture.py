"""Lecture mode: full screen, with only the canvas and the plot, drawn large."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QToolBar, QWidget

from ..commands.command import Command, Desk, Entry
from ..widgets.basics import label
from ..widgets.theme import theme

SCALE = 1.6
_REMINDER_MS = 3_000


class _Lecture(QObject):
    """Lasts from entering the mode until leaving it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        window, session = desk.window, desk.session
        self._desk, self._state, self._geometry = desk, window.windowState(), window.saveGeometry()
        self._bars: list[QWidget] = [window.menuBar(), window.statusBar()]
        self._bars += window.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        self._place, self._running = window.geometry(), session.document.streaming
        for bar in self._bars:
            bar.hide()
        desk.workspace.set_bare(True)
        theme.set_scale(SCALE)
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        desk.canvas.setFocus()
        desk.canvas.fit()

        self._reminder = label("Esc or F11 leaves lecture mode", "muted")
        self._reminder.setParent(desk.canvas)
        self._reminder.move(16, window.screen().size().height() - 32)  # messages take the top
        self._reminder.show()
        QTimer.singleShot(_REMINDER_MS, self._reminder, self._reminder.hide)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._note_run)
        session.document.changed.connect(self._follow)
        session.escaped.connect(self._escape)
        session.closing.connect(self._close)

    def _follow(self) -> None:
        # Noted a moment later: by the time that Esc gets here, it has already paused the run.
        self._running |= self._desk.session.document.streaming
        self._soon.start()

    def _note_run(self) -> None:
        self._running = self._desk.session.document.streaming

    def _escape(self) -> None:
        if not self._running:
            self.leave()

    def leave(self) -> None:
        desk = self._desk
        desk.session.escaped.disconnect(self._escape)
        desk.session.closing.disconnect(self._close)
        desk.window.setWindowState(self._state)
        if self._state == Qt.WindowState.WindowNoState:
            desk.window.setGeometry(self._place)  # not every platform brings it back by itself
        for bar in self._bars:
            bar.show()
        desk.workspace.set_bare(False)
        self._reminder.deleteLater()
        self._end()
        desk.canvas.fit()
        desk.session.commands_stale.emit()

    def _close(self) -> None:
        """The window has just stored its geometry, which the next start must not inherit."""
        self._desk.session.preferences.set("geometry", bytes(self._geometry.data()))
        self._end()

    def _end(self) -> None:
        _lectures.pop(self._desk.window)
        if not _lectures:
            theme.set_scale(1.0)
        self.deleteLater()


_lectures: dict[QWidget, _Lecture] = {}
"""By window. The scale is shared, so it stays large until the last one ends."""


def _toggle(desk: Desk) -> None:
    if desk.window in _lectures:
        _lectures[desk.window].leave()
    else:
        _lectures[desk.window] = _Lecture(desk)


ENTRIES: list[Entry] = [
    Command("lecture", "&Lecture mode", _toggle, ("F11",), checked=lambda desk: desk.workspace.bare)
]
