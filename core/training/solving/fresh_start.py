"""Random weights fitted to the data, so that every neuron starts with its bend among the rows."""

import numpy as np

from ...arrays import Floats
from ...engine.evaluation import trace
from ...engine.parameters import free_biases, to_vector
from ...errors import Progress
from ...network.starts import randomize
from .objective import Objective

_DEEPEST = 12
"""Each level costs a pass, so deeper ones keep the usual start."""
_OUTPUT_SPREAD = 0.1


def fresh_start(objective: Objective, rng: np.random.Generator, spread: float, progress: Progress) -> Floats:
    """Draw weights so that each hidden sum varies by `spread` and is 0 on one row. Outputs start flat."""
    network = randomize(objective.network, int(rng.integers(2**63)))
    structure, sources, targets = network.structure, network.sources, network.targets
    scalable = ~network.locked & ~structure.is_bias_edge
    network = network.with_parameters(network.weights / np.where(scalable, objective.spreads[sources], 1))
    wanted, centres = np.full(structure.size, spread), np.zeros(structure.size)
    wanted[network.outputs] = _OUTPUT_SPREAD * objective.spreads[network.outputs]
    if not objective.classes:
        chosen = objective.given & structure.uses("linear", "relu", "leaky_relu")[network.outputs]
        centres[network.outputs[chosen]] = objective.aims[:, chosen].mean(axis=0)
    rectified = network.outputs[structure.uses("relu")[network.outputs]]
    centres[rectified] = np.maximum(centres[rectified], 3 * wanted[rectified])

    own = free_biases(network)
    # A neuron without a bias of its own is shifted through its first unlocked edge from a bias node.
    levers = np.flatnonzero(
        structure.is_bias_edge & ~network.locked & ~own[targets] & (network.biases[sources] != 0)
    )
    levers = levers[np.unique(targets[levers], return_index=True)[1]]
    is_output = np.isin(np.arange(structure.size), network.outputs)
    for depth in range(1, min(structure.depths.max(), _DEEPEST) + 1):
        progress(0)
        sums = trace(network, objective.sample).sums
        level, found = (structure.depths == depth) & structure.is_sum, sums.std(axis=0)
        level &= np.isfinite(found)
        factors = np.where(level & (found > 1e-9), np.minimum(wanted / found, 1e100), 1)
        anchors = sums[rng.integers(len(sums), size=structure.size), np.arange(structure.size)]
        shifts = np.where(level, centres - factors * np.where(is_output, sums.mean(axis=0), anchors), 0)
        weights = network.weights * np.where(scalable, factors[targets], 1)
        weights[levers] += shifts[targets[levers]] / network.biases[sources[levers]]
        biases = network.biases + own * shifts
        if np.isfinite(weights).all() and np.isfinite(biases).all():
            network = network.with_parameters(weights, biases)
    return to_vector(network)
