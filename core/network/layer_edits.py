"""Edits of whole layers, on any drawn network: a neuron more or less, and a layer more or less.

Layers are numbered as in `Structure.layers`, so the inputs are layer 0. Weights that an edit does not remove
keep their values. New edges get random weights, and new biases start at 0.
"""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Ints, indices
from ..errors import BadInput
from . import edits, layout
from .layer_specs import Convolution, LayerSpec, Pooling
from .map_edits import NewLayer, model_neuron, restack
from .map_layers import as_picture, map_layers, without_pooling
from .model import Network
from .node import OUTPUT_FIELDS, Kind, Node
from .parts.uses import wires
from .stack import JOINING_SCALE
from .starts import randomize

FIRST_LAYER_SIZE = 4
_SIZE_AFTER_MAPS = 16


def common_activation(network: Network, neurons: Ints) -> str | None:
    """Find the activation that most of `neurons` have. In a tie, the newest neuron decides."""
    neurons = without_pooling(network, neurons)
    counts = Counter(network.structure.activations[index] for index in neurons[::-1].tolist())
    return counts.most_common(1)[0][0] if counts else None


def default_activation(network: Network, kind: Kind) -> str:
    """Choose the activation of a new neuron: that of its kind, or else that of the other neurons."""
    hidden, outputs = (
        common_activation(network, n) for n in (network.structure.hidden_neurons, network.outputs)
    )
    if kind == "output":
        return outputs or hidden or "step"
    # Linear hidden neurons would add nothing, and softmax is for outputs only.
    return hidden or ("tanh" if outputs in ("linear", "softmax") else outputs) or "step"


def layer_activation(network: Network) -> str:
    """Choose the activation of a new layer. A smooth output only suits its targets, so it has no say."""
    name = default_activation(network, "hidden")
    jumps = len(network.outputs) and network.structure.activation_table[name].jumps
    return name if len(network.structure.hidden) or jumps else "tanh"


def add_matching_node(network: Network, kind: Kind, position: tuple[float, float]) -> Network:
    """Append a node. A neuron gets the network's activation and a bias of its own.

    Threshold neurons are often drawn with bias nodes, so they get an own bias only when others have one.
    """
    activation = default_activation(network, kind)
    result = edits.add_node(network, kind, position, activation)
    if network.structure.has_own_bias.any() or not network.structure.activation_table[activation].jumps:
        return edits.give_biases(result, [len(network.nodes)])
    return result


def change_kind(network: Network, neurons: ArrayLike, kind: Kind) -> Network:
    """Turn hidden neurons into outputs, or outputs into hidden neurons. Their edges stay.

    An output that is made hidden, and then an output again, gets its scaling and its class back.
    """
    nodes, outputs = list(network.nodes), network.nodes_at(network.outputs)
    has_softmax = common_activation(network, network.outputs) == "softmax"
    taken, feeding = {(node.column, node.category) for node in outputs}, set(network.sources.tolist())
    for index in indices(neurons).tolist():
        if (node := nodes[index]).kind == kind:
            continue
        was = node.as_output
        if was and was.column is not None and (was.column, was.category) in taken:
            was = None  # another output, such as a copy of this one, has taken its place
        fields = {name: was and getattr(was, name) for name in OUTPUT_FIELDS}
        node = node.but(kind=kind, as_output=node if kind == "hidden" else None, **fields)
        taken.add((node.column, node.category))
        if node.activation == "softmax":
            node = node.but(activation="sigmoid")
        was_softmax = was and (was.activation, node.activation) == ("softmax", "sigmoid")
        if kind == "output" and (has_softmax or was_softmax) and index not in feeding:
            node = node.but(activation="softmax")  # it joins its rivals
        nodes[index] = node
    return network if tuple(nodes) == network.nodes else network.with_nodes(nodes)


def duplicate(network: Network, nodes: ArrayLike) -> Network:
    """Append a copy of `nodes` at a free place. The copies have the same edges, in and out."""
    relabelled = edits.with_free_labels(network, network)  # the copies share only with one another
    nodes, part = np.unique(indices(nodes)), edits.extract(relabelled, nodes)
    shift = layout.shift_clear_of(network, part, np.zeros(2)).tolist()
    result = edits.insert(network, part, shift, linked=True)
    copy_of = np.arange(len(network.nodes))
    copy_of[nodes] = np.arange(len(nodes)) + len(network.nodes)
    crossing = np.isin(network.sources, nodes) != np.isin(network.targets, nodes)
    crossing &= ~(wires(network) & np.isin(network.sources, nodes))  # a second wire would double the value
    sources, targets = copy_of[network.sources[crossing]], copy_of[network.targets[crossing]]
    numbers = network.weights[crossing], network.locked[crossing], relabelled.shared.take(crossing)
    return edits.connect(result, sources, targets, *numbers)


def change_layer(network: Network, layer: int, spec: LayerSpec, seed: int) -> Network:
    """Turn a hidden layer into `spec`, or change its settings. The layers after it follow."""
    if not 0 < layer < len(network.structure.layers) - 1:
        raise BadInput("Only a hidden layer can change its kind. Insert one first.")
    old, like = map_layers(network).get(layer), model_neuron(network, layer)
    if isinstance(old and old.spec, Pooling) != isinstance(spec, Pooling):
        like = _new_neuron(network, spec)
    return restack(network, layer, layer + 1, [NewLayer(spec, like, layer)], seed)


