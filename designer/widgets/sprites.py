"""Small pictures that are drawn once and then copied, which is ten times as quick as stroking a curve."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from .painting import smooth_painter
from .theme import Colors, theme

Draw = Callable[..., None]
"""A module's function of a painter, a rectangle and a style. It may also read the theme's colours."""

_MAX_PIXELS = 80_000


def blank_pixmap(width: float, height: float, ratio: float, opaque: bool = False) -> QPixmap:
    """Make a pixmap, transparent or in the paper's colour, with `ratio` device pixels to each pixel."""
    pixmap = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.colors.paper if opaque else Qt.GlobalColor.transparent)
    return pixmap


@lru_cache(maxsize=1024)
def sprite(
    draw: Draw, width: float, height: float, margin: float, style: tuple, _colors: Colors, ratio: float
) -> QPixmap:
    """Return what `draw` paints into a rectangle of this size, centred, with a `margin` around it."""
    pixmap = blank_pixmap(width + 2 * margin, height + 2 * margin, ratio)
    left, top = (pixmap.width() / ratio - width) / 2, (pixmap.height() / ratio - height) / 2
    with smooth_painter(pixmap) as painter:
        draw(painter, QRectF(left, top, width, height), *style)
    return pixmap


def draw_sprite(
    painter: QPainter, draw: Draw, rect: QRectF, *style: Hashable, margin: float = 0, cached: bool = True
) -> None:
    """Call `draw`, or copy what it drew before. Turn `cached` off for vector output and passing values."""
    width, height, ratio = rect.width(), rect.height(), painter.device().devicePixelRatioF()
    if cached and width * height * ratio**2 <= _MAX_PIXELS:
        pixmap = sprite(draw, width, height, margin, style, theme.colors, ratio)
        painter.drawPixmap(rect.center() - QPointF(pixmap.width(), pixmap.height()) / (2 * ratio), pixmap)
    else:
        draw(painter, rect, *style)
