"""The steps from a row's inputs to the outputs."""

from functools import cache

import numpy as np

from ...arrays import Floats
from ...engine.evaluation import trace
from ...formulas.typed import with_safe_decisions
from ...network import Network
from ...network.feature_names import name_for
from ...network.parts.origins import port_origins
from .notation import Quantity, Step, combined, defining, filled, in_full, places, precise_enough, quantity
from .sums import written_sum


class ForwardSteps:
    def __init__(self, network: Network, inputs: Floats, digits: int, mask: Floats | None = None) -> None:
        """Work the row forward. With dropout, `mask` has the factor on each node's value."""
        self.network, self.digits, self._mask = network, digits, mask
        structure = network.structure
        given = structure.with_features(structure.filled(inputs[None]))[0]
        self._inputs = dict(zip(structure.input_layer.tolist(), given.tolist(), strict=True))
        traced = trace(network, inputs[None], None if mask is None else mask[None])
        self.sums, self.values = (part[0] for part in traced)
        """The values are those that the nodes pass on, after any dropout."""
        origins, self.skipped = port_origins(network)
        """Per node, whether it is a port with no arithmetic, which the working looks through."""
        self.sources = origins[network.sources] if structure.has_parts else network.sources
        """Per edge, the node whose value it carries."""

    def may_drop(self, node: int) -> bool:
        return (
            self._mask is not None
            and self.network.nodes[node].kind == "hidden"
            and not self.network.structure.is_passing[node]
        )

    def factor_of(self, node: int) -> Quantity:
        return self.named(f"k[{node}]", 1 if self._mask is None else self._mask[node])

    def passed_on(self, node: int) -> Quantity:
        """Give what a node's edges carry: its value, or d when dropout has had its turn."""
        return self.named(f"d[{node}]", self.values[node]) if self.may_drop(node) else self.value_of(node)

    def show(self, value: float) -> str:
        return places(float(value), self.digits)

    def named(self, symbol: str, value: float) -> Quantity:
        return quantity(symbol, value, self.show(value))

    def value_of(self, node: int) -> Quantity:
        """Give a node's value as it is inside the network. A prime marks one that is scaled."""
        own, value = self.network.nodes[node], self.values[node]
        if self.may_drop(node):
            with np.errstate(all="ignore"):
                value = self.network.structure.functions[node].value(self.sums[[node]], own.slope)[0]
        return self.named(f"⟨{node}⟩" + "′" * bool(own.scaling), value)

    def sum_of(self, node: int) -> Quantity:
        return self.named(f"s[{node}]", self.sums[node])

    def subscript_of(self, edge: int) -> str:
        return f"[{self.sources[edge]},{self.network.targets[edge]}]"

    def weight_of(self, edge: int) -> Quantity:
        return self.named(f"w{self.subscript_of(edge)}", self.network.weights[edge])

    def term(self, edge: int) -> Quantity:
        return filled("w × x", {"w": self.weight_of(edge), "x": self.passed_on(int(self.sources[edge]))})

    def variables(self, node: int) -> dict[str, Quantity]:
        """Give the variables of the formulas of a node's activation and scaling."""
        structure, slope = self.network.structure, self.network.nodes[node].slope
        return {
            "s": self.sum_of(node),
            "y": self.value_of(node),
            "slope": quantity("slope", slope, in_full(slope)),
            "offset": self.named("offset", structure.offsets[node]),
            "scale": self.named("scale", structure.scales[node]),
        }

    def feature(self, node: int) -> Step:
        structure = self.network.structure
        formula = structure.formulas[structure.features.tolist().index(node)]
        read = {name: self.network.index(name) for name in formula.variables}
        variables = {name: self.named(f"⟨{index}⟩", self._inputs[index]) for name, index in read.items()}
        worked = filled(formula.tree, variables, with_safe_decisions)
        line = defining(self.named(f"⟨{node}⟩", self._inputs[node]), worked)
        if self.network.nodes[node].name == name_for(formula):  # its name already is the formula
            line = line._replace(formula=None)
        return Step(f"Value of ⟨{node}⟩ (feature)", [line], [node])

    def scale(self, node: int) -> Step:
        variables = self.variables(node) | {"x": self.named(f"⟨{node}⟩", self._inputs[node])}
        line = defining(self.value_of(node), filled("(x − offset) / scale", variables))
        return Step(f"Scaling of ⟨{node}⟩", [line], [node])

    def unscale(self, node: int) -> Step:
        structure = self.network.structure
        result = float(structure.offsets[node]) + float(structure.scales[node]) * float(self.values[node])
        line = defining(self.named(f"⟨{node}⟩", result), filled("offset + scale × y", self.variables(node)))
        return Step(f"⟨{node}⟩ in the data's units", [line], [node])

    def deciding_sum(self, node: int, value: float) -> Quantity:
        """Give a sum of `node` with enough digits to show which branch its activation takes."""
        variables = self.variables(node) | {"s": self.named(f"s[{node}]", value)}
        activation = self.network.structure.functions[node]
        return precise_enough(activation.formula, variables, activation.arithmetic)["s"]

    def sum(self, node: int) -> Step:
        network, bias = self.network, self.network.nodes[node].bias
        term, own = cache(self.term), None if bias is None else self.named(f"b[{node}]", bias)
        terms = Quantity(
            written_sum(network, node, lambda edge: term(edge).symbols, own and own.symbols),
            written_sum(network, node, lambda edge: term(edge).numbers, own and own.numbers),
        )
        edges = network.structure.incoming(node).tolist()
        return Step(
            f"Sum of ⟨{node}⟩", [defining(self.deciding_sum(node, self.sums[node]), terms)], [node], edges
        )

    def value(self, node: int) -> Step:
        structure = self.network.structure
        activation, nodes = structure.functions[node], [node]
        formula, variables = activation.formula, self.variables(node)
        if activation.name == "softmax":
            formula, nodes = "exp(s) / total", structure.softmax.tolist()
            variables["total"] = combined(nodes, lambda each: filled("exp(s)", {"s": self.sum_of(each)}))
        line = defining(self.value_of(node), filled(formula, variables, activation.arithmetic))
        title = activation.title.replace("⟨", "‹")  # a user's title must not be read as notation
        return Step(f"Value of ⟨{node}⟩ ({title})", [line], nodes)

    def dropout(self, node: int) -> Step:
        factor = self.factor_of(node)
        line = defining(self.passed_on(node), filled("k × y", {"k": factor, "y": self.value_of(node)}))
        fate = "kept" if factor.value else "dropped"
        note = "By chance, k is 0 for a dropped neuron, and 1 / (1 − dropout) for one that is kept."
        return Step(f"Dropout: ⟨{node}⟩ is {fate} for this row", [line], [node], note=note)
