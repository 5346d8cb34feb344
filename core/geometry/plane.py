"""A slice through the inputs, and what a network computes on it."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..engine.evaluation import evaluate
from ..network import Network, Node
from ..network.structure import Structure


class Box(NamedTuple):
    x0: float
    x1: float
    y0: float
    y1: float


@dataclass(frozen=True, eq=False)
class Plane:
    """Two inputs run over a box, in the user's units, and the others stay at the probe."""

    x: int
    """A place among the inputs."""
    y: int | None
    """None when the network has one input."""
    box: Box
    probe: Floats
    tied: tuple[Ints, ...] = ()
    """The inputs of each category column that has an axis. As one of them turns on, the others turn off."""

    @property
    def axes(self) -> list[int]:
        return [self.x] if self.y is None else [self.x, self.y]

    def is_switch(self, place: int) -> bool:
        """Say whether an axis, by its place among the inputs, is the 0/1 input of a category."""
        return any(place in places for places in self.tied)

    def row(self, x: float, y: float) -> Floats:
        """Give the inputs at a point of the plane."""
        return self.rows(np.array([[x, y]], float)[:, : len(self.axes)])[0]

    def rows(self, points: Floats) -> Floats:
        """Give the inputs at `points` of shape (points, axes)."""
        rows = np.tile(self.probe, (len(points), 1))
        rows[:, self.axes] = points
        for places in self.tied:
            others = np.setdiff1d(places, self.axes)
            shares = abs(self.probe[others]) if self.probe[others].any() else np.ones(len(others))
            rest = 1 - rows[:, np.intersect1d(places, self.axes)].sum(axis=1, keepdims=True)
            rows[:, others] = rest * (shares / shares.sum())
        return rows

    def grid(self, width: int, height: int) -> tuple[Floats, Floats]:
        """Give the centres of the pixels' columns from the left, and of their rows from the top."""
        x0, x1, y0, y1 = self.box
        across, down = (np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height
        return x0 + across * (x1 - x0), y1 - down * (y1 - y0)


def span(values: Floats, margin: float = 0.06) -> tuple[float, float]:
    """Choose a range that shows all `values`, with more room around two levels such as 0 and 1."""
    low, high = float(values.min()) / 2, float(values.max()) / 2
    two_levels = bool(((values == low * 2) | (values == high * 2)).all())
    room = (high - low) * (0.5 if two_levels else margin) or max(abs(low) / 2, 0.5)
    return max(2 * (low - room), -1e300), min(2 * (high + room), 1e300)


def sample(network: Network, plane: Plane, width: int, height: int, nodes: ArrayLike) -> Floats:
    """Evaluate `nodes` at each pixel. Returns shape (nodes, height, width), with the top row first."""
    xs, ys = plane.grid(width, height)
    points = np.empty((len(plane.axes), height, width))
    for place, axis in enumerate(sorted(plane.axes)):
        points[place] = xs if axis == plane.x else ys[:, None]
    values = evaluate_on(network, plane, points.reshape(len(points), -1).T, nodes)
    return values.T.reshape(-1, height, width)


def evaluate_on(network: Network, plane: Plane, points: Floats, nodes: ArrayLike) -> Floats:
    """Work out `nodes` at `points` of the plane, whose columns are its axes in the order of the inputs."""
    if not (network.structure.formulas or plane.tied):
        return evaluate(restricted(network, plane), points, nodes)
    # A formula may read the held inputs too, and tied inputs are not held at all.
    return evaluate(network, plane.rows(points[:, np.argsort(plane.axes)]), nodes)


_restricted: WeakKeyDictionary[Structure, tuple[list[int], Network]] = WeakKeyDictionary()
"""The last answer. The next frame's differs from it in a few nodes, or in none."""


def restricted(network: Network, plane: Plane) -> Network:
    """Turn the network's held inputs into bias nodes, so that they cost nothing per pixel."""
    if len(network.inputs) == len(plane.axes):
        return network
    structure, held = network.structure, np.delete(network.inputs, plane.axes)
    axes, last = _restricted.get(structure, (None, network))
    if axes != plane.axes:
        nodes = list(network.nodes)
        for index in held.tolist():
            nodes[index] = Node(nodes[index].name, "bias")
        last = network.with_nodes(nodes)
    biases = network.biases.copy()
    with np.errstate(all="ignore"):
        scaled = (np.delete(plane.probe, plane.axes) - structure.offsets[held]) / structure.scales[held]
    biases[held] = np.nan_to_num(scaled)
    if last.weights is not network.weights or (last.biases != biases).any():
        last = last.with_parameters(network.weights, biases)
    _restricted[structure] = plane.axes, last
    return last
