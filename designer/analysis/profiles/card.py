"""One input's card: its name, its importance, and its profile with a mark at the probe."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from ....core.analysis.inputs.profiles import InputProfile
from ....core.arrays import Floats, Ints
from ....core.geometry.plane import Box
from ....core.text import short
from ...plots.markers import ROUND, draw_markers
from ...plots.plot import Frame
from ...widgets.painting import draw_lines, elided, set_style, text_width, write
from ...widgets.theme import pen, theme

SIZE, SMALL = 12, 11
HEAD, FOOT = 30, 18
"""Pixels above and below the curves."""
_MAX_MARKED = 12
"""With more categories than this, their marks would touch."""


def curve_style(outputs: Ints, number: int) -> tuple[int, str]:
    """Give the marker and the colour of one of the `outputs` on show, as the plot has them."""
    place = int(outputs[number])
    return (place, theme.colors.of_class(place)) if len(outputs) > 1 else (ROUND, theme.colors.positive)


@dataclass(frozen=True, eq=False)
class ProfileCard:
    profile: InputProfile
    rect: QRectF
    heights: tuple[float, float]
    """The outputs' values at the bottom and the top. All cards share them, so their slopes compare."""

    @cached_property
    def frame(self) -> Frame:
        low, high = self.profile.steps[[0, -1]].tolist()
        room = 0.5 if self.profile.column.labels else (high - low) * 0.06 or max(abs(low), 1)
        return Frame(self.rect.adjusted(0, HEAD, 0, -FOOT), Box(low - room, high + room, *self.heights))

    def value_at(self, point: QPointF) -> float:
        """Find the column's value under the pointer: a round number within its range, or a category."""
        value, steps = self.frame.rounded(point)[0], self.profile.steps
        return float(np.clip(round(value) if self.profile.column.labels else value, steps[0], steps[-1]))

    def paint_head(self, painter: QPainter, name: str, importance: str, share: float) -> None:
        """Draw the name, and a bar that fills `share` of the width with the `importance` at its end."""
        colors, rect = theme.colors, self.rect
        name = elided(name, SIZE, round(rect.width()), bold=True)
        write(painter, rect.left(), rect.top() + 7, name, SIZE, align=1, bold=True)
        width = rect.width() - text_width("100%", SMALL) - 4
        painter.fillRect(QRectF(rect.left(), rect.top() + 19, width, 5), QColor(colors.border))
        painter.fillRect(QRectF(rect.left(), rect.top() + 19, width * share, 5), QColor(colors.muted))
        write(painter, rect.right(), rect.top() + 21, importance, SMALL, align=-1)

    def paint_curves(
        self, painter: QPainter, outputs: Ints, probe: Floats, values: Floats, focused: bool
    ) -> None:
        """Draw the `outputs`, by place, with marks at the `probe`, where they have their `values`."""
        colors, frame, (column, steps, heights) = theme.colors, self.frame, self.profile
        painter.fillRect(frame.rect.toRect(), QColor(colors.chrome))
        set_style(painter, pen(colors.accent) if focused else None)
        painter.drawRect(frame.rect)
        at, mixed = column.value_in(probe), column.is_mixed_in(probe)
        # Shape (outputs, steps + 1, 2): each curve, and last its spot at the probe.
        both = np.empty((len(outputs), len(steps) + 1, 2))
        both[..., 0], both[..., 1] = np.append(steps, at), np.vstack([heights, values])[:, outputs].T
        pixels = frame.to_pixels(both)
        spots, known = pixels[:, -1], np.isfinite(pixels[..., 0] + pixels[..., 1])
        painter.save()
        painter.setClipRect(frame.rect.adjusted(0, -4, 0, 4))
        if not mixed:
            painter.setPen(pen(colors.muted))
            painter.drawLine(
                QPointF(spots[0, 0], frame.rect.top()), QPointF(spots[0, 0], frame.rect.bottom())
            )
        for number, curve in enumerate(pixels[:, :-1]):
            shape, color = curve_style(outputs, number)
            points = curve[known[number, :-1]]
            line = pen(color, 1 if column.labels else 1.8)
            line.setStyle(Qt.PenStyle.DotLine if column.labels else Qt.PenStyle.SolidLine)
            painter.setPen(line)
            draw_lines(painter, np.hstack([points[:-1], points[1:]]))  # far quicker than one wide polyline
            if 0 < len(column.labels) <= _MAX_MARKED:
                draw_markers(painter, points, shape, 7, color, hollow=True)
            if known[number, -1] and not mixed:
                draw_markers(painter, spots[[number]], shape, 10, color)
        painter.restore()
        self._paint_foot(
            painter, column.text_in(probe), frame.rect.center().x() if mixed else float(spots[0, 0])
        )

    def _paint_foot(self, painter: QPainter, value: str, x: float) -> None:
        """Write the probe's value under its line, and the ends of the range where they have room."""
        rect, (column, steps, _) = self.rect, self.profile
        value, y = elided(value, SMALL, round(rect.width()), bold=True), rect.bottom() - FOOT / 2 + 1
        half = text_width(value, SMALL, True) / 2
        x = min(max(x, rect.left() + half), rect.right() - half)
        write(painter, x, y, value, SMALL, bold=True)
        for end, edge, align in ((0, rect.left(), 1), (-1, rect.right(), -1)):
            text = column.labels[end] if column.labels else short(float(steps[end]))
            if text != value and text_width(text, SMALL) + half + 6 < abs(x - edge):
                write(painter, edge, y, text, SMALL, theme.colors.muted, align)
