"""Painting parts: a closed one as a box with named ports and their values, and an open one as a frame."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from ...core.arrays import Bools, Floats, Ints
from ...core.geometry.drawing import NodeBox
from ...core.network.members import UsePath
from ...core.network.parts.geometry import PORT_ROW
from ...core.network.parts.uses import port_of, shown_name
from ...core.text import short
from ..widgets.painting import around, draw_text, elided, set_style, text_width, write
from ..widgets.sprites import draw_sprite
from ..widgets.theme import blend, pen, theme, tint
from .scene import Scene

_SMALLEST_TEXT = 9
_SHADES = 16
"""A port has so many shades of each sign, so that its few pictures can be drawn once and then copied."""


def paint_parts(painter: QPainter, scene: Scene) -> None:
    colors, rounding = theme.colors, 14 * scene.zoom
    selected, lit = np.zeros((2, len(scene.network.nodes)), bool)
    selected[scene.selected_nodes], lit[scene.lit_nodes] = True, True
    lit[scene.network.targets[scene.lit_edges[_are_hidden(scene, scene.lit_edges)]]] = True
    shades = np.rint(np.nan_to_num(scene.values).clip(-1, 1) * _SHADES) / _SHADES
    for box in scene.visible_boxes:
        rect, chosen = scene.rect(box.rect), selected[box.members[0]].all()
        # What is lit or selected inside a closed part cannot be seen, so its box shows that.
        hidden = np.setdiff1d(box.nodes, box.ports) if selected[box.nodes].any() else []
        if lit[box.nodes].any() or (len(box.nodes) and chosen) or selected[hidden].any():
            glow = max(8 * scene.zoom, 3)
            color = tint(colors.spotlight, 0.8) if lit[box.nodes].any() else tint(colors.accent, 0.22)
            set_style(painter, None, color)
            painter.drawRoundedRect(rect.adjusted(-glow, -glow, glow, glow), rounding + glow, rounding + glow)
        if box.kind == "part":
            set_style(painter, None, colors.paper)
            painter.drawRoundedRect(rect, rounding, rounding)
        _paint_title(painter, scene, box, rounding)
        color = colors.accent if chosen else colors.ink if box.kind == "part" else colors.muted
        set_style(painter, pen(color, max((2.8 if chosen else 1.8) * scene.zoom, 1.6 if chosen else 1)))
        painter.drawRoundedRect(rect, rounding, rounding)
        _paint_port_names(painter, scene, box)
        _paint_ports(painter, scene, box.ports, selected[box.ports] & ~chosen, shades[box.ports])


def _are_hidden(scene: Scene, edges: np.ndarray) -> np.ndarray:
    box_of, network = scene.drawing.box_of, scene.network
    return (box_of[network.sources[edges]] == box_of[network.targets[edges]]) & (
        box_of[network.targets[edges]] >= 0
    )


def use_path(box: NodeBox) -> UsePath:
    assert isinstance(box.key, tuple)
    return box.key


def _paint_title(painter: QPainter, scene: Scene, box: NodeBox, rounding: float) -> None:
    """Write the part's name and, where there is room, the name of this use."""
    colors, bar = theme.colors, scene.rect(box.panels[0])
    set_style(painter, None, colors.wash)
    painter.drawRoundedRect(bar, rounding, rounding)
    painter.drawRect(bar.adjusted(0, bar.height() / 2, 0, 0))
    painter.setPen(pen(colors.border))
    painter.drawLine(QLineF(bar.bottomLeft(), bar.bottomRight()))
    size, room = min(scene.size(22, 11), int(bar.height()) - 2), bar.width() - 6 - 12 * scene.zoom
    while size > 11 and text_width(box.title, size, True) > room:
        size -= 1
    if size < _SMALLEST_TEXT:
        return
    title, use = elided(box.title, size, int(room), True), use_path(box)[-1]
    draw_text(painter, bar, title, size, colors.ink, bold=True)
    size = scene.size(16, 10)
    use = elided(use, size, int(bar.width()))
    if box.kind == "part":
        write(painter, bar.center().x(), scene.rect(box.rect).bottom() + size * 0.8, use, size, colors.muted)
    else:
        write(painter, bar.left() + 10, bar.center().y(), use, size, colors.muted, align=1)


