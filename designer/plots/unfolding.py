"""What the Hidden space tab paints: the grid and the rows, part of the way from the inputs to a layer."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ...core.analysis.regions.exact import boundary, divided
from ...core.analysis.regions.hidden_space import Projection, input_grid
from ...core.analysis.regions.pieces import Pieces
from ...core.analysis.regions.polygons import Polygons
from ...core.arrays import Floats, Ints
from ...core.geometry.plane import Box, Plane
from ...core.text import short
from ..widgets.painting import draw_lines
from ..widgets.theme import pen, theme, tint
from .overlapping_points import draw_groups, group_overlapping
from .plot import Frame, PlotLayer
from .points import Points, draw_points, draw_probe, nearest_pixel
from .polygons import draw_segments, fill_polygons
from .region_sampling import class_colors


@dataclass(frozen=True, eq=False)
class HiddenScene:
    projection: Projection
    """Its last spot is the probe's."""
    plane: Plane
    points: Points
    level: float | None
    """The sum at which the output turns on. None when no line tells its classes apart."""


class UnfoldingLayer(PlotLayer):
    """All of it is placed in the layer's box. The inputs' box is stretched to fill the same one."""

    def __init__(self) -> None:
        self.scene: HiddenScene | None = None
        self.home = Box(0, 1, 0, 1)
        self.share = 1.0
        self.draws_boundary = True
        """False when another layer draws the output's line."""
        self.pixels = self._grid = np.empty((0, 2))
        """Of the rows, and last of the probe."""
        self._groups: list[Ints] | None = None
        self._decision: tuple[Frame, Polygons, Ints, Floats] | None = None
        """The layer's own frame, the polygons in it, their colours, and the boundary between them."""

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

    def prepare(self, frame: Frame) -> None:
        if not (scene := self.scene):
            return
        plane, projection = scene.plane, scene.projection
        start = np.vstack([scene.points.inputs[:, plane.axes], plane.probe[plane.axes]])
        start = np.pad(start, ((0, 0), (0, 2 - len(plane.axes))))
        self.pixels = frame.to_pixels(self._between(start, projection.spots))
        self._groups = None if scene.points.classes is None else group_overlapping(self.pixels[:-1])
        grid = self._between(input_grid(plane), projection.grid)
        whole = projection.unbroken if self.share else np.ones_like(projection.unbroken)
        self._grid, self._decision = np.stack([grid[:, :-1], grid[:, 1:]], axis=2)[whole], None
        if projection.sums is not None and scene.level is not None and self.share > 0.8:
            # The view in the layer's own values, which differ from the axes' until the end of the way.
            now, home, view = (np.reshape(box, (2, 2)) for box in (self.box, self.home, frame.box))
            box = Box(*((view - now[:, :1]) / np.diff(now) * np.diff(home) + home[:, :1]).ravel().tolist())
            polygons, classes = divided(Pieces(Polygons.box(*box), projection.sums[None]), scene.level)
            colors = class_colors(classes, len(projection.sums)).astype(np.intp)
            self._decision = replace(frame, box=box), polygons, colors, boundary(polygons, classes, box)

    def nearest(self, point: QPointF, frame: Frame) -> int | None:
        return nearest_pixel(self.pixels[:-1], point, 12) if self.scene else None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not (scene := self.scene):
            return
        if self._decision:
            (inner, polygons, colors, border), exact = self._decision, scene.projection.exact
            painter.setOpacity(min((self.share - 0.8) * 5.01, 1))
            if exact:
                fill_polygons(painter, inner, polygons, colors)
            if self.draws_boundary:
                painter.setPen(pen(theme.colors.ink, 1.5, None if exact else (7, 5)))
                draw_lines(painter, inner.to_pixels(border).reshape(-1, 4))
            painter.setOpacity(1)
        draw_segments(painter, frame, self._grid, tint(theme.colors.muted, 0.5))
        if not frame.figure:
            draw_probe(painter, self.pixels[-1], 14.5)
        if self._groups is None:
            draw_points(painter, scene.points, self.pixels[:-1], frame)
        else:
            draw_groups(painter, scene.points, self.pixels[:-1], self._groups, frame)

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not self.scene or (near := self.nearest(point, frame)) is None:
            return None
        inputs = self.scene.points.inputs[near].tolist()
        row = ", ".join([*map(short, inputs[:6]), *["…"] * (len(inputs) > 6)])
        spot = ", ".join(map(short, self.scene.projection.spots[near].tolist()))
        return f"The row ({row}) lands at ({spot}). Click to make it the probe."
