"""Drawing a network that has parts: a box with ports for each closed use, and a frame for each open one."""

import numpy as np

from ..arrays import Floats, Ints, indices
from ..network import Network
from ..network.members import UsePath
from ..network.parts.geometry import PORT_ROW, TITLE_HEIGHT, outline, shown_uses
from ..network.parts.uses import nodes_in, ports, use_at
from .drawing import Drawing, NodeBox, centres

PORT_SIZE = 20.0


def draw_parts(network: Network) -> Drawing:
    boxes = tuple(_box(network, path) for path in shown_uses(network))
    return Drawing(network.structure, network.positions, boxes)


def _box(network: Network, path: UsePath) -> NodeBox:
    """Make the box of a use. Its one panel is the title bar, which stands for all of its nodes."""
    (low, high), nodes, use = outline(network, path), nodes_in(network, path), use_at(network, path)
    rect = np.concatenate([low, high - low])
    bar = np.array([[*rect[:3], TITLE_HEIGHT]])
    if use.open:
        return NodeBox("frame", path, rect, indices([]), bar[:0], use.part, panels=bar, members=(nodes,))
    cells = np.tile([*centres(rect), 0, 0], (len(nodes), 1))
    sides = indices(ports(network, path, "in")), indices(ports(network, path, "out"))
    for side, x in zip(sides, (low[0], high[0]), strict=True):
        cells[np.searchsorted(nodes, side)] = _port_cells(side, x, low[1] + TITLE_HEIGHT + 5)
    return NodeBox("part", path, rect, nodes, cells, use.part, np.concatenate(sides), bar, (nodes,))


def _port_cells(side: Ints, x: float, top: float) -> Floats:
    cells = np.full((len(side), 4), PORT_SIZE)
    cells[:, 0], cells[:, 1] = (
        x - PORT_SIZE / 2,
        top + (np.arange(len(side)) + 0.5) * PORT_ROW - PORT_SIZE / 2,
    )
    return cells
