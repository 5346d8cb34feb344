"""How high each neuron's sum can rise while the inputs stay within a range, by interval arithmetic."""

import numpy as np

from ...arrays import Floats, grouped
from ...errors import Progress
from ...network import Network


def highest_sums(network: Network, reach: float, progress: Progress) -> Floats:
    """Bound each neuron's sum from above, for scaled inputs that are all within `reach` of 0."""
    structure, size = network.structure, network.structure.size
    low, high = np.array([each.proven_range for each in structure.functions], float).reshape(-1, 2).T
    low[network.inputs], high[network.inputs] = -reach, reach
    low[structure.is_bias] = high[structure.is_bias] = network.biases[structure.is_bias]
    activations, highest = np.array(structure.activations), np.full(size, np.inf)
    live = np.flatnonzero((network.weights != 0) & structure.is_sum[network.targets])
    for edges in grouped(live, structure.depths[network.targets]).values():
        progress(0)
        sources, targets = network.sources[edges], network.targets[edges]
        ends = network.weights[edges] * [low[sources], high[sources]]
        least = network.biases + np.bincount(targets, ends.min(axis=0), size)
        most = network.biases + np.bincount(targets, ends.max(axis=0), size)
        nodes = np.unique(targets)
        highest[nodes] = most[nodes]
        # Any other activation keeps its whole range, which is always safe.
        nodes = nodes[np.isin(activations[nodes], ("relu", "linear"))]
        low[nodes], high[nodes] = np.maximum(least[nodes], low[nodes]), np.maximum(most[nodes], low[nodes])
    return highest