def _new_neuron(
    network: Network, spec: LayerSpec, activation: str | None = None, biases: bool = True
) -> Node:
    """Give the neuron that those of a new layer are like. A convolution is like the others, or has ReLU."""
    if isinstance(spec, Pooling):
        return Node("", "hidden")
    if isinstance(spec, Convolution) and not activation:
        others = [layer.maps.flat[0] for layer in map_layers(network).values()]
        activation = common_activation(network, indices(others)) or "relu"
    return Node("", "hidden", activation or layer_activation(network), bias=0.0 if biases else None)


def _touches_maps(network: Network, layer: int) -> bool:
    """Tell whether this layer, or the next, is a convolution or a pooling."""
    return not map_layers(network).keys().isdisjoint((layer, layer + 1))


def _resized(network: Network, layer: int, change: int, seed: int) -> Network:
    """Change the number of a convolution's filters, or of the neurons that one reads."""
    found = map_layers(network).get(layer)
    if found and not isinstance(found.spec, Convolution):
        raise BadInput("A pooling has one map for each map that it reads. Change the layer before it.")
    if not (count := len(found.maps if found else network.structure.layers[layer]) + change):
        return remove_layer(network, layer, seed)
    return change_layer(network, layer, replace(found.spec, filters=count) if found else count, seed)


def add_neuron(network: Network, layer: int, seed: int) -> Network:
    """Add a neuron to a hidden layer. It reads all that the layer reads, and feeds all that it feeds.

    A convolution gets a filter.
    """
    if _touches_maps(network, layer):
        return _resized(network, layer, 1, seed)
    structure, new = network.structure, len(network.nodes)
    neurons = structure.layers[layer]
    lowest = network.positions[neurons[network.positions[neurons, 1].argmax()]]
    result = edits.add_node(network, "hidden", layout.free_spot(network.positions, lowest))
    sources, targets = _sources(network, neurons), _targets(network, neurons)
    combines = {structure.combines[n] for n in neurons.tolist()}
    combine = combines.pop() if len(combines) == 1 else "sum"
    activation = common_activation(network, neurons)
    like = next(network.nodes[n] for n in neurons.tolist() if structure.activations[n] == activation)
    bias_nodes = network.sources[structure.is_bias_edge & np.isin(network.targets, neurons)]
    result = edits.change_nodes(
        result,
        [new],
        activation=activation,
        slope=like.slope,
        combine=combine,
        bias=None if len(bias_nodes) else 0.0,
    )
    result = _join(_join(result, np.union1d(sources, bias_nodes[-1:]), [new]), [new], targets)
    scales = np.where((result.sources == new) & result.structure.is_sum[result.targets], JOINING_SCALE, 1)
    result = _draw_weights(result, len(network.weights), seed)
    return layout.keep_tidy(network, result.with_parameters(result.weights * scales))


def remove_neuron(network: Network, layer: int, seed: int) -> Network:
    """Remove the newest neuron, or filter, of a hidden layer. The last one takes the layer with it."""
    if _touches_maps(network, layer):
        return _resized(network, layer, -1, seed)
    neurons = network.structure.layers[layer]
    if len(neurons) == 1:
        return remove_layer(network, layer, seed)
    # What read only this neuron must still read the layer.
    cut_off = np.setdiff1d(_targets(network, neurons[-1:]), _targets(network, neurons[:-1]))
    return _replace(network, neurons[-1:], neurons[:-1], cut_off, seed)


def remove_layer(network: Network, layer: int, seed: int) -> Network:
    """Remove a hidden layer, and join all that it read to all that it fed."""
    if _touches_maps(network, layer):
        return restack(network, layer, layer + 1, [], seed)
    neurons = network.structure.layers[layer]
    return _replace(network, neurons, _sources(network, neurons), _targets(network, neurons), seed)


