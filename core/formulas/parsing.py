"""Reading the text of a formula into an expression tree. The text is never run as code."""

import math
import re
from collections.abc import Collection, Mapping
from functools import cache
from itertools import pairwise

from ..errors import quoted, unknown
from ..text import counted
from .tokens import BOOLEAN_WORDS, NAME, FormulaError, Token, tokens
from .tree import Expression, apply, joined, number, variable

MAX_LENGTH = 1000
MAX_DEPTH = 50

_ONE_OPERAND = "abs sqrt exp ln log sin cos tan atan tanh floor sign sigmoid Φ φ"
FUNCTIONS = dict.fromkeys(_ONE_OPERAND.split(), 1) | {"atan2": 2, "min": 2, "max": 2, "if": 3}
"""How many operands each function takes. `min` and `max` also take more."""
_CONSTANTS = {"pi": number(math.pi, "π"), "e": number(math.e, "e"), "true": number(1), "false": number(0)}
_CONSTANTS["π"] = _CONSTANTS["pi"]

COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
_LEVELS = ("iff", "implies", "or nor", "xor xnor", "and nand", "not", " ".join(COMPARISONS), "+ -", "* /")
RANKS = {sign: rank for rank, signs in enumerate((*_LEVELS, "negative", "^")) for sign in signs.split()}
"""An operation of a higher rank is done first."""


def parse(text: str, names: Collection[str] | None = None) -> Expression:
    """Read a formula whose variables are among `names`, or raise `FormulaError`. None allows any variable."""
    if len(text) > MAX_LENGTH:
        reason = f"This formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}."
        raise FormulaError(text, MAX_LENGTH, len(text), reason)
    return _Parser(text, names).whole()


@cache
def built_in(text: str) -> Expression:
    """Read one of Neurodraft's own formulas, which may call any operation by its name."""
    return _Parser(text, None, any_function=True).whole()


def written_name(name: str) -> str:
    """Write a variable's name for a formula: between backticks, unless it is a plain word."""
    reserved = name.lower() in (*BOOLEAN_WORDS, *FUNCTIONS) or name in _CONSTANTS
    return name if re.fullmatch(NAME, name) and not reserved else f"`{name.replace('`', '``')}`"


def rename(text: str, names: Collection[str], new_names: Mapping[str, str]) -> str:
    """Change some of the variables `names` in a formula, and leave the rest of its text as it was typed."""
    parser = _Parser(text, names)
    parser.whole()
    for token in reversed(parser.variable_tokens):
        if token.text in new_names:
            before, name, after = text[: token.start], written_name(new_names[token.text]), text[token.stop :]
            # Without a space, 2 and a name such as e3 would join into one number.
            text = before + " " * bool(re.search(r"[\w.]\Z", before)) + name + after
    return text


