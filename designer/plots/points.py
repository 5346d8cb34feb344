"""The rows of the table as points in the plot, coloured by their targets, and the ring at the probe."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ...core.arrays import Bools, Floats, Ints, indices
from ...core.data.samples import FEW_VALUES
from ...core.data.truth import truth_rows, truth_targets
from ...core.errors import BadInput
from ...core.geometry.plane import Plane
from ..document.session import Session
from ..widgets.painting import set_style
from ..widgets.theme import blend, pen, theme
from .markers import ROUND, draw_markers, marker_size
from .plot import Frame, PaintCache, PlotLayer
from .plotted_output import PlottedOutput

MAX_POINTS = 3_000
_REACH = 10
"""Pixels within which a click means a point."""
_STRIDES = 0.754877666, 0.569840291
"""Their multiples fill a square evenly, and give a row the same shift each time."""


@dataclass(frozen=True, eq=False)
class Points:
    spots: Floats
    """Shape (points, 2), in the plot's values."""
    inputs: Floats
    rows: Ints
    """Each one's row in the data set or the truth table."""
    classes: Ints | None
    """−1 for no target. None when the targets are numbers."""
    levels: Floats
    """For numbers, from −1 to 1."""
    held_out: Bools
    total: int
    """How many there would be without the limit."""
    places: Ints = field(default_factory=lambda: indices([]))
    """The outputs whose targets they show."""
    held_out_title: str = ""
    """What the legend calls the rows that are held out, when there are some."""
    spread: bool = False
    """Whether the spots were shifted a little, so that equal rows can be told apart."""


def no_points(inputs: int) -> Points:
    none = indices([])
    return Points(np.empty((0, 2)), np.empty((0, inputs)), none, none, np.empty(0), np.empty(0, bool), 0)


def _truth_cases(session: Session) -> tuple[Floats, Floats] | None:
    """Get the truth table's inputs and targets, unless it is too large or the inputs are not on-or-off."""
    network, project = session.network, session.project
    if not session.live.uses_truth_table or any(network.nodes[index].scaling for index in network.inputs):
        return None
    try:
        return truth_rows(len(network.inputs), project.signed), truth_targets(network, project.data)
    except BadInput:
        return None


def points_for(
    session: Session,
    plotted: PlottedOutput | None,
    plane: Plane,
    limit: int | None = MAX_POINTS,
    whole_table: bool = False,
) -> Points | None:
    """Collect up to `limit` points. Of a truth table, take the rows in `plane` or the `whole_table`."""
    network, data, live, samples = session.network, session.project.data, session.live, session.live.samples
    if cases := _truth_cases(session):
        inputs, targets = cases
        # The rows outside this slice would lie on top of those in it.
        rows = np.flatnonzero(np.delete(inputs == plane.probe, plane.axes, axis=1).all(axis=1) | whole_table)
        total = len(rows)
        rows = np.sort(np.random.default_rng(0).choice(rows, min(total, limit or total), False))
        inputs, targets, test = inputs[rows], targets[rows], np.zeros(len(rows), bool)
    elif samples and data and not data.truth_table and (whole_table or not data.image_size):
        total, some = len(samples), live.some(samples, limit) if limit else samples
        inputs, targets, rows, test = some.inputs, some.targets, some.rows, ~some.training
    else:
        return None
    places = plotted.places if plotted else indices([])
    classes = plotted.target_classes(targets) if plotted else np.full(len(rows), -1)
    heights = targets[:, places[:1]].T if len(places) else np.full((1, len(rows)), np.nan)
    levels = np.zeros(len(rows))
    if classes is None:
        levels = live.shading.levels(network.outputs[places[:1]], heights)[0]
    elif plotted and plotted.shows_winner:
        heights = np.ones((1, len(rows)))
    spots = np.column_stack([inputs[:, plane.x], heights[0] if plane.y is None else inputs[:, plane.y]])
    spread = inputs.shape[1] > 2 and live.has_data_set and _spread_out(spots, rows, plane)
    title = "held out" if samples and samples.validation.any() else "test"
    return Points(spots, inputs, rows, classes, levels, test, total, places, title * bool(test.any()), spread)


def _spread_out(spots: Floats, rows: Ints, plane: Plane) -> bool:
    """Shift the spots a little along an axis with few values, where they would hide one another."""
    moved = False
    for axis, (values, low) in enumerate(zip(spots.T, plane.box[::2], strict=True)):
        levels = np.unique(values)
        if 1 < len(levels) <= min(FEW_VALUES, len(values) // 10):
            reach = min(0.25 * np.diff(levels).min(), 0.8 * max(levels[0] - low, 0))
            values += reach * (2 * (rows * _STRIDES[axis] % 1) - 1)
            moved = True
    return moved


def nearest_pixel(pixels: Floats, point: QPointF, reach: float = _REACH) -> int | None:
    """Find which of `pixels` is nearest to `point`, if any is within `reach`."""
    gaps = np.nan_to_num(np.hypot(*(pixels - point.toTuple()).T), nan=np.inf)
    return int(gaps.argmin()) if gaps.min(initial=np.inf) <= reach else None


def class_style(number: int) -> tuple[int, str]:
    """Give the shape and the colour of a class's points. Class −1 is a row without a target."""
    return (ROUND, theme.colors.muted) if number < 0 else (number, theme.colors.of_class(number))


def draw_probe(painter: QPainter, pixel: Floats, radius: float = 13) -> None:
    set_style(painter, pen(theme.colors.ink, 1.3))
    painter.drawEllipse(QPointF(*pixel.tolist()), radius, radius)


def draw_points(painter: QPainter, points: Points, pixels: Floats, frame: Frame) -> None:
    """Draw `points` in their colours, at `pixels`."""
    colors, size, rect = theme.colors, marker_size(len(pixels)), frame.rect.adjusted(-9, -9, 9, 9)
    x, y = pixels.T
    seen = (x > rect.left()) & (x < rect.right()) & (y > rect.top()) & (y < rect.bottom())
    kinds = np.rint(points.levels * 6).astype(np.intp) if points.classes is None else points.classes
    for kind in np.unique(kinds).tolist():
        if points.classes is None:
            shape, fill = ROUND, blend(colors.faint, colors.signed(kind), abs(kind) / 6)
        else:
            shape, fill = class_style(kind)
        for test in (False, True):
            chosen = seen & (kinds == kind) & (points.held_out == test)
            hollow = test or (points.classes is not None and kind < 0)
            draw_markers(painter, pixels[chosen], shape, size, fill, hollow, frame.figure)


class PointsLayer(PlotLayer):
    def __init__(self) -> None:
        self.points: Points | None = None
        self.probe: tuple[float, float] | None = None
        self._cache = PaintCache()

    def nearest(self, point: QPointF, frame: Frame) -> int | None:
        """Find the index, among `points`, of the one under the pointer."""
        return nearest_pixel(frame.to_pixels(self.points.spots), point) if self.points else None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.points and (frame.figure or len(self.points.spots) <= 16):
            self._draw(self.points, frame, painter)
        elif self.points:  # they stand still while the weights change
            self._cache.paint(painter, frame, self.points, partial(self._draw, self.points, frame))
        if self.probe and not frame.figure and np.isfinite(self.probe).all():
            draw_probe(painter, frame.to_pixels(self.probe))

    def _draw(self, points: Points, frame: Frame, painter: QPainter) -> None:
        draw_points(painter, points, frame.to_pixels(points.spots), frame)
