"""A network as matrices, convolutions and poolings, which is the form that every export takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..engine.parameters import free_biases
from ..engine.plan import plan_for, summed_biases
from ..errors import BadInput
from ..formulas.activations import ACTIVATIONS, Activation
from ..network import Network
from ..network.map_layers import MapLayer, map_layers
from ..network.node import Combine
from ..network.patches import Patches
from ..network.paths import reached

_MAX_CELLS_PER_EDGE = 24
"""A layer whose matrix is emptier than this is split, unless it is small."""
_SMALL_MATRIX = 4096
_COMBINES: tuple[Combine, ...] = get_args(Combine)


class LayerColumns(NamedTuple):
    """Columns of an earlier result."""

    source: int
    """0 for the inputs and features, and from 1 for the layers."""
    columns: list[int] | None
    """None for all of them, in order."""


class Sliding(NamedTuple):
    """How a convolution or a pooling goes over what it reads."""

    patches: Patches
    picture: tuple[int, ...]
    """The channels, height and width of what it reads."""
    channels_last: bool
    """Whether it reads them pixel by pixel, and not channel by channel."""
    is_pooling: bool


@dataclass(frozen=True)
class MatrixLayer:
    """Neurons that are computed together. Matrices have shape (neurons, values read).

    A convolution has its kernels in their place, and one bias for each filter. A pooling needs neither.
    """

    nodes: Ints

    activation: Activation
    slope: float
    combine: Combine
    reads: list[LayerColumns]
    edges: Ints
    """The edge that each weight belongs to, or −1."""
    weights: Floats
    present: Bools
    free: Bools
    """The weights that training may change."""
    biases: Floats | None
    """With the edges from bias nodes added in. None when no neuron here has a bias."""
    bias_sizes: Floats
    """The summed sizes of the terms in each bias, for the tie rule."""
    free_biases: Bools
    sliding: Sliding | None = None

    @property
    def only_passes_on(self) -> bool:
        """Whether each neuron's sum is the value in its own place."""
        return self.biases is None and np.array_equal(self.weights, np.eye(len(self.weights)))


