"""The tie rule: a sum that is zero on paper is zero here."""

from typing import Any

from .arithmetic import compute
from .parsing import built_in


def settle(total: Any, size: Any) -> Any:
    """Return `total`, or 0 when it is only rounding error beside `size`, the summed sizes of its terms."""
    return compute(built_in("settle(total, size)"), {"total": total, "size": size})


def reaches(value: Any, threshold: Any) -> Any:
    """Tell whether `value` is at least `threshold`, or differs from it only by rounding error."""
    return settle(value - threshold, abs(value) + abs(threshold)) >= 0
