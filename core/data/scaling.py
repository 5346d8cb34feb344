"""Fitting the scaling of inputs and outputs to the training rows."""

import math

import numpy as np

from ..arrays import Bools, Floats
from ..network import Network, Scaling
from .samples import Samples


def fitted(values: Floats, is_input: bool) -> Scaling | None:
    """To a mean of 0 and a deviation of 1. Inputs that are already switches stay as they are."""
    least, most = float(values.min()), float(values.max())
    if is_input and least in (0, -1) and most == 1 and ((values == least) | (values == most)).all():
        return None
    if least == most:
        return Scaling(least, 1.0)
    size = 2.0 ** (math.frexp(max(-least, most))[1] - 1)  # keeps the squares from overflowing, exactly
    return Scaling(float((values / size).mean()) * size, float((values / size).std()) * size or 1.0)


def refitted(network: Network, samples: Samples) -> Network:
    """With its scaling fitted to the training rows, and weights and biases that keep its outputs the same."""
    old, nodes, training = network.structure, list(network.nodes), ~samples.test
    free = _free_to_refit(network) & training.any()
    for side, values in ((network.inputs, samples.inputs), (network.outputs, samples.targets)):
        for place, index in enumerate(side.tolist()):
            if free[index] and not np.isnan(values[0, place]):
                nodes[index] = nodes[index].but(scaling=fitted(values[:, place][training], False))
    if tuple(nodes) == network.nodes:
        return network
    rescaled = network.with_nodes(nodes)
    new, sources, targets = rescaled.structure, network.sources, network.targets
    with np.errstate(all="ignore"):
        # A node's old value is `stretch` times its new one, plus `shift`.
        stretch, shift = new.scales / old.scales, (new.offsets - old.offsets) / old.scales
        weights = network.weights * stretch[sources] / stretch[targets]
        biases = network.biases + np.bincount(targets, network.weights * shift[sources], old.size)
        biases = (biases - shift) / stretch
    finite = np.isfinite(weights).all() and np.isfinite(biases).all()
    return rescaled.with_parameters(weights, biases) if finite else network


def _free_to_refit(network: Network) -> Bools:
    """The scaled nodes for which unlocked weights and biases can make up for another scaling."""
    structure = network.structure
    adjustable = structure.has_own_bias & ~structure.bias_locked & ~structure.is_product
    linear = np.array([name == "linear" for name in structure.activations], bool)
    free = np.array([node.scaling is not None and node.category is None for node in network.nodes], bool)
    free &= ~structure.is_neuron | (adjustable & linear)
    free[network.sources[network.locked | ~adjustable[network.targets]]] = False
    free[network.targets[network.locked]] = False
    return free
