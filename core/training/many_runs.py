"""Training many runs of one wiring at once, on every core."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..data.samples import Samples
from ..engine.trainer import usable_cores
from ..engine.training import trainer_for
from ..errors import Progress, no_progress
from ..network import Network
from ..settings import ResolvedSettings
from .targets import examples_of

_REPORT_SECONDS = 0.02


class RunPlan(NamedTuple):
    start: Network
    settings: ResolvedSettings
    rows: Ints | None = None
    """The places of the samples to learn from. By default, all but the test rows."""
    updates: int | None = None
    """By default, as many as the settings' epochs make."""


def train_many(
    samples: Samples, plans: Sequence[RunPlan], progress: Progress = no_progress
) -> list[Network | None]:
    """Give each plan's trained network, or None where it overflowed. The starts must share one wiring.

    The number of cores changes no result.
    `progress` is called from this thread, and may raise to stop them all.
    """
    examples = {loss: examples_of(plans[0].start, samples, loss) for loss in {p.settings.loss for p in plans}}
    training_rows, shares, stopping = np.flatnonzero(~samples.test), [0.0] * len(plans), threading.Event()

    def train(number: int) -> Network | None:
        start, settings, rows, updates = plans[number]
        rows = training_rows if rows is None else rows
        trainer = trainer_for(start, examples[settings.loss], settings, rows)
        trainer.may_use_two_cores = 2 * len(plans) <= usable_cores()
        end = settings.epochs * trainer.rows if updates is None else trainer.rows_after(updates)
        while trainer.seen < end and not (trainer.overflowed or stopping.is_set()):
            trainer.advance(end, 2 * _REPORT_SECONDS)
            shares[number] = trainer.seen / end
        shares[number] = 1.0
        return None if trainer.overflowed else trainer.network()

    pool = ThreadPoolExecutor(usable_cores(), "training")
    try:
        unfinished = runs = [pool.submit(train, number) for number in range(len(plans))]
        while unfinished:
            progress(sum(shares) / len(plans))
            unfinished = wait(unfinished, _REPORT_SECONDS).not_done
        return [run.result() for run in runs]
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
