"""Showing enough digits that a formula's rounded numbers take the same branch as its exact ones.

Rounded to four places, a sum of −0.00001 would give the line “1 when 0.0000 ≥ 0, else 0 = 0”.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ...formulas.arithmetic import compute
from ...formulas.operations import OPERATIONS
from ...formulas.parsing import COMPARISONS
from ...formulas.tree import Expression, apply, fold, parts, variable, variables
from ...text import MINUS, exact, short

Arithmetic = Callable[[Expression], Expression]

_EXACT_ON_PAPER = ("+", "-", "*", "negative", "abs", "<", "<=", ">", ">=")
_OPERANDS = {name: variable(name) for name in "abc"}


def shown_value(text: str) -> float:
    """Read a finite number as the working prints it."""
    return float(text.replace(MINUS, "-"))


def more_digits(
    formula: Expression, numbers: Mapping[str, tuple[float, str]], arithmetic: Arithmetic | None = None
) -> dict[str, str]:
    """Find longer texts for the variables whose rounding would change a branch of `formula`.

    `numbers` gives each variable's value and its rounded text. `arithmetic` is that of an activation.
    """
    longer: dict[str, str] = {}
    for decision, names in _decisions(formula):
        values = {name: numbers[name][0] for name in names}
        if not all(map(math.isfinite, values.values())):
            continue
        if all(shown_value(numbers[name][1]) == values[name] for name in names):
            continue
        taken = compute(
            arithmetic(decision) if arithmetic else decision,
            {name: np.float64(x) for name, x in values.items()},
        )
        rounded = {name: longer.get(name, numbers[name][1]) for name in names}
        for digits in range(1, 17):
            texts = {name: _closer(rounded[name], values[name], digits) for name in names}
            if _on_paper(decision, texts) == taken:
                longer |= texts
                break
    return longer


@lru_cache(maxsize=256)
def _decisions(formula: Expression) -> list[tuple[Expression, set[str]]]:
    """List the parts that pick a branch, with their variables. Whether a divisor is 0 is one of them."""
    found = []
    for part in parts(formula):
        if part.operation in (*COMPARISONS, "sign", "floor"):
            found.append(part)
        elif part.operation in ("ln", "/") and part.operands[-1].operation not in ("+", "number"):
            found.append(apply("sign", part.operands[-1]))
    return [(part, variables(part)) for part in found]


def _closer(text: str, value: float, digits: int) -> str:
    """Write `value` with this many significant digits, if that is closer than `text`. 16 means all."""
    new = text if digits < 2 else short(value, digits) if digits < 16 else exact(value).replace("-", MINUS)
    return min(text, new, key=lambda each: abs(shown_value(each) - value))


def _on_paper(decision: Expression, texts: Mapping[str, str]) -> Any:
    """Work out `decision` from printed numbers as a reader does, for whom 0.1 + 0.2 is exactly 0.3."""

    def work(part: Expression, operands: list[Any]) -> Any:
        if not operands:
            return Fraction(repr(shown_value(texts[part.text]) if part.value is None else part.value))
        if part.operation in _EXACT_ON_PAPER and callable(function := OPERATIONS[part.operation].arithmetic):
            return function(*operands)
        alone = apply(part.operation, *list(_OPERANDS.values())[: len(operands)])
        return compute(alone, dict(zip(_OPERANDS, map(np.float64, operands), strict=False)))

    try:
        return fold(decision, work)
    except OverflowError:
        return math.nan
