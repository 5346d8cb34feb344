"""Every operation that a formula can hold: how it is computed, its derivatives and its names in exports.

In these formulas, `a`, `b` and `c` are the operands.
"""

import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

TIE = 1e-12
TIE_FLOAT32 = 1e-6


class Operation(NamedTuple):
    arithmetic: Callable[..., Any] | str
    """A function of arrays, or a formula in simpler operations."""
    derivatives: tuple[str, ...] = ()
    """By each operand in turn. An operation that is flat, like a comparison, has none."""
    onnx: str = ""
    """The ONNX operator."""
    torch: str = ""
    """The call in PyTorch, if `arithmetic` is a formula and PyTorch has a function for it."""
    numpy: str = ""
    """The same for NumPy."""


def _erf(a: Any) -> Any:
    from scipy.special import erf

    return erf(a)


def _tie(size: Any) -> Any:
    """Give the largest sum that counts as 0. A size that has overflowed counts as the largest number."""
    return TIE * np.minimum(size, sys.float_info.max)


OPERATIONS = {
    "+": Operation(operator.add, ("1", "1"), "Add"),
    "-": Operation(operator.sub, ("1", "−1"), "Sub"),
    "*": Operation(operator.mul, ("b", "a"), "Mul"),
    "/": Operation(operator.truediv, ("1 / b", "−a / b²"), "Div"),
    "^": Operation(np.power, ("b × a^(b − 1)", "a^b × ln(a)"), "Pow"),
    "negative": Operation(operator.neg, ("−1",), "Neg"),
    "<": Operation(operator.lt, onnx="Less"),
    "<=": Operation(operator.le, onnx="LessOrEqual"),
    ">": Operation(operator.gt, onnx="Greater"),
    ">=": Operation(operator.ge, onnx="GreaterOrEqual"),
    "if": Operation(np.where, onnx="Where"),
    "indicator": Operation(lambda holds: 1.0 * holds),  # 1 where a comparison holds, and 0 elsewhere
    "abs": Operation(abs, ("sign(a)",), "Abs"),
    "max": Operation(np.maximum, onnx="Max"),
    "min": Operation(np.minimum, onnx="Min"),
    "floor": Operation(np.floor, onnx="Floor"),
    "sqrt": Operation(np.sqrt, ("1 / (2 × √a)",), "Sqrt"),
    "exp": Operation(np.exp, ("exp(a)",), "Exp"),
    "ln": Operation(np.log, ("1 / a",), "Log"),
    "sin": Operation(np.sin, ("cos(a)",), "Sin"),
    "cos": Operation(np.cos, ("−sin(a)",), "Cos"),
    "tan": Operation(np.tan, ("1 + tan(a)²",), "Tan"),
    "atan": Operation(np.arctan, ("1 / (1 + a²)",), "Atan"),
    "atan2": Operation(np.arctan2, ("b / (a² + b²)", "−a / (a² + b²)")),
    "tanh": Operation(np.tanh, ("1 − tanh(a)²",), "Tanh"),
    "erf": Operation(_erf, onnx="Erf"),
    # These two keep the digits of a small result.
    "expm1": Operation(np.expm1, ("exp(a)",)),
    "log1p": Operation(np.log1p),
    # The tie rule, for a sum `a` and the summed sizes `b` of its terms.
    "settle": Operation("if(abs(a) <= tie(b), 0, a)"),
    "tie": Operation(_tie),
    "=": Operation("if(a <= b, a >= b, 0)"),
    "!=": Operation("not a = b"),
    "not": Operation("if(a, 0, 1)"),
    "and": Operation("if(a, if(b, 1, 0), 0)"),
    "or": Operation("if(a, 1, if(b, 1, 0))"),
    "xor": Operation("if(a, not b, if(b, 1, 0))"),
    "nand": Operation("not (a and b)"),
    "nor": Operation("not (a or b)"),
    "xnor": Operation("not (a xor b)"),
    "iff": Operation("a xnor b"),
    "implies": Operation("not a or b"),
    "sign": Operation("(a > 0) − (a < 0)"),
    "Φ": Operation("0.5 × (1 + erf(a × √0.5))", ("φ(a)",)),
    "φ": Operation("1 / √(2 × pi) × exp(−0.5 × a × a)", ("−a × φ(a)",)),
    "sigmoid": Operation(
        "1 / (1 + exp(−a))",
        ("sigmoid(a) × (1 − sigmoid(a))",),
        "Sigmoid",
        "torch.sigmoid({0})",
        "np.exp(-np.logaddexp(0, -{0}))",
    ),
    "softplus": Operation(
        "max(a, 0) + log1p(exp(−abs(a)))",
        ("sigmoid(a)",),
        "Softplus",
        "torch.logaddexp({0}, torch.zeros_like({0}))",
        "np.logaddexp(0, {0})",
    ),
    "silu": Operation("a × sigmoid(a)", torch="nn.functional.silu({0})"),
    "relu": Operation("max(a, 0)", (), "Relu", "torch.relu({0})"),
    "gelu": Operation("a × Φ(a)", (), "Gelu", "nn.functional.gelu({0})"),
    # For these two, `max` and `min` are quicker than `if`.
    "elu": Operation("max(a, 0) + expm1(min(a, 0))", (), "Elu", "nn.functional.elu({0})"),
    "leaky_relu": Operation(
        "max(a, 0) + b × min(a, 0)", (), "LeakyRelu", "nn.functional.leaky_relu({0}, {1})"
    ),
    # The arithmetic is one neuron's part: whoever computes a group divides by the group's total.
    "softmax": Operation(
        "exp(a)",
        ("softmax(a) × (1 − softmax(a))",),
        "Softmax",
        "torch.softmax({0}, dim=1)",
        "(powers := np.exp({0} - {0}.max(axis=1, keepdims=True))) / powers.sum(axis=1, keepdims=True)",
    ),
}
