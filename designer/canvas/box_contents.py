"""Painting what a folded layer holds: a picture, or its neurons' weights or values."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ...core.arrays import Floats
from ...core.geometry.box_values import layer_levels, weight_edges, weight_pictures
from ...core.geometry.drawing import NodeBox, bounds, centres
from ...core.network import Network
from ...core.text import short
from ..widgets.painting import draw_lines, draw_texts
from ..widgets.pixel_images import image_of, picture_image, shaded, signed_image
from ..widgets.theme import PRINT, Colors, pen, theme
from .scene import Scene

MIN_TEXT = 8
MIN_OUTLINED = 7
_MIN_TILE = 11
_FIGURE_PIXELS = 56
"""Viewers of SVG and PDF blur a small image, so a figure holds it at least this large."""


def shade(levels: Floats, pale: bool) -> QImage:
    """Make an image of levels from −1 to 1. Numbers can be read on a `pale` one, and signs in grey."""
    return image_of(shaded(levels)) if pale or theme.colors is PRINT else signed_image(levels, 1.0)


def draw_sheet(painter: QPainter, scene: Scene, rects: Floats, sheet: QImage) -> None:
    """Draw a picture in each of `rects`, with sharp pixels. `sheet` holds them, one below another."""
    width = sheet.width()
    height = sheet.height() // len(rects)
    smooth = QPainter.RenderHint.SmoothPixmapTransform
    painter.setRenderHint(smooth, bool(rects[0, 2] < 1.5 * width) and not scene.figure)
    shown = np.flatnonzero(scene.in_view(rects))
    for number, rect in zip(shown.tolist(), rects[shown].tolist(), strict=True):
        if scene.figure:
            image = sheet.copy(0, number * height, width, height).convertToFormat(QImage.Format.Format_RGB32)
            painter.drawImage(
                QRectF(*rect), image.scaled(image.size() * -(-_FIGURE_PIXELS // max(width, height)))
            )
        else:
            painter.drawImage(QRectF(*rect), sheet, QRectF(0, number * height, width, height))
    painter.setRenderHint(smooth)


def paint_picture(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    assert scene.reader
    levels = scene.reader.levels(scene.values[box.members[0]])
    draw_sheet(painter, scene, scene.on_screen(box.panels), picture_image(levels))


@lru_cache(maxsize=2048)
def _cell_text(value: float, letters: int) -> str:
    return next(
        (text for digits in (4, 3, 2) if len(text := short(value, digits)) <= letters), short(value, 1)
    )


def number_size(scene: Scene, width: float, height: float, aspect: float = 2.6) -> int:
    """Choose the size of numbers that are `aspect` times as wide as high. It is 0 if none could be read."""
    size = min(round(min(height * 0.62, width / aspect)), scene.box_text)
    return size if size >= MIN_TEXT else 0


def paint_numbers(painter: QPainter, cells: Floats, values: Floats, size: int) -> None:
    """Print a value in each of `cells`, which are on the screen and all alike, unless `size` is 0."""
    if size and len(cells):
        letters = max(int(cells[0, 2] / size / 0.66), 4)
        with np.errstate(all="ignore"):
            rounded = values.round(min(letters - 3, 3))
        texts = [_cell_text(value, letters) for value in rounded.tolist()]
        draw_texts(painter, centres(cells), texts, size, theme.colors.ink)


def draw_fine_lines(painter: QPainter, scene: Scene, lines: Floats, color: str) -> None:
    painter.setPen(pen(color))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, scene.figure)
    draw_lines(painter, lines)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def outlines(rects: Floats) -> Floats:
    """List the four sides of each rectangle, as lines."""
    corners = np.hstack([rects[:, :2], rects[:, :2] + rects[:, 2:]])
    return corners[:, [0, 1, 2, 1, 2, 1, 2, 3, 2, 3, 0, 3, 0, 3, 0, 1]].reshape(-1, 4)


def paint_values(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    """Shade a cell for each node, and print its value there if that fits."""
    cells, columns = scene.on_screen(box.cells), int((box.cells[:, 1] == box.cells[0, 1]).sum())
    levels = np.pad(layer_levels(scene.network, box.nodes, scene.values), (0, -len(cells) % columns))
    size = number_size(scene, *cells[0, 2:].tolist())
    draw_sheet(painter, scene, bounds(cells)[None], shade(levels.reshape(-1, columns), pale=size > 0))
    if cells[0, 3] >= MIN_OUTLINED:
        shown = scene.in_view(cells)
        draw_fine_lines(painter, scene, outlines(cells[shown]), theme.colors.border)
        paint_numbers(painter, cells[shown], scene.values[box.nodes[shown]], size)


def tile_faces(cells: Floats) -> Floats:
    """Find the square of each tile that its picture fills. The neuron's value is a bar below that."""
    return (
        cells + cells[0, 2] * np.array([0.08, 0.07, -0.16, 0]) - (0, 0, 0, cells[0, 3] - 0.84 * cells[0, 2])
    )


def paint_value_bars(painter: QPainter, faces: Floats, levels: Floats) -> None:
    """Draw each neuron's value under its tile: from the left if positive, and else from the right."""
    left, top, side, _ = faces.T
    start, y = np.where(levels < 0, left + side, left), top + side * 1.09
    lines = np.column_stack([start, y, start + levels * side, y])
    for chosen, color in ((levels > 0.01, theme.colors.ink), (levels < -0.01, theme.colors.negative)):
        painter.setPen(pen(color, max(round(side[0] * 0.07), 2)))
        draw_lines(painter, lines[chosen].round())


_weight_edges = lru_cache(maxsize=2)(weight_edges)


@lru_cache(maxsize=2)
def _weight_sheet(network: Network, _colors: Colors) -> QImage:
    pictures = weight_pictures(network.weights, _weight_edges(network.structure))
    return shade(pictures.reshape(-1, pictures.shape[-1]), pale=False)


def paint_weight_tiles(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    """Show each neuron as a picture of the weights that it gives to the pixels."""
    faces = tile_faces(scene.on_screen(box.cells))
    if faces[0, 2] < _MIN_TILE:
        paint_values(painter, scene, box)
        return
    draw_sheet(painter, scene, faces, _weight_sheet(scene.network, theme.colors))
    draw_fine_lines(painter, scene, outlines(faces), theme.colors.border)
    paint_value_bars(painter, faces, layer_levels(scene.network, box.nodes, scene.values))
