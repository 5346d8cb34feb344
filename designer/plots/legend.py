"""The legend of a plot's classes and shades."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from ..widgets.painting import elided, text_width, write
from ..widgets.theme import pen, theme
from .markers import ROUND, draw_markers

_SIZE = 12
ROW_HEIGHT = 19
_BAR, _GAP = 48, 16
_MAX_CLASSES = 10

_Entry = tuple[str, int, str, bool]
"""A name, and its marker's shape, colour and hollowness. Without a colour it has no marker."""


class Legend:
    """It stands under the plot, so that it hides nothing: beside the axis title, or else in rows below."""

    def __init__(self) -> None:
        self.classes: list[str] = []
        self.held_out = ""
        """What to call the hollow points, when there are some."""
        self.ends: tuple[str, str] | None = None
        """The values at the ends of the bar, when there are shades."""
        self.rows = 0
        """How many rows it needs below the axis title."""
        self._bar: tuple[float, int] = 0, 0
        self._entries: list[tuple[float, int, _Entry]] = []
        """Each starts this far to the right of the title's centre, and this many rows below it."""

    def arrange(self, room: float, title: float, full_names: bool) -> None:
        """Place everything within `room` to each side of a title that is `title` wide."""
        colors, names = theme.colors, self.classes[:_MAX_CLASSES]
        names = names if full_names else [elided(name, _SIZE, 100) for name in names]
        entries = [(name, number, colors.of_class(number), False) for number, name in enumerate(names)]
        if (more := len(self.classes) - len(names)) > 0:
            entries.append((f"and {more:,} more", ROUND, "", False))
        entries += [(self.held_out, ROUND, colors.muted, True)] * bool(self.held_out)
        widths = [text_width(entry[0], _SIZE) + 26 for entry in entries]
        bar = sum(text_width(end, _SIZE) for end in self.ends) + _BAR + 10 if self.ends else 0
        free = room - title / 2 - _GAP
        self._bar = (-title / 2 - _GAP - bar, 0) if bar <= free else (-bar / 2, 1)
        x, row = title / 2 + _GAP, 0
        start = -min(sum(widths) / 2, room)
        if sum(widths) > free:
            x, row = start, self._bar[1] + 1
        self._entries = []
        for entry, width in zip(entries, widths, strict=True):
            if x + width > room + 1 and x > start:
                x, row = start, row + 1
            self._entries.append((x, row, entry))
            x += width
        self.rows = max(row, self._bar[1])

    def paint(self, painter: QPainter, title: QPointF) -> None:
        """Paint around the centre of the axis `title`."""
        for x, row, (name, shape, color, hollow) in self._entries:
            x, y = title.x() + x, title.y() + row * ROW_HEIGHT
            if color:
                draw_markers(painter, np.array([[x + 6, y]]), shape, 9, color, hollow)
            write(painter, x + 15 * bool(color), y, name, _SIZE, align=1)
        if self.ends:
            self._paint_bar(
                painter, title.x() + self._bar[0], title.y() + self._bar[1] * ROW_HEIGHT, self.ends
            )

    def _paint_bar(self, painter: QPainter, x: float, y: float, ends: tuple[str, str]) -> None:
        colors, (low, high) = theme.colors, (text_width(end, _SIZE) for end in ends)
        bar = QRectF(x + low + 5, y - 5, _BAR, 10)
        shades = QLinearGradient(bar.topLeft(), bar.topRight())
        for stop, color in ((0, colors.negative_wash), (0.5, colors.paper), (1, colors.positive_wash)):
            shades.setColorAt(stop, QColor(color))
        painter.setPen(pen(colors.faint))
        painter.setBrush(shades)
        painter.drawRect(bar)
        write(painter, x + low / 2, y, ends[0], _SIZE)
        write(painter, bar.right() + 5 + high / 2, y, ends[1], _SIZE)
