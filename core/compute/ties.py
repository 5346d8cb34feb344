"""The tie rule: a sum that is zero on paper is zero here."""

from typing import Any

from ..primitives import where

TIE = 1e-12
TIE_FLOAT32 = 1e-6


def settle(total: Any, size: Any) -> Any:
    """`total`, or 0 when it is only rounding error beside `size`, the summed sizes of its terms."""
    # Written as a difference so that a sum that has overflowed is no tie.
    return where(abs(total) - TIE * size <= 0.0, 0.0, total)


def reaches(value: Any, threshold: Any) -> Any:
    return settle(value - threshold, abs(value) + abs(threshold)) >= 0
