"""The pieces of Python source that the NumPy and PyTorch exports share."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..formulas.activations import Activation
from ..formulas.exports import Library, python_lines
from ..formulas.operations import TIE, TIE_FLOAT32
from ..network import Network
from .matrix_layers import LayerColumns, MatrixForm, MatrixLayer

_WIDTH = 100
_JOIN = {"numpy": "np.hstack([{}])", "torch": "torch.cat([{}], dim=1)"}
_TIE = {"numpy": repr(TIE), "torch": f"({TIE_FLOAT32} if s.dtype == torch.float32 else {TIE})"}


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
    outputs = network.nodes_at(network.outputs)
    if any(node.category is not None for node in outputs):
        lines.append(
            f"CLASSES = {literal([node.category for node in outputs])}  # what each output is on for"
        )
    return "\n".join(lines)


def variable(source: int) -> str:
    return f"h{source}" if source else "x"


def gathered(form: MatrixForm, parts: list[LayerColumns], library: Library) -> str:
    """Write `parts` side by side."""
    pieces = []
    for source, columns in parts:
        values, shape = variable(source), form.shapes[source]
        if len(shape) > 1:
            values += f".reshape(-1, {math.prod(shape)})" if library == "numpy" else ".flatten(1)"
        if columns is None:
            pieces.append(values)
        elif columns == list(range(columns[0], columns[-1] + 1)):
            pieces.append(f"{values}[:, {columns[0]}:{columns[-1] + 1}]")
        else:
            pieces.append(f"{values}[:, {columns}]")
    return pieces[0] if len(pieces) == 1 else _JOIN[library].format(", ".join(pieces))


def operand(form: MatrixForm, layer: MatrixLayer, library: Library) -> str:
    """Write what a layer reads: columns, or pictures of shape (rows, channels, height, width)."""
    if (source := form.source_picture(layer)) is not None:
        return variable(source)
    values = gathered(form, layer.reads, library)
    if not layer.sliding:
        return values
    channels, height, width = layer.sliding.picture
    if not layer.sliding.channels_last:
        return f"{values}.reshape(-1, {channels}, {height}, {width})"
    turn = "transpose" if library == "numpy" else "permute"
    return f"{values}.reshape(-1, {height}, {width}, {channels}).{turn}(0, 3, 1, 2)"


def activated(layer: MatrixLayer, sums: str, library: Library) -> str:
    """Put the expression `sums` inside the layer's activation."""
    if (around := _inline(layer, library)) is not None:
        return around[1] + sums + around[2]
    return f"{_function_name(layer.activation)}({sums}{f', {layer.slope!r}' * layer.activation.has_slope})"


def definitions(form: MatrixForm, library: Library) -> list[str]:
    """Define a function for each activation in use that is more than one call of the library."""
    functions = []
    for activation in dict.fromkeys(each.activation for each in form.layers if not _inline(each, library)):
        *steps, result = python_lines(
            activation.arithmetic(activation.formula), library, {"s": "s", "slope": "slope"}, _TIE[library]
        )
        parameters = "s, slope" if activation.has_slope else "s"
        functions.append(
            block(f"def {_function_name(activation)}({parameters}):", [*steps, f"return {result}"])
        )
    return functions


def feature_code(network: Network, library: Library) -> tuple[list[str], list[str]]:
    """Define a function for each feature, and write the line that joins their values to the inputs `x`."""
    places = {name: place for place, name in enumerate(network.names(network.inputs))}
    functions, calls = [], []
    for number, formula in enumerate(network.structure.formulas, 1):
        columns = {name: f"x[:, {places[name]}]" for name in formula.variables} or {"": "x[:, 0]"}
        tie = _TIE[library].replace("s.dtype", "x.dtype")
        *steps, result = python_lines(formula.arithmetic, library, columns, tie)
        function = block(f"def feature{number}(x):  # {formula.text!r}", [*steps, f"return {result}"])
        # `np.where` works out both of its choices, and would warn about the one that it does not take.
        functions.append('@np.errstate(all="ignore")\n' * ("np.where" in function) + function)
        calls.append(f"feature{number}(x)")
    prefix = "np" if library == "numpy" else "torch"
    return functions, [f"x = {prefix}.column_stack([x, {', '.join(calls)}])"] * bool(calls)


def _function_name(activation: Activation) -> str:
    """Name an activation's function. A user's name is any text, so each odd character becomes its code."""
    if not activation.is_own:
        return activation.name
    return "own_" + re.sub(
        "[^A-Za-z0-9]", lambda odd: f"_{ord(odd[0]):x}_" if odd[0] != " " else "__", activation.name
    )


def _inline(layer: MatrixLayer, library: Library) -> re.Match[str] | None:
    """Match the text before and after `s`, if the activation is at most one call, such as `np.tanh(s)`."""
    source = "\n".join(python_lines(layer.activation.with_slope(layer.slope), library, {"s": "s"}))
    return re.fullmatch(r"([\w.]+\(|)s((?:, [^s()]+)?\)|)", source)


def block(head: str, body: Iterable[str]) -> str:
    # Split on newlines alone: `repr` has escaped every one inside a name.
    return "\n".join([head, *(line and "    " + line for line in "\n".join(body).split("\n"))])


def module(head: str, parts: Iterable[str]) -> bytes:
    return ("\n\n\n".join([head, *parts]) + "\n").encode()
