"""Working out what the regions plot shows, exactly or by sampling. None of it needs the window's thread."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from ...core.analysis.regions.exact import ExactRegions, exact_regions
from ...core.analysis.regions.pieces import NoPieces, TooManyPieces
from ...core.arrays import Floats, Ints
from ...core.errors import Progress
from ...core.geometry.plane import Box, Plane, sample
from ..widgets.pixel_images import colored, shaded
from ..widgets.theme import theme
from .plotted_output import PlottedOutput

_MAX_SEGMENTS = 20_000
_BAND, _BAND_NUMBERS = 40_000, 1_000_000
"""The most pixels, and the most values, that are worked out at once."""
# On Windows, a thread's own time ticks only every 15.6 ms.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@dataclass(frozen=True, eq=False)
class RegionMap:
    box: Box
    boundary: Floats
    """Segments of shape (segments, 2, 2), in the plot's values."""
    span: float
    """How far from its centre the value is where the shade is full."""
    exact: ExactRegions | None = None
    fills: Ints | None = None
    """The colour of each exact polygon as ARGB, when each has only one."""
    values: Floats = field(default_factory=lambda: np.empty(0))
    """Without `fills`, the neuron's value or the winner's lead, of shape (1, height, width)."""
    classes: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    pixels: NDArray[np.uint32] | None = None


def segments(xs: Floats, ys: Floats, heights: Floats) -> Floats:
    """Find where `heights` of shape (ys, xs) cross zero, as segments of shape (segments, 2, 2)."""
    points = contour_generator(xs, ys, heights, line_type=LineType.ChunkCombinedNan).lines(0.0)[0][0]
    if points is None:
        return np.empty((0, 2, 2))
    pairs = np.stack([points[:-1], points[1:]], axis=1)
    return pairs[~np.isnan(pairs).any(axis=(1, 2))]


def class_margins(classes: Ints, margins: Floats, only_on: bool) -> Iterator[tuple[int, Floats]]:
    """Give each class on show a height that is positive inside it, one at a time to save memory."""
    margins = np.maximum(margins, 1e-300)
    for kind in [1] if only_on else np.flatnonzero(np.bincount(classes.ravel())).tolist():
        yield kind, np.where(classes == kind, margins, -margins)


def margins_of(plotted: PlottedOutput, values: Floats) -> Floats:
    """Measure how far each of a map's `values` is from a change of class."""
    return values[0] if plotted.shows_winner else abs(values[0] - plotted.threshold)


@dataclass
class MapAttempt:
    """A map, and what it cost. The plot plans its next map by these times."""

    region_map: RegionMap
    sample_seconds: float
    exact_seconds: float
    exact_done: bool
    """False when the search for exact regions ran out of time, or was given none."""
    limit: int | None
    """The number of regions that the network exceeds, if it has too many."""


class _OutOfTime(Exception):
    pass


def attempt_map(
    plotted: PlottedOutput, plane: Plane, size: tuple[int, int], seconds: float, progress: Progress
) -> MapAttempt:
    """Look for the exact regions for about `seconds`. Where that fails, sample `size` points."""
    began, exact, limit, done = _clock(), None, None, seconds > 0
    network, nodes, threshold = plotted.network, plotted.nodes, plotted.threshold

    def watch(share: float) -> None:
        progress(share)
        if _clock() - began > 1.5 * seconds:
            raise _OutOfTime

    try:
        with np.errstate(all="ignore"):
            if seconds:
                exact = exact_regions(
                    network, plane, nodes, threshold, plotted.classes_of, watch, plotted.sign
                )
    except TooManyPieces as error:
        limit = error.most
    except NoPieces:
        pass  # the network curves
    except _OutOfTime:
        done = False
    searched = _clock()
    region_map = _make_map(plotted, plane, size, exact, progress)
    exact_seconds = searched - began if done else 2 * seconds
    return MapAttempt(region_map, _clock() - searched, exact_seconds, done, limit)


