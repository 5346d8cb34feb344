"""Writing a formula as NumPy code, as PyTorch code, or as ONNX nodes."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np

from .arithmetic import LIBRARY_FORMS, basic_form, stable_form
from .operations import OPERATIONS, TIE, TIE_FLOAT32
from .parsing import COMPARISONS, RANKS
from .tree import Expression, fold, parts

Library = Literal["numpy", "torch"]

_NOT_IN_ONNX = {
    "expm1": "exp(a) − 1",
    "log1p": "ln(1 + a)",
    "atan2": "if(abs(b) > 0, atan(a / b) + if(b > 0, 0, if(a < 0, −pi, pi)), sign(a) × pi / 2)",
}
_ATOM = RANKS["^"] + 1
_MAX_LINE = 70


def python_lines(
    tree: Expression, library: Library, names: Mapping[str, str], tie: str = repr(TIE)
) -> list[str]:
    """Write assignments to `t1`, `t2` and so on, and last an expression for the result.

    `names` gives each variable's source code. The first of them is an array of the result's shape.
    """
    keep = [name for name, entry in OPERATIONS.items() if getattr(entry, library)]
    tree, array = basic_form(stable_form(tree, LIBRARY_FORMS), keep), next(iter(names.values()))
    prefix = "np" if library == "numpy" else "torch"
    if tree.value is not None:
        return [f"{prefix}.full_like({array}, {_literal(tree.value)})"]
    uses, lines = Counter(operand for part in parts(tree) for operand in part.operands), []

    def assigned(source: str) -> str:
        lines.append(f"t{len(lines) + 1} = {source}")
        return f"t{len(lines)}"

    def call(part: Expression, sources: list[str]) -> str:
        name, entry = part.operation, OPERATIONS[part.operation]
        if template := getattr(entry, library):
            is_plain = template.count("{0}") == 1 and "({0}" in template
            return template.format(*(x if is_plain or x.isidentifier() else assigned(x) for x in sources))
        if name == "indicator":
            return f"np.float64({sources[0]})" if library == "numpy" else f"({sources[0]}).to({array}.dtype)"
        if library == "torch":
            # Its functions refuse plain numbers, or take them as float32.
            pairs = zip(part.operands, sources, strict=True)
            sources = [x if operand.value is None else f"{array}.new_tensor({x})" for operand, x in pairs]
        if name == "erf":
            function = "np.vectorize(math.erf, otypes=[float])" if library == "numpy" else "torch.erf"
        else:
            function = f"{prefix}.{getattr(entry.arithmetic, '__name__', name)}"
        return f"{function}({', '.join(sources)})"

    def write(part: Expression, operands: list[tuple[str, int]]) -> tuple[str, int]:
        """Return the source of a part, and the rank of its last operation."""
        name, rank = part.operation, RANKS.get(part.operation, _ATOM)

        def operand(place: int, min_rank: int) -> str:
            source, rank = operands[place]
            return source if rank >= min_rank else f"({source})"

        if part.value is not None:
            return _literal(part.value), RANKS["negative"] if part.value < 0 else _ATOM
        if name == "variable":
            return names[part.text], _ATOM
        if name == "negative":
            source = "-" + operand(0, rank)
        elif name == "tie":
            source, rank = f"{tie} * {prefix}.nan_to_num({operand(0, 0)})", RANKS["*"]
        elif name in RANKS:
            left = operand(0, rank + (name in ("^", *COMPARISONS)))
            source = f"{left} {name.replace('^', '**')} {operand(1, rank + 1)}"
        else:
            source = call(part, [source for source, _ in operands])
        is_needed_again = uses[part] > 1 or (len(source) > _MAX_LINE and part is not tree)
        return (assigned(source), _ATOM) if is_needed_again else (source, rank)

    result = fold(tree, write)[0]
    return [*lines, result]


def _literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else f'float("{value}")'


def onnx_nodes(
    tree: Expression, op: Callable[..., str], names: Mapping[str, str], tie: float = TIE_FLOAT32
) -> str:
    """Add nodes with `op(operator, *operands, **attributes)`, and return the name of the result.

    `names` gives each variable's tensor. An operand is a tensor's name or a number.
    """
    keep = [name for name, entry in OPERATIONS.items() if entry.onnx]
    tree = basic_form(stable_form(tree, LIBRARY_FORMS), keep, _NOT_IN_ONNX)
    if tree.value is not None:
        return op("Expand", tree.value, op("Shape", next(iter(names.values()))))

    def write(part: Expression, operands: list[Any]) -> Any:
        match part.operation:
            case "number":
                return part.value
            case "variable":
                return names[part.text]
            case "indicator":
                return op("Where", *operands, 1.0, 0.0)
            case "tie":
                largest = np.finfo(np.float32 if tie == TIE_FLOAT32 else np.float64).max
                return op("Mul", op("Min", *operands, float(largest)), tie)
            case "leaky_relu":
                return op("LeakyRelu", operands[0], alpha=operands[1])
            case "softmax":
                return op("Softmax", *operands, axis=1)
        return op(OPERATIONS[part.operation].onnx, *operands)

    return fold(tree, write)
