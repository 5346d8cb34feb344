"""The thread that advances a run at a chosen speed. It never touches Qt."""

import math
import time
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import Cancelled

if TYPE_CHECKING:
    from ...core.training.run import Checkpoint, Run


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
_TABLE_GROWTH = 4
"""No plot shows a model of many columns whole, so there is less to watch, and its score is what is wanted."""
_BEAT = 0.012
_CHECKPOINT_SECONDS = 0.04
_REPLAY_SECONDS = 0.25
"""Pause waits this long for a run that is being made again, or it would land back at the start."""


def updates_a_second(speed: Speed, run: "Run") -> float:
    batches = math.ceil(run.rows / run.settings.batch)
    if speed is AUTOMATIC:
        # The perceptron rule is often done within a few dozen updates.
        first = 3 if run.settings.optimizer == "perceptron" else 25
        table = run.settings.l2_source != "given" and len(run.project.network.inputs) > 2
        return first + (_TABLE_GROWTH if table else _GROWTH) * batches * run.seen / run.rows
    return speed.per_second * (batches if speed.in_epochs else 1)


class TrainingThread:
    """Owns `run` from now until it has ended. The window reads `latest`, and may set `speed`."""

    def __init__(self, run: "Run", stop: int, speed: Speed, stepping: bool = False) -> None:
        """Start advancing. Someone who is `stepping` may watch the loss grow as far as they like."""
        self.stop, self.speed, self._stepping = stop, speed, stepping
        self._owed, self._last_beat = 1.0, time.perf_counter()
        self.latest: Checkpoint = run.now()
        self.error: Exception | None = None
        self._run, self._halted = run, Event()
        self._mark, self._began = (time.perf_counter(), run.seen), run.seen
        self.completed = False
        """Whether the run came to its stop or to the end of its patience, and was not halted."""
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
        run = self._run
        # The picture moves while the guard chooses. Then the run is made again, up to the same place.
        run.choose(lambda _: self._beat(_BEAT))
        run.advance(self.latest.seen, _REPLAY_SECONDS)
        run.advance(self.latest.seen, progress=self._check_halted)
        self.latest = run.now()
        while run.seen < self.stop and not (run.diverged or self._out_of_patience):
            self._beat(0.25)
            if self.speed is not FLAT_OUT:
                self._halted.wait(max(_BEAT - (time.perf_counter() - self._last_beat), 0))
        if not self._stepping:
            run.check_loss()
        self.completed = not run.diverged

    @property
    def _out_of_patience(self) -> bool:
        """A run that begins where its patience ended was asked to go on."""
        return self._run.out_of_patience and self._run.seen != self._began

    def _beat(self, seconds: float) -> None:
        """Make the updates that are due, for at most about `seconds`."""
        run, now = self._run, time.perf_counter()
        # Time that the run could not keep up with is not made up for later.
        elapsed, self._last_beat = min(max(now - self._last_beat, 1e-9), 0.1), now
        count, self._owed = divmod(min(self._owed + updates_a_second(self.speed, run) * elapsed, 1e12), 1)
        if count and not self._out_of_patience:
            run.advance(min(run.after("batch", int(count)), self.stop), seconds, self._publish)
        self._publish(1)

    def _check_halted(self, _share: float = 0) -> None:
        if self._halted.is_set():
            raise Cancelled

    def _publish(self, _share: float) -> None:
        self._check_halted()
        run, now = self._run, time.perf_counter()
        if run.seen != self.latest.seen:
            self.latest = run.now()
            then, seen = self._mark
            run.spacing = int((run.seen - seen) / run.rows * _CHECKPOINT_SECONDS / max(now - then, 1e-9))
            if now - then > 1:
                self._mark = now, run.seen
