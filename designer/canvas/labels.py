"""Where along its edge each weight is printed, so that it covers no node, name or other weight."""

from functools import lru_cache

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.network import Network
from ..widgets.painting import distances

_ALONG = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.21, 0.79])
_LABEL = 72.0, 30.0
"""The room that one takes at full zoom."""
_MAX_TO_KEEP_OFF_EDGES = 48


def place_labels(network: Network, edges: Ints, size: float = 1.0) -> dict[int, float]:
    """Map each edge to how far along it a label fits that is `size` times the usual, if one does."""
    ends = np.hstack([network.positions[network.sources[edges]], network.positions[network.targets[edges]]])
    found = _places(ends.tobytes(), network.positions.tobytes(), size)
    return {edge: along for edge, along in zip(edges.tolist(), found, strict=True) if along}


@lru_cache(maxsize=4)
def _places(ends: bytes, positions: bytes, size: float) -> list[float]:
    lines, nodes = np.frombuffer(ends).reshape(-1, 4), np.frombuffer(positions).reshape(-1, 2)
    if not len(lines):
        return []
    x, y = (lines[:, [axis]] + _ALONG * (lines[:, [axis + 2]] - lines[:, [axis]]) for axis in (0, 1))
    near = (nodes > (x.min() - 120, y.min() - 120)) & (nodes < (x.max() + 120, y.max() + 120))
    nodes = nodes[near.all(axis=1)]
    dx, dy = abs(x[..., None] - nodes[:, 0]), y[..., None] - nodes[:, 1]
    on_body = np.maximum(dx - 20, 0) ** 2 + dy**2 < 68**2
    on_name = (dx < 85) & (dy < 0) & (dy > -96)
    costs = np.arange(len(_ALONG)) + np.where((on_body | on_name).any(axis=2), np.inf, 0)
    if len(lines) <= _MAX_TO_KEEP_OFF_EDGES:
        costs += _ambiguity(x, y, lines)
    found, (width, height) = [0.0] * len(lines), np.multiply(_LABEL, size)
    # The edges with the least choice go first.
    for edge in np.argsort(np.isfinite(costs).sum(axis=1), kind="stable").tolist():
        best = costs[edge].argmin()
        if costs[edge, best] < np.inf:
            found[edge] = float(_ALONG[best])
            costs[(abs(x - x[edge, best]) < width) & (abs(y - y[edge, best]) < height)] = np.inf
    return found


def _ambiguity(x: Floats, y: Floats, lines: Floats) -> Floats:
    """Give each place a cost for the edges near it, which would leave it unclear whose weight it is."""
    gaps = distances(x[..., None], y[..., None], lines)
    return (10 * (gaps < 26) + 16 * np.maximum(1 - gaps / 64, 0)).sum(axis=2)
