"""Printing a formula as a textbook would, in plain text or in LaTeX."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..latex import symbol, with_powers_of_ten
from ..text import MINUS
from .parsing import COMPARISONS, RANKS, written_name
from .tokens import RAISED
from .tree import Expression, fill_in

_CHOICE, _ATOM = -1, max(RANKS.values()) + 1
"""The ranks of “a when test, else b”, and of what never needs brackets."""
_REMEMBERED_PARTS = 5_000
_RAISED = str.maketrans("0123456789n", RAISED + "ⁿ")


class _Printed(NamedTuple):
    text: str
    rank: int = _ATOM

    def within(self, rank: int) -> str:
        """Give the text, in brackets unless its operation has at least this rank."""
        return self.text if self.rank >= rank else f"({self.text})"


class TextPrinter:
    minus = MINUS
    signs = (("-", MINUS), ("*", "×"), ("<=", "≤"), (">=", "≥"), ("!=", "≠"))

    def __init__(self, name: Callable[[str], str]) -> None:
        self._name, self._signs = name, dict(self.signs)
        self._done: dict[Expression, _Printed] = {}

    def whole(self, tree: Expression) -> str:
        """Print `tree`. Parts that it shares with the trees before it are not printed again."""
        if len(self._done) > _REMEMBERED_PARTS:
            self._done.clear()
        return fill_in(self._done, tree, self._part).text

    def number(self, text: str) -> str:
        return text

    def word(self, text: str) -> str:
        return text

    def function(self, name: str, operands: list[_Printed]) -> _Printed:
        first = operands[0]
        if name == "abs" and "|" not in first.text:
            return _Printed(f"|{first.text}|")
        if name == "softmax":
            return _Printed(f"exp({first.text}) / Σ exp({first.text})", RANKS["/"])
        if name == "sqrt":
            return _Printed(f"√{first.within(_ATOM)}", RANKS["^"])
        return _Printed(f"{name}({', '.join(operand.within(0) for operand in operands)})")

    def power(self, base: str, exponent: _Printed) -> str:
        if re.fullmatch("[0-9]+|n", exponent.text):
            return base + exponent.text.translate(_RAISED)
        return f"{base}^{exponent.within(_ATOM)}"

    def _part(self, part: Expression, operands: list[_Printed]) -> _Printed:
        name = part.operation
        if name == "variable":
            return _Printed(self._name(part.text))
        if name == "number":
            is_negative, has_exponent = part.text.startswith(MINUS), "e" in part.text[1:]
            rank = RANKS["negative"] if is_negative else RANKS["^"] if has_exponent else _ATOM
            return _Printed(self.number(part.text), rank)
        if name == "brackets":
            return _Printed(f"({operands[0].text})")
        if name == "if":
            test, then, otherwise = (operand.within(0) for operand in operands)
            return _Printed(f"{then}{self.word(' when ')}{test}{self.word(', else ')}{otherwise}", _CHOICE)
        if name == "negative":
            # −(a × b) is printed as −a × b, which is a product.
            return _Printed(self.minus + self._later(operands[0], RANKS["*"]), RANKS["*"])
        if name == "not":
            return _Printed(self.word("not ") + operands[0].within(RANKS[name]), RANKS[name])
        if name == "^":
            return _Printed(self.power(operands[0].within(_ATOM), operands[1]), RANKS[name])
        return self._between(part, *operands) if name in RANKS else self.function(name, operands)

    def _later(self, operand: _Printed, rank: int) -> str:
        """Write an operand that follows a sign, where a second sign would be hard to read."""
        return operand.within(_ATOM if operand.text.startswith(self.minus) else rank)

    def _between(self, part: Expression, left: _Printed, right: _Printed) -> _Printed:
        name, rank = part.operation, RANKS[part.operation]
        if name in COMPARISONS:
            return _Printed(f"{left.within(rank + 1)} {self._sign(name)} {right.within(rank + 1)}", rank)
        if name == "and" and left.rank == RANKS["<"] and (shared := _shared_side(*part.operands)):
            # A chain such as a ≤ b ≤ c. Printing b twice would double the text at each level of nesting.
            return _Printed(left.text + right.text[len(self._done[shared].within(RANKS["+"])) :], RANKS["<"])
        if name.isalpha():
            first = left.within(rank + (name == "implies"))
            return _Printed(first + self.word(f" {name} ") + right.within(rank + 1), rank)
        if name == "+" and right.rank > rank and right.text.startswith(self.minus):
            return _Printed(f"{left.within(rank)} {self.minus} {right.text[1:]}", rank)
        regroups = name in "+*" and part.operands[1].operation == name
        return _Printed(
            f"{left.within(rank)} {self._sign(name)} {self._later(right, rank + (not regroups))}", rank
        )

    def _sign(self, name: str) -> str:
        return self._signs.get(name, name)


class _TypedPrinter(TextPrinter):
    """Writes `abs` and `if` as functions, since the parser reads them only so."""

    def _part(self, part: Expression, operands: list[_Printed]) -> _Printed:
        if part.operation not in ("abs", "if"):
            return super()._part(part, operands)
        return _Printed(f"{part.operation}({', '.join(operand.text for operand in operands)})")


class LatexPrinter(TextPrinter):
    minus = "-"
    signs = (("*", r"\times"), ("<=", r"\leq"), (">=", r"\geq"), ("!=", r"\neq"))

    def number(self, text: str) -> str:
        text = with_powers_of_ten(text.replace(MINUS, "-"))
        return {"½": r"\tfrac12", "π": r"{\pi}", "undefined": r"\text{undefined}"}.get(
            text, text.replace("∞", r"\infty")
        )

    def word(self, text: str) -> str:
        return rf"\text{{{text}}}"

    def function(self, name: str, operands: list[_Printed]) -> _Printed:
        if name == "sqrt":
            return _Printed(rf"\sqrt{{{operands[0].text}}}")
        command = {"Φ": r"\Phi", "φ": r"\varphi"}.get(name, rf"\operatorname{{{name}}}")
        if name == "abs":
            return _Printed(f"|{operands[0].text}|")
        return super().function(command, operands)

    def power(self, base: str, exponent: _Printed) -> str:
        return f"{{{base}}}^{{{exponent.text}}}"


def _shared_side(left: Expression, right: Expression) -> Expression | None:
    """Find the side with which a chain of comparisons ends and the comparison `right` begins."""
    if left.operation == "and":
        left = left.operands[1]
    joins = left.operation in COMPARISONS and right.operation in COMPARISONS
    return right.operands[0] if joins and left.operands[1] is right.operands[0] else None


def as_text(tree: Expression, name: Callable[[str], str] = written_name) -> str:
    """Print `tree`, with `name(variable)` for each variable."""
    return TextPrinter(name).whole(tree)


def as_typed(tree: Expression) -> str:
    """Print `tree` as a user would type it."""
    return _TypedPrinter(written_name).whole(tree)


def as_latex(tree: Expression, name: Callable[[str], str] = symbol) -> str:
    """Print `tree` for LaTeX's math mode, with `name(variable)` for each variable."""
    return LatexPrinter(name).whole(tree)
