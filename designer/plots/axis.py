"""An axis of a plot: short ticks with real minus signs, and its title."""

import html
import math
from typing import Any

import pyqtgraph as pg

from ...core.text import MINUS, short
from ..widgets.theme import theme


def tick_offset(low: float, high: float) -> float:
    """Choose a round number to take from ticks that would need too many digits to differ, or else 0."""
    size, span = max(abs(low), abs(high)), high - low
    if not span > 0 or size < span * (200 if size >= 1e6 or size < 1e-3 else 20_000):
        return 0.0
    digits = math.ceil(math.log10(span))
    return round(low if low > 0 else high, -digits - 1) + 0.0


class Axis(pg.AxisItem):
    """Far from 0, the ticks show the distance from a round number, and the title says which."""

    title, offset = "", 0.0

    def show_title(self, title: str) -> None:
        self.title, text = title, title
        if self.offset:
            text += f" {MINUS if self.offset > 0 else '+'} {abs(self.offset):,.15g}"
        self.setLabel(html.escape(text), color=theme.colors.ink)
        self.resizeEvent()  # only this centres a title again

    def show_as_switch(self, switch: bool) -> None:
        """Mark only off and on, for the 0/1 input of a category, or go back to numbers."""
        self.setTicks([[(0, "no"), (1, "yes")]] if switch else None)

    def setRange(self, mn: float, mx: float) -> None:
        super().setRange(mn, mx)
        if (offset := tick_offset(min(mn, mx), max(mn, mx))) != self.offset:
            self.offset = offset
            self.show_title(self.title)

    def tickStrings(self, values: Any, scale: Any, spacing: Any) -> list[str]:
        digits = 1 - math.floor(math.log10(spacing))
        return [short(round(value - self.offset, digits), 6) for value in values]

    def resizeEvent(self, ev: Any = None) -> None:
        """Place the title. One that is short enough stands upright beside the left axis."""
        super().resizeEvent(ev)
        if self.label is None:
            return
        title, room = self.label.boundingRect(), self.size()
        if self.orientation == "bottom":
            self.label.setY(room.height() - title.height())
        elif title.width() < room.width() * 0.56:
            self.label.setRotation(0)
            self.label.setPos(0, (room.height() - title.height()) / 2)
        else:
            self.label.setRotation(-90)
