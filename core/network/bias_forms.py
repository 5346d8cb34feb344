"""Turning a bias from a neuron's own number into an edge from a bias node, and back."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints, indices
from ..errors import BadInput, quoted
from . import edits
from .labels import Labels
from .layout import free_spot
from .members import Member, UsePath
from .model import Network
from .node import Node
from .parts.draft import Draft
from .parts.geometry import scale_in
from .parts.uses import path_of
from .sharing import shared_biases, shared_edges


def to_node(network: Network, neurons: ArrayLike) -> Network:
    """Move the own biases of `neurons` onto edges from a new bias node for each depth, or each part.

    A shared bias moves for all its neurons, and becomes a shared weight.
    """
    structure = network.structure
    neurons = structure.bias_shared.fellows(indices(neurons))
    if (stuck := shared_biases(network)[neurons] & ~structure.is_sum[neurons]).any():
        raise _still_shared(structure.bias_shared[int(neurons[stuck.argmax()])])
    # An edge into a product or a max is not added, so it cannot stand for a bias.
    neurons = neurons[structure.has_own_bias[neurons] & structure.is_sum[neurons]]
    if not len(neurons):
        raise BadInput("No summing neuron here has a bias of its own to turn into a node.")
    changed = edits.change_nodes(network, neurons, bias=None, bias_locked=False)
    groups: dict[UsePath | int, list[int]] = {}
    for neuron in neurons[np.argsort(structure.depths[neurons], kind="stable")].tolist():
        groups.setdefault(path_of(network.nodes[neuron]) or int(structure.depths[neuron]), []).append(neuron)
    source_of = np.zeros(structure.size, np.intp)
    for group in groups.values():
        source_of[group] = len(changed.nodes)
        changed = _with_bias_node(changed, group)
    sources = source_of[neurons]
    labels, namer = structure.bias_shared.take(neurons), edits.Namer(taken=network.shared.names)
    labels = Labels([namer.like(name) for name in labels.names], labels.codes)
    numbers = network.biases[neurons], structure.bias_locked[neurons]
    return edits.connect(changed, sources, neurons, *numbers, labels)


def _with_bias_node(network: Network, neurons: list[int]) -> Network:
    """Append a bias node below `neurons`, and inside their part if they are in one."""
    spots, member = network.positions[neurons], network.nodes[neurons[0]].member
    offset = np.array([-160, 180]) * scale_in(member.uses if member else ())
    x, y = np.add(offset, (spots[:, 0].min(), spots[:, 1].max())).tolist()
    if member is None:
        return edits.add_node(network, "bias", free_spot(network.positions, (x, y)))
    member = Member(member.uses, Draft(network).names_in(member.path).for_kind("bias"))
    name = edits.Namer(network.nodes).like(member.full_name)
    return network.with_nodes([*network.nodes, Node(name, "bias", member=member, position=(x, y))])


def to_number(network: Network, nodes: ArrayLike) -> Network:
    """Fold the bias edges that touch `nodes` into their neurons, and drop bias nodes left unused.

    A shared weight is folded for all its edges, and becomes a shared bias.
    """
    structure, nodes = network.structure, indices(nodes)
    touching = np.isin(network.sources, nodes) | np.isin(network.targets, nodes)
    edges = network.shared.fellows(np.flatnonzero(touching & structure.is_bias_edge))
    if not len(edges):
        raise BadInput("No edge from a bias node here can become a neuron's own number.")
    _check_folding(network, edges)
    changed, namer = list(network.nodes), edits.Namer(taken=structure.bias_shared.names)
    labels = {
        name: namer.like(name) for name in network.shared.take(edges[shared_edges(network)[edges]]).names
    }
    for edge in edges.tolist():
        neuron = changed[network.targets[edge]]
        term = float(network.weights[edge]) * float(network.biases[network.sources[edge]])
        locked = bool(network.locked[edge]) and (neuron.bias is None or neuron.bias_locked)
        label = labels.get(network.shared[edge] or "")
        changed[network.targets[edge]] = neuron.but(
            bias=(neuron.bias or 0) + term, bias_locked=locked, bias_shared=label
        )
    unused = np.setdiff1d(network.sources[edges], np.delete(network.sources, edges))
    return edits.remove(network.with_nodes(changed), unused, edges)


def _check_folding(network: Network, edges: Ints) -> None:
    """Refuse to add a shared number to another, since the sum could not stay shared."""
    structure, targets = network.structure, network.targets[edges]
    if (shared := shared_biases(network)[targets]).any():
        raise _still_shared(structure.bias_shared[int(targets[shared.argmax()])])
    values = network.biases[network.sources]
    alone = (
        structure.is_bias_edge[edges]
        & ~structure.has_own_bias[targets]
        & (np.bincount(targets)[targets] == 1)
    )
    alone &= values[edges] == values[network.shared.owners[edges]]
    if (stuck := shared_edges(network)[edges] & ~alone).any():
        raise _still_shared(network.shared[int(edges[stuck.argmax()])])


def _still_shared(label: str | None) -> BadInput:
    return BadInput(f"{quoted(label or '')} could not stay shared in the other form. Stop sharing it first.")
