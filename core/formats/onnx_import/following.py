"""Following a graph step by step, for one row of data, until its outputs are sums of neurons."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from onnx import ValueInfoProto

from ... import limits
from ...errors import BadInput, Progress, quoted
from ..onnx_export.graph import TIE_NOTE
from .convolution import SLIDING
from .elementwise import ELEMENTWISE, elementwise
from .graph import Graph
from .linear_tensor import Sums, Tensor, flattened
from .mixing import MIXING, MOVES
from .neurons import Neurons
from .patterns import with_patterns_joined
from .steps import PASS_THROUGH, OnnxStep

_MEASURES = ("Shape", "Size")
_WITHOUT_A_RULE = "CastLike", "IsNaN", "Imputer", "Constant", "ConstantOfShape"
_OPERATORS = MIXING | SLIDING
KNOWN = {*ELEMENTWISE, *_OPERATORS, *PASS_THROUGH, *_MEASURES, *_WITHOUT_A_RULE}
_RESCALINGS = ("Scaler", "BatchNormalization", "Add", "Sub", "Mul", "Div")
_RELABELLINGS = (*PASS_THROUGH, *MOVES, *_MEASURES, "Cast", "Constant")
_NUMBERS = limits.Limit(100_000_000, "numbers inside the model")
_VALUES = limits.Limit(limits.EDGES.most, "values in one tensor")

FAULTS = (ArithmeticError, AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)
"""What NumPy and ONNX raise on operands and attributes that do not fit their operator."""


@dataclass(frozen=True)
class InputLayout:
    """How rows of data go into a graph."""

    shapes: list[tuple[int, ...]]
    """Per input, its shape for one row."""
    axis: int | None
    """The axis along which rows are stacked, or None for a model that takes a single row."""
    rows: int | None
    """How many rows the model must be given at once, or None for any number."""


def declared_sizes(entry: ValueInfoProto) -> list[int]:
    """List the sizes in a tensor's shape, with 0 for one that is left open."""
    return [max(dim.dim_value, 0) for dim in entry.type.tensor_type.shape.dim]


def layouts(graph: Graph) -> list[InputLayout]:
    """List the ways to read the inputs' shapes, the likeliest first."""
    declared = [declared_sizes(x) if x.type.tensor_type.HasField("shape") else [0, 0] for x in graph.inputs]
    first = declared[0]
    widths = [1]
    if first.count(0) > 1 and not first[-1]:
        # The number of inputs is left open, so the first weights have to tell.
        used = (graph.constants.get(name, np.empty(0)) for step in graph.steps for name in step.node.input)
        widths = next((list(array.shape) for array in used if array.ndim == 2), widths)
    axes = [first.index(0)] if 0 in first else [0, len(first) - 1, None] if len(first) > 1 else [None]
    found = []
    for axis, width in product(axes, widths):
        shapes = [_row_shape(sizes, axis, width) for sizes in declared]
        found.append(InputLayout(shapes, axis, 1 if axis is None else first[axis] or None))
    return found


def _row_shape(sizes: list[int], axis: int | None, width: int) -> tuple[int, ...]:
    """Fill in an input's open sizes: `width` for the last, and 1 for the others and along `axis`."""
    last = len(sizes) - 1
    return tuple(1 if at == axis else size or (width if at == last else 1) for at, size in enumerate(sizes))


def follow(graph: Graph, layout: InputLayout, progress: Progress) -> tuple[Neurons, list[Tensor]]:
    """Make the graph's neurons, and return its outputs as sums of them."""
    sizes = [math.prod(shape) for shape in layout.shapes]
    neurons, values = Neurons(sum(sizes)), dict(graph.constants)
    columns = np.split(neurons.inputs, np.cumsum(sizes)[:-1])
    for entry, shape, nodes in zip(graph.inputs, layout.shapes, columns, strict=True):
        values[entry.name] = Tensor(shape, Sums.of(nodes))
    steps = _relabellings_first(with_patterns_joined(graph), set(values))
    readers = Counter(name for step in steps for name in step.node.input)
    readers.update(graph.outputs)
    spent = 0
    for done, step in enumerate(steps):
        progress(done / len(steps))
        neurons.step = step
        for name in filter(None, step.node.input):
            if name not in values:
                raise step.refusal(f"and reads {quoted(str(name))}, which nothing before it gives")
        readers.subtract(step.node.input)
        varying = [name for name in step.node.input if isinstance(values.get(name), Tensor)]
        try:
            operands = step.operands(values)
            (_VALUES if varying else limits.CELLS).check(max_cells(step, operands, bool(varying)))
            direct = step.op in (*_RESCALINGS, "Imputer") and len(varying) == 1
            direct = direct and _is_last_use_of_inputs(values[varying[0]], values, readers, neurons)
            if step.op == "Imputer" and direct:
                results = _take_as_fills(step, operands, neurons)
            else:
                results = _results(step, operands, neurons, layout)
        except FAULTS as error:
            raise step.refusal(f"on operands that do not fit it ({str(error)[:120]})") from None
        if direct and step.op != "Imputer":
            _take_as_scaling(results, neurons)
        values.update(zip(step.node.output, results, strict=False))
        spent += sum(map(_cost, results))
        _NUMBERS.check(spent)
    outputs = [values.get(name) for name in graph.outputs]
    tensors = [output for output in outputs if isinstance(output, Tensor) and output.size]
    if len(tensors) < len(outputs):
        raise BadInput("One of the model's outputs does not depend on its inputs.")
    return neurons, tensors


