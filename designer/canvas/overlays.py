"""What the canvas paints around the network: the grid, a note, and a ghost of a node being placed."""

from typing import Literal

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from ...core.network import Kind
from ...core.network.layout import GRID
from ...core.network.parts.geometry import BOX_WIDTH
from ..widgets.painting import around, draw_pill, draw_text, elided, set_style, text_width, write
from ..widgets.shapes import draw_shape
from ..widgets.sprites import sprite
from ..widgets.theme import TEXT_SIZE, pen, theme, tint
from .placement import RADII
from .scene import TEXT_ZOOM, Scene

Ghost = Kind | Literal["part"]


def _draw_dots(painter: QPainter, row: QRectF, step: float, start: float) -> None:
    for number in range(int(row.width() / step) + 1):
        painter.fillRect(
            QRectF(round(start + number * step) - 1, row.top(), 2, 2), QColor(theme.colors.border)
        )


def paint_grid(painter: QPainter, scene: Scene) -> None:
    painter.fillRect(QRectF(0, 0, scene.width, scene.height), QColor(theme.colors.paper))
    if scene.zoom >= TEXT_ZOOM and not scene.drawing.automatic:
        step = GRID * scene.zoom * (2 if scene.zoom > 0.5 else 4)
        style, ratio = (step, scene.camera.x % step), painter.device().devicePixelRatioF()
        dots = sprite(_draw_dots, scene.width, 2, 0, style, theme.colors, ratio)
        for number in range(int(scene.height / step) + 1):
            painter.drawPixmap(0, round(scene.camera.y % step + number * step) - 1, dots)


def paint_note(painter: QPainter, scene: Scene, text: str, near: QPointF, warning: bool = False) -> None:
    """Paint a line of text centred on `near`, moved as needed to stay in view."""
    colors, text = theme.colors, elided(text, TEXT_SIZE, int(scene.width) - 40)
    width = text_width(text, TEXT_SIZE) + 24
    x = min(max(near.x(), width / 2 + 6), scene.width - width / 2 - 6)
    rect = around(x, min(max(near.y(), 20), scene.height - 20), width, 26)
    draw_pill(painter, rect, pen(colors.negative, 2) if warning else pen(colors.border), colors.paper)
    draw_text(painter, rect, text, TEXT_SIZE, colors.ink if warning else colors.muted)


def paint_ghost(painter: QPainter, scene: Scene, kind: Ghost, centre: QPointF) -> None:
    set_style(painter, pen(theme.colors.accent, 1.6, (5, 4)), tint(theme.colors.accent, 0.08))
    if kind == "part":
        rect = around(centre.x(), centre.y(), BOX_WIDTH * scene.zoom, BOX_WIDTH * 0.65 * scene.zoom)
        painter.drawRoundedRect(rect, 14 * scene.zoom, 14 * scene.zoom)
    else:
        side = max(2 * RADII[kind] * scene.zoom, 12)
        draw_shape(painter, kind, around(centre.x(), centre.y(), side, side))


def paint_empty_hint(painter: QPainter, scene: Scene) -> None:
    x, y = scene.width / 2, scene.height / 2
    write(painter, x, y - 14, "Drag nodes here from the left", 17, theme.colors.muted)
    text = "or press I, H, B or O. Then drag from a node's dot to another node."
    text = elided(text, TEXT_SIZE, int(scene.width) - 20)
    write(painter, x, y + 14, text, TEXT_SIZE, theme.colors.muted)
