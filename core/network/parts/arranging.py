"""Tidying a network that has parts, each of which counts as one thing."""

from functools import partial
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ...arrays import Floats, Ints, grouped
from ..members import UsePath
from ..model import Network
from .geometry import NODE_ROOM, middle, outline, port_spots
from .uses import children, nodes_in, port_of, use_at

_COLUMN_GAP, _ROW_GAP = 150.0, 20.0
_BOX_ROOM = np.array([0.0, 100.0])
"""For the name under a box, and the name of a node below that."""
_FEW_NODES, _MAX_ITEMS_TO_UNTANGLE, _MAX_EDGES_TO_UNTANGLE = 8, 24, 100
_NODE_SIZE = np.array([NODE_ROOM, 2 * NODE_ROOM - _ROW_GAP])


def tidy_parts(network: Network, path: UsePath = ()) -> Network:
    """Put nodes and parts in columns by depth, also inside each open part.

    An input stands just before what reads it, and an output just after what feeds it. So a chain of parts,
    such as an adder, runs from left to right with its inputs above and its outputs below.
    """
    boxes = children(network, path)
    for box in boxes:
        if use_at(network, box).open:
            network = tidy_parts(network, box)
    # An item is a part or a node beside the parts. It goes by the index of its first node.
    item = np.full(len(network.nodes), -1)
    item[nodes_in(network, path)] = nodes_in(network, path)
    centres, sizes = network.positions.copy(), np.tile(_NODE_SIZE, (len(item), 1))
    if not boxes and len(nodes_in(network, path)) <= _FEW_NODES:
        sizes[:, 1] *= 2  # so that edges which skip a column pass its neurons
    for box in boxes:
        nodes, corners = nodes_in(network, box), outline(network, box)
        item[nodes] = nodes[0]
        centres[nodes] = middle(corners)
        sizes[nodes] = corners[1] - corners[0] + _BOX_ROOM
    items, is_box = np.unique(item[item >= 0]), np.bincount(item[item >= 0], minlength=len(item)) > 1
    sources, targets = item[network.sources], item[network.targets]
    between = (sources >= 0) & (targets >= 0) & (sources != targets)
    links = np.divmod(np.unique(sources[between] * len(item) + targets[between]), len(item))
    columns, bands = _columns_and_bands(network, items, is_box, *links)

    spots, x = np.zeros_like(centres), 0.0
    for column in grouped(items, columns).values():
        width = sizes[column, 0].max()
        spots[column] = _stacked(column, bands[column], sizes, centres[:, 1], bool(path))
        spots[column, 0] += x + width / 2
        x += width + _COLUMN_GAP * (1 if boxes else 1.7)
    if len(items) <= _MAX_ITEMS_TO_UNTANGLE:
        anchors = network.positions.copy()
        for box in [box for box in boxes if not use_at(network, box).open]:
            box_ports, anchors_there = port_spots(network, box)
            anchors[box_ports] = anchors_there
        ends = np.column_stack([network.sources, network.targets])[between][:_MAX_EDGES_TO_UNTANGLE]
        halves = np.where(is_box[:, None], (sizes - _BOX_ROOM) / 2 + (0, 30), _NODE_SIZE[0] * 0.7)
        _clear_edges(
            spots, list(grouped(items, columns).values()), item[ends], (anchors - centres)[ends], halves
        )
    moved = nodes_in(network, path)
    positions = network.positions.copy()
    positions[moved] += spots[item[moved]] - centres[moved]
    return network.with_positions(positions)


def _clear_edges(spots: Floats, columns: list[Ints], ends: Ints, offsets: Floats, halves: Floats) -> None:
    """Shift columns up or down, by as little as leaves the fewest edges running behind a box or a node.

    An edge's `ends` are items, and `offsets` lead from their middles to the nodes that it joins.
    """
    items = np.concatenate(columns)
    others = (items != ends[:, :1]) & (items != ends[:, 1:])
    along = np.linspace(0, 1, 24)[:, None, None]

    def crossings(column: int, shift: float) -> int:
        tried = spots.copy()
        tried[columns[column], 1] += shift
        starts, stops = (tried[ends] + offsets).transpose(1, 0, 2)
        gaps = abs((starts + along * (stops - starts))[:, :, None] - tried[items])
        return int(((gaps < halves[items]).all(axis=3).any(axis=0) & others).sum())

    for column in range(len(columns)):
        if not crossings(column, 0):
            return
        shift = min((0, -80, 80, -160, 160), key=partial(crossings, column))
        spots[columns[column], 1] += shift


def _columns_and_bands(
    network: Network, items: Ints, is_box: np.ndarray, sources: Ints, targets: Ints
) -> tuple[Ints, Ints]:
    """Give each item its column, and its band in that: −1 above the middle, 0 in it, 1 below."""
    reads: dict[int, set[int]] = {item: set() for item in items.tolist()}
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        reads[target].add(source)
    columns, bands = np.zeros((2, len(network.nodes)), np.intp)
    for item in _in_order(reads):
        first = int(is_box[item] or (network.nodes[item].is_neuron and port_of(network.nodes[item]) != "in"))
        columns[item] = max((columns[source] + 1 for source in reads[item]), default=first)
    for item in items[~is_box[items]].tolist():
        node, fed = network.nodes[item], targets[sources == item]
        if port_of(node) == "in":
            bands[item] = -1  # all in the first column, so that they keep their order
        elif not node.is_neuron:
            bands[item] = 1 if node.kind == "bias" else -1
            columns[item] = max(columns[fed].min() - 1, 0) if len(fed) else 0
        elif not len(fed) and (node.kind == "output" or port_of(node) == "out"):
            bands[item] = 1
            columns[item] = columns[item] if reads[item] else columns.max()
    return columns, bands


def _in_order(reads: dict[int, set[int]]) -> list[int]:
    """Sort items after what they read. Two parts can feed each other, and then one link is dropped."""
    while True:
        try:
            return list(TopologicalSorter(reads).static_order())
        except CycleError as error:
            source, target = error.args[1][-2:]
            reads[target].remove(source)


def _stacked(column: Ints, bands: Ints, sizes: Floats, heights: Floats, by_height: bool) -> Floats:
    """Stack a column's items about the origin. Inside a part they keep their order, which is the ports'."""
    order = np.lexsort((heights[column] if by_height else column, bands))
    tall = sizes[column[order], 1] + _ROW_GAP
    y = np.cumsum(tall) - tall / 2
    central = bands[order] == 0 if (bands == 0).any() else np.ones(len(column), bool)
    y -= ((y - tall / 2)[central].min() + (y + tall / 2)[central].max()) / 2
    spots = np.zeros((len(column), 2))
    spots[order, 1] = y
    # Inputs lean towards what they feed, and outputs towards what feeds them, so no wire crosses a box.
    spots[:, 0] = -bands * (sizes[column, 0].max() - sizes[column, 0]) / 2
    return spots
