"""Painting edges: blue and solid when positive, orange and dashed when negative, and bolder when larger."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from ...core.arrays import Floats, Ints
from ...core.network.sharing import label_of
from ..widgets.painting import draw_arrowhead, draw_lines, draw_lock, draw_pill, draw_text, set_style
from ..widgets.sprites import draw_sprite
from ..widgets.theme import blend, pen, theme, tint
from .scene import MAP_ZOOM, Scene

MAX_BOLD = 48
"""Past this many in view, edges are hairlines: thick ones would hide one another, and are slow to draw."""
MAX_ARROWS = 150
_LEVELS = 6
_PILE = 3


def _thickness_levels(scene: Scene, edges: Ints) -> Ints:
    """Rate each edge from 1, for a weight near zero, to `_LEVELS`, and give it the weight's sign."""
    weights = scene.network.weights
    usual = weights[:: len(weights) // 2_000 + 1]
    full = max(
        float(np.sort(abs(usual))[int(len(usual) * 0.95)]), 2.0 if len(weights) <= MAX_BOLD else 1e-300
    )
    levels = np.minimum(abs(weights[edges]), full) / full * (_LEVELS - 1) + 1.5
    return np.where(weights[edges] < 0, -1, 1) * levels.astype(np.intp)


def clipped(lines: Floats, width: float, height: float) -> Floats:
    """Cut lines to the view. Qt works out dashes along a whole line, however little of it shows."""
    if not len(lines) or (lines.min() > -1000 and lines.max() < max(width, height) + 1000):
        return lines
    starts, steps = lines[:, :2], lines[:, 2:] - lines[:, :2]
    steps = np.where(steps == 0, 1e-9, steps)
    near, far = (-20 - starts) / steps, ((width + 20, height + 20) - starts) / steps
    enter = np.clip(np.minimum(near, far).max(axis=1, keepdims=True), 0, 1)
    leave = np.clip(np.maximum(near, far).min(axis=1, keepdims=True), enter, 1)
    return np.hstack([starts + enter * steps, starts + leave * steps])


def paint_edges(
    painter: QPainter, scene: Scene, edges: Ints, bold: bool, edges_in_view: int, arrows: bool = True
) -> None:
    """Paint `edges` as bold lines or as hairlines. The more `edges_in_view`, the fainter each."""
    if not len(edges):
        return
    colors, levels = theme.colors, _thickness_levels(scene, edges)
    arrows &= scene.zoom >= MAP_ZOOM and len(edges) <= MAX_ARROWS and edges_in_view <= MAX_ARROWS
    head = max((17 if bold else 13) * scene.zoom, 5)
    lines = heads = barbs = scene.centre_lines(edges)
    if arrows:
        starts, tips, directions = scene.rim_lines(edges)
        lines = np.hstack([starts, tips - directions * head * 0.8 * bold])
        heads = np.hstack([tips, directions])
        backs, aside = tips - directions * head, directions[:, ::-1] * (0.4 * head, -0.4 * head)
        barbs = np.hstack([tips, backs + aside, tips, backs - aside])
    lines = clipped(lines, scene.width, scene.height)
    boldest = min(1.0, (400 / max(edges_in_view, 1)) ** 0.4)
    faintest = 0.3 if edges_in_view <= MAX_ARROWS else 0.08
    for level in sorted(set(levels.tolist()), key=abs):
        chosen, strength = levels == level, abs(level) / _LEVELS
        if bold:
            color = QColor(blend(colors.paper, colors.signed(level), 0.55 if abs(level) == 1 else 1))
            thinning = min(24 / edges_in_view, 1) ** 0.4
            width = max((0.7 + 4.3 * strength) * scene.zoom * thinning, 1) * theme.scale**0.7
        else:
            opacity = boldest * (faintest + (1 - faintest) * strength**1.5)
            # A projector washes out faint lines, and wider ones would be slow.
            color, width = tint(colors.signed(level), opacity ** (1 / theme.scale**1.5)), 1.0
            if scene.figure:  # a PDF stores each dash of a see-through line as a shape of its own
                color = QColor(blend(colors.paper, colors.signed(level), opacity))
        dashes = (max(11 * scene.zoom, 5), max(7 * scene.zoom, 3)) if level < 0 else None
        stroke = pen(color, width, dashes)
        stroke.setCosmetic(not bold and not scene.figure)  # Qt's fast path needs exactly one device pixel
        painter.setPen(stroke)
        draw_lines(painter, lines[chosen])
        if arrows and not bold:
            stroke.setStyle(Qt.PenStyle.SolidLine)
            painter.setPen(stroke)
            draw_lines(painter, barbs[chosen].reshape(-1, 4))
        elif arrows:
            set_style(painter, None, color)
            for x, y, dx, dy in heads[chosen].tolist():
                draw_arrowhead(painter, x, y, dx, dy, head)


def paint_halos(painter: QPainter, scene: Scene) -> None:
    """Paint a glow behind the edges that are selected or lit."""
    colors = theme.colors
    for edges, color, opacity in (
        (scene.selected_edges, colors.accent, 0.3),
        (scene.lit_edges, colors.spotlight, 0.8),
    ):
        if not len(edges):
            continue
        edges = edges[scene.edge_in_view[edges]]
        few = len(edges) <= MAX_BOLD
        stroke = pen(tint(color, opacity), max(13 * scene.zoom, 5) if few else 1)
        stroke.setCosmetic(not few)
        painter.setPen(stroke)
        edges = edges[:: len(edges) // 300 + 1]
        draw_lines(painter, clipped(scene.centre_lines(edges), scene.width, scene.height))


def _draw_number(
    painter: QPainter, rect: QRectF, text: str, color: str, locked: bool, shared: bool, chosen: bool
) -> None:
    colors, size = theme.colors, round(rect.height() / 1.75)
    if shared:  # as the top one of a pile
        draw_pill(painter, rect.translated(_PILE, -_PILE), pen(color), colors.paper)
    draw_pill(painter, rect, pen(colors.accent if chosen else color, 2.2 if chosen else 1.0), colors.paper)
    if locked:
        draw_lock(painter, rect.left() + size * 0.9, rect.center().y(), size * 0.85, colors.muted)
    draw_text(painter, rect.adjusted(size * locked, 0, 0, 0), text, size, colors.ink, bold=True)


def paint_number(
    painter: QPainter,
    scene: Scene,
    text: str,
    rect: QRectF,
    color: str,
    locked: bool,
    shared: bool,
    chosen: bool = False,
) -> None:
    """Paint a weight or a bias in its pill."""
    cached = scene.cacheable and not chosen
    draw_sprite(
        painter,
        _draw_number,
        rect,
        text,
        color,
        locked,
        shared,
        chosen,
        margin=1 + _PILE * shared,
        cached=cached,
    )


def paint_weights(painter: QPainter, scene: Scene) -> None:
    network, labels = scene.network, scene.weight_labels
    chosen = np.isin(list(labels), scene.selected_edges).tolist() if labels else []
    for (edge, (text, rect)), selected in zip(labels.items(), chosen, strict=True):
        color = theme.colors.signed(float(network.weights[edge]))
        paint_number(
            painter,
            scene,
            text,
            rect,
            color,
            bool(network.locked[edge]),
            label_of(network, edge) is not None,
            selected,
        )
