"""The operations that formulas are written in.

Each works on NumPy arrays here. The training kernel gives each a scalar twin, so a formula is written once.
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
