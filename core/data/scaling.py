"""Fitting the scaling of inputs and outputs, and the fills of inputs, to the training rows."""

import math
from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..engine.parameters import adjustable
from ..network import Network, Scaling
from .dataset import Dataset
from .pixels.strokes import paper_and_ink
from .samples import Samples, node_values

_MEASURED_PICTURES = 1_000


def fitted(network: Network, data: Dataset, samples: Samples) -> Network:
    """Give a new network's inputs their fills, and its inputs and outputs of numbers their scaling."""
    nodes = list(network.nodes)
    if (shared := pixel_scaling(network, samples)) is not None:
        for index in _pixels_among(network, network.inputs):
            nodes[index] = nodes[index].but(scaling=shared, fill=shared.offset)
    if len(outputs := _pixels_among(network, network.outputs)):
        # Sigmoids give 0 to 1, so this range must hold every target. The test rows only tell how far it goes.
        places = np.searchsorted(network.outputs, outputs)
        low, high = samples.targets.min(axis=0)[places].min(), samples.targets.max(axis=0)[places].max()
        for index in outputs:
            nodes[index] = nodes[index].but(scaling=Scaling(float(low), float(high - low) or 1.0))
    for index, values in _training_values(network, data, samples):
        node = nodes[index]
        if node.kind == "input":
            scaled = node.category is None and not _is_switch(values)
            nodes[index] = node.but(fill=_mean(values), scaling=standardizing(values) if scaled else None)
        elif node.activation == "linear":
            nodes[index] = node.but(scaling=standardizing(values))
    return network.with_nodes(nodes)


def _pixels_among(network: Network, nodes: Ints) -> Ints:
    return nodes[[node.pixel is not None for node in network.nodes_at(nodes)]]


def pixel_scaling(network: Network, samples: Samples) -> Scaling | None:
    """Find the one scaling of all pixels, under which the background is 0 and the whole range is 1.

    A scaling for each would blow up the pixels at the border, which hardly ever have ink.
    """
    places = np.searchsorted(network.inputs, _pixels_among(network, network.inputs))
    rows = np.flatnonzero(~samples.test)
    if not len(places) or not len(rows):
        return None
    values = samples.inputs[np.ix_(rows[:: len(rows) // _MEASURED_PICTURES + 1], places)]
    if (picture := network.structure.input_picture) is None:  # some pixels have been left out
        return Scaling(float(values.min()), float(np.ptp(values)) or 1.0)
    order = np.searchsorted(network.inputs[places], picture)
    return Scaling(paper_and_ink(values[:, order])[0], float(np.ptp(values)) or 1.0)


def standardizing(values: Floats) -> Scaling:
    """Find the scaling that gives these values a mean of 0 and a deviation of 1."""
    low, high = float(values.min()), float(values.max())
    if low == high:
        return Scaling(low, 1.0)
    size = 2.0 ** (math.frexp(max(-low, high))[1] - 1)  # keeps the squares from overflowing, exactly
    return Scaling(float((values / size).mean()) * size, float((values / size).std()) * size or 1.0)


def _mean(values: Floats) -> float:
    return standardizing(values).offset


def _is_switch(values: Floats) -> bool:
    """Say whether the values are just 0 and 1, or just −1 and 1."""
    low, high = values.min(), values.max()
    return bool(low in (0, -1) and high == 1 and ((values == low) | (values == high)).all())


def _training_values(network: Network, data: Dataset, samples: Samples) -> Iterator[tuple[int, Floats]]:
    """Yield the index of each input, output and feature, with its training values. Gaps are left out.

    So are pixels, which share one scaling and keep it.
    """
    training = samples.rows[~samples.test]
    for ends in (network.inputs, network.outputs):
        side = [index for index in ends.tolist() if not network.nodes[index].pixel]
        for place, values in node_values([network.nodes[index] for index in side], data):
            values = values[training]
            if len(present := values[~np.isnan(values)]):
                yield side[place], present
    if len(features := network.structure.features):
        whole = network.structure.with_features(samples.inputs[~samples.test])
        for index, values in zip(features.tolist(), whole.T[len(network.inputs) :], strict=True):
            if len(present := values[~np.isnan(values)]):
                yield index, present


def with_refitted_fills(network: Network, data: Dataset, before: Samples, samples: Samples) -> Network:
    """Move the fills from the training rows `before` to those of `samples`. One that was edited stays."""
    old = {index: _mean(values) for index, values in _training_values(network, data, before)}
    nodes = list(network.nodes)
    for index, values in _training_values(network, data, samples):
        if index in old and nodes[index].fill == old[index]:
            nodes[index] = nodes[index].but(fill=_mean(values))
    return network if tuple(nodes) == network.nodes else network.with_nodes(nodes)


def refitted(network: Network, data: Dataset, samples: Samples) -> Network:
    """Fit the scaling to the training rows, and adjust weights and biases to keep the outputs the same."""
    old, nodes, free = network.structure, list(network.nodes), _free_to_refit(network)
    for index, values in _training_values(network, data, samples):
        if free[index]:
            nodes[index] = nodes[index].but(scaling=standardizing(values))
    if tuple(nodes) == network.nodes:
        return network
    rescaled = network.with_nodes(nodes)
    new, sources, targets = rescaled.structure, network.sources, network.targets
    with np.errstate(all="ignore"):
        # A node's old value is `stretch` times its new one, plus `shift`.
        stretch, shift = new.scales / old.scales, (new.offsets - old.offsets) / old.scales
        weights = network.weights * stretch[sources] / stretch[targets]
        biases = network.biases + np.bincount(targets, network.weights * shift[sources], old.size)
        biases = (biases - shift) / stretch
    finite = np.isfinite(weights).all() and np.isfinite(biases).all()
    return rescaled.with_parameters(weights, biases) if finite else network


def _free_to_refit(network: Network) -> Bools:
    """Find the scaled nodes for which weights and biases of their own can make up for another scaling."""
    structure = network.structure
    free_weights, free_biases = adjustable(network)
    shiftable = free_biases & structure.is_sum
    free = np.array([node.scaling is not None and node.category is None for node in network.nodes], bool)
    free &= ~structure.is_neuron | (shiftable & structure.uses("linear"))
    free[network.sources[~free_weights | ~shiftable[network.targets]]] = False
    free[network.targets[~free_weights]] = False
    return free
