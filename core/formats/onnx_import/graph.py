"""The part of a model that matters: the steps that lead to its values, their constants, and class names."""

import math
import os
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onnx import ModelProto, TensorProto, ValueInfoProto, helper, numpy_helper

from ... import limits
from ...errors import BadInput, quoted, unknown
from ...text import exact
from ..onnx_export import TIE_NOTE
from .steps import FLOAT_TYPES, OnnxStep, as_float64

_ADVICE = {"LogSoftmax": "which no activation computes. Export the model with Softmax in its place"}
_DENSE_ONLY = "which Neurodraft cannot represent. Only dense networks can be imported"
_LABEL_OPERATORS = ("ArgMax", "ArgMin", "LabelEncoder", "Binarizer", "Round")


@dataclass(frozen=True)
class Graph:
    inputs: list[ValueInfoProto]
    steps: list[OnnxStep]
    constants: dict[str, Any]
    outputs: list[str]
    classes: list[str]
    label: str | None
    """The output that gives each row's class, if the model has one."""


def read_graph(model: ModelProto, folder: Path, known: Container[str], wanted: Sequence[str] = ()) -> Graph:
    """Refuse any needed operator that is not `known`, and only then load the weights."""
    opset = next((entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), 1)
    steps = [OnnxStep(node, number, opset) for number, node in enumerate(model.graph.node, 1)]
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    inputs = [entry for entry in model.graph.input if entry.name not in stored]
    declared = {entry.name: entry for entry in model.graph.output}
    for name in wanted:
        if name not in declared:
            raise BadInput(unknown("output", name, map(str, declared)))
    chosen = [declared[name] for name in wanted or declared]
    outputs, label = _outputs(chosen, steps, {entry.name for entry in inputs})
    kept = leading_to(outputs, steps)
    for step in kept:
        if step.op not in known:
            raise step.refusal(_ADVICE.get(step.op, _DENSE_ONLY))
    with_label = leading_to([*outputs, label], steps) if label else kept
    if all(step.op in known or step.op in _LABEL_OPERATORS for step in with_label):
        kept = with_label
    else:
        label = None
    needed = {name for step in kept for name in step.node.input}

    inline = [entry.t for step in steps for entry in step.node.attribute if entry.HasField("t")]
    tensors = [tensor for name, tensor in stored.items() if name in needed]
    if (count := sum(abs(math.prod(tensor.dims)) for tensor in tensors + inline)) > limits.CELLS.most:
        limits.EDGES.check(count)
    for tensor in tensors + inline:
        _bring_inside(tensor, folder)
    # Ties are decided by the decimals that were typed, of which float32 keeps the nearest neighbour.
    decimal = any(step.node.doc_string == TIE_NOTE for step in kept)
    constants = {tensor.name: _array(tensor, decimal) for tensor in tensors}
    return Graph(inputs, kept, constants, outputs, _classes(steps, stored, folder), label)


def leading_to(outputs: list[str], steps: list[OnnxStep]) -> list[OnnxStep]:
    needed, kept = set(outputs), []
    for step in reversed(steps):
        if needed.intersection(filter(None, step.node.output)):
            needed.update(step.node.input)
            kept.append(step)
    return kept[::-1]


def _outputs(
    declared: list[ValueInfoProto], steps: list[OnnxStep], varying: set[str]
) -> tuple[list[str], str | None]:
    """Find the outputs that are values, and the label. With only a label, the values are its scores."""
    labels, scores = set(), []
    for step in steps:
        if varying.intersection(step.node.input):
            varying.update(filter(None, step.node.output))
        if step.op in ("ArgMax", "ArgMin") or labels.intersection(step.node.input):
            labels.update(filter(None, step.node.output))
        if step.op == "ArgMax":
            scores = [step.node.input[0]]
        if step.op == "LinearClassifier":
            labels.add(step.node.output[0])
            scores = step.node.output[1:]
    given = [entry for entry in declared if entry.name in varying]
    values = [entry for entry in given if entry.name not in labels]
    floats = [entry for entry in values if entry.type.tensor_type.elem_type in (0, *FLOAT_TYPES)]
    outputs = [entry.name for entry in floats or values] or scores
    if not outputs:
        raise BadInput("The model has no output that depends on an input.")
    others = [entry.name for entry in given if entry.name not in outputs]
    return outputs, others[0] if len(others) == 1 else None


def _bring_inside(tensor: TensorProto, folder: Path) -> None:
    """Read a tensor that is kept in a data file, which must be in the model's folder."""
    if tensor.data_location != TensorProto.EXTERNAL:
        return
    entries = {entry.key: entry.value for entry in tensor.external_data}
    location = entries.get("location", "")
    path = Path(os.path.realpath(folder / location))
    if not path.is_relative_to(os.path.realpath(folder)):
        raise BadInput(f"Its weights are in {quoted(location)}, outside its folder. Keep them beside it.")
    if not path.is_file():
        raise BadInput(f"Its weights are in the file {quoted(location)}, which is missing. Put it beside it.")
    size = abs(math.prod(tensor.dims)) * helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize
    with path.open("rb") as file:
        file.seek(int(entries.get("offset", 0)))
        tensor.raw_data = file.read(min(size, limits.FILE_BYTES.most))
    if len(tensor.raw_data) < size:
        raise BadInput(f"The file with its weights, {quoted(location)}, is cut short.")
    tensor.ClearField("external_data")
    tensor.ClearField("data_location")


def _array(tensor: TensorProto, decimal: bool = False) -> Any:
    array = numpy_helper.to_array(tensor)
    if decimal and tensor.data_type == TensorProto.FLOAT:
        return array.astype(str).astype(float)
    return as_float64(array)


def _classes(steps: list[OnnxStep], stored: dict[str, TensorProto], folder: Path) -> list[str]:
    """Find the names that a classifier gives its scores, in their order."""
    stored, picks = dict(stored), set()
    for step in steps:
        attributes, inputs = step.attributes, step.node.input
        labels = next((value for key, value in attributes.items() if key.startswith("classlabels_")), None)
        if step.op == "Constant" and "value" in attributes:
            stored[step.node.output[0]] = attributes["value"]
        elif step.op in ("ArrayFeatureExtractor", "Gather") and inputs[0] in stored and inputs[1] in picks:
            _bring_inside(stored[inputs[0]], folder)
            labels = _array(stored[inputs[0]]).ravel().tolist()
        elif step.op == "LabelEncoder" and inputs[0] in picks and "keys_int64s" in attributes:
            names = attributes.get("values_strings") or attributes.get("values_int64s", ())
            labels = [name for _, name in sorted(zip(attributes["keys_int64s"], names, strict=False))]
        elif step.op == "ArgMax" or picks.intersection(inputs):
            picks.update(step.node.output)
        if labels:
            return [label_text(label) for label in labels]
    return []


def label_text(label: bytes | str | float) -> str:
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return exact(label) if isinstance(label, float) else str(int(label) if isinstance(label, bool) else label)
