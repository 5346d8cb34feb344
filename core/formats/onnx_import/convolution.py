"""ONNX's convolution and pooling operators, as feature maps with shared weights."""

from typing import Any

import numpy as np

from ... import limits
from ...arrays import Floats, Ints
from ..onnx_windows import Windows
from .feature_maps import FeatureMaps
from .linear_tensor import ONE, Sums, Tensor, flattened
from .mixing import MIXING, Operator, reduced_axes, weighted
from .neurons import Neurons
from .steps import OnnxStep


def _convolution(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    tensor, given, biases = [*operands, None][:3]
    if isinstance(given, Tensor) or isinstance(biases, Tensor):
        raise step.refusal("with kernels that depend on the inputs. They must be weights")
    windows = _windows(step, tensor, given.shape[2:])
    kernels, shape = windows.full_kernels(given), windows.result_shape(1, len(given))
    if kernels.shape[1] != tensor.shape[1]:
        raise ValueError(f"{tensor.shape[1]} channels meet kernels for {kernels.shape[1]}")
    if windows.patches.counts == (1, 1):
        return [Tensor(shape, _dense(tensor, windows.cells[0, 0], kernels, biases, neurons), layer=True)]
    limits.EDGES.check(len(kernels) * tensor.shape[1] * windows.patches.pixels_read)
    skipped = windows.full_kernels(np.ones_like(given)) == 0
    biases = None if biases is None else flattened(biases, (len(kernels),))
    maps = FeatureMaps("convolution", _nodes(tensor, neurons), windows.cells, kernels, skipped, biases)
    return [Tensor(shape, neurons.add_maps(maps))]


def _dense(tensor: Tensor, window: Ints, kernels: Floats, biases: Any, neurons: Neurons) -> Sums:
    """Read a kernel that stands in only one place as a dense layer, which is how MATLAB writes those."""
    inside = window >= 0
    read = tensor.arranged(tensor.cells.reshape(tensor.shape[1], -1)[:, window[inside]].ravel())
    sums = weighted(read, kernels[:, :, inside].reshape(len(kernels), -1).T, neurons).terms
    return sums if biases is None else sums + biases


def _pooling(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    tensor, largest = operands[0], "Max" in step.op
    size = step.attributes.get("kernel_shape", tensor.shape[2:])
    windows = _windows(step, tensor, size)
    limits.EDGES.check(tensor.shape[1] * windows.patches.pixels_read)
    weights = np.ones(windows.patches.counts) if largest else windows.shares
    reads = _nodes(tensor, neurons, zeros_count=largest)
    maps = FeatureMaps("max" if largest else "mean", reads, windows.pooled_cells, weights)
    return [Tensor(windows.result_shape(1, len(reads)), neurons.add_maps(maps))]


def _reduced(step: OnnxStep, operands: list[Any], neurons: Neurons) -> list[Tensor]:
    """Read a mean or a maximum over each whole feature map as a pooling."""
    shape, axes = operands[0].shape, reduced_axes(step, operands)
    if not neurons.maps or len(shape) != 4 or shape[0] != 1 or sorted(axis % 4 for axis in axes) != [2, 3]:
        return MIXING[step.op](step, operands, neurons)
    pooled = _pooling(step, operands, neurons)[0]
    return [Tensor(pooled.shape if step.attributes.get("keepdims", 1) else shape[:2], pooled.terms)]


def _windows(step: OnnxStep, tensor: Tensor, size: Any) -> Windows:
    if tensor.shape[0] != 1:
        raise ValueError("one row of data holds several pictures")
    return Windows(step.attributes, tensor.shape, size)


def _nodes(tensor: Tensor, neurons: Neurons, zeros_count: bool = False) -> Ints:
    """Find a node for each cell, in shape (channels, height, width). Make neurons where cells have none.

    A cell that is always 0, as `Pad` makes them, is left out as `ONE`, unless `zeros_count`.
    """
    shape = tensor.shape[1], -1, tensor.shape[-1]
    nodes, gains, shifts = tensor.terms.single_terms()
    real = (nodes != ONE) | (shifts != 0) | zeros_count
    single = nodes[real].min(initial=1) > ONE and len(np.unique(nodes[real])) == real.sum()
    if not (single and (gains[real] == 1).all() and not shifts.any()):
        terms = tensor.terms[np.flatnonzero(real)]
        made = neurons.folded_in("linear", terms)
        if made is None and single and real.all():
            made = _rescaled_channels(nodes.reshape(shape).copy(), gains, shifts, neurons)
        nodes[real] = (neurons.add("linear", terms) if made is None else made).single_terms()[0]
    neurons.see_as_picture(nodes.reshape(shape))
    return nodes.reshape(shape)


def _rescaled_channels(nodes: Ints, gains: Floats, shifts: Floats, neurons: Neurons) -> Sums | None:
    """Make a 1×1 convolution of a gain and a shift for each channel, such as a batch normalisation."""
    same = np.eye(len(nodes))[:, :, None, None]
    cells = np.arange(nodes[0].size).reshape(*nodes.shape[1:], 1, 1)
    maps = FeatureMaps("convolution", nodes, cells, same, same == 0).rescaled(gains, shifts)
    if maps is None or len(nodes) * nodes.size > limits.EDGES.most // 2:
        return None
    neurons.see_as_picture(nodes)
    return neurons.add_maps(maps)


_POOLINGS = "MaxPool", "AveragePool", "GlobalMaxPool", "GlobalAveragePool"
SLIDING: dict[str, Operator] = {
    "Conv": _convolution,
    **dict.fromkeys(_POOLINGS, _pooling),
    **dict.fromkeys(("ReduceMean", "ReduceMax"), _reduced),
}
