"""The network: a tuple of nodes, and its edges as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, frozen, indices
from ..errors import BadInput
from .node import Node
from .rules import check
from .structure import Structure


@dataclass(frozen=True, eq=False)
class Network:
    """An immutable graph. Edge `e` runs from `nodes[sources[e]]` to `nodes[targets[e]]`.

    Make one with `Network.of`, and change one with the functions in `edits`: both enforce the rules.
    """

    nodes: tuple[Node, ...] = ()
    sources: Ints = field(default_factory=lambda: frozen([], np.intp))
    targets: Ints = field(default_factory=lambda: frozen([], np.intp))
    weights: Floats = field(default_factory=lambda: frozen([], float))
    locked: Bools = field(default_factory=lambda: frozen([], bool))

    @staticmethod
    def of(
        nodes: Iterable[Node],
        sources: ArrayLike = (),
        targets: ArrayLike = (),
        weights: ArrayLike = 1.0,
        locked: ArrayLike = False,
    ) -> "Network":
        """A network that obeys every rule, or `BadInput` naming the one that is broken."""
        sources = frozen(sources, np.intp)

        def per_edge(values: ArrayLike, dtype: type) -> Any:
            return frozen(values if np.ndim(values) else np.full(len(sources), values), dtype)

        network = Network(
            tuple(nodes), sources, frozen(targets, np.intp), per_edge(weights, float), per_edge(locked, bool)
        )
        check(network.nodes, network.structure, network.weights)
        return network

    @cached_property
    def structure(self) -> Structure:
        """The same object for as long as only weights, biases and positions change."""
        return Structure(self.nodes, self.sources, self.targets)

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

    @cached_property
    def positions(self) -> Floats:
        """Shape (nodes, 2), with y growing downwards."""
        return frozen([node.position for node in self.nodes], float).reshape(-1, 2)

    def names(self, nodes: ArrayLike) -> list[str]:
        return [self.nodes[index].name for index in indices(nodes).tolist()]

    def index(self, name: str) -> int:
        return [node.name for node in self.nodes].index(name)

    def with_nodes(self, nodes: Iterable[Node]) -> "Network":
        """The same edges between other nodes."""
        return Network.of(nodes, self.sources, self.targets, self.weights, self.locked)

    def with_parameters(self, weights: ArrayLike | None = None, biases: ArrayLike | None = None) -> "Network":
        """Other `weights` and `biases`, shaped like ours. A neuron without a bias gets none."""
        weights = self.weights if weights is None else frozen(weights, float)
        biases = self.biases if biases is None else np.asarray(biases, float)
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise BadInput("Weights and biases must be finite numbers.")
        changed = (biases != self.biases) & (self.structure.has_own_bias | self.structure.is_bias)
        if not changed.any():
            return self._sharing(self.nodes, weights, self.biases, self.positions)
        nodes, biases = list(self.nodes), np.where(changed, biases, self.biases)
        for index, bias in zip(changed.nonzero()[0].tolist(), biases[changed].tolist(), strict=True):
            node = nodes[index]
            nodes[index] = replace(node, value=bias) if node.kind == "bias" else replace(node, bias=bias)
        return self._sharing(tuple(nodes), weights, frozen(biases, float), self.positions)

    def with_positions(self, positions: ArrayLike) -> "Network":
        positions = frozen(positions, float)
        nodes = list(self.nodes)
        moved = np.flatnonzero((positions != self.positions).any(axis=1))
        for index, (x, y) in zip(moved.tolist(), positions[moved].tolist(), strict=True):
            nodes[index] = nodes[index].but(position=(x, y))
        return self._sharing(tuple(nodes), self.weights, self.biases, positions) if len(moved) else self

    def _sharing(
        self, nodes: tuple[Node, ...], weights: Floats, biases: Floats, positions: Floats
    ) -> "Network":
        """The same wiring. `biases` and `positions` are those of `nodes`, which saves reading them again."""
        network = Network(nodes, self.sources, self.targets, weights, self.locked)
        network.__dict__.update(structure=self.structure, biases=biases, positions=positions)
        return network
