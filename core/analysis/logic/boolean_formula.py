"""Reading Boolean formulas, which are parsed and never run as code."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ... import limits
from ...arrays import Bools
from ...data.dataset import key
from ...errors import quoted
from ...formulas.tokens import FormulaError, Token
from ...limits import Limit

LENGTH = Limit(10_000, "characters in a formula")
OUTPUTS = Limit(64, "formulas at once")
DEEPEST = 100


class _Operator(NamedTuple):
    rank: int
    """The higher, the tighter it binds."""
    apply: Callable[..., Bools]


_NOT, _IMPLIES = _Operator(6, np.logical_not), _Operator(2, lambda a, b: ~a | b)
_OPERATORS = {
    spelling: operator
    for spellings, operator in {
        "not ! ~ ¬ ∼": _NOT,
        "and & && ∧ * · ⋅ × /\\": _Operator(5, np.logical_and),
        "nand ↑ ⊼": _Operator(5, lambda a, b: ~(a & b)),
        "xor ^ ⊕ ⊻ != ≠": _Operator(4, np.logical_xor),
        "xnor ⊙": _Operator(4, np.equal),
        "or | || ∨ + \\/": _Operator(3, np.logical_or),
        "nor ↓ ⊽": _Operator(3, lambda a, b: ~(a | b)),
        "implies -> --> => ==> → ⇒ ⟶ ⟹ ⊃": _IMPLIES,
        "iff <-> <=> == ↔ ⇔ ⟷ ⟺ ≡": _Operator(1, np.equal),
    }.items()
    for spelling in spellings.split()
}
_CONSTANTS = {"0": False, "false": False, "⊥": False, "1": True, "true": True, "⊤": True}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_PRIMES = ("'", "’", "′")
_SYMBOLS = sorted((text for text in _OPERATORS if not text.isalpha()), key=len, reverse=True)
_NAME = re.compile(r"[^\W\d]")
_TOKEN = re.compile("|".join([r"\w+", *map(re.escape, _SYMBOLS), r"\S"]))


def _token(match: re.Match[str]) -> Token:
    word = match[0].casefold()
    is_name = word not in _OPERATORS and word not in _CONSTANTS and _NAME.match(word)
    return Token("name" if is_name else "sign", match[0], *match.span())


@dataclass(frozen=True, eq=False)
class BooleanFormula:
    inputs: list[str]
    """In alphabetical order."""
    outputs: list[str]
    table: Bools
    """Shape (2ⁿ, outputs), in the order of `truth_rows`."""


def parse_boolean_formula(text: str) -> BooleanFormula:
    """Read `a and not b`, or several outputs such as `sum = a xor b; carry = a and b`."""
    LENGTH.check(len(text))
    runs = groupby(map(_token, _TOKEN.finditer(text)), lambda token: token.text == ";")
    statements = [list(tokens) for is_separator, tokens in runs if not is_separator]
    if not statements:
        raise FormulaError(text, 0, 0, "It is empty. Try: a and not b")
    OUTPUTS.check(len(statements))
    heads = [s[0] if s[0].kind == "name" and s[1:] and s[1].text == "=" else None for s in statements]
    bodies = [tokens[2:] if head else tokens for head, tokens in zip(heads, statements, strict=True)]
    programs = [
        list(_postfix(text, body, tokens[-1].stop)) for body, tokens in zip(bodies, statements, strict=True)
    ]

    names: dict[str, str] = {}
    for token in (token for body in bodies for token in body if token.kind == "name"):
        if (first := names.setdefault(key(token.text), token.text)) != token.text:
            reason = f"{quoted(token.text)} and {quoted(first)} differ only in case. Spell them alike."
            raise token.mistake(text, reason)
    inputs = [names[name] for name in sorted(names, key=lambda name: normalize("NFKD", name))]
    limits.TRUTH_TABLE_INPUTS.check(len(inputs))
    for head in filter(None, heads):
        if key(head.text) in names:
            reason = f"{quoted(head.text)} cannot name an output: the name is taken. To compare, write ==."
            raise head.mistake(text, reason)
        names[key(head.text)] = head.text
    numbered = [f"y{number}" for number in range(1, len(names) + len(heads) + 1)]
    spare = (name for name in (["y", "out"] * (len(heads) == 1) + numbered) if name not in names)
    outputs = [head.text if head else next(spare) for head in heads]

    rows = np.arange(2 ** len(inputs), dtype=np.uint32)
    columns = {name: rows & (1 << place) > 0 for place, name in enumerate(reversed(inputs))}
    columns |= {word: np.full(len(rows), value) for word, value in _CONSTANTS.items()}
    return BooleanFormula(inputs, outputs, np.array([_work_out(program, columns) for program in programs]).T)


def _postfix(text: str, tokens: list[Token], end: int) -> Iterator[str | _Operator]:
    """Yield the values and operators in the order of work, by the shunting-yard method."""
    waiting: list[_Operator | Token] = []
    wants_value, depth = True, 0

    def release(rank: int) -> Iterator[_Operator]:
        while waiting and isinstance(top := waiting[-1], _Operator) and top.rank >= rank:
            waiting.pop()
            yield top

    for token in tokens:
        word = token.text.casefold()
        operator, is_value = _OPERATORS.get(word), token.kind == "name" or word in _CONSTANTS
        if not (operator or is_value or word in (*_BRACKETS, *_BRACKETS.values(), *_PRIMES)):
            advice = (
                "To compare, write ==." if word == "=" else "Use names, brackets, and, or, not, xor or ->."
            )
            raise token.mistake(text, f"{quoted(token.text)} means nothing here. {advice}")
        if wants_value != (is_value or operator is _NOT or word in _BRACKETS):
            missing = "A variable" if wants_value else "An operator, such as “and” or “or”,"
            raise token.mistake(text, f"{missing} is missing before {quoted(token.text)}.")
        if is_value:
            yield token.text if token.kind == "name" else word
        elif word in _PRIMES:
            yield _NOT
        elif word in _BRACKETS:
            waiting.append(token)
            if (depth := depth + 1) > DEEPEST:
                raise token.mistake(text, f"Brackets go at most {DEEPEST} deep.")
        elif operator:
            if operator is not _NOT:
                yield from release(operator.rank + (operator is _IMPLIES))  # implication groups to the right
            waiting.append(operator)
        else:
            yield from release(0)
            opening, depth = waiting.pop() if waiting else None, depth - 1
            if not isinstance(opening, Token) or _BRACKETS[opening.text] != word:
                raise token.mistake(text, f"The bracket {quoted(token.text)} has no opening one to match.")
        wants_value = bool(operator) or word in _BRACKETS
    if wants_value:
        raise FormulaError(text, end, end, "It ends where a variable should come.")
    yield from release(0)
    if waiting and isinstance(opening := waiting[-1], Token):
        raise opening.mistake(text, "This bracket is never closed.")


def _work_out(program: list[str | _Operator], columns: dict[str, Bools]) -> Bools:
    stack: list[Bools] = []
    for step in program:
        if isinstance(step, str):
            stack.append(columns[step])
        else:
            count = 1 if step is _NOT else 2
            stack[-count:] = [step.apply(*stack[-count:])]
    return stack[0]
