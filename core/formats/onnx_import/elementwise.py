"""Operators that work cell by cell, each as neurons and sums."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from . import curves
from .formulas import FORMULAS, NO_BOUND
from .linear_tensor import Sums, Tensor, flattened
from .neurons import Neurons
from .steps import FLOAT_TYPES, OnnxStep

Rule = Callable[..., Sums | None]
"""(neurons, attributes, *operands) → the result, or None. An operand is `Sums` or a flat array."""


def _varies(operand: Any) -> bool:
    return isinstance(operand, Sums)


def _activation(name: str) -> Rule:
    return lambda neurons, _, sums: neurons.add(name, sums)


def _multiply(neurons: Neurons, _: Any, a: Any, b: Any) -> Sums:
    return neurons.multiply([a, b]) if _varies(a) and _varies(b) else a * b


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
    raised = sums if np.all(low < -NO_BOUND) else _larger(neurons, sums, low)
    return raised if np.all(high > NO_BOUND) else raised - neurons.add("relu", sums - high)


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
    "LeakyRelu": lambda n, at, s: n.add("leaky_relu", s, at.get("alpha", 0.01)),
    "PRelu": lambda n, _, s, slopes: None if _varies(slopes) else n.add("leaky_relu", s, slopes),
    "Abs": lambda n, _, s: n.add("leaky_relu", s, -1.0),
}
"""Built-in activations, in which there is nothing to recognise."""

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
    **dict.fromkeys(FORMULAS, lambda *_: None),
    **_DIRECT,
    **_LOGIC,
    **_LINEAR,
    "Mul": _multiply,
    "Div": lambda n, _, a, b: None if _varies(b) else a * (1 / b),
    "Max": lambda n, _, *parts: reduce(lambda a, b: _larger(n, a, b), parts),
    "Min": lambda n, _, *parts: -reduce(lambda a, b: _larger(n, a, b), [-part for part in parts]),
    "Clip": _clip,
    "Where": _where,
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
        is_sum = not stuck and step.op in _LINEAR
        terms = curves.recognise(drawn, neurons, rescaled=not is_sum)
        if terms is None and (not is_sum or any(base.layer for base in drawn)):
            terms = curves.as_formula(drawn, neurons)
    if terms is None and not stuck:
        terms = ELEMENTWISE[step.op](
            neurons, step.attributes, *(flattened(operand, shape) for operand in operands)
        )
    content = (stuck[0] if stuck else step) if terms is None else terms
    result = Tensor(shape, content, linear and varying[0].layer, step.op in _LOGIC, drawn)
    if linear:
        curves.note_rescaling(result)
    return result
