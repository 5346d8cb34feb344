"""The drags that paint, move and erase points. Each changes the document once, when it ends."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from ...core import painting
from ...core.arrays import Bools, Floats
from ..document.gesture import Gesture
from ..document.large_edits import compute_waiting, edit_large
from .plot import Plot
from .points import Points, PointsLayer

SPACING, ERASER = 14, 14
"""Pixels between the points of a stroke, and the eraser's radius."""
_DISC = np.argwhere(np.hypot(*np.ogrid[-ERASER : ERASER + 1, -ERASER : ERASER + 1]) <= ERASER) - ERASER


def _along(start: QPointF, end: QPointF, spacing: float) -> list[QPointF]:
    length = float(np.hypot(*(end - start).toTuple()))
    return [start + (end - start) * (step * spacing / length) for step in range(1, int(length / spacing) + 1)]


class PaintStroke(Gesture):
    def __init__(self, plot: Plot, start: QPointF, add: Callable[[Floats], object]) -> None:
        """Start a stroke. `add` is given the spots, in the plot's values."""
        self._plot, self._add, self._last = plot, add, start
        self.spots = [plot.frame.rounded(start)]
        plot.redraw()

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        frame = self._plot.frame
        if stamps := _along(self._last, point, SPACING):
            self._last = stamps[-1]
            self.spots += [frame.rounded(stamp) for stamp in stamps if frame.rect.contains(stamp)]
            self._plot.redraw()

    def finish(self) -> None:
        self._add(np.array(self.spots))
        self._plot.redraw()

    def cancel(self) -> None:
        self._plot.redraw()


class _OnPoints(Gesture):
    """It shows changed points in the layer's place while it lasts."""

    def __init__(self, plot: Plot, layer: PointsLayer) -> None:
        assert layer.points
        self._plot, self._layer, self._points = plot, layer, layer.points

    def _show(self, spots: Floats) -> None:
        self._layer.points = replace(self._points, spots=spots)
        self._plot.redraw()

    def cancel(self) -> None:
        self._layer.points = self._points
        self._plot.redraw()


class EraseStroke(_OnPoints):
    def __init__(
        self, plot: Plot, layer: PointsLayer, start: QPointF, every: Callable[[], Points | None]
    ) -> None:
        """Start rubbing. `every` gives all the points, for when only some of them are shown."""
        super().__init__(plot, layer)
        self._every, self.at = every, start
        far = plot.frame.rect.bottomRight().toPoint()
        self._rubbed = np.zeros((far.x() + 2 * ERASER, far.y() + 2 * ERASER), bool)
        """Per pixel, so that a long stroke over a million points costs no more than a short one."""
        self.move(start, Qt.KeyboardModifier.NoModifier)

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        for stamp in [*_along(self.at, point, ERASER / 2), point]:
            pixels = _DISC + stamp.toPoint().toTuple()
            self._rubbed[*pixels[self._inside(pixels)].T] = True
        self.at = point
        self._show(np.where(self._gone(self._points)[:, None], np.nan, self._points.spots))

    def _inside(self, pixels: np.ndarray) -> Bools:
        across, down = ((pixels >= 0) & (pixels < self._rubbed.shape)).T
        return across & down

    def _gone(self, points: Points) -> Bools:
        pixels = np.rint(self._plot.frame.to_pixels(points.spots))
        gone = self._inside(pixels)
        gone[gone] = self._rubbed[*pixels[gone].astype(np.intp).T]
        return gone

    def finish(self) -> None:
        self.cancel()
        session, points = self._plot.session, self._points
        if points.total > len(points.rows):
            points = compute_waiting(session, "Finding the points", session.project, self._every) or points
        if len(rows := points.rows[self._gone(points)]):
            edit_large(session, "Erase points", lambda project: painting.without_points(project, rows))


class MovePoint(_OnPoints):
    def __init__(self, plot: Plot, layer: PointsLayer, place: int, nodes: list[int]) -> None:
        """Take hold of a point. `nodes` are those on the axes along which it may move."""
        super().__init__(plot, layer)
        self._place, self._nodes, self._spots = place, nodes, self._points.spots

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        free, self._spots = len(self._nodes), self._points.spots.copy()
        self._spots[self._place, :free] = self._plot.frame.rounded(point)[:free]
        self._show(self._spots)

    def finish(self) -> None:
        self.cancel()
        if not np.array_equal(self._spots, self._points.spots, equal_nan=True):
            row = int(self._points.rows[self._place])
            values = dict(zip(self._nodes, self._spots[self._place].tolist(), strict=False))
            edit_large(self._plot.session, "Move point", lambda p: painting.with_point_moved(p, row, values))
