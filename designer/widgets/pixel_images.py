"""Pictures of pixels and of signed numbers, as images with sharp squares."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from ...core.arrays import Floats
from .painting import image_of, set_style
from .theme import blend, pen, theme


@lru_cache(maxsize=16)
def _shades(*stops: str) -> NDArray[np.uint32]:
    """Make 255 colours as ARGB, which run evenly through `stops`."""
    steps = (divmod(place * (len(stops) - 1) / 254.001, 1) for place in range(255))
    colors = (blend(stops[int(stop)], stops[int(stop) + 1], share) for stop, share in steps)
    return np.array([QColor(color).rgba() for color in colors], np.uint32)


def picture_image(levels: Floats) -> QImage:
    """Draw levels from 0 to 1, of shape (channels, height, width).

    Three channels are red, green and blue. Any other number of them is averaged, and drawn as ink on paper.
    """
    levels = np.clip(np.nan_to_num(levels), 0, 1)
    if len(levels) == 3:
        red, green, blue = np.rint(levels * 255).astype(np.uint32)
        return image_of(0xFF000000 | red << 16 | green << 8 | blue)
    shades = _shades(theme.colors.paper, theme.colors.ink)
    return image_of(shades.take(np.rint(levels.mean(axis=0) * 254).astype(np.intp)))


def signed_image(values: Floats, largest: float | None = None) -> QImage:
    """Draw numbers of shape (height, width) from orange to blue. `largest` gets the full colour."""
    values, colors = np.nan_to_num(values), theme.colors
    levels = np.clip(values / (largest or float(abs(values).max(initial=0)) or 1.0), -1, 1)
    shades = _shades(colors.negative, colors.paper, colors.positive)
    return image_of(shades.take((levels * 127 + 127.5).astype(np.intp)))


def fitted(room: QRectF, width: float, height: float) -> QRectF:
    """Find the largest rectangle of this shape in the middle of `room`."""
    scale = min(room.width() / width, room.height() / height)
    rect = QRectF(0, 0, width * scale, height * scale)
    rect.moveCenter(room.center())
    return rect


def draw_framed(painter: QPainter, room: QRectF, image: QImage, outline: str = "", width: float = 1) -> None:
    """Draw an image as large as fits in `room`, in a thin frame."""
    rect = QRectF(fitted(room, image.width(), image.height()).toRect())
    painter.drawImage(rect, image)
    set_style(painter, pen(outline or theme.colors.border, width))
    painter.drawRoundedRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)