class MatrixForm:
    """The layers that lead to a network's outputs, in order."""

    def __init__(self, network: Network) -> None:
        if not len(network.inputs) or not len(network.outputs):
            raise BadInput("A network needs at least one input and one output to be exported.")
        self.network, structure = network, network.structure
        self._source, self._column = np.zeros((2, structure.size), np.intp)
        self.shapes: list[tuple[int, ...]] = []
        """Of one row of each result. It has three axes after a convolution or a pooling, and else one."""
        self._place(structure.input_layer)

        plan, needed = plan_for(structure), reached(network, network.outputs, backwards=True)
        whole = []
        for maps in reversed(map_layers(network).values()):
            depths = structure.depths[maps.maps]
            if needed[maps.maps].any() and depths.max() == depths.min() > structure.depths[maps.reads].max():
                # All of the maps are computed, also where nothing reads them.
                needed |= reached(network, np.append(maps.maps, maps.reads), backwards=True)
                whole.append(maps)
        self._biases, self._bias_sizes = summed_biases(network)
        if not np.isfinite(self._bias_sizes).all():
            raise BadInput("The edges from bias nodes add up to more than a number can hold.")
        self._free_biases = free_biases(network)
        self._free_biases[network.targets[structure.is_bias_edge & ~network.locked]] = True
        several = np.bincount(network.targets, minlength=structure.size) > 1
        self._combines = several * (structure.is_product + 2 * structure.is_max)
        """Per node, a place in `_COMBINES`. The product or the largest of one term is also its sum."""

        # A bias node that is a term of a product or a maximum needs a column, in a first layer.
        read = network.sources[~structure.is_bias_edge & needed[network.targets]]
        factors, linear = np.intersect1d(structure.bias_nodes, read), ACTIVATIONS["linear"]
        self.layers = [self._layer(factors, factors[:0], linear)] if len(factors) else []
        for level in plan.levels:
            edges = np.concatenate([block.edges for block in level.blocks])
            for slots, activation, _ in level.runs:
                nodes = np.sort(plan.nodes[slots])
                for maps in whole:
                    if maps.maps.flat[0] in nodes:
                        self.layers.append(self._sliding_layer(maps, activation))
                        nodes = np.setdiff1d(nodes, maps.maps)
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
        kinds = np.unique(np.c_[self._combines[nodes], slopes], axis=0, return_inverse=True)[1].ravel()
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
        matrix = np.full((len(nodes), len(read)), -1)
        matrix[cells] = edges
        layer = self._with_numbers(nodes, activation, self._columns_of(read), matrix)
        self._place(nodes)
        return layer

    def _sliding_layer(self, maps: MapLayer, activation: Activation) -> MatrixLayer:
        by_pixel = np.moveaxis(maps.reads, 0, -1).ravel()
        channels_last = len(maps.reads) > 1 and bool((np.diff(self._column[by_pixel]) == 1).all())
        reads = self._columns_of(by_pixel if channels_last else maps.reads.ravel())
        layer = self._with_numbers(maps.maps[:, 0, 0], activation, reads, maps.kernel_edges)
        self._place(maps.maps)
        return replace(
            layer,
            combine=self.network.nodes[maps.maps.flat[0]].combine,
            sliding=Sliding(maps.patches, maps.reads.shape, channels_last, not maps.is_convolution),
        )

    def _with_numbers(
        self, nodes: Ints, activation: Activation, reads: list[LayerColumns], edges: Ints
    ) -> MatrixLayer:
        network, structure, present = self.network, self.network.structure, edges >= 0
        weights, free = np.zeros(edges.shape), np.zeros(edges.shape, bool)
        weights[present], free[present] = network.weights[edges[present]], ~network.locked[edges[present]]
        biases = self._biases[nodes] if (structure.has_bias | structure.is_bias)[nodes].any() else None
        kind = activation, float(structure.slopes[nodes[0]]), _COMBINES[self._combines[nodes[0]]]
        matrices = reads, edges, weights, present, free
        return MatrixLayer(nodes, *kind, *matrices, biases, self._bias_sizes[nodes], self._free_biases[nodes])

    def _passing_on(self, nodes: Ints, softmax: Activation) -> MatrixLayer:
        """Make the softmax of sums that took several layers. Its weights only pass them on."""
        same, none = np.eye(len(nodes), dtype=bool), np.zeros(len(nodes), bool)
        reads = self._columns_of(nodes)
        self._place(nodes)
        matrices = reads, np.full(same.shape, -1), 1.0 * same, same, same & False
        return MatrixLayer(nodes, softmax, 0, "sum", *matrices, None, 0.0 * none, none)

    def _place(self, nodes: Ints) -> None:
        self._source[nodes], self._column[nodes.ravel()] = len(self.shapes), np.arange(nodes.size)
        self.shapes.append(nodes.shape)

    def source_picture(self, layer: MatrixLayer) -> int | None:
        """Find the result that already is the picture which `layer` slides over, if there is one."""
        (source, columns), *others = layer.reads
        sliding = layer.sliding
        is_same = sliding and not sliding.channels_last and self.shapes[source] == sliding.picture
        return source if is_same and columns is None and not others else None

    def _columns_of(self, nodes: Ints) -> list[LayerColumns]:
        parts = []
        for run in np.split(nodes, np.flatnonzero(np.diff(self._source[nodes])) + 1):
            source, columns = int(self._source[run[0]]), self._column[run].tolist()
            is_whole = columns == list(range(math.prod(self.shapes[source])))
            parts.append(LayerColumns(source, None if is_whole else columns))
        return parts


def scaling(network: Network, nodes: Ints) -> tuple[Floats, Floats] | None:
    """Return the offsets and scales of `nodes`, or None when they change nothing."""
    offsets, scales = network.structure.offsets[nodes], network.structure.scales[nodes]
    return (offsets, scales) if offsets.any() or (scales != 1).any() else None
