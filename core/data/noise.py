"""The noise that generators add to their values."""

from typing import TYPE_CHECKING

from ..arrays import Floats

if TYPE_CHECKING:  # every command loads this module, and NumPy's random numbers are slow to load
    from numpy.random import Generator


def blurred(rng: "Generator", values: Floats, spread: float) -> Floats:
    """Add noise that has a normal distribution, with a deviation of `spread`."""
    return values + spread * rng.standard_normal(values.shape)
