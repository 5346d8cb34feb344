"""The derivative of a formula, simplified enough to be read in the working."""

from .arithmetic import stable_form
from .operations import OPERATIONS
from .parsing import built_in
from .tree import Expression, apply, fold, number, rewrite, substitute

_ZERO, _ONE = number(0), number(1)


def derivative(tree: Expression, by: str) -> Expression:
    """Differentiate by the variable `by`. At a jump or a corner, the result is the slope on one side."""

    def chain_rule(part: Expression, slopes: list[Expression]) -> Expression:
        if not part.operands:
            return _ONE if part.operation == "variable" and part.text == by else _ZERO
        if part.operation == "if":
            return _choice(part.operands[0], *slopes[1:])
        if part.operation in ("max", "min"):
            # Where both are equal, a constant operand wins, so that ReLU has the slope 0 at 0.
            order = slice(None, None, -1 if slopes[0] is _ZERO else 1)
            return _choice(
                apply(">" if part.operation == "max" else "<", *part.operands[order]), *slopes[order]
            )
        total, operands = _ZERO, dict(zip("ab", part.operands, strict=False))
        for slope, formula in zip(slopes, OPERATIONS[part.operation].derivatives, strict=False):
            if slope is not _ZERO:
                total = _plus(total, _times(slope, rewrite(substitute(built_in(formula), operands), _tidied)))
        return total

    return fold(stable_form(tree), chain_rule)


def _tidied(part: Expression) -> Expression:
    """Simplify one part of a derivative, so that 2 × a^(2 − 1) becomes 2 × a."""
    values = [_constant(operand) for operand in part.operands]
    if part.operation == "-" and values[0] is not None and values[1] is not None:
        return _signed(values[0] - values[1])
    if part.operation == "^" and values[1] in (0, 1):
        return part.operands[0] if values[1] else _ONE
    if part.operation == "negative":
        return _negative(part.operands[0])
    return _times(*part.operands) if part.operation == "*" else part


def _constant(part: Expression) -> float | None:
    """Give the value of a number, with any minus sign before it."""
    if part.operation == "negative" and part.operands[0].value is not None:
        return -part.operands[0].value
    return part.value


def _signed(value: float) -> Expression:
    return apply("negative", -value) if value < 0 else number(value)


def _negative(part: Expression) -> Expression:
    if part.operation == "negative":
        return part.operands[0]
    return _ZERO if part.value == 0 else apply("negative", part)


def _choice(test: Expression, then: Expression, otherwise: Expression) -> Expression:
    return then if then is otherwise else apply("if", test, then, otherwise)


def _plus(a: Expression, b: Expression) -> Expression:
    return b if a.value == 0 else a if b.value == 0 else apply("+", a, b)


def _times(a: Expression, b: Expression) -> Expression:
    for one, other in (a, b), (b, a):
        if one.value in (0, 1):
            return other if one.value else _ZERO
        if one.operation == "negative":
            rest = one.operands[0]
            return _negative(_times(rest, b) if one is a else _times(a, rest))
    if a.operation == "if" and _ZERO in a.operands[1:]:
        # Where the inner function is flat, the slope is 0 even if the outer one's is infinite.
        test, then, otherwise = a.operands
        return _choice(test, _times(then, b), _times(otherwise, b))
    if b.operation == "/":
        return apply("/", _times(a, b.operands[0]), b.operands[1])
    if b.value is not None and a.value is None:
        a, b = b, a
    if a.value is not None and b.operation == "*" and (inner := b.operands[0].value) is not None:
        return _times(number(a.value * inner), b.operands[1])
    return apply("*", a, b)
