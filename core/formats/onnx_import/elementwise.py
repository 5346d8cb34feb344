"""Operators that work cell by cell, each as neurons and sums."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from . import curves
from .linear_tensor import Sums, Tensor, flattened
from .neurons import Neurons
from .steps import FLOAT_TYPES, OnnxStep

Rule = Callable[..., Sums | None]
"""(neurons, attributes, *operands) → the result, or None. An operand is `Sums` or a flat array."""

_NO_BOUND = 1e30


def _varies(operand: Any) -> bool:
    return isinstance(operand, Sums)


def _activation(name: str) -> Rule:
    return lambda neurons, _, sums: neurons.add(name, sums)


def _multiply(neurons: Neurons, _: Any, a: Any, b: Any) -> Sums:
    return neurons.multiply([a, b]) if _varies(a) and _varies(b) else a * b


def _power(neurons: Neurons, _: Any, base: Any, exponent: Any) -> Sums | None:
    if _varies(exponent) or (exponent != exponent[0]).any() or exponent[0] not in (1, 2, 3):
        return None
    if exponent[0] == 1:
        return base
    square = neurons.add("square", base)
    return square if exponent[0] == 2 else neurons.multiply([base, square])


def _larger(neurons: Neurons, a: Any, b: Any) -> Any:
    if not _varies(a):
        return _larger(neurons, b, a) if _varies(b) else np.maximum(a, b)
    if not _varies(b) and not np.any(b):
        return neurons.add("relu", a)
    return neurons.add("relu", a - b) + b


def _clip(neurons: Neurons, attributes: Any, sums: Sums, low: Any = None, high: Any = None) -> Sums | None:
    low = attributes.get("min", -math.inf) if low is None else low
    high = attributes.get("max", math.inf) if high is None else high
    if _varies(low) or _varies(high):
        return None
    raised = sums if np.all(low < -_NO_BOUND) else _larger(neurons, sums, low)
    return raised if np.all(high > _NO_BOUND) else raised - neurons.add("relu", sums - high)


def _hard_sigmoid(neurons: Neurons, attributes: Any, sums: Sums) -> Any:
    return _clip(neurons, {}, sums * attributes.get("alpha", 0.2) + attributes.get("beta", 0.5), 0.0, 1.0)


def _elu(neurons: Neurons, sums: Sums, alpha: float) -> Sums:
    values = neurons.add("elu", sums)
    return values if alpha == 1 else values * alpha + neurons.add("relu", sums) * (1 - alpha)


def _gelu(neurons: Neurons, attributes: Any, sums: Sums) -> Sums:
    if attributes.get("approximate") != b"tanh":
        return neurons.add("gelu", sums)
    sums = neurons.add("linear", sums)
    cube = neurons.multiply([sums, neurons.add("square", sums)])
    # (1 + tanh u) / 2 is sigmoid(2u).
    return neurons.multiply([sums, neurons.add("sigmoid", (sums + cube * 0.044715) * math.sqrt(8 / math.pi))])


def _where(neurons: Neurons, _: Any, condition: Any, then: Any, otherwise: Any) -> Sums:
    if _varies(condition):
        return _multiply(neurons, _, condition, then - otherwise) + otherwise
    both = Sums.stacked([each if _varies(each) else Sums.constant(each) for each in (then, otherwise)])
    return both[np.arange(len(condition)) + np.where(condition, 0, len(condition))]


_DIRECT: dict[str, Rule] = {
    "Relu": _activation("relu"),
    "Sigmoid": _activation("sigmoid"),
    "Tanh": _activation("tanh"),
    "Softplus": _activation("softplus"),
    "Sin": _activation("sine"),
    "Cos": lambda n, _, s: n.add("sine", s + math.pi / 2),
    "Gelu": _gelu,
    "LeakyRelu": lambda n, at, s: n.add("leaky_relu", s, at.get("alpha", 0.01)),
    "PRelu": lambda n, _, s, slopes: None if _varies(slopes) else n.add("leaky_relu", s, slopes),
    "Elu": lambda n, at, s: _elu(n, s, at.get("alpha", 1.0)),
    "Selu": lambda n, at, s: _elu(n, s, at.get("alpha", 1.67326319)) * at.get("gamma", 1.05070102),
    "Celu": lambda n, at, s: n.add("elu", s * (1 / at.get("alpha", 1.0))) * at.get("alpha", 1.0),
    "Swish": lambda n, at, s: n.add("silu", s * at.get("alpha", 1.0)) * (1 / at.get("alpha", 1.0)),
    "Mish": lambda n, _, s: n.multiply([s, n.add("tanh", n.add("softplus", s))]),
    "HardSigmoid": _hard_sigmoid,
    "HardSwish": lambda n, _, s: n.multiply([s, _hard_sigmoid(n, {"alpha": 1 / 6}, s)]),
    "Abs": lambda n, _, s: n.add("leaky_relu", s, -1.0),
    "Sign": lambda n, _, s: n.add("step", s) + n.add("step_strict", s) - 1.0,
}
"""Activations in their own right, in which there is nothing to recognise."""

_LOGIC: dict[str, Rule] = {
    "Greater": lambda n, _, a, b: n.add("step_strict", a - b),
    "GreaterOrEqual": lambda n, _, a, b: n.add("step", a - b),
    "Less": lambda n, _, a, b: n.add("step_strict", b - a),
    "LessOrEqual": lambda n, _, a, b: n.add("step", b - a),
    "Not": lambda n, _, a: 1.0 - a,
    "And": lambda n, _, a, b: n.add("step", a + b - 1.5),
    "Or": lambda n, _, a, b: n.add("step", a + b - 0.5),
    "Equal": lambda *_: None,
}

_LINEAR: dict[str, Rule] = {
    "Add": lambda n, _, a, b: a + b,
    "Sub": lambda n, _, a, b: a - b,
    "Neg": lambda n, _, a: -a,
    "Sum": lambda n, _, *parts: reduce(lambda a, b: a + b, parts),
    "Mean": lambda n, _, *parts: reduce(lambda a, b: a + b, parts) * (1 / len(parts)),
    "Cast": lambda n, _, a: a,
}

ELEMENTWISE: dict[str, Rule] = {
    **_DIRECT,
    **_LOGIC,
    **_LINEAR,
    "Mul": _multiply,
    "Div": lambda n, _, a, b: None if _varies(b) else a * (1 / b),
    "Pow": _power,
    "Max": lambda n, _, *parts: reduce(lambda a, b: _larger(n, a, b), parts),
    "Min": lambda n, _, *parts: -reduce(lambda a, b: _larger(n, a, b), [-part for part in parts]),
    "Clip": _clip,
    "Where": _where,
    # No neuron computes these, but they may be part of an activation.
    **dict.fromkeys(("Exp", "Log", "Erf", "Sqrt", "Reciprocal"), lambda *_: None),
}


def elementwise(step: OnnxStep, operands: list[Any], neurons: Neurons) -> Tensor:
    shape = np.broadcast_shapes(*(operand.shape for operand in operands if operand is not None))
    varying = [operand for operand in operands if isinstance(operand, Tensor)]
    if step.op == "Cast" and step.attributes["to"] not in FLOAT_TYPES and not varying[0].boolean:
        raise step.refusal("which rounds to whole numbers here. No neuron does that")
    drawn = curves.follow(step, operands, shape)
    stuck = [tensor.content for tensor in varying if isinstance(tensor.content, OnnxStep)]
    scales = step.op == "Mul" or (step.op == "Div" and operands[0] is varying[0])
    linear = not stuck and len(varying) == 1 and (step.op in _LINEAR or scales)

    terms = None
    if step.op not in _LOGIC and not linear and (stuck or step.op not in _DIRECT):
        # A residual sum stays a sum, unless it is exactly an activation.
        terms = curves.recognise(drawn, neurons, rescaled=bool(stuck) or step.op not in _LINEAR)
    if terms is None and not stuck:
        terms = ELEMENTWISE[step.op](
            neurons, step.attributes, *(flattened(operand, shape) for operand in operands)
        )
    content = (stuck[0] if stuck else step) if terms is None else terms
    result = Tensor(shape, content, linear and varying[0].layer, step.op in _LOGIC, drawn)
    if linear:
        curves.note_rescaling(result)
    return result
