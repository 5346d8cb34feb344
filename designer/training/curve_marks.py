"""What is drawn over the curves: the place on show, the best epoch and the patience after it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ...core.text import short
from ..plots.plot import Frame, PlotLayer
from ..plots.traces import Series
from ..widgets.painting import text_width, write
from ..widgets.theme import pen, theme, tint


class DrawnCurve(NamedTuple):
    series: Series
    title: str
    unit: str
    """Epoch, or step."""
    epochs: Floats
    figures: Floats
    """As they were measured, whatever scale they are drawn on."""


class CurveMarks(PlotLayer):
    """Places are along the plot's axis. It also says which curve is under the pointer."""

    def __init__(self) -> None:
        self.place: float | None = None
        self.best: tuple[str, float, float] | None = None
        """The best epoch's label and place, and the place up to which the patience has been used."""
        self.curves: list[DrawnCurve] = []

    def paint(self, painter: QPainter, frame: Frame) -> None:
        colors, top, bottom = theme.colors, frame.rect.top(), frame.rect.bottom()

        def x_of(place: float) -> float:
            return float(frame.to_pixels([place, 0])[0])

        if self.best:
            text, x, end = self.best[0], x_of(self.best[1]), x_of(self.best[2])
            painter.fillRect(QRectF(x, top, end - x, bottom - top), tint(colors.good, 0.1))
            painter.setPen(pen(colors.good, 1.5))
            painter.drawLine(QLineF(x, top, x, bottom))
            half = text_width(text, 11) / 2 + 4
            centre = x - half if x - 2 * half > frame.rect.left() else x + half
            write(painter, centre, top + 9, text, 11, colors.good)
        if self.place is not None and not frame.figure and not (self.best and self.best[1] == self.place):
            painter.setPen(pen(colors.accent, 1.5))
            painter.drawLine(QLineF(x_of(self.place), top, x_of(self.place), bottom))

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        nearest: list[tuple[float, str]] = []
        for series, title, unit, epochs, figures in self.curves:
            pixels = frame.to_pixels(np.column_stack([series.x, series.y]))
            gaps = np.nan_to_num(np.hypot(*(pixels - (point.x(), point.y())).T), nan=np.inf)
            at = int(gaps.argmin())
            nearest.append((gaps[at], f"{title}: {short(figures[at])} at {unit} {epochs[at]:,.0f}"))
        return min(nearest)[1] if nearest else None
