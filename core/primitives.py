"""The operations that formulas are written in.

Each works on NumPy arrays, and on the stand-ins that turn a formula into the training kernel's code.
"""

from typing import Any

import numpy as np


def where(condition: Any, then: Any, otherwise: Any) -> Any:
    return np.where(condition, then, otherwise)


def maximum(a: Any, b: Any) -> Any:
    return np.maximum(a, b)


def minimum(a: Any, b: Any) -> Any:
    return np.minimum(a, b)


def exp(x: Any) -> Any:
    return np.exp(x)


def expm1(x: Any) -> Any:
    return np.expm1(x)


def log1p(x: Any) -> Any:
    return np.log1p(x)


def tanh(x: Any) -> Any:
    return np.tanh(x)


def sin(x: Any) -> Any:
    return np.sin(x)


def cos(x: Any) -> Any:
    return np.cos(x)


def erf(x: Any) -> Any:
    from scipy.special import erf

    return erf(x)


def sqrt(x: Any) -> Any:
    return np.sqrt(x)


def log(x: Any) -> Any:
    return np.log(x)


def sign(x: Any) -> Any:
    return 1.0 * (x > 0) - 1.0 * (x < 0)
