"""Edits that put in, change or take out a convolution or a pooling. The layers after it follow."""

from typing import NamedTuple

import numpy as np

from .. import limits
from ..arrays import Bools, Floats, Ints, indices
from ..errors import BadInput
from . import edits, layout
from .layer_specs import Convolution, LayerSpec, Pooling, layer_shapes
from .map_layers import MapLayer, as_picture, map_layers
from .model import Network
from .node import Node
from .pictures import PictureShape
from .stack import Stack


class NewLayer(NamedTuple):
    spec: LayerSpec
    like: Node
    """Its new neurons take this one's activation, and have a bias if it has."""
    old: int | None = None
    """The number of the layer that it stands for. It keeps what still fits of that one."""


def model_neuron(network: Network, layer: int) -> Node:
    """Give a neuron that a new one in this layer should be like."""
    node = network.nodes[network.structure.layers[layer][-1]]
    return node.but(bias=0.0 if network.structure.has_bias[network.structure.layers[layer][-1]] else None)


def restack(network: Network, start: int, stop: int, new: list[NewLayer], seed: int) -> Network:
    """Put `new` in place of the hidden layers from `start` up to `stop`, which may be none.

    The convolutions and poolings that come next keep their settings, and are built again on the new maps.
    The first other layer is then fully connected to them.
    """
    structure, found, layers = network.structure, map_layers(network), network.structure.layers
    while stop in found and stop < len(layers) - 1:
        new, stop = [*new, NewLayer(found[stop].spec, model_neuron(network, stop), stop)], stop + 1
    reads_maps = not isinstance(new[0].spec, int) if new else stop in found
    before = as_picture(structure, start - 1) if reads_maps else layers[start - 1].reshape(1, 1, -1)
    shapes = layer_shapes(PictureShape(*before.shape), [layer.spec for layer in new])
    kept = [_kept(network, layer, shape) for layer, shape in zip(new, shapes[1:], strict=True)]

    gone = np.setdiff1d(
        np.concatenate([indices([]), *layers[start:stop]]),
        np.concatenate([indices([]), *(each.ravel() for each in kept)]),
    )
    bias_nodes = np.intersect1d(structure.bias_nodes, network.sources[np.isin(network.targets, gone)])
    gone = np.union1d(gone, np.setdiff1d(bias_nodes, network.sources[~np.isin(network.targets, gone)]))
    into = structure.layer_numbers[network.targets]
    cut = np.isin(into, [number for number in found if start <= number <= stop])
    if new and start == stop:
        cut |= (
            (into == stop) & (structure.layer_numbers[network.sources] == start - 1) & ~structure.is_bias_edge
        )
    stack = Stack(edits.remove(network, gone, cut))

    def moved(nodes: Ints) -> Ints:
        return nodes - np.searchsorted(gone, nodes)

    before = moved(before)
    for (spec, like, old), first in zip(new, kept, strict=True):
        layer = stack.add_neurons(before, spec, like, moved(first))
        _join(stack, network, before, layer, spec, found.get(old or 0))
        before = layer
    if outputs := found.get(stop):
        if layer_shapes(shapes[-1], [outputs.spec])[1] != outputs.maps.shape:
            raise BadInput("That would change the size of the output maps. Choose settings that keep it.")
        _join(stack, network, before, moved(outputs.maps), outputs.spec, outputs)
    else:
        limits.EDGES.check(before.size * len(layers[stop]))
        stack.join_missing(before, moved(layers[stop]))
    return layout.tidy(stack.network(seed))


def _kept(network: Network, layer: NewLayer, shape: PictureShape) -> Ints:
    """Find the neurons of the old layer that are in the new one too: its first maps, or its first neurons."""
    old, spec = map_layers(network).get(layer.old or 0), layer.spec
    if layer.old and not old and isinstance(spec, int):
        neurons = network.structure.layers[layer.old]
        return neurons[:spec] if network.nodes[neurons[0]].pixel is None else neurons[:0]
    if not old or _kind(old.spec) != _kind(spec) or old.maps.shape[1:] != shape[1:]:
        return indices([])
    return old.maps[: shape.channels]


def _kind(spec: LayerSpec) -> object:
    return spec.kind if isinstance(spec, Pooling) else type(spec)


def _join(
    stack: Stack, network: Network, before: Ints, layer: Ints, spec: LayerSpec, old: MapLayer | None
) -> None:
    """Add a layer's edges. A convolution keeps the filters of the `old` one, if their size is the same."""
    if isinstance(spec, int):
        stack.join_missing(before, layer)
        return
    size = spec.patches(PictureShape(*before.shape)).size
    if not (isinstance(spec, Convolution) and old and old.is_convolution and old.patches.size == size):
        stack.join(before, layer, spec)
        return
    edges = old.kernel_edges[: len(layer), : len(before)]
    shape, known = (len(layer), len(before), *size), np.s_[: edges.shape[0], : edges.shape[1]]
    kernels: Floats = np.full(shape, np.nan)
    locks: Bools = np.zeros(shape, bool)
    kernels[known], locks[known] = network.weights[edges], network.locked[edges]
    stack.join(before, layer, spec, kernels, locks)
    for neurons, was in zip(layer, network.nodes_at(old.maps[:, 0, 0]), strict=False):
        for neuron in neurons.ravel().tolist():
            stack.nodes[neuron] = stack.nodes[neuron].but(bias=was.bias, bias_locked=was.bias_locked)
