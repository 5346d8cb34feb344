"""Unrolled networks for tests."""

import numpy as np
from networks import build

from neurodraft.core import Node
from neurodraft.core.network.recurrence.loops import unroll


def looped(network, *pairs, steps=4, last_only=False):
    """Unroll with a loop of weight 1 for each pair of names."""
    loops = [tuple(np.array([network.index(name)]) for name in pair) for pair in pairs]
    return unroll(network, loops, steps, last_only)


def small_cell():
    neurons = [Node("h", "hidden", "tanh", bias=0.1), Node("y", "output", "sigmoid", bias=-0.2)]
    return build(["x", *neurons], [("x", "h", 0.7), ("h", "y", 1.5)])


def parity_by_hand(steps=8):
    """y(t) is the XOR of x(t) and y(t − 1)."""
    neurons = [Node("h", "hidden", "step", bias=-2.0), Node("y", "output", "step", bias=-1.0)]
    cell = build(["x", *neurons], [("x", "h", 1), ("x", "y", 1), ("h", "y", -2)])
    return looped(cell, "yh", "yy", steps=steps)
