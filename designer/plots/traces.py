"""A plot of named lines, with fixed axes and a key that tells them apart by stroke as well as colour."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ..document.session import Session
from ..widgets.painting import around, draw_lines, draw_text, polygon, set_style, text_width
from ..widgets.theme import pen, theme, tint
from .plot import Frame, Plot, PlotLayer

_SIZE, _ROW, _SAMPLE = 11, 14, 22


class Series(NamedTuple):
    name: str
    """Empty for one that the key leaves out."""
    x: Floats
    y: Floats
    color: str
    width: float = 2.0
    dashes: tuple[float, float] | None = None


class Traces(PlotLayer):
    def __init__(self) -> None:
        self.traces: list[Series] = []
        self.key_at = 1.0, 0.0
        """As shares of the free room, from the left and from the top."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        box = frame.box
        for trace in self.traces:
            # Dashing a line that runs far outside the plot would take long.
            shown = np.isfinite(trace.y) & np.append(True, trace.x[:-1] <= box.x1)[: len(trace.x)]
            room = 3 * (box.y1 - box.y0)
            heights = np.clip(trace.y[shown], box.y0 - room, box.y1 + room)
            points = frame.to_pixels(np.column_stack([trace.x[shown], heights]))
            # Dashing a wide, winding line takes a fifth of a frame.
            hairline = trace.dashes and not frame.figure and frame.scale == 1
            stroke = pen(trace.color, 1 if hairline else trace.width, trace.dashes)
            stroke.setCosmetic(bool(hairline))
            painter.setPen(stroke)
            if len(points) == 1:
                painter.drawEllipse(around(points[0, 0], points[0, 1], 3, 3))
            elif trace.dashes or frame.figure:
                painter.drawPolyline(polygon(points))
            else:
                draw_lines(painter, np.hstack([points[:-1], points[1:]]))
        self._paint_key(painter, frame.rect.adjusted(5, 3, -5, -3))

    def _paint_key(self, painter: QPainter, room: QRectF) -> None:
        if not (named := [trace for trace in reversed(self.traces) if trace.name]):
            return
        size, row = round(_SIZE * theme.scale), _ROW * theme.scale
        width = max(text_width(trace.name, size) for trace in named) + _SAMPLE + 14
        height = len(named) * row + 2
        x = room.left() + (room.width() - width) * self.key_at[0]
        y = room.top() + (room.height() - height) * self.key_at[1]
        set_style(painter, None, tint(theme.colors.paper, 0.8))
        painter.drawRoundedRect(QRectF(x, y, width, height), 4, 4)
        for place, trace in enumerate(named):
            middle = y + 1 + (place + 0.5) * row
            painter.setPen(pen(trace.color, trace.width, trace.dashes))
            painter.drawLine(QLineF(x + 4, middle, x + 4 + _SAMPLE, middle))
            centre = x + _SAMPLE + 10 + text_width(trace.name, size) / 2
            draw_text(painter, around(centre, middle, 0, 0), trace.name, size, theme.colors.ink)


class TracePlot(Plot):
    """Low enough for the bottom panel."""

    margin = 5

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.lines = Traces()
        self.layers.append(self.lines)
        self.view_box.setMouseEnabled(False, False)
        self.setMinimumSize(120, 50)

    def restyle(self) -> None:
        super().restyle()
        if not self.figure:
            self.axes["bottom"].setHeight(20 * theme.scale)

    def show_traces(self, traces: list[Series]) -> None:
        """Show `traces`. The last is on top, and first in the key."""
        self.lines.traces = traces
        self.redraw()
