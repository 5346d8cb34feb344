"""Turning a whole network into a part that computes the same, in the user's units."""

from itertools import count

import numpy as np

from ...errors import BadInput, quoted
from ...formulas.own_activations import own_activation
from ...formulas.printing import as_text
from ...formulas.tree import Expression, substitute, variable, variables
from ..activation_edits import without_unused_activations
from ..labels import Labels
from ..layout import tidy
from ..members import Member, Side, Use
from ..model import Network
from ..node import Node, Scaling
from .draft import WIRE, Draft, DraftEdge
from .editing import template, use_name
from .linking import follow_edit, free_part_name
from .ports import as_hidden
from .uses import member_of, uses_by_part


def as_part(network: Network, name: str) -> Network:
    """Make the `template` of a part with a port for each input and output of `network`.

    Hidden neurons have no scaling, formulas or softmax, so more neurons with locked weights do that work.
    """
    if not (len(network.inputs) and len(network.outputs)):
        raise BadInput("It cannot be a part, because it has no inputs or no outputs to become ports.")
    use = Use(use_name(name), free_part_name(set(uses_by_part(network)), name), open=True)
    builder = _PartBuilder(network, use)
    for index in network.inputs.tolist():
        builder.add_input(network.nodes[index])
    for index, formula in zip(network.structure.features.tolist(), network.structure.formulas, strict=True):
        builder.add_feature(network.nodes[index], formula.tree)
    builder.add_softmax(network.nodes_at(network.structure.softmax))
    for node in network.nodes_at(network.outputs):
        builder.add_output(node)
    part = follow_edit(Network(), builder.network())
    crowded = len(part.nodes) > len(network.nodes)
    return template(tidy(part) if crowded else part, (use.name,))


