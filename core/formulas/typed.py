"""A formula that a user has typed, for a feature, an activation or generated data."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, slices
from ..errors import BadInput, quoted
from ..text import short
from .arithmetic import compute
from .parsing import COMPARISONS, parse, rename, written_name
from .tokens import BOOLEAN_WORDS
from .tree import Expression, apply, number, parts, rewrite, variables

_TILE = 16_384
"""Rows computed at once. Each part of a formula holds an array of this length."""


@dataclass(frozen=True)
class Formula:
    text: str
    tree: Expression = field(compare=False, repr=False)

    @staticmethod
    def parse(text: str, names: Collection[str] | None = None) -> "Formula":
        """Read a formula whose variables are among `names`, or raise `FormulaError`. None allows any."""
        return Formula(text, parse(text, names))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The variables that it uses, in alphabetical order."""
        return tuple(sorted(variables(self.tree), key=lambda name: (name.casefold(), name)))

    @property
    def arithmetic(self) -> Expression:
        """The tree to compute and to export."""
        return with_safe_decisions(self.tree)

    def renamed(self, new_names: Mapping[str, str]) -> "Formula":
        """Change the names of variables, and leave the rest of the text as it was typed."""
        text = rename(self.text, self.variables, new_names)
        return Formula.parse(text, [new_names.get(name, name) for name in self.variables])

    def values(self, columns: Mapping[str, ArrayLike]) -> Floats:
        """Compute it from arrays that broadcast together.

        The result is NaN, which a plot leaves blank, where it is not finite or one of its variables is NaN.
        """
        shape = np.broadcast_shapes(*map(np.shape, columns.values()))
        used = {
            name: np.broadcast_to(np.asarray(columns[name], float), shape).ravel() for name in self.variables
        }
        result = np.empty(shape).ravel()
        for rows in slices(len(result), _TILE):
            result[rows] = compute(self.arithmetic, {name: column[rows] for name, column in used.items()})
        for column in used.values():
            result[np.isnan(column)] = np.nan
        result[np.isinf(result)] = np.nan
        return result.reshape(shape)

    def checked(self, columns: Mapping[str, ArrayLike], row_numbers: ArrayLike | None = None) -> Floats:
        """Compute it for rows of data, and raise `BadInput` if a row without gaps has no finite value.

        `row_numbers` are the rows as the user counts them. By default they count from 1.
        """
        result = self.values(columns)
        used = {
            name: np.broadcast_to(np.asarray(columns[name], float), result.shape) for name in self.variables
        }
        failed = np.isnan(result)
        for column in used.values():
            failed &= ~np.isnan(column)
        if not failed.any():
            return result
        row = int(failed.argmax())
        given = [f"{written_name(name)} = {short(column.flat[row], 6)}" for name, column in used.items()]
        raise BadInput(
            f"The formula {quoted(self.text)} has no finite value in row "
            f"{row + 1 if row_numbers is None else np.asarray(row_numbers)[row]:,}"
            + f", where {', '.join(given[:6])}" * bool(given)
            + ". Change it, or give such rows another value with if(test, a, b)."
        )


@lru_cache(maxsize=256)
def with_safe_decisions(tree: Expression) -> Expression:
    """Make each decision obey the tie rule, and be undefined where what it decides on is undefined."""
    sizes: dict[Expression, Expression] = {}
    """Per sum, the summed sizes of its terms."""

    def size(part: Expression) -> Expression:
        return sizes.get(part) or apply("abs", part)

    def settled(a: Expression, b: Expression) -> Expression:
        """Give a − b, or 0 where that is only rounding error."""
        if b.value == 0:
            return apply("settle", a, sizes[a]) if a in sizes else a
        return apply("settle", apply("-", a, b), apply("+", size(a), size(b)))

    def made_safe(part: Expression) -> Expression:
        name, operands = part.operation, part.operands
        if name in ("+", "-"):
            sizes[part] = apply("+", *map(size, operands))
        elif name == "negative" and operands[0] in sizes:
            sizes[part] = sizes[operands[0]]
        elif name == "floor":
            nearest = apply("floor", apply("+", operands[0], 0.5))
            return apply("-", nearest, apply("<", settled(operands[0], nearest), 0))
        elif name in COMPARISONS:
            return _where_defined(apply(name, settled(*operands), 0), *operands)
        elif name == "sign":
            return _where_defined(apply(name, settled(operands[0], number(0))), *operands)
        elif name in ("and", "nand", "implies"):
            # The first operand can guard the second, as in “x > 0 and ln(x) < 1”.
            return _where_defined(part, operands[0], apply("if", *operands, 0))
        elif name in ("or", "nor"):
            return _where_defined(part, operands[0], apply("if", operands[0], 0, operands[1]))
        elif name in ("if", *BOOLEAN_WORDS):
            return _where_defined(part, *operands[: 1 if name == "if" else 2])
        return part

    return rewrite(tree, made_safe)


def _where_defined(result: Expression, *needed: Expression) -> Expression:
    for tree in needed:
        if any(map(_can_be_undefined, parts(tree))):
            result = apply("if", apply("<=", tree, tree), result, tree)  # only NaN is not equal to itself
    return result


def _can_be_undefined(part: Expression) -> bool:
    if part.operation in ("/", "^") and (constant := part.operands[1].value):
        return part.operation == "^" and not constant.is_integer()
    return part.operation in ("/", "^", "sqrt", "ln")
