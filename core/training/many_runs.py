"""Training many runs at once, on every core. The number of cores changes no result."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np

from ..data.samples import Samples
from ..engine.trainer import usable_cores
from ..engine.training import runs_at_once
from ..errors import Cancelled, Progress, no_progress
from ..network import Network
from .run_group import RunGroup, RunPlan, RunResult, plan_like_train
from .targets import examples_of

__all__ = ["RunPlan", "RunResult", "finished_runs", "plan_like_train", "train_many"]

_REPORT_SECONDS = 0.02
_MANY_PLANS = 48
"""Fewer would not repay the time that it takes to compile the code for runs side by side."""


def train_many(
    samples: Samples, plans: Sequence[RunPlan], progress: Progress = no_progress
) -> list[Network | None]:
    """Give each plan's trained network, or None where it overflowed."""
    networks = {number: result.network for number, result in finished_runs(samples, plans, progress)}
    return [networks[number] for number in range(len(plans))]


def finished_runs(
    samples: Samples, plans: Sequence[RunPlan], progress: Progress = no_progress, curve_points: int = 0
) -> Iterator[tuple[int, RunResult]]:
    """Yield each plan's number and result as its run ends.

    `progress` is called from this thread. Raising in it, or closing the iterator, stops the other runs.
    """
    training_rows, stopping = np.flatnonzero(samples.training), threading.Event()
    rows = [training_rows if plan.rows is None else plan.rows for plan in plans]
    shares, examples, one_at_a_time = np.zeros(len(plans)), {}, threading.Lock()

    def train(numbers: list[int]) -> list[tuple[int, RunResult]]:
        def report(share: float) -> None:
            shares[numbers] = share
            if stopping.is_set():
                raise Cancelled

        start, loss = plans[numbers[0]].start, plans[numbers[0]].settings.loss
        with one_at_a_time:
            if (found := examples.get(key := (start.structure, loss))) is None:
                examples.clear()  # alike plans follow each other, and each wiring has a copy of the table
                found = examples[key] = examples_of(start, samples, loss)
                _ = found.table  # or two threads would each make their own
        group = RunGroup(found, [plans[n] for n in numbers], [rows[n] for n in numbers])
        group.trainer.may_use_two_cores = 2 * len(plans) <= usable_cores()
        results = group.train(curve_points, report)
        shares[numbers] = 1
        return list(zip(numbers, results, strict=True))

    pool = ThreadPoolExecutor(usable_cores(), "training")
    try:
        unfinished = {pool.submit(train, numbers) for numbers in _groups(plans)}
        while unfinished:
            progress(float(shares.mean()))
            finished, unfinished = wait(unfinished, _REPORT_SECONDS)
            for group in finished:
                yield from group.result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)


def _groups(plans: Sequence[RunPlan]) -> Iterator[list[int]]:
    """Sort the plans into groups that can train side by side, and yield the plans' numbers in each."""
    alike: dict[Hashable, list[int]] = {}
    for number, (start, settings, rows, updates, validation_rows, patience) in enumerate(plans):
        in_use = {name: getattr(settings, name) > 0 for name in ("momentum", "l1", "l2", "dropout")}
        counts = *(None if part is None else len(part) for part in (rows, validation_rows)), updates, patience
        kind = start.structure, replace(settings, rate=0, seed=0, **in_use), counts
        alike.setdefault(kind, []).append(number)
    for numbers in alike.values():
        start, settings, *_ = plans[numbers[0]]
        size = runs_at_once(start, settings.batch) if len(plans) >= _MANY_PLANS else 1
        for first in range(0, len(numbers), size):
            group = numbers[first : first + size]
            yield from [group] if 2 * len(group) > size else ([number] for number in group)
