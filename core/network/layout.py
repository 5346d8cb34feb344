"""Where nodes stand: laying out by depth, aligning and snapping. Units are pixels at full zoom."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, grouped, indices
from .edits import move
from .model import Network
from .node import Kind, Node
from .parts.arranging import tidy_parts
from .parts.geometry import covered_spots, middle
from .parts.uses import nodes_in, whole_uses

GRID = 20.0
RADIUS = 48.0
"""The radius of a neuron."""
ROW = 160.0
"""Room for a node, its name and its tags."""
_ROOMY_ROW = 240.0
COLUMN = 320.0
_LETTER_WIDTH = 10.0
_MAX_NAME_LETTERS = 32
"""The canvas cuts a longer name short, so it needs no more room."""
_MAX_NODES_TO_UNTANGLE = 60
_MAX_ROWS_TO_FILL, _ASPECT = 32, 1.7


def tidy(network: Network) -> Network:
    """Put the nodes in columns by depth, in their order, with each bias node below what it feeds."""
    structure = network.structure
    if not structure.size:
        return network
    if structure.has_parts:
        return tidy_parts(network)
    column = structure.depths.copy()
    last = np.setdiff1d(structure.outputs, network.sources)
    column[last] = max(np.delete(column, last).max(initial=0) + 1, column.max())
    columns = list(grouped(np.flatnonzero(~structure.is_bias), column).values())

    tallest = max(map(len, columns), default=1)
    row = _ROOMY_ROW if tallest <= 3 else ROW
    longest = max(min(len(node.name), _MAX_NAME_LETTERS) + len(node.activation) + 5 for node in network.nodes)
    # Tall networks spread out, so that their edges do not all run upright.
    width = max(COLUMN, longest * _LETTER_WIDTH, tallest * row * 1.1 / max(len(columns), 3))
    if 3 < tallest <= _MAX_ROWS_TO_FILL:  # the drawing then has the shape of the canvas, and fills it
        width = max(width, tallest * ROW * _ASPECT / max(len(columns) - 1, 2))
    positions = np.zeros((structure.size, 2))
    positions[:, 0] = column * _snap(width)
    for nodes in columns:
        gap = max(row, _snap(tallest * row / 2 / len(nodes) / 2) * 2)
        positions[nodes, 1] = (np.arange(len(nodes)) - (len(nodes) - 1) / 2) * gap
    if structure.size <= _MAX_NODES_TO_UNTANGLE:
        _clear_skip_edges(network, positions, columns)

    floor = positions[:, 1].max() + ROW + GRID
    stacked: dict[int, int] = {}
    for node in structure.bias_nodes.tolist():
        fed = column[network.targets[network.sources == node]]
        first = int(fed.min()) if len(fed) else 1
        stacked[first] = stacked.get(first, -1) + 1
        positions[node] = (first - 0.7) * _snap(width), floor + stacked[first] * ROW
    return network.with_positions(_snap(positions))


def keep_tidy(old: Network, new: Network) -> Network:
    """Tidy `new` if `old` was tidy, however far apart its columns. A user's own arrangement stays."""
    (x, y), (tidy_x, tidy_y) = old.positions.T, tidy(old).positions.T
    columns, tidy_columns = (np.unique(each, return_inverse=True)[1] for each in (x, tidy_x))
    return tidy(new) if np.array_equal(y, tidy_y) and np.array_equal(columns, tidy_columns) else new


def _clear_skip_edges(network: Network, positions: Floats, columns: list[Ints]) -> None:
    """Shift columns up or down, by as little as leaves the fewest edges running through nodes."""
    real = ~network.structure.is_bias[network.sources]
    sources, targets = network.sources[real], network.targets[real]
    placed = ~network.structure.is_bias

    def collisions() -> int:
        start, end, (x, y) = positions[sources, :, None], positions[targets, :, None], positions[placed].T
        along = (x - start[:, 0]) / (end[:, 0] - start[:, 0])
        gap = abs(start[:, 1] + along * (end[:, 1] - start[:, 1]) - y)
        return int(((along > 0) & (along < 1) & (gap < RADIUS + GRID / 2)).sum())

    for nodes in columns[1:-1]:
        if not collisions():
            return
        home, tried = positions[nodes, 1], {}
        for shift in (0, -80, 80, -160, 160, -240, 240):
            positions[nodes, 1] = home + shift
            tried[shift] = collisions()
        positions[nodes, 1] = home + min(tried, key=tried.__getitem__)


