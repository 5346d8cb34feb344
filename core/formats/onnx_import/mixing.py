"""Operators that mix or move cells, each as neurons and sums."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ... import limits
from ...arrays import Floats
from .linear_tensor import ONE, Sums, Tensor, flattened
from .neurons import Neurons
from .steps import OnnxStep

Operator = Callable[[OnnxStep, list[Any], Neurons], list[Tensor]]


def _moved(step: OnnxStep, operands: list[Any], _: Neurons) -> list[Tensor]:
    """Rearrange cells. The reference evaluator moves their numbers, which shows where each one goes."""
    count = len(operands) if step.op == "Concat" else 1
    parts, cells, start = [], [], 0
    for operand in operands[:count]:
        parts.append(operand.terms if isinstance(operand, Tensor) else Sums.constant(operand.ravel()))
        cells.append(start + np.arange(operand.size).reshape(operand.shape))
        start += operand.size
    if any(isinstance(operand, Tensor) for operand in operands[count:]):
        raise step.refusal("with places that depend on the inputs. No neuron does that")
    layer = all(isinstance(operand, Tensor) and operand.layer for operand in operands[:count])
    whole = Tensor((start,), Sums.stacked(parts), layer, getattr(operands[0], "boolean", False))
    return [whole.arranged(result) for result in step.run(cells + operands[count:])]


def weighted(tensor: Tensor, matrix: Floats, neurons: Neurons) -> Tensor:
    """Multiply `tensor`, of shape (..., k), by `matrix`, of shape (k, m)."""
    terms, (height, width) = tensor.terms, matrix.shape
    if tensor.shape[-1] != height:
        raise ValueError(f"{tensor.shape[-1]} values meet weights for {height}")
    made = tensor.size // height * width
    limits.NODES.check(made)
    limits.EDGES.check(made * height)
    read = len(set(terms.present.indices.tolist()) - {ONE}) * height // tensor.size
    # Other linear steps fold into the weights, unless that would multiply the edges.
    if tensor.layer or made * read > min(2 * (terms.present.nnz + made * height), limits.EDGES.most):
        terms = tensor.content = neurons.add("linear", terms)
        tensor.layer = False
    return Tensor((*tensor.shape[:-1], width), terms.times(matrix), layer=True)


def _swapped(operand: Any) -> Any:
    if len(operand.shape) < 2:
        return operand
    if isinstance(operand, Tensor):
        return operand.arranged(operand.cells.swapaxes(-1, -2))
    return operand.swapaxes(-1, -2)


def _matrix_product(step: OnnxStep, left: Any, right: Any, neurons: Neurons) -> Tensor:
    if isinstance(right, Tensor):
        if isinstance(left, Tensor):
            raise step.refusal("on two tensors that both depend on the inputs. One must hold weights")
        product = _matrix_product(step, _swapped(right), _swapped(left), neurons)
        return _swapped(product) if min(left.ndim, len(right.shape)) > 1 else product
    if not isinstance(left, Tensor) or math.prod(right.shape[:-2]) != 1:
        raise step.refusal("in a form that is no dense layer")
    matrix = right.reshape(right.shape[-2:] if right.ndim > 1 else (-1, 1)).astype(float)
    product = weighted(left, matrix, neurons)
    padding = (1,) * (right.ndim - max(len(product.shape), 2))
    product.shape = padding + product.shape if right.ndim > 1 else product.shape[:-1]
    return product


def _gemm(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    left, right, bias = [*operands, None][:3]
    get = step.attributes.get
    left, right = _swapped(left) if get("transA") else left, _swapped(right) if get("transB") else right
    product = _matrix_product(step, left, right, neurons)
    sums = product.terms * get("alpha", 1.0)
    if bias is not None:
        sums += flattened(bias, product.shape) * get("beta", 1.0)
    return [Tensor(product.shape, sums, layer=True)]


def _batch_normalization(step: OnnxStep, operands: list[Any], _: Neurons) -> list[Tensor]:
    tensor, *numbers = operands
    if step.attributes.get("training_mode") or any(isinstance(each, Tensor) for each in numbers):
        raise step.refusal("in training mode. Export the model in evaluation mode")
    along = (-1,) + (1,) * (len(tensor.shape) - 2)
    gain, shift, mean, variance = (flattened(each.reshape(along), tensor.shape) for each in numbers)
    gain = gain / np.sqrt(variance + step.attributes.get("epsilon", 1e-5))
    return [Tensor(tensor.shape, (tensor.terms - mean) * gain + shift, tensor.layer)]


def _scaler(step: OnnxStep, operands: list[Any], _: Neurons) -> list[Tensor]:
    tensor, get = operands[0], step.attributes.get
    offset, scale = (flattened(get("offset", 0.0), tensor.shape), flattened(get("scale", 1.0), tensor.shape))
    return [Tensor(tensor.shape, (tensor.terms - offset) * scale, tensor.layer)]


def _softmax(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    tensor, old = operands[0], step.opset < 13
    axis = step.attributes.get("axis", 1 if old else -1)
    if (math.prod(tensor.shape[axis:]) if old else tensor.shape[axis]) != tensor.size:
        raise step.refusal("but here softmax must be one whole group of outputs")
    return [Tensor(tensor.shape, neurons.add("softmax", tensor.terms))]


def reduced_axes(step: OnnxStep, operands: list[Any]) -> tuple[int, ...]:
    tensor, given = [*operands, None][:2]
    axes = tuple(step.attributes.get("axes", ()) if given is None else given.tolist())
    return axes if axes or step.attributes.get("noop_with_empty_axes") else tuple(range(len(tensor.shape)))


def _reduced(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    tensor, axes = operands[0], reduced_axes(step, operands)
    shape = tensor.cells.sum(axes, keepdims=bool(step.attributes.get("keepdims", 1))).shape
    cells = np.moveaxis(tensor.cells, axes, range(-len(axes), 0)).reshape(math.prod(shape), -1)
    if step.op == "ReduceProd":
        return [Tensor(shape, neurons.multiply([tensor.terms[column] for column in cells.T]))]
    if step.op == "ReduceMax":
        return [Tensor(shape, neurons.largest(tensor.terms[cells], len(cells)))]
    share = 1 / cells.shape[1] if step.op == "ReduceMean" else 1.0
    return [Tensor(shape, tensor.terms[cells].times(np.full((cells.shape[1], 1), share)))]


def _linear_model(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    get = step.attributes.get
    matrix = np.reshape(get("coefficients", ()), (-1, operands[0].shape[-1])).T
    product, biases = weighted(operands[0], matrix, neurons), np.array(get("intercepts", 0.0))
    values, after = product.terms + flattened(biases, product.shape), get("post_transform", b"NONE")
    if step.op == "LinearClassifier" and len(values) == 1 and len(_labels(step)) == 2:
        return [Tensor(product.shape[:-1], step), _two_classes(step, values, product.shape, neurons)]
    if after == b"LOGISTIC":
        values = neurons.paired(neurons.add("sigmoid", values))
    elif after == b"SOFTMAX":
        values = neurons.add("softmax", values)
    elif after != b"NONE":
        raise step.refusal("with a transform that no activation computes")
    scores = Tensor(product.shape, values, layer=after == b"NONE")
    return [Tensor(product.shape[:-1], step), scores] if step.op == "LinearClassifier" else [scores]


def _labels(step: OnnxStep) -> list[Any]:
    return step.attributes.get("classlabels_strings") or step.attributes.get("classlabels_ints", [])


def _two_classes(step: OnnxStep, margin: Sums, shape: tuple[int, ...], neurons: Neurons) -> Tensor:
    """Score two classes by one row of coefficients, which is the second's. The first has its negative."""
    after = step.attributes.get("post_transform", b"NONE")
    if after not in (b"NONE", b"LOGISTIC", b"SOFTMAX"):
        raise step.refusal("with a transform that no activation computes")
    second = neurons.add("linear" if after == b"NONE" else "sigmoid", margin * (1 + (after == b"SOFTMAX")))
    return Tensor((*shape[:-1], 2), Sums.stacked([-second if after == b"NONE" else 1.0 - second, second]))


