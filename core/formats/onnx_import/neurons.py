"""The nodes that reading a graph has made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ... import limits
from ...arrays import Floats, Ints
from ...formulas.activations import DEFAULT_SLOPE
from ...network.node import Combine
from ...signature import TensorContents
from ..onnx_activations import KNOWN_ACTIVATIONS
from .feature_maps import FeatureMaps
from .linear_tensor import COLUMNS, ONE, Sums
from .steps import OnnxStep


@dataclass(frozen=True)
class NeuronKind:
    activation: str = "linear"
    slope: float = DEFAULT_SLOPE
    combine: Combine = "sum"
    formula: str = ""
    """The formula of an activation that is not built in."""
    step: OnnxStep | None = None


class Neurons:
    """Nodes are columns of `Sums`: the constant, the inputs, and then the neurons as they are made."""

    def __init__(self, inputs: int) -> None:
        limits.NODES.check(inputs)
        self.inputs = np.arange(1, inputs + 1)
        self.step: OnnxStep | None = None
        """The step being read."""
        self.offsets, self.scales = np.zeros(inputs + 1), np.ones(inputs + 1)
        self.fills: dict[int, float] = {}
        self.kinds = [NeuronKind()] * (inputs + 1)
        self.pixels: dict[int, tuple[int, ...]] = {}
        self.maps: dict[int, FeatureMaps] = {}
        """The convolutions and poolings, each under its first neuron. Their neurons' sums are left empty."""
        self.fixed: list[int] = []
        """The neurons whose edges are locked."""
        self._sums = [Sums.listing(inputs + 1, [], [], [])]
        self._edges = 0

    def all_sums(self) -> Sums:
        return Sums.stacked(self._sums)

    def add(
        self,
        activation: str,
        sums: Sums,
        slopes: ArrayLike = DEFAULT_SLOPE,
        combine: Combine = "sum",
        formula: str = "",
    ) -> Sums:
        """Make a neuron for each of `sums`, and return their values."""
        if combine == "sum" and (values := self.folded_in(activation, sums, slopes, formula)) is not None:
            return values
        return self._append(activation, sums, slopes, combine, formula)

    def _append(self, activation: str, sums: Sums, slopes: ArrayLike, combine: Combine, formula: str) -> Sums:
        first = len(self.kinds)
        self._edges += sums.present.nnz
        if first + len(sums) > COLUMNS:
            limits.NODES.check(first + len(sums))
        if self._edges > 8 * limits.EDGES.most:
            limits.EDGES.check(self._edges)
        # A slope is a typed number that float32 has rounded.
        typed = np.broadcast_to(slopes, len(sums)).astype(np.float32).astype(str).astype(float).tolist()
        kinds = {slope: NeuronKind(activation, slope, combine, formula, self.step) for slope in set(typed)}
        self.kinds += map(kinds.__getitem__, typed)
        self._sums.append(sums)
        return Sums.of(np.arange(first, len(self.kinds)))

    def add_maps(
        self,
        maps: FeatureMaps,
        activation: str = "linear",
        slopes: ArrayLike = DEFAULT_SLOPE,
        formula: str = "",
    ) -> Sums:
        """Make the neurons of a convolution or a pooling, and return their values."""
        first, count = len(self.kinds), math.prod(maps.shape)
        limits.NODES.check(count)
        self.maps[first] = maps
        self.pixels.update(enumerate(np.ndindex(maps.shape), first))
        combine = "max" if maps.kind == "max" else "sum"
        return self._append(activation, Sums.listing(count, [], [], []), slopes, combine, formula)

    def folded_in(
        self, activation: str, sums: Sums, slopes: ArrayLike = DEFAULT_SLOPE, formula: str = ""
    ) -> Sums | None:
        """Make feature maps again with an activation, if `sums` only rescale ones that have none yet."""
        if not self.maps or activation == "softmax":
            return None
        nodes, gains, shifts = sums.single_terms()
        order = np.argsort(nodes)
        first = int(nodes[order[0]])
        maps = self.maps.get(first)
        if not maps or self.kinds[first].activation != "linear":
            return None
        whole = np.array_equal(nodes[order], first + np.arange(math.prod(maps.shape)))
        if not whole or not (maps := maps.rescaled(gains[order], shifts[order])):
            return None
        slopes = np.broadcast_to(slopes, len(order))[order]
        return self.add_maps(maps, activation, slopes, formula)[nodes - first]

    def see_as_picture(self, nodes: Ints) -> None:
        """Give nodes of shape (channels, height, width) their pixels, unless some have one already."""
        real = nodes != ONE
        nodes = nodes[:, real.any(axis=(0, 2))][:, :, real.any(axis=(0, 1))]
        is_one_row = nodes.shape[:2] == (1, 1)
        if nodes.all() and not is_one_row and self.pixels.keys().isdisjoint(nodes.ravel().tolist()):
            self.pixels.update(zip(nodes.ravel().tolist(), np.ndindex(nodes.shape), strict=True))

    def linear(self, sums: Sums, combine: Combine = "sum") -> Ints:
        return self.add("linear", sums, combine=combine).single_terms()[0]

    def reads(self, nodes: Ints) -> bool:
        """Tell whether any neuron so far reads one of `nodes`."""
        read = [sums.present.indices for sums in self._sums] + [maps.reads for maps in self.maps.values()]
        return any(np.isin(each, nodes).any() for each in read)

    def largest(self, terms: Sums, count: int) -> Sums:
        """Make `count` neurons, each for the largest in its own run of `terms`."""
        nodes, weights, constants = terms.single_terms()
        rows, real = np.arange(len(terms)) * count // len(terms), constants > -np.inf
        # A term is one edge, so a longer sum or a node met before needs a neuron of its own.
        apart = np.ones(len(terms), bool)
        apart[np.unique(rows * COLUMNS + nodes, return_index=True)[1]] = False
        apart = real & (apart | (nodes <= ONE) | (constants != 0))
        if apart.any():
            nodes[apart], weights[apart] = self.linear(terms[np.flatnonzero(apart)]), 1
        return Sums.of(self.linear(Sums.listing(count, rows[real], nodes[real], weights[real]), "max"))

    def multiply(self, factors: Sequence[Sums]) -> Sums:
        """Make a product neuron for each row of `factors`, and return their values."""
        count = len(factors[0])
        gains, nodes, weights = np.ones(count), np.empty((0, count), int), []
        for factor in factors:
            node, weight, constant = factor.single_terms()
            gains[node == ONE] *= constant[node == ONE]
            # A factor is one edge, so a longer sum or a node met before needs a neuron of its own.
            apart = (node != ONE) & ((node < 0) | (constant != 0) | (nodes == node).any(axis=0))
            if apart.any():
                node[apart], weight[apart] = self.linear(factor[apart]), 1
            nodes = np.vstack([nodes, node])
            weights.append(weight)
        real = nodes != ONE
        edges = Sums.listing(count, np.nonzero(real)[1], nodes[real], np.array(weights)[real])
        made = self.linear(edges, "product")
        return Sums.of(np.where(real.any(axis=0), made, ONE), gains)

    def rescale(self, terms: Sums) -> Sums | None:
        """Take `a × input + b` as those inputs' scaling. None if `terms` are anything else."""
        nodes, weights, constants = terms.single_terms()
        plain = np.isin(nodes, self.inputs).all() and len(set(nodes.tolist())) == len(nodes)
        if not (plain and (weights > 0).all()):
            return None
        self.scales[nodes] /= weights
        self.offsets[nodes] -= constants * self.scales[nodes]
        return Sums.of(nodes)

    def fill(self, inputs: Sums, values: Floats) -> None:
        """Give each of `inputs` the value that it takes, after its scaling so far, when it is missing."""
        nodes = inputs.single_terms()[0]
        fills = self.offsets[nodes] + self.scales[nodes] * values
        given = zip(nodes.tolist(), fills.tolist(), strict=True)
        self.fills = {node: fill for node, fill in given if not math.isnan(fill)} | self.fills

    def _sigmoids_sums(self, values: Sums) -> Sums | None:
        """Find the sums of `values`, if each is just the value of a sigmoid neuron."""
        nodes, weights, constants = values.single_terms()
        if (nodes <= ONE).any() or (weights != 1).any() or constants.any():
            return None
        sigmoids = all(self.kinds[n].activation == "sigmoid" and n not in self.pixels for n in nodes.tolist())
        return self.all_sums()[nodes] if sigmoids else None

    def paired(self, values: Sums) -> Sums:
        """Write two sigmoids of opposite sums as 1 − p and p. Return any other values as they are."""
        sums = self._sigmoids_sums(values) if len(values) == 2 else None
        if sums is None or (sums[[0]] + sums[[1]]).entries()[2].any():
            return values
        return Sums.stacked([1.0 - values[[1]], values[[1]]])

    def kind_of_pair(self, values: Sums) -> TensorContents | None:
        """Tell whether `values` are one neuron's answers for two classes: 1 − p and p, or −s and s."""
        nodes, weights, constants = values.single_terms()
        if weights.tolist() != [-1, 1] or not nodes[0] == nodes[1] > len(self.inputs) or constants[1]:
            return None
        pairs: dict[object, TensorContents] = {("sigmoid", 1): "probabilities", ("linear", 0): "margins"}
        return pairs.get((self.kinds[nodes[0]].activation, constants[0]))

    def shares(self, values: Sums) -> Sums | None:
        """Divide `values` by their total. None unless they are probabilities."""
        values = self.paired(values)
        nodes, weights, constants = values.single_terms()
        kinds = {self.kinds[node].activation if node > 0 else None for node in nodes.tolist()}
        is_softmax = kinds == {"softmax"} and (weights == 1).all() and not constants.any()
        if is_softmax or self.kind_of_pair(values) == "probabilities":
            return values
        if (sums := self._sigmoids_sums(values)) is None:
            return None
        # One class against the rest: p / Σ p is the softmax of ln p.
        logarithms = self.add("log_sigmoid", sums, formula=KNOWN_ACTIVATIONS["log_sigmoid"].formula)
        shares = self.add("softmax", logarithms)
        self.fixed += shares.single_terms()[0].tolist()
        return shares
