"""What the Hidden space tab paints: the grid and the rows, part of the way from the inputs to a layer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from ...core.analysis.regions.exact import boundary, divided
from ...core.analysis.regions.hidden_space import Projection, input_grid
from ...core.analysis.regions.pieces import Pieces
from ...core.analysis.regions.polygons import Polygons
from ...core.arrays import Floats
from ...core.compute.plane import Box, Plane
from ...core.text import short
from ..widgets.theme import pen, theme, tint
from .cells import fill_cells, stroke
from .overlapping_points import draw_piles, piles
from .plot import Frame, Layer
from .points import Points, draw_points
from .region_sampling import washes

_REACH = 12


@dataclass(frozen=True, eq=False)
class Scene:
    sight: Projection
    """Its last spot is the probe's."""
    plane: Plane
    points: Points
    level: float | None
    """The sum at which the output turns on. None when no line tells its classes apart."""


class MorphLayer(Layer):
    """All of it is placed in the layer's box. The inputs' box is stretched to fill the same one."""

    def __init__(self) -> None:
        self.scene: Scene | None = None
        self.home = Box(0, 1, 0, 1)
        self.share = 1.0
        self.inked = True
        """False when another layer draws the output's line."""

    def _input_box(self) -> Box:
        assert self.scene
        box = self.scene.plane.box
        return box if self.scene.plane.y is not None else Box(box.x0, box.x1, -1, 1)

    @property
    def box(self) -> Box:
        """What the axes span at this point of the way."""
        return Box(
            *(np.array(self._input_box()) * (1 - self.share) + np.array(self.home) * self.share).tolist()
        )

    def _between(self, start: Floats, end: Floats) -> Floats:
        def within(points: Floats, box: Box) -> Floats:
            return (points - (box.x0, box.y0)) / (box.x1 - box.x0, box.y1 - box.y0)

        x0, x1, y0, y1 = self.box
        shares = within(start, self._input_box()) * (1 - self.share) + within(end, self.home) * self.share
        return shares * (x1 - x0, y1 - y0) + (x0, y0)

    def pixels(self, frame: Frame) -> Floats:
        """Of the rows, and last of the probe."""
        assert self.scene
        plane = self.scene.plane
        probe = np.append(plane.probe[plane.axes], 0)[:2]
        return frame.to_pixels(
            self._between(np.vstack([self.scene.points.spots, probe]), self.scene.sight.spots)
        )

    def nearest(self, point: QPointF, frame: Frame) -> int | None:
        if not self.scene or not len(self.scene.points.spots):
            return None
        gaps = np.hypot(*(self.pixels(frame)[:-1] - point.toTuple()).T)
        return int(gaps.argmin()) if gaps.min() <= _REACH else None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not (scene := self.scene):
            return
        if scene.sight.sums is not None and scene.level is not None and self.share > 0.8:
            painter.setOpacity(min((self.share - 0.8) * 5.01, 1))
            self._paint_decision(painter, frame, scene.sight.sums, scene.level, scene.sight.exact)
            painter.setOpacity(1)
        grid = self._between(input_grid(scene.plane), scene.sight.grid)
        steps = np.stack([grid[:, :-1], grid[:, 1:]], axis=2)
        whole = scene.sight.unbroken if self.share else np.ones_like(scene.sight.unbroken)
        stroke(painter, frame, steps[whole], tint(theme.colors.muted, 0.5))

        pixels = self.pixels(frame)
        if not frame.figure:
            painter.setPen(pen(theme.colors.ink, 1.3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*pixels[-1].tolist()), 14.5, 14.5)
        if scene.points.classes is not None and (found := piles(pixels[:-1])) is not None:
            draw_piles(painter, scene.points, pixels[:-1], found, frame)
        else:
            draw_points(painter, scene.points, pixels[:-1], frame)

    def _paint_decision(
        self, painter: QPainter, frame: Frame, sums: Floats, level: float, exact: bool
    ) -> None:
        # The view in the layer's own values, which differ from the axes' until the end of the way.
        now, home, view = (np.reshape(box, (2, 2)) for box in (self.box, self.home, frame.box))
        box = Box(*((view - now[:, :1]) / np.diff(now) * np.diff(home) + home[:, :1]).ravel().tolist())
        frame = Frame(frame.rect, box, frame.figure, frame.scale)
        cells, classes = divided(Pieces(Polygons.box(*box), sums[None]), level)
        if exact:
            fill_cells(painter, frame, cells, washes(classes, len(sums)).astype(np.intp))
        if self.inked:
            painter.setPen(pen(theme.colors.ink, 1.5, None if exact else (7, 5)))
            for ends in frame.to_pixels(boundary(cells, classes, box)).reshape(-1, 4).tolist():
                painter.drawLine(QLineF(*ends))

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not self.scene or (near := self.nearest(point, frame)) is None:
            return None
        inputs = self.scene.points.inputs[near].tolist()
        row = ", ".join([*map(short, inputs[:6]), *["…"] * (len(inputs) > 6)])
        spot = ", ".join(map(short, self.scene.sight.spots[near].tolist()))
        return f"The row ({row}) lands at ({spot}). Click to make it the probe."
