"""Recognising the layers of feature maps, convolutions and poolings, from a network's nodes and edges."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..errors import BadInput
from .layer_specs import Convolution, LayerSpec, Pooling
from .model import Network
from .patches import Patches, slides_through
from .structure import Structure


@dataclass(frozen=True, eq=False)
class MapLayer:
    """A convolution or a pooling. Its neurons have one activation, and only a convolution has biases."""

    spec: Convolution | Pooling
    patches: Patches
    maps: Ints
    """Its neurons, of shape (maps, height, width)."""
    reads: Ints
    """The nodes that it slides over, of shape (channels, height, width)."""
    edges: Ints
    """Shape (maps, height, width, channels, patch rows, patch columns), with −1 in the padding.

    A pooling's map reads only its own channel, so that axis has length 1.
    """

    @property
    def is_convolution(self) -> bool:
        return isinstance(self.spec, Convolution)

    @cached_property
    def kernel_edges(self) -> Ints:
        """An edge for each weight of each kernel, of shape (filters, channels, patch rows, patch columns)."""
        return self.edges.max(axis=(1, 2))

    def kernels(self, network: Network) -> Floats:
        """Give the weights, in the shape of `kernel_edges`, which is that of ONNX and PyTorch."""
        return network.weights[self.kernel_edges]

    def biases(self, network: Network) -> Floats | None:
        """Give each filter's bias, if the layer has biases."""
        neurons = self.maps[:, 0, 0]
        return network.biases[neurons] if network.structure.has_own_bias[neurons[0]] else None


def pooling_weight(spec: Pooling, patches: Patches) -> float:
    return 1.0 if spec.kind == "max" else 1 / math.prod(patches.size)


_wired: WeakKeyDictionary[Structure, dict[int, MapLayer]] = WeakKeyDictionary()
_found: WeakKeyDictionary[Network, dict[int, MapLayer]] = WeakKeyDictionary()


def map_layers(network: Network) -> dict[int, MapLayer]:
    """Find the convolutions and poolings, by their numbers in `Structure.layers`.

    A layer that has been edited out of shape is not among them. It is a plain layer.
    """

    def has_its_weights(layer: MapLayer) -> bool:
        if isinstance(layer.spec, Convolution):
            return True
        edges, weight = layer.edges[layer.edges >= 0], pooling_weight(layer.spec, layer.patches)
        return bool(network.locked[edges].all() and (network.weights[edges] == weight).all())

    if network not in _found:
        _found[network] = {
            n: each for n, each in wired_layers(network.structure).items() if has_its_weights(each)
        }
    return _found[network]


def wired_layers(structure: Structure) -> dict[int, MapLayer]:
    """Find the layers that are wired as a convolution or a pooling, whatever their weights are."""
    if structure not in _wired:
        found = {number: _recognise(structure, number) for number in range(1, len(structure.layers))}
        _wired[structure] = {number: layer for number, layer in found.items() if layer}
    return _wired[structure]


def as_picture(structure: Structure, layer: int) -> Ints:
    """Arrange a layer as a convolution would read it: as its picture, or else as one row of values."""
    nodes = structure.layers[layer] if layer else structure.inputs
    picture = structure.picture_of(nodes) if layer else structure.input_picture
    return nodes.reshape(1, 1, -1) if picture is None else picture


def hidden_specs(network: Network) -> list[LayerSpec]:
    """Tell what each hidden layer is."""
    found, layers = map_layers(network), network.structure.layers
    return [found[n].spec if n in found else len(layers[n]) for n in range(1, len(layers) - 1)]


def is_pooling(network: Network) -> Bools:
    """Tell for each node whether it is a neuron of a pooling. Its fixed weights are no parameters."""
    found = np.zeros(len(network.nodes), bool)
    for layer in map_layers(network).values():
        found[layer.maps] = not layer.is_convolution
    return found


def without_pooling(network: Network, neurons: Ints) -> Ints:
    """Leave out the neurons of poolings, which take no part in a choice of activation for many layers."""
    return neurons[~is_pooling(network)[neurons]]


def ordinary_neurons(network: Network) -> Ints:
    """Find the hidden neurons that a choice of activation for all is about: no ports, and no poolings."""
    return without_pooling(network, network.structure.hidden_neurons)


def with_whole_maps(network: Network, neurons: Ints) -> Ints:
    """Add all of each convolution or pooling that has one of `neurons`, as it has only one activation."""
    maps = [
        layer.maps.ravel() for layer in map_layers(network).values() if np.isin(layer.maps, neurons).any()
    ]
    return np.unique(np.concatenate([neurons, *maps]))


