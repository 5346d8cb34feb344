"""Every activation, as one formula that gives its value, its derivative, its printed form and its exports."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from .arithmetic import compute, stable_form
from .derivatives import derivative
from .parsing import built_in
from .tree import Expression, number, rewrite, substitute, variable, variables

DEFAULT_SLOPE = 0.01


@dataclass(frozen=True)
class Activation:
    """In its formulas, `s` is the neuron's sum, `y` its value and `slope` its setting of that name."""

    name: str
    title: str
    text: str
    """The formula, as it is typed."""
    low: float = -math.inf
    high: float = math.inf
    monotonic: bool = True
    """It never falls as the sum rises."""
    jumps: bool = False
    """It is a threshold: `low` on one side of s = 0, and 1 on the other."""
    piecewise_linear: bool = False
    """It is a straight line on each side of s = 0."""
    rectifies: bool = False
    """Like ReLU, it passes large sums and damps negative ones, so it starts from larger weights."""
    latex: str = ""
    """Its symbol, if that is not its title."""
    derivative_text: str = ""
    """A shorter formula than the one that differentiating gives."""

    is_own = False
    """Whether a user has typed it."""

    @cached_property
    def formula(self) -> Expression:
        return built_in(self.text)

    @cached_property
    def derivative_formula(self) -> Expression:
        """dy/ds, written with `y` wherever the value itself occurs in it."""
        if self.derivative_text:
            return built_in(self.derivative_text)
        whole = stable_form(self.formula)
        return rewrite(
            derivative(self.formula, "s"),
            lambda part: variable("y") if part is whole and part.operands else part,
        )

    @cached_property
    def has_slope(self) -> bool:
        return "slope" in variables(self.formula)

    @cached_property
    def has_ties(self) -> bool:
        """Whether it can jump, at any sum, so that a network with it obeys the tie rule."""
        return self.jumps

    @cached_property
    def can_be_undefined(self) -> bool:
        """Whether it may have no finite value for a finite sum."""
        return False

    @property
    def is_flat(self) -> bool:
        """Whether its derivative is 0 everywhere, so that no gradient passes through it."""
        return self.derivative_formula.value == 0

    @property
    def proven_range(self) -> tuple[float, float]:
        """Bounds that a proof can rest on. Those of a user's activation are only estimated from samples."""
        return (-math.inf, math.inf) if self.is_own else (self.low, self.high)

    def arithmetic(self, tree: Expression) -> Expression:
        """Give the tree to compute and to export for one of its printed formulas."""
        return tree

    def with_slope(self, slope: float) -> Expression:
        """Give the formula for one neuron, with `s` as its only variable."""
        return substitute(self.arithmetic(self.formula), {"slope": number(slope)})

    def value(self, s: Any, slope: Any) -> Any:
        return _shaped(compute(self.arithmetic(self.formula), {"s": s, "slope": slope}), s)

    def derivative(self, s: Any, y: Any, slope: Any) -> Any:
        return _shaped(compute(self.arithmetic(self.derivative_formula), {"s": s, "y": y, "slope": slope}), s)


def _shaped(result: Any, s: Any) -> Any:
    """Repeat a constant result for each sum."""
    return np.full(s.shape, result) if isinstance(s, np.ndarray) and isinstance(result, float) else result


def _jump(name: str, title: str, text: str, low: float, latex: str = "") -> Activation:
    return Activation(name, title, text, low, 1, jumps=True, piecewise_linear=True, latex=latex)


_TABLE = (
    _jump("step", "Step", "if(s ≥ 0, 1, 0)", 0),
    _jump("step_strict", "Strict step", "if(s > 0, 1, 0)", 0, r"\operatorname{step}_{>}"),
    _jump("sign", "Sign", "if(s ≥ 0, 1, −1)", -1),
    Activation("linear", "Linear", "s", piecewise_linear=True),
    Activation("sigmoid", "Sigmoid", "1 / (1 + exp(−s))", 0, 1, latex=r"\sigma"),
    Activation("tanh", "Tanh", "tanh(s)", -1, 1, latex=r"\tanh"),
    Activation("relu", "ReLU", "max(0, s)", 0, piecewise_linear=True, rectifies=True),
    Activation(
        "leaky_relu",
        "Leaky ReLU",
        "if(s > 0, s, slope × s)",
        piecewise_linear=True,
        rectifies=True,
        latex=r"\operatorname{LReLU}",
    ),
    Activation("gelu", "GELU", "s × Φ(s)", -0.17, monotonic=False, rectifies=True),
    Activation(
        "elu", "ELU", "if(s > 0, s, exp(s) − 1)", -1, rectifies=True, derivative_text="if(s > 0, 1, y + 1)"
    ),
    Activation(
        "silu",
        "SiLU",
        "s × sigmoid(s)",
        -0.2785,
        monotonic=False,
        rectifies=True,
        derivative_text="y + (1 − y) × sigmoid(s)",
    ),
    Activation("softplus", "Softplus", "ln(1 + exp(s))", 0, rectifies=True),
    Activation("sine", "Sine", "sin(s)", -1, 1, monotonic=False, latex=r"\sin"),
    Activation("square", "Square", "s²", 0, monotonic=False, latex=r"\operatorname{sq}"),
    Activation("gaussian", "Gaussian", "exp(−s²)", 0, 1, monotonic=False, latex=r"\operatorname{gauss}"),
    # Its derivative is the diagonal of the group's Jacobian.
    Activation("softmax", "Softmax", "softmax(s)", 0, 1),
)
ACTIVATIONS = {activation.name: activation for activation in _TABLE}


def softmax(sums: Floats) -> Floats:
    """Compute the values of a softmax group from its sums, of shape (neurons, ...)."""
    shares = np.exp(sums - sums.max(axis=0))
    return shares / shares.sum(axis=0)
