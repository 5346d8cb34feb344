"""Every optimizer, as the formulas of its step for one parameter. They are both computed and printed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .arithmetic import compute
from .parsing import built_in
from .tree import Expression, apply, rewrite, variables


@dataclass(frozen=True)
class Optimizer:
    """In its formulas, `w` is a parameter, `g` its gradient and `n` the number of this update, from 1.

    `g` already holds the L1 term. `l1` is that term's strength, which is 0 for a bias.
    """

    name: str
    title: str
    state: tuple[str, ...]
    """The names of up to two numbers that it keeps for each parameter. They start at 0."""
    texts: tuple[str, ...]
    """The step, as assignments that are made in order."""
    rate: float
    """A rate that suits a small network on scaled data."""
    fixed_rate: bool = False
    """That rate suits a network of any size."""
    short_title: str = ""
    """Where there is little room, if the title is long."""

    @cached_property
    def formulas(self) -> dict[str, Expression]:
        """Each name that the step assigns, and its formula."""
        return {name: built_in(formula) for name, formula in (text.split(" ← ") for text in self.texts)}

    @cached_property
    def has_momentum(self) -> bool:
        return any("momentum" in variables(formula) for formula in self.formulas.values())

    @cached_property
    def _quick_formulas(self) -> dict[str, Expression]:
        return {name: rewrite(formula, _quicker) for name, formula in self.formulas.items()}

    def work(
        self, w: Any, g: Any, a: Any, b: Any, rate: Any, momentum: Any, n: Any, l1: Any = 0.0
    ) -> dict[str, Any]:
        """Make one step from the state `a` and `b`, and return the new value of every name in it."""
        values = {"w": w, "g": g, "rate": rate, "momentum": momentum, "n": n, "l1": l1}
        values.update(zip(self.state, (a, b), strict=False))
        for name, formula in self._quick_formulas.items():
            values[name] = compute(formula, values)
        return values

    def step(
        self, w: Any, g: Any, a: Any, b: Any, rate: Any, momentum: Any, n: Any, l1: Any = 0.0
    ) -> tuple[Any, ...]:
        """Make one step, and return the new `w`, `a` and `b`. Unused state comes back as it was given."""
        values = self.work(w, g, a, b, rate, momentum, n, l1)
        return values["w"], *(values[name] for name in self.state), *(a, b)[len(self.state) :]


def _quicker(part: Expression) -> Expression:
    """Rewrite the parts that depend only on `n`, so that compiled code works them out once per update."""
    if part.operation in ("^", "/") and variables(part.operands[1]) == {"n"}:
        left, right = part.operands
        if part.operation == "^":
            return apply("exp", apply("*", right, apply("ln", left)))
        if variables(left) - {"n"}:
            return apply("*", left, apply("/", 1, right))
    return part


def penalized(g: Any, w: Any, l1: Any, l2: Any) -> Any:
    """Add the L1 and L2 terms to a weight's gradient. Biases and edges from bias nodes take neither."""
    return compute(built_in("g + l2 × w + l1 × sign(w)"), {"g": g, "w": w, "l1": l1, "l2": l2})


_MOMENTS = ("m ← 0.9 × m + 0.1 × g", "v ← 0.999 × v + 0.001 × g²")
_TABLE = (
    Optimizer("sgd", "SGD", ("v",), ("v ← momentum × v + g", "w ← w − rate × v"), 0.1),
    Optimizer("adagrad", "AdaGrad", ("G",), ("G ← G + g²", "w ← w − rate × g / (√G + 1e-10)"), 0.1),
    Optimizer(
        "adadelta",
        "AdaDelta",
        ("v", "u"),
        (
            "v ← 0.9 × v + 0.1 × g²",
            "d ← √((u + 1e-6) / (v + 1e-6)) × g",
            "u ← 0.9 × u + 0.1 × d²",
            "w ← w − rate × d",
        ),
        1.0,
        fixed_rate=True,
    ),
    Optimizer(
        "rmsprop", "RMSProp", ("v",), ("v ← 0.99 × v + 0.01 × g²", "w ← w − rate × g / (√v + 1e-8)"), 0.005
    ),
    Optimizer(
        "adam",
        "Adam",
        ("m", "v"),
        (*_MOMENTS, "w ← w − rate × m / (1 − 0.9^n) / (√(v / (1 − 0.999^n)) + 1e-8)"),
        0.01,
    ),
    Optimizer(
        "radam",
        "RAdam",
        ("m", "v"),
        (
            *_MOMENTS,
            "ρ ← 1999 − 2 × n × 0.999^n / (1 − 0.999^n)",
            "r ← if(ρ > 5, √((ρ − 4) × (ρ − 2) × 1999 / (1995 × 1997 × ρ)), 0)",
            "w ← w − rate × m / (1 − 0.9^n) × if(ρ > 5, r × √(1 − 0.999^n) / (√v + 1e-8), 1)",
        ),
        0.02,
    ),
    # TensorFlow Playground's rule. `u` is the weight after plain SGD, and `v` is that without the L1 term.
    Optimizer(
        "sgd_pruning",
        "SGD that prunes",
        ("cut",),
        (
            "u ← w − rate × g",
            "v ← u + rate × l1 × sign(w)",
            "cut ← if(u × v < 0, 1, cut)",
            "w ← if(cut > 0, 0, u)",
        ),
        0.1,
    ),
    # Here `g` is (y − t) × source. For the tie rule, a batch passes the summed sizes of its terms in `size`.
    Optimizer(
        "perceptron",
        "Perceptron rule",
        ("size",),
        ("w ← settle(w − rate × g, abs(w) + rate × max(size, abs(g)))", "size ← 0 × size"),
        0.1,
        fixed_rate=True,
        short_title="Perceptron",
    ),
)
OPTIMIZERS = {optimizer.name: optimizer for optimizer in _TABLE}
