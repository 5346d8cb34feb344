"""Sampled heights as vector shapes, for figures."""

import numpy as np
from contourpy import FillType, contour_generator
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from ...core.arrays import Floats
from .painting import polygon, set_style
from .theme import ramp, theme

_BANDS = 15


def above(heights: Floats, level: float, rect: QRectF) -> QPainterPath:
    """Outline where `heights`, a grid that fills `rect` from its top left, are above `level`."""
    rows, columns = heights.shape
    # The outermost samples are repeated at the border, so that the shape reaches it.
    xs, ys = (np.concatenate([[0], (np.arange(count) + 0.5) / count, [1]]) for count in (columns, rows))
    grid = xs * rect.width() + rect.left(), ys * rect.height() + rect.top(), np.pad(heights, 1, "edge")
    contours = contour_generator(*grid, fill_type=FillType.ChunkCombinedOffset)
    points, offsets = contours.filled(level, np.inf)[:2]
    path = QPainterPath()
    if points[0] is not None:
        for ring in np.split(points[0], np.asarray(offsets[0])[1:-1]):
            steps = np.diff(ring, axis=0)
            turns = abs(steps[:-1, 0] * steps[1:, 1] - steps[:-1, 1] * steps[1:, 0]) > 1e-9
            path.addPolygon(polygon(ring[np.concatenate([[True], turns, [True]])]))
            path.closeSubpath()
    return path


def fill_shades(painter: QPainter, levels: Floats, rect: QRectF) -> None:
    """Paint levels from −1 to 1 as bands. Each lies on the one below, so no seam shows between them."""
    colors, bands = ramp(theme.colors), np.rint((levels + 1) / 2 * (_BANDS - 1))
    present = np.unique(bands).tolist()
    for below, band in zip([-100, *present], present, strict=False):
        set_style(painter, None, QColor(colors[round(band / (_BANDS - 1) * (len(colors) - 1))]))
        painter.drawPath(above(levels, (below + band) / (_BANDS - 1) - 1, rect))
