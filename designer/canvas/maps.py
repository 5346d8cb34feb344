"""The small map on each node of what it computes over the plot's plane."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ...core.arrays import Bools, Floats, Ints
from ...core.geometry.plane import Plane, sample
from ...core.geometry.shading import Shading
from ...core.network import Network, Node
from ...core.network.parts.uses import port_of
from ..widgets.pixel_images import image_of, shaded

_MAX_VALUES = 60_000
"""Values to work out for one frame, over all the nodes."""
_MAX_PRODUCTS = 12_000_000
_ROUGH = 0.14
"""The share of that while things move."""


def is_round(node: Node) -> bool:
    return node.is_neuron and port_of(node) != "in"


def map_levels(network: Network, plane: Plane, shading: Shading, nodes: Ints, side: int) -> Floats:
    """Shade `nodes` from −1 to 1, in an array of shape (nodes, side, side) with the top row first."""
    levels = shading.levels(nodes, sample(network, plane, side, side, nodes))
    levels[np.isin(nodes, np.delete(network.inputs, plane.axes))] = 0
    return levels


@lru_cache(maxsize=8)
def _outside(side: int, round_: bool) -> Bools:
    """Mark the pixels outside a circle, or outside a square's rounded corners."""
    reach = abs(np.linspace(-1, 1, 2 * side + 1)[1::2])
    corner = 1.0 if round_ else 0.26
    reach = np.maximum(reach - (1 - corner), 0)
    return np.hypot(reach[:, None], reach) > corner


class NodeMaps:
    """One image that holds them all, kept until what they show changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()
        self._places: dict[int, int] = {}

    def forget(self) -> None:
        self._key = None

    def prepare(
        self, network: Network, plane: Plane | None, shading: Shading, nodes: Ints, pixels: float, rough: bool
    ) -> None:
        """Make the maps of `nodes`, for showing `pixels` wide."""
        nodes = nodes[~network.structure.is_bias[nodes]]
        if plane is None or not len(nodes):
            self._key, self._places = None, {}
            return
        neurons = int(network.structure.is_neuron.sum()) + 2
        points = min(_MAX_VALUES / neurons, _MAX_PRODUCTS / (len(network.weights) + 1)) * (
            _ROUGH if rough else 1
        )
        side = int(max(min(pixels * 1.5, points**0.5), 8))
        key = nodes.tobytes()
        if key != self._key or side > self._image.width():
            self._key, self._places = key, {node: place for place, node in enumerate(nodes.tolist())}
            argb = shaded(map_levels(network, plane, shading, nodes, side))
            rounds = np.array([is_round(node) for node in network.nodes_at(nodes)])[:, None, None]
            argb[np.where(rounds, _outside(side, True), _outside(side, False))] = 0
            self._image = image_of(argb.reshape(-1, side))

    def draw(self, painter: QPainter, node: int, rect: QRectF) -> None:
        if node in self._places:
            side = self._image.width()
            # A copy, because an SVG would hold the whole image again for every part of it that is drawn.
            painter.drawImage(rect, self._image.copy(0, self._places[node] * side, side, side))
