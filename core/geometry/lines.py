"""The line on which a neuron's sum is zero, in the plane of two nodes that it reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..formulas.activations import Activation
from ..network import Network
from .plane import Box, Plane


def first_layer(network: Network) -> Ints:
    """Find the summing neurons that read only inputs and bias nodes."""
    structure = network.structure
    found = (structure.depths == 1) & structure.is_sum & ~structure.is_passing
    found[structure.softmax] = False  # their boundaries lie where sums are equal, not where one is zero
    found[network.targets[np.isin(network.sources, structure.features)]] = False  # theirs are curves
    return np.flatnonzero(found)


@dataclass(frozen=True, eq=False)
class Slice:
    """Two nodes vary and the others are held, so that a neuron which sums them has a line."""

    axes: Ints
    """The nodes along x and y."""
    held: Floats
    """Per node, its value inside the network. 0 for the axes."""
    level: float = 0.0
    """The sum on the line."""

    @staticmethod
    def through(network: Network, axes: Ints, probe: Floats | None = None, level: float = 0.0) -> "Slice":
        """Make a slice with the other inputs held at `probe`, or else at 0."""
        structure, inputs = network.structure, network.inputs
        held = np.where(structure.is_bias, network.biases, 0.0)
        if probe is not None:
            with np.errstate(all="ignore"):
                held[inputs] = (probe - structure.offsets[inputs]) / structure.scales[inputs]
        held[axes] = 0
        return Slice(axes, held, level)

    @staticmethod
    def of(network: Network, plane: Plane) -> "Slice":
        return Slice.through(network, network.inputs[plane.axes], plane.probe)


def sum_lines(network: Network, plane: Plane | Slice, neurons: Ints) -> Floats:
    """Find each neuron's (a, b, c), such that its sum on the plane, less any `level`, is a·x + b·y + c."""
    structure, cut = network.structure, Slice.of(network, plane) if isinstance(plane, Plane) else plane
    wanted = np.zeros(structure.size, bool)
    wanted[neurons] = True
    edges = np.flatnonzero(wanted[network.targets]) if len(neurons) else neurons
    sources, targets, weights = network.sources[edges], network.targets[edges], network.weights[edges]
    given = np.zeros((3, structure.size))
    given[2] = cut.held
    with np.errstate(all="ignore"):
        for axis, index in enumerate(cut.axes):
            given[axis, index] = 1 / structure.scales[index]
            given[2, index] = -structure.offsets[index] / structure.scales[index]
        sums = [np.bincount(targets, weights * row[sources], structure.size) for row in given]
        return np.array([sums[0], sums[1], sums[2] + network.biases - cut.level], float).T[neurons]


def threshold_sum(network: Network, neuron: int, threshold: float) -> float | None:
    """Find the sum above which a neuron is past `threshold` (in the user's units), if there is just one."""
    node, structure = network.nodes[neuron], network.structure
    if node.activation == "softmax" or structure.scales[neuron] < 0:
        return None
    inner = (threshold - structure.offsets[neuron]) / structure.scales[neuron]
    return _inverse(structure.activation_table[node.activation], node.slope, float(inner))


@lru_cache(maxsize=256)
def _inverse(activation: Activation, slope: float, value: float) -> float | None:
    if not (activation.monotonic and activation.low < value < activation.high):
        return None
    if activation.has_slope and slope <= 0:
        return None
    if activation.jumps or activation.value(np.float64(0), slope) == value:
        return 0.0
    low, high = -1e15, 1e15
    with np.errstate(all="ignore"):
        for _ in range(120):
            middle = np.float64(low / 2 + high / 2)
            low, high = (low, middle) if activation.value(middle, slope) >= value else (middle, high)
    return float(high)


def crossing(line: Iterable[float], box: Box) -> Floats | None:
    """Find the two ends of a line within `box`, of shape (2, 2), or None when it does not cross the box."""
    a, b, c = map(float, line)
    corners = (box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1), (box.x0, box.y0)
    ends = [
        (x + (next_x - x) * (here / (here - there)), y + (next_y - y) * (here / (here - there)))
        for (next_x, next_y), (x, y) in pairwise(corners)
        if ((here := a * x + b * y + c) >= 0) != ((there := a * next_x + b * next_y + c) >= 0)
    ]
    crosses = len(ends) == 2 and ends[0] != ends[1] and math.isfinite(sum(map(sum, ends)))
    return np.array(ends) if crosses else None
