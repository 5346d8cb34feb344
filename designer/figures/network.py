"""The network as a figure, with tight margins and its maps as vector shapes."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath

from ..canvas.boxes import paint_bands, paint_boxes
from ..canvas.camera import Camera
from ..canvas.edge_layer import paint_visible_edges
from ..canvas.edges import paint_weights
from ..canvas.maps import map_levels
from ..canvas.nodes import paint_nodes
from ..canvas.scene import TEXT_ZOOM, Scene
from ..canvas.viewport import winners
from ..document.session import Session
from ..widgets.contours import fill_shades
from .output import Figure

_LONGEST = 3000
_BOX_ZOOM = 1.25
_MARGIN = 8
_MAP_SIDE = 96
_MAX_MAPS = 200


def _framed(session: Session) -> Scene:
    network, drawing = session.network, session.folds.drawing
    extent = float(np.ptp(drawing.positions, axis=0).max()) if network.nodes else 0
    camera = Camera(
        min(_BOX_ZOOM / drawing.unit if drawing.automatic else 1.0, _LONGEST / max(extent, 1)), 0, 0
    )
    scene = Scene(network, drawing, camera, 0, 0, session.live.values, figure=True, winners=winners(session))
    bounds = QRectF()
    if drawing.boxes:
        bounds = scene.rect(drawing.extent) + QMarginsF(2, 2, 2, 2) * scene.box_text
    for index in np.flatnonzero(drawing.is_loose).tolist():
        node = network.nodes[index]
        room = 30 * camera.zoom if node.scaling or node.bias is not None else 0
        across = 50 * camera.zoom if node.scaling else 0
        bounds |= scene.body(index).adjusted(-across, 0, across, room + across / 4)
        if camera.zoom >= TEXT_ZOOM:
            bounds |= scene.caption(index)[1]
    # A sliver would need a vast picture to reach the least size on its shorter side.
    least = max(bounds.width() / 10, bounds.height() / 10, 100)
    width, height = (math.ceil(max(side, least)) + 2 * _MARGIN for side in (bounds.width(), bounds.height()))
    camera = camera.panned(width / 2 - bounds.center().x(), height / 2 - bounds.center().y())
    return replace(scene, camera=camera, width=width, height=height)


def network_figure(session: Session) -> Figure:
    scene, plane, network = _framed(session), session.live.plane, session.network
    nodes, maps = np.setdiff1d(scene.mapped_nodes, network.structure.bias_nodes), {}
    if plane and 0 < len(nodes) <= _MAX_MAPS:
        levels = map_levels(network, plane, session.live.shading, nodes, _MAP_SIDE)
        maps = dict(zip(nodes.tolist(), levels, strict=True))

    def draw_map(painter: QPainter, node: int, rect: QRectF) -> None:
        if node in maps:
            outline, rounding = QPainterPath(), 100 if network.nodes[node].is_neuron else 26
            outline.addRoundedRect(rect, rounding, rounding, Qt.SizeMode.RelativeSize)
            painter.save()
            painter.setClipPath(outline)
            fill_shades(painter, maps[node], rect)
            painter.restore()

    def paint(painter: QPainter) -> None:
        paint_bands(painter, scene)
        paint_visible_edges(painter, scene)
        paint_boxes(painter, scene, draw_map)
        paint_nodes(painter, scene, draw_map)
        paint_weights(painter, scene)

    return Figure(QSize(int(scene.width), int(scene.height)), paint)
