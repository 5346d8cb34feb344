"""Painting the neurons that dropout leaves out: their edges fade, and they are crossed out."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from ..widgets.painting import draw_lines, set_style
from ..widgets.theme import pen, theme, tint
from .edges import MAX_ARROWS, clipped
from .scene import Scene


def fade_dropped_edges(painter: QPainter, scene: Scene) -> None:
    if len(scene.dropped_nodes) and len(edges := scene.visible_edges) <= MAX_ARROWS:
        ends = np.array([scene.network.sources[edges], scene.network.targets[edges]])
        lines = scene.centre_lines(edges[np.isin(ends, scene.dropped_nodes).any(axis=0)])
        painter.setPen(pen(tint(theme.colors.paper, 0.8), max(8 * scene.zoom, 2.5)))
        draw_lines(painter, clipped(lines, scene.width, scene.height))


def cross_out_dropped(painter: QPainter, scene: Scene) -> None:
    for index in np.intersect1d(scene.dropped_nodes, scene.visible_nodes).tolist():
        body = scene.body(index)
        set_style(painter, None, tint(theme.colors.paper, 0.8))
        painter.drawEllipse(body)
        inset = body.width() / 4
        cross = body.adjusted(inset, inset, -inset, -inset)
        painter.setPen(pen(theme.colors.ink, max(3 * scene.zoom, 1.5)))
        painter.drawLine(QLineF(cross.topLeft(), cross.bottomRight()))
        painter.drawLine(QLineF(cross.topRight(), cross.bottomLeft()))
