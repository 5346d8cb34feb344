"""Painting, under the steps of an unrolled network, how much of the last step's gradient reaches each."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from ...core.network.parts.geometry import outline
from ...core.network.recurrence.steps import step_path
from ...core.text import short
from ..document.session import FoundGradients
from ..widgets.painting import set_style, text_width, write
from ..widgets.theme import blend, pen, theme
from .scene import Scene

TITLE = "Size of the gradient that comes back from the last step"
_THICKEST, _GAP = 24.0, 20.0
FADING_HEIGHT = 80
"""The pixels to keep free under the steps."""


def fading_band(scene: Scene, sizes: tuple[float, ...]) -> list[QRectF]:
    """Give each step a bar under it, whose height is in proportion to its gradient."""
    corners = np.array([outline(scene.network, step_path(n + 1)) for n in range(len(sizes))])
    lefts, rights = (scene.camera.to_screen(corners[:, side]) for side in (0, 1))
    known = np.nan_to_num(sizes, posinf=0)
    heights = np.maximum(known / (known.max() or 1) * _THICKEST * theme.scale, 1)
    middle = rights[:, 1].max() + _GAP + _THICKEST * theme.scale / 2
    return [
        QRectF(left, middle - height / 2, right - left, height)
        for left, right, height in zip(
            lefts[:, 0].tolist(), rights[:, 0].tolist(), heights.tolist(), strict=True
        )
    ]


def paint_fading(painter: QPainter, scene: Scene, found: FoundGradients | None) -> None:
    if not (found and found.fading and found.structure is scene.network.structure):
        return
    colors, size = theme.colors, scene.size(14, 12)
    bars = fading_band(scene, found.fading)
    upper = [corner for bar in bars for corner in (bar.topLeft(), bar.topRight())]
    lower = [corner for bar in bars for corner in (bar.bottomLeft(), bar.bottomRight())]
    tip = QPointF(bars[0].left() - size, bars[0].center().y())  # the gradient flows to the left
    set_style(painter, pen(blend(colors.ink, colors.spotlight, 0.6)), colors.spotlight)
    painter.drawPolygon(QPolygonF([tip, *upper, *reversed(lower)]))
    y, free = tip.y() + _THICKEST * theme.scale / 2 + size, np.inf
    for bar, value in zip(bars[::-1], found.fading[::-1], strict=True):
        text, x = short(value, 2), bar.center().x()
        if x + (half := text_width(text, size) / 2 + 4) < free:
            write(painter, x, y, text, size)
            free = x - half
    centre = (max(bars[0].left(), 0) + min(bars[-1].right(), scene.width)) / 2
    write(painter, centre, y + 1.5 * size, TITLE, size)
