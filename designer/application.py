"""The Qt application, which also takes the files that a Mac's Finder sends."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    def event(self, event: QEvent, /) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # A Mac also sends the words of the command line in this way, and they have been dealt with.
        if event.file() and event.file() not in sys.orig_argv:
            QTimer.singleShot(0, self, partial(self._open, Path(event.file())))
        return True

    def _open(self, path: Path) -> None:
        from .window import Window

        if Window.all:
            active = self.activeWindow()
            window = active if isinstance(active, Window) else Window.all[-1]
            window.raise_()
            window.open_path(path)
