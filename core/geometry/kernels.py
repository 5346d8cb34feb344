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


def kernel_sheets(layer: MapLayer) -> Ints:
    """Lay each filter's channels side by side, with gaps of −1: edges of shape (filters, rows, columns)."""
    filters, channels, height, width = layer.kernel_edges.shape
    across = 1 if height == 1 else math.ceil(math.sqrt(channels))
    down = math.ceil(channels / across)
    sheets = np.full((filters, down * across, height + 1, width + 1), -1)
    sheets[:, :channels, :-1, :-1] = layer.kernel_edges
    sheets = sheets.reshape(filters, down, across, height + 1, width + 1).swapaxes(2, 3)
    return sheets.reshape(filters, down * (height + 1), -1)[:, :-1, :-1]


def patch_text(layer: MapLayer) -> str:
    """Say what a layer does with each patch, such as `3 × 3 kernels` or `max of 2 × 2`."""
    height, width = layer.patches.size
    size = str(width) if layer.reads.shape[1] == 1 else f"{height} × {width}"
    kind = getattr(layer.spec, "kind", None)
    return f"{kind} of {size}" if kind else f"kernel{'s' * (len(layer.maps) > 1)} of {size}"
