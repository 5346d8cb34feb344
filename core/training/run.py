"""A training run that can be advanced in pieces of any size, watched, and rewound."""

import math
import time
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
from .curves import CURVE_ROWS, Curves
from .defaults import resolve
from .early_stopping import BestEpoch
from .guard import CHOOSING_SHARE, with_best_l2
from .obstacles import Obstacle, refuse_blocked
from .scores import EXPLOSION, Score, Scorer, score
from .targets import examples_of
from .timeline import Timeline

Unit = Literal["row", "batch", "epoch"]

_POINTS = 256
_TIMELINE_BYTES = 64_000_000


class Diverged(Unsuccessful):
    """The loss exploded. `network` has the last finite weights, and `rate` is one to try instead."""

    def __init__(self, network: Network, settings: ResolvedSettings, what: str) -> None:
        self.network, self.rate = network, float(f"{settings.rate / 10:.3g}")
        super().__init__(
            f"Training diverged {what}. Try a lower rate, such as {exact(self.rate)}, or scale the data."
        )


class _Best(NamedTuple):
    """The best epoch so far, and the trainer's state at its end."""

    found: BestEpoch
    snapshot: Floats


@dataclass(eq=False)
class Checkpoint:
    """A run as it was after `seen` rows. Taking one is cheap, and its score is worked out on demand."""

    seen: int
    snapshot: Floats
    best: _Best | None = None
    score: Score | None = None

    @property
    def best_epoch(self) -> int | None:
        """The epoch with the least validation loss up to here, in a run that keeps its best."""
        return self.best and int(self.best.found.epoch[0])


