"""Writing what elementwise operators do to one sum as a formula, for an activation that we lack."""

import math
from typing import Any

import numpy as np

from ...formulas.arithmetic import compute
from ...formulas.parsing import MAX_DEPTH, MAX_LENGTH, built_in
from ...formulas.printing import as_typed
from ...formulas.tree import Expression, apply, fold, joined, number, substitute, variables
from ..onnx_activations import KNOWN_ACTIVATIONS
from .steps import OnnxStep

_JOINING = {"Add": "+", "Sum": "+", "Mul": "*", "Max": "max", "Min": "min", "And": "and", "Or": "or"}
_FUNCTIONS = "Abs", "Atan", "Cos", "Exp", "Floor", "Sigmoid", "Sign", "Sin", "Sqrt", "Tan", "Tanh"
FORMULAS = {
    **{name: f"{name.lower()}(a)" for name in _FUNCTIONS},
    "Sub": "a − b",
    "Div": "a / b",
    "Pow": "a^b",
    "Neg": "−a",
    "Reciprocal": "1 / a",
    "Cast": "a",
    "Log": "ln(a)",
    "Ceil": "−floor(−a)",
    "Erf": "2 × Φ(a × √2) − 1",
    "Sinh": "(exp(a) − exp(−a)) / 2",
    "Cosh": "(exp(a) + exp(−a)) / 2",
    "Asinh": "sign(a) × ln(abs(a) + √(a² + 1))",
    "Greater": "a > b",
    "GreaterOrEqual": "a >= b",
    "Less": "a < b",
    "LessOrEqual": "a <= b",
    "Equal": "a = b",
    "Not": "not a",
    "Where": "if(a, b, c)",
    "Relu": "max(0, a)",
    "LeakyRelu": "max(0, a) + alpha × min(0, a)",
    "PRelu": "max(0, a) + b × min(0, a)",
    "ThresholdedRelu": "if(a > alpha, a, 0)",
    "Shrink": "if(a < −lambd, a + bias, if(a > lambd, a − bias, 0))",
    "Elu": "max(0, a) + alpha × (exp(min(0, a)) − 1)",
    "Selu": "gamma × (max(0, a) + alpha × (exp(min(0, a)) − 1))",
    "Celu": "max(0, a) + alpha × (exp(min(0, a) / alpha) − 1)",
    "Gelu": "a × Φ(a)",
    "Swish": "a × sigmoid(alpha × a)",
    "Softplus": "ln(1 + exp(a))",
    "Softsign": "a / (1 + abs(a))",
    "Mish": "a × tanh(ln(1 + exp(a)))",
    "HardSigmoid": "min(max(alpha × a + beta, 0), 1)",
    "HardSwish": "a × min(max(a / 6 + 0.5, 0), 1)",
}
"""`a`, `b` and `c` are an operator's operands, and any other name is one of its attributes."""
_USUAL = {
    "LeakyRelu": {"alpha": 0.01},
    "Selu": {"alpha": 1.6732632, "gamma": 1.050701},
    "HardSigmoid": {"alpha": 0.2, "beta": 0.5},
    "Shrink": {"bias": 0, "lambd": 0.5},
}
"""The attributes whose default is not 1."""
NO_BOUND = 1e30


def typed_number(value: Any) -> Expression:
    """Take a number that float32 has rounded as the short decimal that was typed."""
    return number(float(str(np.float32(value))) if np.float32(value) == value else float(value))


def formula_of(step: OnnxStep, operands: list[Expression | None]) -> Expression | None:
    """Apply the step's operator to formulas. Returns None for one that a user could not type."""
    given = [operand for operand in operands if operand is not None]
    if step.op == "Clip":
        tree = _clipped(step, given[0], [*operands[1:], None, None])
    elif any(not math.isfinite(operand.value or 0) for operand in given):
        return None
    elif step.op in _JOINING:
        tree = joined(_JOINING[step.op], given)
    elif step.attributes.get("approximate") == b"tanh":
        tree = substitute(built_in(KNOWN_ACTIVATIONS["tanh_gelu"].formula), {"s": given[0]})
    elif step.op in FORMULAS:
        tree = built_in(FORMULAS[step.op])
        settings = _USUAL.get(step.op, {}) | step.attributes
        values = {name: typed_number(settings.get(name, 1)) for name in variables(tree)}
        tree = substitute(tree, values | dict(zip("abc", given, strict=False)))
    else:
        return None
    depth = fold(tree, lambda _, below: 1 + max(below, default=0))
    return tree if depth < MAX_DEPTH // 2 and len(as_typed(tree)) <= MAX_LENGTH else None


def _clipped(step: OnnxStep, tree: Expression, bounds: list[Expression | None]) -> Expression:
    for operation, name, bound in zip(("max", "min"), ("min", "max"), bounds, strict=False):
        bound = bound or typed_number(step.attributes.get(name, NO_BOUND))
        tree = apply(operation, tree, bound) if abs(bound.value or 0) < NO_BOUND / 2 else tree
    return tree


def named(tree: Expression, sums: np.ndarray) -> tuple[str, str]:
    """Give a formula's name and text: the usual ones, if it agrees at `sums` with a well-known activation."""
    values = compute(tree, {"s": sums})
    judged = np.isfinite(values)
    for name, (text, _, _) in KNOWN_ACTIVATIONS.items():
        usual = compute(built_in(text), {"s": sums})
        if judged.mean() > 0.7 and np.allclose(usual[judged], values[judged], rtol=2e-6, atol=2e-7):
            return name, text
    return "imported", as_typed(tree)