def set_kernel(network: Network, layer: int, number: int, weights: ArrayLike) -> Network:
    """Give filter `number` of a convolution these weights. One grid of them serves every channel."""
    found = map_layers(network).get(layer)
    if not (found and found.is_convolution and 0 <= number < len(found.maps)):
        raise BadInput(f"Layer {layer} is no convolution with a filter {number}, counting from 0.")
    edges, changed = found.kernel_edges[number], network.weights.copy()
    try:
        changed[edges] = weights
    except (TypeError, ValueError):
        raise BadInput(f"The kernel needs numbers in the shape {edges.shape}.") from None
    return network.with_parameters(changed)


def _recognise(structure: Structure, number: int) -> MapLayer | None:
    neurons = structure.layers[number]
    if (maps := structure.picture_of(neurons)) is None:
        return None
    kinds = {(structure.activations[n], structure.combines[n]) for n in neurons.tolist()}
    (activation, combine), *others = kinds
    if others or activation == "softmax" or combine == "product":
        return None
    edges = np.flatnonzero(structure.layer_numbers[structure.targets] == number)
    if not len(edges) or np.ptp(structure.slopes[neurons]):
        return None
    reads = as_picture(structure, int(structure.layer_numbers[structure.sources[edges[0]]]))
    sources = _pixels(structure, reads)[:, structure.sources[edges]]
    targets = _pixels(structure, maps)[:, structure.targets[edges]]
    if sources.min() < 0:
        return None
    if combine == "sum":
        for patches, grid in _grids(edges, sources, targets, reads.shape, maps.shape, 1):
            layer = MapLayer(Convolution(len(maps), *patches.settings()), patches, maps, reads, grid)
            if _shares_its_kernels(structure, layer):
                return layer
    if len(maps) != len(reads) or (sources[0] != targets[0]).any() or structure.has_own_bias[neurons].any():
        return None
    sources[0] = 0
    for patches, grid in _grids(edges, sources, targets, (1, *reads.shape[1:]), maps.shape, None):
        size, stride, padding = patches.settings()
        spec = Pooling(
            size, "max" if combine == "max" else "mean", None if stride == size else stride, padding
        )
        return MapLayer(spec, patches, maps, reads, grid)
    return None


def _pixels(structure: Structure, picture: Ints) -> Ints:
    """Give each node's channel, row and column in `picture`, or −1, in shape (3, nodes)."""
    pixels = np.full((3, structure.size), -1)
    pixels[:, picture] = np.indices(picture.shape)
    return pixels


def _grids(
    edges: Ints,
    sources: Ints,
    targets: Ints,
    reads: tuple[int, ...],
    maps: tuple[int, ...],
    stride: int | None,
) -> Iterator[tuple[Patches, Ints]]:
    """Yield each way to see the edges as whole patches, with the edges as `MapLayer.edges` has them.

    `sources` and `targets` are the pixels at the edges' ends, and `reads` and `maps` the pictures' shapes.
    """
    slides, first_map = [], targets[0] == 0
    for axis in (1, 2):
        first, last = np.full(maps[axis], reads[axis]), np.full(maps[axis], -1)
        np.minimum.at(first, targets[axis, first_map], sources[axis, first_map])
        np.maximum.at(last, targets[axis, first_map], sources[axis, first_map])
        slides.append(slides_through(reads[axis], first, last, stride) if last.min() >= 0 else [])
    for patches in map(Patches._make, product(*slides)):
        rows, columns = (sources[axis] - patches[axis - 1].starts[targets[axis]] for axis in (1, 2))
        inside = (rows >= 0) & (rows < patches.down.size) & (columns >= 0) & (columns < patches.across.size)
        # No two edges have the same ends, so the right number of them fills every patch.
        if inside.all() and len(edges) == maps[0] * reads[0] * patches.pixels_read:
            grid = np.full((*maps, reads[0], *patches.size), -1)
            grid[(*targets, sources[0], rows, columns)] = edges
            yield patches, grid


def _shares_its_kernels(structure: Structure, layer: MapLayer) -> bool:
    """Tell whether each weight of a kernel, and each filter's bias, is one parameter and used only here."""
    present, labels = layer.edges >= 0, structure.shared.codes[layer.kernel_edges]
    if layer.kernel_edges.min() < 0 or labels.min() < 0:
        return False
    if (present & (structure.shared.codes[layer.edges] != labels[:, None, None])).any():
        return False
    if (structure.uses_of[layer.kernel_edges] != present.sum(axis=(1, 2))).any():
        return False
    if not structure.has_own_bias[layer.maps].any():
        return True
    biases = len(structure.sources) + layer.maps.reshape(len(layer.maps), -1)
    one_each = (structure.owners[biases] == structure.owners[biases[:, :1]]) & (
        structure.uses_of[biases] == biases.shape[1]
    )
    return bool(one_each.all() and structure.has_own_bias[layer.maps].all())
