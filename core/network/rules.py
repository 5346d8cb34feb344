"""What makes a graph a network, with the reason for each refusal."""

import math
from collections import Counter
from collections.abc import Collection
from typing import get_args

import numpy as np

from .. import limits
from ..arrays import Bools, Floats
from ..errors import BadInput, quoted, unknown
from ..formulas.activations import ACTIVATIONS, Activation
from .members import MAX_NESTING
from .node import Combine, Kind, Node, Winner
from .structure import Structure

FARTHEST = 1e8
"""How far from the origin a node may stand."""
_KINDS, _COMBINES = get_args(Kind), get_args(Combine)
_TEXT_OR_NONE = {str, np.str_, type(None)}


def activation_table(own: tuple[Activation, ...]) -> dict[str, Activation]:
    """Add a network's own activations to the built-in ones, or raise `BadInput`."""
    limits.ACTIVATIONS.check(len(own))
    table = dict(ACTIVATIONS)
    for activation in own:
        if not isinstance(activation, Activation):
            raise BadInput(
                f"Each own activation must come from own_activation, unlike {quoted(repr(activation))}."
            )
        if activation.name in table:
            raise BadInput(f"There already is an activation called {quoted(activation.name)}.")
        table[activation.name] = activation
    return table


def check_nodes(nodes: tuple[Node, ...], activations: Collection[str]) -> None:
    """Raise `BadInput` for the first node that breaks a rule."""
    limits.NODES.check(len(nodes))
    for node in nodes:
        if not isinstance(node, Node) or not isinstance(node.name, str):
            raise BadInput(f"Each node must be a Node whose name is text, not {quoted(repr(node))}.")
        try:
            problem = _node_problem(node, activations)
        except (TypeError, ValueError, AttributeError, OverflowError):
            problem = "its bias, value, slope, position (x, y) and Scaling must hold plain numbers."
        if problem:
            raise BadInput(f"Node {quoted(node.name)}: {problem}")
    for name, uses in Counter(node.name for node in nodes).most_common(1):
        if uses > 1:
            raise BadInput(f"Two nodes are called {quoted(name)}. Each needs a name of its own.")


def check_edges(nodes: tuple[Node, ...], structure: Structure, weights: Floats) -> None:
    """Raise `BadInput` for the first edge that breaks a rule, or for a cycle."""
    limits.EDGES.check(len(weights))
    sources, targets = structure.sources, structure.targets

    def refuse(edge: np.intp, problem: str) -> BadInput:
        ends = quoted(nodes[sources[edge]].name), quoted(nodes[targets[edge]].name)
        return BadInput(f"The edge from {ends[0]} to {ends[1]}: {problem}")

    if not (fine := np.isfinite(weights)).all():
        raise refuse(fine.argmin(), "its weight must be a finite number.")
    if not (fine := structure.is_neuron[targets]).all():
        raise refuse(fine.argmin(), _takes_no_edges(nodes[targets[fine.argmin()]]))
    pairs = sources * len(nodes) + targets
    ordered = np.sort(pairs)
    if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        raise refuse((pairs == twice[0]).argmax(), "it is listed twice. Keep one, with the weights added.")
    if (structure.depths < 0).any():
        cycle = _cycle(structure)
        path = " → ".join(quoted(nodes[index].name) for index in [*cycle[:12], cycle[0]])
        note = " The softmax outputs count as one node." if set(cycle) & set(structure.softmax) else ""
        raise BadInput(f"The edges form a cycle: {path}.{note} Remove one of them.")


def check_sharing(structure: Structure, weights: Floats, locked: Bools, biases: Floats) -> None:
    """Raise `BadInput` for the first label that has two values, or is locked only in part."""
    for labels, values, locks, what, holders in (
        (structure.shared, weights, locked, "weight", "edges"),
        (structure.bias_shared, biases, structure.bias_locked, "bias", "neurons"),
    ):
        if (differs := values != values[labels.owners]).any():
            item = differs.argmax()
            raise BadInput(
                f"The shared {what} {quoted(labels[item] or '')} has two values, "
                f"{values[labels.owners[item]]} and {values[item]}. "
                f"Give all its {holders} the same one, or different labels."
            )
        if (differs := locks != locks[labels.owners]).any():
            raise BadInput(
                f"The shared {what} {quoted(labels[differs.argmax()] or '')} is locked on only some of its "
                f"{holders}. Lock all of them, or none."
            )


