"""Which part of the drawing is on the screen, and how large."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from ...core.arrays import Floats

MIN_ZOOM, MAX_ZOOM = 1e-4, 4.0
DEFAULT_ZOOM = 0.8
SIDE_NAME = 120
"""Pixels for the name beside an input or an output."""
_CROWDED_ZOOM = 0.3
_ROOM = np.array([90.0, 95.0])
"""Around the outermost nodes' centres, for their rims and names."""


@dataclass(frozen=True)
class Camera:
    """A point of the drawing is at `point × zoom + (x, y)` on the screen."""

    zoom: float = DEFAULT_ZOOM
    x: float = 120.0
    y: float = 240.0

    def to_screen(self, points: Floats) -> Floats:
        return points * self.zoom + (self.x, self.y)

    def to_drawing(self, point: QPointF) -> Floats:
        return np.array([point.x() - self.x, point.y() - self.y]) / self.zoom

    def panned(self, dx: float, dy: float) -> "Camera":
        return Camera(self.zoom, self.x + dx, self.y + dy)

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        zoom = min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        x, y = self.to_drawing(about).tolist()
        return Camera(zoom, about.x() - x * zoom, about.y() - y * zoom)


def fitting_camera(
    positions: Floats, width: float, height: float, max_zoom: float = 1.0, top: float = 0.0
) -> Camera:
    """Find the camera that shows every node in a view of this size, below its first `top` pixels."""
    if not len(positions):
        return Camera(y=height * 0.4)
    low, high = positions.min(axis=0) - _ROOM, positions.max(axis=0) + _ROOM
    room = np.array([width, height - top])
    zoom = float(np.clip(((room - (48, 12)) / (high - low)).min(), MIN_ZOOM, max_zoom))
    if zoom < _CROWDED_ZOOM:
        zoom = max(min(zoom, max(width - 2 * SIDE_NAME, width / 2) / float(high[0] - low[0])), MIN_ZOOM)
    x, y = (room / 2 - (low + high) / 2 * zoom).tolist()
    return Camera(zoom, x, y + top)