def _snap(values: ArrayLike) -> Floats:
    return np.round(np.asarray(values) / GRID) * GRID + 0.0


def snapped(point: ArrayLike) -> tuple[float, float]:
    x, y = _snap(point).tolist()
    return x, y


def snap(network: Network, nodes: ArrayLike) -> Network:
    if whole_uses(network, nodes):
        return _moving_whole_parts(network, indices(nodes), snap)
    return move(network, nodes, _snap(network.positions[indices(nodes)]))


def _moving_whole_parts(
    network: Network, nodes: Ints, arrange: Callable[[Network, Ints], Network]
) -> Network:
    """Arrange `nodes`, where each whole part among them moves as one large node."""
    groups = [nodes_in(network, path) for path in whole_uses(network, nodes)]
    groups += list(np.setdiff1d(nodes, np.concatenate(groups))[:, None])
    # At half the size, the room that a node gets is enough for a box.
    halves = [middle(network.positions[group]) / 2 for group in groups]
    marks = Network.of(Node(str(n), "hidden", position=(x, y)) for n, (x, y) in enumerate(halves))
    shifts = 2 * (arrange(marks, np.arange(len(groups))).positions - marks.positions)
    nodes = np.concatenate(groups)
    return move(network, nodes, network.positions[nodes] + shifts.repeat([*map(len, groups)], axis=0))


def align(network: Network, nodes: ArrayLike, axis: int) -> Network:
    """Line `nodes` up in a column (`axis` 0) or a row (1), evenly spaced and in their present order."""
    nodes, along = indices(nodes), 1 - axis
    if whole_uses(network, nodes):
        return _moving_whole_parts(network, nodes, partial(align, axis=axis))
    nodes = nodes[np.argsort(network.positions[nodes, along], kind="stable")]
    positions = network.positions[nodes]
    middle = (positions.min(axis=0) + positions.max(axis=0)) / 2
    gap = max(ROW, np.ptp(positions[:, along]) / max(len(nodes) - 1, 1))
    positions[:, axis] = _snap(middle[axis])
    positions[:, along] = middle[along] + (np.arange(len(nodes)) - (len(nodes) - 1) / 2) * gap
    return move(network, nodes, positions)


def free_spot(taken: Floats, wanted: ArrayLike) -> tuple[float, float]:
    """Find the first grid point, from `wanted` downwards, that is not too near any of `taken`."""
    x, y = snapped(wanted)
    near = taken[abs(taken[:, 0] - x) < ROW * 0.75, 1]
    for other in np.sort(near).tolist():
        if abs(other - y) < ROW * 0.75:
            y = float(_snap(other + ROW + GRID * 2))
    return x, y


def default_spot(network: Network, kind: Kind) -> tuple[float, float]:
    """Choose where a new node goes when nobody points: below the last of its kind, or in a new column."""
    same_kind = [node.position for node in network.nodes if node.kind == kind]
    if same_kind:
        wanted = np.add(same_kind[-1], (COLUMN, 0) if kind == "bias" else (0, _ROOMY_ROW))
    else:
        corner = network.positions.min(axis=0) if network.nodes else np.array([0, -_ROOMY_ROW / 2])
        column, row = {"input": (0, 0), "hidden": (1, 0), "output": (2, 0.5), "bias": (0.3, 1.75)}[kind]
        wanted = corner + np.array([column * COLUMN, row * _ROOMY_ROW])
    return free_spot(network.positions, wanted)


def shift_clear_of(network: Network, part: Network, wanted: Floats) -> Floats:
    """Return the shift `wanted` for `part`, or one that puts it below `network` if the two would overlap."""
    ours, theirs, room = covered_spots(network), covered_spots(part) + wanted, ROW * 0.75
    low, high = theirs.min(axis=0) - room, theirs.max(axis=0) + room
    between = ours[(ours[:, 0] > low[0]) & (ours[:, 0] < high[0]), 1]
    if not ((between > low[1]) & (between < high[1])).any():
        return wanted
    return wanted + _snap((0, between.max() - theirs[:, 1].min() + ROW + 2 * GRID))
