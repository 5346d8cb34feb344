"""Pure edits: each takes a network and returns another. Nodes and edges are given as indices."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Ints, indices
from ..errors import BadInput, quoted
from .activation_edits import merge_activations, without_unused_activations
from .feature_names import with_renamed_inputs
from .labels import Labels
from .model import Network
from .node import Kind, Node, new_id
from .rules import FARTHEST

_STEMS: dict[Kind, str] = {"input": "x", "hidden": "h", "bias": "b", "output": "y", "feature": "f"}


class Namer:
    """Hands out names that are not taken."""

    def __init__(self, nodes: Iterable[Node] = (), taken: Iterable[str] = ()) -> None:
        self._taken = {node.name for node in nodes}.union(taken)
        self._last: dict[str, int] = {}

    def like(self, name: str) -> str:
        """Return `name` if it is free, or else the same name with the first free number at its end."""
        stem = re.sub(r"(?<!\d)\d+$", "", name)
        while name in self._taken:
            self._last[stem] = self._last.get(stem, 0) + 1
            name = f"{stem}{self._last[stem]}"
        self._taken.add(name)
        return name

    def for_kind(self, kind: Kind) -> str:
        return self.like(f"{_STEMS[kind]}1")


def add_node(
    network: Network, kind: Kind, position: tuple[float, float], activation: str = "step"
) -> Network:
    """Append a node with the next free name, and no bias of its own."""
    node = Node(Namer(network.nodes).for_kind(kind), kind, position=position)
    return network.with_nodes([*network.nodes, node.but(activation=activation) if node.is_neuron else node])


def remove(network: Network, nodes: ArrayLike = (), edges: ArrayLike = ()) -> Network:
    """Remove `edges`, `nodes`, the features that read those nodes, and the edges that touch any of them."""
    keep = np.ones(len(network.nodes), bool)
    keep[indices(nodes)] = False
    read, features = network.structure.feature_links
    keep[features[~keep[read]]] = False
    keep_edge = keep[network.sources] & keep[network.targets]
    keep_edge[indices(edges)] = False
    moved_to = np.cumsum(keep) - 1
    return network.rebuilt(
        [node for node, kept in zip(network.nodes, keep, strict=True) if kept],
        moved_to[network.sources[keep_edge]],
        moved_to[network.targets[keep_edge]],
        network.weights[keep_edge],
        network.locked[keep_edge],
        network.shared.take(keep_edge),
    )


def connect(
    network: Network,
    sources: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike = 1.0,
    locked: ArrayLike = False,
    shared: Labels | None = None,
) -> Network:
    """Append an edge from each of `sources` to the matching one of `targets`.

    An edge whose label in `shared` is in use already takes that label's weight and lock.
    """
    sources = indices(sources)
    return network.rebuilt(
        network.nodes,
        np.concatenate([network.sources, sources]),
        np.concatenate([network.targets, indices(targets)]),
        np.concatenate([network.weights, np.broadcast_to(weights, sources.shape)]),
        np.concatenate([network.locked, np.broadcast_to(locked, sources.shape)]),
        network.shared + (shared or Labels.none(len(sources))),
    )


def missing_edges(network: Network, sources: ArrayLike, targets: ArrayLike) -> tuple[Ints, Ints]:
    """Pair each of `sources` with each neuron among `targets`, where no edge joins them yet."""
    size = len(network.nodes)
    sources, targets = indices(sources), indices(targets)
    targets = targets[network.structure.is_neuron[targets]]
    limits.EDGES.check(len(sources) * len(targets))
    pairs = (sources[None, :] * size + targets[:, None]).ravel()
    return np.divmod(pairs[~np.isin(pairs, network.sources * size + network.targets)], size)


def connect_all(network: Network, sources: ArrayLike, targets: ArrayLike) -> Network:
    """Join each of `sources` to each neuron among `targets`, where no edge does yet."""
    sources, targets = missing_edges(network, sources, targets)
    if not len(sources):
        raise BadInput("There is nothing to connect: edges go into neurons, and these are joined already.")
    return connect(network, sources, targets)


def nudged(values: ArrayLike, change: float) -> list[float]:
    """Add `change` to `values` as on paper, so that 0.2 and 0.1 make 0.3."""
    return [round(value + change, 12) + 0.0 if change else value for value in np.ravel(values).tolist()]


def set_weights(network: Network, edges: ArrayLike, values: ArrayLike) -> Network:
    weights = network.weights.copy()
    weights[indices(edges)] = values
    return network.with_parameters(weights=weights)


def set_biases(network: Network, nodes: ArrayLike, values: ArrayLike) -> Network:
    """Set neurons' own biases, or bias nodes' values."""
    biases = network.biases.copy()
    biases[indices(nodes)] = values
    return network.with_parameters(biases=biases)


def give_biases(network: Network, nodes: ArrayLike) -> Network:
    """Give an own bias of 0 to each neuron among `nodes` that has none."""
    structure, nodes = network.structure, indices(nodes)
    return change_nodes(network, nodes[structure.is_neuron[nodes] & ~structure.has_own_bias[nodes]], bias=0.0)


def lock_edges(network: Network, edges: ArrayLike, locked: bool) -> Network:
    locks = network.locked.copy()
    locks[indices(edges)] = locked
    return network.rebuilt(network.nodes, network.sources, network.targets, network.weights, locks)


def change_nodes(network: Network, nodes: ArrayLike, **fields: Any) -> Network:
    """Give each of `nodes` the same `fields` of `Node`."""
    changed = list(network.nodes)
    for index in indices(nodes).tolist():
        changed[index] = changed[index].but(**fields)
    return network if tuple(changed) == network.nodes else network.with_nodes(changed)


def rename(network: Network, node: int, name: str) -> Network:
    if not name.strip():
        raise BadInput("A node needs a name.")
    if (member := network.nodes[node].member) and network.nodes[node].kind != "output":
        member = member.but(name=name.removeprefix(member.but(name="").full_name) or name)
        others = (each.member for index, each in enumerate(network.nodes) if index != node)
        if any(other and other.full_name == member.full_name for other in others):
            raise BadInput(f"Another node of this part is called {quoted(member.name)}.")
        return change_nodes(network, [node], name=member.full_name, member=member)
    return change_nodes(network, [node], name=name)


def move(network: Network, nodes: ArrayLike, positions: ArrayLike) -> Network:
    moved = network.positions.copy()
    moved[indices(nodes)] = np.clip(positions, -FARTHEST, FARTHEST)
    return network.with_positions(moved)


def swap(network: Network, first: int, second: int) -> Network:
    """Exchange two nodes' places in the order, which for inputs and outputs is the order of columns."""
    order = np.arange(len(network.nodes))
    order[[first, second]] = second, first
    nodes = [network.nodes[index] for index in order]
    return network.rebuilt(
        nodes, order[network.sources], order[network.targets], network.weights, network.locked
    )


