"""Cutting a typed formula into numbers, names and signs."""

import math
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..errors import BadInput, quoted

_SPELLINGS = {
    "-": "− –",
    "*": "× · ⋅",
    "/": "÷",
    "^": "**",
    "<=": "≤",
    ">=": "≥",
    "=": "==",
    "!=": "≠ <>",
    "and": "&& & ∧",
    "or": "|| ∨",
    "not": "¬",
    "xor": "⊕",
}
_SIGNS = {sign: sign for sign in (*"+-*/^(),<>=√", "<=", ">=", "!=")}
_SIGNS |= {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
BOOLEAN_WORDS = ("not", "and", "nand", "or", "nor", "xor", "xnor", "implies", "iff")
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(RAISED + "⁻−", "0123456789--")
NAME = rf"[^\W\d{RAISED}½][^\W{RAISED}½]*"
_PATTERNS = {
    "number": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-−+]?[0-9]+)?|½",
    "exponent": f"⁻?[{RAISED}]+",
    "name": NAME,
    "quoted": "`(?:[^`]|``)*`",
    "sign": "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))),
    "other": r"\S",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_ADVICE = {
    "`": "This backtick opens a name, and no backtick closes it.",
    "|": "Write abs(x) for |x|, and “or” between two conditions.",
    **dict.fromkeys("[]{}", "Use round brackets."),
}


class FormulaError(BadInput):
    """A mistake in a formula: `reason` says what is wrong, and `text[start:stop]` is where."""

    def __init__(self, text: str, start: int, stop: int, reason: str) -> None:
        self.text, self.start, self.stop, self.reason = text, start, stop, reason
        left = max(start - 40, 0)
        shown = "".join(letter if letter.isprintable() else " " for letter in text[left : start + 30])
        pointer = " " * (start - left) + "^" * min(max(stop - start, 1), 30)
        super().__init__(
            f"The formula has a mistake at character {start + 1}. {reason}\n  {shown}\n  {pointer}"
        )


class Token(NamedTuple):
    kind: Literal["number", "exponent", "name", "quoted", "sign", "end"]
    """An exponent is written in raised digits, as in x². A quoted name stands between backticks."""
    text: str
    """A sign is in its one standard spelling, and a quoted name is without its backticks."""
    start: int
    stop: int
    value: float = 0.0

    def mistake(self, formula: str, reason: str) -> FormulaError:
        return FormulaError(formula, self.start, self.stop, reason)


def tokens(formula: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(formula):
        kind, text, span = found.lastgroup, found[0], found.span()
        if kind == "number" or kind == "exponent":
            value = 0.5 if text == "½" else float(text.translate(_LOWERED))
            if not math.isfinite(value):
                raise FormulaError(formula, *span, "This number is too large. Numbers go up to about 1e308.")
            yield Token(kind, text, *span, value)
        elif kind == "quoted":
            yield Token(kind, text[1:-1].replace("``", "`"), *span)
        elif kind == "sign" or text.lower() in BOOLEAN_WORDS:
            yield Token("sign", _SIGNS.get(text, text.lower()), *span)
        elif kind == "name":
            yield Token(kind, text, *span)
        else:
            advice = f"{quoted(text)} has no meaning in a formula. If it is part of a name, put the name "
            raise FormulaError(formula, *span, _ADVICE.get(text, advice + "between backticks (`)."))
    yield Token("end", "", len(formula), len(formula))
