"""A slider for a signed number, filled from zero in the colour of its sign."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from .painting import set_style, smooth_painter
from .theme import pen, theme

_KNOB = 7.0


class SignedSlider(QWidget):
    """For the pointer. The number field beside it serves the keyboard."""

    grabbed = Signal()
    dragged = Signal(float)
    released = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.value = 0.0
        self.limits: tuple[float, float] | None = None
        """The ends, when they do not follow the value."""
        self._ends = -3.0, 3.0
        self._held = False

    def sizeHint(self) -> QSize:
        return QSize(120, 22)

    def minimumSizeHint(self) -> QSize:
        return QSize(50, 22)

    def show_value(self, value: float, largest: float = 0, frozen: bool = False) -> None:
        """Move the knob. Sliders that are given the same `largest` size share one scale."""
        before = self.value, self._ends
        self.value = value
        if not (self._held or frozen):
            # The value never sits at the very end, so that the next drag can take it further.
            reach = 3.0 * 2.0 ** max(
                0, math.floor(math.log2(min(max(abs(value), largest, 1), 1e300) / 2.95) + 1)
            )
            self._ends = self.limits or (-reach, reach)
        if (self.value, self._ends) != before:
            self.update()

    def x_of(self, value: float) -> float:
        low, high = self._ends
        return _KNOB + 1 + min(max((value - low) / (high - low), 0), 1) * (self.width() - 2 * _KNOB - 2)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = True
            self.grabbed.emit()
            if abs(event.position().x() - self.x_of(self.value)) > _KNOB:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self._held:
            low, high = self._ends
            share = (event.position().x() - self.x_of(low)) / (self.x_of(high) - self.x_of(low))
            fine = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
            places = 1 + fine - math.floor(math.log10((high - low) / 4))
            self.dragged.emit(round(low + min(max(share, 0), 1) * (high - low), places) + 0.0)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        if self._held and event.button() == Qt.MouseButton.LeftButton:
            self._held = False
            self.released.emit()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        color, stops = (
            theme.colors.signed(self.value),
            (1, self.x_of(0), self.x_of(self.value), self.width() - 1),
        )
        paint_slider(self, self.height() / 2, stops, color, pen(color, 1.8), _KNOB)


def paint_slider(
    widget: QWidget, y: float, stops: Iterable[float], color: str, rim: QPen, radius: float
) -> None:
    """Paint a track and a knob. `stops` are the left end, the fill's start, the knob and the right end."""
    left, start, knob, right = stops
    with smooth_painter(widget) as painter:
        painter.setPen(pen(theme.colors.border, 4))
        painter.drawLine(QLineF(left, y, right, y))
        painter.setPen(pen(color, 4))
        painter.drawLine(QLineF(start, y, knob, y))
        set_style(painter, rim, theme.colors.paper)
        painter.drawEllipse(QPointF(knob, y), radius, radius)