class Run:
    """The result depends on the project and on `seen` alone, never on the pieces that it was reached in.

    One thread at a time may call its methods. `curves`, `checkpoints` and those ending in `_at` or `_of` are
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
        """The project as it was given, with its training rows marked as learnt."""
        settings = settings or resolve(project, self.samples)
        self.warnings: list[Obstacle] = refuse_blocked(project, self.samples)
        self._examples = examples_of(project.network, self.samples, settings.loss)
        self._scorer = Scorer(project.network, self.samples, settings.loss, CURVE_ROWS) if record else None
        self.spacing = 1
        """The least epochs between checkpoints. A run too fast for the eye to follow needs fewer."""
        self._restart(settings)
        if not preview:
            self.choose()

    def choose(self, progress: Progress = no_progress) -> None:
        """Let the guard choose an open L2, and go back to the start. `progress` may call `advance`."""
        if self.settings.l2_source == "open":
            self._restart(with_best_l2(self.project.network, self.samples, self.settings, progress))

    def _restart(self, settings: ResolvedSettings) -> None:
        self.settings, rows = settings, np.flatnonzero(self.samples.training)
        self._trainer = trainer_for(self.project.network, self._examples, settings, rows)
        self.rows = len(rows)
        self.diverged: Diverged | None = None
        self._best: _Best | None = None
        if settings.keep_best:
            validation = np.flatnonzero(self.samples.validation)
            self._validator = trainer_for(self.project.network, self._examples, None, validation)
            self._validate()
        room = _TIMELINE_BYTES // max((first := self.now()).snapshot.nbytes * (1 + settings.keep_best), 1)
        states: Timeline[Checkpoint] = Timeline(min(max(room, 4), _POINTS))
        if self._scorer:
            states.add(0, first)
        self._states = states

    def _validate(self) -> None:
        """Measure the validation loss at the end of an epoch, and remember the epoch if it is the best."""
        losses = self._validator.losses(self._trainer.vectors())
        found = (self._best.found if self._best else BestEpoch.at_start()).after(self.epoch, losses)
        if found.epoch[0] == self.epoch:
            self._best = _Best(found, self._trainer.snapshot())

    @property
    def out_of_patience(self) -> bool:
        """Whether the patience has run out just here."""
        best, patience = self._best, self.settings.patience
        return bool(best and patience and best.found.ends_patience(self.seen / self.rows, patience)[0])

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
        return self.settings.epochs * self.rows

    def after(self, unit: Unit, count: int = 1) -> int:
        """Return what `seen` is at the end of the `count`th next row, batch or epoch."""
        if unit == "row":
            return self.seen + count
        size = self.rows if unit == "epoch" else self.settings.batch
        epochs, batches = divmod(self.seen % self.rows // size + count, math.ceil(self.rows / size))
        return (self.epoch + epochs) * self.rows + batches * size

    def step(self, unit: Unit, count: int = 1) -> None:
        self.advance(self.after(unit, count))

    def advance(self, stop: int, seconds: float = math.inf, progress: Progress = no_progress) -> bool:
        """Go on until `seen` is `stop`, or for about `seconds`. Returns whether to call again for the rest.

        Divergence ends the run at its last finite weights and sets `diverged`. The end of the patience ends
        it too, until the next call.
        """
        began, deadline = self.seen, time.perf_counter() + seconds
        while self.seen < stop and not self.diverged:
            due = max(self._states.due(self.spacing), self.epoch + 1) if self._scorer else None
            pause = stop if due is None else min(stop, due * self.rows)
            if self._best:
                pause = min(pause, self.after("epoch"))
            left = max(deadline - time.perf_counter(), 0)
            self._trainer.advance(pause, left, lambda _: progress((self.seen - began) / (stop - began)))
            if self._trainer.overflowed:
                what = f"in epoch {self.epoch + 1:,}: the numbers grew too large to hold"
                for own in self.network().own_activations:
                    if own.can_be_undefined and own.name in self.network().structure.activations:
                        what += f", or a sum came to where {quoted(own.text)} has no finite value"
                self.diverged = Diverged(self.network(), self.settings, what)
            elif self._best and self.seen % self.rows == 0:
                self._validate()
            if due is not None and self.seen == due * self.rows:
                self._states.add(due, self.now())
            if self.out_of_patience:
                return False
            if time.perf_counter() >= deadline:
                break
        return self.seen < stop and not self.diverged

    def check_loss(self) -> None:
        """Set `diverged` if the loss has exploded. Call this at the end: a loss can recover on the way."""
        if self.diverged or not self.seen:
            return
        start = self.project.network
        scorer = self._scorer or Scorer(start, self.samples, self.settings.loss, CURVE_ROWS)
        if scorer.has_exploded(start, last := scorer(self.network()).loss):
            first = scorer(start).loss
            what = f"by epoch {max(self.epoch, 1):,}: the loss grew from {short(first)} to {short(last)}"
            self.diverged = Diverged(self.network(), self.settings, what)

    def now(self) -> Checkpoint:
        return Checkpoint(self.seen, self._trainer.snapshot(), self._best)

    def kept(self, until: Checkpoint | None = None) -> Checkpoint:
        """Give the checkpoint that is kept if the run ends now, or at `until`: the best or the last."""
        last = until or self.now()
        if last.best is None or last.best_epoch is None:
            return last
        return Checkpoint(last.best_epoch * self.rows, last.best.snapshot, last.best)

    def network(self) -> Network:
        """Return the network as it is now. Its weights are always finite."""
        return self.project.taught(self._trainer.network())

    def score(self, progress: Progress = no_progress) -> Score:
        """On every row, with the weights that are kept."""
        return score(self.network_of(self.kept()), self.samples, self.settings.loss, progress)

    def curves(
        self, until: Checkpoint | None = None, progress: Progress = no_progress, seconds: float = math.inf
    ) -> Curves:
        """Score each checkpoint, or those up to `until`. A part with over 2,000 rows is sampled.

        After about `seconds`, the rest are left out. Those that are scored lie all along the run.
        """
        checkpoints = list(self._checkpoints(until and until.best).values())
        if until:
            checkpoints = [*(checkpoint for checkpoint in checkpoints if checkpoint.seen < until.seen), until]
        # The two ends come first, then every 128th checkpoint, every 64th, and so on.
        spread = (each for step in range(7, -1, -1) for each in checkpoints[:: 2**step])
        deadline = time.perf_counter() + seconds
        for done, checkpoint in enumerate([*checkpoints[-1:], *spread]):
            if checkpoint.score is None and self._scorer and (done < 2 or time.perf_counter() < deadline):
                checkpoint.score = self._scorer(self.network_of(checkpoint), progress)
        return Curves.of(
            (checkpoint.seen / self.rows, checkpoint.score) for checkpoint in checkpoints if checkpoint.score
        )

    def checkpoints(self) -> list[int]:
        """List the epochs that the run can show and go back to, from 0."""
        return list(self._checkpoints())

    def checkpoint_at(self, epoch: float) -> Checkpoint:
        """Find the last checkpoint up to `epoch`."""
        entries = self._checkpoints()
        return entries[max(checkpoint for checkpoint in entries if checkpoint <= max(epoch, 0))]

    def _checkpoints(self, best: _Best | None = None) -> dict[int, Checkpoint]:
        """List the checkpoints by epoch. The best epoch is always one of them."""
        entries, best = self._states.entries, best or self._best
        if not (entries and best):
            return entries
        epoch = int(best.found.epoch[0])
        return dict(sorted(({epoch: Checkpoint(epoch * self.rows, best.snapshot, best)} | entries).items()))

    def network_of(self, checkpoint: Checkpoint) -> Network:
        return self.project.taught(self._trainer.network(checkpoint.snapshot))

    def rewind(self, epoch: int) -> None:
        """Go back to the last checkpoint up to `epoch`, optimizer and all, and forget what came after it."""
        checkpoint = self.checkpoint_at(epoch)
        self._trainer.restore(checkpoint.snapshot, checkpoint.seen)
        self.diverged, self._best = None, checkpoint.best
        self._states.cut_after(self.epoch)


@dataclass(frozen=True)
class Trained:
    project: Project
    """The project that was given, with the trained network."""
    settings: ResolvedSettings
    score: Score
    warnings: list[Obstacle]
    epochs: int
    """How many were run. A patience can make them fewer than the chosen number."""
    best_epoch: int | None
    """The epoch that the weights are from, in a run that keeps its best."""


def train(project: Project, progress: Progress = no_progress) -> Trained:
    """Train for the project's epochs, or until its patience ends. Raises `BadInput`, or `Diverged`."""
    run = Run(project, record=False, preview=True)
    first = CHOOSING_SHARE if run.settings.l2_source == "open" else 0
    # Scoring costs about as much as one more epoch.
    last = 1 - (1 - first) / (run.settings.epochs + 1)
    run.choose(part_of(progress, 0, first))
    run.advance(run.end, progress=part_of(progress, first, last))
    result = run.score(part_of(progress, last, 1))
    if run.settings.keep_best or not result.loss < EXPLOSION:  # or the score shows that all is well
        run.check_loss()
    if run.diverged:
        raise run.diverged
    if not math.isfinite(result.loss):
        raise Diverged(run.network(), run.settings, "on some rows: their loss grew too large to hold")
    kept = run.kept()
    project = run.project.with_network(run.network_of(kept))
    return Trained(project, run.settings, result, run.warnings, run.epoch, kept.best_epoch)
