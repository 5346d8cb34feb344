"""Painting convex polygons and the lines between them."""

import numpy as np
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from ...core.analysis.regions.polygons import Polygons
from ...core.arrays import Floats, Ints
from ..widgets.painting import draw_lines, set_style
from ..widgets.theme import pen
from .plot import Frame

MANY_POLYGONS = 150


def fill_polygons(painter: QPainter, frame: Frame, polygons: Polygons, colors: Ints) -> None:
    """Fill polygons that tile the frame, each in its colour as ARGB."""
    kinds, counts = np.unique(colors, return_counts=True)
    commonest, *others = kinds[np.argsort(-counts, kind="stable")].tolist()
    points = frame.to_pixels(np.column_stack([polygons.x, polygons.y]))
    joined = np.ones(len(points), np.int32)
    joined[polygons.starts + polygons.counts - 1] = 0
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, frame.figure or len(polygons) <= MANY_POLYGONS)
    painter.fillRect(frame.rect, QColor.fromRgba(commonest))
    for kind in others:  # one path for each colour, so that no seam shows within it
        chosen = (colors == kind).repeat(polygons.counts)
        path = arrayToQPath(points[chosen, 0], points[chosen, 1], joined[chosen], finiteCheck=False)  # pyright: ignore[reportArgumentType]
        path.setFillRule(Qt.FillRule.WindingFill)
        set_style(painter, None, QColor.fromRgba(kind))
        painter.drawPath(path)
    painter.restore()


def draw_segments(painter: QPainter, frame: Frame, segments: Floats, color: str | QColor) -> None:
    """Draw segments of shape (segments, 2, 2), in the plot's values, as hairlines, which are quickest."""
    line = pen(color)
    line.setCosmetic(not frame.figure and (frame.scale == 1 or len(segments) > 1_000))
    line.setCapStyle(Qt.PenCapStyle.FlatCap if line.isCosmetic() else Qt.PenCapStyle.RoundCap)
    painter.setPen(line)
    draw_lines(painter, frame.to_pixels(segments).reshape(-1, 4))