class _PartBuilder:
    def __init__(self, network: Network, use: Use) -> None:
        def moved_in(node: Node) -> Node:
            member = node.member or Member((), node.name)
            plain = as_hidden(node).but(member=member.but(uses=(use, *member.uses)), pixel=None)
            return plain.but(activation="linear") if node.activation == "softmax" else plain

        self._use, self._activations = use, {each.name: each for each in network.own_activations}
        self._draft = Draft(network.with_nodes(map(moved_in, network.nodes)))
        self._names = self._draft.names_in((use.name,))
        self._inputs: dict[str, int] = {}
        self._values = {node.id: node.id for node in network.nodes}
        """An old node's id → the id of the node that now has its value."""

    def _neuron(self, name: str, terms: dict[int, float], **fields: object) -> int:
        name = self._names.like(name)
        node = Node(name, "hidden", member=Member((self._use,), name)).but(**fields)
        self._draft.add(node.but(bias_locked=node.bias is not None))
        self._draft.edges |= {(source, node.id): DraftEdge(w, True) for source, w in terms.items()}
        return node.id

    def _activation(self, name: str, formula: str) -> str:
        """Find or add an own activation with this formula, and return its name."""
        for candidate in (name if number == 1 else f"{name} {number}" for number in count(1)):
            if self._activations.setdefault(candidate, own_activation(candidate, formula)).text == formula:
                return candidate
        raise AssertionError

    def _hand_over(self, old: int, new: int, edges: list[tuple[int, int]]) -> None:
        """Let `edges` leave from `new` instead of from `old`."""
        self._values[old] = new
        for source, target in edges:
            self._draft.edges[new, target] = self._draft.edges.pop((source, target))

    def _leaving(self, node: int) -> list[tuple[int, int]]:
        return [ends for ends in self._draft.edges if ends[0] == node]

    def _make_port(self, node: int, side: Side) -> None:
        self._draft.change(node, member=member_of(self._draft.nodes[node]).but(port=side))

    def _scale(self, node: Node) -> None:
        """Give what reads an input or a feature the scaled value."""
        if (scaling := node.scaling or Scaling()) != Scaling():
            leaving = self._leaving(node.id)
            terms, bias = {node.id: 1 / scaling.scale}, -scaling.offset / scaling.scale
            self._hand_over(node.id, self._neuron(f"{node.name} scaled", terms, bias=bias), leaving)

    def add_input(self, node: Node) -> None:
        self._inputs[node.name] = node.id
        self._make_port(node.id, "in")
        self._scale(node)

    def add_feature(self, node: Node, tree: Expression) -> None:
        self._scale(node)
        self._draft.edges[self._computing(tree, node), node.id] = WIRE

    def _computing(self, tree: Expression, feature: Node) -> int:
        """Add neurons that work out `tree` from the ports, and return the last."""
        if tree.operation == "variable":
            return self._inputs[tree.text]
        name = f"{feature.name} step 1"
        varying = [each for each in dict.fromkeys(tree.operands) if variables(each)]
        if len(names := variables(tree)) <= 1:
            terms = {self._inputs[each]: 1.0 for each in names}
            formula = as_text(substitute(tree, dict.fromkeys(names, variable("s"))))
            return self._neuron(name, terms, activation=self._activation("formula", formula))
        sources = [self._computing(each, feature) for each in varying]
        if len(varying) == 1:
            operands = tuple(variable("s") if each is varying[0] else each for each in tree.operands)
            formula = as_text(Expression(tree.operation, operands, tree.text))
            return self._neuron(name, {sources[0]: 1.0}, activation=self._activation("formula", formula))
        if tree.operation not in ("+", "-", "*", "/") or len(varying) != 2:
            raise BadInput(
                f"It cannot be a part, because neurons cannot work out its feature {quoted(feature.name)}. "
                "There, two inputs must be joined by + − × or /. Change or remove that feature."
            )
        first, second = sources
        if tree.operation == "/":
            second = self._neuron(name, {second: 1.0}, activation=self._activation("reciprocal", "1 / s"))
        terms = {first: 1.0, second: -1.0 if tree.operation == "-" else 1.0}
        return self._neuron(name, terms, combine="product" if tree.operation in "*/" else "sum")

    def add_softmax(self, outputs: list[Node]) -> None:
        if not outputs:
            return
        leaving = {node.id: self._leaving(node.id) for node in outputs}
        # Taking the largest sum off each keeps the powers from overflowing.
        largest = self._neuron("largest", {node.id: 1.0 for node in outputs}, combine="max")
        exp, reciprocal = self._activation("exp", "exp(s)"), self._activation("reciprocal", "1 / s")
        powers = [self._neuron(f"exp {n.name}", {n.id: 1.0, largest: -1.0}, activation=exp) for n in outputs]
        share = self._neuron("1 / total", dict.fromkeys(powers, 1.0), activation=reciprocal)
        for node, power in zip(outputs, powers, strict=True):
            value = self._neuron(f"{node.name} share", {power: 1.0, share: 1.0}, combine="product")
            self._hand_over(node.id, value, leaving[node.id])

    def add_output(self, node: Node) -> None:
        value, draft = self._values[node.id], self._draft
        if (scaling := node.scaling or Scaling()) != Scaling():
            value = self._neuron(node.name, {value: scaling.scale}, bias=scaling.offset)
        elif len(member_of(draft.nodes[value]).uses) > 1:
            value = self._neuron(node.name, {value: 1.0})
        if value != node.id and not node.member:  # the port takes the output's name
            inner = member_of(draft.nodes[node.id])
            draft.change(node.id, member=inner.but(name=self._names.like(f"{node.name} sum")))
            draft.change(value, member=inner)
        self._make_port(value, "out")

    def network(self) -> Network:
        nodes, edges = list(self._draft.nodes.values()), self._draft.edges
        index = {node.id: place for place, node in enumerate(nodes)}
        sources, targets = np.array([(index[s], index[t]) for s, t in edges], np.intp).reshape(-1, 2).T
        network = Network.of(
            [node.but(name=str(node.id)) for node in nodes],
            sources,
            targets,
            [edge.weight for edge in edges.values()],
            [edge.locked for edge in edges.values()],
            self._activations.values(),
            Labels.of(edge.label for edge in edges.values()),
        )
        return without_unused_activations(network)
