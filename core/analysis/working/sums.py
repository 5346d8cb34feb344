"""A neuron's sum as an expression, for the working, the inspector and the exported equations."""

from collections.abc import Callable

from ...arrays import Floats
from ...formulas.printing import as_text
from ...formulas.tree import Expression, apply, joined, number
from ...network import Network
from ...text import short
from .branches import more_digits
from .notation import MAX_TERMS, first_terms


def written_sum(
    network: Network,
    neuron: int,
    term: Callable[[int], Expression],
    bias: Expression | None,
    limit: int = MAX_TERMS,
) -> Expression:
    """Combine `term(edge)` for each incoming edge, and add the bias. Terms past `limit` are only counted."""
    edges = network.structure.incoming(neuron).tolist()
    if edges and network.nodes[neuron].combine == "product":
        terms = [joined("*", first_terms(edges, lambda edge: apply("brackets", term(edge)), limit))]
    elif len(edges) > 1 and network.nodes[neuron].combine == "max":
        terms = [apply("max", *first_terms(edges, term, limit))]
    else:
        terms = first_terms(edges, term, limit)
    return joined("+", [*terms, bias] if bias else terms or [number(0)])


def sum_in_numbers(network: Network, neuron: int, values: Floats, limit: int = 8) -> str:
    """Write a sum such as `1 × 1 + 1 × 0 − 1.5`, from the value of every node."""

    def shown(value: float) -> Expression:
        return number(value, short(float(value)))

    def term(edge: int) -> Expression:
        return apply("*", shown(network.weights[edge]), shown(values[int(network.sources[edge])]))

    bias = network.nodes[neuron].bias
    return as_text(written_sum(network, neuron, term, None if bias is None else shown(bias), limit), str)


def rounded_sum(network: Network, neuron: int, total: float, digits: int) -> str:
    """Round a neuron's sum to significant digits, and keep more where its activation's branch needs them."""
    node, text = network.nodes[neuron], short(total, digits)
    activation = network.structure.activation_table[node.activation]
    return more_digits(activation.formula, {"s": (total, text)}, activation.arithmetic).get("s", text)
