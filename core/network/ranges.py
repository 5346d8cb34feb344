"""The ranges of the inputs of a network that has no data, such as an imported model."""

import numpy as np

from ..arrays import Floats
from .input_columns import input_columns
from .model import Network
from .node import Node

_USUAL = -2.0, 2.0
"""Most models take inputs from 0 to 1, from −1 to 1, or with a mean of 0 and a deviation of 1."""
_FULL_PIXELS = 1.0, 16.0, 255.0


def has_ranges(network: Network) -> bool:
    """Say whether the inputs run over ranges, instead of being on or off."""
    return any(node.range for node in network.nodes_at(network.inputs))


def range_of(node: Node) -> tuple[float, float]:
    """Return an input's lowest and highest value: its own, or else a guess."""
    if node.range:
        return node.range
    if node.category is not None:
        return 0.0, 1.0
    if node.pixel and node.scaling and node.scaling.offset > 0:
        # The offset is a mean that the model takes off. The pixels themselves start from 0.
        bright = node.scaling.offset + abs(node.scaling.scale)
        return 0.0, min(_FULL_PIXELS, key=lambda full: max(full / bright, bright / full))
    low, high = usual = (0.0, 1.0) if node.pixel else _USUAL
    if scaling := node.scaling:
        low, high = scaling.offset + low * scaling.scale, scaling.offset + high * scaling.scale
    return (low, high) if 0 < high - low < 1e300 else usual


def input_ranges(network: Network) -> Floats:
    """List each input's lowest and highest value, in shape (inputs, 2)."""
    return np.array([range_of(node) for node in network.nodes_at(network.inputs)], float).reshape(-1, 2)


def with_ranges(network: Network) -> Network:
    """Give a range to each input that has none."""
    return network.with_nodes(
        node.but(range=range_of(node)) if node.kind == "input" else node for node in network.nodes
    )


def usual_inputs(network: Network) -> Floats:
    """Make a row to start from: numbers in mid-range, a blank picture, and each column's first category."""
    ranges = input_ranges(network)
    blank = [node.pixel is not None for node in network.nodes_at(network.inputs)]
    row = np.where(blank, ranges[:, 0], ranges.mean(axis=1))
    for column in input_columns(network):
        if column.labels:
            row[column.places] = column.inputs_for(np.zeros(1))[0]
    return row
