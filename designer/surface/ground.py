"""Painting the loss itself: labelled contours over two weights, or a curve over one."""

import numpy as np
from pyqtgraph.functions import ndarray_from_qpolygonf
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath

from ...core.analysis.surface.surfaces import LossGrid, cell_centres
from ...core.arrays import Floats
from ...core.text import short
from ..plots.plot import Frame, PaintCache, PlotLayer
from ..widgets.contours import above
from ..widgets.painting import around, draw_badge, polygon, set_style, text_width
from ..widgets.theme import blend, pen, theme

_SIZE = 11


def pixels_near(frame: Frame, points: Floats) -> Floats:
    """Convert the finite points of a line, up to the first that is very far away. Such dashes are slow."""
    pixels = frame.to_pixels(points[np.isfinite(points).all(axis=1)])
    centre = np.array(frame.rect.center().toTuple())
    gaps = abs(pixels - centre).max(axis=1, keepdims=True)
    pixels = centre + (pixels - centre) * np.minimum(5_000 / np.maximum(gaps, 1), 1)
    leaves = np.flatnonzero((gaps[1:, 0] > 5_000) & (gaps[:-1, 0] <= 5_000))
    return pixels[: leaves[0] + 2] if len(leaves) else pixels


class Ground(PlotLayer):
    def __init__(self) -> None:
        self.grid: LossGrid | None = None
        self.paths: tuple[Floats, ...] = ()
        """What the contours' labels keep clear of."""
        self._cache = PaintCache()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame.figure:
            self._draw(painter, frame)
        else:
            key = self.grid, [path.tobytes() for path in self.paths]
            self._cache.paint(painter, frame, key, lambda inner: self._draw(inner, frame))

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        if self.grid and len(self.grid.losses) == 1:
            _paint_curve(painter, frame, self.grid)
        elif self.grid:
            _paint_contours(painter, frame, self.grid, self.paths)


def _paint_curve(painter: QPainter, frame: Frame, grid: LossGrid) -> None:
    places = cell_centres(grid.box.x0, grid.box.x1, grid.losses.size)
    points = np.column_stack([places, grid.losses[0]])
    set_style(painter, pen(theme.colors.muted, 2.2))
    for piece in np.split(points, np.flatnonzero(~np.isfinite(points[:, 1]))):
        painter.drawPolyline(polygon(frame.to_pixels(piece[np.isfinite(piece[:, 1])])))


def _paint_contours(painter: QPainter, frame: Frame, grid: LossGrid, paths: tuple[Floats, ...]) -> None:
    """Paint each band on the one below. The ground is grey, so that the paths have the colours."""
    colors, levels, rect = theme.colors, grid.levels(), frame.rect_of(grid.box)
    finite = np.isfinite(grid.losses)
    heights = np.where(finite, grid.losses, grid.losses.max(initial=0, where=finite))
    shapes = [above(heights, level, rect) for level in levels]
    for number, shape in enumerate(shapes, 1):
        shade = 0.36 * number / len(shapes)
        outline = pen(blend(colors.paper, colors.muted, shade + 0.25))
        set_style(painter, outline, blend(colors.paper, colors.muted, shade))
        painter.drawPath(shape)
    room = frame.rect.intersected(rect).adjusted(24, 14, -24, -14)
    along = [pixels_near(frame, path) for path in paths]
    spots = [part for pixels in along for part in (pixels, (pixels[1:] + pixels[:-1]) / 2)]
    cells = np.unique(np.vstack([*spots, np.empty((0, 2))]) // 12, axis=0)[:150] * 12 + 6
    taken = [around(x, y, 16, 16) for x, y in cells.tolist()]
    digits = next((n for n in range(3, 15) if len({short(level, n) for level in levels}) == len(levels)), 15)
    for level, shape in zip(levels, shapes, strict=True):
        text = short(level, digits)
        if label := _label_place(shape, text_width(text, _SIZE) + 8, room, taken):
            taken.append(label)
            draw_badge(painter, label, text, _SIZE, False, 0.7)


def _label_place(shape: QPainterPath, width: float, room: QRectF, taken: list[QRectF]) -> QRectF | None:
    """Find a free place on a contour, as far to the top right as it goes."""
    rings = [ndarray_from_qpolygonf(ring).copy() for ring in shape.toSubpathPolygons()]
    x, y = np.concatenate([*rings, np.empty((0, 2))]).T
    free = (x > room.left()) & (x < room.right()) & (y > room.top()) & (y < room.bottom())
    if taken:
        others = np.array([(*other.center().toTuple(), other.width()) for other in taken]).T[..., None]
        free &= ((abs(x - others[0]) > (width + others[2]) / 2 + 4) | (abs(y - others[1]) > 20)).all(axis=0)
    if not free.any():
        return None
    best = np.where(free, x - y, -np.inf).argmax()
    return around(float(x[best]), float(y[best]), width, 14)
