"""Moving, turning and flipping a neuron's line: the weights that follow the pointer."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints
from ...errors import BadInput, listed, quoted
from ...geometry.lines import Slice
from ...geometry.plane import Box
from ...network import Network, edits
from ...network.sharing import shared_edges
from ...text import short

_NEAR = 0.015
"""A line snaps when that moves it by less than this share of the view."""
_NEAR_TURN = 0.045
"""A weight snaps when it is off by less than this share of the larger weight."""
_MAX_GROWTH = 50.0
"""Against a fixed number, a free weight would grow without bound. One drag stops at this factor."""


def snapped(value: float, slack: float, snap: bool = True) -> float:
    """Return a round number within `slack` of `value`, or else `value` without digits too small to see."""
    if not (1e-290 < slack < 1e290 and abs(value) < 1e15 * slack):
        return value
    places = -math.floor(math.log10(slack / 3))
    decade = 10.0 ** math.floor(math.log10(6 * slack))
    step = next(decade * factor for factor in (1, 5, 10) if decade * factor >= 5.9 * slack)
    nearest = round(value / step) * step
    return round(nearest if snap and abs(nearest - value) <= slack else value, places) + 0.0


def _free(network: Network, edges: Ints) -> Bools:
    """Mark those of a neuron's `edges` that are not locked, and share their weight with no other of them."""
    _, group, counts = np.unique(network.shared.owners[edges], return_inverse=True, return_counts=True)
    return ~network.locked[edges] & (counts[group] == 1)


def free_bias(network: Network, neuron: int) -> tuple[int | None, float, float] | None:
    """Find an unlocked bias: its edge (None for the neuron's own), its number, and what that multiplies."""
    node, edges = network.nodes[neuron], network.structure.incoming(neuron)
    if node.bias is not None and not node.bias_locked:
        return None, node.bias, 1.0
    values = network.biases[network.sources[edges]]
    free = np.flatnonzero(network.structure.is_bias_edge[edges] & _free(network, edges) & (values != 0))
    if not len(free):
        return None
    return int(edges[free[0]]), network.weights.item(edges[free[0]]), values.item(free[0])


def with_bias(network: Network, neuron: int, edge: int | None, number: float) -> Network:
    if edge is None:
        return edits.set_biases(network, [neuron], number)
    return edits.set_weights(network, [edge], number)


def flipped(network: Network, neuron: int, level: float = 0.0) -> Network:
    """Exchange the sides of a neuron's line, where its sum is `level`. The line itself stays."""
    node, edges = network.nodes[neuron], network.structure.incoming(neuron)
    locked = edges[network.locked[edges] & (network.weights[edges] != 0)]
    constant = network.structure.is_bias_edge[locked]
    if not constant.all():
        names = listed(network.names(network.sources[locked[~constant]]), 3)
        raise BadInput(
            f"Flipping {quoted(node.name)} would change its locked weight from {names}. Unlock that first."
        )
    stuck = float(network.weights[locked] @ network.biases[network.sources[locked]])
    stuck += (node.bias or 0) * node.bias_locked
    free = edges[~network.locked[edges]]
    network = edits.set_weights(network, free, 0.0 - network.weights[free])
    if node.bias and not node.bias_locked:
        network = edits.set_biases(network, [neuron], -node.bias)
    if stuck == level:
        return network
    if not (bias := free_bias(network, neuron)):
        raise BadInput(f"Flipping {quoted(node.name)} takes a bias that is not locked. Give it one first.")
    edge, number, factor = bias
    return with_bias(network, neuron, edge, number + 2 * (level - stuck) / factor)


def with_line_of(source: Network, neuron: int, network: Network) -> Network:
    """Give `neuron` the weights and bias that it has in `source`, a network that is wired the same."""
    edges = network.structure.incoming(neuron)
    return edits.set_biases(
        edits.set_weights(network, edges, source.weights[edges]), [neuron], source.biases[neuron]
    )


