"""Painting boxes, the bands between them, and the edges of the neuron that is pointed at."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from ...core.arrays import Ints
from ...core.geometry.box_values import layer_levels
from ...core.geometry.drawing import EdgeBand, NodeBox, bounds
from ...core.geometry.layer_boxes import output_labels
from ..widgets.painting import (
    draw_badge,
    elided,
    polygon,
    set_style,
    text_width,
    write,
    write_upwards,
)
from ..widgets.theme import blend, pen, theme, tint
from . import box_contents, box_rows, feature_maps
from .edge_layer import strongest
from .edges import paint_edges
from .nodes import DrawMap
from .part_boxes import paint_parts
from .scene import Scene

PAINTERS: dict[str, Callable[[QPainter, Scene, NodeBox], None]] = {
    "picture": box_contents.paint_picture,
    "maps": feature_maps.paint_maps,
    "weights": box_contents.paint_weight_tiles,
    "values": box_contents.paint_values,
    "rows": box_rows.paint_rows,
    "bars": box_rows.paint_bars,
}
"""What paints the inside of each kind of box."""

_MAX_MARKS = 64
_MAX_POINTED_EDGES = 200


def _band_color(scene: Scene) -> str:
    colors = theme.colors
    return blend(
        colors.paper, blend(colors.muted, colors.positive, 0.3), 0.1 if scene.pointed_edges is None else 0.04
    )


def paint_bands(painter: QPainter, scene: Scene) -> None:
    detours = [band for band in scene.drawing.bands if band.skips]
    spots = [_paint_detour(painter, scene, band) for band in detours]
    for band, spot in zip(detours, spots, strict=True):
        if spots.count(spot) == 1:
            write(painter, *spot, band.label, max(scene.box_text - 2, 10), theme.colors.muted, align=1)
    for band in scene.drawing.bands:
        if not band.skips:
            _paint_band(painter, scene, band)


def _paint_band(painter: QPainter, scene: Scene, band: EdgeBand) -> None:
    start, end, inset = scene.rect(band.start), scene.rect(band.end), 3 * scene.box_zoom
    left, right = start.right(), end.left()
    corners = (left, start.top() + inset), (right, end.top() + inset)
    corners += (right, end.bottom() - inset), (left, start.bottom() - inset)
    set_style(painter, None, _band_color(scene))
    painter.drawConvexPolygon(polygon(corners))
    size = max(scene.box_text - 2, 10)
    x, y = (left + right) / 2, (start.center().y() + end.center().y()) / 2
    if scene.pointed_edges is not None or right - left < size:
        return
    if text_width(band.label, size) < right - left - 6:
        write(painter, x, y, band.label, size, theme.colors.muted)
    else:
        write_upwards(painter, x, y, band.label, size, theme.colors.muted)


def _paint_detour(painter: QPainter, scene: Scene, band: EdgeBand) -> tuple[float, float]:
    """Draw a band that skips layers as a ribbon below them. Return where its label starts."""
    start, end = scene.rect(band.start), scene.rect(band.end)
    floor = scene.rect(scene.drawing.extent).bottom() - 8 * scene.box_zoom
    path, first, last = QPainterPath(start.center()), start.center().x(), end.center().x()
    bend = min(40 * scene.box_zoom, (last - first) / 2)
    path.lineTo(first, floor - bend)
    path.quadTo(first, floor, first + bend, floor)
    path.lineTo(last - bend, floor)
    path.quadTo(last, floor, last, floor - bend)
    path.lineTo(last, end.bottom())
    set_style(painter, pen(_band_color(scene), 14 * scene.box_zoom))
    painter.drawPath(path)
    return first + bend, floor


def paint_boxes(painter: QPainter, scene: Scene, draw_map: DrawMap) -> None:
    if scene.network.structure.has_parts:
        paint_parts(painter, scene)
        return
    colors = theme.colors
    for box in scene.visible_boxes:
        rect, rounding = scene.rect(box.rect), (2 if box.kind == "picture" else 8) * scene.box_zoom
        if box.kind != "bars":
            set_style(painter, None, colors.paper)
            painter.drawRoundedRect(rect, rounding, rounding)
        if box.kind == "regions":
            _paint_region_tiles(painter, scene, box, draw_map)
        else:
            PAINTERS[box.kind](painter, scene, box)
        if box.kind != "bars":
            set_style(painter, pen(colors.ink, 1.1))
            painter.drawRoundedRect(rect, rounding, rounding)
        if not scene.has_heads:
            _paint_title(painter, scene, box.title, rect)
        if box.kind == "values":
            _name_winner(painter, scene, box)
    if (node := feature_maps.cell_in_focus(scene)) is not None and scene.drawing.boxes:
        feature_maps.paint_patch(painter, scene, node)
    else:
        _paint_folded_edges(painter, scene)
    _mark_cells(painter, scene)


def _paint_title(painter: QPainter, scene: Scene, title: str, rect: QRectF) -> None:
    size = scene.box_text
    lines = (
        [title] if text_width(title, size) < rect.width() + size else title.replace(" × ", "×").split(" · ")
    )
    for number, line in enumerate(reversed(lines)):
        write(painter, rect.center().x(), rect.top() - size * (0.9 + 1.15 * number), line, size)


def _paint_region_tiles(painter: QPainter, scene: Scene, box: NodeBox, draw_map: DrawMap) -> None:
    faces = box_contents.tile_faces(scene.on_screen(box.cells))
    for node, face in zip(box.nodes.tolist(), faces.tolist(), strict=True):
        draw_map(painter, node, QRectF(*face))
        set_style(painter, pen(theme.colors.faint))
        painter.drawEllipse(QRectF(*face))
    box_contents.paint_value_bars(painter, faces, layer_levels(scene.network, box.nodes, scene.values))


def _name_winner(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    """Ring the winner among outputs that are too many for a bar each, and name it below them."""
    if len(scene.winners) != 1 or scene.winners[0] not in box.nodes:
        return
    winner, rect, size = scene.winners[0], scene.rect(box.rect), scene.box_text
    set_style(painter, pen(theme.colors.ink, 2))
    painter.drawRect(QRectF(*scene.cells[winner].tolist()))
    name = output_labels(scene.network)[int(np.searchsorted(scene.network.outputs, winner))]
    name = elided(f"✓ {name}", size, int(rect.width()) + 40, True)
    write(painter, rect.center().x(), rect.bottom() + size, name, size, bold=True)


def _paint_folded_edges(painter: QPainter, scene: Scene) -> None:
    """Draw the edges that come out of their bands: the pointed neuron's, or else those selected or lit."""
    edges = scene.pointed_edges
    if not scene.drawing.boxes:
        return
    if edges is None:
        lit = _mark_kernel(painter, scene, scene.lit_edges, pen(theme.colors.spotlight, 3))
        edges = np.union1d(
            lit, _mark_kernel(painter, scene, scene.selected_edges, pen(theme.colors.accent, 2))
        )
    edges = edges[~scene.drawing.is_line[edges]]
    shown = strongest(scene, edges, _MAX_POINTED_EDGES)
    paint_edges(painter, scene, shown, False, len(shown), arrows=False)
    if scene.pointed_edges is not None and len(shown) < len(edges):
        text, size = f"The strongest {len(shown)} of its {len(edges):,} edges", scene.box_text - 1
        width = text_width(text, size) + 16
        draw_badge(painter, QRectF(4, scene.height - size - 12, width, size + 8), text, size, False, 0.9)


