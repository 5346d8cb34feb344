"""What the charts share: scales with their ticks, axes, legends and a grid of panels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from ....core.arrays import Floats
from ....core.experiment import SweepRun
from ....core.geometry.plane import Box
from ....core.text import percent, short
from ...plots.markers import draw_markers
from ...plots.plot import Frame
from ...widgets.painting import elided, set_style, text_width, write, write_upwards
from ...widgets.theme import TEXT_SIZE, pen, theme

SMALL_TEXT = 11
LINE_HEIGHT = 19
LEFT_MARGIN = 66
_SMALLEST_LOSS = 1e-16


class Target(NamedTuple):
    """Where a click picks a run."""

    run: SweepRun
    pixels: Floats
    """Shape (points, 2)."""
    reach: float = 10


class Chart:
    """It is made in any thread, and painted in the window's."""

    caption = ""
    """How to read it."""

    def paint(self, painter: QPainter, rect: QRectF, vector: bool) -> list[Target]:
        raise NotImplementedError

    def mark(self, painter: QPainter, target: Target) -> None:
        """Show which run is chosen."""
        set_style(painter, pen(theme.colors.accent, 2))
        painter.drawEllipse(QPointF(*target.pixels[-1].tolist()), 8, 8)


class Scale(NamedTuple):
    """The range of an axis. On a logarithmic one, the ends and the places are powers of ten."""

    low: float
    high: float
    is_log: bool = False
    is_share: bool = False

    @staticmethod
    def of_losses(values: ArrayLike) -> "Scale":
        losses = np.asarray(values, float)
        losses = losses[np.isfinite(losses) & (losses > 0)]
        powers = np.log10(np.maximum(losses, _SMALLEST_LOSS)) if len(losses) else np.array([-2.0, 0.0])
        room = max(np.ptp(powers) * 0.07, 0.1)
        return Scale(powers.min() - room, powers.max() + room, is_log=True)

    @staticmethod
    def of_shares(values: ArrayLike) -> "Scale":
        least = min(math.floor(np.nanmin(np.append(values, 1)) * 10) / 10, 0.9)
        return Scale(least - (1 - least) * 0.05, 1 + (1 - least) * 0.05, is_share=True)

    def places(self, values: ArrayLike) -> Floats:
        """Place values on the axis. Those beyond it, such as a loss of 0 or of infinity, go to its ends."""
        with np.errstate(all="ignore"):
            return np.clip(
                np.log10(values) if self.is_log else np.asarray(values, float), self.low, self.high
            )

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """List up to about `most` round places, each with its text."""
        low, high = self.low, self.high
        if self.is_log and high - low > 0.7:
            powers = range(math.floor(low), math.ceil(high) + 1)
            factors = (1, 2, 5) if 3 * (high - low) <= most else (1, 3) if 2 * (high - low) <= most else (1,)
            step = math.ceil((high - low) / most)
            values = [
                f * 10.0**power for power in powers if power % step == 0 and power < 308 for f in factors
            ]
        else:
            values = _round_values(*((10**low, 10**high) if self.is_log else (low, high)), most)
        places = [math.log10(v) if v > 0 else -math.inf for v in values] if self.is_log else values
        texts = [percent(value) if self.is_share else short(value, 5) for value in values]
        return [(place, text) for place, text in zip(places, texts, strict=True) if low <= place <= high]


