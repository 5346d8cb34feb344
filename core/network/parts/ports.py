"""Leading every edge that crosses a part's border through a port, and taking ports out again."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ...errors import BadInput, quoted
from ..layout import COLUMN, ROW
from ..members import Member, Side, Use, UsePath, path_through
from ..model import Network
from ..node import Node, new_id
from .draft import WIRE, Draft
from .geometry import middle, scale_in
from .uses import common_path, member_of, passes_on, path_of, port_of


def read_in(source: Node) -> tuple[UsePath, ...]:
    """List the uses in which a node can be read: its own, and from an out port the one around that."""
    path = path_of(source)
    return (path, path[:-1]) if port_of(source) == "out" else (path,)


def fed_from(target: Node) -> UsePath:
    """Find the use whose nodes may feed a node. For an in port, that is the one around its own."""
    return path_of(target)[: -1 if port_of(target) == "in" else None]


def crossing_edges(draft: Draft) -> list[tuple[int, int]]:
    """List the edges that neither stay in one part, nor leave by an out port and enter by an in port."""
    reach, read_from = (
        {key: find(node) for key, node in draft.nodes.items()} for find in (read_in, fed_from)
    )
    return [(source, target) for source, target in draft.edges if read_from[target] not in reach[source]]


def short_name(node: Node) -> str:
    return node.member.name if node.member else node.name


class PortMaker:
    """Adds ports to a draft. All edges from one node into a part use one port."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        fed = Counter(target for _, target in draft.edges)
        self._known = {
            (source, path_of(port), port_of(port)): target
            for (source, target), edge in draft.edges.items()
            if fed[target] == 1 and edge.weight == 1 and passes_on(port := draft.nodes[target])
        }
        self._new: dict[tuple[tuple[Use, ...], Side], list[int]] = defaultdict(list)
        self._ranks: dict[int, tuple[int, float]] = {}

    def add(self, uses: tuple[Use, ...], side: Side, like: Node) -> int:
        """Add a port that is not wired yet, and name it after `like`."""
        namer = self._draft.names_in(path_through(uses))
        # Linked uses match their new nodes by name, so an in port must not be named like another's out port.
        for (others, other_side), ports in self._new.items():
            if others != uses and others[-1].part == uses[-1].part and other_side != side:
                for port in ports:
                    namer.like(short_name(self._draft.nodes[port]))
        name = namer.like(short_name(like))
        port = self._draft.add(Node(name, "hidden", member=Member(uses, name, side), position=like.position))
        self._new[uses, side].append(port)
        # Ports for inputs follow the order of the columns, and the others stand as their nodes do.
        self._ranks[port] = (
            (0, list(self._draft.nodes).index(like.id)) if like.kind == "input" else (1, like.position[1])
        )
        return port

    def _fed_by(self, source: int, uses: tuple[Use, ...], side: Side) -> int:
        key = source, path_through(uses), side
        if key not in self._known:
            self._known[key] = self.add(uses, side, self._draft.nodes[source])
            self._draft.edges[source, self._known[key]] = WIRE
        return self._known[key]

    def _bias_beside(self, bias: Node, target: Node) -> int:
        """Find the copy of a bias node in the part that holds `target`. A constant needs no port."""
        uses = target.member.uses[: -1 if target.member.port == "in" else None] if target.member else ()
        path = path_through(uses)
        if (bias.id, path, None) not in self._known:
            name = self._draft.names_in(path).like(short_name(bias))
            x, y = (target.position + np.array([-ROW, ROW]) * scale_in(uses)).tolist()
            copy = bias.but(id=new_id(), member=Member(uses, name) if uses else None, position=(x, y))
            self._known[bias.id, path, None] = self._draft.add(copy)
        return self._known[bias.id, path, None]

    def lead_through(self, source: int, target: int) -> None:
        """Replace an edge by one that keeps the borders, with wires through ports before it."""
        draft, start, end = self._draft, self._draft.nodes[source], self._draft.nodes[target]
        edge, depth = draft.edges.pop((source, target)), len(common_path([start, end]))
        if port_of(end) == "in" and depth == len(path_of(end)):
            raise BadInput(f"{quoted(end.name)} is a port, which takes its value from outside its part.")
        if start.kind == "bias":
            source = self._bias_beside(start, end)
        else:
            for level in range(len(path_of(start)), depth, -1):
                if level == len(path_of(start)) and port_of(start) != "in":
                    draft.change(source, member=member_of(start).but(port="out"))
                else:
                    source = self._fed_by(source, member_of(start).uses[:level], "out")
            for level in range(depth + 1, len(path_of(end)) + (port_of(end) != "in")):
                source = self._fed_by(source, member_of(end).uses[:level], "in")
        if (source, target) in draft.edges:
            raise BadInput(f"{quoted(start.name)} already reaches {quoted(end.name)} through a port.")
        draft.edges[source, target] = edge

    def line_up(self) -> None:
        """Stand the new ports in a column at their side of the part, below the ports that were there."""
        draft = self._draft
        waiting = {port for new in self._new.values() for port in new}
        for (uses, side), new in sorted(self._new.items(), key=lambda item: -len(item[0][0])):
            path, scale = path_through(uses), scale_in(uses)
            inside = [draft.nodes[node] for node in draft.inside(path) if node not in waiting]
            points = np.array([node.position for node in inside])
            old = [n.position for n in inside if (path_of(n), port_of(n)) == (path, side) and passes_on(n)]
            x = points[:, 0].min() - COLUMN * scale if side == "in" else points[:, 0].max() + COLUMN * scale
            new.sort(key=self._ranks.__getitem__)
            # They are about as far apart as what they stand for, so that the drawing keeps its look.
            gaps = np.diff([draft.nodes[port].position[1] for port in new]).clip(ROW, 2.5 * ROW)
            drops = np.append(0, gaps.cumsum()) * scale
            y = middle(points)[1] - drops[-1] / 2
            if old:
                x, y = np.add(max(old, key=lambda spot: spot[1]), (0, ROW * scale))
            for port, drop in zip(new, drops.tolist(), strict=True):
                draft.change(port, position=(float(x), float(y + drop)))
            waiting -= set(new)


