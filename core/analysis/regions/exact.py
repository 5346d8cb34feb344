"""Exact pieces made ready to draw: cut into cells of one class each, with the boundary between classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...errors import Progress, no_progress
from ...geometry.lines import threshold_sum
from ...geometry.plane import Box, Plane, evaluate_on
from ...network import Network
from .pieces import NoPieces, NotPiecewiseLinear, Pieces, pieces
from .polygons import ROUNDING, Polygons

_GRID = 1 << 20
"""Corners nearer than the box's side over this are one corner."""
_PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class ExactRegions:
    pieces: Pieces
    of_sums: bool
    """Whether the formulas are those of the sums, because the last activation curves."""
    cells: Polygons
    """The pieces, cut again wherever the class changes."""
    values: Floats
    """Shape (nodes, cells), in the middle of each."""
    classes: Ints
    boundary: Floats
    """Segments of shape (segments, 2, 2) between cells of different classes."""
    outlines: Floats
    """The sides of the pieces, in the same shape."""

    @property
    def is_flat(self) -> bool:
        """Say whether each piece has one value."""
        return not self.pieces.formulas[..., :2].any()


def exact_regions(
    network: Network,
    plane: Plane,
    nodes: Ints,
    threshold: float,
    classes_of: Callable[[Floats], Ints],
    progress: Progress = no_progress,
    sign: float = 1.0,
) -> ExactRegions:
    """Find one neuron's regions by its `threshold`, or the winner's among `nodes`. May raise `NoPieces`.

    With a `sign` of −1, the smallest wins.
    """
    if plane.tied:
        raise NoPieces("Exact pieces need axes that are numbers, and not categories.")
    cut = partial(pieces, network, plane.box, nodes, axes=plane.axes, probe=plane.probe)
    try:
        found, of_sums, level = cut(progress=progress), False, threshold
    except NotPiecewiseLinear:
        if len(nodes) == 1:
            level = threshold_sum(network, int(nodes[0]), threshold)
        else:
            level = 0.0 if ranked_by_sums(network, nodes) else None
        if level is None:
            raise
        found, of_sums = cut(sums=True, progress=progress), True
    cells = divided(replace(found, formulas=sign * found.formulas), level, progress)[0]
    progress(1.0)
    values = evaluate_on(network, plane, cells.centres[:, np.argsort(plane.axes)], nodes).T
    progress(1.0)
    classes = classes_of(values)
    outlines = sides(found.polygons)
    # A side between two pieces belongs to both, and runs each way once.
    step = outlines[:, 1] - outlines[:, 0]
    outlines = outlines[(step[:, 0] > 0) | ((step[:, 0] == 0) & (step[:, 1] > 0))]
    return ExactRegions(
        found, of_sums, cells, values, classes, boundary(cells, classes, plane.box, progress), outlines
    )


def ranked_by_sums(network: Network, nodes: Ints) -> bool:
    """Say whether the one of `nodes` with the largest sum is sure to have the largest value."""
    structure, first = network.structure, nodes[0]
    activation = structure.functions[first]
    curves_up = activation.monotonic and not activation.piecewise_linear and not activation.is_own
    rises = (curves_up or activation.name in ("softmax", "linear")) and structure.scales[first] > 0
    kinds = {(network.nodes[node].activation, network.nodes[node].scaling) for node in nodes}
    return bool(rises and len(kinds) == 1 and not np.isin(network.sources, nodes).any())


def divided(found: Pieces, level: float, progress: Progress = no_progress) -> tuple[Polygons, Ints]:
    """Cut where a lone formula is `level`, or where the largest of several changes.

    Also gives each cell's class: 1 above the level, or the place of the largest.
    """
    if found.formulas.shape[1] == 1:
        found = found.cut_at(0, level)
        return found.polygons, (found.at_centres()[:, 0] >= level).astype(np.intp)
    cells, origins, best = found.polygons, np.arange(len(found)), np.zeros(len(found), np.intp)
    reach = abs(cells.x).max(), abs(cells.y).max(), 1
    for rival in range(1, found.formulas.shape[1]):
        progress(1.0)
        ours, theirs = found.formulas[origins, best], found.formulas[origins, rival]
        leads, slack = theirs - ours, ROUNDING * ((abs(ours) + abs(theirs)) @ reach)
        if cut := cells.cut(leads, slack):
            cells, kept = cut
            origins, best, leads, slack = origins[kept], best[kept], leads[kept], slack[kept]
        best[(leads[:, :2] * cells.centres).sum(axis=1) + leads[:, 2] > slack / 16] = rival
    return cells, best


def sides(polygons: Polygons) -> Floats:
    """Return the polygons' sides as segments, of shape (sides, 2, 2)."""
    corners = np.column_stack([polygons.x, polygons.y])
    return np.stack([corners, corners[polygons.following]], axis=1)


def boundary(cells: Polygons, classes: Ints, box: Box, progress: Progress = no_progress) -> Floats:
    """Find the segments where polygons of different classes meet, of shape (segments, 2, 2)."""
    corner, size = np.array([box.x0, box.y0]), np.array([box.x1 - box.x0, box.y1 - box.y0])
    ends, owners = (sides(cells) - corner) / size, classes.repeat(cells.counts)
    middles, lengths = (ends[:, 0] + ends[:, 1]) / 2, np.hypot(*(ends[:, 1] - ends[:, 0]).T)
    marks = np.rint(np.column_stack([middles, lengths]) * _GRID).astype(np.int64)
    keys = marks @ (1 << 42, 1 << 21, 1)
    order = np.argsort(keys)
    twins = np.flatnonzero(np.diff(keys[order]) == 0)
    first, second = order[twins], order[twins + 1]
    found = [ends[first[owners[first] != owners[second]]]]

    # Where a value jumps, a side may face parts of several others.
    lone = ((marks[:, :2] > 0) & (marks[:, :2] < _GRID)).all(axis=1) & (marks[:, 2] > 0)
    lone[first] = lone[second] = False
    for kind in np.unique(owners[lone])[:-1].tolist():
        ours, theirs = np.flatnonzero(lone & (owners == kind)), ends[lone & (owners > kind)]
        for some in np.array_split(ours, len(ours) * len(theirs) // _PAIRS_AT_ONCE + 1):
            progress(1.0)
            found.append(_shared(ends[some], lengths[some], theirs))
    return np.concatenate(found) * size + corner


def _shared(ours: Floats, lengths: Floats, theirs: Floats) -> Floats:
    """Find the parts of our segments that one of theirs also covers."""
    starts, along = ours[:, 0], (ours[:, 1] - ours[:, 0]) / lengths[:, None]
    across = along[:, ::-1] * (1, -1)
    gaps = abs(across @ theirs.transpose(1, 2, 0) - (across * starts).sum(axis=1, keepdims=True))
    mine, other = (gaps.max(axis=0) < 0.1 / _GRID).nonzero()
    reach = ((theirs[other] - starts[mine, None]) * along[mine, None]).sum(axis=2)
    reach = np.clip(np.sort(reach, axis=1), 0, lengths[mine, None])
    shared = starts[mine, None] + reach[..., None] * along[mine, None]
    return shared[reach[:, 1] - reach[:, 0] > 1 / _GRID]
