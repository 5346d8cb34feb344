"""The operations that the tape of a forward pass is made of, as formulas over rows of the kernel's memory.

A row holds one quantity, such as a neuron's sum, for each data row of the tile in hand. An operation is
called with `k`, the number in its cell, and with its rows. It returns new contents for the first of them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...activations import ACTIVATIONS, Activation
from ...primitives import exp, maximum
from ..ties import settle

LANES = 4
TILE = 48
"""The most data rows in hand at once. A larger batch adds up its gradient over several tiles."""
OPERANDS = 5


class Operation(NamedTuple):
    formula: Callable[..., tuple[Any, ...]]
    totals: int = 0
    """This many last results are not stored, but summed into the cell's gradient and then its first state."""
    each: bool = False
    """Over several rows, each row has a cell of its own."""


def _activation(activation: Activation) -> Operation:
    return Operation(lambda k, y, s: (activation.value(s, k),))


# `s` is a sum, `y` a value, and `z` the summed sizes of a sum's terms.
FORWARD: dict[str, Operation] = {
    "fill": Operation(lambda k, s: (k,), each=True),
    "fill size": Operation(lambda k, z: (abs(k),), each=True),
    "set": Operation(lambda k, s: (k,)),
    "add": Operation(lambda k, s, y: (s + k * y,)),
    "add sized": Operation(lambda k, s, z, y: (s + k * y, z + abs(k * y))),
    "times": Operation(lambda k, product, before, y: (before * (k * y),)),
    "settle": Operation(lambda k, s, z: (settle(s, z),)),
    "largest": Operation(lambda k, top, s: (maximum(s, top),)),
    "share out": Operation(lambda k, y, total, s, top: (exp(s - top), total + exp(s - top))),
    "divide": Operation(lambda k, y, total: (y / total,)),
} | {name: _activation(entry) for name, entry in ACTIVATIONS.items()}
PLAY = "play"
"""Among the names of routines, the loop that plays a tape."""
