"""Painting what a folded layer holds: a picture, its neurons' weights or values, named rows, or bars."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from ...core.arrays import Floats
from ...core.geometry.box_values import layer_levels, picture_levels, weight_edges, weight_pictures
from ...core.geometry.drawing import NodeBox, bounds, centres
from ...core.network import Network
from ...core.text import short
from ..widgets.painting import draw_lines, draw_texts, image_of, shaded
from ..widgets.pixel_images import picture_image, signed_image
from ..widgets.theme import Colors, pen, theme
from .scene import Scene

MIN_TEXT = 8
_MIN_TILE = 11
_FIGURE_PIXELS = 56
"""Viewers of SVG and PDF blur a small image, so a figure holds it at least this large."""


def draw_pixels(painter: QPainter, scene: Scene, rect: QRectF, image: QImage) -> None:
    """Draw an image with its pixels as sharp squares."""
    shrinks, smooth = rect.width() < 1.5 * image.width(), QPainter.RenderHint.SmoothPixmapTransform
    if scene.figure:
        times = -(-_FIGURE_PIXELS // max(image.width(), image.height()))
        image = image.scaled(image.size() * times).convertToFormat(QImage.Format.Format_RGB32)
    painter.setRenderHint(smooth, shrinks and not scene.figure)
    painter.drawImage(rect, image)
    painter.setRenderHint(smooth)


def paint_picture(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    draw_pixels(
        painter, scene, scene.rect(box.rect), picture_image(picture_levels(scene.values[box.members[0]]))
    )


@lru_cache(maxsize=2048)
def _cell_text(value: float, letters: int) -> str:
    return next(
        (text for digits in (4, 3, 2) if len(text := short(value, digits)) <= letters), short(value, 1)
    )


def paint_numbers(painter: QPainter, scene: Scene, cells: Floats, values: Floats) -> None:
    """Print a value in each of `cells`, which are on the screen and of one size, if there is room."""
    width, height = cells[0, 2:].tolist()
    size = min(round(min(height * 0.6, width / 2.6)), scene.box_text)
    if size >= MIN_TEXT:
        shown, letters = scene.in_view(cells), max(int(width / size / 0.6), 4)
        with np.errstate(all="ignore"):
            rounded = values[shown].round(min(letters - 3, 3))
        texts = [_cell_text(value, letters) for value in rounded.tolist()]
        draw_texts(painter, centres(cells[shown]), texts, size, theme.colors.ink)


def paint_cells(painter: QPainter, scene: Scene, cells: Floats, levels: Floats, columns: int) -> None:
    """Shade a grid of `cells` on the screen, row by row, with a gap between them if they are large."""
    rows, rect = -(-len(cells) // columns), QRectF(*bounds(cells).tolist())
    pixels = np.full(rows * columns, QColor(theme.colors.paper).rgba(), np.uint32)
    pixels[: len(cells)] = shaded(levels)
    draw_pixels(painter, scene, rect, image_of(pixels.reshape(rows, columns)))
    if cells[0, 2:].min() >= 7:
        left, top, right, bottom = rect.getCoords()
        across = [(left, y, right, y) for y in np.linspace(top, bottom, rows + 1).tolist()]
        down = [(x, top, x, bottom) for x in np.linspace(left, right, columns + 1).tolist()]
        _draw_fine_lines(painter, scene, np.array(across + down), theme.colors.border)


def _draw_fine_lines(painter: QPainter, scene: Scene, lines: Floats, color: str) -> None:
    painter.setPen(pen(color))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, scene.figure)
    draw_lines(painter, lines)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _outlines(rects: Floats) -> Floats:
    """List the four sides of each rectangle, as lines."""
    corners = np.hstack([rects[:, :2], rects[:, :2] + rects[:, 2:]])
    return corners[:, [0, 1, 2, 1, 2, 1, 2, 3, 2, 3, 0, 3, 0, 3, 0, 1]].reshape(-1, 4)


def paint_values(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    cells, levels = scene.on_screen(box.cells), layer_levels(scene.network, box.nodes, scene.values)
    paint_cells(painter, scene, cells, levels, int((box.cells[:, 1] == box.cells[0, 1]).sum()))
    paint_numbers(painter, scene, cells, scene.values[box.nodes])


def paint_maps(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    panels, cells = scene.on_screen(box.panels), scene.on_screen(box.cells).reshape(len(box.panels), -1, 4)
    levels = layer_levels(scene.network, box.nodes, scene.values).reshape(len(panels), -1)
    for panel in np.flatnonzero(scene.in_view(panels)).tolist():
        paint_cells(painter, scene, cells[panel], levels[panel], box.members[panel].shape[1])
        paint_numbers(painter, scene, cells[panel], scene.values[box.members[panel].ravel()])
    _draw_fine_lines(painter, scene, _outlines(panels), theme.colors.faint)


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
def _weight_images(network: Network, _colors: Colors) -> list[QImage]:
    pictures = weight_pictures(network.weights, _weight_edges(network.structure))
    count, height, width = pictures.shape
    sheet = signed_image(pictures.reshape(-1, width), 1.0)
    return [sheet.copy(0, number * height, width, height) for number in range(count)]


def paint_weight_tiles(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    """Show each neuron as a picture of the weights that it gives to the pixels."""
    faces = tile_faces(scene.on_screen(box.cells))
    if faces[0, 2] < _MIN_TILE:
        paint_values(painter, scene, box)
        return
    images, shown = _weight_images(scene.network, theme.colors), np.flatnonzero(scene.in_view(faces))
    rects = [QRectF(*face) for face in faces[shown].tolist()]
    for number, rect in zip(shown.tolist(), rects, strict=True):
        draw_pixels(painter, scene, rect, images[number])
    _draw_fine_lines(painter, scene, _outlines(faces[shown]), theme.colors.border)
    paint_value_bars(painter, faces, layer_levels(scene.network, box.nodes, scene.values))
