"""A stand-in for a few numbers, which turns a formula that is called on it into vector instructions.

So the formulas that NumPy runs on arrays are the ones that are compiled, with no second copy.
"""

import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .code import Address, Code, Whole
from .functions import C_NAMES, FUNCTIONS


def _arithmetic(instruction: str, swapped: bool = False) -> Callable[["Vector", Any], "Vector"]:
    def method(self: "Vector", other: Any) -> "Vector":
        left, right = (self.like(other), self) if swapped else (self, self.like(other))
        return self._made(f"{instruction} {left}, {right.name}")

    return method


def _comparison(test: str) -> Callable[["Vector", Any], "Vector"]:
    return lambda self, other: self._select(self._test(test, other), 1, 0)


class Vector:
    """A comparison gives 1 or 0 in each lane. A vector of one lane is a single number for each run."""

    def __init__(self, code: Code, name: str, lanes: int) -> None:
        self.code, self.name, self.lanes, self._size = code, name, lanes, lanes * code.runs
        self.kind, self._whole_kind = f"<{self._size} x double>", f"<{self._size} x i64>"

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @staticmethod
    def load(place: Address, lanes: int) -> "Vector":
        blank = Vector(place.code, "poison", lanes)
        return blank._made(f"load {blank.kind}, ptr {place}, align 8")

    @staticmethod
    def repeated(place: Address, lanes: int) -> "Vector":
        """Read one number into every lane."""
        number = Vector.load(place, 1)
        return number if lanes == 1 else number.shuffle(number, [0] * lanes)

    @staticmethod
    def of_whole(whole: Whole, lanes: int = 1) -> "Vector":
        """Convert one whole number, or a vector of them that are from 0 to 2⁵²."""
        blank = Vector(whole.code, "poison", lanes)
        if whole.kind == "i64":
            return blank._of_numbers([whole.code.result(f"sitofp i64 {whole} to double")] * blank._size)
        # These are the bits of 2⁵², to which the lowest bits add a whole number.
        return blank._of_bits(whole ^ (0x433 << 52)) - 2.0**52

    @staticmethod
    def gathered(places: Sequence[Address]) -> "Vector":
        """Read a whole vector, with a number from each place."""
        code = places[0].code
        numbers = [code.result(f"load double, ptr {place}") for place in places]
        return Vector(code, "poison", code.lanes)._of_numbers(numbers)

    def store(self, place: Address) -> None:
        self.code.do(f"store {self}, ptr {place}, align 8")

    def add_to(self, place: Address) -> None:
        (Vector.load(place, self.lanes) + self).store(place)

    def variable(self) -> Address:
        """Make a variable that starts with this vector."""
        self.store(place := self.code.variable(self.kind))
        return place

    def like(self, value: Any) -> "Vector":
        """Turn a plain number into a vector of our size."""
        if isinstance(value, Vector):
            return value
        return Vector(self.code, f"splat (double 0x{struct.pack('>d', value).hex()})", self.lanes)

    def shuffle(self, other: "Vector", picks: Sequence[int]) -> "Vector":
        """Pick lanes by number, counting through our own and then through the other's."""
        mask = f"<{len(picks)} x i32> <{', '.join(f'i32 {pick}' for pick in picks)}>"
        return Vector(self.code, self.code.result(f"shufflevector {self}, {other}, {mask}"), len(picks))

    def total(self) -> "Vector":
        """Add up the lanes."""
        if self.lanes == 1:
            return self
        half = self.lanes // 2
        return (self.shuffle(self, range(half)) + self.shuffle(self, range(half, self.lanes))).total()

    def is_not_zero(self) -> str:
        """Write the condition that any lane is other than 0, or is NaN."""
        return self.nonzero_bits().differs(0)

    def is_nan(self) -> "Vector":
        return self._select(self._test("uno", 0), 1, 0)

    def where(self, then: Any, otherwise: Any) -> "Vector":
        return self._select(self._test("one", 0), then, otherwise)

    def built_in(self, name: str, *others: Any) -> "Vector":
        """Call one of LLVM's own functions."""
        operands = [str(self.like(operand)) for operand in (self, *others)]
        return Vector(self.code, self._call(f"llvm.{name}.v{self._size}f64", self.kind, operands), self.lanes)

    def times_plus(self, factor: Any, term: Any) -> "Vector":
        """Multiply and add, with a single rounding where the processor can."""
        return self.built_in("fmuladd", factor, term)

    def lane_by_lane(self, name: str, *others: "Vector") -> "Vector":
        """Call the C library's function of this name on each lane."""
        results = []
        for lane in range(self._size):
            numbers = [self.code.result(f"extractelement {each}, i32 {lane}") for each in (self, *others)]
            results.append(self._call(name, "double", [f"double {number}" for number in numbers]))
        return self._of_numbers(results)

    def with_exceptions(self, usual: "Vector", name: str, result: "Vector") -> "Vector":
        """Give `result` where `usual` is 1. The rare other lanes get `lane_by_lane(name)`."""
        place = result.variable()
        with self.code.when(usual.where(0, 1).is_not_zero()):
            usual.where(result, self.lane_by_lane(name)).store(place)
        return Vector.load(place, self.lanes)

    def power_of_two(self) -> "Vector":
        """Give 2ᵏ, for the whole number k in each lane's lowest bits."""
        return self._of_bits((self._bits() + 1023) << 52)

    def exponent(self) -> "Vector":
        """Give the whole number k for which a positive number lies between 2ᵏ and 2ᵏ⁺¹."""
        return Vector.of_whole(self._bits() >> 52, self.lanes) - 1023

    def nonzero_bits(self) -> Whole:
        """Give a whole number with a bit for each lane, which is 1 unless the lane holds 0."""
        bits = self.code.result(f"bitcast {self._test('une', 0)} to i{self._size}")
        return Whole(self.code, self.code.result(f"zext i{self._size} {bits} to i64"))

    def _bits(self) -> Whole:
        return Whole(self.code, self.code.result(f"bitcast {self} to {self._whole_kind}"), self._whole_kind)

    def _of_bits(self, bits: Whole) -> "Vector":
        return self._made(f"bitcast {bits.kind} {bits} to {self.kind}")

    def _made(self, instruction: str) -> "Vector":
        return Vector(self.code, self.code.result(instruction), self.lanes)

    def _of_numbers(self, numbers: list[str]) -> "Vector":
        result = self
        for lane, number in enumerate(numbers):
            result = self._made(f"insertelement {result}, double {number}, i32 {lane}")
        return result

    def _test(self, test: str, other: Any) -> str:
        return f"<{self._size} x i1> " + self.code.result(f"fcmp {test} {self}, {self.like(other).name}")

    def _select(self, test: str, then: Any, otherwise: Any) -> "Vector":
        return self._made(f"select {test}, {self.like(then)}, {self.like(otherwise)}")

    def _call(self, name: str, kind: str, operands: list[str]) -> str:
        self.code.declarations[name] = f"declare {kind} @{name}({', '.join([kind] * len(operands))})"
        return self.code.result(f"call {kind} @{name}({', '.join(operands)})")

    __add__ = __radd__ = _arithmetic("fadd")
    __mul__ = __rmul__ = _arithmetic("fmul")
    __sub__, __rsub__ = _arithmetic("fsub"), _arithmetic("fsub", swapped=True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv"), _arithmetic("fdiv", swapped=True)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("olt", "ole", "ogt", "oge"))

    def __neg__(self) -> "Vector":
        return self._made(f"fneg {self}")

    def __abs__(self) -> "Vector":
        return self.built_in("fabs")

    def __array_ufunc__(self, ufunc: Any, _method: str, *operands: Any) -> "Vector":
        (first, *rest), name = map(self.like, operands), ufunc.__name__
        if name in FUNCTIONS:
            return FUNCTIONS[name](first, *rest)
        return first.lane_by_lane(C_NAMES.get(name) or name, *rest)

    def __array_function__(self, function: Any, _types: Any, operands: Any, _options: Any) -> "Vector":
        return self.like(operands[0]).where(*operands[1:]) if function is np.where else NotImplemented
