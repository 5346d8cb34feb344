"""Choosing the rows that are held out from training, to test on."""

import numpy as np

from ..arrays import Bools, Ints
from .column import Column
from .dataset import Dataset
from .fingerprints import Fingerprints, sorted_set
from .sequences import is_windows

USUAL_TEST_SHARE = 0.2
MIN_ROWS_TO_SPLIT = 50


def default_test_share(data: Dataset) -> float:
    """Choose the share that a new network holds out. Some tasks are meant to be learnt whole."""
    classic = data.recipe is not None and data.recipe.name == "two-spirals"
    if data.truth_table or data.image_size or classic or is_whole_truth_table(data):
        return 0.0
    return USUAL_TEST_SHARE if has_rows_to_split(data) else 0.0


def chosen_test_share(data: Dataset, wanted: float | None = None) -> float | None:
    """Take the share that the user wants, or else the default. A default of no test rows gives None."""
    return (default_test_share(data) or None) if wanted is None else wanted


def has_rows_to_split(data: Dataset) -> bool:
    """Say whether enough rows have all their targets and at least one input."""
    return bool(data.having("input")) and int(data.usable_rows().sum()) >= MIN_ROWS_TO_SPLIT


def is_whole_truth_table(data: Dataset) -> bool:
    """Say whether every pattern of two-valued inputs occurs exactly once."""
    inputs = data.having("input")
    if len(data) != 2 ** len(inputs) or any(len(column.categories[0]) != 2 for column in inputs):
        return False
    patterns = sum(column.categories[1] * 2**place for place, column in enumerate(inputs))
    return len(np.unique(patterns)) == len(data)


def held_out(
    data: Dataset,
    rows: Ints,
    target: Column | None,
    share: float,
    seed: int,
    learnt: Bools | None = None,
    prints: Fingerprints | None = None,
) -> Bools:
    """Choose a seeded `share` of `rows` for testing, and of each class when there are classes.

    No row that is `learnt` is chosen. Rows with equal `prints` stay on one side.
    Of windows over a series, the last are chosen: any other would be tested on what its neighbours taught.
    """
    if is_windows(data):
        last = np.arange(len(rows)) >= max(len(rows) - round(len(rows) * share), 1)
        return last if learnt is None else last & ~learnt
    # Each row keeps its lot when others are added or deleted, so that editing does not reshuffle the split.
    # The lots have a stream of their own, or data drawn with the same seed would be split by its values.
    lots = np.random.default_rng([seed, 1]).random(data.row_ids[-1] + 1)[data.row_ids[rows]]
    classes = _classes(target, rows)
    counts, ranks = np.bincount(classes), classes + lots / 2
    # Rounding the running total keeps the whole share right. Every class keeps a training row.
    quotas = np.minimum(np.diff(np.round(np.cumsum(counts) * share), prepend=0), counts - 1.0)
    chosen = np.zeros(len(rows), bool)
    free = ~chosen if learnt is None else ~learnt
    if groups := _groups(prints, len(rows)):  # rows with copies give their share first
        firsts, group_of = groups
        sizes, group_classes = np.bincount(group_of), classes[firsts]
        room = np.minimum(
            np.round(np.bincount(group_classes, sizes * (sizes > 1), len(counts)) * share), quotas
        )
        queue = np.flatnonzero(
            (sizes > 1) & (sizes <= room[group_classes]) & (np.bincount(group_of, free) == sizes)
        )
        queue = queue[np.argsort(ranks[firsts[queue]])]
        # Take from the front of each class's part of the queue, while there is room for that class.
        totals = np.bincount(group_classes[queue], sizes[queue], len(counts))
        fits = np.cumsum(sizes[queue]) <= (np.cumsum(totals) - totals + room)[group_classes[queue]]
        chosen, free = np.isin(group_of, queue[fits]), free & (sizes == 1)[group_of]
        quotas -= np.bincount(classes, chosen)
    # Single rows with the lowest lots make each class's count exact.
    ordered = np.append(np.sort(ranks[free]), np.inf)
    first_kept = ordered.take(ordered.searchsorted(range(len(counts))) + quotas.astype(np.intp), mode="clip")
    return chosen | (free & (ranks < first_kept[classes]))


def _groups(prints: Fingerprints | None, count: int) -> tuple[Ints, Ints] | None:
    """Group equal rows. Return each group's first row and each row's group, or None if all rows stand alone.

    Where a few patterns repeat all through a table, each row is an observation of its own. Holding out
    every row of a pattern would hide a large part of the task.
    """
    if prints is not None and min(MIN_ROWS_TO_SPLIT, count / 2) <= len(sorted_set(prints)) < count:
        _, firsts, group_of = np.unique(prints, return_index=True, return_inverse=True)
        return firsts, group_of
    return None


def _classes(target: Column | None, rows: Ints) -> Ints:
    """Number each row's class. Numbers count as one class."""
    if not (target and target.holds_classes):
        return np.zeros(len(rows), np.intp)
    places = target.categories[1][rows].astype(np.intp)
    # The classes' order decides the rounding, so it must not depend on how labels are sorted for display.
    return np.argsort(np.argsort(np.array(target.labels, object)))[places] if target.labels else places
