"""Slow work in threads that never touch Qt. The window polls for the results."""

import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from ...core.errors import Cancelled, NeurodraftError, Progress

_T = TypeVar("_T")
Work = Callable[[Progress], _T]
"""A function that runs in a thread. It reports its progress, which is where Cancel stops it."""


class JobKind(Enum):
    COMMAND = auto()
    """The user asked for it. It shows its progress, and its result may change the project or open a dialog.
    So the result is held back while the user is in a dialog, a menu or another command."""
    WRITE = auto()
    """It writes a file that the user asked for, so it goes on when the project is replaced or closed."""
    DISPLAY = auto()
    """It computes something for a view to show. It is silent, and changes nothing in the project."""


@dataclass(eq=False)
class Job:
    kind: JobKind
    title: str
    work: Work[Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    key: object
    progress: float = 0.0
    cancelled: bool = False
    result: Any = None
    error: Exception | None = None

    def __post_init__(self) -> None:
        self.began = time.monotonic()
        self.thread = Thread(target=self._work, name=f"job {self.title}", daemon=True)

    @property
    def ended(self) -> bool:
        return self.thread.ident is not None and not self.thread.is_alive()

    def cancel(self) -> None:
        """Stop at the next report of progress. Neither `done` nor `failed` is called."""
        self.cancelled = True

    def _report(self, progress: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = progress

    def _work(self) -> None:
        try:
            self.result = self.work(self._report)
        except Exception as error:
            self.error = error


class Jobs(QObject):
    ticked = Signal()
    """Progress was made, or a job ended."""
    failed = Signal(str)

    def __init__(
        self, parent: QObject | None = None, open_popups: Callable[[], list[QObject]] = list
    ) -> None:
        """Make an empty queue. `open_popups` lists the dialogs and menus that the user is in."""
        super().__init__(parent)
        self._open_popups = open_popups
        self._jobs: list[Job] = []
        self._holds = 0
        self.waiting = False
        """Whether a call of `wait` is in progress."""
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def shown(self) -> Job | None:
        """The job whose progress the user should see."""
        visible = (job for job in reversed(self._jobs) if job.kind is not JobKind.DISPLAY)
        return next((job for job in visible if not job.cancelled), None)

    def start(
        self,
        title: str,
        work: Work[_T],
        done: Callable[[_T], object],
        failed: Callable[[str], object] | None = None,
        key: object = None,
        kind: JobKind = JobKind.COMMAND,
    ) -> Job:
        """Run `work` in a thread, and then call `done` with its result in the window's thread.

        A job with a `key` cancels any other with that key, and starts when that one has stopped.
        A dialog that is a job's key does not hold back that job's result.
        """
        if key is not None:
            self.cancel(key)
        job = Job(kind, title, work, done, failed or self.failed.emit, key)
        self._jobs.append(job)
        # A view's job waits for the timer, so that it does not slow the frame that asked for it.
        if kind is not JobKind.DISPLAY:
            self._launch()
        if not self._timer.isActive():
            self._timer.start()
        return job

    def wait(self, title: str, work: Callable[[], _T]) -> _T:
        """Run `work` in a thread and return its result. Meanwhile the window paints, but takes no input."""
        job = self.start(title, lambda _: work(), id, kind=JobKind.WRITE)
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

    @contextmanager
    def holding(self) -> Generator[None]:
        """Hold back the results of commands, so that the project stays the one that the user acted on."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1

    def cancel(self, key: object = None) -> None:
        """Cancel the jobs with `key`. With no key, cancel all that are not writing a file."""
        for job in self._jobs:
            if job.kind is not JobKind.WRITE if key is None else job.key == key:
                job.cancel()
        self._jobs = [job for job in self._jobs if job.thread.ident or not job.cancelled]

    def finish(self) -> None:
        """Block until every job has delivered its result, except those whose results are held back."""
        while job := next((job for job in self._jobs if not self._is_held(job)), None):
            self._launch()
            job.thread.join()
            self._poll()

    def _is_held(self, job: Job) -> bool:
        if job.kind is not JobKind.COMMAND or job.cancelled:
            return False
        return self._holds > 0 or any(popup is not job.key for popup in self._open_popups())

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
