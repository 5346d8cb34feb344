"""A training run that can be advanced in pieces of any size, watched, and rewound."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats
from ..engine.training import trainer_for
from ..errors import Progress, Unsuccessful, no_progress, part_of, quoted
from ..network import Network
from ..project import Project
from ..settings import ResolvedSettings
from ..text import exact, short
from .defaults import resolve
from .guard import CHOOSING_SHARE, with_best_l2
from .obstacles import Obstacle, refuse_blocked
from .scores import Score, Scorer, blank_network, score
from .targets import examples_of
from .timeline import Timeline

Unit = Literal["row", "batch", "epoch"]

_POINTS = 256
_TIMELINE_BYTES = 64_000_000
_CURVE_ROWS = 2_000
_EXPLOSION = 1_000
"""A loss has exploded when it ends this many times above the start, and above a network of zeros."""


class Diverged(Unsuccessful):
    """The loss exploded. `network` has the last finite weights, and `rate` is one to try instead."""

    def __init__(self, network: Network, chosen: ResolvedSettings, what: str) -> None:
        self.network, self.rate = network, float(f"{chosen.rate / 10:.3g}")
        super().__init__(
            f"Training diverged {what}. Try a lower rate, such as {exact(self.rate)}, or scale the data."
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
    snapshot: Floats
    score: Score | None = None


class Run:
    """The result depends on the project and on `seen` alone, never on the pieces that it was reached in.

    One thread at a time may call its methods. `curves`, `moments` and those that end in `_at` or `_of` are
    safe from any other.
    """

    def __init__(
        self,
        project: Project,
        record: bool = True,
        preview: bool = False,
        settings: ResolvedSettings | None = None,
    ) -> None:
        """Prepare the run, or raise `BadInput` if something blocks training.

        Without `record`, it has no curves or timeline. With `preview`, it does not wait for the guard against
        overfitting: it trains with a middling L2 until `choose` has been called.
        """
        self.samples = project.samples()
        self.project = project.with_learnt_rows(self.samples)
        """The project as it was given, with its training rows marked as learnt. Put the weights into this."""
        settings = settings or resolve(project, self.samples)
        self.warnings: list[Obstacle] = refuse_blocked(project, self.samples)
        self._examples = examples_of(project.network, self.samples, settings.loss)
        self._scorer = Scorer(project.network, self.samples, settings.loss, _CURVE_ROWS) if record else None
        self.spacing = 1
        """The least epochs between moments. A run that goes faster than the eye can follow needs fewer."""
        self._restart(settings)
        if not preview:
            self.choose()

    def choose(self, progress: Progress = no_progress) -> None:
        """If L2 is open, let the guard choose it, and go back to the start. `progress` may call `advance`."""
        if self.chosen.l2_source == "open":
            self._restart(with_best_l2(self.project.network, self.samples, self.chosen, progress))

    def _restart(self, settings: ResolvedSettings) -> None:
        self.chosen, rows = settings, np.flatnonzero(self.samples.training)
        self._trainer = trainer_for(self.project.network, self._examples, settings, rows)
        self.rows = len(rows)
        self.diverged: Diverged | None = None
        room = _TIMELINE_BYTES // max((first := self.now()).snapshot.nbytes, 1)
        states: Timeline[Moment] = Timeline(min(max(room, 4), _POINTS))
        if self._scorer:
            states.add(0, first)
        self._states = states

    @property
    def seen(self) -> int:
        """Rows so far, over all epochs. The weights change when the last row of a batch is seen."""
        return self._trainer.seen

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
        began, deadline = self.seen, time.perf_counter() + seconds
        while self.seen < stop and not self.diverged:
            due = max(self._states.due(self.spacing), self.epoch + 1) if self._scorer else None
            pause = stop if due is None else min(stop, due * self.rows)
            left = max(deadline - time.perf_counter(), 0)
            self._trainer.advance(pause, left, lambda _: progress((self.seen - began) / (stop - began)))
            if self._trainer.overflowed:
                what = f"in epoch {self.epoch + 1:,}: the numbers grew too large to hold"
                for own in self.network().own_activations:
                    if own.can_be_undefined and own.name in self.network().structure.activations:
                        what += f", or a sum came to where {quoted(own.text)} has no finite value"
                self.diverged = Diverged(self.network(), self.chosen, what)
            if due is not None and self.seen == due * self.rows:
                self._states.add(due, self.now())
            if time.perf_counter() >= deadline:
                break
        return self.seen < stop and not self.diverged

    def check_loss(self) -> None:
        """Set `diverged` if the loss has exploded. Call this at the end: a loss can recover on the way."""
        if self.diverged or not self.seen:
            return
        start = self.project.network
        scorer = self._scorer or Scorer(start, self.samples, self.chosen.loss, _CURVE_ROWS)
        first, blank, last = (
            scorer(network).loss for network in (start, blank_network(start), self.network())
        )
        # Next to a perfect start, or to tiny targets, any jitter would count.
        if not last < _EXPLOSION * max(1, first, blank):
            what = f"by epoch {max(self.epoch, 1):,}: the loss grew from {short(first)} to {short(last)}"
            self.diverged = Diverged(self.network(), self.chosen, what)

    def now(self) -> Moment:
        return Moment(self.seen, self._trainer.snapshot())

    def network(self) -> Network:
        """The network as it is now. Its weights are always finite."""
        return self._trainer.network()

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
        return self._trainer.network(moment.snapshot)

    def rewind(self, epoch: int) -> None:
        """Go back to the last moment up to `epoch`, optimizer and all, and forget what came after it."""
        moment = self.moment_at(epoch)
        self._trainer.restore(moment.snapshot, moment.seen)
        self.diverged = None
        self._states.cut_after(self.epoch)


@dataclass(frozen=True)
class Trained:
    project: Project
    """The project that was given, with the trained network."""
    chosen: ResolvedSettings
    score: Score
    warnings: list[Obstacle]


def train(project: Project, progress: Progress = no_progress) -> Trained:
    """Train for the project's number of epochs. Raises `BadInput`, or `Diverged`."""
    run = Run(project, record=False, preview=True)
    first = CHOOSING_SHARE if run.chosen.l2_source == "open" else 0
    # Scoring costs about as much as one more epoch.
    last = 1 - (1 - first) / (run.chosen.epochs + 1)
    run.choose(part_of(progress, 0, first))
    run.advance(run.end, progress=part_of(progress, first, last))
    run.check_loss()
    if run.diverged:
        raise run.diverged
    result = run.score(part_of(progress, last, 1))
    if not math.isfinite(result.loss):
        raise Diverged(run.network(), run.chosen, "on some rows: their loss grew too large to hold")
    return Trained(run.project.with_network(run.network()), run.chosen, result, run.warnings)