def refusal(nodes: tuple[Node, ...], structure: Structure, source: int, target: int) -> str | None:
    """Say why an edge from `source` to `target` cannot be added. Returns None when it can."""
    start, end = nodes[source], nodes[target]
    if not end.is_neuron:
        problem = _takes_no_edges(end)
        return problem[0].upper() + problem[1:]
    if source == target:
        return "A neuron cannot feed itself: that would be a cycle."
    if ((structure.sources == source) & (structure.targets == target)).any():
        return f"{quoted(start.name)} is already connected to {quoted(end.name)}."
    if start.activation == end.activation == "softmax":
        return "Softmax outputs depend on one another, so this would be a cycle."
    if structure.downstream(target)[source]:
        return f"{quoted(end.name)} already leads to {quoted(start.name)}, so this would be a cycle."
    return None


def _takes_no_edges(node: Node) -> str:
    if node.kind == "input":
        return "an input takes its value from the data, so no edge can go into it."
    if node.kind == "feature":
        return "a feature takes its value from its formula, so no edge can go into it."
    return "a bias is a constant, so no edge can go into it."


def _node_problem(node: Node, activations: Collection[str]) -> str | None:
    if node.kind not in _KINDS:
        return unknown("kind of node", str(node.kind), _KINDS)
    if node.combine not in _COMBINES:
        return unknown("way to combine", str(node.combine), _COMBINES)
    if node.activation not in activations:
        return unknown("activation", str(node.activation), activations)
    if not {type(node.column), type(node.category), type(node.other)} <= _TEXT_OR_NONE:
        return "its column and its categories must be text."
    if not isinstance(node.bias_locked, bool | np.bool_):
        return "bias_locked must be True or False."
    if node.bias_shared is not None and (node.bias is None or not isinstance(node.bias_shared, str)):
        return '"bias_shared" is a label, as text, and needs a "bias" beside it.'
    if node.activation == "softmax" and node.kind != "output":
        return "softmax is for outputs only."
    if not node.is_neuron and (node.activation, node.combine, node.bias) != ("linear", "sum", None):
        return "only hidden and output neurons have an activation, a way to combine or a bias."
    if not all(map(math.isfinite, (node.bias or 0, node.fill or 0, node.value, node.slope))):
        return "its numbers must be finite."
    x, y = node.position
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST):
        return f"its position must be within {FARTHEST:,.0f} of the origin."
    if node.kind != "input" and (node.fill is not None or node.rare):
        return "only inputs have a fill, or rare categories."
    if node.range is not None and not (node.kind == "input" and _is_range(node.range)):
        return "a range belongs to an input, and its lowest value must be below its highest."
    if node.winner is not None and (node.kind != "output" or node.winner not in get_args(Winner)):
        return 'only outputs have a winner, which is "largest" or "smallest".'
    if node.pixel is not None and not _is_pixel(node.pixel):
        return f"its pixel must be a channel, a row and a column, each from 0 to {limits.NODES.most - 1:,}."
    if node.member and node.kind in ("input", "feature"):
        return "inputs and features stay outside parts, which read them through ports."
    if node.member and not 0 < len(node.member.uses) <= MAX_NESTING:
        return f"a node of a part lies in from 1 to {MAX_NESTING} uses, one inside another."
    if node.scaling and node.kind not in ("input", "feature", "output"):
        return "only inputs, features and outputs have scaling."
    if isinstance(node.formula, str) != (node.kind == "feature"):
        return 'a feature needs a "formula", as text, and no other node has one.'
    if node.kind == "feature" and (node.column, node.category) != (None, None):
        return "a feature reads the inputs, and no column."
    if node.scaling and not (0 < node.scaling.scale < math.inf and math.isfinite(node.scaling.offset)):
        return "its scale must be above 0, and its offset finite."
    return None


def _is_range(ends: object) -> bool:
    return isinstance(ends, tuple) and len(ends) == 2 and -1e300 <= ends[0] < ends[1] <= 1e300


def _is_pixel(pixel: object) -> bool:
    places = pixel if isinstance(pixel, tuple) else ()
    return len(places) == 3 and all(type(place) is int and 0 <= place < limits.NODES.most for place in places)


def _cycle(structure: Structure) -> list[int]:
    """Find the nodes of one cycle. Every stuck node has a stuck source, so walking back must meet one."""
    stuck = structure.depths[structure.sources] < 0
    sources, targets = structure.group[structure.sources[stuck]], structure.group[structure.targets[stuck]]
    before = dict(zip(targets.tolist(), sources.tolist(), strict=True))
    node, seen = next(iter(before)), {}
    while node not in seen:
        seen[node] = len(seen)
        node = before[node]
    return list(seen)[seen[node] :][::-1]
