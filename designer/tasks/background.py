"""A value for a view: computed at once when that is quick, and otherwise in a thread."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ...core.errors import NeurodraftError, no_progress
from .jobs import Job, JobKind, Jobs, Work

_T = TypeVar("_T")


class Background(Generic[_T]):
    """Calls `ready` with the result of the latest request. Results of older requests are dropped.

    Opening another project cancels it. `failed` gets the message of a `NeurodraftError`, which is otherwise
    shown as a warning.
    """

    def __init__(
        self, jobs: Jobs, ready: Callable[[_T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        self._jobs, self._ready, self._failed = jobs, ready, failed or jobs.failed.emit
        self._job: Job | None = None
        self._next: Work[_T] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None and not self._job.cancelled and not self._job.error

    def request(self, work: Work[_T], quick: bool = False, let_finish: bool = False) -> None:
        """Compute the value with `work`: before returning if it is `quick`, and otherwise in a thread.

        With `let_finish`, work that is under way is finished and shown first. Use it during a run or a drag,
        where starting afresh at every change would never show anything.
        """
        if let_finish and self.busy and not quick:
            self._next = work
            return
        self.cancel()
        if not quick:
            self._job = self._jobs.start("", work, self._deliver, self._failed, self, JobKind.DISPLAY)
            return
        try:
            value = work(no_progress)
        except NeurodraftError as error:
            self._failed(str(error))
        else:
            self._ready(value)

    def cancel(self) -> None:
        self._jobs.cancel(self)
        self._job = self._next = None

    def _deliver(self, value: _T) -> None:
        self._job = None
        if self._next:
            self.request(self._next)
        self._ready(value)
