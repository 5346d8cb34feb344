"""A network's layers as the nodes of an ONNX graph."""

import math
from typing import Literal, get_args

import numpy as np
from onnx import GraphProto, TensorProto

from ...formulas.exports import onnx_nodes
from ...network import Network
from ...project import Project
from ..matrix_layers import LayerColumns, MatrixForm, MatrixLayer, Sliding, scaling
from ..onnx_activations import KNOWN_ACTIVATIONS
from .ends import declared, fitting_inputs, fitting_outputs, write_inputs, write_outputs
from .writer import GraphWriter

TIE_NOTE = "Tie rule: a sum that is only rounding error is 0."
"""Marks the nodes that an import can leave out."""
Precision = Literal["float32", "float64 inputs", "float64"]
"""How much of a model is float64: nothing, the steps up to the scaled inputs, or all that can be."""
PRECISIONS: tuple[Precision, ...] = get_args(Precision)


def graph_of(project: Project, form: MatrixForm, precision: Precision) -> GraphProto:
    """Write the graph of `form`, which is the project's network, with the project's signature."""
    network, wide = form.network, precision != "float32"
    inputs, outputs = fitting_inputs(project, wide), fitting_outputs(project, precision == "float64")
    op = GraphWriter(np.float64 if wide else np.float32, [tensor.name for tensor in (*inputs, *outputs)])
    values = write_inputs(op, inputs, network.structure.fills)
    if not np.isnan(network.structure.fills).all():
        values = op("Where", op("IsNaN", values), network.structure.fills, values)
    if network.structure.formulas:
        values = _with_features(op, network, values)
    if scaled := scaling(network, network.structure.input_layer):
        values = op("Div", op("Sub", values, _briefly(scaled[0])), _briefly(scaled[1]))
    if precision == "float64 inputs":
        values, op.dtype = op("Cast", values, to=TensorProto.FLOAT), np.float32
    results = [values]
    for number, layer in enumerate(form.layers, 1):
        name, ties = f"layer{number}", network.structure.has_ties
        if layer.sliding:
            sums = _slid(
                op, layer, layer.sliding, name, _picture(op, form, layer, layer.sliding, results), ties
            )
        else:
            sums = _sums(op, layer, name, _gathered(op, form, layer.reads, results), ties)
        results.append(_activated(op, layer, sums))
    values = _gathered(op, form, form.outputs, results)
    if scaled := scaling(network, network.outputs):
        values = op("Add", op("Mul", values, _briefly(scaled[1])), _briefly(scaled[0]))
    return op.graph(list(map(declared, inputs)), write_outputs(op, outputs, values, project))


def _activated(op: GraphWriter, layer: MatrixLayer, sums: str) -> str:
    for known in KNOWN_ACTIVATIONS.values():
        if known.operator and known.formula == layer.activation.text and op.dtype is np.float32:
            return op(known.operator, sums, **known.attributes)
    return onnx_nodes(layer.activation.with_slope(layer.slope), op, {"s": sums}, op.tie)


def _briefly(values: np.ndarray) -> np.ndarray:
    """Keep one of `values` if they are all equal, as the scales of a picture's pixels are."""
    return values[:1] if (values == values[0]).all() else values


def _with_features(op: GraphWriter, network: Network, inputs: str) -> str:
    formulas = network.structure.formulas
    read = {name for formula in formulas for name in formula.variables}
    columns = {
        name: op.columns(inputs, [place])
        for place, name in enumerate(network.names(network.inputs))
        if name in read or not place  # a constant takes its number of rows from the first
    }
    return op.joined([inputs, *(onnx_nodes(each.arithmetic, op, columns, op.tie) for each in formulas)])


def _gathered(op: GraphWriter, form: MatrixForm, parts: list[LayerColumns], results: list[str]) -> str:
    def flat(source: int) -> str:
        return op("Flatten", results[source]) if len(form.shapes[source]) > 1 else results[source]

    widths = [len(columns) if columns else math.prod(form.shapes[source]) for source, columns in parts]
    return op.joined([op.columns(flat(source), columns) for source, columns in parts], widths)


def _picture(
    op: GraphWriter, form: MatrixForm, layer: MatrixLayer, sliding: Sliding, results: list[str]
) -> str:
    if (source := form.source_picture(layer)) is not None:
        return results[source]
    values, (channels, *sides) = _gathered(op, form, layer.reads, results), sliding.picture
    if sliding.channels_last:
        return op("Transpose", op("Reshape", values, [-1, *sides, channels]), perm=[0, 3, 1, 2])
    return op("Reshape", values, [-1, channels, *sides])


def _slid(op: GraphWriter, layer: MatrixLayer, sliding: Sliding, name: str, picture: str, ties: bool) -> str:
    """Write a convolution or a pooling."""
    patches = sliding.patches
    window = {
        "kernel_shape": patches.size,
        "strides": patches.stride,
        "pads": patches.padding if any(patches.padding) else None,
    }
    if layer.combine == "max":
        return op("MaxPool", picture, **window)
    if sliding.is_pooling:
        operator, numbers, window = "AveragePool", [], window | {"count_include_pad": 1}
    else:
        operator, numbers = "Conv", [op.constant(layer.weights, f"{name}.weight")]
        numbers += [] if layer.biases is None else [op.constant(layer.biases, f"{name}.bias")]
    sums = op(operator, picture, *numbers, **window)
    if not ties:
        return sums
    return _settled(op, sums, op(operator, *(op("Abs", each) for each in (picture, *numbers)), **window))


def _sums(op: GraphWriter, layer: MatrixLayer, name: str, values: str, ties: bool) -> str:
    weights = op.constant(layer.weights, f"{name}.weight")
    biases = [] if layer.biases is None else [op.constant(layer.biases, f"{name}.bias")]
    if layer.combine != "sum":
        terms = op("Mul", op("Unsqueeze", values, [1]), weights)
        operator, neutral = ("ReduceMax", -np.inf) if layer.combine == "max" else ("ReduceProd", 1.0)
        if not layer.present.all():
            terms = op("Where", layer.present, terms, neutral)
        combined = op(operator, terms, [2], keepdims=0)
        if not biases:
            return combined
        sums, sizes = op("Add", combined, *biases), op("Add", op("Abs", combined), layer.bias_sizes)
    elif layer.only_passes_on:
        return values
    else:
        sums = op("Gemm", values, weights, *biases, transB=1)
        sizes = op("Gemm", op("Abs", values), op("Abs", weights), layer.bias_sizes, transB=1)
    return _settled(op, sums, sizes) if ties else sums


def _settled(op: GraphWriter, sums: str, sizes: str) -> str:
    sizes = op("Min", sizes, float(np.finfo(op.dtype).max))
    tied = op("LessOrEqual", op("Abs", sums), op("Mul", sizes, op.tie))
    return op("Where", tied, 0.0, sums, doc_string=TIE_NOTE)
