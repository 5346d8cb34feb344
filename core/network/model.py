"""The network: a tuple of nodes, and its edges as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from ..arrays import Bools, Floats, Ints, frozen, indices
from ..errors import BadInput, unknown
from ..formulas.activations import Activation
from .feature_names import with_renamed_inputs
from .labels import Labels
from .node import Node
from .rules import FARTHEST, activation_table, check_edges, check_nodes, check_sharing
from .structure import Structure

_ACCEPTED = {float: ("biuf", "numbers"), np.intp: ("iu", "whole numbers"), bool: ("biu", "true or false")}
"""An array's type → the kinds of NumPy array that convert to it, and their name in a message."""


@dataclass(frozen=True, eq=False)
class Network:
    """An immutable graph. Edge `e` runs from `nodes[sources[e]]` to `nodes[targets[e]]`.

    Make one with `Network.of`, and change one with the functions in `edits`. A network that breaks a rule
    cannot be made: `BadInput` names the rule.
    """

    nodes: tuple[Node, ...] = ()
    sources: Ints = field(default_factory=lambda: frozen([], np.intp))
    targets: Ints = field(default_factory=lambda: frozen([], np.intp))
    weights: Floats = field(default_factory=lambda: frozen([], float))
    locked: Bools = field(default_factory=lambda: frozen([], bool))
    own_activations: tuple[Activation, ...] = ()
    """The activations that the user has typed, whether or not a neuron uses them."""
    shared: Labels = field(default_factory=lambda: Labels.none(0))
    """Per edge, a label or None. Edges with the same label have one weight and one lock."""

    def __post_init__(self) -> None:
        check_nodes(self.nodes, activation_table(self.own_activations))
        for name, dtype in (("sources", np.intp), ("targets", np.intp), ("weights", float), ("locked", bool)):
            self.__dict__[name] = _array(getattr(self, name), dtype, (np.size(self.sources),), name)
        for ends in (self.sources, self.targets):
            if len(ends) and not 0 <= ends.min() <= ends.max() < len(self.nodes):
                raise BadInput(f"An edge's ends must be nodes, numbered from 0 to {len(self.nodes) - 1:,}.")
        if len(self.shared) != len(self.sources):
            if self.shared.names:
                raise BadInput(f"There are {len(self.shared):,} labels for {len(self.sources):,} edges.")
            self.__dict__["shared"] = Labels.none(len(self.sources))
        check_edges(self.nodes, self.structure, self.weights)
        if self.structure.has_sharing:
            check_sharing(self.structure, self.weights, self.locked, self.biases)

    @staticmethod
    def of(
        nodes: Iterable[Node],
        sources: ArrayLike = (),
        targets: ArrayLike = (),
        weights: ArrayLike = 1.0,
        locked: ArrayLike = False,
        own_activations: Iterable[Activation] = (),
        shared: Labels | Iterable[str | None] = (),
    ) -> "Network":
        """Make a network from lists or arrays. One value of `weights` or `locked` serves every edge."""
        edges: list[Any] = [_per_edge(values, sources) for values in (sources, targets, weights, locked)]
        labels = shared if isinstance(shared, Labels) else Labels.of(shared)
        return Network(tuple(nodes), *edges, own_activations=tuple(own_activations), shared=labels)

    @cached_property
    def structure(self) -> Structure:
        """The same object for as long as only weights, biases and positions change."""
        table = activation_table(self.own_activations)
        return Structure(self.nodes, self.sources, self.targets, self.shared, table)

    @property
    def inputs(self) -> Ints:
        return self.structure.inputs

    @property
    def outputs(self) -> Ints:
        return self.structure.outputs

    @cached_property
    def biases(self) -> Floats:
        """Per node: a neuron's own bias (0 when it has none), or a bias node's value."""
        return frozen([n.value if n.kind == "bias" else n.bias or 0.0 for n in self.nodes], float)

    def entry_values(self) -> Floats:
        """Join all weights and then all biases in a new array. Each place in it is called an entry."""
        return np.append(self.weights, self.biases)

    def with_entry_values(self, values: Floats) -> "Network":
        return self.with_parameters(values[: len(self.weights)], values[len(self.weights) :])

    @cached_property
    def positions(self) -> Floats:
        """Shape (nodes, 2), with y growing downwards."""
        return frozen([node.position for node in self.nodes], float).reshape(-1, 2)

    def nodes_at(self, places: ArrayLike) -> list[Node]:
        return [self.nodes[index] for index in indices(places).tolist()]

    def names(self, nodes: ArrayLike) -> list[str]:
        return [node.name for node in self.nodes_at(nodes)]

    def index(self, name: str) -> int:
        names = [node.name for node in self.nodes]
        if name not in names:
            raise BadInput(unknown("node", str(name), names))
        return names.index(name)

    def rebuilt(
        self,
        nodes: Iterable[Node],
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike,
        locked: ArrayLike,
        shared: Labels | None = None,
    ) -> "Network":
        """Make a network of other nodes and edges, which keeps this one's own activations.

        Where an input has been renamed, the features' formulas follow it.
        Without `shared`, an edge between the same two nodes keeps its label, and a new weight or lock on one
        edge goes to all of that label.
        With `shared`, all edges of a label take the weight and the lock of the first.
        """
        nodes = self._with_agreed_biases(list(nodes))
        if len(features := self.structure.features):
            old = {node.id: node.name for node in self.nodes if node.kind == "input"}
            # A copy of a node has its id too, so an input whose name is still there was not renamed.
            gone = set(old.items()) - {(node.id, node.name) for node in nodes}
            renamed = {old[node.id]: node.name for node in nodes if (node.id, old.get(node.id)) in gone}
            formulas = dict(zip(self.structure.ids[features].tolist(), self.structure.formulas, strict=True))
            nodes = with_renamed_inputs(nodes, formulas, renamed)
        if not (self.shared if shared is None else shared).names:
            return Network.of(nodes, sources, targets, weights, locked, self.own_activations)
        weights, locked = np.asarray(_per_edge(weights, sources)), np.asarray(_per_edge(locked, sources))
        new_weight = new_lock = None
        if shared is None:
            before = self._same_edges(nodes, indices(sources), indices(targets))
            shared = Labels(self.shared.names, np.where(before < 0, -1, self.shared.codes[before]))
            new_weight, new_lock = weights != self.weights[before], locked != self.locked[before]
        weights, locked = shared.agreed(weights, new_weight), shared.agreed(locked, new_lock)
        return Network.of(nodes, sources, targets, weights, locked, self.own_activations, shared)

    def _same_edges(self, nodes: list[Node], sources: Ints, targets: Ints) -> Ints:
        """Find this network's edge between the same two nodes as each given edge, or −1."""
        ids = np.array([node.id for node in nodes], np.intp)
        keys, known = ids[sources] << 32 | ids[targets], self.structure.edge_keys
        if np.array_equal(keys, known):
            return np.arange(len(keys))
        order = known.argsort()
        found = order[np.searchsorted(known[order], keys).clip(max=len(known) - 1)]
        return np.where(known[found] == keys, found, -1)

    def _with_agreed_biases(self, nodes: list[Node]) -> list[Node]:
        """Give all neurons of a label one bias and lock: of one that has changed, or else of the first."""
        places = [place for place, node in enumerate(nodes) if getattr(node, "bias_shared", None) is not None]
        deciding: dict[str | None, Node] = {}
        before = {node.id: node for node in self.nodes if node.bias_shared} if places else {}
        for node in (nodes[place] for place in reversed(places)):
            if node.bias is not None:
                deciding[node.bias_shared] = node
        for node in (nodes[place] for place in reversed(places)):
            old = before.get(node.id, node)
            changed = (old.bias, old.bias_locked) != (node.bias, node.bias_locked)
            if changed and node.bias is not None and old.bias_shared == node.bias_shared:
                deciding[node.bias_shared] = node
        for place in places:
            if (node := nodes[place]).bias is None:
                nodes[place] = node.but(bias_shared=None)
            else:
                first = deciding[node.bias_shared]
                nodes[place] = replace(node, bias=first.bias, bias_locked=first.bias_locked)
        return nodes

    def with_nodes(self, nodes: Iterable[Node]) -> "Network":
        """Copy the network with other nodes and the same edges."""
        return self.rebuilt(nodes, self.sources, self.targets, self.weights, self.locked, self.shared)

    def with_parameters(self, weights: ArrayLike | None = None, biases: ArrayLike | None = None) -> "Network":
        """Copy the network with other `weights` and `biases`. A neuron without a bias gets none.

        A shared number takes the first new value that any of its edges or neurons is given.
        """
        weights = self.weights if weights is None else _array(weights, float, self.weights.shape, "weights")
        biases = self.biases if biases is None else _array(biases, float, self.biases.shape, "biases")
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise BadInput("Weights and biases must be finite numbers.")
        if self.structure.has_sharing:
            weights = self.shared.agreed(weights, weights != self.weights)
            biases = self.structure.bias_shared.agreed(biases, biases != self.biases)
        changed = (biases != self.biases) & (self.structure.has_own_bias | self.structure.is_bias)
        if not changed.any():
            return self._with_numbers(self.nodes, weights, self.biases, self.positions)
        nodes, biases = list(self.nodes), np.where(changed, biases, self.biases)
        for index, bias in zip(changed.nonzero()[0].tolist(), biases[changed].tolist(), strict=True):
            node = nodes[index]
            nodes[index] = replace(node, value=bias) if node.kind == "bias" else replace(node, bias=bias)
        return self._with_numbers(tuple(nodes), weights, frozen(biases, float), self.positions)

    def with_positions(self, positions: ArrayLike) -> "Network":
        positions = _array(positions, float, self.positions.shape, "positions")
        if not (abs(positions) <= FARTHEST).all():
            raise BadInput(f"Positions must be within {FARTHEST:,.0f} of the origin.")
        nodes = list(self.nodes)
        moved = np.flatnonzero((positions != self.positions).any(axis=1))
        for index, (x, y) in zip(moved.tolist(), positions[moved].tolist(), strict=True):
            nodes[index] = nodes[index].but(position=(x, y))
        return self._with_numbers(tuple(nodes), self.weights, self.biases, positions) if len(moved) else self

    def _with_numbers(
        self, nodes: tuple[Node, ...], weights: Floats, biases: Floats, positions: Floats
    ) -> "Network":
        """Copy the network with other numbers. The wiring is the same, so it is not checked again."""
        network = object.__new__(Network)
        network.__dict__.update(
            self.__dict__, nodes=nodes, weights=weights, biases=biases, positions=positions
        )
        return network


def _per_edge(values: Any, sources: ArrayLike) -> Any:
    return np.full(np.size(sources), values) if np.isscalar(values) else values


def _array(values: Any, dtype: type, shape: tuple[int, ...], what: str) -> NDArray[Any]:
    """Convert `values` to a read-only array. Refuse another shape, or values that `dtype` would change."""
    try:
        given = np.asarray(values)
    except ValueError:
        raise BadInput(f"The {what} need the shape {shape}, but their rows differ in length.") from None
    if given.shape != shape and (given.size or 0 not in shape):
        raise BadInput(f"The {what} need the shape {shape}, not {given.shape}.")
    kinds, words = _ACCEPTED[dtype]
    if given.size and given.dtype.kind not in kinds:
        raise BadInput(f"The {what} must be {words}, not {given.dtype.name}.")
    return frozen(given if given.size else given.reshape(shape), dtype)
