"""Folding layers into boxes: which networks need it, and where the boxes and the other nodes then stand."""

from collections.abc import Collection

import numpy as np

from ..arrays import Floats, grouped
from ..network import Network
from ..network.layout import COLUMN, RADIUS, ROW
from ..network.map_layers import map_layers
from .drawing import Drawing, NodeBox
from .layer_boxes import HEIGHT, layer_box
from .part_boxes import draw_parts

WIDE = 8
"""A layer with more nodes than this is hard to follow node by node."""
_VERY_WIDE, _MANY_EDGES = 16, 400
_MAX_LAYERS = 40
"""More boxes than this would each be too small to show anything."""
_WIDTH, _WIDTH_WITH_MAPS = 750.0, 880.0
"""Under feature maps, the canvas keeps a strip for a sum. What is left has a wider shape."""
_MIN_UNIT = 2.0
_MIN_BOX, _MAX_BOX, _CONVOLUTION_SHARE = 54.0, 240.0, 2.0
_SMALL_END = 124.0
_MIN_GAP, _MAX_GAP, _ALL_GAPS = 24.0, 170.0, 180.0


def can_fold(network: Network) -> bool:
    layers = network.structure.layers
    if network.structure.has_parts:  # a layer would cut through them
        return False
    return len(layers) <= _MAX_LAYERS and all(map(len, layers)) and len(network.weights) > 0


def opens_folded(network: Network) -> bool:
    """Tell whether a network is too large to be understood node by node."""
    widest = max(map(len, network.structure.layers))
    crowded = len(network.weights) > _MANY_EDGES or network.structure.input_picture is not None
    return can_fold(network) and (widest > (WIDE if crowded else _VERY_WIDE) or bool(map_layers(network)))


def fold_layers(network: Network, folded: Collection[int]) -> Drawing:
    """Draw the `folded` layers as boxes and the others as columns, from left to right."""
    structure = network.structure
    if not folded:
        return draw_parts(network) if structure.has_parts else Drawing(structure, network.positions)
    width = _WIDTH_WITH_MAPS if map_layers(network) else _WIDTH
    layers, boxes = structure.layers, _shape_boxes(network, folded, width)
    columns = [nodes for layer, nodes in enumerate(layers) if layer not in boxes]
    # The boxes grow with the tallest column, so that they keep their size on the screen.
    unit = max(_MIN_UNIT, max(map(len, columns), default=0) * ROW / HEIGHT)
    widths = np.array([boxes[n].rect[2] if n in boxes else 4 * RADIUS / unit for n in range(len(layers))])
    least = max(_MIN_GAP, COLUMN / 2 / unit * bool(columns))
    gap = max(min((width - widths.sum()) / (len(layers) - 1), _MAX_GAP * (1 + bool(columns))), least)
    lefts = (np.cumsum(widths + gap) - widths - gap) * unit
    places = np.zeros((structure.size, 2))
    for layer, nodes in enumerate(layers):
        places[nodes, 0] = lefts[layer] + widths[layer] * unit / 2
        places[nodes, 1] = (np.arange(len(nodes)) - (len(nodes) - 1) / 2) * ROW
    _place_bias_nodes(network, places, lefts - gap * unit / 2, HEIGHT * unit / 2 + ROW / 2)
    placed = (box.placed(lefts[layer], -box.rect[3] * unit / 2, unit) for layer, box in boxes.items())
    return Drawing(structure, places, tuple(placed), automatic=True, unit=unit)


def _shape_boxes(network: Network, folded: Collection[int], width: float) -> dict[int, NodeBox]:
    """Shape the first and the last box, and share the width that is left among the others."""
    last = len(network.structure.layers) - 1
    end_width = _SMALL_END if map_layers(network) else min(max(800 / (last + 1), _SMALL_END), _MAX_BOX)
    ends = {layer: layer_box(network, layer, end_width) for layer in (0, last) if layer in folded}
    left = width - sum(box.rect[2] for box in ends.values()) - min(_ALL_GAPS, last * _MAX_GAP / 2)
    # A convolution shows a kernel beside each map, so it needs more room.
    shares = np.ones(last + 1)
    shares[[n for n, found in map_layers(network).items() if found.is_convolution]] = _CONVOLUTION_SHARE
    widths = (shares * min(max(left / max(shares[1:-1].sum(), 1), _MIN_BOX), _MAX_BOX)).tolist()
    return {layer: ends.get(layer) or layer_box(network, layer, widths[layer]) for layer in sorted(folded)}


def _place_bias_nodes(network: Network, places: Floats, gaps: Floats, floor: float) -> None:
    """Stack the bias nodes under the gap before the first layer that each feeds."""
    structure = network.structure
    if not len(structure.bias_nodes):
        return
    first, edges = np.full(structure.size, len(gaps) - 1), structure.is_bias[network.sources]
    np.minimum.at(first, network.sources[edges], structure.layer_numbers[network.targets[edges]])
    for layer, nodes in grouped(structure.bias_nodes, first).items():
        places[nodes, 0], places[nodes, 1] = gaps[layer], floor + np.arange(len(nodes)) * ROW
