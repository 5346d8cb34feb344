"""Where the kernel keeps each weight, bias and constant: in matrices where edges are dense, else loose."""

import numpy as np

from ...arrays import Floats, Ints
from ...compute.plan import plan_for
from ...network import Network
from ..parameters import free_biases
from .operations import BIAS, FIXED, LANES, ROLE, VALUE, WEIGHT

_CELLS_PER_EDGE = 5
"""A loose edge costs about as much as this many cells of a matrix."""


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned(count: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:count]


class Cells:
    """`planes` has shape (5, cells). The other attributes are places in it."""

    def __init__(self, network: Network, dense: bool) -> None:
        structure, plan = network.structure, plan_for(network.structure)
        self.weights: Ints = np.full(len(network.weights), -1)
        self.matrices: dict[int, tuple[int, int, int]] = {}
        """A block's first slot → its matrix's first cell, first source slot and number of sources."""
        self.loose: dict[int, Ints] = {}
        """A summing block's first slot → the edges into it that are in no matrix."""
        bias_edges = np.flatnonzero(structure.is_bias_edge)
        bias_edges = bias_edges[np.argsort(plan.slots[network.targets[bias_edges]], kind="stable")]
        bias_slots, count = plan.slots[network.targets[bias_edges]], 0
        for block in (block for level in plan.levels for block in level.blocks if not block.product):
            start, edges = block.slots.start, block.edges
            if dense and len(edges) > 2:
                low, used = int(block.sources.min()), int(np.ptp(block.sources)) + 1
                if block.shape[0] * padded(used) <= _CELLS_PER_EDGE * len(edges):
                    self.matrices[start] = count, low, used
                    self.weights[edges] = count + block.rows * padded(used) + block.sources - low
                    count, edges = count + block.shape[0] * padded(used), edges[:0]
            constant = bias_edges[slice(*np.searchsorted(bias_slots, (start, block.slots.stop)))]
            # By source, so that one addition does not have to wait for the one before it.
            edges = edges[np.argsort(plan.slots[network.sources[edges]], kind="stable")]
            self.loose[start] = np.concatenate([constant, edges])
        rest = np.flatnonzero(self.weights < 0)
        self.weights[rest] = count + np.arange(len(rest))

        self.biases = count + len(rest) - len(network.inputs)
        """Add a slot, other than an input's, to get the cell of its bias."""
        self._nodes = plan.nodes[len(network.inputs) :]
        self._node_cells = self.biases + plan.slots[self._nodes]
        self.zero, self.one, self.minus_one, self.loss = self.biases + structure.size + np.arange(4)
        slopes = np.unique(structure.slopes).tolist()
        self.slopes = {slope: int(self.loss) + 1 + place for place, slope in enumerate(slopes)}
        free = free_biases(network)
        self.vector: Ints = np.append(self.weights[~network.locked], self.biases + plan.slots[free])
        """The cells of `parameters.to_vector`."""

        self.planes = aligned((ROLE + 1) * padded(int(self.loss) + 1 + len(slopes))).reshape(ROLE + 1, -1)
        values, roles = self.planes[VALUE], self.planes[ROLE]
        values[self.weights], values[self._node_cells] = network.weights, network.biases[self._nodes]
        values[[self.one, self.minus_one, *self.slopes.values()]] = 1, -1, *slopes
        roles[self.vector] = BIAS
        roles[self.weights[~structure.is_bias[network.sources]]] = WEIGHT
        roles[self.weights[network.locked]] = FIXED
        self._network = network

    def network(self, values: Floats) -> Network:
        """The network with the parameters in `values`, a plane of cells."""
        biases = self._network.biases.copy()
        biases[self._nodes] = values[self._node_cells]
        return self._network.with_parameters(values[self.weights], biases)
