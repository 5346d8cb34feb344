"""Where along its edge each weight is printed, so that it covers no node, name or other weight."""

from functools import lru_cache

import numpy as np

from ...core.arrays import Floats
from ..widgets.painting import distances

_ALONG = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.21, 0.79, 0.15, 0.85, 0.09, 0.91])
_MAX_EDGES_TO_AVOID = 48


def place_labels(lines: Floats, sizes: Floats, obstacles: Floats) -> list[float | None]:
    """Find how far along each line its label fits, or None where it does not.

    `lines` has shape (labels, 4) and `sizes` shape (labels, 2). `obstacles` has a row for each rectangle
    to keep clear of: its centre, width and height. All are in pixels.
    """
    return _place(*(np.asarray(part, float).round(1).tobytes() for part in (lines, sizes, obstacles)))


@lru_cache(maxsize=8)
def _place(*packed: bytes) -> list[float | None]:
    lines, sizes, obstacles = (
        np.frombuffer(p).reshape(-1, n) for p, n in zip(packed, (4, 2, 4), strict=True)
    )
    x, y = (lines[:, [axis]] + _ALONG * (lines[:, [axis + 2]] - lines[:, [axis]]) for axis in (0, 1))
    widths, heights = sizes.T[..., None]
    across = abs(x[..., None] - obstacles[:, 0]) < (widths[..., None] + obstacles[:, 2]) / 2
    down = abs(y[..., None] - obstacles[:, 1]) < (heights[..., None] + obstacles[:, 3]) / 2
    costs = np.arange(len(_ALONG)) + np.where((across & down).any(axis=2), np.inf, 0)
    if len(lines) <= _MAX_EDGES_TO_AVOID:
        # Near another edge, it would be unclear whose weight it is.
        gaps = distances(x[..., None], y[..., None], lines) / heights[..., None]
        costs += (10 * (gaps < 0.9) + 16 * np.maximum(1 - gaps / 2.3, 0)).sum(axis=2)
    found: list[float | None] = [None] * len(lines)
    # The edges with the least choice go first.
    for edge in np.argsort(np.isfinite(costs).sum(axis=1), kind="stable").tolist():
        best = costs[edge].argmin()
        if costs[edge, best] < np.inf:
            found[edge] = float(_ALONG[best])
            across = abs(x - x[edge, best]) < (widths + widths[edge]) / 2
            costs[across & (abs(y - y[edge, best]) < (heights + heights[edge]) / 2)] = np.inf
    return found
