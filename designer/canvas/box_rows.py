"""Painting the boxes that are lists: named inputs, and outputs as bars."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from ...core.arrays import Ints
from ...core.geometry.box_values import category_text, layer_levels, output_text
from ...core.geometry.drawing import NodeBox
from ...core.text import short
from ..widgets.painting import draw_text, elided, set_style, text_width, write
from ..widgets.pixel_images import shaded
from ..widgets.sprites import draw_sprite
from ..widgets.theme import pen, theme
from .box_contents import MIN_TEXT
from .scene import Scene

_MAX_OUTLINED = 12


def _text_size(scene: Scene, row_height: float) -> int:
    """Choose text that fits a row, whose width was chosen for the usual text on a laptop."""
    return min(round(row_height * 0.78), max(round(12.5 * scene.box_zoom), 9), scene.box_text)


def paint_rows(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    """Show each input's name, its value and a shaded cell. A category has a cell for each of its values."""
    colors, panels, cells = theme.colors, scene.on_screen(box.panels), scene.cells
    size, levels = _text_size(scene, panels[0, 3]), layer_levels(scene.network, box.nodes, scene.values)
    shades = dict(zip(box.nodes.tolist(), shaded(levels).tolist(), strict=True))
    with_values = box.panels[0, 0] == box.panels[-1, 0]
    for (left, top, _, height), name, nodes in zip(panels.tolist(), box.labels, box.members, strict=True):
        strip = QRectF(*cells[nodes[0]].tolist()) | QRectF(*cells[nodes[-1]].tolist())
        few = len(nodes) <= _MAX_OUTLINED
        for node in (nodes if few else nodes[scene.values[nodes].argmax(), None]).tolist():
            set_style(painter, pen(colors.faint if few else colors.positive), QColor.fromRgba(shades[node]))
            painter.drawRect(QRectF(*cells[node].tolist()))
        if not few:
            set_style(painter, pen(colors.faint))
            painter.drawRect(strip)
        if size >= MIN_TEXT:
            left, right, y = left + size / 3, strip.left() - size / 2, top + height / 2
            if with_values:
                room = int(right - left - text_width(name, size) - size / 2)
                write(painter, right, y, _value_text(scene, nodes, size, room), size, colors.muted, align=-1)
            write(painter, left, y, elided(name, size, int(right - left) + 1), size, align=1)


def _value_text(scene: Scene, nodes: Ints, size: int, room: int) -> str:
    """Write an input's value within `room` pixels. A category may lose letters, but a number only digits."""
    if scene.network.nodes[nodes[0]].category is not None:
        return elided(category_text(scene.network, nodes, scene.values), size, max(room, 0))
    texts = (short(float(scene.values[nodes[0]]), digits) for digits in (3, 2, 1))
    return next((text for text in texts if text_width(text, size) <= room), "")


def _draw_circle(painter: QPainter, rect: QRectF, text: str, size: int, wins: bool) -> None:
    colors = theme.colors
    set_style(painter, pen(colors.ink, 1.8 if wins else 1.1), colors.positive_wash if wins else colors.paper)
    painter.drawEllipse(rect)
    if size >= MIN_TEXT:
        draw_text(painter, rect, text, size, colors.ink, wins)


def paint_bars(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    """Show each output as a bar and a number. The winner is filled in, and printed in bold."""
    colors, panels, nodes = theme.colors, scene.on_screen(box.panels), box.nodes
    size, levels = _text_size(scene, panels[0, 3]), layer_levels(scene.network, nodes, scene.values)
    inside = max(map(len, box.labels)) <= 2
    left, width, side = panels[0, 0], panels[0, 2], float(scene.cells[nodes[0], 2])
    texts = [output_text(scene.network.nodes[node], float(scene.values[node])) for node in nodes.tolist()]
    end = left + width - max(text_width(text, size, True) for text in ["100%", *texts]) - size / 2
    start = left + side + size * 0.7
    names = 0 if inside else min(max(text_width(n, size, True) for n in box.labels) + 2, (end - start) * 0.9)
    bar_start = start + (names and names + size / 2)
    zero, reach = ((bar_start + end) / 2, (end - bar_start) / 2)
    if not _can_be_negative(scene, nodes):
        zero, reach = bar_start, end - bar_start
    for node, name, text, level in zip(nodes.tolist(), box.labels, texts, levels.tolist(), strict=True):
        circle, wins = QRectF(*scene.cells[node].tolist()), node in scene.winners
        style = name if inside else "✓" * wins, min(size, max(round(side * 0.58), MIN_TEXT)), wins
        draw_sprite(painter, _draw_circle, circle, *style, margin=2, cached=not scene.figure)
        y, thickness = circle.center().y(), side * 0.48
        painter.fillRect(
            QRectF(bar_start, y - thickness / 2, end - bar_start, thickness), QColor(colors.chrome)
        )
        painter.fillRect(QRectF(zero, y - thickness / 2, 1, thickness), QColor(colors.positive_wash))
        bar = QRectF(zero, y - thickness / 2, level * reach, thickness).normalized()
        painter.fillRect(bar, QColor(colors.signed(level)))
        if size >= MIN_TEXT:
            write(painter, left + width, y, text, size, colors.ink if wins else colors.muted, -1, wins)
            if not inside:
                write(painter, start, y, elided(name, size, int(names), wins), size, align=1, bold=wins)


def _can_be_negative(scene: Scene, nodes: Ints) -> bool:
    functions = scene.network.structure.functions
    return bool(np.any([functions[node].low < 0 for node in nodes.tolist()]))