def _round_values(low: float, high: float, most: int) -> list[float]:
    if not 0 < high - low < math.inf:
        return []
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= most + 1e-9)
    return [float(f"{n * step:.12g}") for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def frame_for(rect: QRectF, across: Scale, up: Scale, vector: bool) -> Frame:
    rect = QRectF(rect.left(), rect.top(), max(rect.width(), 8), max(rect.height(), 8))
    return Frame(rect, Box(across.low, across.high, up.low, up.high), vector)


def draw_frame(
    painter: QPainter, frame: Frame, across: Scale | None, up: Scale | None, grid: bool = True
) -> None:
    """Draw the outline, and the ticks of each scale that is given."""
    rect, colors = frame.rect, theme.colors
    for place, text in up.ticks(max(int(rect.height() / 26), 3)) if up else ():
        y = frame.to_pixels((0, place))[1]
        write(painter, rect.left() - 6, y, text, SMALL_TEXT, colors.muted, -1)
        if grid:
            painter.setPen(pen(colors.border, 0.6))
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
    for place, text in across.ticks(max(int(rect.width() / 70), 2)) if across else ():
        write(painter, frame.to_pixels((place, 0))[0], rect.bottom() + 11, text, SMALL_TEXT, colors.muted)
    set_style(painter, pen(colors.faint))
    painter.drawRect(rect)


def draw_titles(painter: QPainter, whole: QRectF, inside: QRectF, across: str, up: str) -> None:
    """Write the axes' titles at the edges of `whole`, centred on `inside`."""
    write(painter, inside.center().x(), whole.bottom() - 10, elided(across, TEXT_SIZE, int(inside.width())))
    write_upwards(painter, whole.left() + 10, inside.center().y(), elided(up, TEXT_SIZE, int(whole.height())))


def series_style(number: int) -> tuple[int, str]:
    """Give a series its shape and colour. The first is a blue circle, and the second an orange square."""
    number = 1 - number if number < 2 else number
    return number, theme.colors.of_class(number)


def draw_legend(painter: QPainter, rect: QRectF, title: str, names: Sequence[str]) -> QRectF:
    """Name the series along the top of `rect`, and return the part of it that is left."""
    if not names:
        return rect
    x, y = rect.left() + LEFT_MARGIN, rect.top() + 9
    if title:
        write(painter, x, y, title, 12, theme.colors.muted, 1)
        x += text_width(title, 12) + 12
    for number, name in enumerate(elided(name, 12, 160) for name in names):
        if x + (width := text_width(name, 12) + 30) > rect.right():
            x, y = rect.left() + LEFT_MARGIN, y + LINE_HEIGHT
        shape, color = series_style(number)
        draw_markers(painter, np.array([[x + 5, y]]), shape, 9, color, vector=True)
        write(painter, x + 14, y, name, 12, align=1)
        x += width
    return QRectF(QPointF(rect.left(), y + 9), rect.bottomRight())


def draw_category_names(painter: QPainter, rect: QRectF, names: Sequence[str]) -> None:
    """Write a name under each of equal columns, or under every few where they would collide."""
    width = rect.width() / len(names)
    step = math.ceil(min(max(text_width(name, TEXT_SIZE) for name in names) + 6, 70) / width)
    for place in range(0, len(names), step):
        text = elided(names[place], TEXT_SIZE, int(width * step))
        write(painter, rect.left() + (place + 0.5) * width, rect.bottom() + 13, text)


def panels(rect: QRectF, count: int, aspect: float, heading: float) -> list[tuple[QRectF, bool, bool]]:
    """Cut `rect` into a grid of panels near this `aspect`, each with room above it for a heading.

    Each comes with whether it is the first of its row, and whether it is the lowest of its column.
    """
    gap = 20

    def size(columns: int) -> tuple[float, float]:
        return (rect.width() + gap) / columns - gap, rect.height() / math.ceil(count / columns) - heading

    columns = max(range(1, count + 1), key=lambda n: min(size(n)[0] / aspect, size(n)[1]))
    width, height = size(columns)
    if aspect == 1:
        width = height = min(width, height)
    left = rect.center().x() - (columns * (width + gap) - gap) / 2
    top = rect.center().y() - math.ceil(count / columns) * (height + heading) / 2 + heading
    corners = (
        (left + n % columns * (width + gap), top + n // columns * (height + heading)) for n in range(count)
    )
    return [
        (QRectF(x, y, width, height), n % columns == 0, n + columns >= count)
        for n, (x, y) in enumerate(corners)
    ]


def draw_heading(painter: QPainter, panel: QRectF, text: str) -> None:
    write(painter, panel.center().x(), panel.top() - 10, elided(text, 12, int(panel.width()) + 10), 12)
