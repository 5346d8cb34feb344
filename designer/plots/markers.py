"""The marks of data points. Classes differ in shape as well as in colour."""

from functools import lru_cache

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from ...core.arrays import Floats
from ..widgets.painting import draw_copies, set_style
from ..widgets.sprites import sprite
from ..widgets.theme import pen, theme

_SYMBOLS = ("s", "o", "t1", "d", "t", "star", "p", "+", "t2")
_SCALES = (0.88, 1.0, 1.1, 1.3, 1.1, 1.4, 1.1, 1.2, 1.1)
"""For each of pyqtgraph's symbols, so that they all look equally large."""
ROUND = 1


@lru_cache(maxsize=64)
def _path(shape: int, size: float) -> QPainterPath:
    symbol, scale = _SYMBOLS[shape % len(_SYMBOLS)], _SCALES[shape % len(_SCALES)]
    return QTransform.fromScale(size * scale, size * scale).map(Symbols[symbol])


def _draw(painter: QPainter, rect: QRectF, shape: int, size: float, fill: str, hollow: bool) -> None:
    paper = theme.colors.paper
    rim = pen(fill, 1.6) if hollow else pen(paper, 1.5 if size > 10 else 0.8)
    set_style(painter, rim, paper if hollow else fill)
    painter.drawPath(_path(shape, size - hollow).translated(rect.center()))


def marker_size(count: int) -> float:
    return 13.0 if count <= 32 else 8.0 if count <= 800 else 5.0


def draw_markers(
    painter: QPainter,
    points: Floats,
    shape: int,
    size: float,
    fill: str,
    hollow: bool = False,
    vector: bool = False,
) -> None:
    """Draw at pixels of shape (points, 2). A `hollow` mark is a test point, or one without a target."""
    style = shape, size, fill, hollow
    if vector or len(points) <= 32:
        for x, y in points.tolist():
            _draw(painter, QRectF(x, y, 0, 0), *style)
    else:
        ratio = painter.device().devicePixelRatioF() * theme.scale
        draw_copies(painter, sprite(_draw, 0, 0, size * 0.75 + 2, style, theme.colors, ratio), points)
