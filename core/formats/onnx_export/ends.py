"""The ends of an exported graph, which lead from the model's inputs to rows, and from rows to its outputs."""

import re
from collections.abc import Sequence
from itertools import chain, groupby

import numpy as np
from msgspec.structs import replace
from onnx import TensorProto, ValueInfoProto, helper

from ...answers import reading
from ...arrays import Floats
from ...network import Network
from ...project import Project
from ...signature import ElementType, ModelTensor
from .writer import ML_DOMAIN, GraphWriter

ELEMENT_TYPES: dict[ElementType, int] = {
    "float16": TensorProto.FLOAT16,
    "float32": TensorProto.FLOAT,
    "float64": TensorProto.DOUBLE,
    "int8": TensorProto.INT8,
    "int16": TensorProto.INT16,
    "int32": TensorProto.INT32,
    "int64": TensorProto.INT64,
    "uint8": TensorProto.UINT8,
    "bool": TensorProto.BOOL,
    "string": TensorProto.STRING,
}


def plain_tensor(name: str, width: int, wide: bool) -> ModelTensor:
    return ModelTensor(name, ("rows", width), type="float64" if wide else "float32")


def fitting_inputs(project: Project, wide: bool) -> Sequence[ModelTensor]:
    """List the imported model's inputs, or one plain input where there was none or they no longer fit."""
    nodes = project.network.nodes_at(project.network.inputs)
    kept = project.signature.inputs if project.signature else ()
    if sum(tensor.node_count for tensor in kept) == len(nodes):
        cells = (x.categories.get(cell, [None]) for x in kept if x.node_count for cell in range(x.cells))
        if all(label in (None, node.category) for label, node in zip(chain(*cells), nodes, strict=True)):
            return kept
    return [plain_tensor(kept[0].name if kept else "inputs", len(nodes), wide)]


def fitting_outputs(project: Project, wide: bool) -> Sequence[ModelTensor]:
    """List the imported model's outputs, or one plain output where there was none or they no longer fit."""
    count, kept = len(project.network.outputs), project.signature.outputs if project.signature else ()
    kept = [_with_classes(tensor, classes_of(project.network)) for tensor in kept]
    values = [tensor for tensor in kept if tensor.node_count]
    classes_fit = all(len(tensor.classes) in (0, max(count, 2)) for tensor in kept)
    logarithms_fit = len(project.network.structure.softmax) or all(x.holds != "logarithms" for x in kept)
    if kept and classes_fit and logarithms_fit and sum(tensor.node_count for tensor in values) in (0, count):
        return kept
    return [plain_tensor((values or kept)[0].name if kept else "outputs", count, wide)]


def classes_of(network: Network) -> tuple[str, ...]:
    """List the classes in the order of their scores. A lone output's comes second."""
    outputs = network.nodes_at(network.outputs)
    return tuple(each for node in outputs for each in (node.other, node.category) if each is not None)


def _with_classes(tensor: ModelTensor, classes: tuple[str, ...]) -> ModelTensor:
    """Give a label or a map the network's classes, which change when it is trained on other data."""
    if not (tensor.classes and classes):
        return tensor
    return replace(tensor, classes=classes, type=tensor.type if _whole_numbers(classes, tensor) else "string")


def declared(tensor: ModelTensor) -> ValueInfoProto:
    if not tensor.classes or tensor.holds == "label":
        shape = [size or None for size in tensor.shape]
        return helper.make_tensor_value_info(tensor.name, ELEMENT_TYPES[tensor.type], shape)
    keys = TensorProto.INT64 if _whole_numbers(tensor.classes, tensor) else TensorProto.STRING
    row = helper.make_map_type_proto(keys, helper.make_tensor_type_proto(TensorProto.FLOAT, []))
    return helper.make_value_info(tensor.name, helper.make_sequence_type_proto(row))


def _whole_numbers(labels: Sequence[str], tensor: ModelTensor) -> list[int] | None:
    """Read the classes or categories of a tensor as numbers, unless they are text."""
    numbers = [int(label) for label in labels if re.fullmatch("-?[0-9]{1,18}", label)]
    return numbers if tensor.type != "string" and len(numbers) == len(labels) else None


