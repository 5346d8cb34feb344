"""The tie rule: a sum that is zero on paper is zero here."""

import sys
from typing import Any

import numpy as np

TIE = 1e-12
TIE_FLOAT32 = 1e-6


def settle(total: Any, size: Any) -> Any:
    """Return `total`, or 0 when it is only rounding error beside `size`, the summed sizes of its terms."""
    # A size that has overflowed counts as the largest number. Beside infinity, every sum would be a tie.
    return np.where(abs(total) <= TIE * np.minimum(size, sys.float_info.max), 0.0, total)


def reaches(value: Any, threshold: Any) -> Any:
    """Tell whether `value` is at least `threshold`, or differs from it only by rounding error."""
    return settle(value - threshold, abs(value) + abs(threshold)) >= 0
