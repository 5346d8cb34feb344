"""What changes as a run goes on: the order of the rows, and the rate."""

import math
from typing import Any

import numpy as np

from ..settings import ResolvedSettings

STREAM_STEP = 0x9E3779B97F4A7C15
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


def swap_partner(state: Any, place: Any) -> Any:
    """Choose a random place from 0 to `place`, by SplitMix64. Both arguments are unsigned 64-bit numbers.

    The n-th row that a run sees has the state `seed + n × STREAM_STEP`. So the order of an epoch depends on
    the seed and the epoch alone, and a run can be rewound.
    """
    bits = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return ((bits >> 24) * (place + 1)) >> 40
