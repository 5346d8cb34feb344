"""What changes as a run goes on: the order of the rows, the rate, and which neurons are dropped."""

import math
from typing import Any

import numpy as np

from ..arrays import Floats
from ..network import Network
from ..settings import ResolvedSettings

TICKETS = 2**24
_STREAM_STEP = 0x9E3779B97F4A7C15
"""What the random number generator SplitMix64 adds to its state for each number."""


def falling_rate(rate: Any, progress: Any) -> Any:
    """Lower `rate` along a cosine, to 0 as `progress` goes from 0 to 1."""
    return rate * 0.5 * (1.0 + np.cos(math.pi * progress))


def rate_at(settings: ResolvedSettings, update: int) -> float:
    """Give the rate of an update, counted from 1. After `decay_updates`, a falling rate starts again."""
    period = settings.decay_updates
    return float(falling_rate(settings.rate, (update - 1) % period / period)) if period else settings.rate


def shuffle_seed(settings: ResolvedSettings, rows: int) -> int | None:
    """Give the state from which shuffling starts, or None when the rows keep their order."""
    if settings.in_order or settings.batch >= rows:
        return None
    return int(np.random.default_rng(settings.seed).integers(2**63))


def _random_below(state: Any, count: Any) -> Any:
    """Choose a whole number below `count`, by SplitMix64. Both arguments are unsigned 64-bit numbers."""
    bits = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return ((bits >> 24) * count) >> 40


def swap_partner(seed: Any, seen: Any, place: Any) -> Any:
    """Choose a place from 0 to `place` for the row that a run sees after `seen` others.

    So the order of an epoch depends on the seed and the epoch alone, and a run can be rewound.
    """
    return _random_below((seen + 1) * _STREAM_STEP + seed, place + 1)


def dropout_ticket(seed: Any, seen: Any, node: Any) -> Any:
    """Draw a number below `TICKETS`, for a node and the row that a run sees after `seen` others."""
    return _random_below((seen * 2**20 + node) * _STREAM_STEP + seed, TICKETS)


def dropout_seed(settings: ResolvedSettings) -> int:
    return int(np.random.default_rng([settings.seed, 1]).integers(2**63))


def dropout_factor(ticket: Any, dropout: Any) -> Any:
    """Give 0 for a dropped neuron. One that is kept is scaled up, so that its mean value stays the same."""
    return np.where(ticket < dropout * TICKETS, 0.0, 1.0 / (1.0 - dropout))


def dropout_masks(network: Network, settings: ResolvedSettings, seen: int, count: int) -> Floats:
    """Give the factor on each node's value, in shape (count, nodes), for the rows after the first `seen`."""
    hidden, masks = network.structure.hidden_neurons, np.ones((count, len(network.nodes)))
    rows = np.arange(seen, seen + count, dtype=np.uint64)[:, None]
    tickets = dropout_ticket(dropout_seed(settings), rows, hidden.astype(np.uint64))
    masks[:, hidden] = dropout_factor(tickets, settings.dropout)
    return masks
