"""A stand-in for a few numbers, which turns a formula that is called on it into vector instructions.

So the formulas that NumPy runs on arrays are the ones that the kernel runs, with no second copy, no type
inference to wait for, and no reliance on the compiler finding the vectors by itself.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from .functions import FUNCTIONS
from .operations import LANES

DOUBLE: Any = ir.DoubleType()
WHOLE: Any = ir.IntType(64)
_INDEX: Any = ir.IntType(32)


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

    def with_exceptions(self, usual: "Lanes", name: str, result: "Lanes") -> "Lanes":
        """`result` where `usual` is 1. The rare other lanes get `one_by_one(name)`."""
        builder, bits = self.builder, ir.IntType(self.count)
        others = builder.bitcast(builder.fcmp_ordered("==", usual.code, self.like(0).code), bits)
        before = builder.block
        with builder.if_then(builder.icmp_unsigned("!=", others, bits(0)), likely=False):
            mended, branch = usual.where(result, self.one_by_one(name)), builder.block
        merged = builder.phi(self.code.type)
        merged.add_incoming(result.code, before)
        merged.add_incoming(mended.code, branch)
        return self.wrap(merged)

    def power_of_two(self) -> "Lanes":
        """2ᵏ, for the whole number k in each lane's lowest bits."""
        builder, integers = self.builder, ir.VectorType(WHOLE, self.count)
        exponent = builder.add(builder.bitcast(self.code, integers), integers([1023] * self.count))
        return self.wrap(builder.bitcast(builder.shl(exponent, integers([52] * self.count)), self.code.type))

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
        own = FUNCTIONS.get(ufunc.__name__)
        return own(first, *rest) if own else first.one_by_one(ufunc.__name__)

    def __array_function__(self, function: Any, _types: Any, operands: Any, _options: Any) -> "Lanes":
        return self.like(operands[0]).where(*operands[1:]) if function is np.where else NotImplemented
