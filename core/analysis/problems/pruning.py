"""Removing constant neurons without changing the outputs."""

import numpy as np

from ...arrays import Floats, Ints
from ...network import Network, edits
from ...network.paths import reached
from ...network.sharing import shared_biases, shared_edges


def removable(network: Network, nodes: Ints) -> Ints:
    """Pick the hidden ones among these constant neurons that feed only sums, and share nothing.

    A sum whose bias is shared does not count, since that bias cannot make up for one neuron alone.
    Nor does a part, which is to work with other inputs too.
    """
    shared, edges = shared_biases(network), shared_edges(network)
    shared = shared | network.structure.in_part
    feeding = network.sources[(shared | ~network.structure.is_sum)[network.targets] | edges]
    needed = np.concatenate([feeding, network.targets[edges], np.flatnonzero(shared)])
    return np.setdiff1d(np.intersect1d(nodes, network.structure.hidden), needed)


def without_constants(network: Network, nodes: Ints, values: Floats) -> Network:
    """Remove `removable` neurons, and add their `values` to the biases of the neurons they fed.

    Hidden neurons and bias nodes that served only them go too.
    """
    given = np.zeros(len(network.nodes))
    given[nodes] = values
    shifts = np.bincount(network.targets, network.weights * given[network.sources], len(given))
    shifted = np.flatnonzero(shifts)
    network = edits.give_biases(network, shifted)
    network = edits.set_biases(network, shifted, network.biases[shifted] + shifts[shifted])
    cut = edits.remove(network, edges=np.flatnonzero(np.isin(network.sources, nodes)))
    idle = reached(network, nodes, backwards=True) & ~reached(cut, cut.outputs, backwards=True)
    return edits.remove(cut, np.setdiff1d(np.flatnonzero(idle), cut.inputs))
