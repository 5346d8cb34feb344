"""Writing one function in LLVM's assembly language, with Python's operators for its whole numbers."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from itertools import count


class Code:
    """The text of a function that is being written.

    A vector holds `lanes` data rows of one run, or else one data row of each of several `runs`.
    """

    def __init__(self, lanes: int, runs: int) -> None:
        self.lanes, self.runs = lanes, runs
        self.tape, self.memory = Address(self, "%tape"), Address(self, "%memory", runs)
        self.declarations: dict[str, str] = {}
        """The outside functions that it calls, by name."""
        self._variables: list[str] = []
        self._lines: list[str] = []
        self._numbers = count()

    def text(self, name: str) -> str:
        """Give the whole function. Each takes a place on the tape and the memory, and returns a place."""
        head = f"define ptr @{name}(ptr %tape, ptr %memory) nounwind {{"
        return "\n".join([head, *self._variables, *self._lines, "}"])

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def result(self, instruction: str) -> str:
        """Write an instruction, and return the name of its result."""
        self.do(f"{(name := f'%v{next(self._numbers)}')} = {instruction}")
        return name

    def variable(self, kind: str = "i64") -> "Address":
        """Make a place for a value that changes. The compiler keeps it in a register."""
        self._variables.append(f"{(name := f'%v{next(self._numbers)}')} = alloca {kind}")
        return Address(self, name)

    @contextmanager
    def when(self, condition: str) -> Generator[None]:
        """Run what is written inside only if `condition` holds."""
        then, after = f"b{next(self._numbers)}", f"b{next(self._numbers)}"
        self.do(f"br i1 {condition}, label %{then}, label %{after}\n{then}:")
        yield
        self.do(f"br label %{after}\n{after}:")

    @contextmanager
    def repeat_while(self, condition: Callable[[], str]) -> Generator[None]:
        """Run what is written inside for as long as the condition, which `condition` writes, holds."""
        test, body, after = (f"b{next(self._numbers)}" for _ in range(3))
        self.do(f"br label %{test}\n{test}:")
        self.do(f"br i1 {condition()}, label %{body}, label %{after}\n{body}:")
        yield
        self.do(f"br label %{test}\n{after}:")

    @contextmanager
    def loop(self, stop: "Whole | int", step: int = 1, start: "Whole | int" = 0) -> Generator["Whole"]:
        """Run what is written inside for each number of `range(start, stop, step)`."""
        counter = self.variable()
        counter[0] = start
        with self.repeat_while(lambda: counter[0] < stop):
            yield (number := counter[0])
            counter[0] = number + step


def _arithmetic(instruction: str) -> Callable[["Whole", "Whole | int"], "Whole"]:
    def method(self: "Whole", other: "Whole | int") -> "Whole":
        right = f"splat (i64 {other})" if self.kind != "i64" and isinstance(other, int) else other
        return Whole(self.code, self.code.result(f"{instruction} {self.kind} {self}, {right}"), self.kind)

    return method


def _comparison(test: str) -> Callable[["Whole", "Whole | int"], str]:
    return lambda self, other: self.code.result(f"icmp {test} i64 {self}, {other}")


class Whole:
    """A stand-in for a 64-bit whole number, or a vector of them. A comparison is a condition for `when`."""

    def __init__(self, code: Code, name: str, kind: str = "i64") -> None:
        self.code, self._name, self.kind = code, name, kind

    @staticmethod
    def vector(parts: "list[Whole]") -> "Whole":
        code, name, kind = parts[0].code, "poison", f"<{len(parts)} x i64>"
        for lane, part in enumerate(parts):
            name = code.result(f"insertelement {kind} {name}, i64 {part}, i32 {lane}")
        return Whole(code, name, kind)

    def __str__(self) -> str:
        return self._name

    def as_address(self) -> "Address":
        return Address(self.code, self.code.result(f"inttoptr i64 {self} to ptr"))

    def at_most(self, limit: "Whole") -> "Whole":
        return Whole(self.code, self.code.result(f"select i1 {self < limit}, i64 {self}, i64 {limit}"))

    __add__, __sub__, __mul__ = _arithmetic("add"), _arithmetic("sub"), _arithmetic("mul")
    __floordiv__, __mod__ = _arithmetic("udiv"), _arithmetic("urem")
    __lshift__, __rshift__, __xor__ = _arithmetic("shl"), _arithmetic("lshr"), _arithmetic("xor")
    __and__, __or__ = _arithmetic("and"), _arithmetic("or")
    __lt__, __le__, __gt__, equals, differs = map(_comparison, ("slt", "sle", "sgt", "eq", "ne"))


class Address:
    """A stand-in for a place among 8-byte items. Adding moves it, and indexing reads a whole number."""

    def __init__(self, code: Code, name: str, runs: int = 1) -> None:
        """Hold an item for each of the `runs` in every place. Indexing reads the first run's."""
        self.code, self._name, self._runs = code, name, runs

    def __str__(self) -> str:
        return self._name

    def __add__(self, items: Whole | int) -> "Address":
        return self._moved(f"[{self._runs} x i64]", items)

    def of_run(self, run: Whole | int) -> "Address":
        return self._moved("i64", run)

    def _moved(self, unit: str, count: Whole | int) -> "Address":
        moved = self.code.result(f"getelementptr {unit}, ptr {self}, i64 {count}")
        return Address(self.code, moved, self._runs)

    def __getitem__(self, place: Whole | int) -> Whole:
        return Whole(self.code, self.code.result(f"load i64, ptr {self + place}"))

    def __setitem__(self, place: Whole | int, value: Whole | int) -> None:
        self.code.do(f"store i64 {value}, ptr {self + place}")

    def follow(self, place: Whole | int) -> "Address":
        """Read the address that is stored at `place`."""
        return self[place].as_address()
