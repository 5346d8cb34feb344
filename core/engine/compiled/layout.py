"""Where each weight and bias is kept in the memory: in a kernel, in a matrix, or loose."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints
from ...network.structure import Structure
from ..plan import Block, plan_for
from .memory import FIRST_CELL, padded

_CELLS_PER_EDGE = 5
"""A loose edge costs about as much as this many cells of a matrix."""


class WeightMatrix(NamedTuple):
    """The weights from a range of slots into a block. One side is padded to whole vectors, and has step 1."""

    place: int
    first_source: int
    sources: int
    neuron_step: int
    source_step: int
    by_source: bool
    """Whether each source has a row. Otherwise each neuron has."""


class ParameterLayout:
    """A cell is a place for one weight or bias. There are `count`, from `FIRST_CELL` on."""

    def __init__(self, structure: Structure, lanes: int, min_to_halve: float) -> None:
        """Give a block of at least `min_to_halve` edges two matrices, each for half of its sources."""
        plan, self._lanes, self.count = plan_for(structure), lanes, 0
        self.weights: Ints = np.full(len(structure.sources), -1)
        """Per edge, its place in the memory."""
        self.matrices: dict[Block, list[WeightMatrix]] = {}
        self.loose: dict[Block, Ints] = {}
        """The edges into a summing block that are in no matrix."""
        self.has_gaps = False
        """Whether a matrix holds a 0 for an edge that does not exist."""
        bias_edges = plan.bias_edges[
            np.argsort(plan.slots[structure.targets[plan.bias_edges]], kind="stable")
        ]
        bias_slots = plan.slots[structure.targets[bias_edges]]
        blocks = [block for block in plan.blocks if block.combine == "sum"]
        dense = [block for block in blocks if self._is_dense(block)]
        middles = {
            b: int(b.sources.min() + b.sources.max()) // 2 for b in dense if len(b.edges) >= min_to_halve
        }
        for block, middle in middles.items():
            self._add_matrix(block, block.sources > middle)
        self.halved = self.count
        """The first so many cells are those of the halves that a second thread may work on."""
        for block in dense:
            self._add_matrix(block, block.sources <= middles.get(block, structure.size))
        for block in blocks:
            if kernels := block.kernels:
                cells = self._take(kernels.weights.size) + np.arange(kernels.weights.size)
                edges, cells = np.broadcast_arrays(kernels.edges, cells.reshape(len(kernels.edges), 1, -1))
                self.weights[edges[edges >= 0]] = cells[edges >= 0]
                continue
            # By source, so that one addition does not have to wait for the one before it.
            edges = [] if block in self.matrices else [block.edges[np.argsort(block.sources, kind="stable")]]
            constant = bias_edges[slice(*np.searchsorted(bias_slots, (block.slots.start, block.slots.stop)))]
            self.loose[block] = np.concatenate([constant, *edges])
        # All the nodes without a bias point at the first cell, and those that share one at their owner's.
        has_bias = structure.has_own_bias | structure.is_bias
        owners = np.where(has_bias, plan.slots[structure.bias_shared.owners], -1)[plan.nodes]
        distinct, places = np.unique(owners, return_inverse=True)
        self.biases: Ints = self._take(len(distinct)) + places
        """Per slot, the place of its bias, or of a bias node's value."""
        rest = np.flatnonzero(self.weights < 0)
        self.weights[rest] = self._take(len(rest)) + np.arange(len(rest))
        self.entries: Ints = np.append(self.weights, self.biases[plan.slots])
        """The place of each edge's weight, and then of each node's bias."""
        self.count = padded(self.count, 8)

    def _take(self, count: int) -> int:
        """Set `count` cells aside, and return the place of the first."""
        self.count += count
        return FIRST_CELL + self.count - count

    def _is_dense(self, block: Block) -> bool:
        if len(block.edges) <= 2 or block.kernels:
            return False
        neurons, sources, lanes = block.shape[0], int(np.ptp(block.sources)) + 1, self._lanes
        cells = min(neurons * padded(sources, lanes), sources * padded(neurons, lanes))
        return cells <= _CELLS_PER_EDGE * len(block.edges)

    def _add_matrix(self, block: Block, chosen: Bools) -> None:
        """Lay out a matrix for the chosen ones of the block's edges."""
        columns = block.sources[chosen] - (first := int(block.sources[chosen].min()))
        neurons, sources = block.shape[0], int(columns.max()) + 1
        across, down = padded(sources, self._lanes), padded(neurons, self._lanes)
        # The way round with fewer cells, or else with fewer rows to transpose for the gradient.
        by_source = (sources * down, down) < (neurons * across, across)
        count, steps = (sources * down, (1, down)) if by_source else (neurons * across, (across, 1))
        matrix = WeightMatrix(self._take(count), first, sources, *steps, by_source)
        self.matrices.setdefault(block, []).insert(0, matrix)
        self.weights[block.edges[chosen]] = matrix.place + block.rows[chosen] * steps[0] + columns * steps[1]
        self.has_gaps |= len(columns) < neurons * sources
