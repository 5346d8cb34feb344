"""A network as a few matrix layers, which is the form that every exported program takes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..activations import ACTIVATIONS, Activation
from ..arrays import Bools, Floats, Ints
from ..errors import BadInput
from ..network import Network
from ..training.parameters import free_biases

_SPARSE = 24
"""A large layer with more cells of matrix per edge than this is split."""
_SMALL = 4096


class Part(NamedTuple):
    """Columns of an earlier result."""

    source: int
    """0 for the inputs, and from 1 for the stages."""
    columns: list[int] | None
    """None for all of them, in order."""


@dataclass(frozen=True)
class Stage:
    """Neurons that are computed together. Matrices have shape (neurons, values read)."""

    nodes: Ints
    activation: Activation
    slope: float
    product: bool
    reads: list[Part]
    weights: Floats
    present: Bools
    free: Bools
    """The weights that training may change."""
    biases: Floats | None
    """With the edges from bias nodes added in. None when no neuron here has a bias."""
    bias_sizes: Floats
    """The summed sizes of the terms in each bias, for the tie rule."""
    free_biases: Bools


class Program:
    """The stages that lead to a network's outputs, in order."""

    def __init__(self, network: Network) -> None:
        if not len(network.inputs) or not len(network.outputs):
            raise BadInput("A network needs at least one input and one output to be exported.")
        self.network, structure = network, network.structure
        real = np.flatnonzero(~structure.is_bias_edge)
        real = real[np.argsort(network.targets[real], kind="stable")]
        self._incoming = np.split(real, np.searchsorted(network.targets[real], np.arange(1, structure.size)))
        self._source, self._column = np.zeros((2, structure.size), np.intp)
        self._column[network.inputs] = np.arange(len(network.inputs))
        self._widths = [len(network.inputs)]

        edges = structure.is_bias_edge
        fed = network.targets[edges]
        with np.errstate(all="ignore"):
            terms = network.weights[edges] * network.biases[network.sources[edges]]
            self._biases = network.biases + np.bincount(fed, terms, structure.size)
            self._bias_sizes = abs(network.biases) + np.bincount(fed, abs(terms), structure.size)
        if not np.isfinite(self._bias_sizes).all():
            raise BadInput("The edges from bias nodes add up to more than a number can hold.")
        self._free_biases = free_biases(network)
        self._free_biases[fed[~network.locked[edges]]] = True

        self.stages: list[Stage] = []
        for group in self._groups():
            parts = [part for same in self._by_combining(group) for part in self._dense(same)]
            if len(parts) > 1 and network.nodes[group[0]].activation == "softmax":
                self.stages += [
                    replace(self._stage(part), activation=ACTIVATIONS["linear"]) for part in parts
                ]
                self.stages.append(self._joint_softmax(np.concatenate(parts)))
            else:
                self.stages += map(self._stage, parts)
        self.outputs = self._parts(network.outputs)

    def _groups(self) -> list[Ints]:
        network, structure = self.network, self.network.structure
        needed = np.zeros(structure.size, bool)
        needed[network.outputs] = True
        for node in np.argsort(-structure.depths).tolist():
            if needed[node]:
                needed[network.sources[self._incoming[node]]] = True
        needed[network.inputs] = False
        groups = defaultdict(list)
        for index in np.flatnonzero(needed).tolist():
            node = network.nodes[index]
            slope = node.slope if ACTIVATIONS[node.activation].has_slope else 0
            groups[structure.depths[index], node.activation, slope].append(index)
        return [np.array(groups[key]) for key in sorted(groups)]

    def _multiplies(self, node: int) -> bool:
        return bool(self.network.structure.is_product[node]) and len(self._incoming[node]) > 1

    def _by_combining(self, nodes: Ints) -> list[Ints]:
        products = np.array([self._multiplies(node) for node in nodes.tolist()])
        return [part for part in (nodes[~products], nodes[products]) if len(part)]

    def _joint_softmax(self, nodes: Ints) -> Stage:
        """The softmax of sums that took several stages. Its weights only pass them on."""
        same, none = np.eye(len(nodes), dtype=bool), np.zeros(len(nodes), bool)
        softmax, reads = ACTIVATIONS["softmax"], self._parts(nodes)
        self._place(nodes)
        return Stage(nodes, softmax, 0, False, reads, 1.0 * same, same, same & False, None, 0.0 * none, none)

    def _place(self, nodes: Ints) -> None:
        self._source[nodes], self._column[nodes] = len(self._widths), np.arange(len(nodes))
        self._widths.append(len(nodes))

    def _edges(self, nodes: Ints) -> Ints:
        return np.concatenate([self._incoming[node] for node in nodes.tolist()])

    def _dense(self, nodes: Ints) -> list[Ints]:
        edges = self._edges(nodes)
        cells = len(nodes) * len(np.unique(self.network.sources[edges]))
        if cells <= max(_SMALL, _SPARSE * len(edges)):
            return [nodes]
        return [part for half in np.array_split(nodes, 2) for part in self._dense(half)]

    def _stage(self, nodes: Ints) -> Stage:
        network, structure, edges = self.network, self.network.structure, self._edges(nodes)
        # Neurons without edges still read a column, which tells them how many rows there are.
        read = np.unique(network.sources[edges]) if len(edges) else network.inputs[:1]
        read = read[np.lexsort((self._column[read], self._source[read]))]
        column = np.zeros(structure.size, np.intp)
        column[read] = np.arange(len(read))
        cells = np.searchsorted(nodes, network.targets[edges]), column[network.sources[edges]]
        weights = np.zeros((len(nodes), len(read)))
        present, free = np.zeros((2, *weights.shape), bool)
        weights[cells], present[cells], free[cells] = network.weights[edges], True, ~network.locked[edges]
        first = network.nodes[nodes[0]]
        stage = Stage(
            nodes,
            ACTIVATIONS[first.activation],
            first.slope,
            self._multiplies(nodes[0]),
            self._parts(read),
            weights,
            present,
            free,
            self._biases[nodes] if (structure.has_bias | structure.is_bias)[nodes].any() else None,
            self._bias_sizes[nodes],
            self._free_biases[nodes],
        )
        self._place(nodes)
        return stage

    def _parts(self, nodes: Ints) -> list[Part]:
        parts = []
        for run in np.split(nodes, np.flatnonzero(np.diff(self._source[nodes])) + 1):
            source, columns = int(self._source[run[0]]), self._column[run].tolist()
            parts.append(Part(source, None if columns == list(range(self._widths[source])) else columns))
        return parts


def scaling(network: Network, nodes: Ints) -> tuple[Floats, Floats] | None:
    """The offsets and scales of `nodes`, or None when they change nothing."""
    offsets, scales = network.structure.offsets[nodes], network.structure.scales[nodes]
    return (offsets, scales) if offsets.any() or (scales != 1).any() else None