def _paint_ports(painter: QPainter, scene: Scene, ports: Ints, selected: Bools, shades: Floats) -> None:
    width, cached = max(1.5 * scene.zoom, 1), not scene.figure
    columns = scene.points[ports], scene.radii[ports], selected, shades
    for node, (x, y), radius, chosen, shade in zip(
        scene.network.nodes_at(ports), *(column.tolist() for column in columns), strict=True
    ):
        rect, style = around(x, y, 2 * radius, 2 * radius), (shade, width, chosen, node.kind == "output")
        draw_sprite(painter, _draw_port, rect, *style, margin=width + 4, cached=cached)


def _draw_port(
    painter: QPainter, rect: QRectF, shade: float, width: float, selected: bool, output: bool
) -> None:
    """Draw a port's dot, which is fuller the further its value is from 0. An output has a second ring."""
    colors = theme.colors
    if selected or output:
        set_style(painter, pen(colors.accent if selected else colors.ink, 1 + selected), colors.paper)
        painter.drawEllipse(rect.adjusted(-2.5, -2.5, 2.5, 2.5))
    set_style(painter, pen(colors.ink, width), blend(colors.paper, colors.signed(shade), abs(shade)))
    painter.drawEllipse(rect)


def _paint_port_names(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    size = min(scene.size(19, 11), int(PORT_ROW * scene.zoom) - 1)
    if size < _SMALLEST_TEXT:
        return
    rows: dict[float, list[int]] = {}
    for port in box.ports.tolist():
        rows.setdefault(float(scene.points[port, 1]), []).append(port)
    rect, inset = scene.rect(box.rect), 14 * scene.zoom + 3
    # Where two values with decimals would leave no room for names, the in port's gives way.
    decimals = bool((np.nan_to_num(scene.values[box.ports]) % 1).any())
    if decimals and rect.width() - 2 * inset < text_width("−0.88 h8  h8 −0.88", size, True):
        outs = {port for port in box.ports.tolist() if port_of(scene.network.nodes[port]) != "in"}
        rows = {y: [port for port in row if port in outs] or row for y, row in rows.items()}
    for y, row in rows.items():
        if -size < y < scene.height + size:
            _write_row(painter, scene, row, around(rect.center().x(), y, rect.width() - 2 * inset, 0), size)


def _write_row(painter: QPainter, scene: Scene, row: list[int], line: QRectF, size: int) -> None:
    """Write the value and the name of each port in a row, from its side inwards."""
    nodes, gap = scene.network.nodes_at(row), size * 0.3
    names = [shown_name(node) for node in nodes]
    values = [short(round(float(scene.values[port]), 2), 2) for port in row]

    def room_for_names() -> float:
        return line.width() - sum(text_width(v, size, True) + gap for v in values) - 2 * gap * (len(row) - 1)

    while size > _SMALLEST_TEXT + 1 and sum(text_width(name, size) for name in names) > room_for_names():
        size -= 1
    room, widths = room_for_names(), [text_width(name, size) for name in names]
    for node, name, value, width in zip(nodes, names, values, widths, strict=True):
        x, way = (line.left(), 1) if port_of(node) == "in" else (line.right(), -1)
        taken = text_width(value, size, True)
        write(painter, x, line.y(), value, size, align=way, bold=True)
        share = max(room - (sum(widths) - width), room / len(row))
        name = elided(name, size, int(share) + 1)
        write(painter, x + way * (taken + gap), line.y(), name, size, theme.colors.muted, align=way)
