"""The thread that advances a run at a chosen speed. It never touches Qt."""

import math
import time
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import Cancelled

if TYPE_CHECKING:
    from ...core.training.run import Moment, Run


class Speed(NamedTuple):
    title: str
    per_second: float
    in_epochs: bool = False


SPEEDS = {
    "automatic": Speed("Automatic", math.nan),
    "1_update": Speed("1 update a second", 1),
    "5_updates": Speed("5 updates a second", 5),
    **{f"{n}_epochs": Speed(f"{n:,} epochs a second", n, True) for n in (5, 25, 100, 1000)},
    "flat_out": Speed("Flat out", math.inf),
}
AUTOMATIC, FLAT_OUT = SPEEDS["automatic"], SPEEDS["flat_out"]

_GROWTH = 0.6
"""The automatic speed gains this share a second, since most of what can be seen happens early in a run."""
_BEAT = 0.012
_MOMENT_SECONDS = 0.04


def updates_a_second(speed: Speed, run: "Run") -> float:
    batches = math.ceil(run.rows / run.chosen.batch)
    if speed is AUTOMATIC:
        # The perceptron rule is often done within a few dozen updates.
        first = 3 if run.chosen.optimizer == "perceptron" else 25
        return first + _GROWTH * batches * run.seen / run.rows
    return speed.per_second * (batches if speed.in_epochs else 1)


class TrainingThread:
    """Owns `run` from now until it has ended. The window reads `latest`, and may set `speed`."""

    def __init__(self, run: "Run", stop: int, speed: Speed) -> None:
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
        """Stop the thread and wait for it, which takes about a frame."""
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
