"""Keeps a window's recovery copy up to date, and finds those that a crash has left."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from operator import call
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from ...core.errors import BadInput
from ...core.formats.recovery import SUFFIX, Copy
from ...core.project import Project
from .changes import Change
from .document import Document

EVERY_MS = 3_000


class LockedCopy:
    """A copy and its lock. The system frees the lock when its process ends, however it ends."""

    def __init__(self, path: Path) -> None:
        self.copy, self._lock = Copy(path), QLockFile(str(path.with_suffix(".lock")))

    def take(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self, remove: bool = False) -> None:
        if remove and self._lock.isLocked():
            self.copy.remove()
        self._lock.unlock()


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, document: Document, home: Path | None) -> None:
        """Keep a copy under `home`. With no folder, none is kept."""
        super().__init__(document)
        self._document, self._folder = document, home and home / "recovery"
        self._own = self._folder and LockedCopy(self._folder / f"{os.urandom(8).hex()}{SUFFIX}")
        self._found: list[LockedCopy] = []
        self._written: tuple[Project, dict[str, str]] | None = None
        self._thread: Thread | None = None
        self._problem, self._told = "", False
        self._timer = QTimer(self, interval=EVERY_MS)
        self._timer.timeout.connect(self._keep_up)
        self._timer.start()
        document.changed.connect(self._follow)

    def left_behind(self) -> Iterator[LockedCopy]:
        """Yield the copies that no living window holds. This one holds them from now on."""
        with suppress(OSError):
            for path in sorted(self._folder.glob(f"*{SUFFIX}")) if self._folder else []:
                locked = LockedCopy(path)
                if locked.take() and path.exists():
                    self._found.append(locked)
                    yield locked

    def write_now(self, waiting: Callable[[Callable[[], None]], None] = call) -> bool:
        """Update the copy, and say whether the work is now safe, in its file or in the copy.

        `waiting` calls the function that waits for the writing, and may keep the window alive meanwhile.
        """
        self._wait()
        self._keep_up()
        waiting(self._wait)
        return self._unsaved() in (None, self._written)

    def _unsaved(self) -> tuple[Project, dict[str, str]] | None:
        document = self._document
        return (document.project, dict(document.drafts)) if document.modified or document.drafts else None

    def _follow(self, change: Change) -> None:
        # At once, so that a crash just after a save does not offer older work.
        if Change.HISTORY in change and not self._document.modified:
            self._keep_up()

    def _keep_up(self) -> None:
        document, own = self._document, self._own
        if self._problem and not self._told:
            self._told = True
            self.failed.emit(f"No recovery copy can be kept, so save your work soon. {self._problem}")
        if not own or (self._thread and self._thread.is_alive()):
            return
        if not (unsaved := self._unsaved()):
            own.release(remove=True)
            self._written = None
        elif unsaved != self._written:
            with suppress(OSError):
                own.copy.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            own.take()
            write = partial(
                own.copy.write, unsaved[0], document.name, document.path, document.stamp, unsaved[1]
            )
            self._thread = Thread(target=self._write, args=(write, unsaved), name="recovery")
            self._thread.start()

    def _write(self, write: Callable[[], object], unsaved: tuple[Project, dict[str, str]]) -> None:
        try:
            write()
            self._written, self._problem = unsaved, ""
        except BadInput as error:
            self._problem = str(error)

    def _wait(self) -> None:
        if self._thread:
            self._thread.join()

    def close(self) -> None:
        """Remove this window's copy. Copies that were offered and not answered stay for next time."""
        self._timer.stop()
        self._wait()
        if self._own:
            self._own.release(remove=True)
        self._own = None
        for locked in self._found:
            locked.release()
