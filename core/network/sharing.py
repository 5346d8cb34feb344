"""Sharing one weight among edges, or one bias among neurons, and parting them again."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, indices
from ..errors import BadInput, quoted
from ..text import counted
from . import edits
from .labels import Labels, pooled
from .model import Network


def label_edges(network: Network, edges: ArrayLike, labels: Labels) -> Network:
    """Give `edges` a label or None each. All edges of a label take the weight and the lock of the first."""
    shared = network.shared.replaced(indices(edges), labels)
    return network.rebuilt(
        network.nodes, network.sources, network.targets, network.weights, network.locked, shared
    )


def share_weights(network: Network, edges: ArrayLike) -> Network:
    """Give `edges`, and all that they share with already, one weight and one lock."""
    edges = indices(edges)
    if len(np.unique(edges)) < 2:
        raise BadInput("Select two or more edges to give them one weight.")
    first, label = _deciding(network.shared, edges, "k1")
    edges = network.shared.fellows(edges)
    network = edits.set_weights(network, edges, network.weights[first])
    network = edits.lock_edges(network, edges, bool(network.locked[first]))
    return label_edges(network, edges, Labels([label], np.zeros_like(edges)))


def share_biases(network: Network, neurons: ArrayLike) -> Network:
    """Give `neurons`, and all that they share with already, one own bias and one lock."""
    structure, neurons = network.structure, indices(neurons)
    neurons = neurons[structure.has_own_bias[neurons]]
    if len(np.unique(neurons)) < 2:
        raise BadInput("Select two or more neurons with biases of their own to give them one bias.")
    first, label = _deciding(structure.bias_shared, neurons, "c1")
    like, neurons = network.nodes[first], structure.bias_shared.fellows(neurons)
    return edits.change_nodes(
        network, neurons, bias=like.bias, bias_locked=like.bias_locked, bias_shared=label
    )


def _deciding(labels: Labels, items: Ints, name: str) -> tuple[int, str]:
    """Choose the item whose number the others take, and their label. One that has a label comes first."""
    first = int(items[(labels.codes[items] >= 0).argmax()])
    return first, labels[first] or edits.Namer(taken=labels.names).like(name)


def unshare(network: Network, neurons: ArrayLike = (), edges: ArrayLike = ()) -> Network:
    """Give each of `neurons` a bias of its own again, and each of `edges` a weight. No number changes."""
    edges = indices(edges)
    if len(edges := edges[network.shared.codes[edges] >= 0]):
        network = label_edges(network, edges, Labels.none(len(edges)))
    return edits.change_nodes(network, neurons, bias_shared=None)


def shared_edges(network: Network) -> Bools:
    """Tell for each edge whether another has the same weight. A label that only it has does not count."""
    return network.structure.uses_of[: len(network.weights)] > 1


def shared_biases(network: Network) -> Bools:
    """Tell for each node whether another has the same bias."""
    return network.structure.uses_of[len(network.weights) :] > 1


def label_of(network: Network, entry: int) -> str | None:
    """Give the label of a weight, or of a bias counted on from the last edge, if it is shared."""
    if not network.structure.has_sharing or network.structure.uses_of[entry] == 1:
        return None
    node = entry - len(network.weights)
    return network.shared[entry] if node < 0 else network.nodes[node].bias_shared


def count_sharers(network: Network, entry: int) -> str:
    """Say how many have a weight, or a bias counted on from the last edge, such as `9 edges`."""
    return counted(
        int(network.structure.uses_of[entry]), "edge" if entry < len(network.weights) else "neuron"
    )


def with_all_fellows(network: Network, marked: Bools) -> Bools:
    """Keep the marked neurons that share weights and biases with marked neurons only."""
    structure = network.structure
    if not structure.has_sharing:
        return marked
    neurons = np.append(network.targets, np.arange(structure.size))
    kept = marked.copy()
    kept[neurons[~pooled(marked[neurons], structure.owners, np.logical_and)]] = False
    return kept


def unshared_twins(network: Network, groups: Iterable[list[int]]) -> list[int]:
    """List the neurons of these groups of equal ones, but not of a group that is equal by sharing."""
    if not (groups := [group for group in groups if len(group) > 1]):
        return []
    # Whole numbers of this size add up exactly, in any order.
    lots = np.random.default_rng(0).integers(1, 2**38, len(network.weights))
    marks = np.bincount(network.targets, lots[network.shared.owners], len(network.nodes))
    return [neuron for group in groups if len(set(marks[group].tolist())) > 1 for neuron in group]


def require_one_value(network: Network, entries: Ints, values: Floats) -> None:
    """Refuse new `values` for weights and biases if they change a shared one in two ways."""
    changed = values != network.entry_values()[entries]
    entries, values = entries[changed], values[changed]
    _, first, group = np.unique(network.structure.owners[entries], return_index=True, return_inverse=True)
    if (differs := values != values[first][group]).any():
        label = quoted(label_of(network, int(entries[differs.argmax()])) or "")
        raise BadInput(f"That would give the shared number {label} two values. Stop sharing it first.")
