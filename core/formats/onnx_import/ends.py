"""What an imported network keeps of a model's inputs and outputs: their names, shapes and pictures."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from onnx import ValueInfoProto

from ...network import Network, Node
from ...network.edits import Namer
from ...signature import ElementType, ModelTensor, TensorContents
from ..onnx_export.ends import ELEMENT_TYPES, classes_of
from .categories import EncodedCell
from .following import InputLayout, declared_sizes
from .graph import Graph

_TYPE_NAMES: dict[int, ElementType] = {number: name for name, number in ELEMENT_TYPES.items()}
_CHANNELS = 1, 3, 4
_SMALLEST_SIDE = 3
_BYTES_FROM_SCALE = 10
_MNIST = 1, 28, 28


def input_tensors(graph: Graph, layout: InputLayout, encoded: list[EncodedCell]) -> tuple[ModelTensor, ...]:
    shapes, tensors = dict(zip((entry.name for entry in graph.inputs), layout.shapes, strict=True)), []
    for entry in graph.all_inputs:
        if entry.name not in shapes:
            tensors.append(ModelTensor(entry.name, _declared(entry), None, _type(entry), "nothing"))
            continue
        tensor = _tensor(entry, shapes[entry.name], layout.axis, layout)
        unread = dict.fromkeys(range(tensor.cells), ()) if tensor.type == "string" else {}
        categories = {cell.cell: cell.labels for cell in encoded if cell.tensor == entry.name}
        tensors.append(replace(tensor, categories=unread | categories))
    return tuple(tensors)


def output_tensors(
    graph: Graph,
    layout: InputLayout,
    shapes: list[tuple[int, ...]],
    pair: TensorContents | None,
    network: Network,
) -> tuple[ModelTensor, ...]:
    """Describe the outputs that were imported. `shapes` are those of `graph.outputs`, for one row."""
    classes, tensors = classes_of(network), []
    for entry in graph.all_outputs:
        if entry.name in graph.outputs:
            shape = shapes[graph.outputs.index(entry.name)]
            tensor = _tensor(entry, shape, _rows_axis(shape, layout), layout)
            holds = "logarithms" if entry.name in graph.logarithms else "values"
            tensor = replace(tensor, holds=pair if pair and len(shapes) == 1 else holds)
            if entry.type.HasField("sequence_type"):
                keys = entry.type.sequence_type.elem_type.map_type.key_type
                tensor = replace(tensor, type=_TYPE_NAMES.get(keys, "int64"), classes=tuple(graph.classes))
            tensors.append(tensor)
        elif entry.name == graph.label and classes:
            shape = (1,) * len(declared_sizes(entry) or [1])
            tensor = _tensor(entry, shape, _rows_axis(shape, layout), layout)
            kind = "int64" if all(label.lstrip("-").isdecimal() for label in classes) else "string"
            tensors.append(replace(tensor, holds="label", type=_type(entry, kind), classes=classes))
    return tuple(tensors)


def _rows_axis(shape: Sequence[int], layout: InputLayout) -> int | None:
    single = [axis for axis, size in enumerate(shape) if size == 1]
    return single[-1 if layout.axis else 0] if single and layout.axis is not None else None


def _tensor(entry: ValueInfoProto, row: Sequence[int], axis: int | None, layout: InputLayout) -> ModelTensor:
    shape: list[int | str] = list(row)
    if axis is not None:
        declared = _declared(entry)
        shape[axis] = declared[axis] if len(declared) == len(shape) else layout.rows or ""
    return ModelTensor(entry.name, tuple(shape), axis, _type(entry))


def _declared(entry: ValueInfoProto) -> tuple[int | str, ...]:
    return tuple(
        d.dim_value if d.dim_value > 0 else str(d.dim_param) for d in entry.type.tensor_type.shape.dim
    )


def _type(entry: ValueInfoProto, usual: ElementType = "float32") -> ElementType:
    return _TYPE_NAMES.get(entry.type.tensor_type.elem_type, usual)


def with_pixels(network: Network, tensors: Sequence[ModelTensor]) -> Network:
    """Make pixels of the first input that is shaped like a picture, unless a convolution has done so."""
    nodes, first = list(network.nodes), 0
    has_picture = any(node.pixel for node in network.nodes_at(network.inputs))
    for tensor in (each for each in tensors if each.node_count):
        if not (has_picture or tensor.categories) and (cells := _picture(tensor)) is not None:
            has_picture = True
            for pixel, cell in np.ndenumerate(cells):
                nodes[first + cell] = nodes[first + cell].but(pixel=pixel)
        places = slice(first, first + tensor.node_count)
        nodes[places] = [_with_levels(node, tensor) if node.pixel else node for node in nodes[places]]
        first = places.stop
    return network.with_nodes(nodes)


def _with_levels(pixel: Node, tensor: ModelTensor) -> Node:
    """Give a pixel the range of a byte if its type or its scaling hints at that, and else 0 to 1."""
    scale = pixel.scaling.scale if pixel.scaling else 1.0
    if pixel.scaling and not pixel.scaling.offset and scale > 1:
        return pixel.but(range=(0.0, float(f"{scale:.6g}")))
    return pixel.but(range=(0.0, 255.0 if tensor.type == "uint8" or scale > _BYTES_FROM_SCALE else 1.0))


def _picture(tensor: ModelTensor) -> np.ndarray | None:
    """Arrange a tensor's cells in shape (channels, height, width). The channels may come first or last."""
    sides, cells = [size for size in tensor.row_shape if size > 1], np.arange(tensor.cells)
    if sides == [math.prod(_MNIST)]:  # models of handwritten digits often take their picture as one long row
        return cells.reshape(_MNIST)
    if len(sides) == 2 and min(sides) >= _SMALLEST_SIDE:
        return cells.reshape(1, *sides)
    if len(sides) == 3 and sides[0] in _CHANNELS and sides[0] <= sides[2]:
        return cells.reshape(sides)
    return np.moveaxis(cells.reshape(sides), 2, 0) if len(sides) == 3 and sides[2] in _CHANNELS else None


def named(network: Network, graph: Graph, inputs_are_named: bool) -> Network:
    """Name the nodes. Feature maps and inputs that come one by one keep theirs. Classes name outputs."""
    nodes = list(network.nodes)
    given = {node: nodes[node].name for node in network.structure.hidden.tolist() if "." in nodes[node].name}
    inputs, outputs = network.inputs.tolist(), network.outputs.tolist()
    if inputs_are_named:
        given |= {node: nodes[node].name for node in inputs}
    elif len(graph.inputs) == len(inputs) > 1:
        given |= {node: str(entry.name) for node, entry in zip(inputs, graph.inputs, strict=True)}
    if nodes[outputs[0]].category is not None:
        given |= {node: nodes[node].category for node in outputs}
    elif len(graph.outputs) == len(outputs) > 1:
        given |= dict(zip(outputs, map(str, graph.outputs), strict=True))
    elif len(outputs) > 2 and network.structure.input_picture is not None:
        given |= {node: str(place) for place, node in enumerate(outputs)}  # so that a digit is called by it
    elif len(outputs) == 1:
        given[outputs[0]] = "y"
    given = {node: name for name, node in {name: node for node, name in given.items() if name}.items()}
    namer = Namer(taken=given.values())
    return network.with_nodes(
        node.but(name=given.get(place) or namer.for_kind(node.kind)) for place, node in enumerate(nodes)
    )
