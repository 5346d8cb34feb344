"""The pieces of Python source that the NumPy and PyTorch exports share."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..activations import Activation
from ..network import Network
from .matrix_layers import LayerColumns, MatrixForm, MatrixLayer
from .tracing import python_expression

_WIDTH = 100


def literal(values: Any, indent: int = 0) -> str:
    """Write a list of numbers or names, or of such lists. `repr` keeps numbers exact and names text."""
    values = values.tolist() if isinstance(values, np.ndarray) else values
    margin = " " * (indent + 4)
    if isinstance(values[0], list):
        lines = [literal(row, indent + 4) for row in values]
    else:
        items = [repr(value) if value == value else 'float("nan")' for value in values]
        if sum(map(len, items)) + 2 * len(items) + indent <= _WIDTH - 20:
            return f"[{', '.join(items)}]"
        each = max((_WIDTH - len(margin)) // (max(map(len, items)) + 2), 1)
        lines = [", ".join(items[start : start + each]) for start in range(0, len(items), each)]
    return "[\n" + "".join(f"{margin}{line},\n" for line in lines) + " " * indent + "]"


def names(network: Network) -> str:
    """Write the constants that name the columns."""
    lines = [
        f"INPUTS = {literal(network.names(network.inputs))}",
        f"OUTPUTS = {literal(network.names(network.outputs))}",
    ]
    outputs = [network.nodes[index] for index in network.outputs.tolist()]
    if any(node.category is not None for node in outputs):
        lines.append(
            f"CLASSES = {literal([node.category for node in outputs])}  # what each output is on for"
        )
    return "\n".join(lines)


def variable(source: int) -> str:
    return f"h{source}" if source else "x"


def gathered(parts: list[LayerColumns], join: str) -> str:
    """Write `parts` side by side. `join` is the call that joins a list, with `{}` for the list."""
    pieces = []
    for source, columns in parts:
        if columns is None:
            pieces.append(variable(source))
        elif columns == list(range(columns[0], columns[-1] + 1)):
            pieces.append(f"{variable(source)}[:, {columns[0]}:{columns[-1] + 1}]")
        else:
            pieces.append(f"{variable(source)}[:, {columns}]")
    return pieces[0] if len(pieces) == 1 else join.format(f"[{', '.join(pieces)}]")


def activated(layer: MatrixLayer, sums: str, library: str) -> str:
    """Wrap the expression `sums` in the layer's activation. `library` is numpy or torch."""
    activation = layer.activation
    if activation.name == "linear":
        return sums
    spelling, slope = _spelling(activation, library), f", {layer.slope!r}" * activation.has_slope
    return f"{spelling if _is_name(spelling) else activation.name}({sums}{slope})"


def definitions(form: MatrixForm, library: str) -> list[str]:
    """Write a function for each activation in use that the library lacks."""
    functions = []
    for activation in dict.fromkeys(layer.activation for layer in form.layers):
        if not _is_name(spelling := _spelling(activation, library)):
            *steps, result = spelling.split("\n")
            parameters = "s, slope" if activation.has_slope else "s"
            functions.append(block(f"def {activation.name}({parameters}):", [*steps, f"return {result}"]))
    return functions


def block(head: str, body: Iterable[str]) -> str:
    # Split on newlines alone: `repr` has escaped every one inside a name.
    return "\n".join([head, *(line and "    " + line for line in "\n".join(body).split("\n"))])


def module(head: str, parts: Iterable[str]) -> bytes:
    return ("\n\n\n".join([head, *parts]) + "\n").encode()


def _spelling(activation: Activation, library: str) -> str:
    return getattr(activation.native, library) or python_expression(activation, library)


def _is_name(spelling: str) -> bool:
    return bool(re.fullmatch(r"[\w.]+", spelling))
