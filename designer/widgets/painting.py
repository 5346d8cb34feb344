"""Painting that the canvas and the plots share: text, pills, and many lines at once."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPaintDevice,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
    QStaticText,
)

from ...core.arrays import Floats
from .theme import TEXT_SIZE, font, theme, tint

_CENTRED = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip)
_color = lru_cache(maxsize=256)(QColor)


def smooth_painter(device: QPaintDevice) -> QPainter:
    """Make an antialiased painter. Use it in a `with`, so that an error cannot leave it open."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def elided(text: str, size: int, width: int, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideMiddle, width
    )


def around(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


@lru_cache(maxsize=1024)
def _laid_out(text: str, size: int, bold: bool) -> tuple[QStaticText, QPointF]:
    """Lay the text out, and return it with the offset from its corner to its centre."""
    laid_out = QStaticText(text)
    laid_out.setTextFormat(Qt.TextFormat.PlainText)
    return laid_out, QPointF(text_width(text, size, bold) / 2, _height(size) / 2)


@lru_cache(maxsize=64)
def _height(size: int) -> float:
    return QFontMetricsF(font(size)).height()


def draw_text(painter: QPainter, rect: QRectF, text: str, size: int, color: str, bold: bool = False) -> None:
    """Draw one line of plain text, centred on `rect`."""
    painter.setFont(font(size, bold))
    painter.setPen(_color(color))
    if text.isprintable() and (text.isascii() or text[1:].isascii()):
        laid_out, centre = _laid_out(text, size, bold)
        painter.drawStaticText(QPointF(rect.center()) - centre, laid_out)
    else:  # static text does not follow the direction of a script
        painter.drawText(rect, _CENTRED, text)


def draw_texts(painter: QPainter, centres: Floats, texts: list[str], size: int, color: str) -> None:
    """Draw many short numbers in one style, each centred on its row of `centres`."""
    painter.setFont(font(size))
    painter.setPen(_color(color))
    for (x, y), text in zip(centres.tolist(), texts, strict=True):
        laid_out, centre = _laid_out(text, size, False)
        painter.drawStaticText(QPointF(x, y) - centre, laid_out)


def write(
    painter: QPainter,
    x: float,
    y: float,
    text: str,
    size: int = TEXT_SIZE,
    color: str = "",
    align: int = 0,
    bold: bool = False,
) -> None:
    """Write a line that is centred on `x`, starts there (`align` 1) or ends there (−1)."""
    x += align and align * text_width(text, size, bold) / 2
    draw_text(painter, around(x, y, 0, 0), text, size, color or theme.colors.ink, bold)


def write_upwards(
    painter: QPainter, x: float, y: float, text: str, size: int = TEXT_SIZE, color: str = ""
) -> None:
    """Write a line that is centred on (x, y), and reads from the bottom to the top."""
    painter.save()
    painter.translate(x, y)
    painter.rotate(-90)
    write(painter, 0, 0, text, size, color)
    painter.restore()


def set_style(painter: QPainter, outline: QPen | None, fill: str | QColor | None = None) -> None:
    """Choose the outline and the fill of the shapes that follow. None leaves one out."""
    painter.setPen(Qt.PenStyle.NoPen if outline is None else outline)
    painter.setBrush(_color(fill) if isinstance(fill, str) else fill or Qt.BrushStyle.NoBrush)


def draw_pill(painter: QPainter, rect: QRectF, outline: QPen | None, fill: str | QColor | None) -> None:
    set_style(painter, outline, fill)
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)


def draw_badge(painter: QPainter, rect: QRectF, text: str, size: int, bold: bool, opacity: float) -> None:
    """Draw text on a pill in the paper's colour."""
    draw_pill(painter, rect, None, tint(theme.colors.paper, opacity))
    draw_text(painter, rect, text, size, theme.colors.ink, bold)


def draw_lock(painter: QPainter, x: float, y: float, size: float, color: str, shut: bool = True) -> None:
    """Draw a padlock of height `size`, centred on (x, y)."""
    set_style(painter, QPen(QColor(color), size / 8))
    painter.drawArc(
        around(x + (0 if shut else size * 0.3), y - size * 0.05, size * 0.48, size * 0.8), 0, 180 * 16
    )
    painter.fillRect(around(x, y + size * 0.2, size * 0.8, size * 0.55), QColor(color))


@cache
def _buffer(kind: type, fields: int) -> Any:
    from pyqtgraph.Qt.internals import PrimitiveArray

    return PrimitiveArray(kind, fields)


def draw_lines(painter: QPainter, lines: Floats) -> None:
    """Draw segments of shape (lines, 4), in one call and without an object for each."""
    if len(lines):
        buffer = _buffer(QLineF, 4)
        buffer.resize(len(lines))
        buffer.ndarray()[:] = lines
        painter.drawLines(*buffer.drawargs())


def draw_copies(painter: QPainter, pixmap: QPixmap, centres: Floats) -> None:
    """Draw a pixmap at each of `centres`, of shape (copies, 2), in one call."""
    buffer, scale = _buffer(QPainter.PixmapFragment, 10), 1 / pixmap.devicePixelRatio()
    buffer.resize(len(centres))
    fields = buffer.ndarray()
    fields[:, :2], fields[:, 2:] = centres, (0, 0, pixmap.width(), pixmap.height(), scale, scale, 0, 1)
    painter.drawPixmapFragments(*buffer.drawargs(), pixmap)  # pyright: ignore[reportCallIssue]


def distances(x: Floats, y: Floats, lines: Floats) -> Floats:
    """Measure from points to segments of shape (lines, 4), which take the last axis."""
    x0, y0, x1, y1 = lines.T
    dx, dy, px, py = x1 - x0, y1 - y0, x - x0, y - y0
    along = np.clip((px * dx + py * dy) / np.maximum(dx * dx + dy * dy, 1e-9), 0, 1)
    return np.sqrt((px - along * dx) ** 2 + (py - along * dy) ** 2)


def polygon(points: ArrayLike) -> QPolygonF:
    from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf

    points = np.asarray(points)
    result = create_qpolygonf(len(points))
    if len(points):  # an empty polygon has no memory to write to
        ndarray_from_qpolygonf(result)[:] = points
    return result


def draw_arrowhead(painter: QPainter, x: float, y: float, dx: float, dy: float, size: float) -> None:
    """Draw an arrowhead with its tip at (x, y), pointing along the unit vector (dx, dy)."""
    bx, by, wx, wy = x - dx * size, y - dy * size, dy * size * 0.48, -dx * size * 0.48
    painter.drawConvexPolygon([QPointF(x, y), QPointF(bx + wx, by + wy), QPointF(bx - wx, by - wy)])