def reorder(network: Network, node: int, by: int) -> Network:
    """Exchange a node with the one of its kind `by` places later, if there is one."""
    same_kind = [index for index, other in enumerate(network.nodes) if other.kind == network.nodes[node].kind]
    place = same_kind.index(node) + by
    return swap(network, node, same_kind[place]) if 0 <= place < len(same_kind) else network


def extract(network: Network, nodes: ArrayLike) -> Network:
    """Keep only `nodes`, the edges among them, and the inputs and own activations that they need."""
    read, features = network.structure.feature_links
    nodes, needed = indices(nodes), read[np.isin(features, indices(nodes))]
    network = remove(network, edges=np.isin(network.sources, np.setdiff1d(needed, nodes)))
    others = np.setdiff1d(np.arange(len(network.nodes)), np.append(nodes, needed))
    return without_unused_activations(remove(_without_cut_uses(network, nodes), others))


def _without_cut_uses(network: Network, nodes: Ints) -> Network:
    """Take `nodes` out of each use of a part that is not wholly among them."""
    uses, changed = network.structure.part_uses, list(network.nodes)
    cut = {path for path, inside in uses.items() if not np.isin(inside, nodes).all()}
    namer, boxes = Namer(network.nodes), {}
    for index in nodes.tolist():
        if (member := changed[index].member) and member.path[:1] in cut:
            depth = sum(member.path[:end] in cut for end in range(1, len(member.path) + 1))
            if depth == len(member.uses):
                changed[index] = changed[index].but(name=namer.like(member.name), member=None)
            else:
                if (box := member.path[: depth + 1]) not in boxes:
                    boxes[box] = Namer(taken=[*boxes.values(), *_outermost(network, nodes)]).like(box[-1])
                inner = member.but(uses=member.uses[depth:]).with_use(1, name=boxes[box])
                changed[index] = changed[index].but(member=inner)
    return network.with_nodes(changed) if cut else network


