"""Working out what the regions plot shows, exactly or by sampling. None of it needs the window's thread."""

from dataclasses import dataclass, field, replace

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from ...core.analysis.regions.exact import ExactRegions, exact_regions
from ...core.analysis.regions.pieces import NoPieces, TooManyPieces
from ...core.arrays import Floats, Ints
from ...core.compute.plane import Box, Plane, sample
from ...core.errors import Progress, no_progress
from ..widgets.painting import colored, shaded
from ..widgets.theme import theme
from .plotted_output import Subject

_MOST_SEGMENTS = 20_000
_BAND = 40_000


@dataclass(frozen=True, eq=False)
class Field:
    box: Box
    boundary: Floats
    """Segments of shape (segments, 2, 2), in the plot's values."""
    span: float
    """How far from its centre the value is where the shade is full."""
    exact: ExactRegions | None = None
    fills: Ints | None = None
    """The colour of each exact cell as ARGB, when each has only one."""
    values: Floats = field(default_factory=lambda: np.empty(0))
    """Without `fills`, the samples, of shape (nodes, height, width)."""
    pixels: NDArray[np.uint32] | None = None


def segments(xs: Floats, ys: Floats, heights: Floats) -> Floats:
    """Where `heights` of shape (ys, xs) cross zero, as segments of shape (segments, 2, 2)."""
    points = contour_generator(xs, ys, heights, line_type=LineType.ChunkCombinedNan).lines(0.0)[0][0]
    if points is None:
        return np.empty((0, 2, 2))
    pairs = np.stack([points[:-1], points[1:]], axis=1)
    return pairs[~np.isnan(pairs).any(axis=(1, 2))]


def margins(subject: Subject, values: Floats) -> dict[int, Floats]:
    """Per class that has a boundary, a height that is positive inside it."""
    if not subject.is_winner:
        gaps = np.maximum(abs(values[0] - subject.shading.centres[subject.nodes[0]]), 1e-300)
        return {1: np.where(subject.classes_of(values), 1, -1) * gaps}
    winners, best = subject.classes_of(values), values.max(axis=0)
    second = np.where(np.arange(len(values))[:, None, None] == winners, -np.inf, values).max(axis=0)
    present = np.flatnonzero(np.bincount(winners.ravel())).tolist()
    return {k: np.where(winners == k, best - second + 1e-300, values[k] - best - 1e-300) for k in present}


def find_exact(subject: Subject, plane: Plane, progress: Progress = no_progress) -> ExactRegions | int | None:
    """The exact regions, or the limit when there are more than that, or None when the network curves."""
    threshold = float(subject.shading.centres[subject.nodes[0]])
    try:
        with np.errstate(all="ignore"):
            return exact_regions(
                subject.network, plane, subject.nodes, threshold, subject.classes_of, progress=progress
            )
    except TooManyPieces as error:
        return error.most
    except NoPieces:
        return None


def make_field(
    subject: Subject,
    plane: Plane,
    width: int,
    height: int,
    exact: ExactRegions | None = None,
    progress: Progress = no_progress,
) -> Field:
    """From `exact` alone where each of its cells has one colour, and otherwise from a sample."""
    bounded = subject.as_classes or subject.reading.yes_or_no[subject.places].all()
    solid = exact is not None and (subject.as_classes or exact.is_flat)
    values = exact.values if exact and solid else _sample(subject, plane, width, height, progress)
    with np.errstate(all="ignore"):
        colors = _colors(subject, values)
        found = [exact.boundary] if exact and bounded else []
        if bounded and not exact:
            found = [segments(*plane.grid(width, height), m) for m in margins(subject, values).values()]
        span = float(subject.shading.fitted(subject.nodes, values)[0])
    boundary = np.concatenate([np.empty((0, 2, 2)), *found])
    if solid:
        return Field(plane.box, boundary, span, exact, colors.astype(np.intp))
    boundary = boundary if len(boundary) <= _MOST_SEGMENTS else boundary[:0]
    return Field(plane.box, boundary, span, exact, None, values, colors)


def _sample(subject: Subject, plane: Plane, width: int, height: int, progress: Progress) -> Floats:
    x0, x1, y0, y1 = plane.box
    bands, rows = [], max(_BAND // width, 1)
    for top in range(0, height, rows):
        progress(top / height)
        bottom = min(top + rows, height)
        box = Box(x0, x1, y1 - (y1 - y0) * bottom / height, y1 - (y1 - y0) * top / height)
        bands.append(sample(subject.network, replace(plane, box=box), width, bottom - top, subject.nodes))
    return np.concatenate(bands, axis=1)


def leads(values: Floats) -> Floats:
    """How far the winner is ahead of the runner-up, from 0 to 1."""
    second, best = np.partition(values, -2, axis=0)[-2:]
    return np.nan_to_num((best - second) / max(float(np.nanmax(best - second, initial=0)), 1e-300))


def washes(classes: Ints, count: int) -> NDArray[np.uint32]:
    """The colours of `classes`, out of `count`, as ARGB."""
    return colored(classes, [QColor(theme.colors.class_wash(k)).rgba() for k in range(max(count, 2))])


def _colors(subject: Subject, values: Floats) -> NDArray[np.uint32]:
    if not (subject.as_classes or subject.is_winner):
        return shaded(subject.shading.levels(subject.nodes, values)[0])
    colors = np.ascontiguousarray(washes(subject.classes_of(values), len(subject.nodes)))
    if subject.as_classes:
        return colors
    # Each class's colour fades to the paper's where the runner-up is level with it.
    paper = np.array([QColor(theme.colors.paper).rgba()], np.uint32).view(np.uint8).astype(np.float32)
    channels = paper + (colors.view(np.uint8).reshape(*colors.shape, 4) - paper) * leads(values)[..., None]
    return np.ascontiguousarray(channels, np.uint8).view(np.uint32)[..., 0]
