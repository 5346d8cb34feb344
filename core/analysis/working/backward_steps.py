"""The steps from the outputs to the loss, and back to each neuron's delta."""

import math

import numpy as np

from ...arrays import Floats
from ...formulas.losses import LOSSES, MARGIN_LOSSES, form_of
from ...formulas.tree import apply, number, variable
from ...network.classes import class_groups
from .forward_steps import ForwardSteps
from .notation import MAX_TERMS, Line, Quantity, Step, combined, defining, filled
from .update import Update


def _added(parts: list[Quantity]) -> Quantity | None:
    return combined(parts, lambda part: part) if parts else None


class BackwardSteps:
    def __init__(self, forward: ForwardSteps, update: Update, given: Floats) -> None:
        """Prepare the steps for the targets `given`, which are in the user's units."""
        network = self._network = forward.network
        self._forward, self._update, self._named, self._back = forward, update, forward.named, update.back
        self._loss, outputs = update.settings.loss, network.outputs.tolist()
        self._given, self._losses, targets = (
            dict(zip(outputs, numbers.tolist(), strict=True))
            for numbers in (given, update.losses, update.targets)
        )
        self._targets = {node: target for node, target in targets.items() if not math.isnan(target)}
        self._rivals: dict[int, list[int]] = {}
        if self._loss == "multiclass_hinge":
            for group in class_groups(network, self._loss):
                nodes = [node for node in network.outputs[group].tolist() if node in self._targets]
                self._rivals |= dict.fromkeys(nodes, sorted(nodes, key=lambda node: -self._targets[node]))

    def _variables(self, node: int) -> dict[str, Quantity]:
        target, prime = self._targets.get(node, 0), "′" * bool(self._network.nodes[node].scaling)
        found = self._forward.variables(node)
        found |= {"t": self._named(f"t{prime}[{node}]", target), "m": self._named(f"m[{node}]", target)}
        if node in self._rivals:
            found["y_true"] = self._forward.value_of(self._rivals[node][0])
        if self._network.nodes[node].activation == "softmax":
            group = self._network.structure.softmax.tolist()
            found["Σt"] = self._named("Σt", sum(self._targets.get(each, 0) for each in group))
        return found

    def _target(self, node: int) -> list[Line]:
        """Show how the target as it was given becomes the one in the formulas."""
        given, variables = self._named(f"t[{node}]", self._given[node]), self._variables(node)
        if self._loss in MARGIN_LOSSES:
            rule = apply("if", variable(f"the target {given.numbers.text} means on"), 1, -1)
            return [defining(variables["m"], None)._replace(formula=rule)]
        if not self._network.nodes[node].scaling or node in self._rivals:
            return []
        return [defining(variables["t"], filled("(t − offset) / scale", variables | {"t": given}))]

    def _is_true_class(self, node: int) -> bool:
        return node in self._rivals and self._rivals[node][0] == node

    def error_of(self, node: int) -> Quantity:
        return self._named(f"e[{node}]", -self._back.deltas[node])

    def error(self, node: int) -> Step:
        line = defining(self.error_of(node), filled("t − y", self._variables(node)))
        return Step(f"Error of ⟨{node}⟩", [*self._target(node), line], [node])

    def _loss_of(self, node: int) -> Quantity:
        return self._named(f"L[{node}]", self._losses[node])

    def loss(self, node: int) -> Step:
        form = form_of(self._loss, activation := self._network.nodes[node].activation)
        title = f"Loss of ⟨{node}⟩ ({form.title})"
        if self._is_true_class(node):
            note = "This is the true class. Only the wrong classes add to the loss."
            return Step(title, [defining(self._loss_of(node), None)], [node], note=note)
        # A sigmoid that has rounded to 0 or 1 would print ln(0) beside a finite loss.
        rounded = activation == "sigmoid" and self._forward.values[node] in (0, 1)
        formula = form.text_by_sum if form.by_sum and rounded else form.formula
        line = defining(self._loss_of(node), filled(formula, self._variables(node)))
        return Step(title, [*self._target(node), line], [node])

    def total(self, _subject: int) -> Step:
        nodes = list(self._targets)
        line = defining(self._named("L", sum(self._losses.values())), combined(nodes, self._loss_of))
        return Step("Loss of the row", [line], nodes)

    def over_batch(self, term: Quantity, values: Floats) -> Quantity:
        """Write the mean or the sum of `term` over the batch, from its `values` in the first rows."""
        assert self._update.batch
        count = len(self._update.batch.numbers)
        total = combined(range(count), lambda row: self._named("", values[row])).numbers
        if self._update.settings.sum:
            return Quantity(apply("sum", term.symbols), apply("brackets", total))
        return Quantity(apply("mean", term.symbols), apply("/", total, number(count)))

    def batch(self, _subject: int) -> Step:
        batch = self._update.batch
        assert batch
        terms = self.over_batch(self._named("L", 0), batch.first.losses.sum(axis=0))
        line = defining(self._named("batch loss", batch.loss), terms)
        return Step("Loss of the batch", [line], list(self._targets), note="There is a term for each row.")

    def _own_derivative(self, node: int) -> Quantity:
        """Write the derivative of an output's own loss."""
        if self._is_true_class(node):
            rivals = combined(
                self._rivals[node][1:],
                lambda each: self._named(f"∂L[{each}]/∂⟨{each}⟩", self._back.direct[each]),
            )
            return filled("−rivals", {"rivals": rivals})
        formula = form_of(self._loss, self._network.nodes[node].activation).derivative_formula
        return filled(formula, self._variables(node))

    def _by_value(self, node: int) -> Quantity:
        return self._named(f"∂L/∂{self._forward.passed_on(node).symbols.text}", self._back.by_value[node])

    def delta_of(self, node: int) -> Quantity:
        return self._named(f"δ[{node}]", self._back.deltas[node])

    def _others_of(self, edge: int) -> Quantity:
        return self._named(f"P{self._forward.subscript_of(edge)}", self._back.others[edge])

    def other_terms(self, edge: int) -> list[Line]:
        """Work out P: how the sum of a product neuron or a max neuron changes with this edge's term."""
        network, target = self._network, self._network.targets[edge]
        if network.structure.is_sum[target]:
            return []
        if network.structure.is_max[target]:
            rule = apply("if", variable("its term is the first of the largest"), 1, 0)
            return [defining(self._others_of(edge), None)._replace(formula=rule)]

        def factor(other: int) -> Quantity:
            return filled("brackets(term)", {"term": self._forward.term(other)})

        others = np.setdiff1d(network.structure.incoming(target), edge).tolist()
        return [defining(self._others_of(edge), combined(others, factor, "*") if others else None)]

    def through(self, edge: int, last: Quantity) -> Quantity:
        """Multiply the delta of the edge's target by `last`, and for a product or a max also by P."""
        target = int(self._network.targets[edge])
        if not self._network.structure.is_sum[target]:
            return filled("δ × P × x", {"δ": self.delta_of(target), "P": self._others_of(edge), "x": last})
        return filled("δ × x", {"δ": self.delta_of(target), "x": last})

    def value_gradient(self, node: int) -> Step:
        leaving = (self._forward.sources == node) & ~self._forward.skipped[self._network.targets]
        edges, by_sum = np.flatnonzero(leaving).tolist(), LOSSES[self._loss].by_sum
        parts = [self._own_derivative(node)] if node in self._targets and not by_sum else []
        if edges:
            parts.append(combined(edges, lambda edge: self.through(edge, self._forward.weight_of(edge))))
        note = "" if parts else "No edge leaves it, and it has no target."
        if parts and by_sum and node in self._targets:
            note = "This is the part that comes through other neurons. Its own loss joins in its delta."
        lines = [line for edge in edges[:MAX_TERMS] for line in self.other_terms(edge)]
        lines.append(defining(self._by_value(node), _added(parts)))
        return Step(f"How the loss changes with ⟨{node}⟩", lines, [node], edges, note)

    def delta(self, node: int) -> Step:
        network, structure = self._network, self._network.structure
        activation = structure.functions[node]
        is_softmax = activation.name == "softmax"
        group = structure.softmax.tolist() if is_softmax else [node]
        cancels = LOSSES[self._loss].by_sum and (is_softmax or node in self._targets)
        parts = [self._own_derivative(node)] if cancels else []

        def with_gradient(each: int) -> dict[str, Quantity]:
            return self._forward.variables(each) | {"g": self._by_value(each)}

        if not cancels or np.isin(network.sources, group).any():
            if is_softmax:
                mean = combined(group, lambda each: filled("y × g", with_gradient(each)))
                parts.append(filled("y × (g − mean)", with_gradient(node) | {"mean": mean}))
            else:
                by_value = variable("g")
                if self._forward.may_drop(node):
                    by_value = apply("*", by_value, variable("k"))
                formula = apply("*", by_value, activation.derivative_formula)
                variables = with_gradient(node) | {"k": self._forward.factor_of(node)}
                parts.append(filled(formula, variables, activation.arithmetic))
        line = defining(self.delta_of(node), _added(parts))
        note = f"The slopes of cross-entropy and {activation.name} cancel to this." if cancels else ""
        return Step(f"Delta of ⟨{node}⟩: how the loss changes with its sum", [line], group, note=note)
