"""The order of work for one wiring: neurons grouped into levels, each a matrix product."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Ints, order_of
from ..formulas.activations import Activation
from ..network import Network
from ..network.map_layers import wired_layers
from ..network.node import Combine
from ..network.structure import Structure

COMBINES = {"sum": np.add, "product": np.multiply, "max": np.maximum}
_SPARSE = 24
"""Past this many cells of its matrix per edge, a block is computed edge by edge."""


class Kernels(NamedTuple):
    """A convolution as one small matrix, which multiplies each patch in turn.

    The block's neurons stand in order of patch, and within a patch in order of filter.
    """

    edges: Ints
    """Shape (filters, patches, terms), with −1 in the padding."""
    weights: Ints
    """Shape (filters, terms): an edge that has each weight."""
    patches: Ints
    """Shape (patches, terms): the slots that are read, with −1 in the padding."""

    def read(self, values: Floats) -> Floats:
        """Cut `values`, of shape (slots, rows), into patches of shape (patches, terms, rows)."""
        patches = values.take(self.patches, axis=0)
        patches[self.patches < 0] = 0
        return patches


@dataclass(frozen=True, eq=False)
class Block:
    """The neurons of one level that combine their terms in the same way."""

    slots: slice
    combine: Combine
    edges: Ints
    """By target, and then in their own order. A sum has none from bias nodes: those join its bias."""
    rows: Ints
    """Per edge, its target's place in the block."""
    sources: Ints
    """Per edge, its source's slot."""
    reads: slice | Ints | None
    """The slots that the block's matrix multiplies, or None for a block without a matrix."""
    columns: Ints
    """Per edge, its source's place in `reads`."""
    shape: tuple[int, int]
    kernels: Kernels | None
    """For a convolution, which has no matrix."""

    @cached_property
    def _places(self) -> Ints:
        """Per edge, its place in the flattened matrix."""
        return self.rows * self.shape[1] + self.columns

    @cached_property
    def starts(self) -> Ints:
        """Where each neuron's edges begin."""
        return np.flatnonzero(np.diff(self.rows, prepend=-1))

    def combined(self, terms: Floats) -> Floats:
        """Combine `terms`, of shape (edges, rows), for each neuron that has any."""
        return COMBINES[self.combine].reduceat(terms, self.starts)

    def matrix(self, weights: Floats) -> Floats:
        """Lay a network's weights out with a row for each neuron, and a column for each slot in `reads`."""
        matrix = np.zeros(self.shape)
        matrix.ravel()[self._places] = weights[self.edges]
        return matrix


@dataclass(frozen=True)
class Level:
    blocks: list[Block]
    runs: list[tuple[slice, Activation, Floats]]
    """Neighbouring slots with one activation, and their slopes as a column."""

    @property
    def slots(self) -> slice:
        return slice(self.blocks[0].slots.start, self.blocks[-1].slots.stop)


