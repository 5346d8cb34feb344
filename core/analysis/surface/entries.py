"""Choosing and naming the weights and biases that a surface runs over.

An entry is a weight or a bias. Entries are counted through the edges, and then through the nodes.
The fixed weights of wires and poolings are not offered.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Ints, indices
from ...errors import BadInput, quoted
from ...network import Network
from ...network.layers import fixed_edges
from ...network.sharing import label_of


def all_entries(network: Network) -> Ints:
    """List every weight, and every bias that a neuron has of its own. A shared one is its owner."""
    structure, weights = network.structure, network.shared.firsts & ~fixed_edges(network)
    return np.flatnonzero(np.append(weights, structure.has_own_bias & structure.bias_shared.firsts))


def weight_entry(network: Network, source: str, target: str) -> int:
    """Find the weight between two nodes, by their names."""
    found = (network.sources == network.index(source)) & (network.targets == network.index(target))
    if not found.any():
        raise BadInput(f"There is no edge from {quoted(source)} to {quoted(target)}.")
    return int(network.structure.owners[found.argmax()])


def bias_entry(network: Network, neuron: str) -> int:
    """Find a neuron's own bias, by its name."""
    if not network.structure.has_own_bias[node := network.index(neuron)]:
        raise BadInput(f"{quoted(neuron)} has no bias of its own.")
    return int(network.structure.owners[len(network.weights) + node])


def entries_of(network: Network, nodes: ArrayLike, edges: ArrayLike = ()) -> list[int]:
    """List the entries of a selection: its edges, its neurons' weights and biases, and its inputs' edges."""
    structure, nodes = network.structure, indices(nodes)
    found = [
        indices(edges),
        np.flatnonzero(np.isin(network.targets, nodes)),
        len(network.weights) + nodes[structure.has_own_bias[nodes]],
        np.flatnonzero(np.isin(network.sources, nodes[~structure.is_neuron[nodes]])),
    ]
    entries = structure.owners[np.concatenate(found)]
    return list(dict.fromkeys(entries[np.isin(entries, all_entries(network))].tolist()))


def usual_entries(network: Network) -> list[int]:
    """Choose two entries for when nothing is selected: those of the first output, as far as it has any."""
    found = [*entries_of(network, network.outputs[:1])[:2], *all_entries(network)[:2].tolist()]
    return list(dict.fromkeys(found))[:2]


def entry_keys(network: Network) -> Ints:
    """Give each entry a number that stays the same through every edit."""
    return np.append(network.structure.edge_keys, network.structure.ids)


def entry_title(network: Network, entry: int) -> str:
    if label := label_of(network, entry):
        return f"shared {'weight' if entry < len(network.weights) else 'bias'} {label}"
    if entry >= len(network.weights):
        return f"bias of {network.nodes[entry - len(network.weights)].name}"
    return "weight {} → {}".format(*network.names([network.sources[entry], network.targets[entry]]))


def with_entries(network: Network, entries: Sequence[int], values: ArrayLike) -> Network:
    """Copy the network with other values for these entries."""
    numbers = network.entry_values()
    numbers[list(entries)] = values
    return network.with_entry_values(numbers)


def with_only_free(network: Network, entries: Sequence[int]) -> Network:
    """Copy the network with these entries unlocked, and all others locked."""
    edges, owners = len(network.weights), network.structure.owners
    locked = ~np.isin(owners, owners[list(entries)])
    nodes = [
        node if node.bias is None else node.but(bias_locked=lock)
        for node, lock in zip(network.nodes, locked[edges:].tolist(), strict=True)
    ]
    return network.rebuilt(nodes, network.sources, network.targets, network.weights, locked[:edges])
