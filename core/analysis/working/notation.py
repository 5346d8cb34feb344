"""Steps, and the notation that they are written in before they become text, Markdown or LaTeX.

Symbols give nodes by index: `⟨3⟩` is a node's name, `s[3]` has it as a subscript, and `w[3,5]` has an edge.
Past the last node, the numbers stand for the labels of shared weights and biases (`label_number`).
Users' names go in only at the very end, so nothing ever reads them as notation.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from ...errors import BadInput
from ...formulas.parsing import built_in
from ...formulas.tree import Expression, joined, number, substitute, variable
from ...network import Network
from ...text import MINUS, exact, short
from .branches import Arithmetic, more_digits, shown_value

MAX_DIGITS = 15
USUAL_DIGITS = 4
MAX_TERMS = 32
"""A longer sum shows this many terms, and counts the rest."""

Item = TypeVar("Item")
_DECIMALS = Context(prec=40, rounding=ROUND_HALF_UP)


class Quantity(NamedTuple):
    """A part of a formula, written once in symbols and once in rounded numbers."""

    symbols: Expression
    numbers: Expression
    value: float = math.nan
    """For a single number, its value before rounding."""


class Line(NamedTuple):
    """`left = formula = numbers = result`, where the middle two may be missing."""

    left: str
    formula: Expression | None
    numbers: Expression | None
    result: str
    sign: str = "="


@dataclass(frozen=True)
class Step:
    title: str
    lines: Sequence[Line] = ()
    nodes: Sequence[int] = ()
    edges: Sequence[int] = ()
    note: str = ""
    table: Sequence[Sequence[str]] = ()
    """Headings, and then rows."""
    message: str = ""
    """Finished text, which may hold users' names, and is not notation."""


def names_of(network: Network) -> list[str]:
    """List what the numbers in symbols stand for: the nodes, the shared weights, and the shared biases."""
    return [*(node.name for node in network.nodes), *network.structure.label_names]


def label_number(network: Network, entry: int) -> int:
    """Find the label of a shared weight or bias in `names_of`."""
    if (node := entry - len(network.weights)) < 0:
        return len(network.nodes) + int(network.shared.codes[entry])
    return len(network.nodes) + len(network.shared.names) + int(network.structure.bias_shared.codes[node])


def check_digits(digits: int) -> None:
    if not 0 <= digits <= MAX_DIGITS:
        raise BadInput(f"The number of decimal places must be from 0 to {MAX_DIGITS}, not {digits}.")


@lru_cache(maxsize=256)
def places(value: float, digits: int) -> str:
    """Round as on paper, with halves away from 0. A number that needs fewer places gets no padding."""
    if not math.isfinite(value) or abs(value) >= 1e15:
        return short(value, digits + 1)
    # The 16th digit is rounding error, which would turn an exact half into a little less.
    meant = Decimal(f"{value:.15g}")
    rounded = meant.quantize(Decimal(1).scaleb(-digits), context=_DECIMALS)
    text = f"{abs(rounded.normalize() if rounded == meant else rounded):f}"
    return MINUS + text if rounded < 0 else text


def in_full(value: float) -> str:
    """Write a setting, such as the rate, without rounding it."""
    return exact(value).replace("-", MINUS)


@lru_cache(maxsize=4096)
def quantity(symbol: str, value: float, text: str) -> Quantity:
    """Make the quantity for a `value` that is shown as `text`."""
    rounded = shown_value(text) if math.isfinite(value) else value
    return Quantity(variable(symbol), number(rounded, text), float(value))


def precise_enough(
    formula: Expression, variables: Mapping[str, Quantity], arithmetic: Arithmetic | None = None
) -> dict[str, Quantity]:
    """Give more digits to the variables whose rounding would change a branch of `formula`."""
    numbers = {name: (each.value, each.numbers.text) for name, each in variables.items()}
    result = dict(variables)
    for name, text in more_digits(formula, numbers, arithmetic).items():
        result[name] = quantity(variables[name].symbols.text, variables[name].value, text)
    return result


def filled(
    formula: Expression | str, variables: Mapping[str, Quantity], arithmetic: Arithmetic | None = None
) -> Quantity:
    """Put quantities in place of the variables of `formula`."""
    tree = built_in(formula) if isinstance(formula, str) else formula
    variables = precise_enough(tree, variables, arithmetic)
    return Quantity(
        substitute(tree, {name: each.symbols for name, each in variables.items()}),
        substitute(tree, {name: each.numbers for name, each in variables.items()}),
    )


def defining(left: Quantity, right: Quantity | None, sign: str = "=") -> Line:
    """Write the line that works out the single number `left` from the formula `right`."""
    return Line(left.symbols.text, right and right.symbols, right and right.numbers, left.numbers.text, sign)


def first_terms(
    items: Sequence[Item], term: Callable[[Item], Expression], limit: int = MAX_TERMS
) -> list[Expression]:
    """Write a term for each item up to the limit, and then one that counts the rest."""
    rest = [variable(f"… {len(items) - limit:,} more")] if len(items) > limit else []
    return [*map(term, items[:limit]), *rest]


def combined(items: Sequence[Item], term: Callable[[Item], Quantity], operation: str = "+") -> Quantity:
    """Add or multiply the terms of `items`, of which there must be at least one."""
    term = cache(term)
    return Quantity(
        joined(operation, first_terms(items, lambda item: term(item).symbols)),
        joined(operation, first_terms(items, lambda item: term(item).numbers)),
    )
