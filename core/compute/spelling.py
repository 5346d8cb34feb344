"""A neuron's sum, written out in numbers."""

from collections.abc import Callable

from ..arrays import Floats
from ..network import Network
from ..text import MINUS


def spelt_sum(
    network: Network, neuron: int, values: Floats, show: Callable[[float], str], most: int = 8
) -> str:
    """Such as `1 × 1  +  1 × 0  −  1.5`, from every node's value. Terms past `most` are left out."""
    node, edges = network.nodes[neuron], network.structure.incoming(neuron)

    def factor(value: float) -> str:
        return f"({show(value)})" if value < 0 else show(value)

    pairs = [(float(network.weights[e]), float(values[network.sources[e]])) for e in edges[:most]]
    rest = [f"… {len(edges) - most:,} more"] if len(edges) > most else []
    if node.combine == "product" and pairs:
        terms = [(False, " × ".join([f"({show(w)} × {factor(v)})" for w, v in pairs] + rest))]
    else:
        terms = [(w < 0, f"{show(abs(w))} × {factor(v)}") for w, v in pairs] + [
            (False, text) for text in rest
        ]
    if node.bias is not None or not terms:
        terms.append(((node.bias or 0) < 0, show(abs(node.bias or 0))))
    (negative, first), *others = terms
    return (
        MINUS * negative + first + "".join(f"  {MINUS if minus else '+'}  {text}" for minus, text in others)
    )
