"""A remark along the bottom of a plot."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from ..widgets.painting import set_style
from ..widgets.theme import font, pen, theme, tint
from .plot import Frame, PlotLayer

_SIZE = 12


class Caption(PlotLayer):
    """It lies over the plot, which so keeps its size in the middle of a drag."""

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
            set_style(painter, pen(theme.colors.border), tint(theme.colors.paper, 0.92))
            painter.drawRoundedRect(rect.adjusted(-7, -3, 7, 3), 6, 6)
            painter.setFont(face)
            painter.setPen(QColor(theme.colors.ink))
            painter.drawText(room, flags, text)
