"""Painting a convolution or a pooling: its kernels, its feature maps, and the patch that one cell reads."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from ...core.analysis.working.sums import rounded_sum, sum_in_numbers
from ...core.arrays import Floats
from ...core.engine.evaluation import Trace
from ...core.geometry.box_values import layer_levels
from ...core.geometry.drawing import NodeBox, bounds
from ...core.geometry.kernels import kernel_weight, map_cell
from ...core.geometry.layer_boxes import pixel_cells
from ...core.network import Network
from ...core.text import short
from ..widgets.painting import set_style, text_width
from ..widgets.theme import font, pen, theme, tint
from .box_contents import (
    MIN_OUTLINED,
    draw_fine_lines,
    draw_sheet,
    number_size,
    outlines,
    paint_numbers,
    shade,
)
from .placement import rects_holding
from .scene import Scene

SUM_HEIGHT = 34
"""Pixels that are kept free under the boxes, for the sum of the cell that is pointed at."""
_SUM_TEXT = 12


def _paint_grids(painter: QPainter, scene: Scene, rects: Floats, values: Floats, levels: Floats) -> None:
    """Shade a grid in each of `rects`, and print `values` (grids, rows, columns) where they fit."""
    _, rows, columns = values.shape
    width, height = rects[0, 2] / columns, rects[0, 3] / rows
    # A kernel that was typed often has small whole numbers, which need little room.
    is_short = not ((values > np.floor(values)) | (abs(values) > 9)).any()
    size = number_size(scene, width, height, 1.4 if is_short else 2.6)
    draw_sheet(painter, scene, rects, shade(levels.reshape(-1, columns), pale=size > 0))
    if min(width, height) >= MIN_OUTLINED:
        cells = np.vstack([pixel_cells(rect, rows, columns) for rect in rects])
        shown = scene.in_view(cells) & ~np.isnan(values.ravel())
        draw_fine_lines(painter, scene, outlines(cells[shown]), theme.colors.border)
        paint_numbers(painter, cells[shown], values.ravel()[shown], size)
    draw_fine_lines(painter, scene, outlines(rects), theme.colors.faint)


def paint_maps(painter: QPainter, scene: Scene, box: NodeBox) -> None:
    values = scene.values[box.nodes].reshape(len(box.panels), *box.members[0].shape)
    levels = layer_levels(scene.network, box.nodes, scene.values)
    _paint_grids(painter, scene, scene.on_screen(box.panels), values, levels)
    if len(box.kernels):
        weights = np.where(box.kernel_edges < 0, np.nan, scene.network.weights[box.kernel_edges])
        largest = np.nanmax(abs(weights), axis=(1, 2), keepdims=True, initial=1e-300)
        _paint_grids(painter, scene, scene.on_screen(box.kernels), weights, np.nan_to_num(weights / largest))


def cell_in_focus(scene: Scene) -> int | None:
    """Find the neuron of a convolution or a pooling that is pointed at, or else selected alone."""
    node = scene.hovered_node
    if node is None and scene.hovered_edge is None and len(scene.selected_nodes) == 1:
        node = int(scene.selected_nodes[0])
    return node if node is not None and map_cell(scene.network, node) else None


def paint_patch(painter: QPainter, scene: Scene, node: int) -> None:
    """Light what `node` reads in each channel, and its kernel, and lead from the patch to the node."""
    colors, target, cell = theme.colors, QRectF(*scene.cells[node].tolist()), map_cell(scene.network, node)
    assert cell
    patches = [
        bounds(scene.cells[scene.network.sources[each[each >= 0]]]) for each in cell.edges if each.max() >= 0
    ]
    patches = np.unique(patches, axis=0).tolist()  # the channels of a colour picture share their cells
    painter.setPen(pen(tint(colors.ink, 0.55 / max(len(patches), 1) ** 0.5)))
    for patch in (QRectF(*each) for each in patches):
        painter.drawLine(QLineF(patch.topRight(), target.topLeft()))
        painter.drawLine(QLineF(patch.bottomRight(), target.bottomLeft()))
    if (number := scene.drawing.box_of[node]) >= 0 and len(kernels := scene.drawing.boxes[number].kernels):
        set_style(painter, pen(colors.spotlight, 3))
        painter.drawRect(scene.rect(kernels[cell.map]).adjusted(-1, -1, 1, 1))
    for stroke, fill in ((pen(colors.spotlight, 4), tint(colors.spotlight, 0.2)), (pen(colors.ink), None)):
        set_style(painter, stroke, fill)
        for patch in patches:
            painter.drawRect(QRectF(*patch))


def sum_text(network: Network, node: int, trace: Trace, terms: int) -> str:
    """Write a cell's sum and value in numbers, with at most this many `terms`."""
    neuron, total = network.nodes[node], rounded_sum(network, node, float(trace.sums[node]), 3)
    text = f"{neuron.name}:  {sum_in_numbers(network, node, trace.values, terms)} = {total}"
    applied = f"{neuron.activation}({total}) = {short(float(trace.values[node]))}".replace(" ", "\xa0")
    return text.replace(" × ", "×") + f",  and\xa0{applied}" * (neuron.activation != "linear")


def paint_sum(painter: QPainter, scene: Scene, node: int, trace: Trace) -> None:
    """Write the sum of a cell along the bottom of the canvas, with as many terms as fit on two lines."""
    strip = QRectF(0, scene.height - SUM_HEIGHT, scene.width, SUM_HEIGHT)
    texts = (sum_text(scene.network, node, trace, terms) for terms in (25, 12, 9, 6, 4, 2))
    room = 2 * (scene.width - 70)  # each line may end a term early
    text = next((text for text in texts if text_width(text, _SUM_TEXT) < room), "")
    painter.fillRect(strip, QColor(theme.colors.chrome))
    painter.setFont(font(_SUM_TEXT))
    painter.setPen(QColor(theme.colors.ink))
    flags = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap)
    painter.drawText(strip.adjusted(8, 0, -8, 0), flags, text)


def kernel_edge_at(scene: Scene, box: NodeBox, point: QPointF) -> int | None:
    """Find an edge that has the kernel's weight which is drawn at `point`."""
    rects = scene.on_screen(box.kernels)
    for number in rects_holding(rects, point).tolist():
        shares = (point.toTuple() - rects[number, :2]) / rects[number, 2:]
        row, column = (shares[::-1] * box.kernel_edges.shape[1:]).astype(int)
        return edge if (edge := int(box.kernel_edges[number, row, column])) >= 0 else None
    return None


def kernel_cell(scene: Scene, edge: int) -> QRectF | None:
    """Find where the weight of `edge` is drawn, if that is in a kernel."""
    found, number = kernel_weight(scene.network, edge), scene.drawing.box_of[scene.network.targets[edge]]
    if not found or number < 0 or not len((box := scene.drawing.boxes[number]).kernels):
        return None
    sheets = box.kernel_edges
    sheet, place = divmod(int((sheets == found[0].kernel_edges.flat[found[1]]).argmax()), sheets[0].size)
    return scene.rect(pixel_cells(box.kernels[sheet], *sheets.shape[1:])[place])
