"""Which weights and biases training may change, and those as one vector."""

import numpy as np

from ..arrays import Bools, Floats
from ..network import Network


def free_biases(network: Network) -> Bools:
    """Per node, whether it has an unlocked bias of its own."""
    return network.structure.has_own_bias & ~network.structure.bias_locked


def learners(network: Network) -> Bools:
    """Per node, whether it has an unlocked bias or an unlocked edge into it."""
    found = free_biases(network)
    found[network.targets[~network.locked]] = True
    return found


def to_vector(network: Network) -> Floats:
    """The unlocked weights in the order of the edges, then the unlocked biases in the order of the nodes."""
    return np.concatenate([network.weights[~network.locked], network.biases[free_biases(network)]])


def with_vector(network: Network, vector: Floats) -> Network:
    weights, biases = network.weights.copy(), network.biases.copy()
    weights[~network.locked], biases[free_biases(network)] = np.split(vector, [(~network.locked).sum()])
    return network.with_parameters(weights, biases)
