"""Where compiled code keeps each weight, bias and constant: in matrices where edges are dense, else loose."""

import numpy as np

from ...arrays import Floats, Ints
from ...network import Network
from ...network.structure import Structure
from ..plan import plan_for
from .operations import LANES

_CELLS_PER_EDGE = 5
"""A loose edge costs about as much as this many cells of a matrix."""


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned(count: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:count]


class Places:
    """The attributes are places in a row of `count` cells."""

    def __init__(self, structure: Structure, dense: bool) -> None:
        plan = plan_for(structure)
        self.weights: Ints = np.full(len(structure.sources), -1)
        self.matrices: dict[int, tuple[int, int, int]] = {}
        """A block's first slot → its matrix's first cell, first source slot and number of sources."""
        self.loose: dict[int, Ints] = {}
        """A summing block's first slot → the edges into it that are in no matrix."""
        bias_edges = plan.bias_edges
        bias_edges = bias_edges[np.argsort(plan.slots[structure.targets[bias_edges]], kind="stable")]
        bias_slots, count = plan.slots[structure.targets[bias_edges]], 0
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
            edges = edges[np.argsort(plan.slots[structure.sources[edges]], kind="stable")]
            self.loose[start] = np.concatenate([constant, edges])
        rest = np.flatnonzero(self.weights < 0)
        self.weights[rest] = count + np.arange(len(rest))

        self.biases = count + len(rest) - len(structure.inputs)
        """Add a slot, other than an input's, to get the cell of its bias."""
        self._nodes = plan.nodes[len(structure.inputs) :]
        self._node_cells = self.biases + plan.slots[self._nodes]
        self.zero, self.one, self.minus_one, self.loss = self.biases + structure.size + np.arange(4)
        slopes = np.unique(structure.slopes).tolist()
        self.slopes = {slope: int(self.loss) + 1 + place for place, slope in enumerate(slopes)}
        self.count = padded(int(self.loss) + 1 + len(slopes))

    def fill(self, values: Floats, network: Network) -> None:
        """Write a network's numbers into `values`, a row of cells that are 0."""
        values[self.weights], values[self._node_cells] = network.weights, network.biases[self._nodes]
        values[[self.one, self.minus_one, *self.slopes.values()]] = 1, -1, *self.slopes
