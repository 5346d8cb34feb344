"""The expression tree that holds every formula, and the ways to walk through it and to change it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ..text import MINUS, exact

Result = TypeVar("Result")
Visit = Callable[["Expression", list[Result]], Result]


@dataclass(frozen=True, eq=False)
class Expression:
    """A number, a variable, or an operation on other expressions.

    Make one with `number`, `variable` or `apply`. They give the same object for equal expressions, so a part
    that occurs twice is computed once.
    """

    operation: str
    """Either "number", "variable", or a name in `operations.OPERATIONS`."""
    operands: tuple["Expression", ...] = ()
    text: str = ""
    """A variable's name, or a number as it is printed."""
    value: float | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return expression, (self.operation, self.operands, self.text, self.value)


_existing: WeakValueDictionary[tuple[Any, ...], Expression] = WeakValueDictionary()


def expression(
    operation: str, operands: tuple[Expression, ...] = (), text: str = "", value: float | None = None
) -> Expression:
    fields = operation, operands, text, value
    return _existing.get(fields) or _existing.setdefault(fields, Expression(*fields))


def number(value: float, text: str = "") -> Expression:
    return expression("number", (), text or exact(value).replace("-", MINUS), float(value))


def variable(name: str) -> Expression:
    return expression("variable", (), name)


def apply(operation: str, *operands: Expression | float) -> Expression:
    return expression(operation, tuple(x if isinstance(x, Expression) else number(x) for x in operands))


def joined(operation: str, operands: Iterable[Expression]) -> Expression:
    """Join any number of operands from left to right, as in a + b + c."""
    return reduce(lambda left, right: apply(operation, left, right), operands)


@lru_cache(maxsize=256)
def parts(tree: Expression) -> tuple[Expression, ...]:
    """List each different part of `tree` once, after its operands. The last part is `tree` itself."""
    found: dict[Expression, None] = {}
    fill_in(found, tree, lambda *_: None)
    return tuple(found)


def fill_in(results: dict[Expression, Result], tree: Expression, visit: Visit[Result]) -> Result:
    """Do as `fold` does, for the parts that are not yet in `results`, and add them to it."""
    waiting = [tree]
    while waiting:
        if missing := [operand for operand in waiting[-1].operands if operand not in results]:
            waiting += reversed(missing)
        elif (part := waiting.pop()) not in results:
            results[part] = visit(part, [results[operand] for operand in part.operands])
    return results[tree]


def variables(tree: Expression) -> set[str]:
    return {part.text for part in parts(tree) if part.operation == "variable"}


def fold(tree: Expression, visit: Visit[Result]) -> Result:
    """Work from the leaves up: call `visit` with each part and with the results for its operands."""
    results: dict[Expression, Result] = {}
    for part in parts(tree):
        results[part] = visit(part, [results[operand] for operand in part.operands])
    return results[tree]


def rewrite(tree: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Replace each part by `change(part)`, after its operands have been replaced."""
    return fold(tree, lambda part, new: change(expression(part.operation, tuple(new), part.text, part.value)))


def substitute(tree: Expression, values: Mapping[str, Expression]) -> Expression:
    """Put expressions in place of variables."""

    def filled(part: Expression, operands: list[Expression]) -> Expression:
        if part.operation == "variable":
            return values.get(part.text, part)
        return expression(part.operation, tuple(operands)) if operands else part

    return fold(tree, filled)


def match(pattern: Expression, tree: Expression) -> dict[str, Expression] | None:
    """Find what the variables of `pattern` stand for in `tree`, or None. `constant` must be a number."""
    found: dict[str, Expression] = {}

    def fits(wanted: Expression, part: Expression) -> bool:
        if wanted.operation == "variable":
            is_allowed = wanted.text != "constant" or part.operation == "number"
            return is_allowed and found.setdefault(wanted.text, part) is part
        same = (wanted.operation, wanted.value) == (part.operation, part.value)
        return same and all(map(fits, wanted.operands, part.operands))

    return found if fits(pattern, tree) else None