def write_inputs(op: GraphWriter, tensors: Sequence[ModelTensor], fills: Floats) -> str:
    """Join the model's inputs into shape (rows, the network's inputs). `fills` are those inputs'."""
    parts, widths = [], []
    for tensor in (each for each in tensors if each.node_count):
        values, axis, rank = tensor.name, tensor.rows_axis, len(tensor.shape)
        if axis:
            values = op("Transpose", values, perm=[axis, *(at for at in range(rank) if at != axis)])
        if axis is None:
            values = op("Flatten", values, axis=0)
        elif rank != 2:
            values = op("Flatten", values)
        for categories, run in groupby(range(tensor.cells), tensor.categories.get):
            cells = list(run)
            if categories is None:
                picked = op.columns(values, None if len(cells) == tensor.cells else cells)
                parts.append(_cast(op, picked, ELEMENT_TYPES[tensor.type], op.element_type))
                widths.append(len(cells))
            for cell in cells if categories else ():
                picked = op.columns(values, None if tensor.cells == 1 else [cell])
                labels = tensor.categories[cell]
                parts.append(_one_hot(op, picked, tensor, labels, fills[sum(widths) :][: len(labels)]))
                widths.append(len(labels))
    return op.joined(parts, widths)


def _one_hot(op: GraphWriter, values: str, tensor: ModelTensor, labels: Sequence[str], fills: Floats) -> str:
    numbers = _whole_numbers(labels, tensor)
    if numbers:
        values = _cast(op, values, ELEMENT_TYPES[tensor.type], TensorProto.INT64)
    known = {"cats_int64s": numbers} if numbers else {"cats_strings": labels}
    switches = op("Flatten", op("OneHotEncoder", values, domain=ML_DOMAIN, **known))
    switches = _cast(op, switches, TensorProto.FLOAT, op.element_type)
    if not np.nan_to_num(fills).any():
        return switches
    # An unknown category is a gap.
    return op(
        "Add", switches, op("Mul", op("Sub", 1.0, op("ReduceSum", switches, [1])), np.nan_to_num(fills))
    )


def write_outputs(
    op: GraphWriter, tensors: Sequence[ModelTensor], values: str, project: Project
) -> list[tuple[ValueInfoProto, str]]:
    """Divide `values`, of shape (rows, the network's outputs), among the model's outputs."""
    outputs, done, count = [], 0, len(project.network.outputs)
    for tensor in tensors:
        if tensor.holds == "label":
            outputs.append((declared(tensor), _label(op, tensor, values, project)))
            continue
        width = tensor.node_count
        result = op.columns(values, None if width == count else list(range(done, done + width)))
        done += width
        if tensor.holds in ("probabilities", "margins"):
            result = _both_classes(op, result, 0.5 if tensor.holds == "probabilities" else 0.0)
        elif tensor.holds == "logarithms":
            maker = op.maker(result)
            result = op("LogSoftmax", *maker.input) if maker.op_type == "Softmax" else op("Log", result)
        if tensor.classes:
            numbers = _whole_numbers(tensor.classes, tensor)
            keys = {"classlabels_int64s": numbers} if numbers else {"classlabels_strings": tensor.classes}
            narrow = _cast(op, result, op.element_type, TensorProto.FLOAT)
            result = op("ZipMap", narrow, domain=ML_DOMAIN, **keys)
        else:
            result = _shaped(op, _cast(op, result, op.element_type, ELEMENT_TYPES[tensor.type]), 2, tensor)
        outputs.append((declared(tensor), result))
    return outputs


def _both_classes(op: GraphWriter, values: str, threshold: float) -> str:
    """Put before a lone output its mirror image, which is the larger of the two below `threshold`."""
    return op.joined([op("Sub", 2 * threshold, values), values])


def _label(op: GraphWriter, tensor: ModelTensor, values: str, project: Project) -> str:
    if len(project.network.outputs) == 1:
        rule = reading(project.network, loss=project.training.loss)
        values = _both_classes(op, values, float(rule.thresholds[0]))
    label, numbers = op("ArgMax", values, axis=1, keepdims=0), _whole_numbers(tensor.classes, tensor)
    if tensor.classes and numbers != list(range(len(tensor.classes))):
        label = op("Gather", numbers or np.array(tensor.classes, object), label)
    given = TensorProto.STRING if tensor.classes and not numbers else TensorProto.INT64
    return _shaped(op, _cast(op, label, given, ELEMENT_TYPES[tensor.type]), 1, tensor)


def _cast(op: GraphWriter, values: str, given: int, wanted: int) -> str:
    return values if given == wanted else op("Cast", values, to=wanted)


def _shaped(op: GraphWriter, values: str, rank: int, tensor: ModelTensor) -> str:
    """Give the shape of `tensor` to `values`, which have `rank` axes and rows along the first."""
    axis, sizes = tensor.rows_axis, list(tensor.row_shape)
    if axis is None:
        return op("Reshape", values, np.array(sizes, np.int64))
    if len(sizes) != rank:
        values = op("Reshape", values, [-1, *sizes[:axis], *sizes[axis + 1 :]])
    order = [*range(1, axis + 1), 0, *range(axis + 1, len(sizes))]
    return op("Transpose", values, perm=order) if axis else values
