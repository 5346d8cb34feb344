"""Finding the same rows in two tables, when another program has rounded the numbers of one."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats

_ROWS_TO_LOOK_AT, _FEWEST_VALUES = 200, 5
_FLOAT32_PLACES, _ALL_PLACES = 8, 13
_SIX_DIGITS = 1e-5
"""Many programs keep six significant digits. The last one is at most this share of the largest value."""


def rounded_copies(rows: Floats, known: Floats, wanted: Callable[[], Bools]) -> Bools:
    """Say which `rows` differ by rounding alone from a `known` row. Either table may be the rounded one.

    `wanted` marks the known rows that count. It is called only if the tables are rounded differently.
    """
    if not (rows.size and known.size):
        return np.zeros(len(rows), bool)
    places = list(zip(_decimal_places(rows), _decimal_places(known), strict=True))
    if not any(_is_rounded(ours, theirs) or _is_rounded(theirs, ours) for ours, theirs in places):
        return np.zeros(len(rows), bool)
    from scipy.spatial import KDTree

    largest = np.fmax(*(np.fmax.reduce(abs(each), initial=0) for each in (rows, known)))
    steps = np.maximum([10.0 ** -min(map(_places_kept, pair)) for pair in places], _SIX_DIGITS * largest)
    # Counted in steps of the last digit, rounding moves a number by a half at most. A gap is far from all.
    rows, known = (np.nan_to_num(each / steps, nan=2 / _SIX_DIGITS) for each in (rows, known))
    distances = KDTree(known[wanted()], balanced_tree=False).query(
        rows, p=np.inf, distance_upper_bound=0.501
    )[0]
    return np.isfinite(distances) & np.greater(distances, 0)


@np.errstate(all="ignore")
def _decimal_places(rows: Floats) -> list[Floats]:
    """For each column, count the decimal places of the different values in some of its rows."""
    values = np.sort(rows[:: len(rows) // _ROWS_TO_LOOK_AT + 1], axis=0)
    different = np.diff(values, axis=0, prepend=-np.inf) > 0
    numbers = values[different]
    counts = np.where(numbers.astype(np.float32) == numbers, _FLOAT32_PLACES, _ALL_PLACES)
    for count in reversed(range(_ALL_PLACES)):
        counts[(numbers.round(count) == numbers) & (count < counts)] = count
    values[different] = counts
    return [np.sort(column[kept]) for column, kept in zip(values.T, different.T, strict=True)]


def _places_kept(places: Floats) -> float:
    """Say how many decimal places a column keeps. A few odd cells do not count."""
    return float(places[len(places) * 9 // 10]) if len(places) >= _FEWEST_VALUES else _ALL_PLACES


def _is_rounded(places: Floats, others: Floats) -> bool:
    """Tell whether one column keeps fewer decimal places than most values of another have."""
    return bool(len(others) and _places_kept(places) < others[len(others) // 2])
