"""Finding the same rows in two tables, when another program has rounded the numbers of one."""

from functools import partial

import numpy as np

from ..arrays import Bools, Floats

_FEWEST_VALUES, _CONTROL_ROWS = 5, 2_000
_FLOAT32_PLACES, _ALL_PLACES = 8, 13
_SIX_DIGITS = 1e-5
"""Many programs keep six significant digits. The last one is at most this share of the largest value."""


def rounding_steps(rows: Floats, others: Floats) -> Floats | None:
    """Give the size of each column's last digit, or None if neither table is rounded more than the other."""
    pairs = list(zip(_decimal_places(rows), _decimal_places(others), strict=True))
    kept = np.array([np.fmin(_places_kept(ours), _places_kept(theirs)) for ours, theirs in pairs])
    usual = np.array([max(_usual_places(ours), _usual_places(theirs)) for ours, theirs in pairs])
    if not (rounded := kept < usual).any():
        return None
    # A column with too few values to tell is taken to be rounded like the rest.
    return 10.0 ** -np.where(np.isnan(kept), np.median(kept[rounded]), kept)


def rounded_copies(rows: Floats, known: Floats, steps: Floats) -> Bools:
    """Say which `rows` differ from a `known` row, but in no column by more than half of its step."""
    from scipy.spatial import KDTree

    largest = np.fmax(*(np.fmax.reduce(abs(each), initial=0) for each in (rows, known)))
    steps = np.maximum(steps, _SIX_DIGITS * largest)
    # Counted in steps, no number is larger than 1 / _SIX_DIGITS. So a gap is near only to another gap.
    rows, known = (np.nan_to_num(each / steps, nan=2 / _SIX_DIGITS) for each in (rows, known))
    search = partial(KDTree(known, balanced_tree=False).query, p=np.inf, distance_upper_bound=0.501)
    distances = search(rows)[0]
    # Where known rows lie at every step, as on a grid, any row is near one. Then that shows nothing.
    is_widest = np.arange(len(steps)) == (largest / steps).argmax()
    moved = rows[:: len(rows) // _CONTROL_ROWS + 1] + 2 * is_widest
    by_chance = np.isfinite(search(moved)[0]).mean() > np.isfinite(distances).mean() / 2
    return np.isfinite(distances) & np.greater(distances, 0) & ~by_chance


@np.errstate(all="ignore")
def _decimal_places(rows: Floats) -> list[Floats]:
    """For each column, count the decimal places of each different value, and sort the counts."""
    values = np.sort(rows, axis=0)
    different = np.diff(values, axis=0, prepend=-np.inf) > 0
    numbers = values[different]
    counts = np.where(numbers.astype(np.float32) == numbers, _FLOAT32_PLACES, _ALL_PLACES)
    for count in range(_ALL_PLACES):
        counts[(numbers.round(count) == numbers) & (count < counts)] = count
    values[different] = counts
    return [np.sort(column[kept]) for column, kept in zip(values.T, different.T, strict=True)]


def _places_kept(places: Floats) -> float:
    """Say how many decimal places a column keeps, or NaN. A few odd cells do not count."""
    return float(places[len(places) * 9 // 10]) if len(places) >= _FEWEST_VALUES else np.nan


def _usual_places(places: Floats) -> float:
    return float(places[len(places) // 2]) if len(places) else 0.0
