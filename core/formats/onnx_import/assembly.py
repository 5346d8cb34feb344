"""Putting together the network of those neurons that a graph's outputs need."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...formulas.own_activations import own_activation
from ...network import Labels, Network, Node, Scaling
from ...network.edits import Namer
from ...network.stack import bias_label, kernel_labels, map_neuron_name
from .feature_maps import FeatureMaps
from .linear_tensor import ONE, Sums
from .neurons import Neurons


def network_of(neurons: Neurons, values: Sums, layer: Bools) -> Network:
    """Build the network whose outputs are `values`. Nodes outside feature maps are named by number.

    `layer` marks the values that are a dense layer's sums.
    """
    outputs, scalings = _outputs(neurons, values, layer)
    rows, sources, weights = neurons.all_sums().entries()
    constant = sources == ONE
    biases = dict(zip(rows[constant].tolist(), weights[constant].tolist(), strict=True))
    targets, sources, weights = rows[~constant], sources[~constant], weights[~constant]
    live = _live(neurons, outputs, sources, targets)
    used = live[targets]
    targets, sources, weights = targets[used], sources[used], weights[used]
    kept = _join_bare(neurons, outputs, sources, targets, weights)
    live[sources[~kept]] = False
    edges = [(sources[kept], targets[kept], weights[kept], np.isin(targets[kept], neurons.fixed))]
    shared, of_maps, stems = Labels.none(kept.sum()), {}, Namer()
    for first, maps in ((first, maps) for first, maps in neurons.maps.items() if live[first]):
        made, slides = maps.edges(), maps.kind == "convolution"
        stem = stems.like("c1" if slides else "p1")
        edges.append((made.sources, first + made.targets, made.weights, made.locked))
        shared += Labels(kernel_labels(stem, maps.weights.shape) if slides else [], made.kernel_cells)
        of_maps.update(enumerate(_fields_of_neurons(maps, stem), first))
    live[neurons.inputs] = live[outputs] = False
    hidden = np.flatnonzero(live)
    _check_softmax(neurons, live, outputs)

    scalings |= {n: _scaling(neurons.offsets[n], neurons.scales[n]) for n in neurons.inputs.tolist()}
    nodes = [Node(str(n), "input", fill=neurons.fills.get(n)) for n in neurons.inputs.tolist()]
    namer, own = Namer(), {}
    for node in [*hidden.tolist(), *outputs.tolist()]:
        made, kind = neurons.kinds[node], "hidden" if live[node] else "output"
        if made.formula and made.formula not in own:
            own[made.formula] = own_activation(namer.like(made.activation), made.formula)
        activation = own[made.formula].name if made.formula else made.activation
        neuron = Node(str(node), kind, activation, made.combine, biases.get(node), slope=made.slope)
        nodes.append(neuron.but(**of_maps.get(node, {})))
    order = np.concatenate([neurons.inputs, hidden, outputs])
    nodes = [
        node.but(scaling=scalings.get(n), pixel=neurons.pixels.get(n))
        for n, node in zip(order.tolist(), nodes, strict=True)
    ]
    places = np.zeros(len(neurons.kinds), np.intp)
    places[order] = np.arange(len(nodes))
    sources, targets, weights, locked = map(np.concatenate, zip(*edges, strict=True))
    return Network.of(nodes, places[sources], places[targets], weights, locked, own.values(), shared)


def _fields_of_neurons(maps: FeatureMaps, stem: str) -> Iterator[dict[str, Any]]:
    """Yield the name and the shared bias of each neuron of a convolution or a pooling."""
    for pixel in np.ndindex(shape := maps.shape):
        fields: dict[str, Any] = {"name": map_neuron_name(stem, pixel, shape)}
        if maps.biases is not None:
            fields |= {"bias": float(maps.biases[pixel[0]]), "bias_shared": bias_label(stem, pixel[0])}
        yield fields


def _outputs(neurons: Neurons, values: Sums, layer: Bools) -> tuple[Ints, dict[int, Scaling | None]]:
    """Find each value's output neuron and scaling. Make a neuron for a value that has none of its own."""
    nodes, weights, constants = values.single_terms()
    own = np.zeros(len(nodes), bool)
    own[np.unique(nodes, return_index=True)[1]] = True
    own &= (nodes > len(neurons.inputs)) & (weights > 0)
    # The one weight of a last layer is a weight to train, not a change of units.
    own &= ~layer
    scalings = {int(nodes[at]): _scaling(constants[at], weights[at]) for at in np.flatnonzero(own)}
    if not own.all():
        nodes[~own] = neurons.linear(values[~own])
    return nodes, scalings


def _live(neurons: Neurons, outputs: Ints, sources: Ints, targets: Ints) -> Bools:
    """Mark the nodes that lead to an output. Feature maps stay whole, though a pooling may skip their rim."""
    live = np.zeros(len(neurons.kinds), bool)
    live[outputs] = True
    starts = np.searchsorted(targets, np.arange(len(live) + 1))
    for node in reversed(range(len(live))):
        if live[node]:
            live[sources[starts[node] : starts[node + 1]]] = True
        if (maps := neurons.maps.get(node)) and (whole := live[node : node + np.prod(maps.shape)]).any():
            whole[:] = live[maps.reads] = True
    live[ONE] = False
    return live


def _join_bare(neurons: Neurons, outputs: Ints, sources: Ints, targets: Ints, weights: Floats) -> Bools:
    """Merge a bare product or maximum into the one neuron that gives it a bias and an activation.

    Changes `targets`, and returns which edges remain.
    """
    kinds, size = neurons.kinds, len(neurons.kinds)
    summing = np.array([made.combine == "sum" for made in kinds])
    fan_in, fan_out = np.bincount(targets, minlength=size), np.bincount(sources, minlength=size)
    bare = ~summing & (fan_in > 0)
    for read in (outputs, *(maps.reads for maps in neurons.maps.values())):
        bare[read] = False
    joins = bare[sources] & summing[targets] & (fan_out[sources] == 1) & (fan_in[targets] == 1)
    joins &= weights == 1
    heir = np.arange(size)
    heir[sources[joins]] = targets[joins]
    for source, target in zip(sources[joins].tolist(), targets[joins].tolist(), strict=True):
        kinds[target] = replace(kinds[target], combine=kinds[source].combine)
    targets[:] = heir[targets]
    return ~joins


def _check_softmax(neurons: Neurons, hidden: Bools, outputs: Ints) -> None:
    kinds = neurons.kinds
    shown = {kinds[node].step for node in outputs.tolist() if kinds[node].activation == "softmax"}
    for node, made in enumerate(kinds):
        if made.activation != "softmax" or made.step is None:
            continue
        if hidden[node] or (made.step in shown and (len(shown) > 1 or node not in outputs)):
            raise made.step.refusal("but here softmax must be one whole group of outputs")


def _scaling(offset: float, scale: float) -> Scaling | None:
    return None if (offset, scale) == (0, 1) else Scaling(float(offset), float(scale))
