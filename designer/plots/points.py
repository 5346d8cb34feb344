"""The rows of the table as points in the plot, coloured by their targets, and the ring at the probe."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from ...core.arrays import Bools, Floats, Ints, indices
from ...core.compute.plane import Plane
from ...core.data.truth import truth_rows, truth_targets
from ...core.errors import BadInput
from ..document.session import Session
from ..widgets.sprites import blank_pixmap
from ..widgets.theme import blend, pen, theme
from .markers import ROUND, draw_markers, marker_size
from .plot import Frame, Layer, Plot
from .plotted_output import Subject

MOST_POINTS = 3_000
_REACH = 10
"""Pixels within which a click means a point."""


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
    test: Bools
    total: int
    """How many there would be without the limit."""
    places: Ints = field(default_factory=lambda: indices([]))
    """The outputs whose targets they show."""


def truth_cases(session: Session) -> tuple[Floats, Floats] | None:
    """The truth table's inputs and targets, unless it is too large or the inputs are not on-or-off."""
    network, project = session.network, session.project
    if not session.live.uses_truth_table or any(network.nodes[index].scaling for index in network.inputs):
        return None
    try:
        return truth_rows(len(network.inputs), project.signed), truth_targets(network, project.data)
    except BadInput:
        return None


def points_for(
    session: Session, subject: Subject | None, plane: Plane, most: int | None = MOST_POINTS
) -> Points | None:
    network, live, samples = session.network, session.live, session.live.samples
    if cases := truth_cases(session):
        inputs, targets = cases
        # Only the rows in this slice, since the others would lie on top of them.
        rows = np.flatnonzero(np.delete(inputs == plane.probe, plane.axes, axis=1).all(axis=1))
        inputs, targets, test, total = inputs[rows], targets[rows], np.zeros(len(rows), bool), len(rows)
    elif samples and (data := session.project.data) and not (data.picture or data.truth_table):
        total, some = len(samples), live.some(samples, most) if most else samples
        inputs, targets, rows, test = some.inputs, some.targets, some.rows, some.test
    else:
        return None
    classes = subject.target_classes(targets) if subject else np.full(len(rows), -1)
    place = subject.places[:1] if subject else []
    heights = targets[:, place].T if len(place) else np.full((1, len(rows)), np.nan)
    levels = (
        live.shading.levels(network.outputs[place], heights)[0] if classes is None else np.zeros(len(rows))
    )
    if plane.y is None and subject and subject.is_winner and classes is not None:
        heights = np.ones((1, len(rows)))
    spots = np.column_stack([inputs[:, plane.x], heights[0] if plane.y is None else inputs[:, plane.y]])
    return Points(
        spots, inputs, rows, classes, levels, test, total, subject.places if subject else indices([])
    )


def draw_points(painter: QPainter, points: Points, pixels: Floats, frame: Frame) -> None:
    """`points` in their colours, at `pixels`."""
    colors, size, rect = theme.colors, marker_size(len(pixels)), frame.rect.adjusted(-9, -9, 9, 9)
    x, y = pixels.T
    seen = (x > rect.left()) & (x < rect.right()) & (y > rect.top()) & (y < rect.bottom())
    kinds = np.rint(points.levels * 6).astype(np.intp) if points.classes is None else points.classes
    for kind in np.unique(kinds).tolist():
        if points.classes is None:
            shape, fill = ROUND, blend(colors.faint, colors.signed(kind), abs(kind) / 6)
        else:
            shape, fill = (ROUND, colors.muted) if kind < 0 else (kind, colors.of_class(kind))
        for test in (False, True):
            chosen = seen & (kinds == kind) & (points.test == test)
            hollow = test or (points.classes is not None and kind < 0)
            draw_markers(painter, pixels[chosen], shape, size, fill, hollow, frame.figure)


class PointsLayer(Layer):
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.points: Points | None = None
        self.probe: tuple[float, float] | None = None
        self._picture: tuple[object, QPixmap] | None = None

    def nearest(self, point: QPointF, frame: Frame) -> int | None:
        """The place among `points` of the one under the pointer."""
        if not (self.points and len(self.points.spots)):
            return None
        gaps = np.nan_to_num(
            np.hypot(*(frame.to_pixels(self.points.spots) - (point.x(), point.y())).T), nan=np.inf
        )
        return int(gaps.argmin()) if gaps.min() <= _REACH else None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.points and (frame.figure or len(self.points.spots) <= 16):
            draw_points(painter, self.points, frame.to_pixels(self.points.spots), frame)
        elif self.points:
            painter.drawPixmap(0, 0, self._cached(self.points, frame))
        if self.probe and not frame.figure and np.isfinite(self.probe).all():
            painter.setPen(pen(theme.colors.ink, 1.3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*frame.to_pixels(self.probe).tolist()), 13, 13)

    def _cached(self, points: Points, frame: Frame) -> QPixmap:
        """The points stand still while weights change, so they are drawn once."""
        ratio = self._plot.devicePixelRatioF()
        key = points, frame, theme.colors, ratio
        if not self._picture or self._picture[0] != key:
            width, height = self._plot.width() / frame.scale, self._plot.height() / frame.scale
            pixmap = blank_pixmap(width, height, ratio * frame.scale)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_points(painter, points, frame.to_pixels(points.spots), frame)
            self._picture = key, pixmap
        return self._picture[1]
