"""Problems that no weights can mend: loose ends, layers that add nothing, and too little network."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from ...arrays import Ints
from ...errors import NeurodraftError
from ...network import Network, Node, edits
from ...network.layout import tidy
from ...network.map_layers import is_pooling, map_layers
from ...network.parts.uses import in_any_use
from ...network.paths import reached
from ...project import Edit, on_network
from ..regions.separability import separate
from .case import Case, Problem
from .pruning import removable, without_constants

_LINE_VALUES = 40_000
_NEW_NEURONS = 4


def _joined(network: Network, sources: Ints, targets: Ints) -> Network:
    """Add edges with unequal weights, so that they make no twins."""
    count, network = len(network.weights), edits.connect_all(network, sources, targets)
    new, rng = np.arange(count, len(network.weights)), np.random.default_rng(0)
    sizes = rng.uniform(0.2, 1, len(new)) / np.sqrt(np.bincount(network.targets)[network.targets[new]])
    return edits.set_weights(network, new, np.round(sizes, 3) * rng.choice([-1, 1], len(new)))


def _joining(title: str, sources: Ints, targets: Ints) -> dict[str, Edit]:
    if not len(sources) or not len(targets):
        return {}
    return {title: on_network(partial(_joined, sources=sources, targets=targets))}


def unconnected(case: Case) -> Iterator[Problem]:
    network, structure = case.network, case.structure
    for kind, nodes in (("input", network.inputs), ("output", network.outputs)):
        if not len(nodes):
            why = f"A network needs at least one {kind}. Drag one in from the palette, and connect it."
            yield case.problem("unconnected", f"No {kind}", why, [], {})
    if not len(network.inputs) or not len(network.outputs):
        return
    useful, fed = reached(network, network.outputs, backwards=True), reached(network, network.inputs)
    for layer in reversed(map_layers(network).values()):
        if useful[layer.maps].any():  # patches often leave a border over, and that is no fault
            useful |= reached(network, layer.reads.ravel(), backwards=True)
    useful, fed = in_any_use(network, useful), in_any_use(network, fed)
    if len(idle := np.flatnonzero(~useful)):
        ends = np.setdiff1d(idle, np.append(network.sources, structure.feature_links[0]))
        feeders = structure.group[network.sources]
        last = network.outputs[~np.isin(structure.group[network.outputs], feeders)]
        only_inputs = np.isin(ends, structure.input_layer).all()
        fixes = _joining("Connect", ends, structure.layers[1] if only_inputs else last)
        if len(spare := np.setdiff1d(idle, network.inputs)):
            fixes["Remove"] = on_network(partial(edits.remove, nodes=spare))
        why = "No path leads from {} to an output, so no output depends on that part."
        yield case.problem("unconnected", "Leads to no output", why, idle, fixes)
    if len(constant := np.flatnonzero(useful & ~fed & structure.is_neuron)):
        first = np.setdiff1d(constant, network.targets[structure.is_neuron[network.sources]])
        first = first[~structure.is_passing[first]]  # a port wants one wire, which only the user can choose
        fixes = _joining("Connect", network.inputs, first)
        if len(spare := removable(network, constant)):
            values = case.traced.values[0, spare]
            fixes["Remove"] = on_network(partial(without_constants, nodes=spare, values=values))
        why = "No path leads from an input to {}, so the value there is the same for every row."
        why += " Removing moves that value into the biases that follow." * bool(len(spare))
        yield case.problem("unconnected", "Reads no input", why, constant, fixes)


def collapsing(case: Case) -> Iterator[Problem]:
    network, structure = case.network, case.structure
    linear = case.is_hidden & case.structure.uses("linear") & structure.is_sum
    linear &= ~is_pooling(network)
    linear &= case.marking(network.sources) & case.marking(network.targets[~structure.is_bias_edge])
    linear[network.sources[~structure.is_sum[network.targets]]] = False
    if case.project.data and case.project.data.having("both") and len(structure.layers[1:-1]) > 2:
        # An encoder's code is there to be narrow, and need not bend.
        linear[structure.layers[structure.narrowest_layer]] = False
    if len(nodes := np.flatnonzero(linear)):
        why = (
            "The activation of {} is linear, and a weighted sum of weighted sums is one weighted sum. "
            "Direct edges could compute exactly the same."
        )
        fix = on_network(partial(edits.change_nodes, nodes=nodes, activation="tanh"))
        yield case.problem("collapsing", "Linear layers collapse into one", why, nodes, {"Use tanh": fix})


@lru_cache(maxsize=16)
def _separable(points: bytes, high: bytes) -> bool:
    """Say whether a line separates the classes. The answer is cached: it does not depend on the weights."""
    on = np.frombuffer(high, bool)
    try:
        return separate(np.frombuffer(points).reshape(len(on), -1), on).separable
    except NeurodraftError:
        return True


def lone_neuron(case: Case) -> Iterator[Problem]:
    if not case.learning:
        return
    network, structure, stuck = case.network, case.structure, []
    # Among three or more rivals the winner's region has corners, so one line is not what it needs.
    rivals = {place for group in case.rule.groups if len(group) > 2 for place in group.tolist()}
    direct = ~case.marking(network.targets[structure.is_neuron[network.sources]]) & structure.is_sum
    for group in [structure.softmax, *(network.outputs[group] for group in case.rule.groups)]:
        direct[group] = direct[group].all()
    for place in np.flatnonzero(case.has_targets & case.rule.yes_or_no & direct[network.outputs]).tolist():
        node = network.outputs[place]
        reads = np.isin(structure.input_layer, network.sources[network.targets == node])
        if place in rivals or not reads.any() or not structure.functions[node].monotonic:
            continue
        case.progress(0)
        # Rows that no line separates stay so among more rows, so a sample cannot raise a false alarm.
        rows = slice(None, None, len(case.rows) * len(reads) // _LINE_VALUES + 1)
        on = case.rule.wanted(case.rows.targets[rows])[:, place]
        points = np.nan_to_num(structure.with_features(case.rows.inputs[rows]))
        if structure.slopes[node] >= 0 and not _separable(points.tobytes(), on.tobytes()):
            stuck.append(node)
    if stuck:
        why = (
            f"With only the inputs{' and features' * bool(structure.formulas)} to read, "
            "{} can do no more than cut them with one straight line, "
            "and no line separates these classes. No weights get every row right."
        )
        fix = on_network(partial(_with_hidden_layer, outputs=np.array(stuck)))
        yield case.problem("lone_neuron", "One line is not enough", why, stuck, {"Add a hidden layer": fix})


def _with_hidden_layer(network: Network, outputs: Ints) -> Network:
    namer, activation = edits.Namer(network.nodes), network.nodes[outputs[0]].activation
    activation = activation if network.structure.activation_table[activation].jumps else "tanh"
    new = [Node(namer.for_kind("hidden"), "hidden", activation, bias=0.0) for _ in range(_NEW_NEURONS)]
    layer = len(network.nodes) + np.arange(len(new))
    direct = np.isin(network.targets, outputs) & ~network.structure.is_bias_edge & ~network.locked
    network = edits.remove(network, edges=np.flatnonzero(direct))
    network = _joined(network.with_nodes([*network.nodes, *new]), network.structure.input_layer, layer)
    return tidy(_joined(network, layer, outputs))