def _relabellings_first(steps: list[OnnxStep], known: set[str]) -> list[OnnxStep]:
    """Start with the steps that only move the inputs about, which shows what becomes of each input."""
    early, late = [], []
    for step in steps:
        is_early = step.op in _RELABELLINGS and known.issuperset(filter(None, step.node.input))
        known.update(step.node.output if is_early else ())
        (early if is_early else late).append(step)
    return early + late


def _is_last_use_of_inputs(
    tensor: Tensor, values: dict[str, Any], readers: Counter[str], neurons: Neurons
) -> bool:
    """Tell whether `tensor` holds plain inputs that nothing else uses, which may then be changed."""
    if not isinstance(tensor.content, Sums) or tensor.layer or tensor.content.present.nnz > 2 * tensor.size:
        return False
    nodes, weights, constants = tensor.content.single_terms()
    if not np.isin(nodes, neurons.inputs).all() or (weights != 1).any() or constants.any():
        return False
    others = (values[name] for name in +readers if isinstance(values.get(name), Tensor))
    used = (np.isin(x.content.present.indices, nodes).any() for x in others if isinstance(x.content, Sums))
    return not (any(used) or neurons.reads(nodes))


def _take_as_fills(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Any]:
    if not math.isnan(step.attributes.get("replaced_value_float", 0.0)):
        raise step.refusal("to replace a number. An input can fill only a missing value")
    fills = operands[1] if len(operands) > 1 else np.array(step.attributes["imputed_value_floats"])
    neurons.fill(operands[0].terms, flattened(fills, operands[0].shape))
    return operands[:1]


def _take_as_scaling(results: list[Any], neurons: Neurons) -> None:
    content = results[0].content
    terms = neurons.rescale(content) if isinstance(content, Sums) else None
    if terms is not None:
        results[0] = Tensor(results[0].shape, terms)


def _results(step: OnnxStep, operands: list[Any], neurons: Neurons, layout: InputLayout) -> list[Any]:
    if step.op == "Dropout" and len(operands) > 2 and operands[2]:
        raise step.refusal("in training mode. Export the model in evaluation mode")
    if step.op in PASS_THROUGH or (step.op == "CastLike" and isinstance(operands[0], Tensor)):
        return operands[:1]
    if step.op == "Where" and step.node.doc_string == TIE_NOTE:
        return operands[2:]  # a network applies the tie rule by itself
    if step.op in (*_MEASURES, "CastLike"):
        operands = [np.broadcast_to(0.0, x.shape) if isinstance(x, Tensor) else x for x in operands]
    if not any(isinstance(operand, Tensor) for operand in operands):
        return step.run(operands)
    if step.op == "Reshape" and layout.axis == 0 and operands[1][:1].tolist() == [layout.rows]:
        operands = [operands[0], np.array([1, *operands[1][1:]])]
    if step.op in ELEMENTWISE:
        return [elementwise(step, operands, neurons)]
    if step.op not in _OPERATORS:
        raise step.refusal()
    return _OPERATORS[step.op](step, operands, neurons)


def max_cells(step: OnnxStep, operands: list[Any], varying: bool) -> int:
    """Bound the size of a step's result, before it is computed."""
    given = [operand for operand in operands if operand is not None]
    if step.op in ELEMENTWISE or step.op == "Expand":
        shapes = [given[0].shape, given[1].tolist()] if step.op == "Expand" else [x.shape for x in given]
        return math.prod(np.broadcast_shapes(*shapes))
    if step.op == "ConstantOfShape":
        return math.prod(given[0].tolist())
    if step.op in ("Gather", "ArrayFeatureExtractor"):
        axis = step.attributes.get("axis", 0) if step.op == "Gather" else -1
        return given[0].size // given[0].shape[axis] * given[1].size
    if step.op == "Pad" and not varying:
        return (max(given[0].shape) + 2 * int(np.max(step.attributes.get("pads") or given[1]))) ** given[
            0
        ].ndim
    if step.op in ("MatMul", "Gemm") and not varying:
        return given[0].size * given[1].size // min(given[0].shape[-2:])
    return sum(operand.size for operand in given) if step.op == "Concat" else 0


def _cost(result: Any) -> int:
    if not isinstance(result, Tensor):
        return result.size
    # The check runs many rows through each tensor.
    return 64 * result.size + (result.content.present.nnz if isinstance(result.content, Sums) else 0)
