"""Painting nodes, in as much detail as the zoom leaves room for."""

from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ...core.arrays import Ints
from ...core.network import Kind, Node
from ...core.network.sharing import label_of
from ...core.text import MINUS, short
from ..widgets.painting import around, draw_badge, draw_lines, draw_text, elided, set_style, text_width, write
from ..widgets.shapes import draw_outline, draw_shape, face
from ..widgets.sprites import draw_sprite
from ..widgets.theme import pen, theme, tint
from .camera import SIDE_NAME
from .edges import paint_number
from .scene import PORT, TEXT_ZOOM, Scene

DrawMap = Callable[[QPainter, int, QRectF], None]

_MAX_SHAPES = 400


def paint_nodes(painter: QPainter, scene: Scene, draw_map: DrawMap) -> None:
    if not scene.shows_maps and len(scene.visible_nodes) > _MAX_SHAPES:
        _paint_dots(painter, scene)
        return
    selected, lit = set(scene.selected_nodes.tolist()), set(scene.lit_nodes.tolist())
    colors, nodes, detailed = theme.colors, scene.visible_nodes.tolist(), scene.shows_maps
    port = max(PORT * scene.zoom, 2) if detailed and not scene.figure else 0
    for index in nodes:
        kind, body = scene.kind(index), scene.body(index)
        if index in selected or index in lit:
            glow = max(8 * scene.zoom, 3) * (1.4 if index in lit else 1)
            set_style(
                painter, None, tint(colors.spotlight, 0.8) if index in lit else tint(colors.accent, 0.22)
            )
            draw_outline(painter, kind, body.adjusted(-glow, -glow, glow, glow))
        if detailed:
            if kind != "hidden" or scene.figure or not len(scene.network.inputs):
                set_style(painter, None, colors.paper)
                draw_outline(painter, kind, body)
            draw_map(painter, index, face(kind, body))
        color, width = (colors.accent, 2.8) if index in selected else (colors.ink, 1.8)
        width = max(width * scene.zoom, width / 1.8)
        style = kind, color, width, not detailed, port
        draw_sprite(painter, _draw_rim, body, *style, margin=width + port + 2, cached=not scene.figure)
    if detailed and scene.zoom >= TEXT_ZOOM:
        for index in nodes:
            _paint_text(painter, scene, index)
    else:
        _paint_side_names(painter, scene)


def _paint_side_names(painter: QPainter, scene: Scene) -> None:
    """Paint the names of inputs and outputs beside them, for when there is no room above."""
    size = scene.size(0, 11)
    for nodes, side in ((scene.network.structure.input_layer, -1), (scene.network.outputs, 1)):
        nodes = np.intersect1d(nodes, scene.visible_nodes)
        if np.diff(np.sort(scene.points[nodes, 1])).min(initial=size) < size:
            _paint_names_above(painter, scene, nodes, size)
            continue
        for index in nodes.tolist():
            text = elided(scene.network.nodes[index].name, size, SIDE_NAME - 10)
            x, y = scene.points[index].tolist()
            x += side * (float(scene.radii[index]) + 6 + text_width(text, size) / 2)
            write(painter, x, y, text, size)


def _paint_names_above(painter: QPainter, scene: Scene, nodes: Ints, size: int) -> None:
    """Paint the names of nodes that stand in rows, as along a chain of parts, if all have room."""
    if not scene.network.structure.has_parts:
        return
    names, (x, y) = scene.network.names(nodes), scene.points[nodes].T
    width, height = max(text_width(name, size) for name in names) + 4, 2 * scene.radii[nodes].max() + size
    if ((abs(x - x[:, None]) < width) & (abs(y - y[:, None]) < height)).sum() == len(nodes):
        for index, name in zip(nodes.tolist(), names, strict=True):
            body = scene.body(index)
            write(painter, body.center().x(), body.top() - size * 0.7, name, size)


