"""What follows from a network's wiring alone, worked out once and shared by every change of weights."""

import math
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import get_args

import numpy as np

from ..arrays import Bools, Floats, Ints, grouped, order_of
from ..errors import BadInput, quoted
from ..formulas.activations import Activation
from ..formulas.typed import Formula
from .labels import Labels
from .members import UsePath
from .node import Combine, Kind, Node


class Structure:
    """Nodes and edges are indices into the network. Every array is over its nodes unless it says so."""

    def __init__(
        self,
        nodes: tuple[Node, ...],
        sources: Ints,
        targets: Ints,
        shared: Labels,
        activation_table: Mapping[str, Activation],
    ) -> None:
        self.size = len(nodes)
        self.sources, self.targets = sources, targets
        self.ids = np.array([node.id for node in nodes], np.intp)
        kinds = np.array([node.kind for node in nodes], str)
        self.inputs, self.hidden, self.bias_nodes, self.outputs, self.features = (
            np.flatnonzero(kinds == kind) for kind in get_args(Kind)
        )
        self.input_layer: Ints = np.concatenate([self.inputs, self.features])
        """The nodes whose values come from a row of data: the inputs, and then the features."""
        self._input_names = tuple(nodes[index].name for index in self.inputs.tolist())
        self.formulas = [_formula(nodes[index], self._input_names) for index in self.features.tolist()]
        """Per feature."""
        self.is_neuron: Bools = (kinds == "hidden") | (kinds == "output")
        self.is_bias: Bools = kinds == "bias"
        self.combines: list[Combine] = [node.combine for node in nodes]
        combines = np.array(self.combines, str)
        self.is_sum, self.is_product, self.is_max = (combines == each for each in get_args(Combine))
        self.has_own_bias = np.array([node.bias is not None for node in nodes], bool)
        self.bias_locked = np.array([node.bias_locked for node in nodes], bool)
        self.shared, self.bias_shared = shared, Labels.of(node.bias_shared for node in nodes)
        """The labels of the edges' weights, and of the nodes' biases."""
        self.label_names = shared.names + self.bias_shared.names
        self.has_sharing = bool(self.label_names)
        self.activations = [node.activation for node in nodes]
        self.activation_table = activation_table
        """Each activation that a neuron of this network can name."""
        self.functions = [activation_table[name] for name in self.activations]
        """Each node's activation."""
        self.slopes: Floats = np.array([node.slope for node in nodes], float)
        self.softmax = np.flatnonzero(self.uses("softmax"))
        self.offsets: Floats = np.array([n.scaling.offset if n.scaling else 0 for n in nodes], float)
        self.scales: Floats = np.array([n.scaling.scale if n.scaling else 1 for n in nodes], float)
        self.fills: Floats = np.array([nodes[index].fill for index in self.inputs.tolist()], float)
        """Per input, the value that stands in for a missing one, or NaN when it has none."""
        self._pixels = [node.pixel for node in nodes]
        self._members = [node.member for node in nodes]
        self.has_parts = any(self._members)

    @cached_property
    def in_part(self) -> Bools:
        return np.array([member is not None for member in self._members], bool)

    @cached_property
    def is_passing(self) -> Bools:
        """Whether a node is a port that only passes a value on. Such a node is no neuron of the user's."""
        found = np.zeros(self.size, bool)
        if self.has_parts:
            found[self.hidden] = [bool((m := self._members[n]) and m.port) for n in self.hidden.tolist()]
            found &= self.uses("linear") & self.is_sum & ~self.has_own_bias
        return found

    @cached_property
    def hidden_neurons(self) -> Ints:
        """The hidden nodes without the ports that only pass a value on."""
        return self.hidden[~self.is_passing[self.hidden]]

    @cached_property
    def part_uses(self) -> dict[UsePath, Ints]:
        """Each use of a part → all the nodes in it. A use comes before those that it holds."""
        found: dict[UsePath, list[int]] = {}
        for index, member in enumerate(self._members):
            path = member.path if member else ()
            for depth in range(1, len(path) + 1):
                found.setdefault(path[:depth], []).append(index)
        return {path: np.array(nodes, np.intp) for path, nodes in found.items()}

    def activation_of(self, neurons: Ints) -> str:
        """Name the activation that all of `neurons` have, or else say `mixed`."""
        used = {self.activations[neuron] for neuron in neurons.tolist()}
        return used.pop() if len(used) == 1 else "mixed"

    @property
    def narrowest_layer(self) -> int:
        """The number of the first hidden layer with the fewest neurons. In an encoder, that is the code."""
        return min(range(1, len(self.layers) - 1), key=lambda number: len(self.layers[number]))

    def picture_of(self, nodes: Ints) -> Ints | None:
        """Arrange `nodes` in an array of shape (channels, height, width), if they are all of one picture."""
        pixels = [self._pixels[node] for node in nodes.tolist()]
        if not pixels or None in pixels:
            return None
        places = np.array(pixels).T
        shape = (places.max(axis=1) + 1).tolist()
        if math.prod(shape) != len(nodes):
            return None
        picture = np.full(shape, -1)
        picture[tuple(places)] = nodes
        return picture if picture.min() >= 0 else None

    @cached_property
    def input_picture(self) -> Ints | None:
        """The inputs that are pixels, in an array of shape (channels, height, width), if they fill one."""
        return self.picture_of(self.inputs[[self._pixels[node] is not None for node in self.inputs.tolist()]])

    def uses(self, *activations: str) -> Bools:
        """Tell for each node whether it has one of these activations."""
        return np.array([name in activations for name in self.activations], bool)

    def filled(self, rows: Floats) -> Floats:
        """Put each input's fill in place of its NaNs, for rows of shape (rows, inputs)."""
        if np.isnan(self.fills).all() or not (gaps := np.isnan(rows)).any():
            return rows
        return np.where(gaps, self.fills, rows)

    def with_features(self, rows: Floats) -> Floats:
        """Add a column for each feature to rows of shape (rows, inputs). What is not finite is NaN."""
        if not self.formulas:
            return rows
        whole = np.empty((len(rows), len(self.input_layer)), order="F")
        whole[:, : len(self.inputs)] = rows
        columns = dict(zip(self._input_names, whole.T, strict=False))
        for place, formula in enumerate(self.formulas, len(self.inputs)):
            whole[:, place] = formula.values(columns)
        return whole

    def input_values(self, rows: Floats, out: Floats | None = None) -> Floats:
        """Scale rows in the user's units, with their features, to the input layer's values (nodes, rows)."""
        if not self.scales_inputs:
            return rows.T if out is None else np.positive(rows.T, out=out)
        offsets, values = self.offsets[self.input_layer, None], rows.T
        if offsets.any():  # pixels seldom have one
            values = out = np.subtract(values, offsets, out=out, order="C")
        return np.divide(values, self.scales[self.input_layer, None], out=out, order="C")

    def check_features(self, rows: Floats, places: Ints | None = None) -> None:
        """Raise `BadInput` where a feature has no finite value. `places` are the rows' places in the data."""
        for formula in self.formulas:
            columns = dict(zip(self._input_names, rows.T, strict=True))
            formula.checked(columns, None if places is None else places + 1)

    @cached_property
    def feature_links(self) -> tuple[Ints, Ints]:
        """Each input that a formula reads, and the feature that has that formula."""
        inputs = dict(zip(self._input_names, self.inputs.tolist(), strict=True))
        pairs = zip(self.features.tolist(), self.formulas, strict=True)
        links = [(inputs[name], feature) for feature, formula in pairs for name in formula.variables]
        read, readers = np.array(links, np.intp).reshape(-1, 2).T
        return read, readers

    @cached_property
    def has_ties(self) -> bool:
        """Whether the tie rule applies."""
        return any(self.activation_table[name].has_ties for name in set(self.activations))

    @cached_property
    def scales_inputs(self) -> bool:
        return bool(self.offsets[self.input_layer].any() or (self.scales[self.input_layer] != 1).any())

    @cached_property
    def index_of(self) -> dict[int, int]:
        """A node's id → its index."""
        return {node_id: index for index, node_id in enumerate(self.ids.tolist())}

    @cached_property
    def edge_keys(self) -> Ints:
        """Per edge, a number that stays the same through every edit, as a node's id does."""
        return self.ids[self.sources] << 32 | self.ids[self.targets]

    @cached_property
    def owners(self) -> Ints:
        """Per edge and then per node, the first of its label, whose parameter its weight or bias is."""
        return np.append(self.shared.owners, len(self.sources) + self.bias_shared.owners)

    @cached_property
    def uses_of(self) -> Ints:
        """Per edge and then per node, how many have the same weight or bias. It is 1 without sharing."""
        return np.bincount(self.owners)[self.owners]

    @cached_property
    def is_bias_edge(self) -> Bools:
        """Per edge, whether it adds a constant to its target: a bias in the form of a node."""
        return self.is_bias[self.sources] & self.is_sum[self.targets]

    @cached_property
    def has_bias(self) -> Bools:
        """Whether a neuron has a bias in either form."""
        found = self.has_own_bias.copy()
        found[self.targets[self.is_bias_edge]] = True
        return found

    @cached_property
    def group(self) -> Ints:
        """The node that stands for each: itself, except that the softmax outputs act as one."""
        group = np.arange(self.size)
        group[self.softmax] = self.softmax[:1]
        return group

    @cached_property
    def _fan_out(self) -> tuple[Ints, Ints]:
        """Where each group's edges start, and their targets' groups, in order of source."""
        sources = self.group[self.sources]
        order = order_of(sources)
        return np.searchsorted(sources[order], np.arange(self.size + 1)), self.group[self.targets[order]]

    def _fed_by(self, groups: Ints) -> Ints:
        starts, targets = self._fan_out
        return np.concatenate([targets[starts[group] : starts[group + 1]] for group in groups.tolist()])

    @cached_property
    def depths(self) -> Ints:
        """0 where there is no sum; for a neuron, one more than its deepest source; −1 past a cycle."""
        waiting = np.bincount(self.group[self.targets], minlength=self.size)
        depths = np.full(self.size, -1)
        ready, depth = np.flatnonzero(~self.is_neuron), 0
        while depth < 2 or len(ready):
            if len(ready):
                depths[ready] = depth
                waiting -= np.bincount(self._fed_by(ready), minlength=self.size)
            ready, depth = np.flatnonzero((waiting == 0) & (depths < 0)), depth + 1
        return depths[self.group]

    def downstream(self, node: int) -> Bools:
        """Mark `node`, and the nodes whose values depend on it."""
        reached = np.zeros(self.size, bool)
        front = self.group[[node]]
        while len(front):
            reached[front] = True
            front = np.unique(self._fed_by(front))
            front = front[~reached[front]]
        return reached[self.group]

    def incoming(self, node: int) -> Ints:
        """Find the edges into `node`."""
        return np.flatnonzero(self.targets == node)

    @cached_property
    def layers(self) -> list[Ints]:
        """The input layer, the hidden neurons of each depth, and the outputs."""
        return [self.input_layer, *grouped(self.hidden, self.depths).values(), self.outputs]

    @cached_property
    def layer_numbers(self) -> Ints:
        """Each node's place in `layers`, or 0 for a bias node."""
        numbers = np.zeros(self.size, np.intp)
        for number, nodes in enumerate(self.layers):
            numbers[nodes] = number
        return numbers


_parse = lru_cache(maxsize=1024)(Formula.parse)


def _formula(node: Node, inputs: tuple[str, ...]) -> Formula:
    try:
        return _parse(node.formula or "", inputs)
    except BadInput as error:
        raise BadInput(f"Node {quoted(node.name)}: {error}") from None
