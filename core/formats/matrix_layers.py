"""A network's plan written as dense matrix layers, which is the form that every exported program takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..engine.parameters import free_biases
from ..engine.plan import plan_for, summed_biases
from ..errors import BadInput
from ..formulas.activations import ACTIVATIONS, Activation
from ..network import Network
from ..network.paths import reached

_MAX_CELLS_PER_EDGE = 24
"""A layer whose matrix is emptier than this is split, unless it is small."""
_SMALL_MATRIX = 4096


class LayerColumns(NamedTuple):
    """Columns of an earlier result."""

    source: int
    """0 for the inputs and features, and from 1 for the layers."""
    columns: list[int] | None
    """None for all of them, in order."""


@dataclass(frozen=True)
class MatrixLayer:
    """Neurons that are computed together. Matrices have shape (neurons, values read)."""

    activation: Activation
    slope: float
    product: bool
    reads: list[LayerColumns]
    weights: Floats
    present: Bools
    free: Bools
    """The weights that training may change."""
    biases: Floats | None
    """With the edges from bias nodes added in. None when no neuron here has a bias."""
    bias_sizes: Floats
    """The summed sizes of the terms in each bias, for the tie rule."""
    free_biases: Bools


class MatrixForm:
    """The layers that lead to a network's outputs, in order."""

    def __init__(self, network: Network) -> None:
        if not len(network.inputs) or not len(network.outputs):
            raise BadInput("A network needs at least one input and one output to be exported.")
        self.network, structure = network, network.structure
        self._source, self._column = np.zeros((2, structure.size), np.intp)
        self._widths: list[int] = []
        self._place(structure.input_layer)

        plan, needed = plan_for(structure), reached(network, network.outputs, backwards=True)
        self._biases, self._bias_sizes = summed_biases(network)
        if not np.isfinite(self._bias_sizes).all():
            raise BadInput("The edges from bias nodes add up to more than a number can hold.")
        self._free_biases = free_biases(network)
        self._free_biases[network.targets[structure.is_bias_edge & ~network.locked]] = True
        self._multiplies = structure.is_product & (np.bincount(network.targets, minlength=structure.size) > 1)

        # A bias node that is a factor of a product needs a column, so those nodes make the first layer.
        read = network.sources[~structure.is_bias_edge & needed[network.targets]]
        factors, linear = np.intersect1d(structure.bias_nodes, read), ACTIVATIONS["linear"]
        self.layers = [self._layer(factors, factors[:0], linear)] if len(factors) else []
        for level in plan.levels:
            edges = np.concatenate([block.edges for block in level.blocks])
            for slots, activation, _ in level.runs:
                nodes = np.sort(plan.nodes[slots])
                parts = list(self._split(nodes[needed[nodes]], edges, activation))
                joint = activation.name == "softmax" and len(parts) > 1
                self.layers += [self._layer(*part, linear if joint else activation) for part in parts]
                if joint:
                    self.layers.append(self._passing_on(nodes, activation))
        self.outputs = self._columns_of(network.outputs)

    def _split(self, nodes: Ints, edges: Ints, activation: Activation) -> Iterator[tuple[Ints, Ints]]:
        """Divide `nodes` into groups that fit one dense layer, each with its own among `edges`."""
        if not len(nodes):
            return
        edges = edges[np.isin(self.network.targets[edges], nodes)]
        slopes = self.network.structure.slopes[nodes] * activation.has_slope
        kinds = np.unique(np.c_[self._multiplies[nodes], slopes], axis=0, return_inverse=True)[1].ravel()
        cells = len(nodes) * len(np.unique(self.network.sources[edges]))
        if not kinds.any() and cells <= max(_SMALL_MATRIX, _MAX_CELLS_PER_EDGE * len(edges)):
            yield nodes, edges
            return
        first = kinds <= kinds.max() // 2 if kinds.any() else np.arange(len(nodes)) < len(nodes) // 2
        for half in (nodes[first], nodes[~first]):
            yield from self._split(half, edges, activation)

    def _layer(self, nodes: Ints, edges: Ints, activation: Activation) -> MatrixLayer:
        network, structure = self.network, self.network.structure
        # Neurons without edges still read a column, which tells them how many rows there are.
        read = np.unique(network.sources[edges]) if len(edges) else network.inputs[:1]
        read = read[np.lexsort((self._column[read], self._source[read]))]
        column = np.zeros(structure.size, np.intp)
        column[read] = np.arange(len(read))
        cells = np.searchsorted(nodes, network.targets[edges]), column[network.sources[edges]]
        weights = np.zeros((len(nodes), len(read)))
        present, free = np.zeros((2, *weights.shape), bool)
        weights[cells], present[cells], free[cells] = network.weights[edges], True, ~network.locked[edges]
        biases = self._biases[nodes] if (structure.has_bias | structure.is_bias)[nodes].any() else None
        kind = activation, float(structure.slopes[nodes[0]]), bool(self._multiplies[nodes[0]])
        matrices = self._columns_of(read), weights, present, free
        self._place(nodes)
        return MatrixLayer(*kind, *matrices, biases, self._bias_sizes[nodes], self._free_biases[nodes])

    def _passing_on(self, nodes: Ints, softmax: Activation) -> MatrixLayer:
        """Make the softmax of sums that took several layers. Its weights only pass them on."""
        same, none = np.eye(len(nodes), dtype=bool), np.zeros(len(nodes), bool)
        reads = self._columns_of(nodes)
        self._place(nodes)
        return MatrixLayer(softmax, 0, False, reads, 1.0 * same, same, same & False, None, 0.0 * none, none)

    def _place(self, nodes: Ints) -> None:
        self._source[nodes], self._column[nodes] = len(self._widths), np.arange(len(nodes))
        self._widths.append(len(nodes))

    def _columns_of(self, nodes: Ints) -> list[LayerColumns]:
        parts = []
        for run in np.split(nodes, np.flatnonzero(np.diff(self._source[nodes])) + 1):
            source, columns = int(self._source[run[0]]), self._column[run].tolist()
            parts.append(LayerColumns(source, None if columns == [*range(self._widths[source])] else columns))
        return parts


def scaling(network: Network, nodes: Ints) -> tuple[Floats, Floats] | None:
    """Return the offsets and scales of `nodes`, or None when they change nothing."""
    offsets, scales = network.structure.offsets[nodes], network.structure.scales[nodes]
    return (offsets, scales) if offsets.any() or (scales != 1).any() else None