def seal(draft: Draft) -> None:
    """Make every edge keep the parts' borders. The network computes what it did."""
    for node in list(draft.nodes.values()):
        if port_of(node) == "in":
            plain = Node(node.name, "hidden", member=node.member, position=node.position, id=node.id)
            draft.add(plain)
        elif node.member and node.kind == "output":
            draft.change(node.id, member=node.member.but(port="out"))
    if crossing := crossing_edges(draft):
        maker = PortMaker(draft)
        for source, target in crossing:
            if fed_from(draft.nodes[target]) not in read_in(draft.nodes[source]):
                maker.lead_through(source, target)
        maker.line_up()


def dissolve(draft: Draft, nodes: Iterable[int]) -> None:
    """Take out those of `nodes` that only pass one value on, and join what they read to what they fed."""
    sources, targets = draft.neighbours()
    gone = []
    for node in nodes:
        read, fed = list(sources[node]), list(targets[node])
        if draft.nodes[node].kind == "output" or not passes_on(draft.nodes[node]) or len(read) > 1:
            continue
        if not read and any(draft.nodes[target].combine != "sum" for target in fed):
            continue  # its 0 is a factor there
        if read and (draft.edges[read[0], node].weight != 1 or not targets[read[0]].isdisjoint(fed)):
            continue
        for target in fed:
            sources[target].remove(node)
            for source in read:
                draft.edges[source, target] = draft.edges.pop((node, target))
                sources[target].add(source)
                targets[source].add(target)
        for source in read:
            targets[source].remove(node)
        gone.append(node)
    draft.remove(gone)


def join_outputs(draft: Draft, neurons: Iterable[int]) -> None:
    """Make each of `neurons` one with the output that only passes its value on, where there is one."""
    sources, targets = draft.neighbours()
    output_of: dict[int, int] = {}
    for neuron in neurons:
        for output in sorted(targets[neuron]):
            end, node = draft.nodes[output], draft.nodes[neuron]
            plain = passes_on(end) and not end.member and len(sources[output]) == 1 and not targets[output]
            if plain and node.kind == "hidden" and draft.edges[neuron, output].weight == 1:
                del draft.edges[neuron, output]
                draft.add(with_arithmetic_of(node, end).but(position=node.position))
                output_of[neuron] = output
                break
    draft.edges = {(output_of.get(s, s), output_of.get(t, t)): edge for (s, t), edge in draft.edges.items()}
    draft.remove(output_of)


def with_arithmetic_of(model: Node, node: Node) -> Node:
    """Make `node` compute as `model` does. Its name, kind, place and column stay."""
    fields = "activation", "combine", "bias", "bias_locked", "bias_shared", "slope", "value", "pixel"
    return node.but(**{field: getattr(model, field) for field in fields})


def as_hidden(node: Node) -> Node:
    """Make an input or an output a hidden neuron, without what tied it to the data."""
    if node.kind in ("hidden", "bias"):
        return node
    plain = Node(node.name, "hidden", position=node.position, member=node.member, id=node.id)
    return with_arithmetic_of(node, plain)


def flattened(network: Network) -> Network:
    """Give the network as it would be drawn without parts, for counting its neurons, layers and edges."""
    if not network.structure.has_parts:
        return network
    draft = Draft(network)
    dissolve(draft, [node.id for node in network.nodes if node.member])
    members = [node.id for node in draft.nodes.values() if node.member]
    join_outputs(draft, members)
    draft.change_members((node for node in members if node in draft.nodes), lambda _: None)
    return draft.network()
