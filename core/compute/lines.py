"""The line on which a first-layer neuron's sum is zero."""

import numpy as np

from ..arrays import Floats, Ints
from ..network import Network
from .plane import Box, Plane


def first_layer(network: Network) -> Ints:
    """The summing neurons that read only inputs and bias nodes."""
    structure = network.structure
    found = structure.is_neuron & ~structure.is_product
    found[network.targets[structure.is_neuron[network.sources]]] = False
    found[structure.softmax] = False  # their boundaries lie where sums are equal, not where one is zero
    return np.flatnonzero(found)


def sum_lines(network: Network, plane: Plane, neurons: Ints) -> Floats:
    """Per first-layer neuron, (a, b, c) such that its sum on the plane is a·x + b·y + c."""
    structure, inputs = network.structure, network.inputs
    given = np.zeros((3, structure.size))
    with np.errstate(all="ignore"):
        given[2, structure.bias_nodes] = network.biases[structure.bias_nodes]
        given[2, inputs] = (plane.row(0, 0) - structure.offsets[inputs]) / structure.scales[inputs]
        for axis, index in enumerate(inputs[plane.axes]):
            given[axis, index] = 1 / structure.scales[index]
        sums = [
            np.bincount(network.targets, network.weights * row[network.sources], structure.size)
            for row in given
        ]
        return np.array([sums[0], sums[1], sums[2] + network.biases], float).T[neurons]


def crossing(line: Floats, box: Box) -> Floats | None:
    """The two ends of a line within `box`, of shape (2, 2), or None when it does not cross the box."""
    corners = np.array([(box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1)])
    with np.errstate(all="ignore"):
        sums = corners @ line[:2] + line[2]
        sides = [side for side in range(4) if (sums[side - 1] >= 0) != (sums[side] >= 0)]
        ends = np.array(
            [corners[k] + (corners[k - 1] - corners[k]) * (sums[k] / (sums[k] - sums[k - 1])) for k in sides]
        )
    return ends if len(sides) == 2 and np.isfinite(ends).all() and (ends[0] != ends[1]).any() else None
