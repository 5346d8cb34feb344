"""Slow work in threads that never touch Qt. The window polls for results."""

import time
from collections.abc import Callable
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from ...core.errors import Cancelled, NeurodraftError, Progress

_T = TypeVar("_T")


class Job:
    def __init__(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
        key: object,
    ) -> None:
        self.title, self.done, self.failed, self.key = title, done, failed, key
        self.vital = False
        self.share = 0.0
        self.cancelled = False
        self.began = time.monotonic()
        self.result: Any = None
        self.error: Exception | None = None
        self.thread = Thread(target=self._work, args=(work,), name=f"job {title}", daemon=True)

    @property
    def ended(self) -> bool:
        return self.thread.ident is not None and not self.thread.is_alive()

    def cancel(self) -> None:
        """Stop at the next report of progress. Neither `done` nor `failed` is called."""
        self.cancelled = True

    def _progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share

    def _work(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.result = work(self._progress)
        except Exception as error:
            self.error = error


def _covering(window: QObject | None) -> list[QWidget]:
    """The menu and the dialogs that keep the user from `window`."""
    found: list[QWidget] = [menu] if (menu := QApplication.activePopupWidget()) else []
    if window and (top := QApplication.activeModalWidget()):
        found += [top] * (top.windowModality() == Qt.WindowModality.ApplicationModal)
        found += [each for each in window.findChildren(QDialog) if each.isVisible() and each.isModal()]
    return found


class Jobs(QObject):
    ticked = Signal()
    """Progress was made, or a job ended."""
    failed = Signal(str)

    def __init__(self, parent: QObject, window: QObject | None) -> None:
        super().__init__(parent)
        self._window = window
        self._jobs: list[Job] = []
        self.waiting = False
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def shown(self) -> Job | None:
        """The job whose progress the user should see."""
        return next((job for job in reversed(self._jobs) if job.title and not job.cancelled), None)

    def start(
        self,
        title: str,
        work: Callable[[Progress], _T],
        done: Callable[[_T], object],
        failed: Callable[[str], object] | None = None,
        key: object = None,
        vital: bool = False,
    ) -> Job:
        """Run `work` in a thread, then `done` with its result in the window's.

        A job with a `title` shows progress and Cancel. One with a `key` replaces any other with that key,
        and waits for it to stop. Opening another project or closing cancels all but the `vital` ones,
        which write files that the user has asked for.

        Only a job with a `title` may change the project or open a dialog. Nothing is heard of it while a
        dialog or a menu is open, unless that dialog is its `key`, so the user acts on what they saw.
        """
        if key is not None:
            self.cancel(key)
        job = Job(title, work, done, failed or self.failed.emit, key)
        job.vital = vital
        self._jobs.append(job)
        if title:  # any other waits for the timer, so as not to slow down the frame that asked for it
            self._launch()
        if not self._timer.isActive():
            self._timer.start()
        return job

    def wait(self, title: str, work: Callable[[], _T]) -> _T:
        """Run `work` in a thread and return its result. Meanwhile the window paints, but takes no input."""
        job = self.start(title, lambda _: work(), id, id, vital=True)
        self.waiting = True
        try:
            job.thread.join(0.02)
            while job.thread.is_alive():
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
                job.thread.join(0.01)
        finally:
            self.waiting = False
            self._jobs.remove(job)
        if job.error:
            raise job.error
        return job.result

    def cancel(self, key: object = None) -> None:
        """Cancel the jobs with `key`, or all that are not vital."""
        for job in self._jobs:
            if not job.vital if key is None else job.key == key:
                job.cancel()
        self._jobs = [job for job in self._jobs if job.thread.ident or not job.cancelled]

    def finish(self) -> None:
        """Block until every job has delivered its result, except those that wait for a dialog."""
        while job := next((job for job in self._jobs if not self._is_held(job)), None):
            self._launch()
            job.thread.join()
            self._poll()

    def _is_held(self, job: Job) -> bool:
        if not job.title or job.vital or job.cancelled:
            return False
        return any(widget is not job.key for widget in _covering(self._window))

    def _tick(self) -> None:
        # Solve and synthesis put their best so far into the project on a tick.
        if not any(map(self._is_held, self._jobs)):
            self.ticked.emit()

    def _launch(self) -> None:
        running = set()
        for job in self._jobs:
            if not job.thread.ident and (job.key is None or job.key not in running):
                job.thread.start()
            running.add(job.key)

    def _poll(self) -> None:
        self._launch()
        # One at a time, since delivering a result may open a dialog, or start and cancel jobs.
        while not self.waiting:
            job = next((job for job in self._jobs if job.ended and not self._is_held(job)), None)
            if job is None:
                break
            self._jobs.remove(job)
            self._launch()
            self._tick()
            if job.cancelled:
                continue
            if isinstance(job.error, NeurodraftError):
                job.failed(str(job.error))
            elif job.error:
                raise job.error
            else:
                job.done(job.result)
        self._tick()
        if not self._jobs:
            self._timer.stop()
