"""An activation that a user has typed, with the properties that follow from its formula."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import BadInput, quoted
from ..text import short
from .activations import ACTIVATIONS, Activation
from .arithmetic import stable_form
from .parsing import COMPARISONS, parse
from .tokens import BOOLEAN_WORDS, FormulaError
from .tree import Expression, fold, parts
from .typed import with_safe_decisions

MAX_NAME_LENGTH = 40
_JUMPING = (*COMPARISONS, *BOOLEAN_WORDS, "if", "floor", "sign", "atan2")
_RISKY = ("/", "^", "sqrt", "ln", "exp", "expm1")
_SIZES = np.concatenate([np.arange(1, 2001) / 100, np.geomspace(1e-9, 1e15, 1201)])
_FAR = 1e9
"""A bounded activation has levelled off by this sum."""


@dataclass(frozen=True)
class OwnActivation(Activation):
    """Its `low`, `high` and `monotonic` come from sample sums, so no proof may rest on them."""

    is_own = True

    @cached_property
    def formula(self) -> Expression:
        return parse(self.text, ["s"])

    @cached_property
    def has_ties(self) -> bool:
        return any(part.operation in _JUMPING for part in parts(self.formula))

    @cached_property
    def can_be_undefined(self) -> bool:
        return any(part.operation in _RISKY for part in parts(stable_form(self.formula)))

    def arithmetic(self, tree: Expression) -> Expression:
        return with_safe_decisions(tree)

    def value(self, s: Any, slope: Any) -> Any:
        value = super().value(s, slope)
        # Infinity becomes NaN, which the next neuron cannot turn into an ordinary number by saturating.
        with np.errstate(invalid="ignore"):
            return value + 0.0 * value


@lru_cache(maxsize=256)
def own_activation(name: str, text: str) -> Activation:
    """Make an activation from a formula in `s`, or raise `BadInput`."""
    check_name(name)
    activation = OwnActivation(name, name, text)
    try:
        degree = fold(activation.formula, _degree)
    except FormulaError as error:
        raise BadInput(f"Activation {quoted(name)}: {error}") from None
    sums = _sample_sums(activation)
    values = activation.value(sums, 0.0)
    low, high = 0.0 - _upper_bound(sums, -values), _upper_bound(sums, values)
    if low == high:  # the samples may have missed a narrow peak
        return activation
    defined = values[~np.isnan(values)]
    below, at_zero, above, far_below, far_above = activation.value(
        np.array([-1.0, 0, 1, -20, 20]), 0.0
    ).tolist()
    jumps = degree == 0 and below in (0, -1) and at_zero in (below, 1) and above == 1
    return replace(
        activation,
        low=low,
        high=high,
        monotonic=len(defined) == len(values) and bool((np.diff(defined) >= -1e-12 * abs(defined[1:])).all()),
        jumps=jumps,
        piecewise_linear=jumps or (degree == 1 and math.isfinite(below + at_zero + above)),
        rectifies=abs(far_above - 20) < 2 and abs(far_below) < 10,
    )


def check_name(name: str) -> None:
    """Raise `BadInput` for a name that a user's activation cannot have."""
    if not name.strip():
        raise BadInput("An activation needs a name.")
    if len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise BadInput(
            f"The activation's name {quoted(name)} must be one line of up to {MAX_NAME_LENGTH} characters."
        )
    if any(name.strip().lower() in (each.name, each.title.lower()) for each in ACTIVATIONS.values()):
        raise BadInput(f"{quoted(name)} is a built-in activation. Give yours another name.")


def remarks(activation: Activation) -> list[str]:
    """Say what a user should know before using an activation."""
    sums, found = np.unique(_sample_sums(activation).clip(-100, 100)), []
    if len(undefined := sums[np.isnan(activation.value(sums, 0.0))]):
        example = min(undefined, key=lambda s: (s != round(s), abs(s)))
        found.append(f"It has no finite value at s = {short(example)}. A row with such a sum is an error.")
    if activation.is_flat:
        found.append("Its slope is 0 everywhere, so no gradient passes through it in training.")
    return found


def curve(activation: Activation, reach: float, slopes: bool = False) -> Floats:
    """Trace the value or the derivative for sums within `reach` of 0, as lines (x0, y0, x1, y1).

    Jumps, and sums without a finite value, are left blank.
    """
    sums = np.linspace(-reach, reach, 801)
    values = activation.value(sums, 0.0)
    values = (
        np.where(np.isnan(values), np.nan, activation.derivative(sums, values, 0.0)) if slopes else values
    )
    lines = np.column_stack([sums[:-2:2], values[:-2:2], sums[2::2], values[2::2]])
    with np.errstate(all="ignore"):
        # A smooth line rises about as much in each half. A jump has all of its rise in one.
        first, second = np.diff(values).reshape(-1, 2).T
        is_jump = abs(first - second) > 0.9 * (abs(first) + abs(second)) + reach / 200
    return lines[np.isfinite(lines).all(axis=1) & np.isfinite(first) & ~is_jump]


def _sample_sums(activation: Activation) -> Floats:
    """List sums in rising order: close together near 0, far out, and at each number in the formula."""
    numbers = [part.value for part in parts(activation.formula) if part.value and part.value < _FAR]
    sizes = np.concatenate([[0], _SIZES, numbers])
    return np.unique(np.concatenate([-sizes, sizes]))


def _upper_bound(sums: Floats, values: Floats) -> float:
    """Estimate the highest value, rounded up to four places. It is infinite if the values keep on rising."""
    defined = ~np.isnan(values)
    near, anywhere = (
        values.max(initial=-math.inf, where=where)
        for where in (defined & (abs(sums) <= _FAR) & ((abs(sums) > 1e-6) | (sums == 0)), defined)
    )
    if not abs(anywhere) < 1e6 or anywhere - near > 1e-4:
        return math.inf
    return math.ceil(anywhere * 1e4 - 1e-4) / 1e4


def _degree(part: Expression, degrees: list[float | None]) -> float | None:
    """Find the k for which multiplying s by any c > 0 multiplies `part` by cᵏ.

    With k = 1 it is a straight line on each side of 0, and with k = 0 it is constant on each side. The result
    is NaN if there is no such k, and None for the number 0, which has every k.
    """
    name = part.operation
    if not degrees:
        return 1 if name == "variable" else 0 if part.value else None
    if name in ("*", "/"):
        left, right = (degree or 0 for degree in degrees)
        return left + right if name == "*" else left - right
    if name == "if" and math.isnan(degrees[0] or 0):
        return math.nan
    known = {degree for degree in degrees[name == "if" :] if degree is not None}
    shared = math.nan if len(known) > 1 else next(iter(known), None)
    if name in ("+", "-", "negative", "abs", "max", "min", "if"):
        return shared
    if name in (*COMPARISONS, "sign"):
        return 0 * (shared or 0)
    return math.nan if shared else 0
