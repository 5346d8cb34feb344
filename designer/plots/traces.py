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
        self.key_at: tuple[float, float] | None = None
        """A place that is known to be free, as shares of the room from the left and from the top.

        Without one, the key is a row above the plot.
        """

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
        if self.key_at:
            self.paint_key(painter, frame.rect.adjusted(5, 3, -5, -3))

    def paint_key(self, painter: QPainter, room: QRectF) -> None:
        named = [trace for trace in reversed(self.traces) if trace.name]
        widths = [text_width(trace.name, _SIZE) + _SAMPLE + 18 for trace in named]
        x, y = room.right() - sum(widths) + 8, room.top() - _ROW / 2 - 1
        if self.key_at and named:
            x = room.left() + (room.width() - max(widths)) * self.key_at[0]
            y = room.top() + (room.height() - len(named) * _ROW) * self.key_at[1] + _ROW / 2
            set_style(painter, None, tint(theme.colors.paper, 0.8))
            painter.drawRoundedRect(QRectF(x, y - _ROW / 2, max(widths), len(named) * _ROW), 4, 4)
        for trace, width in zip(named, widths, strict=True):
            painter.setPen(pen(trace.color, trace.width, trace.dashes))
            painter.drawLine(QLineF(x + 4, y, x + 4 + _SAMPLE, y))
            draw_text(
                painter, around(x + (width + _SAMPLE) / 2, y, 0, 0), trace.name, _SIZE, theme.colors.ink
            )
            x, y = (x, y + _ROW) if self.key_at else (x + width, y)


class TracePlot(Plot):
    """Low enough for the bottom panel."""

    side_margin, top_margin = 5, _ROW + 2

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

    def paint_legend(self, painter: QPainter, frame: Frame) -> None:
        if not self.lines.key_at:
            self.lines.paint_key(painter, frame.rect)

    def show_traces(self, traces: list[Series]) -> None:
        """Show `traces`. The last is on top, and first in the key."""
        if [trace.name for trace in traces] != [trace.name for trace in self.lines.traces]:
            self.viewport().update()  # the key may be outside what `redraw` paints
        self.lines.traces = traces
        self.redraw()
