"""Whether one straight line separates two classes of points, by linear programming, with the proof."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints
from ...errors import BadInput, Progress, Unsuccessful, no_progress
from ...formulas.ties import settle

_NOISE = 1e-14
"""A gap below this share of the numbers around it is rounding error: the classes touch."""
_SURE = 1e-8
"""A margin that the linear program's own tolerance cannot explain."""
_ZOOMS = 10
_ZOOM = 1e3


@dataclass(frozen=True, eq=False)
class Separation:
    """The answer for `points`: a line (`weights` and `bias`), or proof that none exists (`mix`, `point`)."""

    points: Floats
    high: Bools
    """Per row, whether it is of the higher class."""
    weights: Floats | None = None
    bias: float = 0.0
    """The sum `points @ weights + bias` is positive for the higher class and negative for the other."""
    mix: Floats | None = None
    """A share per row, adding to 1 in each class."""
    point: Floats | None = None
    """What both classes mix to: a point in both hulls."""

    @property
    def separable(self) -> bool:
        return self.weights is not None

    def hulls(self, axes: tuple[int, int] = (0, 1)) -> tuple[Floats, Floats]:
        """Return the lower and the higher class's convex hull, in the plane of two inputs."""
        seen = self.points[:, list(axes)]
        return hull(seen[~self.high]), hull(seen[self.high])


def hull(points: Floats) -> Floats:
    """Find the corners of the convex hull of 2-D points, anticlockwise. It may be a segment or one point."""
    from scipy.spatial import ConvexHull, QhullError

    spread = np.ptp(points, axis=0)
    try:
        return points[ConvexHull((points - points[0]) / np.where(spread, spread, 1)).vertices]
    except QhullError:
        along = points[:, spread.argmax()]
        return points[np.unique([along.argmin(), along.argmax()])]


def separate(points: ArrayLike, high: ArrayLike, progress: Progress = no_progress) -> Separation:
    """Decide whether a line separates the rows marked `high` from the rest of `points` (rows, inputs)."""
    points, high = np.asarray(points, float), np.asarray(high, bool)
    if high.all() or not high.any():
        raise BadInput("There is nothing to separate: it takes rows of two classes.")
    if not points.shape[1] or not (abs(points) < 1e300).all():
        raise BadInput("Separating takes at least one input, and numbers below 1e300 in size.")
    signs = np.where(high, 1.0, -1.0)
    sample = np.unique(np.linspace(0, len(points) - 1, 100 + 2 * points.shape[1]).astype(np.intp))
    working = np.union1d(sample, [high.argmax(), high.argmin()])
    centre = np.median(points[working], axis=0)
    spread = np.maximum(points.max(axis=0) - centre, centre - points.min(axis=0))
    spread[spread < 1e-280] = np.inf
    rows = np.column_stack([(points - centre) / spread, np.ones(len(points))]) * signs[:, None]

    # The program cannot see a gap below its tolerance, so each answer is checked on the points themselves.
    # One that fails is tried again with the place where the classes seem to touch magnified.
    lens, seen, nearest = np.eye(rows.shape[1]), rows, None
    for zoom in range(_ZOOMS):
        lengths = np.sqrt(np.einsum("ij,ij->i", seen, seen))
        seen = seen / lengths[:, None]
        direction, shares, working = _widest(seen, working, lambda done=zoom: progress(done / _ZOOMS))
        if line := _plainest(points, high, (lens @ direction)[:-1] / spread, spread):
            return Separation(points, high, *line)
        support = working[shares > 1e-13]
        mix = np.zeros(len(points))
        mix[support] = shares[shares > 1e-13] / lengths[support]
        if mix[high].any() and mix[~high].any():
            mix /= np.where(high, mix[high].sum(), mix[~high].sum())
            gap = abs((mix * signs)[support] @ (points[support] - points[support[0]]))
            miss = (gap / np.maximum(abs(points[support]).max(axis=0), 1e-300)).max()
            if nearest is None or miss < nearest[0]:
                nearest = miss, mix
            if miss <= _NOISE:
                break
        _, sizes, turn = np.linalg.svd(seen[support])
        sizes = np.pad(sizes / sizes[0], (0, len(turn) - len(sizes)))
        lens = lens @ turn.T / np.maximum(sizes, 1 / _ZOOM)
        seen = rows @ lens
    if nearest is None or nearest[0] > 1e-9:
        raise Unsuccessful("The classes are too close for 16 digits to decide. Try rounding the data.")
    return Separation(points, high, mix=nearest[1], point=nearest[1][high] @ points[high])


def _widest(rows: Floats, working: Ints, tick: Callable[[], None]) -> tuple[Floats, Floats, Ints]:
    """Find the direction with about the largest least `rows @ direction`, and the rows' dual shares.

    Few rows decide the answer, so the program sees a working set, which grows by the rows that it fails.
    """
    from scipy.optimize import linprog

    width = rows.shape[1]
    while True:
        tick()
        result = linprog(
            np.append(np.zeros(width), -1),
            np.column_stack([-rows[working], np.ones(len(working))]),
            np.zeros(len(working)),
            bounds=[(-1, 1)] * width + [(None, None)],
            options={"presolve": False},
        )
        if result.x is None:
            raise Unsuccessful(f"The linear program failed: {result.message} Try rounding the data.")
        direction, margin = result.x[:-1], result.x[-1]
        margins = rows @ direction
        margins[working] = np.inf
        failed = np.flatnonzero(margins < 0.9 * margin)
        if margin < _SURE or not len(failed):
            return direction, -result.ineqlin.marginals, working
        most = min(len(failed), 50 + 2 * width)
        working = np.append(working, failed[np.argpartition(margins[failed], most - 1)[:most]])


def _plainest(points: Floats, high: Bools, weights: Floats, spread: Floats) -> tuple[Floats, float] | None:
    """Find the roundest weights and bias that keep half of the gap that `weights` leave, if there is one."""
    if not weights.any():
        return None

    def gap(weights: Floats) -> tuple[float, float, float]:
        sums = points @ weights
        below, above = sums[~high].max(), sums[high].min()
        return below, above, (above - below) / abs(weights[weights != 0] * spread[weights != 0]).sum()

    weights = weights / abs(weights).max()
    widest = gap(weights)[2]
    if not widest > 0:
        return None
    wholes = [np.round(weights * top) for top in (1, 2, 3, 4, 5, 10)]
    rounded = [np.array([float(f"{weight:.{digits}g}") for weight in weights]) for digits in (2, 3, 5, 8)]
    for candidate in (*wholes, *rounded, weights):
        below, above, width = gap(candidate)
        if width < widest / 2:
            continue
        middle = below / 2 + above / 2
        cuts = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
        bias = -next(cut for cut in (0.0, *cuts) if abs(cut - middle) <= (above - below) / 8)
        margins = np.where(high, 1, -1) * (points @ candidate + bias)
        sizes = abs(points) @ abs(candidate) + abs(bias)
        if (margins > _NOISE * sizes if candidate is weights else settle(margins, sizes) > 0).all():
            return candidate + 0.0, bias + 0.0
    return None
