"""Lecture mode: full screen, with only the canvas and the plot, drawn large."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QToolBar, QWidget

from ..commands.command import Command, CommandContext, Entry
from ..widgets.basics import label
from ..widgets.theme import theme

SCALE = 1.6
_REMINDER_MS = 3_000


class _Lecture(QObject):
    """Lasts from entering the mode until leaving it."""

    def __init__(self, context: CommandContext) -> None:
        super().__init__(context.window)
        window, session = context.window, context.session
        self._context, self._state, self._geometry = context, window.windowState(), window.saveGeometry()
        self._bars: list[QWidget] = [window.menuBar(), window.statusBar()]
        self._bars += window.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        self._place, self._running = window.geometry(), session.document.streaming
        for bar in self._bars:
            bar.hide()
        context.workspace.set_bare(True)
        theme.set_scale(SCALE)
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        context.canvas.setFocus()
        context.canvas.fit()

        self._reminder = label("Esc or F11 leaves lecture mode", "muted")
        self._reminder.setParent(context.canvas)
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
        self._running |= self._context.session.document.streaming
        self._soon.start()

    def _note_run(self) -> None:
        self._running = self._context.session.document.streaming

    def _escape(self) -> None:
        if not self._running:
            self.leave()

    def leave(self) -> None:
        context = self._context
        context.session.escaped.disconnect(self._escape)
        context.session.closing.disconnect(self._close)
        context.window.setWindowState(self._state)
        if self._state == Qt.WindowState.WindowNoState:
            context.window.setGeometry(self._place)  # not every platform brings it back by itself
        for bar in self._bars:
            bar.show()
        context.workspace.set_bare(False)
        self._reminder.deleteLater()
        self._end()
        context.canvas.fit()
        context.session.commands_stale.emit()

    def _close(self) -> None:
        """The window has just stored its geometry, which the next start must not inherit."""
        self._context.session.preferences.set("geometry", bytes(self._geometry.data()))
        self._end()

    def _end(self) -> None:
        _lectures.pop(self._context.window)
        if not _lectures:
            theme.set_scale(1.0)
        self.deleteLater()


_lectures: dict[QWidget, _Lecture] = {}
"""By window. The scale is shared, so it stays large until the last one ends."""


def _toggle(context: CommandContext) -> None:
    if context.window in _lectures:
        _lectures[context.window].leave()
    else:
        _lectures[context.window] = _Lecture(context)


ENTRIES: list[Entry] = [
    Command("lecture", "&Lecture mode", _toggle, ("F11",), checked=lambda context: context.workspace.bare)
]
