"""What happens after an error that nobody expected: a recovery copy, a log, and a plain message."""

import logging
import sys
import threading
import time
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal

from .window import Window

_QUIET_SECONDS = 30
"""An error in painting comes back with every frame, so it is reported only this often."""


def keep_all_work() -> bool:
    """Bring every window's recovery copy up to date, and say whether that worked."""
    kept = [window.session.recovery.write_now() for window in Window.all]
    return all(kept)


class Reporter(QObject):
    _failed = Signal(str)

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.log = folder / "errors.log"
        self._last: dict[str, float] = {}
        self._failed.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda args: self.report(args.exc_type, args.exc_value, args.exc_traceback)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Log an error and tell the user. Any thread may call this."""
        place = f"{kind.__name__} {traceback.format_tb(trace)[-1:]}"
        if time.monotonic() - self._last.get(place, -_QUIET_SECONDS) < _QUIET_SECONDS:
            return
        self._last[place] = time.monotonic()
        text = "".join(traceback.format_exception(kind, error, trace))
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self.log, "a", 1_000_000, 1, "utf-8", errors="replace")
            handler.emit(logging.makeLogRecord({"msg": f"{time.ctime()}\n{text}"}))
            handler.close()
        print(text, file=sys.stderr)
        self._failed.emit(kind.__name__)

    def _tell(self, kind: str) -> None:
        work = "a recovery copy of it is kept" if keep_all_work() else "you should save it now"
        text = f"Something went wrong inside Neurodraft ({kind}). Your work is still open, and {work}."
        for window in Window.all:
            window.session.cancel_gesture()
            window.session.alert(f"{text} The details are in {self.log}")
