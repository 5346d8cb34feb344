"""Finding a convolution's kernels and patches from the node or the edge that the user points at."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..network import Network
from ..network.map_layers import MapLayer, map_layers


class MapCell(NamedTuple):
    """One neuron of a convolution or a pooling."""

    layer: MapLayer
    map: int
    edges: Ints
    """Its incoming edges, of shape (channels, patch rows, patch columns), with −1 in the padding."""


def map_cell(network: Network, node: int) -> MapCell | None:
    pixel = network.nodes[node].pixel
    layer = pixel and map_layers(network).get(int(network.structure.layer_numbers[node]))
    return MapCell(layer, pixel[0], layer.edges[pixel]) if layer and pixel else None


def kernel_weight(network: Network, edge: int) -> tuple[MapLayer, int] | None:
    """Find the convolution that `edge` is in, and the flat place of its weight in `kernel_edges`."""
    cell = map_cell(network, int(network.targets[edge]))
    if not (cell and cell.layer.is_convolution and edge in cell.edges):
        return None
    return cell.layer, cell.map * cell.edges.size + int((cell.edges == edge).argmax())


def side_by_side(channels: Ints, across: int | None = None) -> Ints:
    """Lay an array of shape (channels, height, width) out as one picture, with gaps of −1.

    Without `across`, about as many channels stand in a row as in a column.
    """
    count, height, width = channels.shape
    across = across or math.ceil(math.sqrt(count))
    down = math.ceil(count / across)
    tiles = np.full((down * across, height + 1, width + 1), -1)
    tiles[:count, :-1, :-1] = channels
    rows = tiles.reshape(down, across, height + 1, width + 1).swapaxes(1, 2)
    return rows.reshape(down * (height + 1), -1)[:-1, :-1]


def kernel_sheets(layer: MapLayer) -> Ints:
    """Lay out the channels of each filter's kernel: edges of shape (filters, rows, columns)."""
    across = 1 if layer.patches.size[0] == 1 else None
    return np.array([side_by_side(kernel, across) for kernel in layer.kernel_edges])


def patch_text(layer: MapLayer) -> str:
    """Say what a layer does with each patch, such as `3 × 3 kernels` or `max of 2 × 2`."""
    height, width = layer.patches.size
    size = str(width) if layer.reads.shape[1] == 1 else f"{height} × {width}"
    kind = getattr(layer.spec, "kind", None)
    return f"{kind} of {size}" if kind else f"kernel{'s' * (len(layer.maps) > 1)} of {size}"
