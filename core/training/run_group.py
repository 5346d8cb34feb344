"""One group of alike runs, trained to its end, with curves and early stopping."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..data.samples import Samples
from ..engine.loss import Examples
from ..engine.parameters import with_vector
from ..engine.trainer import Trainer
from ..engine.training import trainer_for_all
from ..errors import Progress
from ..network import Network
from ..settings import ResolvedSettings
from .early_stopping import BestEpoch


class RunPlan(NamedTuple):
    start: Network
    settings: ResolvedSettings
    rows: Ints | None = None
    """The places of the samples to learn from. By default, all but the test rows."""
    updates: int | None = None
    """By default, as many as the settings' epochs make."""
    validation_rows: Ints | None = None
    patience: int = 0
    """End after this many epochs without a lower validation loss, and keep the best epoch. 0 never ends."""


def plan_like_train(start: Network, settings: ResolvedSettings, samples: Samples) -> RunPlan:
    """Plan the run that Train would make: on the same rows, with the same patience and best epoch."""
    validation = np.flatnonzero(samples.validation) if samples.validation.any() else None
    patience = settings.patience or (settings.epochs + 1) * settings.keep_best
    return RunPlan(start, settings, np.flatnonzero(samples.training), None, validation, patience)


class RunResult(NamedTuple):
    network: Network | None
    """None for a run that overflowed."""
    epoch: float
    """The epoch that those weights are from."""
    curve: Floats
    """Shape (3, points): the epoch, the training loss and the validation loss, which may be NaN."""


class RunGroup:
    """The runs advance together. The last axis of each array goes through them."""

    def __init__(self, examples: Examples, plans: Sequence[RunPlan], rows: Sequence[Ints]) -> None:
        """Take the plans, and each one's `rows` with the default filled in."""
        self._examples, self._plans, first, count = examples, plans, plans[0], len(plans)
        self.trainer = trainer = trainer_for_all(
            examples, [(plan.start, plan.settings, own) for plan, own in zip(plans, rows, strict=True)]
        )
        whole_epochs = first.settings.epochs * trainer.rows
        self._end = whole_epochs if first.updates is None else trainer.rows_after(first.updates)
        validation = [plan.validation_rows for plan in plans if plan.validation_rows is not None]
        self._rows = {"training": rows, "validation": validation}
        self._measures: dict[str, Trainer] = {}
        self._patience = first.patience if validation else 0
        self._going, self._failed = np.ones(count, bool), np.zeros(count, bool)
        self._kept, self._kept_epoch = trainer.vectors(), np.zeros(count)
        self._best = BestEpoch.at_start(count)

    def train(self, curve_points: int, progress: Progress) -> list[RunResult]:
        trainer, end, points = self.trainer, self._end, []

        def report(_share: float) -> None:
            progress(trainer.seen / max(end, 1))

        epochs = np.linspace(0, end / trainer.rows, curve_points).round()
        marks = {min(int(epoch) * trainer.rows, end) for epoch in epochs} | ({end} if curve_points else set())
        while True:
            self._failed |= self._going & trainer.overflows()
            self._going &= ~self._failed
            if trainer.seen in marks:
                losses = self._losses("training", report), self._losses("validation", report)
                points.append(np.where(self._going, np.broadcast_arrays(self._epoch, *losses), np.nan))
            self._keep_the_best(report)
            if trainer.seen == end or not self._going.any():
                break
            later = (
                [trainer.seen + trainer.rows] if self._patience else [n for n in marks if n > trainer.seen]
            )
            trainer.advance(min([*later, end]), progress=report)
        curves = np.reshape(points, (-1, 3, len(self._plans))).T
        return [
            RunResult(
                None if failed else with_vector(plan.start, vector), epoch, curve[:, ~np.isnan(curve[0])]
            )
            for plan, failed, vector, epoch, curve in zip(
                self._plans, self._failed, self._kept.T, self._kept_epoch.tolist(), curves, strict=True
            )
        ]

    @property
    def _epoch(self) -> float:
        return self.trainer.seen / self.trainer.rows

    def _keep_the_best(self, progress: Progress) -> None:
        """Keep each run's weights, or with patience only if they are its best so far."""
        better = self._going.copy()
        if self._patience:
            self._best = self._best.after(self._epoch, self._losses("validation", progress))
            better &= self._best.epoch == self._epoch
            self._going &= ~self._best.ends_patience(self._epoch, self._patience)
        self._kept[:, better], self._kept_epoch[better] = self.trainer.vectors()[:, better], self._epoch

    def _losses(self, part: str, progress: Progress) -> Floats:
        """Work out each run's mean loss on its training or its validation rows. Without any it is NaN."""
        if not self._rows[part]:
            return np.full(len(self._plans), np.nan)
        if part not in self._measures:
            pairs = zip(self._plans, self._rows[part], strict=True)
            self._measures[part] = trainer_for_all(
                self._examples, [(plan.start, None, own) for plan, own in pairs]
            )
        return self._measures[part].losses(self.trainer.vectors(), progress)
