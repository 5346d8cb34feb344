"""A convolution or a pooling that a graph has made, kept whole until its neurons turn out to be needed."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from .linear_tensor import ONE


class MapEdges(NamedTuple):
    sources: Ints
    targets: Ints
    """Counted from the first neuron of the maps."""
    weights: Floats
    locked: Bools
    kernel_cells: Ints
    """Each edge's place among the kernels' weights, or −1 in a pooling."""


@dataclass(frozen=True, eq=False)
class FeatureMaps:
    kind: Literal["convolution", "max", "mean"]
    reads: Ints
    """Nodes, of shape (channels, height, width). `ONE` stands for a cell that is always 0."""
    windows: Ints
    """Cells of one channel, of shape (map rows, map columns, patch rows, patch columns). −1 is padding."""
    weights: Floats
    """A convolution's kernels, of shape (filters, channels, patch rows, patch columns).

    A pooling has one weight for each window, in shape (map rows, map columns).
    """
    locked: Bools | bool = True
    biases: Floats | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.weights if self.kind == "convolution" else self.reads), *self.windows.shape[:2])

    def rescaled(self, gains: Floats, shifts: Floats) -> "FeatureMaps | None":
        """Fold a gain and a shift for each neuron into the kernels and biases, if they stay shared."""
        if (gains == 1).all() and not shifts.any():
            return self
        gains, shifts = gains.reshape(self.shape[0], -1), shifts.reshape(self.shape[0], -1)
        if self.kind != "convolution" or np.ptp(gains, axis=1).any() or np.ptp(shifts, axis=1).any():
            return None
        biases = shifts[:, 0] + (0 if self.biases is None else self.biases * gains[:, 0])
        weights = self.weights * gains[:, :1, None, None]
        return replace(
            self, weights=weights, biases=biases if self.biases is not None or biases.any() else None
        )

    def edges(self) -> MapEdges:
        channels = np.pad(self.reads.reshape(len(self.reads), -1), [(0, 0), (0, 1)], constant_values=ONE)
        targets = np.arange(np.prod(self.shape)).reshape(*self.shape, 1, 1, 1)
        # The axes are map, map row, map column, channel, patch row and patch column.
        if self.kind == "convolution":
            sources = np.moveaxis(channels[:, self.windows], 0, 2)
            cells = np.arange(self.weights.size).reshape(self.weights.shape)
            kernels = self.weights, np.broadcast_to(self.locked, cells.shape), cells
            numbers = [each[:, None, None] for each in kernels]
        else:
            sources = channels[:, self.windows][:, :, :, None]
            numbers = [self.weights[:, :, None, None, None], True, -1]
        every = np.broadcast_arrays(sources, targets, *numbers)
        return MapEdges(*(each[every[0] != ONE] for each in every))