def _draw_rim(
    painter: QPainter, body: QRectF, kind: Kind, color: str, width: float, filled: bool, port: float
) -> None:
    set_style(painter, pen(color, width), theme.colors.paper if filled else None)
    draw_shape(painter, kind, body)
    if port:
        set_style(painter, pen(color, max(width * 0.8, 1)), theme.colors.paper)
        painter.drawEllipse(QPointF(body.right(), body.center().y()), port, port)


def value_badge(scene: Scene, index: int) -> tuple[str, int, QRectF]:
    """Write a node's value with as many digits as fit inside it. Return the text, its size and its place."""
    value, body, roomy = float(scene.values[index]), scene.body(index), scene.shows_weights
    text, size, width = "", 0, 0.0
    for place, text in enumerate(_shorter_forms(value, roomy), not roomy):
        size = scene.size(19 if len(text) <= 3 else 15, 9)
        if place >= 2:  # a lecture's larger text gives way before the number does
            size = round(size / theme.scale**0.5)
        width = max(text_width(text, size, True) + size * 0.5, size * 1.75)
        if width - size * 0.25 <= body.width() - 2 * PORT * scene.zoom or len(text) <= 2:
            break
    return text, size, around(*body.center().toTuple(), width, size * (1.75 if roomy else 1.3))


def _shorter_forms(value: float, roomy: bool) -> Iterator[str]:
    if roomy:
        yield short(value)
    yield short(round(value, 2) if abs(value) < 0.1 and not roomy else value, 2)
    yield short(value, 1)
    yield "≈0" if abs(value) < 0.05 else short(round(value, 1), 1)
    yield "…"


def _paint_text(painter: QPainter, scene: Scene, index: int) -> None:
    colors, node, body = theme.colors, scene.network.nodes[index], scene.body(index)
    (text, rect), size = scene.caption(index), scene.caption_size(index)
    draw_sprite(painter, draw_badge, rect, text, size, False, 0.85, cached=not scene.figure)
    if not scene.shows_numbers(index):
        return
    roomy, (text, size, disc) = scene.shows_weights, value_badge(scene, index)
    # Short values come round again often enough to be worth keeping, and longer ones do not.
    cached = not scene.figure and (not roomy or len(text) <= 3)
    draw_sprite(painter, draw_badge, disc, text, size, True, float(node.kind != "bias"), cached=cached)
    tag = scene.bias_tag(index)
    if tag:
        shared = label_of(scene.network, len(scene.network.weights) + index) is not None
        paint_number(painter, scene, *tag, colors.signed(node.bias or 0), node.bias_locked, shared)
    if node.scaling and roomy:
        size = scene.size(12, 9)
        rect = around(body.center().x(), (tag[1] if tag else body).bottom() + size, 0, 0)
        draw_text(painter, rect, _scaling_text(node), size, colors.muted)


def _scaling_text(node: Node) -> str:
    assert node.scaling
    offset, scale = node.scaling.offset, node.scaling.scale
    if not node.is_neuron:
        return f"(x {MINUS if offset >= 0 else '+'} {short(abs(offset))}) / {short(scale)}"
    return f"× {short(scale)} {'+' if offset >= 0 else MINUS} {short(abs(offset))}"


def _paint_dots(painter: QPainter, scene: Scene) -> None:
    colors = theme.colors
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for nodes, color, grow in (
        (scene.lit_nodes, colors.spotlight, 4),
        (scene.visible_nodes, colors.ink, 0),
        (scene.selected_nodes, colors.accent, 1),
    ):
        half, nodes = max(40 * scene.zoom, 1.5) + grow, nodes[scene.drawing.is_loose[nodes]]
        spots = np.unique(np.round(scene.points[nodes] / 2) @ (2, 2j))
        painter.setPen(pen(color, 2 * half))
        draw_lines(painter, np.array([spots.real - half, spots.imag, spots.real + half, spots.imag], float).T)
    painter.restore()
