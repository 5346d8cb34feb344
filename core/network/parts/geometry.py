"""Where parts stand. A closed part is its own drawing, shrunk about its middle and hidden by a box."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, indices
from ..members import Use, UsePath
from ..model import Network
from .uses import chain_to, children, member_of, nodes_in, ports, use_at, uses_by_part

SHRINK = 64.0
"""A power of two, so that closing and opening a part changes no position."""
BOX_WIDTH, TITLE_HEIGHT, PORT_ROW = 260.0, 60.0, 50.0
NODE_ROOM = 80.0
"""From a node's centre to the end of its name and its tags."""
_FRAME_MARGIN = 20.0


def scale_in(uses: Iterable[Use]) -> float:
    """Tell by how much the drawing inside all of `uses` is scaled."""
    return SHRINK ** -sum(not use.open for use in uses)


def middle(points: ArrayLike) -> Floats:
    return (np.min(points, axis=0) + np.max(points, axis=0)) / 2


def shown_uses(network: Network) -> list[UsePath]:
    """List the uses that no closed one hides, each before those inside it."""
    paths = network.structure.part_uses
    return [path for path in paths if all(use.open for use in chain_to(network, path)[:-1])]


def outline(network: Network, path: UsePath) -> Floats:
    """Find the top left and bottom right corners of a closed use's box, or of an open one's frame."""
    nodes = nodes_in(network, path)
    if not use_at(network, path).open:
        rows = max(len(ports(network, path, "in")), len(ports(network, path, "out")), 1)
        half = np.array([BOX_WIDTH, TITLE_HEIGHT + rows * PORT_ROW + 10]) / 2
        centre = middle(network.positions[nodes])
        return np.array([centre - half, centre + half])
    points = network.positions[nodes]
    inner = [outline(network, child) for child in children(network, path)]
    corners = np.vstack([points - NODE_ROOM, points + NODE_ROOM, *inner])
    low, high = corners.min(axis=0) - _FRAME_MARGIN, corners.max(axis=0) + _FRAME_MARGIN
    return np.array([low - (0, TITLE_HEIGHT), high])


def port_spots(network: Network, path: UsePath) -> tuple[Ints, Floats]:
    """List the ports of a closed use, and where each stands on the rim of its box."""
    (left, top), (right, _) = outline(network, path).tolist()
    sides = ports(network, path, "in"), ports(network, path, "out")
    rows = [(x, row) for side, x in zip(sides, (left, right), strict=True) for row in range(len(side))]
    spots = [(x, top + TITLE_HEIGHT + 5 + (row + 0.5) * PORT_ROW) for x, row in rows]
    return indices(sides[0] + sides[1]), np.reshape(spots, (-1, 2))


def covered_spots(network: Network) -> Floats:
    """List the nodes' positions and, for each part, the places where a node would just fill its corners."""
    inset = np.array([[NODE_ROOM], [-NODE_ROOM]]) / 2
    corners = (outline(network, path) + inset for path in shown_uses(network))
    return np.vstack([network.positions, *corners])


def frame_at(network: Network, point: ArrayLike) -> UsePath:
    """Find the innermost open use whose frame holds `point`, or else `()`."""
    for path in reversed(shown_uses(network)):
        if use_at(network, path).open:
            low, high = outline(network, path)
            if (low < point).all() and (high > point).all():
                return path
    return ()


def with_open(network: Network, path: UsePath, opened: bool) -> Network:
    """Open or close a use about its middle, and move nothing else."""
    if use_at(network, path).open == opened:
        return network
    inside, nodes = nodes_in(network, path), list(network.nodes)
    centre = middle(network.positions[inside])
    spots = centre + (network.positions[inside] - centre) * (SHRINK if opened else 1 / SHRINK)
    for index, (x, y) in zip(inside.tolist(), spots.tolist(), strict=True):
        member = member_of(nodes[index]).with_use(len(path), open=opened)
        nodes[index] = nodes[index].but(member=member, position=(x, y))
    return network.with_nodes(nodes)


def with_drawing_of(network: Network, path: UsePath) -> Network:
    """Arrange the inside of each closed, linked use as the closed one at `path` is arranged."""
    model = network
    for inner in [other for other in reversed(network.structure.part_uses) if other[: len(path)] == path]:
        model = with_open(model, inner, False)

    def places(use: UsePath) -> dict[UsePath, int]:
        members = ((index, member_of(network.nodes[index])) for index in nodes_in(network, use).tolist())
        return {(*member.path[len(use) :], member.name): index for index, member in members}

    own, positions = places(path), network.positions.copy()
    spots = model.positions[list(own.values())]
    spots = (spots - middle(spots)) / scale_in(chain_to(network, path))
    for other in uses_by_part(network)[use_at(network, path).part]:
        inside = [
            member_of(node).uses[len(other) - 1 :] for node in network.nodes_at(nodes_in(network, other))
        ]
        if other != path and not any(use.open for uses in inside for use in uses):
            theirs = places(other)
            nodes = [theirs[name] for name in own]
            positions[nodes] = middle(positions[nodes]) + spots * scale_in(chain_to(network, other))
    return network.with_positions(positions)


def set_open(network: Network, path: UsePath, opened: bool) -> Network:
    """Open or close a use in place. What stands around it makes room, or closes up again."""
    result = with_open(network, path, opened)
    for depth in range(len(path), 0, -1):
        result = _with_room(result, path[:depth], outline(network, path[:depth]))
    return result


def _with_room(network: Network, path: UsePath, old: Floats) -> Network:
    """Move the neighbours of a use by as much as its sides have moved from the outline `old`."""
    centres, moves = network.positions.copy(), np.zeros_like(network.positions)
    for sibling in children(network, path[:-1]):
        centres[nodes_in(network, sibling)] = middle(centres[nodes_in(network, sibling)])
    (x, y), change = centres.T, outline(network, path) - old
    moves[:, 0] = np.interp(x, old[:, 0], change[:, 0])  # what is above or below spreads out with it
    in_line = (x >= old[0, 0]) & (x <= old[1, 0])
    moves[in_line & (y < old[0, 1]), 1], moves[in_line & (y > old[1, 1]), 1] = change[:, 1]
    neighbours = np.setdiff1d(nodes_in(network, path[:-1]), nodes_in(network, path))
    positions = network.positions.copy()
    positions[neighbours] += moves[neighbours]
    return network.with_positions(positions)
