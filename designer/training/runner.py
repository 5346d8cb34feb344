"""The thread that advances a run at a chosen speed. It never touches Qt."""

import math
import time
from threading import Event, Thread
from typing import TYPE_CHECKING

from ...core.errors import Cancelled

if TYPE_CHECKING:
    from ...core.training.run import Moment, Run

AUTOMATIC, FLAT_OUT = "Automatic", "Flat out"
_STEADY = {
    "1 update a second": (1, False),
    "5 updates a second": (5, False),
    "5 epochs a second": (5, True),
    "25 epochs a second": (25, True),
    "100 epochs a second": (100, True),
    "1,000 epochs a second": (1000, True),
}
SPEEDS = [AUTOMATIC, *_STEADY, FLAT_OUT]

_GROWTH = 0.6
"""The automatic speed gains this share a second, since most of what can be seen happens early in a run."""
_BEAT = 0.012
_MOMENT_SECONDS = 0.04


def updates_a_second(speed: str, run: "Run") -> float:
    batches = math.ceil(run.rows / run.chosen.batch)
    if speed == AUTOMATIC:
        # The perceptron rule is often done within a few dozen updates.
        first = 3 if run.chosen.optimizer == "perceptron" else 25
        return first + _GROWTH * batches * run.seen / run.rows
    count, in_epochs = _STEADY.get(speed, (math.inf, False))
    return count * (batches if in_epochs else 1)


class Runner:
    """Owns `run` from now until it has ended. The window reads `latest`, and may set `speed`."""

    def __init__(self, run: "Run", stop: int, speed: str) -> None:
        self.stop, self.speed = stop, speed
        self.latest: Moment = run.now()
        self.error: Exception | None = None
        self._run, self._halted = run, Event()
        self._mark = time.perf_counter(), run.seen
        run.spacing = 1
        self._thread = Thread(target=self._work, name="job training", daemon=True)
        self._thread.start()

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    def halt(self) -> None:
        """Waits for the kernel's present slice, which is about a frame."""
        self._halted.set()
        self._thread.join()

    def _work(self) -> None:
        try:
            self._go()
        except Cancelled:
            pass
        except Exception as error:
            self.error = error
        self.latest = self._run.now()

    def _go(self) -> None:
        run, owed, before = self._run, 1.0, time.perf_counter()
        while run.seen < self.stop and not run.diverged and not self._halted.is_set():
            now, rate = time.perf_counter(), updates_a_second(self.speed, run)
            # Time that the kernel could not keep up with is not made up for later.
            owed, before = min(owed + rate * min(now - before, 0.1), 1e12), now
            count, owed = divmod(owed, 1)
            if count:
                run.advance(min(run.after("batch", int(count)), self.stop), 0.25, self._publish)
                self._publish(1)
            if rate < math.inf:
                self._halted.wait(max(_BEAT - (time.perf_counter() - now), 0))

    def _publish(self, _share: float) -> None:
        if self._halted.is_set():
            raise Cancelled
        run, now = self._run, time.perf_counter()
        if run.seen != self.latest.seen:
            self.latest = run.now()
            then, seen = self._mark
            run.spacing = int((run.seen - seen) / run.rows * _MOMENT_SECONDS / max(now - then, 1e-9))
            if now - then > 1:
                self._mark = now, run.seen
