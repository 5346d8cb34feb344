"""Noticing a pattern that changes many times across a few inputs, as a checkerboard does.

A small network finds no such pattern, so to it the targets look like noise. But in noise, a row's nearest
neighbour says nothing about its target. In a fine pattern, it says much more than any smooth surface does.
"""

from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Floats, Ints

MOST_INPUTS = 3
"""With more inputs, even the nearest neighbour is too far away to tell."""
_FEWEST_ROWS, _MOST_ROWS = 100, 800
_DEGREE = {1: 9, 2: 6, 3: 4}
"""The degree of the smooth surface, by the number of inputs."""
_LEAST_SPREAD = 5
"""The summed squares of the ranks. A class of under about 20 rows has less, and may cluster by chance."""
_LEAST_MISSED = 0.4
"""The share of the targets' variance that the smooth surface must miss."""
_LEAD = 1.6
"""How many times the noise between neighbours the smooth surface must miss."""


def rows_to_look_at(rows: Ints) -> Ints:
    """Take few enough of these rows for `has_fine_detail` to be quick."""
    if len(rows) <= _MOST_ROWS:
        return rows
    return np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)


@np.errstate(all="ignore")
def has_fine_detail(inputs: Floats, targets: Floats) -> bool:
    """Tell whether neighbours agree much better than a smooth surface fits. Each array has a row per row."""
    if not (0 < inputs.shape[1] <= MOST_INPUTS and targets.size):
        return False
    # A row with a gap is left out, and copies of a row count once.
    whole = np.isfinite(inputs).all(axis=1) & np.isfinite(targets).all(axis=1)
    inputs, firsts = np.unique(inputs[whole], axis=0, return_index=True)
    if len(inputs) < _FEWEST_ROWS:
        return False
    points = np.nan_to_num((inputs - inputs.mean(axis=0)) / inputs.std(axis=0), posinf=0, neginf=0)
    ranks = np.column_stack([_ranks(column) for column in targets[whole][firsts].T])
    if (spread := np.square(ranks).sum()) < _LEAST_SPREAD:
        return False
    missed = _missed_by_a_polynomial(points, ranks)
    if missed < _LEAST_MISSED * spread:
        return False
    noise = spread - (ranks * ranks[_nearest_neighbours(points)]).sum()  # what neighbours do not share
    return bool(missed > _LEAD * noise)


def _ranks(values: Floats) -> Floats:
    """Replace each value by its rank, from −½ to ½, so that a few huge values cannot decide."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[places] / len(values) - 0.5


def _missed_by_a_polynomial(points: Floats, targets: Floats) -> float:
    """Return the summed squared error of the best polynomial."""
    factors = [np.ones(len(points)), *(points / np.maximum(abs(points).max(axis=0), 1)).T]
    products = combinations_with_replacement(factors, _DEGREE[points.shape[1]])
    terms = np.column_stack([np.prod(each, axis=0) for each in products])
    misses = targets - terms @ np.linalg.lstsq(terms, targets)[0]
    return float(np.square(misses).sum())


def _nearest_neighbours(points: Floats) -> Ints:
    """Find each row's nearest among those that differ in every input.

    Rows that share a value are often one thing measured twice, and then agree without any pattern.
    """
    # This is the squared distance, less a part that is the same all along a row.
    distances = points @ (-2 * points.T)
    distances += np.square(points).sum(axis=1)
    for values in points.T:
        distances[values[:, None] == values] = np.inf
    return distances.argmin(axis=1)
