"""The nodes that reading a graph has made, and the network of those that its outputs need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ... import limits
from ...arrays import Bools, Floats, Ints
from ...formulas.activations import DEFAULT_SLOPE
from ...network import Network, Node, Scaling
from .linear_tensor import COLUMNS, ONE, Sums
from .steps import OnnxStep


@dataclass(frozen=True)
class _NeuronKind:
    activation: str = "linear"
    slope: float = DEFAULT_SLOPE
    product: bool = False
    step: OnnxStep | None = None


class Neurons:
    """Nodes are columns of `Sums`: the constant, the inputs, and then the neurons as they are made."""

    def __init__(self, inputs: int) -> None:
        limits.NODES.check(inputs)
        self.inputs = np.arange(1, inputs + 1)
        self.step: OnnxStep | None = None
        """The step being read."""
        self._offsets, self._scales = np.zeros(inputs + 1), np.ones(inputs + 1)
        self._fills: dict[int, float] = {}
        self._kinds = [_NeuronKind()] * (inputs + 1)
        self._sums = [Sums.listing(inputs + 1, [], [], [])]
        self._edges = 0

    def add(
        self, activation: str, sums: Sums, slopes: ArrayLike = DEFAULT_SLOPE, product: bool = False
    ) -> Sums:
        """Make a neuron for each of `sums`, and return their values."""
        first = len(self._kinds)
        self._edges += sums.present.nnz
        if first + len(sums) > COLUMNS:
            limits.NODES.check(first + len(sums))
        if self._edges > 8 * limits.EDGES.most:
            limits.EDGES.check(self._edges)
        # A slope is a typed number that float32 has rounded.
        typed = np.broadcast_to(slopes, len(sums)).astype(np.float32).astype(str).astype(float)
        self._kinds += [_NeuronKind(activation, slope, product, self.step) for slope in typed.tolist()]
        self._sums.append(sums)
        return Sums.of(np.arange(first, len(self._kinds)))

    def _linear(self, sums: Sums, product: bool = False) -> Ints:
        return self.add("linear", sums, product=product).single_terms()[0]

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
                node[apart], weight[apart] = self._linear(factor[apart]), 1
            nodes = np.vstack([nodes, node])
            weights.append(weight)
        real = nodes != ONE
        edges = Sums.listing(count, np.nonzero(real)[1], nodes[real], np.array(weights)[real])
        made = self._linear(edges, product=True)
        return Sums.of(np.where(real.any(axis=0), made, ONE), gains)

    def rescale(self, terms: Sums) -> Sums | None:
        """Take `a × input + b` as those inputs' scaling. None if `terms` are anything else."""
        nodes, weights, constants = terms.single_terms()
        plain = np.isin(nodes, self.inputs).all() and len(set(nodes.tolist())) == len(nodes)
        if not (plain and (weights > 0).all()):
            return None
        self._scales[nodes] /= weights
        self._offsets[nodes] -= constants * self._scales[nodes]
        return Sums.of(nodes)

    def fill(self, inputs: Sums, values: Floats) -> None:
        """Give each of `inputs` the value that it takes, after its scaling so far, when it is missing."""
        nodes = inputs.single_terms()[0]
        fills = self._offsets[nodes] + self._scales[nodes] * values
        given = zip(nodes.tolist(), fills.tolist(), strict=True)
        self._fills = {node: fill for node, fill in given if not math.isnan(fill)} | self._fills

    def paired(self, values: Sums) -> Sums:
        """Write two sigmoids of opposite sums as 1 − p and p. Return any other values as they are."""
        nodes, weights, constants = values.single_terms()
        if len(values) != 2 or (nodes <= ONE).any() or (weights != 1).any() or constants.any():
            return values
        first, second = (Sums.stacked(self._sums)[[node]] for node in nodes.tolist())
        sigmoids = all(self._kinds[node].activation == "sigmoid" for node in nodes.tolist())
        if not sigmoids or (first + second).entries()[2].any():
            return values
        return Sums.stacked([1.0 - values[[1]], values[[1]]])

    def add_up_to_one(self, terms: Sums) -> bool:
        """Tell whether `terms` are a softmax group, or one sigmoid's two probabilities."""
        nodes, weights, constants = terms.single_terms()
        kinds = {self._kinds[node].activation if node > 0 else None for node in nodes.tolist()}
        if kinds == {"sigmoid"} and len(nodes) == 2 and nodes[0] == nodes[1]:
            return weights.tolist() == [-1, 1] and constants.tolist() == [1, 0]
        return kinds == {"softmax"} and bool((weights == 1).all()) and not constants.any()

    def network(self, values: Sums, layer: Bools) -> Network:
        """Build the network whose outputs are `values`. Its nodes are named by number.

        `layer` marks the values that are a dense layer's sums.
        """
        outputs, scalings = self._outputs(values, layer)
        rows, sources, weights = Sums.stacked(self._sums).entries()
        constant = sources == ONE
        biases = dict(zip(rows[constant].tolist(), weights[constant].tolist(), strict=True))
        targets, sources, weights = rows[~constant], sources[~constant], weights[~constant]
        live = self._live(outputs, sources, targets)
        used = live[targets]
        targets, sources, weights = targets[used], sources[used], weights[used]
        kept = self._join_products(outputs, sources, targets, weights)
        live[sources[~kept]] = False
        live[self.inputs] = False
        live[outputs] = False
        hidden = np.flatnonzero(live)
        self._check_softmax(hidden, outputs)

        scalings |= {n: _scaling(self._offsets[n], self._scales[n]) for n in self.inputs.tolist()}
        nodes = [
            Node(str(n), "input", scaling=scalings[n], fill=self._fills.get(n)) for n in self.inputs.tolist()
        ]
        for node in [*hidden.tolist(), *outputs.tolist()]:
            made, kind = self._kinds[node], "hidden" if live[node] else "output"
            combine = "product" if made.product else "sum"
            neuron = Node(str(node), kind, made.activation, combine, biases.get(node), slope=made.slope)
            nodes.append(neuron.but(scaling=scalings.get(node)))
        places = np.zeros(len(self._kinds), np.intp)
        places[np.concatenate([self.inputs, hidden, outputs])] = np.arange(len(nodes))
        return Network.of(nodes, places[sources[kept]], places[targets[kept]], weights[kept])

    def _outputs(self, values: Sums, layer: Bools) -> tuple[Ints, dict[int, Scaling | None]]:
        """Find each value's output neuron and scaling. Make a neuron for a value that has none of its own."""
        nodes, weights, constants = values.single_terms()
        own = np.zeros(len(nodes), bool)
        own[np.unique(nodes, return_index=True)[1]] = True
        own &= (nodes > len(self.inputs)) & (weights > 0)
        # The one weight of a last layer is a weight to train, not a change of units.
        own &= ~layer
        scalings = {int(nodes[at]): _scaling(constants[at], weights[at]) for at in np.flatnonzero(own)}
        if not own.all():
            nodes[~own] = self._linear(values[~own])
        return nodes, scalings

    def _live(self, outputs: Ints, sources: Ints, targets: Ints) -> Bools:
        live = np.zeros(len(self._kinds), bool)
        live[outputs] = True
        starts = np.searchsorted(targets, np.arange(len(live) + 1))
        for node in reversed(range(len(live))):
            if live[node]:
                live[sources[starts[node] : starts[node + 1]]] = True
        return live

    def _join_products(self, outputs: Ints, sources: Ints, targets: Ints, weights: Floats) -> Bools:
        """Merge a bare product into the one neuron that gives it a bias and an activation.

        Changes `targets`, and returns which edges remain.
        """
        size = len(self._kinds)
        bare = np.array([made.product for made in self._kinds])
        summing = ~bare
        bare[outputs] = False
        fan_in, fan_out = np.bincount(targets, minlength=size), np.bincount(sources, minlength=size)
        joins = bare[sources] & summing[targets] & (fan_out[sources] == 1) & (fan_in[targets] == 1)
        joins &= weights == 1
        heir = np.arange(size)
        heir[sources[joins]] = targets[joins]
        for node in targets[joins].tolist():
            self._kinds[node] = replace(self._kinds[node], product=True)
        targets[:] = heir[targets]
        return ~joins

    def _check_softmax(self, hidden: Ints, outputs: Ints) -> None:
        shown = {self._kinds[node] for node in outputs.tolist() if self._kinds[node].activation == "softmax"}
        for node, made in enumerate(self._kinds):
            if made.activation != "softmax" or made.step is None:
                continue
            if node in hidden or (made in shown and (len(shown) > 1 or node not in outputs)):
                raise made.step.refusal("but here softmax must be one whole group of outputs")


def _scaling(offset: float, scale: float) -> Scaling | None:
    return None if (offset, scale) == (0, 1) else Scaling(float(offset), float(scale))
