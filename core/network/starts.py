"""Seeded starting weights."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..errors import BadInput, unknown
from .labels import pooled
from .model import Network

STARTS: dict[str, tuple[str, Callable[[Floats, Floats], Floats | float]]] = {
    "xavier": ("Xavier", lambda fan_in, fan_out: np.sqrt(6 / (fan_in + fan_out))),
    "he": ("He", lambda fan_in, fan_out: np.sqrt(6 / fan_in)),
    "uniform": ("Uniform in ±0.5", lambda fan_in, fan_out: 0.5),
    "zero": ("Zero", lambda fan_in, fan_out: 0.0),
}
"""Name → its title, and the bound of the uniform range that a weight is drawn from."""


def randomize(network: Network, seed: int, start: str | None = None) -> Network:
    """Draw every unlocked weight afresh. Unlocked biases become 0, except in the uniform start.

    Without a `start`, edges into ReLU and its relatives take He's, and the rest Xavier's.
    """
    if start is not None and start not in STARTS:
        raise BadInput(unknown("start", start, STARTS))
    structure, rng = network.structure, np.random.default_rng(seed)
    real, owners = 1.0 - structure.is_bias_edge, network.shared.owners
    # A shared weight goes by its fullest neuron. One at a border, or in a first step, has fewer edges.
    fan_in, fan_out = (
        pooled(np.maximum(np.bincount(ends, real, structure.size), 1.0)[ends], owners, np.maximum)
        for ends in (network.targets, network.sources)
    )
    bound = STARTS[start or "xavier"][1](fan_in, fan_out)
    if start is None:
        rectified = np.array([each.rectifies for each in structure.functions], bool)
        bound = np.where(rectified[network.targets], STARTS["he"][1](fan_in, fan_out), bound)
    bias_bound = 0.5 if start == "uniform" else 0.0
    weights = rng.uniform(-1, 1, len(real)) * np.where(structure.is_bias_edge, bias_bound, bound) + 0.0
    biases = rng.uniform(-1, 1, structure.size) * bias_bound + 0.0
    return network.with_parameters(
        np.where(network.locked, network.weights, weights[owners]),
        np.where(
            structure.bias_locked | structure.is_bias, network.biases, biases[structure.bias_shared.owners]
        ),
    )


def is_untrained(network: Network) -> bool:
    """Tell whether there are unlocked biases, and all are still at the 0 that `randomize` gives them."""
    structure = network.structure
    own, edges = structure.has_own_bias & ~structure.bias_locked, structure.is_bias_edge & ~network.locked
    biases = np.append(network.biases[own], network.weights[edges])
    return bool(len(biases)) and not biases.any()
