"""The part of a model that matters: the steps that lead to its values, their constants, and class names."""

import math
import os
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from ... import limits
from ...errors import BadInput, quoted, unknown
from ...text import exact
from ..onnx_export.graph import TIE_NOTE
from .steps import FLOAT_TYPES, PASS_THROUGH, OnnxStep, as_float64

ENCODER = "OneHotEncoder"
_ADVICE = {"LogSoftmax": "which can be imported only as the last step"}
_UNKNOWN = "which Neurodraft cannot represent. It imports dense layers, convolutions and poolings"
_RESHAPES = (*PASS_THROUGH, "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose")
_LABEL_OPERATORS = ("ArgMax", "ArgMin", "LabelEncoder", "Binarizer", "Round")


@dataclass(frozen=True)
class Graph:
    inputs: list[ValueInfoProto]
    """Those that the outputs need."""
    steps: list[OnnxStep]
    constants: dict[str, Any]
    outputs: list[str]
    classes: list[str]
    label: str | None
    """The output that gives each row's class, if the model has one."""
    logarithms: list[str]
    """The outputs that are the logarithms of what the steps give, since a last `LogSoftmax` is left out."""
    all_inputs: list[ValueInfoProto]
    all_outputs: list[ValueInfoProto]
    """Those that were asked for, with the label."""


def varying_outputs(model: ModelProto) -> list[str]:
    """List the outputs that depend on an input. The others are constants, such as a version number."""
    varying = {entry.name for entry in model.graph.input} - {each.name for each in model.graph.initializer}
    for node in model.graph.node:
        if varying.intersection(node.input):
            varying.update(filter(None, node.output))
    return [entry.name for entry in model.graph.output if entry.name in varying]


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
    varying = varying_outputs(model)
    outputs, label = _outputs([entry for entry in chosen if entry.name in varying], steps)
    logarithms = [name for name in outputs if _drop_last_logarithm(name, outputs, steps)]
    kept = leading_to(outputs, steps)
    # What comes before an encoder handles categories, and has its own rules.
    encoding = leading_to([step.node.output[0] for step in kept if step.op == ENCODER], kept)
    for step in kept:
        if step.op not in known and step not in encoding:
            raise step.refusal(_ADVICE.get(step.op, _UNKNOWN))
    with_label = leading_to([*outputs, label], steps) if label else kept
    if all(step.op in known or step.op in _LABEL_OPERATORS or step in encoding for step in with_label):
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
    used = [x for x in inputs if x.name in needed or x.name in outputs]
    classes = _classes(steps, stored, folder)
    return Graph(used, kept, constants, outputs, classes, label, logarithms, inputs, chosen)


def _drop_last_logarithm(output: str, outputs: list[str], steps: list[OnnxStep]) -> bool:
    """Change `steps` so that an output of log-probabilities gives probabilities. Tell whether it was one."""
    makers = {name: step for step in steps for name in step.node.output}
    last = makers.get(output)
    for _ in steps:  # a damaged graph may have a cycle
        last = makers.get(last.node.input[0]) if last and last.op in _RESHAPES else last
    if not last or last in leading_to([name for name in outputs if name != output], steps):
        return False
    before = makers.get(last.node.input[0]) if last.op == "Log" else None
    if last.op != "LogSoftmax" and not (before and before.op == "Softmax"):
        return False
    node = NodeProto()
    node.CopyFrom(last.node)
    node.op_type = "Identity" if before else "Softmax"
    steps[steps.index(last)] = OnnxStep(node, last.number, last.opset, last.op)
    return True


def leading_to(outputs: list[str], steps: list[OnnxStep]) -> list[OnnxStep]:
    needed, kept = set(outputs), []
    for step in reversed(steps):
        if needed.intersection(filter(None, step.node.output)):
            needed.update(step.node.input)
            kept.append(step)
    return kept[::-1]


def _outputs(given: list[ValueInfoProto], steps: list[OnnxStep]) -> tuple[list[str], str | None]:
    """Find the outputs that are values, and the label. With only a label, the values are its scores."""
    labels, scores = set(), []
    for step in steps:
        if step.op in ("ArgMax", "ArgMin") or labels.intersection(step.node.input):
            labels.update(filter(None, step.node.output))
        if step.op == "ArgMax":
            scores = [step.node.input[0]]
        if step.op == "LinearClassifier":
            labels.add(step.node.output[0])
            scores = step.node.output[1:]
    values = [entry for entry in given if entry.name not in labels]
    floats = [entry for entry in values if entry.type.tensor_type.elem_type in (0, *FLOAT_TYPES)]
    outputs = [entry.name for entry in floats or values] or scores
    if not (given and outputs):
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
    stored, picks, classes = dict(stored), set(), []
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
        # The last counts, since a classifier may be made of smaller ones, each for one class.
        classes = labels or classes
    return [label_text(label) for label in classes]


def label_text(label: bytes | str | float) -> str:
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return exact(label) if isinstance(label, float) else str(int(label) if isinstance(label, bool) else label)
