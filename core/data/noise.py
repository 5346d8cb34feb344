"""The noise that generators add to their values."""

from numpy.random import Generator

from ..arrays import Floats


def blurred(rng: Generator, values: Floats, spread: float) -> Floats:
    """Add noise that has a normal distribution, with a deviation of `spread`."""
    return values + spread * rng.standard_normal(values.shape)
