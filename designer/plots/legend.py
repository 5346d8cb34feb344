"""What explains a plot from within: the legend of classes or shades, and a caption."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from ..widgets.painting import around, draw_text, elided, text_width
from ..widgets.theme import font, pen, theme, tint
from .markers import ROUND, draw_markers
from .plot import Frame, PlotLayer

_SIZE = 12
_ROW = 19
_MAX_CLASSES = 10


class Legend(PlotLayer):
    def __init__(self) -> None:
        self.classes: list[str] = []
        self.test = False
        """Whether there are test points to explain."""
        self.ends: tuple[str, str] | None = None
        """The values at the ends of the bar, when there are shades."""
        self.rect = QRectF()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        colors, ends = theme.colors, self.ends
        names = [name if frame.figure else elided(name, _SIZE, 100) for name in self.classes[:_MAX_CLASSES]]
        entries = [(name, k, colors.of_class(k), False) for k, name in enumerate(names)]
        entries += [("test", ROUND, colors.muted, True)] * self.test
        widths = [text_width(entry[0], _SIZE) + 28 for entry in entries]
        bar = sum(text_width(end, _SIZE) for end in ends) + 66 if ends else 0
        across = sum(widths) < frame.rect.width() * 0.5
        rows = (min(len(entries), 1) if across else len(entries)) + bool(ends)
        width = max(sum(widths) if across else max(widths), bar) + 8
        self.rect = QRectF(frame.rect.right() - width - 7, frame.rect.top() + 7, width, rows * _ROW + 6)
        if not rows:
            return
        painter.setPen(pen(colors.border))
        painter.setBrush(tint(colors.paper, 0.92))
        painter.drawRoundedRect(self.rect, 6, 6)
        x, y = self.rect.left() + 4, self.rect.top() + 3 + _ROW / 2
        if ends:
            self._paint_bar(painter, x + 4, y, ends)
            y += _ROW
        for (name, shape, color, hollow), room in zip(entries, widths, strict=True):
            draw_markers(painter, np.array([[x + 9, y]]), shape, 9, color, hollow)
            draw_text(painter, around(x + 7 + room / 2, y, 0, 0), name, _SIZE, colors.ink)
            x, y = (x + room, y) if across else (x, y + _ROW)

    def _paint_bar(self, painter: QPainter, x: float, y: float, ends: tuple[str, str]) -> None:
        colors, (low, high) = theme.colors, (text_width(end, _SIZE) for end in ends)
        bar = QRectF(x + low + 5, y - 5, 48, 10)
        shades = QLinearGradient(bar.topLeft(), bar.topRight())
        for stop, color in ((0, colors.negative_wash), (0.5, colors.paper), (1, colors.positive_wash)):
            shades.setColorAt(stop, QColor(color))
        painter.setPen(pen(colors.faint))
        painter.setBrush(shades)
        painter.drawRect(bar)
        draw_text(painter, around(x + low / 2, y, 0, 0), ends[0], _SIZE, colors.ink)
        draw_text(painter, around(bar.right() + 5 + high / 2, y, 0, 0), ends[1], _SIZE, colors.ink)


class Caption(PlotLayer):
    """A remark along the bottom. It lies over the plot, which so keeps its size in the middle of a drag."""

    def __init__(self, *sources: Callable[[Frame], str]) -> None:
        self._sources = sources

    def text(self, frame: Frame) -> str:
        """Return the remark of the first source that has one."""
        return next(filter(None, (source(frame) for source in self._sources)), "")

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if text := self.text(frame):
            flags = int(
                Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            )
            room = frame.rect.adjusted(13, 0, -13, -8)
            face = font(round(_SIZE / frame.scale**0.6))  # grown in full, it would hide what it speaks of
            rect = QFontMetricsF(face).boundingRect(room, flags, text)
            painter.setPen(pen(theme.colors.border))
            painter.setBrush(tint(theme.colors.paper, 0.92))
            painter.drawRoundedRect(rect.adjusted(-7, -3, 7, 3), 6, 6)
            painter.setFont(face)
            painter.setPen(QColor(theme.colors.ink))
            painter.drawText(room, flags, text)
