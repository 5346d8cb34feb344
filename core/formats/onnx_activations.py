"""Well-known activations that are not built in: their usual names, their formulas and ONNX's operators."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class KnownActivation(NamedTuple):
    formula: str
    operator: str = ""
    attributes: Mapping[str, Any] = {}


KNOWN_ACTIVATIONS = {
    "mish": KnownActivation("s × tanh(ln(1 + exp(s)))", "Mish"),
    "softsign": KnownActivation("s / (1 + abs(s))", "Softsign"),
    "selu": KnownActivation("1.050701 × (max(0, s) + 1.6732632 × (exp(min(0, s)) − 1))", "Selu"),
    "relu6": KnownActivation("min(max(s, 0), 6)"),
    "hard_tanh": KnownActivation("min(max(s, −1), 1)"),
    "hard_sigmoid": KnownActivation("min(max(s / 6 + 0.5, 0), 1)", "HardSigmoid", {"alpha": 1 / 6}),
    "hard_swish": KnownActivation("s × min(max(s / 6 + 0.5, 0), 1)", "HardSwish"),
    "tanh_gelu": KnownActivation(
        "0.5 × s × (1 + tanh(0.79788456 × (s + 0.044715 × s³)))", "Gelu", {"approximate": "tanh"}
    ),
    "tanh_shrink": KnownActivation("s − tanh(s)"),
    "soft_shrink": KnownActivation("max(0, s − 0.5) + min(0, s + 0.5)", "Shrink", {"bias": 0.5}),
    "log_sigmoid": KnownActivation("−ln(1 + exp(−s))"),
    "exponential": KnownActivation("exp(s)"),
}
