"""Turning a bias from a neuron's own number into an edge from a bias node, and back."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import indices
from ..errors import BadInput
from . import edits
from .layout import free_spot
from .model import Network


def to_node(network: Network, neurons: ArrayLike) -> Network:
    """Move the own biases of `neurons` onto edges from a new bias node for each depth."""
    structure, neurons = network.structure, indices(neurons)
    # An edge into a product or a max is not added, so it cannot stand for a bias.
    neurons = neurons[structure.has_own_bias[neurons] & structure.is_sum[neurons]]
    if not len(neurons):
        raise BadInput("No summing neuron here has a bias of its own to turn into a node.")
    changed = edits.change_nodes(network, neurons, bias=None, bias_locked=False)
    depths, layer_of = np.unique(structure.depths[neurons], return_inverse=True)
    for layer in range(len(depths)):
        spots = network.positions[neurons[layer_of == layer]]
        spot = free_spot(changed.positions, (spots[:, 0].min() - 160, spots[:, 1].max() + 180))
        changed = edits.add_node(changed, "bias", spot)
    sources = len(network.nodes) + layer_of
    return edits.connect(changed, sources, neurons, network.biases[neurons], structure.bias_locked[neurons])


def to_number(network: Network, nodes: ArrayLike) -> Network:
    """Fold the bias edges that touch `nodes` into their neurons, and drop bias nodes left unused."""
    structure, nodes = network.structure, indices(nodes)
    touching = np.isin(network.sources, nodes) | np.isin(network.targets, nodes)
    edges = np.flatnonzero(touching & structure.is_bias_edge)
    if not len(edges):
        raise BadInput("No edge from a bias node here can become a neuron's own number.")
    changed = list(network.nodes)
    for edge in edges.tolist():
        neuron = changed[network.targets[edge]]
        term = float(network.weights[edge]) * float(network.biases[network.sources[edge]])
        locked = bool(network.locked[edge]) and (neuron.bias is None or neuron.bias_locked)
        changed[network.targets[edge]] = neuron.but(bias=(neuron.bias or 0) + term, bias_locked=locked)
    unused = np.setdiff1d(network.sources[edges], np.delete(network.sources, edges))
    return edits.remove(network.with_nodes(changed), unused, edges)