def _mark_kernel(painter: QPainter, scene: Scene, edges: Ints, stroke: QPen) -> Ints:
    """Outline the weights of `edges` if they are in a kernel. Otherwise return some, to draw as lines."""
    if not len(edges) or not (cell := feature_maps.kernel_cell(scene, int(edges[0]))):
        return edges[:_MAX_MARKS]
    set_style(painter, stroke)
    painter.drawRect(cell | (feature_maps.kernel_cell(scene, int(edges[-1])) or cell))
    return edges[:0]


def _mark_cells(painter: QPainter, scene: Scene) -> None:
    """Outline the cells that are lit, selected or pointed at, or the span of them where they are many."""
    colors, drawing = theme.colors, scene.drawing
    pointed = [] if scene.hovered_node is None else [scene.hovered_node]
    for nodes, stroke in (
        (scene.dropped_nodes, None),
        (scene.lit_nodes, pen(colors.spotlight, 3)),
        (np.array(pointed, np.intp), pen(colors.ink, 1.4)),
        (scene.selected_nodes, pen(colors.accent, 2)),
    ):
        set_style(painter, stroke, None if stroke else QColor(tint(colors.paper, 0.8)))
        for number in np.unique(drawing.box_of[nodes]).tolist():
            cells = scene.cells[nodes[drawing.box_of[nodes] == number]]
            if number >= 0 and len(cells := cells[cells[:, 2] > 0]):
                cells = bounds(cells)[None] if stroke and len(cells) > _MAX_MARKS else cells
                for cell in cells.tolist():
                    painter.drawRoundedRect(QRectF(*cell), 3, 3)