class LineDrag:
    """A drag of one neuron's line, seen through `box`. Points are in the user's units.

    Each method gives the network as it was at first with only this neuron's free numbers changed, or None
    where they cannot take the line.
    """

    def __init__(self, network: Network, neuron: int, cut: Slice, box: Box) -> None:
        structure, incoming = network.structure, network.structure.incoming(neuron)
        self.network, self.neuron, self._axes = network, neuron, cut.axes
        sources = network.sources[incoming]
        self._edges = np.array([next(iter(incoming[sources == axis]), -1) for axis in cut.axes])
        joined = self._edges >= 0
        weights, self._free = np.zeros(2), np.zeros(2, bool)
        weights[joined] = network.weights[self._edges[joined]]
        self._free[joined] = np.isin(self._edges[joined], incoming[_free(network, incoming)])
        self._weights, self._bias = weights, free_bias(network, neuron)
        self._constant = float(
            network.weights[incoming] @ cut.held[sources] + network.biases[neuron] - cut.level
        )
        self._offsets, self._scales = structure.offsets[cut.axes], structure.scales[cut.axes]
        self._extent = abs(np.array([box.x1 - box.x0, box.y1 - box.y0]) / self._scales)

    @property
    def turns(self) -> bool:
        return bool(self._free.any() and (self._edges >= 0).all())

    @property
    def moves(self) -> bool:
        return bool(self._bias or (self._free.any() if self._constant else self.turns))

    @property
    def pin(self) -> Floats | None:
        """Give the origin when the line cannot leave it, and otherwise None."""
        return None if self._bias or self._constant else self._offsets

    @property
    def limit(self) -> str:
        """Say why the line does not follow the pointer freely, if it does not."""
        name, pin = quoted(self.network.nodes[self.neuron].name), self.pin
        sources = self.network.names(self._axes)
        if not self._bias:
            structure = self.network.structure
            unlocked = structure.is_bias_edge & ~self.network.locked & (structure.targets == self.neuron)
            held = "shared" if shared_edges(self.network)[unlocked].any() else "locked"
            cause = f"’s bias is {held}" if structure.has_bias[self.neuron] else " has no bias"
            origin = "the origin"
            if self._offsets.any():
                origin = f"the scaled origin, ({', '.join(map(short, self._offsets.tolist()))})"
            if pin is not None:
                return f"{name}{cause}, so its line stays on {origin}."
            effect = f"cannot cross {origin}" if self.moves else "stays put"
            return f"{name}{cause}, so its line {effect}."
        if (self._edges < 0).any():
            return f"{name} has no edge from {quoted(sources[self._edges.argmin()])}, so it cannot turn."
        held = "locked" if self.network.locked[self._edges[~self._free]].all() else "shared"
        if not self._free.any():
            return f"{name}’s weights are {held}, so its line moves but cannot turn."
        if not self._free.all():
            return f"{name}’s weight from {quoted(sources[self._free.argmin()])} is {held}, and stays put."
        return ""

    def moved(self, point: ArrayLike, snap: bool = True) -> Network | None:
        """Move the line to `point`, parallel to itself as far as its unlocked numbers allow."""
        at, weights = self._inside(point), self._weights
        if not self.moves:
            return None
        with np.errstate(all="ignore"):
            if self._bias:
                return self._with(weights, at, snap)
            if self._constant and self._free[weights != 0].all():
                factor = -self._constant / (weights @ at)
                return self._with(self._rounded(weights * factor, snap), at, snap) if factor > 0 else None
            if self._constant or not self._free.all():
                return self._through(at, snap)
            # Along the line from the origin, on the side of it that the pointer is nearer to.
            along = np.array([at[1], -at[0]])
            side = (along * self._extent) @ (weights * self._extent)
            return self._with(self._rounded(self._resized(along * np.copysign(1, side)), snap), at, snap)

    def turned(
        self, pivot: ArrayLike, handle: ArrayLike, point: ArrayLike, snap: bool = True
    ) -> Network | None:
        """Turn the line about `pivot` or its `pin`, so that its point `handle` points to `point`."""
        centre = self._inside(pivot if self.pin is None else self.pin)
        at, weights = self._inside(point), self._weights
        before, after = (np.array([arm[1], -arm[0]]) for arm in (self._inside(handle) - centre, at - centre))
        with np.errstate(all="ignore"):
            normal = after * np.sign(before @ weights)
            fixed = np.flatnonzero([*~self._free, not self._bias and self.pin is None])
            old, new = np.append(weights, self._constant), np.append(normal, -normal @ centre)
            if not self.turns:
                return None
            if not len(fixed):
                normal = self._resized(normal)
            elif len(fixed) > 1:
                return self._through(at, snap)
            elif (factor := old[fixed[0]] / new[fixed[0]]) > 0:
                normal = normal * factor
            else:
                return None
            return self._with(self._rounded(normal, snap), centre, snap)

    def _inside(self, point: ArrayLike) -> Floats:
        return (np.asarray(point, float) - self._offsets) / self._scales

    def _size(self, weights: Floats) -> np.float64:
        return abs(weights * self._extent).max()

    def _resized(self, weights: Floats) -> Floats:
        """Keep the larger weight's size, so that (1, 1) turns through (1, 0.5) to (1, 0)."""
        return weights * (self._size(self._weights) / self._size(weights))

    def _through(self, at: Floats, snap: bool) -> Network | None:
        """Bring the line through `at` by changing the one weight that is unlocked."""
        reach = at * self._free
        change = reach * (self._weights @ at + self._constant) / (reach @ reach)
        return self._with(self._rounded(self._weights - change, snap), at, snap)

    def _rounded(self, weights: Floats, snap: bool) -> Floats:
        slacks = _NEAR_TURN * self._size(weights) / self._extent
        rounded = [snapped(w, s, snap) for w, s in zip(weights.tolist(), slacks.tolist(), strict=True)]
        return np.where(self._free, rounded, self._weights)

    def _with(self, weights: Floats, anchor: Floats, snap: bool) -> Network | None:
        """Set `weights`, and any unlocked bias such that the line runs through `anchor`."""
        if not 0 < self._size(weights) <= _MAX_GROWTH * self._size(self._weights):
            return None
        network = edits.set_weights(self.network, self._edges[self._free], weights[self._free])
        if not self._bias:
            return network
        edge, number, factor = self._bias
        number -= float(weights @ anchor + self._constant) / factor
        slack = _NEAR * math.hypot(*(weights * self._extent)) / abs(factor)
        if not math.isfinite(number):
            return None
        return with_bias(network, self.neuron, edge, snapped(number, slack, snap))