def _outermost(network: Network, nodes: ArrayLike) -> list[str]:
    """List the names of the outermost uses that hold any of `nodes`."""
    return list(dict.fromkeys(node.member.uses[0].name for node in network.nodes_at(nodes) if node.member))


def _with_free_use_names(part: Network, network: Network) -> Network:
    """Rename the uses in `part` that `network` has too, so that each stays a use of its own."""
    if not part.structure.has_parts:
        return part
    namer = Namer(taken=_outermost(network, range(len(network.nodes))))
    free = {name: namer.like(name) for name in _outermost(part, range(len(part.nodes)))}
    return part.with_nodes(
        node.but(member=node.member.with_use(1, name=free[node.member.path[0]])) if node.member else node
        for node in part.nodes
    )


def with_free_labels(part: Network, network: Network) -> Network:
    """Rename the labels of `part` that `network` has too, so that the two share no weight or bias."""
    if not (part.structure.has_sharing and network.structure.has_sharing):
        return part
    namer = Namer(taken=network.structure.label_names)
    names = dict.fromkeys(part.structure.label_names)
    free = {name: namer.like(name) for name in names}
    nodes = tuple(node.but(bias_shared=free.get(node.bias_shared or "")) for node in part.nodes)
    return replace(part, nodes=nodes, shared=Labels([free[n] for n in part.shared.names], part.shared.codes))


def insert(network: Network, part: Network, shift: Sequence[float] = (0, 0), linked: bool = False) -> Network:
    """Append a copy of `part`, moved by `shift`. Its nodes are renamed where a name is taken.

    An input that only the part's features read is not copied when the network has one of that name.
    The copy shares weights and biases only within itself, unless it is `linked`: then it keeps its labels,
    and takes the network's values for them.
    """
    part = _with_free_use_names(part if linked else with_free_labels(part, network), network)
    namer, start = Namer(network.nodes), len(network.nodes)
    bound = {(node.column, node.category) for node in network.nodes}
    own, nodes = merge_activations(network.own_activations, part)
    shared = np.zeros(len(nodes), bool)
    read, inputs = np.setdiff1d(part.structure.feature_links[0], part.sources), network.names(network.inputs)
    shared[read] = [name in inputs for name in part.names(read)]
    copies, renamed = [], {}
    for place in np.flatnonzero(~shared).tolist():
        node, (x, y) = nodes[place], (part.positions[place] + shift).tolist()
        if (node.column, node.category) in bound:
            node = node.but(column=None, category=None, other=None)
        renamed[node.name] = node.name if node.kind == "feature" else namer.like(node.name)
        copies.append(node.but(name=renamed[node.name], position=(x, y)))
    ids = part.structure.ids[part.structure.features].tolist()
    copies = with_renamed_inputs(copies, dict(zip(ids, part.structure.formulas, strict=True)), renamed)
    # A feature is named last, since its name may follow its formula.
    copies = [c.but(name=namer.like(c.name) if c.kind == "feature" else c.name, id=new_id()) for c in copies]
    grown = replace(network, own_activations=own).with_nodes([*network.nodes, *copies])
    moved_to = start + np.cumsum(~shared) - 1
    return connect(
        grown, moved_to[part.sources], moved_to[part.targets], part.weights, part.locked, part.shared
    )
