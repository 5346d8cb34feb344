"""The functions that formulas use, to float64 accuracy, in arithmetic that works on whole vectors."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Operand = Any
"""A `Vector`. It looks its functions up here, so this module does not import it."""

_ROUNDER = 1.5 * 2**52
"""Adding this rounds to a whole number, and leaves that number in the lowest bits."""
_LN2_HIGH = round(math.log(2) * 2**32) / 2**32
_LN2_LOW = -4.2009150726810846e-11
_PI_HIGH = round(math.pi * 2**30) / 2**30
_PI_PARTS = _PI_HIGH, math.pi - _PI_HIGH, 1.2246467991473532e-16
"""They add up to π, and the first two are short enough that their multiples are exact."""


# A NaN in the first operand comes through, so that divergence is noticed.
def _maximum(a: Operand, b: Any) -> Operand:
    return (a < b).where(b, a)


def _minimum(a: Operand, b: Any) -> Operand:
    return (a > b).where(b, a)


def _polynomial(x: Operand, factors: Sequence[float]) -> Operand:
    """Evaluate a polynomial, constant first. Folding terms in pairs lets the processor overlap them."""
    terms, power = [x.like(factor) for factor in factors], x
    while len(terms) > 1:
        pairs = [terms[at : at + 2] for at in range(0, len(terms), 2)]
        terms = [power.times_plus(pair[1], pair[0]) if len(pair) == 2 else pair[0] for pair in pairs]
        power = power * power
    return terms[0]


def _reduced(x: Operand) -> tuple[Operand, Operand]:
    """Return `_ROUNDER` plus the whole number k nearest to x / ln 2, and exp(x − k ln 2) − 1."""
    rounded = x.times_plus(1 / math.log(2), _ROUNDER)
    k = rounded - _ROUNDER
    r = k.times_plus(-_LN2_LOW, k.times_plus(-_LN2_HIGH, x))
    # Taylor's series to r¹³ is exact to the last bit for |r| ≤ ½ ln 2.
    return rounded, (r * r).times_plus(_polynomial(r, [1 / math.factorial(n) for n in range(2, 14)]), r)


def _exp(x: Operand) -> Operand:
    rounded, rest = _reduced(_minimum(_maximum(x, -746), 710))
    # In two factors, because 2ᵏ alone leaves the range of a float before the result does.
    half = (rounded - _ROUNDER).times_plus(0.5, _ROUNDER)
    return (rest + 1) * half.power_of_two() * (rounded - half + _ROUNDER).power_of_two()


def _expm1(x: Operand) -> Operand:
    rounded, rest = _reduced(_minimum(_maximum(x, -40), 709))
    power = rounded.power_of_two()
    return (x > 709).where(math.inf, power.times_plus(rest, power - 1))


def _tanh(x: Operand) -> Operand:
    """Compute (e²ˣ − 1) / (e²ˣ + 1), with e²ˣ = 2ᵏ × exp(r).

    Padé's exp(r) = (even + odd) / (even − odd) is exact to the last bit at degree 6, in half the terms of a
    series, and its division merges with this one.
    """
    x = _minimum(_maximum(x + x, -40), 40)
    rounded = x.times_plus(1 / math.log(2), _ROUNDER)
    r = (rounded - _ROUNDER).times_plus(-math.log(2), x)
    square, power = r * r, rounded.power_of_two()
    even = square.times_plus(square.times_plus(square + 840, 75600), 665280)
    odd = r * square.times_plus(square.times_plus(42, 10080), 332640)
    less, more = power - 1, power + 1
    return less.times_plus(even, more * odd) / more.times_plus(even, less * odd)


def _log1p_near_zero(x: Operand) -> Operand:
    """Compute ln(1 + x) from −½ to 1 as 2 artanh(z), for z = x / (2 + x), in which 2z = x − xz."""
    z = x / (x + 2)
    return z.times_plus(z * z * _polynomial(z * z, [2 / n for n in range(3, 35, 2)]) - x, x)


def _log(x: Operand) -> Operand:
    """Compute ln(x) as k ln 2 + ln(x / 2ᵏ), for the k that brings x nearest to 1."""
    k = (x * math.sqrt(2)).exponent()
    rest = _log1p_near_zero(x * (_ROUNDER - k).power_of_two() - 1)
    return x.with_exceptions((x > 1e-300) * (x < 1e300), "log", k.times_plus(math.log(2), rest))


def _wave(x: Operand, name: str) -> Operand:
    """Compute sin(x) or cos(x), as ± sin(r) for the distance r from its nearest zero."""
    shift = 0.5 if name == "cos" else 0.0
    k = (x.times_plus(1 / math.pi, shift) + _ROUNDER) - _ROUNDER
    r, odd = x, abs(k - 2 * (k.times_plus(0.5, _ROUNDER) - _ROUNDER))
    for part in _PI_PARTS:
        r = (k - shift).times_plus(-part, r)
    series = _polynomial(r * r, [(-1) ** n / math.factorial(2 * n + 1) for n in range(1, 11)])
    sine = _minimum(_maximum((r * r * r).times_plus(series, r), -1), 1)
    return x.with_exceptions(abs(x) < 1e5, name, sine * odd.times_plus(-2, 1))


def _erf(x: Operand) -> Operand:
    """Compute 1 − exp(−x²) × a fitted polynomial. The error is small beside 1, which is all GELU needs."""

    def scaled_tail(t: float) -> float:
        at = 3 * (1 + t) / (2 - t)
        return math.erfc(at) * math.exp(at * at)

    chebyshev = np.polynomial.chebyshev
    angles = [math.pi * (n + 0.5) / 128 for n in range(128)]
    fitted = [math.fsum(scaled_tail(math.cos(a)) * math.cos(n * a) for a in angles) / 64 for n in range(18)]
    fitted[0] /= 2
    # From 6 on, erf is 1 to the last bit. The polynomial's t runs from −1 to 1 on the way there.
    size = _minimum(abs(x), 6)
    tail = _polynomial((size + size - 3) / (size + 3), chebyshev.cheb2poly(fitted).tolist())
    positive = 1 - _exp(-size * size) * tail
    return (x < 0).where(-positive, positive)


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "maximum": lambda a, b: b.is_nan().where(b, _maximum(a, b)),
    "minimum": lambda a, b: b.is_nan().where(b, _minimum(a, b)),
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "sqrt": lambda x: x.built_in("sqrt"),
    "floor": lambda x: x.built_in("floor"),
    "exp": _exp,
    "expm1": _expm1,
    "tanh": _tanh,
    "log": _log,
    "log1p": lambda x: x.with_exceptions((x >= 0) * (x <= 1), "log1p", _log1p_near_zero(x)),
    "sin": lambda x: _wave(x, "sin"),
    "cos": lambda x: _wave(x, "cos"),
    "erf": _erf,
}
"""By the names of NumPy's functions. Any other is left to the C library."""
C_NAMES = {"arctan": "atan", "arctan2": "atan2", "power": "pow"}
