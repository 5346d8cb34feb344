"""Edits of the user's own activations, which a network keeps beside its nodes."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from ..errors import BadInput, listed, quoted
from ..formulas.activations import Activation
from ..formulas.own_activations import MAX_NAME_LENGTH, own_activation
from .model import Network
from .node import Node


def define_activation(network: Network, name: str, formula: str, replacing: str | None = None) -> Network:
    """Add an activation, or put it in place of the one called `replacing`, whose neurons then take it."""
    new, old = own_activation(name, formula), network.own_activations
    if replacing not in [each.name for each in old]:
        return replace(network, own_activations=(*old, new))
    own = tuple(new if each.name == replacing else each for each in old)
    nodes = _renamed(network.nodes, {replacing: name})
    return network if own == old else replace(network, nodes=nodes, own_activations=own)


def remove_activation(network: Network, name: str) -> Network:
    if users := [node.name for node in network.nodes if node.activation == name]:
        raise BadInput(f"{quoted(name)} is in use. First give another activation to {listed(users, 4)}.")
    return replace(
        network, own_activations=tuple(each for each in network.own_activations if each.name != name)
    )


def without_unused_activations(network: Network, keep: Iterable[str] = ()) -> Network:
    used = {*network.structure.activations, *keep}
    own = tuple(each for each in network.own_activations if each.name in used)
    return network if own == network.own_activations else replace(network, own_activations=own)


def merge_activations(
    own: tuple[Activation, ...], part: Network
) -> tuple[tuple[Activation, ...], tuple[Node, ...]]:
    """Add the activations of `part` to `own`, and return them with the nodes of `part`.

    One whose name is taken by another formula gets a number, so that every neuron computes what it did.
    """
    merged, new_names = {each.name: each for each in own}, {}
    for activation in part.own_activations:
        numbered = (f"{activation.name[: MAX_NAME_LENGTH - 4]} {number}" for number in count(2))
        name = activation.name
        while name in merged and merged[name].formula is not activation.formula:
            name = next(numbered)
        merged.setdefault(name, own_activation(name, activation.text))
        new_names[activation.name] = name
    return tuple(merged.values()), _renamed(part.nodes, new_names)


def _renamed(nodes: tuple[Node, ...], new_names: dict[str | None, str]) -> tuple[Node, ...]:
    return tuple(
        node.but(activation=new_names[node.activation]) if node.activation in new_names else node
        for node in nodes
    )
