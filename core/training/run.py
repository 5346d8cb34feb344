"""A training run that can be advanced in pieces of any size, watched, and rewound."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import Progress, Unsuccessful, no_progress
from ..network import Network
from ..project import Project
from ..settings import ResolvedSettings
from ..text import exact
from .compiled.machine import SLICE_SECONDS, Machine, warm_up
from .compiled.operations import FIRST, GRADIENT, ROLE, SECOND, VALUE
from .defaults import resolve
from .obstacles import Obstacle, refuse_blocked
from .scores import Score, Scorer, score
from .timeline import Timeline

__all__ = ["Curves", "Diverged", "Moment", "Run", "Trained", "train", "warm_up"]

Unit = Literal["row", "batch", "epoch"]

_POINTS = 256
_TIMELINE_BYTES = 64_000_000
_CURVE_ROWS = 2_000
_KEPT = [VALUE, FIRST, SECOND]


class Diverged(Unsuccessful):
    """The numbers overflowed. `network` has the last finite weights, and `rate` is one to try instead."""

    def __init__(self, network: Network, chosen: ResolvedSettings, epoch: int) -> None:
        self.network, self.rate = network, float(f"{chosen.rate / 10:.3g}")
        super().__init__(
            f"Training diverged in epoch {epoch:,}: the numbers grew too large to hold. "
            f"Try a lower rate, such as {exact(self.rate)}, or scale the data."
        )


class Curves(NamedTuple):
    """One element per recorded epoch, with NaN where there is no figure."""

    epochs: Floats
    loss: Floats
    accuracy: Floats
    test_loss: Floats
    test_accuracy: Floats

    @classmethod
    def of(cls, scores: Iterable[tuple[float, Score]]) -> "Curves":
        points = np.array([(epoch, *entry) for epoch, entry in scores], float)
        return cls(*np.where(np.isfinite(points), points, np.nan).reshape(-1, len(cls._fields)).T)


@dataclass(eq=False)
class Moment:
    """A run as it was after `seen` rows. Taking one is cheap, and its score is worked out on demand."""

    seen: int
    planes: Floats
    score: Score | None = None


class Run:
    """The result depends on the project and on `seen` alone, never on the pieces that it was reached in.

    One thread at a time may call its methods. `curves`, `moments` and those that end in `_at` or `_of` are
    safe from any other.
    """

    def __init__(self, project: Project, record: bool = True) -> None:
        """Raises `BadInput` if something blocks training. Without `record`, it has no curves or timeline."""
        self.samples = project.samples()
        self.project = project.with_learnt_rows(self.samples)
        """The project as it was given, with its training rows marked as learnt. Put the weights into this."""
        self.chosen = resolve(project, self.samples)
        self.warnings: list[Obstacle] = refuse_blocked(project, self.samples)
        self._machine = Machine(project.network, self.samples, self.chosen.loss, self.chosen)
        self._planes = self._machine.cells.planes
        self.rows = self._machine.rows
        self.seen = 0
        """Rows so far, over all epochs. The weights change when the last row of a batch is seen."""
        self.diverged: Diverged | None = None
        self.spacing = 1
        """The least epochs between moments. A run that goes faster than the eye can follow needs fewer."""
        room = _TIMELINE_BYTES // (len(_KEPT) * self._planes[VALUE].nbytes)
        self._states: Timeline[Moment] = Timeline(min(max(room, 4), _POINTS))
        self._scorer = (
            Scorer(project.network, self.samples, self.chosen.loss, _CURVE_ROWS) if record else None
        )
        if record:
            self._states.add(0, self.now())

    @property
    def epoch(self) -> int:
        """How many epochs are complete."""
        return self.seen // self.rows

    @property
    def end(self) -> int:
        """`seen` after the chosen number of epochs. A run may go on past it."""
        return self.chosen.epochs * self.rows

    def after(self, unit: Unit, count: int = 1) -> int:
        """`seen` at the end of the `count`th next row, batch or epoch."""
        if unit == "row":
            return self.seen + count
        size = self.rows if unit == "epoch" else self.chosen.batch
        epochs, batches = divmod(self.seen % self.rows // size + count, math.ceil(self.rows / size))
        return (self.epoch + epochs) * self.rows + batches * size

    def step(self, unit: Unit, count: int = 1) -> None:
        self.advance(self.after(unit, count))

    def advance(self, stop: int, seconds: float = math.inf, progress: Progress = no_progress) -> bool:
        """Go on until `seen` is `stop`, or for about `seconds`. Returns whether to call again for the rest.

        Divergence ends the run at its last finite weights and sets `diverged`.
        """
        warm_up()
        began, deadline = self.seen, time.perf_counter() + seconds
        while self.seen < stop and not self.diverged:
            due = max(self._states.due(self.spacing), self.epoch + 1) if self._scorer else None
            pause = stop if due is None else min(stop, due * self.rows)
            for seen, end in self._machine.slices(self.seen, pause, min(seconds / 2, SLICE_SECONDS)):
                progress((seen - began) / (stop - began))
                self._slice(end)
                if self.diverged or time.perf_counter() >= deadline:
                    break
            if due is not None and self.seen == due * self.rows:
                self._states.add(due, self.now())
            if time.perf_counter() >= deadline:
                break
        return self.seen < stop and not self.diverged

    def _slice(self, end: int) -> None:
        before = self._planes[:ROLE].copy()
        failed = self._machine.advance(self.seen, end)
        if failed is not None:
            # Replaying up to the bad batch spares the kernel a copy of the weights at every update.
            self._planes[:ROLE] = before
            end = max(failed, self.seen)
            self._machine.advance(self.seen, end)
            self.diverged = Diverged(self.network(), self.chosen, end // self.rows + 1)
        self.seen = end

    def now(self) -> Moment:
        return Moment(self.seen, self._planes[_KEPT])

    def network(self) -> Network:
        """The network as it is now. Its weights are always finite."""
        return self._machine.cells.network(self._planes[VALUE])

    def score(self, progress: Progress = no_progress) -> Score:
        """On every row, as the network is now."""
        return score(self.network(), self.samples, self.chosen.loss, progress)

    def curves(self, until: Moment | None = None, progress: Progress = no_progress) -> Curves:
        """At each moment, or at those up to `until`. Over 2,000 training or test rows are sampled."""
        moments = list(self._states.entries.values())
        if until:
            moments = [*(moment for moment in moments if moment.seen < until.seen), until]
        for moment in moments:
            if moment.score is None and self._scorer:
                moment.score = self._scorer(self.network_of(moment), progress)
        return Curves.of((moment.seen / self.rows, moment.score) for moment in moments if moment.score)

    def moments(self) -> list[int]:
        """The epochs that the run can show and go back to, from 0."""
        return list(self._states.entries)

    def moment_at(self, epoch: float) -> Moment:
        """The last moment up to `epoch`."""
        entries = self._states.entries
        return entries[max(moment for moment in entries if moment <= max(epoch, 0))]

    def network_of(self, moment: Moment) -> Network:
        return self._machine.cells.network(moment.planes[0])

    def rewind(self, epoch: int) -> None:
        """Go back to the last moment up to `epoch`, optimizer and all, and forget what came after it."""
        moment = self.moment_at(epoch)
        epoch, self._planes[_KEPT] = moment.seen // self.rows, moment.planes
        self._planes[GRADIENT] = 0
        self.seen, self.diverged = epoch * self.rows, None
        self._states.cut_after(epoch)


@dataclass(frozen=True)
class Trained:
    project: Project
    """The project that was given, with the trained network."""
    chosen: ResolvedSettings
    score: Score
    warnings: list[Obstacle]


def train(project: Project, progress: Progress = no_progress) -> Trained:
    """Train for the project's number of epochs. Raises `BadInput`, or `Diverged`."""
    run = Run(project, record=False)
    # Scoring costs about as much as one more epoch.
    share = run.chosen.epochs / (run.chosen.epochs + 1)
    run.advance(run.end, progress=lambda done: progress(done * share))
    if run.diverged:
        raise run.diverged
    result = run.score(lambda done: progress(share + done * (1 - share)))
    if not math.isfinite(result.loss):
        raise Diverged(run.network(), run.chosen, max(run.epoch, 1))
    return Trained(run.project.with_network(run.network()), run.chosen, result, run.warnings)
