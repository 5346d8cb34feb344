"""Which parts and ports the pointer and the keys reach. A closed part is reached as a whole, or by a port."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...core.arrays import Bools, Ints
from ...core.geometry.drawing import Drawing
from ...core.network.members import Side
from ...core.network.parts.uses import port_of
from .scene import Scene

_REACH = 9


def port_near(scene: Scene, point: QPointF, side: Side | None = None) -> int | None:
    """Find the port under `point`. For the end of a wire, that is a box's nearest one on `side`."""
    for box in scene.visible_boxes:
        ports = [port for port in box.ports.tolist() if side in (None, port_of(scene.network.nodes[port]))]
        if ports:
            gaps = np.hypot(*(scene.points[ports] - point.toTuple()).T)
            on_box = side and scene.rect(box.rect).adjusted(-_REACH, 0, _REACH, 0).contains(point)
            if on_box or gaps.min() <= max(_REACH, 1.6 * scene.radii[ports[0]]):
                return ports[gaps.argmin()]
    return None


def part_under(scene: Scene, point: QPointF) -> int | None:
    """Find the box under `point`, or the frame whose title bar is there."""
    for number, box in reversed(list(enumerate(scene.drawing.boxes))):
        if scene.rect(box.rect if len(box.nodes) else box.panels[0]).contains(point):
            return number
    return None


def with_whole_boxes(scene: Scene, inside: Bools, band: QRectF) -> Bools:
    """Mark all nodes of a closed part whose middle is in a rubber band, or else none."""
    for box in scene.drawing.boxes:
        inside[box.nodes] = band.contains(scene.rect(box.rect).center())
    return inside


def wired_ends(scene: Scene, nodes: Ints, side: Side) -> Ints:
    """Leave out the nodes of closed parts, except for their ports on one side."""
    ports = [port for box in scene.drawing.boxes for port in box.ports.tolist()]
    ports = [port for port in ports if port_of(scene.network.nodes[port]) == side]
    return nodes[scene.drawing.is_loose[nodes] | np.isin(nodes, ports)]


def tab_stops(drawing: Drawing) -> list[tuple[list[int], list[int]]]:
    """List the nodes and edges that Tab selects in turn: each part and its ports, and all else that shows."""
    stops = [[node] for node in np.flatnonzero(drawing.is_loose).tolist()]
    for box in drawing.boxes:
        stops += [box.members[0].tolist(), *([port] for port in box.ports.tolist())]
    return [(nodes, []) for nodes in stops] + [([], [edge]) for edge in drawing.lines[0].tolist()]