class Plan:
    """Gives each node a slot, such that the inputs come first and each level's slots adjoin."""

    def __init__(self, structure: Structure) -> None:
        table = structure.activation_table
        codes = {name: code for code, name in enumerate(table)}
        code = np.array([codes[name] for name in structure.activations], int)
        # Softmax neurons stand between the sums and the others, which keeps their group together.
        side = np.where(structure.uses("softmax"), 1, 2 * ~structure.is_sum)
        code[structure.features] += 1  # after the inputs
        # A convolution with one patch is an ordinary matrix.
        self._map_layers = {n: each for n, each in wired_layers(structure).items() if each.maps[0].size > 1}
        self._map_layer_of, place = np.zeros((2, structure.size), int)
        for number, layer in self._map_layers.items():
            self._map_layer_of[layer.maps] = number
            place[np.moveaxis(layer.maps, 0, -1).ravel()] = np.arange(layer.maps.size)
        self._kinds = 3 * self._map_layer_of + structure.is_product + 2 * structure.is_max
        self.nodes: Ints = np.lexsort((place, code, self._kinds, side, structure.is_bias, structure.depths))
        self.slots: Ints = np.argsort(self.nodes)

        edges = np.flatnonzero(~structure.is_bias_edge)
        targets = self.slots[structure.targets[edges]]
        order = order_of(targets)
        self._edges, self._targets = edges[order], targets[order]
        self._sources = self.slots[structure.sources[self._edges]]

        depths = structure.depths[self.nodes]
        bounds = np.searchsorted(depths, np.arange(1, depths.max(initial=0) + 2)).tolist()
        self.levels = [self._level(structure, start, stop) for start, stop in pairwise(bounds)]
        self.width = max((stop - start for start, stop in pairwise(bounds)), default=1)
        self.bias_edges: Ints = np.flatnonzero(structure.is_bias_edge)
        self.blocks = blocks = [block for level in self.levels for block in level.blocks]
        self.kernel_edges = sum(len(block.edges) for block in blocks if block.kernels)
        """How many edges are worked as convolutions."""
        terms = (b.kernels.patches.size if b.kernels else len(b.edges) for b in blocks if b.reads is None)
        self.max_terms = max(terms, default=0)
        """The most values that a block without a matrix reads."""

    def _level(self, structure: Structure, start: int, stop: int) -> Level:
        nodes = self.nodes[start:stop]
        bounds = [start, *(np.flatnonzero(np.diff(self._kinds[nodes])) + start + 1).tolist(), stop]
        blocks = [self._block(a, b, structure.combines[self.nodes[a]]) for a, b in pairwise(bounds)]
        runs = []
        for name, run in groupby(nodes.tolist(), structure.activations.__getitem__):
            slopes = structure.slopes[list(run), None]
            runs.append((slice(start, start + len(slopes)), structure.activation_table[name], slopes))
            start += len(slopes)
        return Level(blocks, runs)

    def _block(self, start: int, stop: int, combine: Combine) -> Block:
        span = slice(*np.searchsorted(self._targets, (start, stop)))
        sources = self._sources[span]
        used = np.flatnonzero(np.bincount(sources))
        reads: slice | Ints | None = used
        if len(used) and used[-1] - used[0] < len(used) * 1.5:
            used = np.arange(used[0], used[-1] + 1)
            reads = slice(used[0], used[-1] + 1)
        shape = stop - start, len(used)
        kernels = self._kernels(start)
        if kernels or combine != "sum" or not len(sources) or shape[0] * shape[1] > _SPARSE * len(sources):
            reads = None
        rows, columns = self._targets[span] - start, np.searchsorted(used, sources)
        return Block(
            slice(start, stop), combine, self._edges[span], rows, sources, reads, columns, shape, kernels
        )

    def _kernels(self, slot: int) -> Kernels | None:
        layer = self._map_layers.get(int(self._map_layer_of[self.nodes[slot]]))
        if not (layer and layer.is_convolution):
            return None
        filters, patches = len(layer.maps), layer.maps[0].size
        return Kernels(
            layer.edges.reshape(filters, patches, -1),
            layer.kernel_edges.reshape(filters, -1),
            layer.patches.cut(self.slots[layer.reads]).reshape(patches, -1).copy(),
        )


_plans: WeakKeyDictionary[Structure, Plan] = WeakKeyDictionary()


def plan_for(structure: Structure) -> Plan:
    """Make the plan, once for each wiring."""
    if structure not in _plans:
        _plans[structure] = Plan(structure)
    return _plans[structure]


def summed_biases(network: Network) -> tuple[Floats, Floats]:
    """Add each node's edges from bias nodes to its own bias. Also sum their sizes, for the tie rule."""
    biases, edges = network.biases, plan_for(network.structure).bias_edges
    with np.errstate(all="ignore"):
        terms, fed = network.weights[edges] * biases[network.sources[edges]], network.targets[edges]
        return biases + np.bincount(fed, terms, len(biases)), abs(biases) + np.bincount(
            fed, abs(terms), len(biases)
        )
