"""Every loss, as one formula that gives its value for one output, its derivative and its printed form."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .arithmetic import compute
from .derivatives import derivative
from .parsing import built_in
from .tree import Expression


@dataclass(frozen=True)
class Loss:
    """In its formulas, `y` is an output's value, `s` its sum, and `t` or `m` its target.

    Two losses also need a number `r` from the other outputs of the group: `y_true` is the value of the true
    class, and `Σt` is the total of the targets.
    """

    name: str
    title: str
    text: str
    """The formula, as it is typed."""
    short_title: str = ""
    """Where there is little room, if the title is long."""
    margin: bool = False
    """The target is −1 or +1, and is called m. An output is then on from 0."""
    wrong_classes_only: bool = False
    """It counts only where `t` is 0. The true class's derivative is minus the sum of the others'."""
    text_by_sum: str = ""
    """The same loss from `s`. It is computed instead, since it stays finite where `y` rounds to 0 or 1."""
    derivative_text: str = ""
    """dL/ds, for a loss that is computed from `s`."""

    @property
    def by_sum(self) -> bool:
        """Whether the derivative is dL/ds, and not dL/dy."""
        return bool(self.text_by_sum)

    @property
    def formula(self) -> Expression:
        return built_in(self.text)

    @cached_property
    def derivative_formula(self) -> Expression:
        return built_in(self.derivative_text) if self.by_sum else derivative(self.formula, "y")

    def value(self, y: Any, t: Any, s: Any, r: Any) -> Any:
        return self._compute(built_in(self.text_by_sum or self.text), y, t, s, r)

    def derivative(self, y: Any, t: Any, r: Any) -> Any:
        return self._compute(self.derivative_formula, y, t, None, r)

    def _compute(self, formula: Expression, y: Any, t: Any, s: Any, r: Any) -> Any:
        result = compute(formula, {"y": y, "s": s, "t": t, "m": t, "y_true": r, "Σt": r})
        return (1.0 - t) * result if self.wrong_classes_only else result


_TABLE = (
    Loss("half_squared", "Half squared error", "½ × (y − t)²", "Half squared"),
    Loss("squared", "Squared error", "(y − t)²", "Squared"),
    Loss("absolute", "Absolute error", "abs(y − t)", "Absolute"),
    Loss("huber", "Huber", "if(abs(y − t) ≤ 1, ½ × (y − t)², abs(y − t) − ½)"),
    # This is the form for a sigmoid output.
    Loss(
        "cross_entropy",
        "Cross-entropy",
        "−t × ln(y) − (1 − t) × ln(1 − y)",
        text_by_sum="max(s, 0) − t × s + ln(1 + exp(−abs(s)))",
        derivative_text="y − t",
    ),
    Loss("exponential", "Exponential", "exp(−m × y)", margin=True),
    Loss("logistic", "Logistic", "ln(1 + exp(−m × y))", margin=True),
    Loss("hinge", "Hinge", "max(0, 1 − m × y)", margin=True),
    Loss("multiclass_hinge", "Multiclass hinge", "max(0, y − y_true + 1)", wrong_classes_only=True),
)
LOSSES = {loss.name: loss for loss in _TABLE}
MARGIN_LOSSES = tuple(loss.name for loss in _TABLE if loss.margin)

SOFTMAX_ENTROPY = replace(
    LOSSES["cross_entropy"], text="−t × ln(y)", text_by_sum="−t × s", derivative_text="y × Σt − t"
)
"""Cross-entropy for a softmax output. Here `s` is the sum minus ln Σ exp(s)."""


def form_of(loss: str, activation: str) -> Loss:
    """Choose the form of `loss` for an output with this activation."""
    return SOFTMAX_ENTROPY if loss == "cross_entropy" and activation == "softmax" else LOSSES[loss]
