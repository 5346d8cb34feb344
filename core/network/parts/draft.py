"""A network's parts as dictionaries by node id, for an edit of many small steps."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..edits import Namer
from ..labels import Labels
from ..members import Member, UsePath
from ..model import Network
from ..node import Node
from .uses import member_of, path_of


class DraftEdge(NamedTuple):
    weight: float
    locked: bool
    label: str | None = None
    place: float = np.inf
    """Where it stands among the network's edges. A new one comes last."""


WIRE = DraftEdge(1.0, True)


class Draft:
    """Holds every node, and the edges that touch a part. All other edges stay as they are."""

    def __init__(self, network: Network) -> None:
        self._network = network
        inside = network.structure.in_part
        touching = inside[network.sources] | inside[network.targets]
        self._others, places = np.flatnonzero(~touching), np.flatnonzero(touching)
        ends = (network.structure.ids[each[places]].tolist() for each in (network.sources, network.targets))
        values = network.weights[places], network.locked[places], network.shared.texts()[places], places
        edges = map(DraftEdge, *(each.tolist() for each in values))
        self.nodes: dict[int, Node] = {node.id: node for node in network.nodes}
        self.edges: dict[tuple[int, int], DraftEdge] = dict(zip(zip(*ends, strict=True), edges, strict=True))
        self._first_edges = dict(self.edges)
        self.labels = Namer(taken=network.structure.label_names)

    def add(self, node: Node) -> int:
        self.nodes[node.id] = node
        return node.id

    def change(self, node: int, **fields: object) -> None:
        self.nodes[node] = self.nodes[node].but(**fields)

    def inside(self, path: UsePath) -> list[int]:
        """List the nodes of a use, with those of the uses in it."""
        return [node.id for node in self.nodes.values() if path_of(node)[: len(path)] == path]

    def neighbours(self) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
        """Give the sources and the targets of each node that is in a part or is joined to one."""
        network, joined = self._network, list({node for ends in self.edges for node in ends})
        others = network.structure.ids[np.column_stack([network.sources, network.targets])[self._others]]
        sources, targets = defaultdict(set), defaultdict(set)
        for source, target in [*self.edges, *others[np.isin(others, joined).any(axis=1)].tolist()]:
            sources[target].add(source)
            targets[source].add(target)
        return sources, targets

    def change_members(self, nodes: Iterable[int], change: Callable[[Member], Member | None]) -> None:
        for node in nodes:
            self.change(node, member=change(member_of(self.nodes[node])))

    def names_in(self, path: UsePath) -> Namer:
        """Hand out names that no node or use directly inside the use at `path` has."""
        members = (node.member for node in self.nodes.values() if node.member)
        depth = len(path)
        return Namer(taken=((*m.path, m.name)[depth] for m in members if m.path[:depth] == path))

    def remove(self, nodes: Iterable[int]) -> None:
        if gone := set(nodes):
            self.nodes = {key: node for key, node in self.nodes.items() if key not in gone}
            self.edges = {ends: edge for ends, edge in self.edges.items() if gone.isdisjoint(ends)}

    def relabel(self, nodes: Iterable[int], edges: Iterable[tuple[int, int]]) -> None:
        """Give these biases and weights new labels, so that they are shared only with one another."""
        new: dict[str, str] = {}

        def other(label: str) -> str:
            return new.get(label) or new.setdefault(label, self.labels.like(label))

        for node in nodes:
            if label := self.nodes[node].bias_shared:
                self.change(node, bias_shared=other(label))
        for ends in edges:
            if label := self.edges[ends].label:
                self.edges[ends] = self.edges[ends]._replace(label=other(label))

    def drop_lone_labels(self) -> None:
        counts = Counter(node.bias_shared for node in self.nodes.values())
        for node in [n.id for n in self.nodes.values() if n.bias_shared and counts[n.bias_shared] == 1]:
            self.change(node, bias_shared=None)
        counts = Counter(edge.label for edge in self.edges.values())
        counts.update(self._network.shared.take(self._others).names)
        for ends in [ends for ends, edge in self.edges.items() if edge.label and counts[edge.label] == 1]:
            self.edges[ends] = self.edges[ends]._replace(label=None)

    def _named(self) -> tuple[Node, ...]:
        """Name each node in a part after its place. An output keeps its name, which is that of a column."""

        def wanted(node: Node) -> str:
            return node.member.full_name if node.member and node.kind != "output" else node.name

        # The nodes that had their names before choose first, and columns before all others.
        old = {node.id: node.name for node in self._network.nodes}
        order = sorted(
            self.nodes.values(), key=lambda n: (n.kind in ("hidden", "bias"), old.get(n.id) != wanted(n))
        )
        namer = Namer()
        names = {node.id: namer.like(wanted(node)) for node in order}
        return tuple(n if n.name == names[n.id] else n.but(name=names[n.id]) for n in self.nodes.values())

    def network(self) -> Network:
        old, nodes, others = self._network, self._named(), self._others
        if nodes == old.nodes and self.edges == self._first_edges:
            return old
        index = {node.id: place for place, node in enumerate(nodes)}
        moved_to = np.array([index.get(node.id, -1) for node in old.nodes], np.intp)
        ends = np.array([(index[source], index[target]) for source, target in self.edges], np.intp)
        sources, targets = ends.reshape(-1, 2).T
        edges = self.edges.values()
        order = np.append(others, [edge.place for edge in edges]).argsort(kind="stable")
        return old.rebuilt(
            nodes,
            np.append(moved_to[old.sources[others]], sources)[order],
            np.append(moved_to[old.targets[others]], targets)[order],
            np.append(old.weights[others], [edge.weight for edge in edges])[order],
            np.append(old.locked[others], np.array([edge.locked for edge in edges], bool))[order],
            (old.shared.take(others) + Labels.of(edge.label for edge in edges)).take(order),
        )
