"""The network as a figure, with tight margins and its maps as vector shapes."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath

from ..canvas.boxes import paint_bands, paint_boxes
from ..canvas.camera import Camera
from ..canvas.edge_layer import MAX_EDGES_PER_FRAME, left_out, paint_visible_edges
from ..canvas.edges import paint_weights
from ..canvas.maps import NodeMaps, is_round, map_levels
from ..canvas.nodes import paint_nodes
from ..canvas.overlays import paint_note
from ..canvas.scene import TEXT_ZOOM, Scene
from ..canvas.viewport import winners
from ..document.session import Session
from ..widgets.contours import fill_shades
from .output import Figure

_LONGEST, _LONGEST_CROWD = 3000, 1300
_BOX_ZOOM = 1.25
_MARGIN = 8
_MAP_SIDE = 96
_MAX_SHAPED_MAPS, _MAX_MAPS = 32, 200
"""More maps than the first are slow to trace as shapes, so they are small pictures, as on the canvas."""


def _framed(session: Session) -> Scene:
    network, drawing = session.network, session.folds.drawing
    extent = float(np.ptp(drawing.positions, axis=0).max()) if network.nodes else 0
    zoom = _BOX_ZOOM / drawing.unit if drawing.automatic else 1.0
    # A crowd of nodes gains nothing from a vast picture, which would be slow to paint.
    longest = _LONGEST if len(drawing.lines[0]) <= MAX_EDGES_PER_FRAME else _LONGEST_CROWD
    camera = Camera(min(zoom, longest / max(extent, 1)), 0, 0)
    scene = Scene(
        network,
        drawing,
        camera,
        0,
        0,
        session.live.values,
        figure=True,
        winners=winners(session),
        reader=session.live.picture_reader,
    )
    bounds = QRectF()
    if drawing.boxes:
        bounds = scene.rect(drawing.extent) + QMarginsF(1, 3, 1, 2) * scene.box_text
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
    pictures = NodeMaps()
    if _MAX_SHAPED_MAPS < len(nodes) <= _MAX_MAPS:
        pictures.prepare(network, plane, session.live.shading, nodes, _MAP_SIDE, rough=False)
    elif plane and 0 < len(nodes) <= _MAX_SHAPED_MAPS:
        levels = map_levels(network, plane, session.live.shading, nodes, _MAP_SIDE)
        maps = dict(zip(nodes.tolist(), levels, strict=True))

    def draw_map(painter: QPainter, node: int, rect: QRectF) -> None:
        pictures.draw(painter, node, rect)
        if node in maps:
            outline, rounding = QPainterPath(), 100 if is_round(network.nodes[node]) else 26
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
        if note := left_out(scene):
            paint_note(painter, scene, note, QPointF(scene.width / 2, scene.height))

    return Figure(QSize(int(scene.width), int(scene.height)), paint)
