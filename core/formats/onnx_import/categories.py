"""Reading a one-hot encoder as the inputs that a network has for a column of categories."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper

from ...arrays import Ints
from ...errors import BadInput, quoted
from ...network import Network, Node
from .following import FAULTS, layouts
from .graph import ENCODER, Graph, label_text, leading_to
from .mixing import MOVES
from .steps import OnnxStep

_GAP_TESTS = "LabelEncoder", "Equal", "IsNaN"


class EncodedCell(NamedTuple):
    """A value among the model's inputs that an encoder reads."""

    tensor: str
    cell: int
    labels: tuple[str, ...]
    fills: tuple[float | None, ...]
    """Per label, its input's value when the cell is missing."""
    first_node: int
    """Where its inputs begin among those of the graph that starts after the encoders."""


@dataclass(frozen=True)
class _InputCells:
    """A tensor that holds the inputs' cells as they came, as their numbers."""

    numbers: Ints
    tested: bool = False
    """Whether it only tells which of these cells are missing."""


def after_encoders(graph: Graph) -> tuple[Graph, list[EncodedCell]]:
    """Cut the graph after its one-hot encoders, whose results become further inputs."""
    encoders = [step for step in graph.steps if step.op == ENCODER]
    if not encoders:
        return graph, []
    layout, values, places = layouts(graph)[0], dict(graph.constants), []
    for entry, shape in zip(graph.inputs, layout.shapes, strict=True):
        values[entry.name] = _InputCells(len(places) + np.arange(math.prod(shape)).reshape(shape))
        places += [(entry.name, cell) for cell in range(math.prod(shape))]
    imputed: dict[int, str] = {}
    for step in leading_to([step.node.output[0] for step in encoders], graph.steps):
        try:
            values.update(
                zip(step.node.output, _followed(step, step.operands(values), imputed), strict=False)
            )
        except FAULTS:
            raise step.refusal("but a one-hot encoder must read the inputs as they are") from None
    inputs = [entry for entry in graph.inputs if entry.type.tensor_type.elem_type != TensorProto.STRING]
    numeric = {entry.name for entry in inputs}
    cells, done = [], sum(name in numeric for name, _ in places)
    for step in encoders:
        get, numbers = step.attributes.get, values[step.node.input[0]].numbers
        labels = tuple(map(label_text, get("cats_strings") or get("cats_int64s", ())))
        for number in numbers.ravel().tolist():
            # Without an imputer, the encoder either turns all inputs off for an unknown value, or fails.
            known = number in imputed or get("zeros", 1)
            fills = tuple(float(label == imputed.get(number)) if known else None for label in labels)
            tensor, place = places[number]
            cells.append(EncodedCell(tensor, place, labels, fills, done))
            done += len(labels)
        shape = [layout.rows if at == layout.axis else size for at, size in enumerate(numbers.shape)]
        inputs.append(
            helper.make_tensor_value_info(step.node.output[0], TensorProto.FLOAT, [*shape, len(labels)])
        )
    if len({cell[:2] for cell in cells}) < len(cells):
        raise encoders[-1].refusal("on a value that is encoded twice. An input reads a column in one way")
    rest = [step for step in graph.steps if step.op != ENCODER]
    steps = leading_to([*graph.outputs, graph.label or ""], rest)
    return replace(graph, inputs=inputs, steps=steps), cells


def _followed(step: OnnxStep, operands: list[Any], imputed: dict[int, str]) -> list[Any]:
    """Find where the cells are after a step, and note the value that an imputer gives each."""
    cells = [operand for operand in operands if isinstance(operand, _InputCells)]
    if not cells:
        return step.run(operands)
    last, get = cells[-1], step.attributes.get
    if step.op in ("Cast", "Identity"):
        return [last]
    if last.tested:
        raise ValueError(step.op)
    if step.op in _GAP_TESTS:
        return [_InputCells(last.numbers, tested=True)]
    if step.op in MOVES and not any(each.tested for each in cells):
        results = step.run([each.numbers if isinstance(each, _InputCells) else each for each in operands])
        return list(map(_InputCells, results))
    if step.op == "Imputer":
        fills = get("imputed_value_floats") or get("imputed_value_int64s")
    elif step.op == "Where" and operands[0].tested and isinstance(operands[1], np.ndarray):
        fills = operands[1]
    elif step.op == ENCODER:
        return []
    else:
        raise ValueError(step.op)
    fills = np.broadcast_to(np.array(fills), last.numbers.shape).ravel().tolist()
    imputed.update(zip(last.numbers.ravel().tolist(), map(label_text, fills), strict=True))
    return [last]


def with_categories(network: Network, graph: Graph, cells: list[EncodedCell], sizes: list[int]) -> Network:
    """Put each encoded cell's inputs in that cell's place, and give them their column and categories.

    `graph` is the whole one, and `sizes` are the numbers of cells in its inputs.
    """
    encoded, nodes, order, number, column = {cell[:2]: cell for cell in cells}, list(network.nodes), [], 0, 0
    for entry, size in zip(graph.inputs, sizes, strict=True):
        numeric = entry.type.tensor_type.elem_type != TensorProto.STRING
        for place in range(size):
            cell = encoded.get((entry.name, place))
            column = column + (numeric or (entry.name, place) in encoded)
            if cell and numeric and number in network.sources:
                raise BadInput(f"It reads {quoted(entry.name)} both as a number and as a category.")
            if cell:
                # A numbered column is matched by its position.
                name, read = (entry.name, entry.name) if size == 1 else (f"x{column}", f"column {column}")
                for node, (label, fill) in enumerate(
                    zip(cell.labels, cell.fills, strict=True), cell.first_node
                ):
                    nodes[node] = _switch(nodes[node], f"{name}={label}", read, label, fill)
                    order.append(node)
            elif numeric:
                nodes[number] = nodes[number].but(name=entry.name if size == 1 else f"x{column}")
                order.append(number)
            number += numeric
    order += range(len(network.inputs), len(nodes))
    places = np.zeros(len(nodes), np.intp)
    places[order] = np.arange(len(order))
    ends = places[network.sources], places[network.targets]
    return network.rebuilt([nodes[node] for node in order], *ends, network.weights, network.locked)


def _switch(node: Node, name: str, column: str, category: str, fill: float | None) -> Node:
    return node.but(name=name, column=column, category=category, fill=fill, pixel=None)
