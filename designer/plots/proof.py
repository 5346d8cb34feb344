"""The answer to “Can one straight line do this?” as a picture: the line, or the point in both hulls."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ...core.geometry.lines import crossing
from ...core.geometry.plane import Plane
from ...core.text import short
from ..tasks.background import Background
from ..widgets.painting import polygon, set_style
from ..widgets.theme import pen, theme, tint
from .plot import Frame, Plot, PlotLayer

if TYPE_CHECKING:
    from ...core.analysis.regions.separability import Separation

_QUICK_ROWS = 20_000


class ProofLayer(PlotLayer):
    def __init__(self, plot: Plot) -> None:
        self._plot, self._answer = plot, plot.session.line_answer
        self.plane: Plane | None = None
        self._key: object = None
        self._hulls: tuple[Floats, ...] = ()
        self._background = Background(plot.session.jobs, self._take)
        self._answer.changed.connect(plot.redraw)

    @property
    def separation(self) -> "Separation | None":
        return self._answer.separation if self._answer.shown and self.plane else None

    def remark(self, frame: Frame) -> str:
        if not (found := self.separation) or not self.plane:
            return ""
        if found.point is not None:
            where = ", ".join(map(short, found.point[self.plane.axes].tolist()))
            text = f"({where}) lies in the hulls of both classes."
        else:
            text = "The dashed line separates the classes."
            if len(self.plane.probe) > 2:
                text = "The dashed line is where the separating plane meets this slice."
        return text + " Esc hides this." * (not frame.figure)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not (found := self.separation) or not (plane := self.plane):
            return
        colors = theme.colors
        if found.weights is not None:
            slopes = np.append(found.weights[plane.axes], 0)[:2]
            ends = crossing(np.append(slopes, found.bias + found.weights @ plane.row(0, 0)), frame.box)
            if ends is not None:
                painter.setPen(pen(colors.ink, 2.6, (9, 6)))
                painter.drawLine(QLineF(*frame.to_pixels(ends).ravel().tolist()))
            return
        painter.fillRect(frame.rect, tint(colors.paper, 0.7))  # the proof is about the data, not the network
        for high, hull in enumerate(self._hulls):
            color = colors.of_class(high)
            set_style(painter, pen(color, 2.6, None if high else (8, 5)), tint(color, 0.16))
            corners = polygon(frame.to_pixels(hull))
            if len(hull) > 2:
                painter.drawPolygon(corners)
            else:
                painter.drawPolyline(corners)

    def prepare(self, frame: Frame) -> None:
        if not (found := self.separation) or not (plane := self.plane) or found.weights is not None:
            return
        if max(plane.axes) >= found.points.shape[1]:  # the plot has yet to hear of fewer inputs
            return
        if plane.y is None:  # a hull is then a stretch of the axis
            spans = (found.points[found.high == high, 0] for high in (False, True))
            low, top = frame.box.y0 - 1, frame.box.y1 + 1
            self._hulls = tuple(
                np.array([(s.min(), low), (s.max(), low), (s.max(), top), (s.min(), top)]) for s in spans
            )
        elif (found, axes := (plane.x, plane.y)) != self._key:
            self._key, self._hulls = (found, axes), ()
            quick = frame.figure or len(found.points) <= _QUICK_ROWS
            self._background.request(lambda _: found.hulls(axes), quick=quick)

    def _take(self, hulls: tuple[Floats, ...]) -> None:
        self._hulls = hulls
        self._plot.repaint_layers()


class MeetingLayer(PlotLayer):
    """The point in both hulls. The hulls lie under the data, and this lies over it."""

    def __init__(self, proof: ProofLayer) -> None:
        self._proof = proof

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not (found := self._proof.separation) or not (plane := self._proof.plane) or found.point is None:
            return
        spot = np.append(found.point[plane.axes], (frame.box.y0 + frame.box.y1) / 2)[:2]
        x, y = frame.to_pixels(spot).tolist()
        set_style(painter, pen(theme.colors.ink, 2), theme.colors.paper)
        painter.drawEllipse(QPointF(x, y), 10, 10)
        painter.drawLines([QLineF(x - 5, y - 5, x + 5, y + 5), QLineF(x - 5, y + 5, x + 5, y - 5)])
