"""What is under the pointer."""

from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...core.arrays import Floats, Ints, indices
from ...core.network.members import Side
from ..widgets.painting import distances
from .feature_maps import kernel_edge_at
from .part_picking import part_under, port_near, with_whole_boxes
from .placement import rects_holding
from .scene import MAP_ZOOM, PORT, TEXT_ZOOM, Scene

HitPart = Literal["port", "value", "body", "name", "bias", "weight", "edge", "cell", "box"]
_PORT_REACH = 20


class Hit(NamedTuple):
    part: HitPart
    at: int
    """The index of the node, of the edge, or of the box."""

    @property
    def on_edge(self) -> bool:
        return self.part in ("weight", "edge")

    def selection(self, scene: Scene) -> tuple[list[int], list[int]]:
        """List the nodes and the edges that a click here selects."""
        if self.part == "box":
            box = scene.drawing.boxes[self.at]
            return (box.nodes if len(box.nodes) else box.members[0]).tolist(), []
        return ([], [self.at]) if self.on_edge else ([self.at], [])


def _gaps(scene: Scene, point: QPointF) -> Floats:
    """Measure how far each node is from `point`. One in a box is out of reach."""
    return np.where(scene.drawing.is_loose, np.hypot(*(scene.points - point.toTuple()).T), np.inf)


def _box_hit(scene: Scene, point: QPointF) -> Hit | None:
    if scene.network.structure.has_parts:
        if (port := port_near(scene, point)) is not None:
            return Hit("port", port)
        return None if (number := part_under(scene, point)) is None else Hit("box", number)
    for number, box in reversed(list(enumerate(scene.drawing.boxes))):
        if not scene.rect(box.rect).adjusted(-3, -3, 3, 3).contains(point):
            continue
        if len(cells := rects_holding(scene.on_screen(box.cells), point)):
            return Hit("cell", int(box.nodes[cells[0]]))
        if (edge := kernel_edge_at(scene, box, point)) is not None:
            return Hit("weight", edge)
        if box.labels and len(rows := rects_holding(scene.on_screen(box.panels), point)):
            nodes = box.members[rows[0]]
            return Hit("cell", int(nodes[scene.values[nodes].argmax()]))
        return Hit("box", number)
    return None


def node_at(scene: Scene, point: QPointF, slack: float = 3.0, side: Side = "in") -> int | None:
    """Find the node at `point`. On a closed part, that is its nearest port on one `side`."""
    if scene.network.structure.has_parts and (port := port_near(scene, point, side)) is not None:
        return port
    if (hit := _box_hit(scene, point)) and hit.part == "cell":
        return hit.at
    gaps = _gaps(scene, point)
    inside = np.flatnonzero(gaps < scene.radii * 1.08 + slack)
    return int(inside[gaps[inside].argmin()]) if len(inside) else None


def hit_at(scene: Scene, point: QPointF) -> Hit | None:
    if hit := _box_hit(scene, point):
        return hit
    gaps = _gaps(scene, point)
    near = np.flatnonzero(gaps < 220 * scene.zoom + _PORT_REACH)
    near = near[np.argsort(gaps[near])][:6].tolist() if scene.zoom >= MAP_ZOOM else []
    for node in near:
        x, y = scene.port(node)
        if np.hypot(point.x() - x, point.y() - y) <= max(PORT * scene.zoom * 2.4, 5):
            return Hit("port", node)
        if (tag := scene.bias_tag(node)) and tag[1].contains(point):
            return Hit("bias", node)
    if (node := node_at(scene, point)) is not None:
        return Hit("value" if gaps[node] < 18 * scene.zoom and scene.zoom >= TEXT_ZOOM else "body", node)
    for edge, (_, rect) in reversed(scene.weight_labels.items()):
        if rect.contains(point):
            return Hit("weight", edge)
    for node in near:  # a press that only just misses a port must not change the weight of an edge there
        if np.hypot(*np.subtract(point.toTuple(), scene.port(node))) <= _PORT_REACH:
            return Hit("port", node)
        if scene.zoom >= TEXT_ZOOM and scene.caption(node)[1].contains(point):
            return Hit("name", node)
    return _edge_at(scene, point)


def _edge_at(scene: Scene, point: QPointF) -> Hit | None:
    edges = scene.visible_edges
    # Among so many edges, every point is on some edge, and a rubber band could never start.
    if len(edges) > 2_000:
        edges = scene.focus_edges[:2_000]
    gaps = distances(np.array(point.x()), np.array(point.y()), scene.centre_lines(edges))
    return Hit("edge", int(edges[gaps.argmin()])) if len(edges) and gaps.min() < 6 else None


def inside_band(scene: Scene, rect: QRectF) -> tuple[Ints, Ints]:
    """Find the nodes in a rubber band and the edges between them, or else the weights in it."""
    x, y = scene.points.T
    inside = (x >= rect.left()) & (x <= rect.right()) & (y >= rect.top()) & (y <= rect.bottom())
    if scene.network.structure.has_parts:
        inside = with_whole_boxes(scene, inside, rect)
    if inside.any():
        edges = np.flatnonzero(inside[scene.network.sources] & inside[scene.network.targets])
    else:
        edges = sorted(
            edge for edge, (_, label) in scene.weight_labels.items() if rect.contains(label.center())
        )
    return np.flatnonzero(inside), indices(edges)
