"""Lecture mode: full screen, with the canvas, the plot, the working and the run's buttons drawn large."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QToolBar, QWidget

from ..commands.command import Command, CommandContext, Entry
from ..widgets.basics import set_role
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
        (self._top,) = window.findChildren(QFrame, "top")
        self._bars += self._top.findChildren(QToolBar, "toolbar")
        self._tab = context.workspace.below.current
        self._place = window.geometry()
        for bar in self._bars:
            bar.hide()
        context.workspace.set_lecture_layout(True)
        if self._tab != "training":
            context.workspace.turn_to("working")
        self._set_look("lecture")
        theme.set_scale(SCALE)
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        context.canvas.setFocus()
        context.canvas.fit()
        session.tell("Esc leaves lecture mode.")
        reminder = QTimer(self, singleShot=True, interval=_REMINDER_MS)
        reminder.timeout.connect(session.notice_dropped)
        session.noticed.connect(reminder.stop)  # a later message must stay
        reminder.start()
        session.escaped_at_rest.connect(self.leave)
        session.closing.connect(self._close)

    def _set_look(self, role: str) -> None:
        set_role(self._top, role)
        self._top.setStyleSheet("/**/" * bool(role))  # a change of sheet restyles its children too

    def leave(self) -> None:
        context = self._context
        context.session.escaped_at_rest.disconnect(self.leave)
        context.session.closing.disconnect(self._close)
        context.window.setWindowState(self._state)
        if self._state == Qt.WindowState.WindowNoState:
            context.window.setGeometry(self._place)  # not every platform brings it back by itself
        for bar in self._bars:
            bar.show()
        context.workspace.set_lecture_layout(False)
        context.workspace.turn_to(self._tab)
        self._set_look("")
        context.session.drop_notice()
        self._end()
        context.canvas.fit()
        context.session.commands_stale.emit()

    def _close(self) -> None:
        """Store the usual geometry, so that the next start is not full screen."""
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
    Command(
        "lecture",
        "&Lecture mode",
        _toggle,
        ("Ctrl+Shift+F", "F11"),
        checked=lambda context: context.workspace.lecture_layout,
    )
]
