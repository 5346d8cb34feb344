"""What each use of a part holds, in a form that can be compared between uses."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from ...errors import BadInput, quoted
from ..members import Use, UsePath, path_through
from ..node import Node
from .draft import Draft, DraftEdge
from .ports import with_arithmetic_of
from .uses import member_of

NodeSlot = Hashable
"""The same for the nodes that stand for one another in the uses of a part."""
_BLANK = Node("", "hidden", id=0)


@dataclass
class Contents:
    uses: tuple[Use, ...]
    """Those that lead to this use, and itself."""
    nodes: dict[NodeSlot, Node] = field(default_factory=dict)
    edges: dict[tuple[NodeSlot, NodeSlot], DraftEdge] = field(default_factory=dict)

    @property
    def path(self) -> UsePath:
        return path_through(self.uses)

    @cached_property
    def open_inside(self) -> dict[UsePath, bool]:
        """Each use inside this one, by its path from here → whether it is open."""
        chains = {member_of(node).uses[len(self.uses) :] for node in self.nodes.values()}
        chains = {chain[:depth] for chain in chains for depth in range(1, len(chain) + 1)}
        return {path_through(chain): chain[-1].open for chain in chains}

    def node_designs(self, labels: bool = True) -> dict[NodeSlot, Node]:
        """Strip the nodes of all that may differ between linked uses."""
        designs = {}
        for slot, node in self.nodes.items():
            member = member_of(node)
            inner = tuple(Use(use.name, use.part) for use in member.uses[len(self.uses) :])
            designs[slot] = with_arithmetic_of(node, _BLANK).but(
                kind="bias" if node.kind == "bias" else "hidden",
                member=member.but(uses=inner),
                bias_shared=node.bias_shared if labels else None,
            )
        return designs

    def edge_designs(self, labels: bool = True) -> dict[tuple[NodeSlot, NodeSlot], tuple[object, ...]]:
        return {slots: edge[: 3 if labels else 2] for slots, edge in self.edges.items()}

    def difference(self, other: "Contents") -> str | None:
        """Name a node or an edge in which two uses differ, labels aside."""
        nodes = self.nodes | other.nodes
        ours, theirs = self.node_designs(labels=False), other.node_designs(labels=False)
        for slot, node in nodes.items():
            if ours.get(slot) != theirs.get(slot):
                return f"the node {quoted(node.name)}"
        ours, theirs = self.edge_designs(labels=False), other.edge_designs(labels=False)
        for slots in ours | theirs if ours != theirs else ():
            if ours.get(slots) != theirs.get(slots):
                return "the edge from {} to {}".format(*(quoted(nodes[slot].name) for slot in slots))
        return None


def nodes_of_uses(draft: Draft, part: str, slots: Mapping[int, NodeSlot] | None = None) -> list[Contents]:
    """Collect each use of `part`, without edges. A node's slot is the one in `slots`, or else its name."""
    found: dict[UsePath, Contents] = {}
    for node in draft.nodes.values():
        for depth, use in enumerate(node.member.uses if node.member else (), 1):
            if use.part == part:
                member = member_of(node)
                path = member.path
                contents = found.setdefault(path[:depth], Contents(member.uses[:depth]))
                slot: NodeSlot = (*path[depth:], member.name)
                contents.nodes[slot if slots is None else slots.get(node.id, ("new", slot))] = node
    return list(found.values())


def contents_of(draft: Draft, part: str, slots: Mapping[int, NodeSlot] | None = None) -> list[Contents]:
    """Collect each use of `part` as `nodes_of_uses` does, and add the edges inside it."""
    uses, nowhere = nodes_of_uses(draft, part, slots), (None, None)
    homes = {node.id: (use.edges, slot) for use in uses for slot, node in use.nodes.items()}
    for (source, target), edge in draft.edges.items():
        (edges, start), (other_edges, end) = homes.get(source, nowhere), homes.get(target, nowhere)
        if edges is not None and edges is other_edges:
            edges[start, end] = edge
    return uses


def inner_first(draft: Draft) -> list[str]:
    """List the parts, each after those that it holds. Refuse a part that holds itself."""
    holds: dict[str, dict[str, None]] = {}
    for uses in dict.fromkeys(node.member.uses for node in draft.nodes.values() if node.member):
        holds.setdefault(uses[-1].part, {})
        for outer, inner in pairwise(uses):
            holds.setdefault(outer.part, {})[inner.part] = None
    try:
        return list(TopologicalSorter(holds).static_order())
    except CycleError as error:
        raise BadInput(
            f"The part {quoted(error.args[1][0])} would hold itself, and so would never end. "
            "Use a free copy there."
        ) from None
