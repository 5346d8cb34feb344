"""Putting layers on one another, and making one network of them at the end."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from .. import limits
from ..arrays import Bools, Floats, Ints
from .edits import Namer
from .labels import Labels
from .layer_specs import LayerSpec, Pooling, edge_count, shape_after
from .map_layers import pooling_weight
from .model import Network
from .node import Node, new_id
from .pictures import PictureShape
from .starts import randomize

JOINING_SCALE = 0.25
"""A neuron that joins a layer starts with a small say, so that what the network has learnt stays."""


class Stack:
    """Adds nodes and edges to a network. A layer is an array of nodes, of shape (channels, height, width).

    Checking a large network takes a while, so that is done only once, in `network`.
    """

    def __init__(self, base: Network, later: Sequence[Node] = ()) -> None:
        """Start from `base`. New neurons keep clear of the names of the nodes that are to come `later`."""
        self._base, self.nodes, self._namer = base, list(base.nodes), Namer([*base.nodes, *later])
        self._labels = Namer(taken=base.structure.label_names)
        self._edges = [(base.sources, base.targets, base.weights, base.locked)]
        """Sources, targets, weights and locks. A weight of NaN is yet to be drawn."""
        self._shared = base.shared

    def add(self, nodes: Sequence[Node]) -> Ints:
        """Append nodes as they are, and return them as one row."""
        limits.NODES.check(len(self.nodes) + len(nodes))
        self.nodes += nodes
        return np.arange(len(self.nodes) - len(nodes), len(self.nodes)).reshape(1, 1, -1)

    def add_layer(self, before: Ints, spec: LayerSpec, like: Node) -> Ints:
        """Add hidden neurons with the activation and the bias of `like`, which read the layer `before`.

        A pooling has neither.
        """
        layer = self.add_neurons(before, spec, Node("", "hidden") if isinstance(spec, Pooling) else like)
        self.join(before, layer, spec)
        return layer

    def add_neurons(self, before: Ints, spec: LayerSpec, like: Node, kept: Ints | None = None) -> Ints:
        """Add a layer's neurons without edges. `kept` are its first maps, or its first neurons."""
        shape = shape_after(PictureShape(*before.shape), spec)
        first = np.zeros(0, np.intp) if kept is None else kept.ravel()
        limits.NODES.check(len(self.nodes) + shape.size - len(first))
        model, nodes = Node("", "hidden", like.activation, bias=like.bias, slope=like.slope), []
        if isinstance(spec, int):
            names = [self._namer.for_kind("hidden") for _ in range(spec - len(first))]
            nodes = [model.but(name=name, combine=like.combine, id=new_id()) for name in names]
            return np.append(first, self.add(nodes)).reshape(shape)
        if isinstance(spec, Pooling):
            model = model.but(combine="max" if spec.kind == "max" else "sum", bias=None)
        letter = "p" if isinstance(spec, Pooling) else "c"
        stem = self._stem(int(first[0])) if len(first) else self._free_stem(letter)
        for channel in range(len(first) // (shape.height * shape.width), shape.channels):
            label = None if model.bias is None else self._labels.like(bias_label(stem, channel))
            for place in np.ndindex(shape[1:]):
                name = self._namer.like(map_neuron_name(stem, (channel, *place), shape))
                nodes.append(model.but(name=name, bias_shared=label, pixel=(channel, *place), id=new_id()))
        return np.append(first, self.add(nodes)).reshape(shape)

    def join(
        self,
        before: Ints,
        layer: Ints,
        spec: LayerSpec,
        kernels: Floats | None = None,
        locks: Bools | None = None,
    ) -> None:
        """Add the edges from `before` into `layer`. In a convolution's `kernels`, NaN is a new weight."""
        limits.EDGES.check(len(self._shared) + edge_count(PictureShape(*before.shape), spec))
        if isinstance(spec, int):
            self._connect(np.sort(before, axis=None), layer.reshape(-1, 1), np.nan, False)
            return
        patches = spec.patches(PictureShape(*before.shape))
        sources = patches.cut(before)
        if isinstance(spec, Pooling):
            self._connect(
                np.moveaxis(sources, 2, 0), layer[..., None, None], pooling_weight(spec, patches), True
            )
            return
        shape, stem = (len(layer), *sources.shape[2:]), self._stem(int(layer.flat[0]))
        names = list(map(self._labels.like, kernel_labels(stem, shape)))
        weights, locked, codes = (
            np.broadcast_to(each, shape)[:, None, None]
            for each in (
                np.nan if kernels is None else kernels,
                False if locks is None else locks,
                np.arange(len(names)).reshape(shape),
            )
        )
        self._connect(sources, layer[..., None, None, None], weights, locked, names, codes)

    def join_missing(self, before: Ints, layer: Ints) -> None:
        """Connect two layers fully, where the network that we began with may have some of those edges."""
        sources, targets = np.broadcast_arrays(np.sort(before, axis=None), layer.reshape(-1, 1))
        known = self._base.sources << 32 | self._base.targets
        self._connect(np.where(np.isin(sources << 32 | targets, known), -1, sources), targets, np.nan, False)

    def network(self, seed: int) -> Network:
        """Make the network, and draw the new weights."""
        sources, targets, weights, locked = map(np.concatenate, zip(*self._edges, strict=True))
        fresh = np.isnan(weights)
        network = self._base.rebuilt(
            self.nodes, sources, targets, np.nan_to_num(weights), locked, self._shared
        )
        had_weights = np.bincount(targets, ~fresh & ~network.structure.is_bias_edge, len(self.nodes)) > 0
        drawn = randomize(network, seed).weights * np.where(had_weights[targets], JOINING_SCALE, 1)
        return network.with_parameters(np.where(fresh, drawn, weights))

    def _connect(
        self,
        sources: Ints,
        targets: Ints,
        weights: Floats | float,
        locked: Bools | bool,
        names: Sequence[str] = (),
        codes: Ints | int = -1,
    ) -> None:
        """Add an edge for each element of these arrays, which broadcast, except where the source is −1."""
        arrays = np.broadcast_arrays(sources, targets, weights, locked, codes)
        sources, targets, weights, locked, codes = (each[arrays[0] >= 0] for each in arrays)
        self._edges.append((sources, targets, weights, locked))
        self._shared += Labels(names, codes)

    def _stem(self, node: int) -> str:
        """Give the name of a map neuron's layer, such as `c1`."""
        return self.nodes[node].name.partition(".")[0]

    def _free_stem(self, letter: str) -> str:
        taken = {self._stem(node) for node in range(len(self.nodes)) if "." in self.nodes[node].name}
        return next(stem for number in count(1) if (stem := f"{letter}{number}") not in taken)


def map_neuron_name(stem: str, pixel: Sequence[int], shape: Sequence[int]) -> str:
    """Name a neuron of the layer `stem` by its map and its place there, such as `c1.2[3,4]`."""
    return f"{stem}.{pixel[0] + 1}{_place(pixel[1:], shape[1:])}"


def kernel_labels(stem: str, shape: tuple[int, ...]) -> list[str]:
    """Name each weight of kernels that have the shape (filters, channels, patch rows, patch columns)."""
    return [f"{stem}.{number + 1} kernel{_place(rest, shape[1:])}" for number, *rest in np.ndindex(shape)]


def bias_label(stem: str, number: int) -> str:
    return f"{stem}.{number + 1} bias"


def _place(place: Sequence[int], shape: Sequence[int]) -> str:
    """Write a place such as `[2,3]`, counted from 1. Axes of length 1 are left out."""
    numbers = [str(number + 1) for number, length in zip(place, shape, strict=True) if length > 1]
    return f"[{','.join(numbers)}]" if numbers else ""
