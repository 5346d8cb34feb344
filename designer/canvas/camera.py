"""Which part of the drawing is on the screen, and how large."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from ...core.arrays import Floats
from ...core.geometry.drawing import Drawing, centres

MIN_ZOOM, MAX_ZOOM = 1e-4, 4.0
DEFAULT_ZOOM = 0.8
SIDE_NAME = 120
"""Pixels for the name beside an input or an output."""
_CROWDED_ZOOM = 0.3
_ROOM = np.array([90.0, 95.0])
"""Around the outermost nodes' centres, for their rims and names."""
_BOX_ROOM = np.array([0.0, 10.0])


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


def camera_on(rect: Floats, width: float, height: float) -> Camera:
    """Find the camera that shows a rectangle of the drawing, given by its left, top, width and height."""
    room = np.array([width, height])
    zoom = float(np.clip(((room - (80, 24)) / rect[2:]).min(), MIN_ZOOM, DEFAULT_ZOOM))
    x, y = (room / 2 - centres(rect) * zoom).tolist()
    return Camera(zoom, x, y)


def _in_a_row(drawing: Drawing) -> bool:
    """Tell whether the inputs run along a chain of parts, so that their names go above them."""
    return len(np.unique(drawing.positions[drawing.structure.inputs, 0])) > 2


def fitting_camera(
    drawing: Drawing, width: float, height: float, max_zoom: float = 1.0, top: float = 0.0
) -> Camera:
    """Find the camera that shows every node in a view of this size, below its first `top` pixels."""
    structure = drawing.structure
    if not structure.size:
        return Camera(y=height * 0.4)
    loose = drawing.positions[drawing.is_loose]
    corners = [loose - _ROOM, loose + _ROOM]
    if drawing.boxes:
        start, size = drawing.extent.reshape(2, 2)
        corners += [[start - _BOX_ROOM * drawing.unit, start + size + _BOX_ROOM * drawing.unit]]
    low, high = np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)
    room = np.array([width, height - top])
    zoom = float(np.clip(((room - (48, 12)) / (high - low)).min(), MIN_ZOOM, max_zoom))
    named_beside = drawing.is_loose[np.append(structure.inputs, structure.outputs)].any()
    if zoom < _CROWDED_ZOOM and named_beside and not (structure.has_parts and _in_a_row(drawing)):
        zoom = max(min(zoom, max(width - 2 * SIDE_NAME, width / 2) / float(high[0] - low[0])), MIN_ZOOM)
    x, y = (room / 2 - (low + high) / 2 * zoom).tolist()
    return Camera(zoom, x, y + top)
