"""Drawing a network that has parts: a box with ports for each closed use, and a frame for each open one."""

import numpy as np

from ..arrays import indices
from ..network import Network
from ..network.members import UsePath
from ..network.parts.geometry import TITLE_HEIGHT, outline, port_spots, shown_uses
from ..network.parts.uses import nodes_in, use_at
from .drawing import Drawing, NodeBox, centres

PORT_SIZE = 20.0
_UNIT = 3.0


def draw_parts(network: Network) -> Drawing:
    boxes = tuple(_box(network, path) for path in shown_uses(network))
    return Drawing(network.structure, network.positions, boxes, unit=_UNIT)


def _box(network: Network, path: UsePath) -> NodeBox:
    """Make the box of a use. Its one panel is the title bar, which stands for all of its nodes."""
    (low, high), nodes, use = outline(network, path), nodes_in(network, path), use_at(network, path)
    rect = np.concatenate([low, high - low])
    bar = np.array([[*rect[:3], TITLE_HEIGHT]])
    if use.open:
        return NodeBox("frame", path, rect, indices([]), bar[:0], use.part, panels=bar, members=(nodes,))
    cells = np.tile([*centres(rect), 0, 0], (len(nodes), 1))
    ports, spots = port_spots(network, path)
    cells[np.searchsorted(nodes, ports)] = np.hstack([spots - PORT_SIZE / 2, np.full_like(spots, PORT_SIZE)])
    return NodeBox("part", path, rect, nodes, cells, use.part, ports, bar, (nodes,))
