"""Computing a formula: on numbers, on arrays, or on the stand-ins that the engine compiles."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from .operations import OPERATIONS
from .parsing import COMPARISONS, built_in
from .tree import Expression, apply, expression, joined, match, number, parts, rewrite, substitute

_MAX_WHOLE_POWER = 16
"""Up to this, a whole power is computed by multiplying, which is much quicker."""
_TEXTBOOK_FORMS = {
    "e^a": "exp(a)",
    "exp(a) + 1": "1 + exp(a)",
    "exp(a) − 1": "expm1(a)",
    "1 − exp(a)": "−expm1(a)",
    "ln(1 + exp(a))": "softplus(a)",
    "1 / (1 + exp(−a))": "sigmoid(a)",
    "exp(a) / (1 + exp(a))": "sigmoid(a)",
    "b / (1 + exp(−a))": "b × sigmoid(a)",
    "b / (1 + exp(a))": "b × sigmoid(−a)",
}
"""Forms that overflow or lose digits, and what to compute instead. They are tried in this order."""
LIBRARY_FORMS = {
    "max(0, a)": "relu(a)",
    "max(a, 0)": "relu(a)",
    "a × sigmoid(a)": "silu(a)",
    "a × Φ(a)": "gelu(a)",
    "if(a > 0, a, expm1(a))": "elu(a)",
    "if(a > 0, a, constant × a)": "leaky_relu(a, constant)",
}
"""Forms for which an export has one function."""


def compute(tree: Expression, values: Mapping[str, Any]) -> Any:
    """Work out `tree` from the values of its variables. An undefined result is NaN, with no warning."""
    results: list[Any] = []
    with np.errstate(all="ignore"):
        for part, function, operands in _steps(tree):
            if function:
                results.append(function(*[results[place] for place in operands]))
            else:
                results.append(values[part.text] if part.value is None else part.value)
    return results[-1]


@lru_cache(maxsize=1024)
def _steps(tree: Expression) -> list[tuple[Expression, Any, list[int]]]:
    """List each part in order of computing, with its function and the places of its operands."""
    places = {part: place for place, part in enumerate(parts(basic_form(stable_form(tree, LIBRARY_FORMS))))}
    return [
        (part, part.operands and OPERATIONS[part.operation].arithmetic, [places[x] for x in part.operands])
        for part in places
    ]


def stable_form(tree: Expression, more_forms: Mapping[str, str] | None = None) -> Expression:
    """Replace textbook forms, such as ln(1 + exp(s)), by operations that are computed more safely."""

    def improved(part: Expression) -> Expression:
        for form, better in {**_TEXTBOOK_FORMS, **(more_forms or {})}.items():
            if found := match(built_in(form), part):
                part = substitute(built_in(better), found)
        return part

    return rewrite(tree, improved)


def basic_form(
    tree: Expression, keep: Collection[str] = (), formulas: Mapping[str, str] | None = None
) -> Expression:
    """Write out each operation that is defined by a formula, and work out the parts that are constant.

    Operations in `keep` stay whole, and `formulas` defines more of them. In the result, a comparison is
    always the test of an `if` or an `indicator`, and each such test is a comparison.
    """

    def written_out(part: Expression) -> Expression:
        if not part.operands or part.operation in keep:
            return part
        formula = (formulas or {}).get(part.operation) or OPERATIONS[part.operation].arithmetic
        if callable(formula):
            return part
        return substitute(
            rewrite(built_in(formula), written_out), dict(zip("abc", part.operands, strict=False))
        )

    return _as_number(rewrite(rewrite(tree, written_out), _simplified))


def _simplified(part: Expression) -> Expression:
    name, operands = part.operation, part.operands
    if name == "if":
        test, then, otherwise = _as_test(operands[0]), *map(_as_number, operands[1:])
        if operands[0].value is not None:
            return then if abs(operands[0].value) > 0 else otherwise
        if (then.value, otherwise.value) == (1, 0):
            return apply("indicator", test)
        return apply("if", test, then, otherwise)
    if operands and all(operand.value is not None for operand in operands):
        function = OPERATIONS[name].arithmetic
        with np.errstate(all="ignore"):
            numbers = [np.float64(operand.value) for operand in operands]
            return number(function(*numbers) if callable(function) else compute(part, {}))
    operands = tuple(map(_as_number, operands))
    power = operands[1].value if name == "^" else None
    if power and power.is_integer() and abs(power) <= _MAX_WHOLE_POWER:
        product = joined("*", [operands[0]] * abs(int(power)))
        return product if power > 0 else apply("/", 1, product)
    if name in ("max", "min") and operands[0].value is not None:
        operands = operands[::-1]  # compiled code lets a NaN through from the first operand
    return expression(name, operands, part.text, part.value)


def _as_number(part: Expression) -> Expression:
    return apply("indicator", part) if part.operation in COMPARISONS else part


def _as_test(part: Expression) -> Expression:
    if part.operation == "indicator":
        return part.operands[0]
    return part if part.operation in COMPARISONS else apply(">", apply("abs", part), 0)
