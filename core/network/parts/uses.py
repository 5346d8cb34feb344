"""Finding the uses of parts in a network, and their ports and wires."""

from collections.abc import Iterable
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Ints, indices
from ..members import Member, Side, Use, UsePath
from ..model import Network
from ..node import Node


def member_of(node: Node) -> Member:
    assert node.member
    return node.member


def path_of(node: Node) -> UsePath:
    return node.member.path if node.member else ()


def common_path(nodes: Iterable[Node]) -> UsePath:
    """Find the innermost use that holds all of `nodes`."""
    levels = takewhile(lambda names: len(set(names)) == 1, zip(*map(path_of, nodes), strict=False))
    return tuple(names[0] for names in levels)


def port_of(node: Node) -> Side | None:
    return node.member.port if node.member else None


def shown_name(node: Node) -> str:
    """Give the name that a node has inside its part. An output keeps the name of its column."""
    return node.member.name if node.member and node.kind != "output" else node.name


def chain_to(network: Network, path: UsePath) -> tuple[Use, ...]:
    """List the uses along `path`."""
    return member_of(network.nodes[network.structure.part_uses[path][0]]).uses[: len(path)] if path else ()


def use_at(network: Network, path: UsePath) -> Use:
    return chain_to(network, path)[-1]


def uses_by_part(network: Network) -> dict[str, list[UsePath]]:
    found: dict[str, list[UsePath]] = {}
    for path in network.structure.part_uses:
        found.setdefault(use_at(network, path).part, []).append(path)
    return found


def children(network: Network, path: UsePath) -> list[UsePath]:
    """List the uses directly inside the one at `path`."""
    return [other for other in network.structure.part_uses if other[:-1] == path]


def nodes_in(network: Network, path: UsePath) -> Ints:
    return network.structure.part_uses[path] if path else np.arange(len(network.nodes))


def whole_uses(network: Network, nodes: ArrayLike) -> list[UsePath]:
    """List the outermost uses that lie wholly among `nodes`."""
    chosen = np.zeros(len(network.nodes), bool)
    chosen[indices(nodes)] = True
    whole = dict.fromkeys(
        path for path, inside in network.structure.part_uses.items() if chosen[inside].all()
    )
    return [path for path in whole if path[:-1] not in whole]


def only_use(network: Network, nodes: ArrayLike) -> UsePath | None:
    """Find the use whose nodes are exactly `nodes`."""
    whole = whole_uses(network, nodes)
    return whole[0] if whole and len(nodes_in(network, whole[0])) == len(indices(nodes)) else None


def ports(network: Network, path: UsePath, side: Side) -> list[int]:
    """List the ports on one side of a use, from the top down. An output inside it counts as an out port."""
    found = [
        index
        for index in network.structure.part_uses[path].tolist()
        if (port_of(node := network.nodes[index]) == side and len(member_of(node).uses) == len(path))
        or (side == "out" and node.kind == "output")
    ]
    return sorted(found, key=lambda index: network.nodes[index].position[1])


def in_any_use(network: Network, marked: Bools) -> Bools:
    """Mark a node of a part when it is `marked` in any linked use. A use with no mark at all gets none."""
    if not network.structure.has_parts:
        return marked
    roles = [(n.member.uses[-1].part, n.member.name) if n.member else None for n in network.nodes]
    found = {role for role, mark in zip(roles, marked.tolist(), strict=True) if role and mark}
    result = marked | np.array([role in found for role in roles], bool)
    for path in children(network, ()):
        result[nodes_in(network, path)] &= marked[nodes_in(network, path)].any()
    return result


def passes_on(node: Node) -> bool:
    """Tell whether `node` is a port or an output whose value is just the sum of what comes in."""
    plain = (node.activation, node.combine, node.bias) == ("linear", "sum", None)
    return plain and (node.kind == "output" or port_of(node) is not None)


def may_be_wires(network: Network) -> Bools:
    """Mark the edges of weight 1 that lead into a port, or from a part to an output that passes it on."""
    if not network.structure.has_parts:
        return np.zeros(len(network.weights), bool)
    passing = np.array([passes_on(node) for node in network.nodes], bool)
    inside = network.structure.in_part
    touching = inside[network.sources] | inside[network.targets]
    return touching & passing[network.targets] & (network.weights == 1)


def wires(network: Network) -> Bools:
    """Mark the edges that only carry a value to or from a part. They are locked, and are no parameters."""
    return may_be_wires(network) & network.locked
