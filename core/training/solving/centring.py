"""Moving the inputs' mean to 0 while Solve works.

An input such as a Unix time hardly differs from a constant. Its weight and the bias then do almost the same
thing, and rounding hides the way to the least loss.
"""

import numpy as np

from ...data.samples import Samples
from ...engine.parameters import adjustable
from ...network import Network, Scaling


def centred(network: Network, samples: Samples) -> Network:
    """Return a network with the same outputs, and inputs of mean 0 where biases can make up for that."""
    structure, nodes = network.structure, list(network.nodes)
    fixed = network.sources[~(adjustable(network)[1] & structure.is_sum)[network.targets]]
    means = structure.with_features(samples.inputs[samples.training]).mean(axis=0)
    for index, mean in zip(structure.input_layer.tolist(), means.tolist(), strict=True):
        if index not in fixed and abs(mean - structure.offsets[index]) < 1e100:
            nodes[index] = nodes[index].but(scaling=Scaling(mean, float(structure.scales[index])))
    return with_outputs_of(network.with_nodes(nodes), network)


def with_outputs_of(network: Network, other: Network) -> Network:
    """Give `network` the outputs of `other`, which has the same wiring and other offsets on its inputs."""
    shifts = (network.structure.offsets - other.structure.offsets) / network.structure.scales
    biases = other.biases + np.bincount(other.targets, other.weights * shifts[other.sources], len(shifts))
    return network.with_parameters(other.weights, np.where(np.isfinite(biases), biases, other.biases))