def insert_layer(
    network: Network,
    after: int,
    seed: int,
    size: LayerSpec | None = None,
    activation: str | None = None,
    biases: bool = True,
    shortcuts: bool = False,
) -> Network:
    """Put a layer between layer `after` and the next, by default like its hidden neighbour.

    It replaces the edges between those two, unless they stay as `shortcuts`. Longer edges always stay.
    """
    layers = network.structure.layers
    before, behind = layers[after : after + 2]
    if not (len(before) and len(behind)):
        raise BadInput("A layer goes between two others. Add an input and an output first.")
    if after + 1 in map_layers(network) or not isinstance(size, int | None):
        # This convolution keeps the shape of the maps, so the layers after it still fit.
        spec = size or Convolution(len(as_picture(network.structure, after if after else 1)), 3, 1, 1)
        new = NewLayer(spec, _new_neuron(network, spec, activation, biases))
        return restack(network, after + 1, after + 1, [new], seed)
    neighbour = before if after else behind if len(layers) > 2 else indices([])
    if after in map_layers(network):
        size = size or (len(behind) if after + 2 < len(layers) else _SIZE_AFTER_MAPS)
    size = size or len(neighbour) or FIRST_LAYER_SIZE
    activation = activation or common_activation(network, neighbour) or layer_activation(network)
    limits.NODES.check(len(network.nodes) + size)

    between = np.flatnonzero(np.isin(network.sources, before) & np.isin(network.targets, behind))
    # An input that is not in use stays so.
    sources = before if after or not len(between) else np.unique(network.sources[between])
    result = _with_room(network, before, behind)
    x, y = (result.positions[before].mean(axis=0) + result.positions[behind].mean(axis=0)) / 2
    namer, bias = edits.Namer(network.nodes), 0.0 if biases else None
    spots = [layout.snapped((x, y + (place - (size - 1) / 2) * layout.ROW)) for place in range(size)]
    nodes = [Node(namer.for_kind("hidden"), "hidden", activation, bias=bias, position=s) for s in spots]
    result = edits.remove(result.with_nodes([*result.nodes, *nodes]), edges=[] if shortcuts else between)
    new, kept = np.arange(size) + len(network.nodes), len(result.weights)
    # An output that feeds an earlier layer cannot come after the new one.
    targets = [n for n in behind.tolist() if n not in result.sources or not _feeds(result, n, sources)]
    result = _join(_join(result, sources, new), new, targets)
    return layout.keep_tidy(network, _draw_weights(result, kept, seed))


def extend(
    network: Network,
    sizes: tuple[int, *tuple[LayerSpec, ...], int],
    activations: tuple[str, str],
    seed: int,
    biases: bool = True,
    shortcuts: bool = False,
) -> Network:
    """Put hidden layers before the outputs. With `shortcuts`, the layer before each also feeds the outputs.

    `sizes` runs from inputs to outputs, and `activations` are the hidden and the output one. The first and
    last size count only where the network has no inputs or no outputs yet.
    """
    result, namer, bias = network, edits.Namer(network.nodes), 0.0 if biases else None
    inputs = [] if len(network.inputs) else [Node(namer.for_kind("input"), "input") for _ in range(sizes[0])]
    names = [namer.like("y")] if sizes[-1] == 1 else [namer.for_kind("output") for _ in range(sizes[-1])]
    outputs = [] if len(network.outputs) else [Node(n, "output", activations[1], bias=bias) for n in names]
    if inputs or outputs:
        result = network.with_nodes([*network.nodes, *inputs, *outputs])
    kept = len(result.weights)
    for number, (before, behind) in enumerate(pairwise(layers := result.structure.layers), 2):
        is_last = number == len(layers)
        if not len(_sources(result, behind)) and (not is_last or shortcuts or len(sizes) == 2):
            result = _join(result, before, behind)
    result = _draw_weights(result, kept, seed)
    if inputs or outputs:
        result = layout.tidy(result)
    for number, size in enumerate(sizes[1:-1], 1):
        last = len(result.structure.layers) - 2
        result = insert_layer(result, last, seed + number, size, activations[0], biases, shortcuts)
    return result


def _sources(network: Network, neurons: ArrayLike) -> Ints:
    """Find what `neurons` read, apart from biases."""
    return np.unique(network.sources[np.isin(network.targets, neurons) & ~network.structure.is_bias_edge])


def _targets(network: Network, nodes: ArrayLike) -> Ints:
    return np.unique(network.targets[np.isin(network.sources, nodes)])


def _feeds(network: Network, node: int, others: Ints) -> bool:
    return bool(network.structure.downstream(node)[others].any())


def _join(network: Network, sources: ArrayLike, targets: ArrayLike) -> Network:
    """Append an edge from each of `sources` to each of `targets`, where there is none yet."""
    return edits.connect(network, *edits.missing_edges(network, sources, targets))


def _replace(network: Network, neurons: Ints, sources: Ints, targets: Ints, seed: int) -> Network:
    """Remove `neurons` and the bias nodes that only they read, and join `sources` to `targets` instead."""
    removed = np.isin(network.targets, neurons)
    bias_nodes = np.intersect1d(network.structure.bias_nodes, network.sources[removed])
    unused = np.setdiff1d(bias_nodes, np.append(network.sources[~removed], sources))
    gone = np.append(neurons, unused)
    result = edits.remove(network, gone)
    sources, targets = (nodes - np.searchsorted(np.sort(gone), nodes) for nodes in (sources, targets))
    return layout.keep_tidy(
        network, _draw_weights(_join(result, sources, targets), len(result.weights), seed)
    )


def _draw_weights(network: Network, first: int, seed: int) -> Network:
    """Give starting weights to the edges from index `first` on."""
    return network.with_parameters(
        np.append(network.weights[:first], randomize(network, seed).weights[first:])
    )


def _with_room(network: Network, before: Ints, behind: Ints) -> Network:
    """Move all that stands to the right of the layer `before` one column further."""
    x = network.positions[:, 0]
    return network.with_positions(
        network.positions + np.outer(x > (x[before].max() + x[behind].min()) / 2, (layout.COLUMN, 0))
    )
