"""The steps from a row's inputs to the outputs."""

from ...activations import ACTIVATIONS
from ...arrays import Floats
from ...compute.evaluation import trace
from ...compute.spelling import spelt_sum
from ...network import Network
from .notation import MOST_TERMS, Line, Step, factor, in_full, joined, places, worked


class ForwardSteps:
    def __init__(self, network: Network, inputs: Floats, digits: int) -> None:
        self.network, self.digits = network, digits
        self._inputs = dict(zip(network.inputs.tolist(), inputs.tolist(), strict=True))
        self.sums, self.values = (part[0] for part in trace(network, inputs[None]))

    def show(self, value: float) -> str:
        return places(float(value), self.digits)

    def value_of(self, node: int) -> tuple[str, str]:
        """Its symbol and its number. A prime marks a scaled value, as it is inside the network."""
        return f"⟨{node}⟩" + "′" * bool(self.network.nodes[node].scaling), self.show(self.values[node])

    def weight_of(self, edge: int) -> tuple[str, str]:
        network = self.network
        return f"w[{network.sources[edge]},{network.targets[edge]}]", self.show(network.weights[edge])

    def term(self, edge: int) -> tuple[str, str]:
        (w, weight), (y, value) = self.weight_of(edge), self.value_of(int(self.network.sources[edge]))
        product = self.network.structure.is_product[self.network.targets[edge]]
        form = "({} × {})" if product else "{} × {}"
        return form.format(w, y), form.format(factor(weight), factor(value))

    def variables(self, node: int) -> dict[str, tuple[str, str]]:
        """Those of an activation's formulas."""
        slope = "slope", in_full(self.network.nodes[node].slope)
        return {"s": (f"s[{node}]", self.show(self.sums[node])), "y": self.value_of(node), "slope": slope}

    def scaling_of(self, node: int) -> dict[str, tuple[str, str]]:
        structure = self.network.structure
        return {
            "offset": ("offset", self.show(structure.offsets[node])),
            "scale": ("scale", self.show(structure.scales[node])),
        }

    def scale(self, node: int) -> Step:
        variables = self.scaling_of(node) | {"x": (f"⟨{node}⟩", self.show(self._inputs[node]))}
        symbol, result = self.value_of(node)
        return Step(
            f"Scaling of ⟨{node}⟩", [worked(symbol, "(x − offset) / scale", variables, result)], [node]
        )

    def unscale(self, node: int) -> Step:
        structure = self.network.structure
        result = float(structure.offsets[node]) + float(structure.scales[node]) * float(self.values[node])
        variables = self.scaling_of(node) | self.variables(node)
        line = worked(f"⟨{node}⟩", "offset + scale × y", variables, self.show(result))
        return Step(f"⟨{node}⟩ in the data's units", [line], [node])

    def sum(self, node: int) -> Step:
        network, edges = self.network, self.network.structure.incoming(node).tolist()
        terms = joined(edges, self.term, " × " if network.structure.is_product[node] else " + ")[0]
        formula = " + ".join(filter(None, [terms, f"b[{node}]" * (network.nodes[node].bias is not None)]))
        numbers = " ".join(spelt_sum(network, node, self.values, self.show, MOST_TERMS).split())
        line = Line(f"s[{node}]", formula, numbers, self.show(self.sums[node]))
        return Step(f"Sum of ⟨{node}⟩", [line], [node], edges)

    def value(self, node: int) -> Step:
        activation = ACTIVATIONS[self.network.nodes[node].activation]
        (symbol, result), nodes = self.value_of(node), [node]
        if activation.name == "softmax":
            nodes = self.network.structure.softmax.tolist()

            def power(each: int) -> tuple[str, str]:
                return f"exp(s[{each}])", f"exp({self.show(self.sums[each])})"

            parts = (f"{top} / ({all_})" for top, all_ in zip(power(node), joined(nodes, power), strict=True))
            line = Line(symbol, next(parts), next(parts), result)
        else:
            line = worked(symbol, activation.formula, self.variables(node), result)
        return Step(f"Value of ⟨{node}⟩ ({activation.title})", [line], nodes)