def _normalizer(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    shares = neurons.shares(operands[0].terms) if step.attributes.get("norm") == b"L1" else None
    if shares is None:
        raise step.refusal()
    return [Tensor(operands[0].shape, shares)]


def _padded(step: OnnxStep, operands: list[Any], _: Neurons) -> list[Tensor]:
    tensor, *settings = operands
    if any(isinstance(each, Tensor) for each in settings):
        raise step.refusal("with places that depend on the inputs. No neuron does that")
    pads, value, axes = [*settings, None, None, None][:3]
    pads = np.reshape(step.attributes["pads"] if pads is None else pads, (2, -1)).T
    widths = np.zeros((len(tensor.shape), 2), int)
    widths[slice(None) if axes is None else axes] = pads
    limits.NODES.check(math.prod((widths.sum(axis=1) + tensor.shape).tolist()))
    value = np.ravel(step.attributes.get("value", 0.0) if value is None else value)
    # The constant comes first, since NumPy pads with 0.
    whole = Tensor((tensor.size + 1,), Sums.stacked([Sums.constant(value), tensor.terms]))
    return [
        whole.arranged(np.pad(tensor.cells + 1, widths, step.attributes.get("mode", b"constant").decode()))
    ]


_SELECTIONS = "Split", "Slice", "Gather", "ArrayFeatureExtractor"
MOVES = "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Concat", "Expand", *_SELECTIONS
MIXING: dict[str, Operator] = {
    **dict.fromkeys(MOVES, _moved),
    **dict.fromkeys(("ReduceSum", "ReduceMean", "ReduceProd", "ReduceMax"), _reduced),
    "Pad": _padded,
    **dict.fromkeys(("LinearClassifier", "LinearRegressor"), _linear_model),
    "MatMul": lambda step, operands, neurons: [_matrix_product(step, operands[0], operands[1], neurons)],
    "Gemm": _gemm,
    "BatchNormalization": _batch_normalization,
    "Scaler": _scaler,
    "Softmax": _softmax,
    "Normalizer": _normalizer,
}
