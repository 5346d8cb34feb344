"""Following elementwise operators as a curve over one sum, which is an activation: ours, or a formula."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...formulas.activations import ACTIVATIONS, DEFAULT_SLOPE, Activation
from ...formulas.tree import Expression, variable
from .formulas import formula_of, named, typed_number
from .linear_tensor import Curve, Sums, Tensor
from .neurons import Neurons
from .steps import OnnxStep

_HALF = np.concatenate([np.geomspace(1e-6, 1e9, 61), np.linspace(0.05, 12, 120)])
GRID = np.concatenate([[0, 2, -1], _HALF, -_HALF])
"""Where curves are sampled. It reaches far, so that a ReLU with a high cap is not taken for a ReLU."""
_TOLERANCE = 2e-6
_OVERFLOW = 30
"""Beyond this, a spelling such as ln(1 + exp(s)) may overflow where the activation does not."""
_REMEMBERED = 12


def follow(step: OnnxStep, operands: list[Any], shape: tuple[int, ...]) -> dict[Tensor, Curve]:
    """Sample an elementwise step's result, as a curve over each tensor that all its operands come from."""
    varying = [[*operand.curves, operand] for operand in operands if isinstance(operand, Tensor)]
    constants = [operand for operand in operands if isinstance(operand, np.ndarray)]
    if any((constant != constant.flat[0]).any() for constant in constants):
        return {}

    def samples(operand: Any, base: Tensor) -> Any:
        if not isinstance(operand, Tensor):
            return operand if operand is None else np.asarray(operand.flat[0])
        if operand is not base:
            return operand.curves[base].samples
        return GRID > 0 if base.boolean else GRID

    def formula(base: Tensor) -> Expression | None:
        trees = []
        for operand in operands:
            if not isinstance(operand, Tensor):
                trees.append(None if operand is None else typed_number(operand.flat[0]))
            elif tree := variable("s") if operand is base else operand.curves[base].formula:
                trees.append(tree)
            else:
                return None
        return formula_of(step, trees)

    bases = [
        base
        for base in varying[0]
        if base.shape == shape and isinstance(base.content, Sums) and not base.boolean
        if all(base in curves for curves in varying)
    ]
    return {
        base: Curve(step.run([samples(each, base) for each in operands])[0], formula(base))
        for base in bases[-_REMEMBERED:]
    }


def as_formula(curves: dict[Tensor, Curve], neurons: Neurons) -> Sums | None:
    """Make neurons with an activation of their own: from the last layer's sums, or else the longest curve."""
    formulas = {base: curve.formula for base, curve in curves.items() if curve.formula}
    if not formulas:
        return None
    base = next((base for base in reversed(formulas) if base.layer), next(iter(formulas)))
    name, text = named(formulas[base], GRID)
    return neurons.add(name, base.terms, formula=text)


def note_rescaling(tensor: Tensor) -> None:
    """Remember that `tensor` is linear in earlier ones, since an activation may take it as its sum."""
    for base, curve in tensor.curves.items():
        if len(base.rescalings) < _REMEMBERED and _fit(ACTIVATIONS["linear"], GRID, curve.samples):
            base.rescalings.append(tensor)


def recognise(curves: dict[Tensor, Curve], neurons: Neurons, rescaled: bool) -> Sums | None:
    """Make neurons that draw one of `curves`. With `rescaled`, a × activation + b will do."""
    found = []
    for base, curve in curves.items():
        for sums in (base, *base.rescalings):
            samples = GRID if sums is base else sums.curves[base].samples
            for activation in ACTIVATIONS.values():
                # Only the grid itself is sure to hold the point where a jump is.
                if activation.name == "softmax" or (activation.jumps and sums is not base):
                    continue
                if fit := _fit(activation, samples, curve.samples):
                    found.append((activation.name, sums, *fit))
    plain = [match for match in found if match[2:4] == (1, 0)]
    for name, sums, gain, shift, slope in plain or (found if rescaled else []):
        values = (sums.terms if name == "linear" else neurons.add(name, sums.terms, slope)) * gain
        return values + shift if shift else values
    return None


def _fit(activation: Activation, sums: Floats, curve: Any) -> tuple[float, float, float] | None:
    """Find the gain, shift and slope with which `activation` of `sums` is `curve`, if there are any."""
    curve, slope = curve.astype(float), DEFAULT_SLOPE
    if activation.has_slope and activation.piecewise_linear:
        low, high = sums[1:3].argmin() + 1, sums[1:3].argmax() + 1
        slope = (curve[low] - curve[0]) / sums[low] / ((curve[high] - curve[0]) / sums[high])
    values = activation.value(sums, slope)
    gain = (curve[1] - curve[2]) / (values[1] - values[2])
    shift = curve[0] - gain * values[0]
    judged = np.isfinite(curve) | (abs(sums) < _OVERFLOW)
    for a, b in ((np.round(gain, 5), np.round(shift, 5)), (gain, shift)):
        close = abs(a * values + b - curve) <= _TOLERANCE * abs(a) * (1 + abs(values))
        if a and np.isfinite(a) and close[judged].all():
            return float(a), float(b), float(slope)
    return None
