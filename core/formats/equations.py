"""A network's equations in LaTeX, one for each neuron."""

import numpy as np

from .. import latex
from ..analysis.working.sums import written_sum
from ..formulas.activations import Activation
from ..formulas.printing import as_latex
from ..formulas.tree import Expression, apply, variable
from ..network import Network

_LONGEST_NAME = 20
_DIGITS = 4


def symbols(network: Network) -> tuple[list[str], list[int]]:
    """Choose each node's symbol, and list the nodes whose names are too long or odd to be their symbols."""
    found, renamed = [], []
    for index, node in enumerate(network.nodes):
        fits = len(node.name) <= _LONGEST_NAME and node.name.strip() and latex.printable(node.name)
        symbol = latex.symbol(" ".join(node.name.split()))
        if not fits or symbol in found:
            renamed.append(index)
            symbol = rf"\mathbf{{n}}_{{{len(renamed)}}}"
        found.append(symbol)
    return found, renamed


def function(network: Network, node: int) -> str:
    """Write the symbol of a neuron's activation, which is empty for a linear one."""
    neuron = network.nodes[node]
    if neuron.activation == "linear":
        return ""
    return _symbol(network.structure.activation_table[neuron.activation], latex.number(neuron.slope))


def _symbol(activation: Activation, slope: str) -> str:
    # An abbreviation such as ReLU keeps its capitals.
    word = activation.title.lower() if activation.title.istitle() else activation.title
    if activation.is_own:
        return rf"\operatorname{{\text{{{latex.escape(activation.name)}}}}}"
    symbol = activation.latex or rf"\operatorname{{{latex.escape(word)}}}"
    return f"{symbol}_{{{slope}}}" if activation.has_slope else symbol


def equations(network: Network, names: list[str]) -> list[str]:
    """Write the equations in order of computing. A hat marks a scaled value, as it is inside the network."""
    inner = [
        rf"\widehat{{{name}}}" if node.scaling else name
        for node, name in zip(network.nodes, names, strict=True)
    ]
    lines, structure = [], network.structure
    formulas = dict(zip(structure.features.tolist(), structure.formulas, strict=True))
    for index in np.argsort(structure.depths, kind="stable").tolist():
        node, scaling = network.nodes[index], network.nodes[index].scaling
        if node.kind == "bias":
            lines.append(f"{names[index]} = {_number(node.value)}")
        elif node.kind == "feature":
            formula = formulas[index].tree
            lines.append(f"{names[index]} = {as_latex(formula, lambda name: names[network.index(name)])}")
        elif node.is_neuron:
            total, applied = _sum(network, index, inner), function(network, index)
            lines.append(f"{inner[index]} = " + (f"{applied}({total})" if applied else total))
        if scaling and not node.is_neuron:
            shifted = _plus(names[index], -scaling.offset)
            lines.append(f"{inner[index]} = ({shifted}) / ({_number(scaling.scale)})")
        elif scaling:
            scaled = rf"{_number(scaling.scale)}\,{inner[index]}"
            lines.append(f"{names[index]} = {_plus(scaled, scaling.offset)}")
    return lines


def definitions(network: Network) -> list[str]:
    """Say what the activations' symbols stand for. A formula such as sin(s) would say nothing new."""
    structure, lines = network.structure, []
    for name in dict.fromkeys(structure.activations):
        activation = structure.activation_table[name]
        formula = as_latex(activation.formula, lambda name: "a" if name == "slope" else name)
        if name == "softmax":
            formula = r"\exp(s) / \textstyle\sum_k \exp(s_k) \text{, over the softmax outputs}"
        if name not in ("linear", "tanh", "sine"):
            lines.append(f"{_symbol(activation, 'a')}(s) = {formula}")
    return lines


def _sum(network: Network, node: int, names: list[str]) -> str:
    def term(edge: int) -> Expression:
        weight = float(network.weights[edge])
        return variable(
            {1.0: "", -1.0: "-"}.get(weight, _number(weight) + r"\,") + names[network.sources[edge]]
        )

    bias = network.nodes[node].bias
    return as_latex(
        written_sum(network, node, term, variable(_number(bias)) if bias else None, len(names)), str
    )


def _plus(term: str, constant: float) -> str:
    return as_latex(apply("+", variable(term), variable(_number(constant))), str)


def _number(value: float) -> str:
    return latex.number(value, _DIGITS)
