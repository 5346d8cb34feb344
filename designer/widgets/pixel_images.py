"""Arrays as images with sharp pixels: colours, ink on paper, and signed numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ...core.arrays import Floats
from .painting import set_style
from .theme import pen, ramp, shades_through, theme


def image_of(pixels: NDArray[np.uint32]) -> QImage:
    """Make an image from premultiplied ARGB of shape (height, width)."""
    height, width = pixels.shape
    data = np.ascontiguousarray(pixels).data
    return QImage(data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()


def colored(places: NDArray[Any], colors: Sequence[int]) -> NDArray[np.uint32]:
    return np.array(colors, np.uint32).take(places)


def rgb_image(rgb: NDArray[Any]) -> QImage:
    """Make an image from red, green and blue, each from 0 to 255, of shape (height, width, 3)."""
    red, green, blue = np.moveaxis(rgb, -1, 0).astype(np.uint32)
    return image_of(0xFF000000 | red << 16 | green << 8 | blue)


def shaded(levels: Floats, shades: Sequence[int] | None = None) -> NDArray[np.uint32]:
    """Turn levels from −1 to 1 into ARGB. The usual `shades` run from pale orange to pale blue."""
    return colored((levels * 127 + 127.5).astype(np.intp), shades or ramp(theme.colors))


def picture_image(levels: Floats) -> QImage:
    """Draw levels from 0 to 1, of shape (channels, height, width).

    Three channels are red, green and blue. Any other number of them is averaged, and drawn as ink on paper.
    """
    levels = np.clip(np.nan_to_num(levels), 0, 1)
    if len(levels) == 3:
        return rgb_image(np.rint(np.moveaxis(levels, 0, -1) * 255))
    return image_of(shaded(2 * levels.mean(axis=0) - 1, shades_through(theme.colors.paper, theme.colors.ink)))


def signed_image(values: Floats, largest: float | None = None) -> QImage:
    """Draw numbers of shape (height, width) from orange to blue. `largest` gets the full colour."""
    values, colors = np.nan_to_num(values), theme.colors
    levels = np.clip(values / (largest or float(abs(values).max(initial=0)) or 1.0), -1, 1)
    return image_of(shaded(levels, shades_through(colors.negative, colors.paper, colors.positive)))


def fitted_rect(room: QRectF, width: float, height: float) -> QRectF:
    """Find the largest rectangle of this shape in the middle of `room`."""
    scale = min(room.width() / width, room.height() / height)
    rect = QRectF(0, 0, width * scale, height * scale)
    rect.moveCenter(room.center())
    return rect


def draw_framed(painter: QPainter, room: QRectF, image: QImage, outline: str = "", width: float = 1) -> None:
    """Draw an image as large as fits in `room`, in a thin frame."""
    rect = QRectF(fitted_rect(room, image.width(), image.height()).toRect())
    painter.drawImage(rect, image)
    set_style(painter, pen(outline or theme.colors.border, width))
    painter.drawRoundedRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)
