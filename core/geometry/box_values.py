"""The numbers that a folded layer shows, as levels for shading and for the lengths of bars."""

import numpy as np

from ..answers import is_probability
from ..arrays import Floats, Ints
from ..network import Network, Node
from ..network.input_columns import category_label
from ..network.structure import Structure
from ..text import short

_USUAL_SPREAD = 2.0
"""A scaled value is seldom further than this from 0."""
_MAX_PLAIN, _FAINTEST = 26, 1e-3
"""Among more values than the first, the pattern matters most. The largest gets full colour, however small."""


def layer_levels(network: Network, nodes: Ints, values: Floats) -> Floats:
    """Put the values of a layer between −1 and 1. `values` is per node, in the user's units."""
    structure = network.structure
    with np.errstate(all="ignore"):
        inner = np.nan_to_num((values[nodes] - structure.offsets[nodes]) / structure.scales[nodes])
    if structure.offsets[nodes].any():
        return np.clip(inner / _USUAL_SPREAD, -1, 1)
    return inner / max(float(abs(inner).max()), 1.0 if len(nodes) <= _MAX_PLAIN else _FAINTEST)


def weight_edges(structure: Structure) -> Ints:
    """Find the edge from each pixel to each first-layer neuron, or −1: (neurons, channels, rows, columns)."""
    picture, neurons = structure.input_picture, structure.layers[1]
    assert picture is not None
    pixel, neuron = np.full((2, structure.size), -1)
    pixel[picture.ravel()], neuron[neurons] = np.arange(picture.size), np.arange(len(neurons))
    # The last row and column take the edges that join other nodes.
    edges = np.full((len(neurons) + 1, picture.size + 1), -1)
    edges[neuron[structure.targets], pixel[structure.sources]] = np.arange(len(structure.sources))
    return edges[:-1, :-1].reshape(-1, *picture.shape)


def weight_pictures(weights: Floats, edges: Ints) -> Floats:
    """Shade the weights of `weight_edges` from −1 to 1, on one scale. A pixel's channels are averaged."""
    pictures = np.where(edges < 0, 0, weights[edges] / edges.shape[1]).sum(axis=1)
    # A few very large weights must not leave all the others pale.
    sample = abs(pictures.ravel()[:: pictures.size // 4_000 * 2 + 1])
    return pictures / (float(np.quantile(sample, 0.995)) or float(abs(pictures).max()) or 1.0)


def category_text(network: Network, nodes: Ints, values: Floats) -> str:
    """Name the category that is on, among the inputs of one column."""
    best = int(nodes[values[nodes].argmax()])
    node = network.nodes[best]
    return category_label(node) if values[best] >= 0.5 else node.other or "–"


def output_text(node: Node, value: float) -> str:
    """Write an output's value. A probability is written in per cent."""
    return f"{value:.0%}" if is_probability(node) and np.isfinite(value) else short(value)
