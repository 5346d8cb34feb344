"""A stand-in for a few numbers, which turns a formula that is called on it into vector instructions.

So the formulas that NumPy runs on arrays are the ones that the kernel runs, with no second copy, no type
inference to wait for, and no reliance on the compiler finding the vectors by itself.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from .operations import LANES

DOUBLE: Any = ir.DoubleType()
WHOLE: Any = ir.IntType(64)
_INDEX: Any = ir.IntType(32)

_ROUNDER = 1.5 * 2**52
"""Adding this rounds to a whole number, and leaves that number in the lowest bits."""
_LN2_HIGH = round(math.log(2) * 2**32) / 2**32
_LN2_LOW = -4.2009150726810846e-11


def _declared(builder: Any, name: str, kind: Any, count: int) -> Any:
    """The outside function `name`, which takes `count` operands of the `kind` that it returns."""
    known = builder.module.globals.get(name)
    return known or ir.Function(builder.module, ir.FunctionType(kind, [kind] * count), name)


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
        self.count: int = code.type.count

    @staticmethod
    def load(builder: Any, pointer: Any, count: int = LANES) -> "Lanes":
        kind = ir.VectorType(DOUBLE, count).as_pointer()
        return Lanes(builder, builder.load(builder.bitcast(pointer, kind), align=8))

    @staticmethod
    def repeat(builder: Any, number: Any, count: int = LANES) -> "Lanes":
        empty = ir.VectorType(DOUBLE, count)(None)
        first = Lanes(builder, builder.insert_element(empty, number, _INDEX(0)))
        return first.shuffle(first, [0] * count)

    def store(self, pointer: Any) -> None:
        self.builder.store(self.code, self.builder.bitcast(pointer, self.code.type.as_pointer()), align=8)

    def wrap(self, code: Any) -> "Lanes":
        return Lanes(self.builder, code)

    def like(self, value: Any) -> "Lanes":
        return value if isinstance(value, Lanes) else self.wrap(self.code.type([float(value)] * self.count))

    def shuffle(self, other: "Lanes", places: list[int]) -> "Lanes":
        mask = ir.Constant(ir.VectorType(_INDEX, len(places)), places)
        return self.wrap(self.builder.shuffle_vector(self.code, other.code, mask))

    def total(self) -> Any:
        """The sum of four lanes."""
        halves = self + self.shuffle(self, [2, 3, 0, 1])
        return self.builder.extract_element((halves + halves.shuffle(halves, [1, 0, 3, 2])).code, _INDEX(0))

    def native(self, name: str, *others: Any) -> "Lanes":
        codes = [self.like(operand).code for operand in (self, *others)]
        function = _declared(self.builder, f"llvm.{name}.v{self.count}f64", self.code.type, len(codes))
        return self.wrap(self.builder.call(function, codes))

    def times_plus(self, factor: Any, term: Any) -> "Lanes":
        return self.native("fmuladd", factor, term)

    def one_by_one(self, name: str) -> "Lanes":
        """The C library's function of this name, on each lane."""
        builder, result = self.builder, self.code
        function = _declared(builder, name, DOUBLE, 1)
        for lane in map(_INDEX, range(self.count)):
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
    builder, count = rounded.builder, rounded.count
    integers = ir.VectorType(WHOLE, count)
    exponent = builder.add(builder.bitcast(rounded.code, integers), integers([1023] * count))
    return rounded.wrap(builder.bitcast(builder.shl(exponent, integers([52] * count)), rounded.code.type))


def _exp(x: Lanes) -> Lanes:
    rounded, rest = _reduced(_minimum(_maximum(x, -746), 710))
    # In two factors, because 2ᵏ alone leaves the range of a float before the result does.
    half = (rounded - _ROUNDER).times_plus(0.5, _ROUNDER)
    return (rest + 1) * _power_of_two(half) * _power_of_two(rounded - half + _ROUNDER)


def _expm1(x: Lanes) -> Lanes:
    rounded, rest = _reduced(_minimum(_maximum(x, -40), 709))
    power = _power_of_two(rounded)
    return (x > 709).where(math.inf, power.times_plus(rest, power - 1))


def _tanh(x: Lanes) -> Lanes:
    """(e²ˣ − 1) / (e²ˣ + 1), with e²ˣ = 2ᵏ × exp(r).

    Padé's exp(r) = (even + odd) / (even − odd) is exact to the last bit at degree 6, in half the terms of a
    series, and its division merges with this one.
    """
    x = _minimum(_maximum(x + x, -40), 40)
    rounded = x.times_plus(1 / math.log(2), _ROUNDER)
    r = (rounded - _ROUNDER).times_plus(-math.log(2), x)
    square, power = r * r, _power_of_two(rounded)
    even = square.times_plus(square.times_plus(square + 840, 75600), 665280)
    odd = r * square.times_plus(square.times_plus(42, 10080), 332640)
    less, more = power - 1, power + 1
    return less.times_plus(even, more * odd) / more.times_plus(even, less * odd)


_FUNCTIONS: dict[str, Callable[..., Lanes]] = {
    "maximum": _maximum,
    "minimum": _minimum,
    "sqrt": lambda x: x.native("sqrt"),
    "exp": _exp,
    "expm1": _expm1,
    "tanh": _tanh,
}