class _Parser:
    def __init__(self, text: str, names: Collection[str] | None, any_function: bool = False) -> None:
        self._text, self._names, self._any_function = text, names, any_function
        self._tokens, self._place, self._depth = list(tokens(text)), 0, 0
        self._after_variable = False
        self.variable_tokens: list[Token] = []

    @property
    def _next(self) -> Token:
        return self._tokens[self._place]

    @property
    def _next_sign(self) -> str:
        return self._next.text if self._next.kind == "sign" else ""

    def _take(self) -> Token:
        self._place += 1
        self._after_variable = False
        return self._tokens[self._place - 1]

    def _mistake(self, token: Token, reason: str) -> FormulaError:
        """Point to `token`, which goes in place of the `{}` in `reason`."""
        typed = quoted(self._text[token.start : token.stop])
        return token.mistake(self._text, reason.replace("{}", typed, 1))

    def whole(self) -> Expression:
        if self._next.kind == "end":
            raise self._mistake(self._next, "The formula is empty.")
        tree = self._expression(0)
        if self._next.kind != "end":
            raise self._unexpected()
        return tree

    def _unexpected(self) -> FormulaError:
        reasons = {
            ")": "This bracket closes, but none is open.",
            ",": "A comma separates the values of a function. Write a decimal number with a point, as 0.5.",
        }
        missing = "A sign such as + or * is missing before {}. A name with spaces goes between backticks (`)."
        return self._mistake(self._next, reasons.get(self._next_sign, missing))

    def _expression(self, min_rank: int) -> Expression:
        """Read on for as long as the operations have at least this rank."""
        if self._depth > MAX_DEPTH:
            raise self._mistake(self._next, f"The formula is nested more than {MAX_DEPTH} levels deep here.")
        self._depth += 1
        left = self._operand()
        while (sign := self._operator()) and RANKS[sign] >= min_rank:
            if sign in COMPARISONS:
                left = self._comparisons(left)
            elif self._next.kind == "exponent":
                left = apply("^", left, self._take().value)
            else:
                if sign == self._next_sign:
                    self._take()
                from_the_right = sign in ("^", "implies")
                left = apply(sign, left, self._expression(RANKS[sign] + (not from_the_right)))
        self._depth -= 1
        return left

    def _operator(self) -> str:
        """Name the operation that follows an operand, if there is one. In 2x it is a multiplication."""
        if self._next.kind == "exponent":
            return "^"
        if self._next_sign in ("(", "√") or (
            self._next.kind in ("name", "quoted") and not self._after_variable
        ):
            return "*"
        return self._next_sign if self._next_sign in RANKS and self._next_sign != "not" else ""

    def _comparisons(self, first: Expression) -> Expression:
        """Read a chain such as a <= b <= c, which means a <= b and b <= c."""
        signs, sides = [], [first]
        while self._next_sign in COMPARISONS:
            signs.append(self._take().text)
            sides.append(self._expression(RANKS["+"]))
        return joined("and", (apply(sign, *pair) for sign, pair in zip(signs, pairwise(sides), strict=True)))

    def _operand(self) -> Expression:
        token = self._take()
        if token.kind == "number":
            return number(token.value, token.text.replace("-", "−").lower())
        if token.kind == "name":
            return self._named(token)
        if token.kind == "quoted":
            return self._variable(token)
        if token.kind == "end":
            raise self._mistake(self._tokens[-2], "A number or a name must follow {}.")
        if token.text == "(":
            inside = self._expression(0)
            self._close(token)
            return inside
        if token.text == "not":
            return apply("not", self._expression(RANKS["not"]))
        if token.text in ("+", "-", "√"):
            rest = self._expression(RANKS["negative"])
            return rest if token.text == "+" else apply("negative" if token.text == "-" else "sqrt", rest)
        raise self._mistake(token, "A number or a name is missing before {}.")

    def _close(self, opening: Token) -> None:
        if self._next.kind == "end":
            raise self._mistake(opening, "This bracket is never closed.")
        if self._next_sign != ")":
            raise self._unexpected()
        self._take()

    def _named(self, token: Token) -> Expression:
        """Read what starts with a word: a function's call, a constant or a variable."""
        name, is_known = token.text, token.text in (self._names or ())
        function = name if name in FUNCTIONS else name.lower()
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if self._next_sign == "(":
            if function in FUNCTIONS or self._any_function:
                return self._call(token, function)
            # One letter before a bracket is a factor, as in x(1 − x). A longer word is a misspelt function.
            if not is_known and not (self._names is None and re.fullmatch(r"[^\W\d]\d*", name)):
                raise token.mistake(self._text, unknown("function", name, FUNCTIONS))
        elif function in FUNCTIONS and function.isascii() and not is_known:
            raise self._mistake(token, f"{{}} is a function, so it needs brackets, as in {function}(…).")
        return self._variable(token)

    def _variable(self, token: Token) -> Expression:
        if self._names is not None and token.text not in self._names:
            raise token.mistake(self._text, unknown("variable", token.text, self._names))
        self._after_variable = True
        self.variable_tokens.append(token)
        return variable(token.text)

    def _call(self, token: Token, function: str) -> Expression:
        opening, operands = self._take(), [self._expression(0)]
        while self._next_sign == ",":
            self._take()
            operands.append(self._expression(0))
        self._close(opening)
        wanted, takes_more = FUNCTIONS.get(function, len(operands)), function in ("min", "max")
        if len(operands) < wanted or (len(operands) > wanted and not takes_more):
            count = counted(wanted, "value") + " or more" * takes_more
            raise self._mistake(token, f"{{}} takes {count}, and here it has {len(operands)}.")
        if takes_more:
            return joined(function, operands)
        return apply("ln" if function == "log" else function, *operands)