def _make_map(
    plotted: PlottedOutput,
    plane: Plane,
    size: tuple[int, int],
    exact: ExactRegions | None,
    progress: Progress,
) -> RegionMap:
    """Make a map from `exact` alone where each polygon has one colour, and otherwise from a sample."""
    bounded = plotted.as_classes or plotted.reading.yes_or_no[plotted.places].all()
    solid = exact is not None and (plotted.as_classes or exact.is_flat)
    with np.errstate(all="ignore"):
        classes, values = (
            _read(plotted, exact.values) if exact and solid else _sample(plotted, plane, *size, progress)
        )
        # Where a typed formula has no value, the plot is blank.
        paper = np.uint32(QColor(theme.colors.paper).rgba())
        colors = np.where(np.isnan(values[0]), paper, _colors(plotted, classes, values))
        found = [exact.boundary] if exact and bounded else []
        if bounded and not exact:
            heights = class_margins(classes, margins_of(plotted, values), not plotted.shows_winner)
            found = [segments(*plane.grid(*size), each) for _, each in heights]
        span = float(plotted.shading.fitted(plotted.nodes[:1], values)[0])
    boundary = np.concatenate([np.empty((0, 2, 2)), *found])
    if solid:
        return RegionMap(plane.box, boundary, span, exact, colors.astype(np.intp))
    boundary = boundary if len(boundary) <= _MAX_SEGMENTS else boundary[:0]
    return RegionMap(plane.box, boundary, span, exact, None, values, classes, colors)


def _sample(
    plotted: PlottedOutput, plane: Plane, width: int, height: int, progress: Progress
) -> tuple[Ints, Floats]:
    """Sample a band of rows at a time, so that the memory does not grow with the classes."""
    x0, x1, y0, y1 = plane.box
    numbers = len(plotted.nodes) + len(plane.probe) * bool(plane.tied)
    rows = max(min(_BAND, _BAND_NUMBERS // numbers) // width, 1)
    classes, values = np.empty((height, width), np.intp), np.empty((1, height, width))
    for top in range(0, height, rows):
        progress(top / height)
        bottom = min(top + rows, height)
        box = Box(x0, x1, y1 - (y1 - y0) * bottom / height, y1 - (y1 - y0) * top / height)
        band = sample(plotted.network, replace(plane, box=box), width, bottom - top, plotted.nodes)
        classes[top:bottom], values[:, top:bottom] = _read(plotted, band)
    return classes, values


def _read(plotted: PlottedOutput, values: Floats) -> tuple[Ints, Floats]:
    """Turn values of shape (nodes, ...) into classes, and what a `RegionMap` keeps of the values."""
    classes = plotted.classes_of(values)
    if not plotted.shows_winner:
        return classes, values
    rivals = plotted.sign * values
    best = np.take_along_axis(rivals, classes[None], axis=0)
    np.put_along_axis(rivals, classes[None], -np.inf, axis=0)
    return classes, best - rivals.max(axis=0)


def fading(leads: Floats) -> Floats:
    """Scale the winner's leads from 0 to 1."""
    return np.nan_to_num(leads / max(float(np.nanmax(leads, initial=0)), 1e-300))


def class_colors(classes: Ints, count: int) -> NDArray[np.uint32]:
    """Give the colours of `classes`, out of `count`, as ARGB."""
    return colored(classes, [QColor(theme.colors.class_wash(k)).rgba() for k in range(max(count, 2))])


def _colors(plotted: PlottedOutput, classes: Ints, values: Floats) -> NDArray[np.uint32]:
    if not (plotted.as_classes or plotted.shows_winner):
        return shaded(plotted.shading.levels(plotted.nodes, values)[0])
    colors = np.ascontiguousarray(class_colors(classes, len(plotted.nodes)))
    if plotted.as_classes:
        return colors
    # Each class's colour fades to the paper's where the runner-up is level with it.
    paper = np.array([QColor(theme.colors.paper).rgba()], np.uint32).view(np.uint8).astype(np.float32)
    channels = (
        paper + (colors.view(np.uint8).reshape(*colors.shape, 4) - paper) * fading(values[0])[..., None]
    )
    return np.ascontiguousarray(channels, np.uint8).view(np.uint32)[..., 0]
