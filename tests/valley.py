"""A straight line to fit. Its inputs are far from 0, which makes its loss a narrow valley."""

import numpy as np
from learning import project_for
from networks import build

from neurodraft.core import Node

XS, YS = np.array([1.0, 2, 3, 4, 5]), np.array([3.0, 3.5, 4, 4.5, 5])


def valley():
    """Entry 0 is the weight, and entry 2 the bias."""
    network = build(["x", Node("y", "output", "linear", bias=-2.0)], [("x", "y", 0.0)])
    return project_for(network, XS[:, None], YS[:, None]).with_settings(loss="half_squared")
