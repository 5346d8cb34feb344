"""A stand-in for four numbers, which turns a formula that is called on it into vector instructions.

So the formulas that NumPy runs on arrays are the ones that the kernel runs, with no second copy, no type
inference to wait for, and no reliance on the compiler finding the vectors by itself.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from .operations import LANES

DOUBLE: Any = ir.DoubleType()
VECTOR: Any = ir.VectorType(DOUBLE, LANES)
_INTEGERS: Any = ir.VectorType(ir.IntType(64), LANES)
_INDEX: Any = ir.IntType(32)

_ROUNDER = 1.5 * 2**52
"""Adding this rounds to a whole number, and leaves that number in the lowest bits."""
_LN2_HIGH = round(math.log(2) * 2**32) / 2**32
_LN2_LOW = -4.2009150726810846e-11


def _arithmetic(instruction: str, swapped: bool = False) -> Callable[["Lanes", Any], "Lanes"]:
    def method(self: "Lanes", other: Any) -> "Lanes":
        operands = (self.code, self.like(other).code)
        return self.wrap(getattr(self.builder, instruction)(*(operands[::-1] if swapped else operands)))

    return method


def _comparison(symbol: str) -> Callable[["Lanes", Any], "Lanes"]:
    def method(self: "Lanes", other: Any) -> "Lanes":
        holds = self.builder.fcmp_ordered(symbol, self.code, self.like(other).code)
        return self.wrap(self.builder.select(holds, self.like(1).code, self.like(0).code))

    return method


class Lanes:
    """A comparison gives 1 or 0 in each lane."""

    def __init__(self, builder: Any, code: Any) -> None:
        self.builder, self.code = builder, code

    @staticmethod
    def load(builder: Any, pointer: Any) -> "Lanes":
        return Lanes(builder, builder.load(builder.bitcast(pointer, VECTOR.as_pointer()), align=8))

    @staticmethod
    def repeat(builder: Any, number: Any) -> "Lanes":
        first = Lanes(builder, builder.insert_element(VECTOR(None), number, _INDEX(0)))
        return first.shuffle(first, [0] * LANES)

    def store(self, pointer: Any) -> None:
        self.builder.store(self.code, self.builder.bitcast(pointer, VECTOR.as_pointer()), align=8)

    def wrap(self, code: Any) -> "Lanes":
        return Lanes(self.builder, code)

    def like(self, value: Any) -> "Lanes":
        return value if isinstance(value, Lanes) else self.wrap(VECTOR([float(value)] * LANES))

    def shuffle(self, other: "Lanes", places: list[int]) -> "Lanes":
        mask = ir.Constant(ir.VectorType(_INDEX, LANES), places)
        return self.wrap(self.builder.shuffle_vector(self.code, other.code, mask))

    def total(self) -> Any:
        halves = self + self.shuffle(self, [2, 3, 0, 1])
        return self.builder.extract_element((halves + halves.shuffle(halves, [1, 0, 3, 2])).code, _INDEX(0))

    def native(self, name: str, *others: Any) -> "Lanes":
        codes = [self.like(operand).code for operand in (self, *others)]
        kind = ir.FunctionType(VECTOR, [VECTOR] * len(codes))
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}.v{LANES}f64")
        return self.wrap(self.builder.call(function, codes))

    def times_plus(self, factor: Any, term: Any) -> "Lanes":
        return self.native("fmuladd", factor, term)

    def one_by_one(self, name: str) -> "Lanes":
        """The C library's function of this name, on each lane."""
        builder, result = self.builder, self.code
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(DOUBLE, [DOUBLE]), name)
        for lane in map(_INDEX, range(LANES)):
            value = builder.call(function, [builder.extract_element(self.code, lane)])
            result = builder.insert_element(result, value, lane)
        return self.wrap(result)

    def where(self, then: Any, otherwise: Any) -> "Lanes":
        holds = self.builder.fcmp_ordered("!=", self.code, self.like(0).code)
        return self.wrap(self.builder.select(holds, self.like(then).code, self.like(otherwise).code))

    __add__ = __radd__ = _arithmetic("fadd")
    __mul__ = __rmul__ = _arithmetic("fmul")
    __sub__, __rsub__ = _arithmetic("fsub"), _arithmetic("fsub", swapped=True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv"), _arithmetic("fdiv", swapped=True)
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")

    def __neg__(self) -> "Lanes":
        return self.wrap(self.builder.fneg(self.code))

    def __abs__(self) -> "Lanes":
        return self.native("fabs")

    def __array_ufunc__(self, ufunc: Any, _method: str, *operands: Any) -> "Lanes":
        first, *rest = map(self.like, operands)
        own = _FUNCTIONS.get(ufunc.__name__)
        return own(first, *rest) if own else first.one_by_one(ufunc.__name__)

    def __array_function__(self, function: Any, _types: Any, operands: Any, _options: Any) -> "Lanes":
        return self.like(operands[0]).where(*operands[1:]) if function is np.where else NotImplemented


# A NaN in the first operand comes through, so that divergence is noticed.
def _maximum(a: Lanes, b: Any) -> Lanes:
    return (a < b).where(b, a)


def _minimum(a: Lanes, b: Any) -> Lanes:
    return (a > b).where(b, a)


def _reduced(x: Lanes) -> tuple[Lanes, Lanes]:
    """`_ROUNDER` plus the whole number k nearest to x / ln 2, and exp(x − k ln 2) − 1."""
    rounded = x.times_plus(1 / math.log(2), _ROUNDER)
    k = rounded - _ROUNDER
    r = k.times_plus(-_LN2_LOW, k.times_plus(-_LN2_HIGH, x))
    # Taylor's series to r¹³ is exact to the last bit for |r| ≤ ½ ln 2. Folding its terms in pairs keeps the
    # chain of dependent instructions short.
    terms, power = [x.like(1 / math.factorial(n)) for n in range(2, 14)], r
    while len(terms) > 1:
        pairs = [terms[at : at + 2] for at in range(0, len(terms), 2)]
        terms = [power.times_plus(pair[1], pair[0]) if len(pair) == 2 else pair[0] for pair in pairs]
        power = power * power
    return rounded, (r * r).times_plus(terms[0], r)


def _power_of_two(rounded: Lanes) -> Lanes:
    builder = rounded.builder
    exponent = builder.add(builder.bitcast(rounded.code, _INTEGERS), _INTEGERS([1023] * LANES))
    return rounded.wrap(builder.bitcast(builder.shl(exponent, _INTEGERS([52] * LANES)), VECTOR))


def _exp(x: Lanes) -> Lanes:
    rounded, rest = _reduced(_minimum(_maximum(x, -746), 710))
    # In two factors, because 2ᵏ alone leaves the range of a float before the result does.
    half = (rounded - _ROUNDER).times_plus(0.5, _ROUNDER)
    return (rest + 1) * _power_of_two(half) * _power_of_two(rounded - half + _ROUNDER)


def _expm1_within(x: Lanes, most: float) -> Lanes:
    rounded, rest = _reduced(_minimum(_maximum(x, -40), most))
    power = _power_of_two(rounded)
    return power.times_plus(rest, power - 1)


def _tanh(x: Lanes) -> Lanes:
    grown = _expm1_within(x + x, 40)
    return grown / (grown + 2)


_FUNCTIONS: dict[str, Callable[..., Lanes]] = {
    "maximum": _maximum,
    "minimum": _minimum,
    "sqrt": lambda x: x.native("sqrt"),
    "exp": _exp,
    "expm1": lambda x: (x > 709).where(math.inf, _expm1_within(x, 709)),
    "tanh": _tanh,
}
