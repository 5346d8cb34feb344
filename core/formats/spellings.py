"""How each activation is written in NumPy, PyTorch, ONNX and LaTeX."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Spelling(NamedTuple):
    numpy: str
    """A function's name, or else the body of a function of `s` and `slope`. Its last line is the result."""
    torch: str
    """As for NumPy."""
    onnx: Callable[[Any, str, float], str]
    """(op, s, slope) → the result's name, where `op(operator, *operands, **attributes)` adds a node."""
    latex: str
    """The function's symbol."""
    definition: str = ""
    """What the symbol stands for, in `s`, unless every reader knows."""


def _one(operator: str) -> Callable[[Any, str, float], str]:
    return lambda op, s, _: op(operator, s)


def _jump(comparison: str, low: float) -> Callable[[Any, str, float], str]:
    return lambda op, s, _: op("Where", op(comparison, s, 0.0), 1.0, low)


SPELLINGS = {
    "step": Spelling(
        "np.heaviside(s, 1.0)",
        "(s >= 0).to(s.dtype)",
        _jump("GreaterOrEqual", 0.0),
        r"\operatorname{step}",
        r"1 \text{ if } s \geq 0 \text{, else } 0",
    ),
    "step_strict": Spelling(
        "np.heaviside(s, 0.0)",
        "(s > 0).to(s.dtype)",
        _jump("Greater", 0.0),
        r"\operatorname{step}_{>}",
        r"1 \text{ if } s > 0 \text{, else } 0",
    ),
    "sign": Spelling(
        "2 * np.heaviside(s, 1.0) - 1",
        "2 * (s >= 0).to(s.dtype) - 1",
        _jump("GreaterOrEqual", -1.0),
        r"\operatorname{sign}",
        r"1 \text{ if } s \geq 0 \text{, else } {-1}",
    ),
    "linear": Spelling("s", "s", lambda op, s, _: s, ""),
    "sigmoid": Spelling(
        "np.exp(-np.logaddexp(0, -s))", "torch.sigmoid", _one("Sigmoid"), r"\sigma", "1 / (1 + e^{-s})"
    ),
    "tanh": Spelling("np.tanh", "torch.tanh", _one("Tanh"), r"\tanh"),
    "relu": Spelling("np.maximum(s, 0)", "torch.relu", _one("Relu"), r"\operatorname{ReLU}", r"\max(0, s)"),
    "leaky_relu": Spelling(
        "np.where(s > 0, s, slope * s)",
        "nn.functional.leaky_relu",
        lambda op, s, slope: op("LeakyRelu", s, alpha=float(slope)),
        r"\operatorname{LReLU}",
        r"s \text{ if } s > 0 \text{, else } a s",
    ),
    "gelu": Spelling(
        "s * np.vectorize(math.erfc, otypes=[float])(-s / math.sqrt(2)) / 2",
        "nn.functional.gelu",
        _one("Gelu"),
        r"\operatorname{GELU}",
        r"s \, \Phi(s)",
    ),
    "elu": Spelling(
        "np.maximum(s, 0) + np.expm1(np.minimum(s, 0))",
        "nn.functional.elu",
        _one("Elu"),
        r"\operatorname{ELU}",
        r"s \text{ if } s > 0 \text{, else } e^s - 1",
    ),
    "silu": Spelling(
        "s * np.exp(-np.logaddexp(0, -s))",
        "nn.functional.silu",
        lambda op, s, _: op("Mul", s, op("Sigmoid", s)),
        r"\operatorname{SiLU}",
        "s / (1 + e^{-s})",
    ),
    "softplus": Spelling(
        "np.logaddexp(0, s)",
        "torch.logaddexp(s, torch.zeros_like(s))",
        _one("Softplus"),
        r"\operatorname{softplus}",
        r"\ln(1 + e^s)",
    ),
    "sine": Spelling("np.sin", "torch.sin", _one("Sin"), r"\sin"),
    "square": Spelling(
        "np.square", "torch.square", lambda op, s, _: op("Mul", s, s), r"\operatorname{sq}", "s^2"
    ),
    "gaussian": Spelling(
        "np.exp(-s * s)",
        "torch.exp(-s * s)",
        lambda op, s, _: op("Exp", op("Neg", op("Mul", s, s))),
        r"\operatorname{gauss}",
        "e^{-s^2}",
    ),
    "softmax": Spelling(
        "shares = np.exp(s - s.max(axis=1, keepdims=True))\nshares / shares.sum(axis=1, keepdims=True)",
        "torch.softmax(s, dim=1)",
        lambda op, s, _: op("Softmax", s, axis=1),
        r"\operatorname{softmax}",
        r"e^s / \textstyle\sum_k e^{s_k} \text{, over the softmax outputs}",
    ),
}
