"""Points that fall on one spot, set side by side and labelled so that none hides another."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats, Ints
from ...core.text import short
from ..widgets.painting import around, draw_pill, draw_text, text_width
from ..widgets.theme import pen, theme
from .markers import draw_markers
from .plot import Frame
from .points import Points, class_style

_MAX_SPOTS = 32
_MAX_NAMED = 8
_SIZE, _STEP = 13, 16


def group_overlapping(pixels: Floats) -> list[Ints] | None:
    """Group the points that fall on one spot. Return None when there are too many spots to read."""
    spots, places = np.unique(np.rint(pixels[:, 0]) + 1j * np.rint(pixels[:, 1]), return_inverse=True)
    if len(spots) > _MAX_SPOTS:
        return None
    leaders = np.full(len(spots), -1)
    for place, spot in enumerate(spots):
        if leaders[place] < 0:
            leaders[(leaders < 0) & (abs(spots - spot) < _SIZE - 3)] = place
    return [np.flatnonzero(leaders[places] == leader) for leader in np.unique(leaders)]


def draw_groups(painter: QPainter, points: Points, pixels: Floats, groups: list[Ints], frame: Frame) -> None:
    """Draw each group side by side. Label a few rows with their inputs, and many with counts."""
    assert points.classes is not None
    colors, named = theme.colors, len(pixels) <= _MAX_NAMED and points.inputs.shape[1] <= 4
    middles = [pixels[group].mean(axis=0).tolist() for group in groups]
    taken = [around(x, y, _SIZE, _SIZE) for x, y in middles]
    for group, (x, y) in zip(groups, middles, strict=True):
        if named:
            kinds = points.classes[group].tolist()
            rows = [f"({', '.join(map(short, row))})" for row in points.inputs[group].tolist()]
            lines = [" ".join(rows[start : start + 2]) for start in range(0, len(rows), 2)]
        else:
            kinds, counts = (part.tolist() for part in np.unique(points.classes[group], return_counts=True))
            lines = [" + ".join(f"{count:,}" for count in counts)] * (len(group) > 1)
        if len(kinds) > 1:
            draw_pill(painter, around(x, y, len(kinds) * _STEP + 8, 23), pen(colors.muted), colors.paper)
        for place, kind in enumerate(kinds):
            at = np.array([[x + (place - (len(kinds) - 1) / 2) * _STEP, y]])
            shape, fill = class_style(kind)
            draw_markers(painter, at, shape, _SIZE, fill, kind < 0 or bool(points.held_out[group].all()))
        if lines and frame.rect.contains(x, y):
            _label(painter, lines, x, y, frame, taken)


def _label(
    painter: QPainter, lines: list[str], x: float, y: float, frame: Frame, taken: list[QRectF]
) -> None:
    width, height = max(text_width(line, 11) for line in lines) + 8, 15 * len(lines)
    x = min(max(x, frame.rect.left() + width / 2), frame.rect.right() - width / 2)
    for dx, dy in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        rect = around(x + dx * (width / 2 + 22), y + dy * (height / 2 + 15), width, height)
        if frame.rect.contains(rect) and not any(rect.intersects(other) for other in taken):
            taken.append(rect)
            for number, line in enumerate(lines):
                row = QRectF(rect.x(), rect.y() + 15 * number, width, 15)
                draw_text(painter, row, line, 11, theme.colors.ink)
            return
