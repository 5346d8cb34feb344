"""Opening an ONNX file: our own network where the graph still is that network, or else the graph's."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from ...errors import BadInput, Progress, no_progress, part_of
from ...files import FilePath, about, read_bytes, unpacked_bytes
from ...network.layout import tidy
from ...network.ranges import with_ranges
from ...project import Project
from ...settings import Settings
from ...signature import Signature
from ..convert import SomeOutputsFail
from ..matrix_layers import MatrixForm
from ..onnx_export.graph import PRECISIONS, graph_of
from ..onnx_export.metadata import METADATA_KEY, from_release_1, unpacked
from .assembly import network_of
from .categories import after_encoders, with_categories
from .check import check
from .classes import with_classes
from .ends import input_tensors, named, output_tensors, with_pixels
from .following import FAULTS, KNOWN, InputLayout, follow, layouts
from .graph import Graph, read_graph, varying_outputs
from .linear_tensor import Sums

_MOST_OUTPUTS_TRIED = 24


def load_onnx(path: FilePath, progress: Progress = no_progress, outputs: Sequence[str] = ()) -> Project:
    """Read a model as a network, or raise `BadInput` with the reason. `outputs` keeps only those named."""
    with about(path, "import"):
        model, folder = _model(path), Path(path).parent
        try:
            return _project(model, folder, list(dict.fromkeys(outputs)), progress)
        except BadInput as refusal:
            worth_trying = not outputs and 1 < len(varying_outputs(model)) <= _MOST_OUTPUTS_TRIED
            problems = _problems(model, folder, progress) if worth_trying else {}
            if None not in problems.values():
                raise
            raise SomeOutputsFail(str(refusal), problems) from None


def output_problems(path: FilePath, progress: Progress = no_progress) -> dict[str, str | None]:
    """Say why each of a model's outputs cannot be imported by itself, or give None where it can."""
    with about(path, "import"):
        return _problems(_model(path), Path(path).parent, progress)


def _model(path: FilePath) -> onnx.ModelProto:
    try:
        model = onnx.load_model_from_string(unpacked_bytes(read_bytes(path)))
    except DecodeError:
        raise BadInput("It is not an ONNX model, or it is damaged.") from None
    if not model.graph.output:
        raise BadInput("It is not an ONNX model, or its graph is empty.")
    return model


def _problems(model: onnx.ModelProto, folder: Path, progress: Progress) -> dict[str, str | None]:
    names, problems = [name for name in varying_outputs(model) if isinstance(name, str)], {}
    for done, name in enumerate(names):
        try:
            _project(model, folder, [name], part_of(progress, done / len(names), (done + 1) / len(names)))
            problems[name] = None
        except BadInput as refusal:
            problems[name] = str(refusal)
    return problems


def _project(model: onnx.ModelProto, folder: Path, outputs: list[str], progress: Progress) -> Project:
    try:
        with np.errstate(all="ignore"):
            if set(outputs) in (set(), {entry.name for entry in model.graph.output}):
                with suppress(BadInput, *FAULTS):
                    if saved := _saved_project(model, folder, progress):
                        return saved
            graph, refusals = read_graph(model, folder, KNOWN, outputs), []
            for layout in layouts(graph):
                try:
                    return _read(graph, layout, model.ByteSize(), progress)
                except BadInput as refusal:
                    refusals.append(refusal)
            raise refusals[0]
    except FAULTS as error:
        raise BadInput(f"The model is damaged: {str(error)[:200]}") from None


def _saved_project(model: onnx.ModelProto, folder: Path, progress: Progress) -> Project | None:
    """Find the project in the metadata, if the graph still is its network."""
    text = next((entry.value for entry in model.metadata_props if entry.key == METADATA_KEY), None)
    if text is None:
        return None

    def checked(project: Project) -> Project:
        graph = read_graph(model, folder, KNOWN)
        check(project.network, graph, layouts(graph)[0], None, progress)
        return project

    if text.startswith("{"):
        return (saved := from_release_1(text, model.graph)) and checked(saved)
    saved = unpacked(text, model.graph)
    form = MatrixForm(saved.network)
    for precision in PRECISIONS:
        ours = graph_of(saved, form, precision)
        if ours == model.graph:
            return saved
        # Every weight is compared, since sample rows can miss a small change, or one behind a step.
        if ours.initializer == model.graph.initializer:
            return checked(saved)
    return None


def _read(whole: Graph, whole_layout: InputLayout, size: int, progress: Progress) -> Project:
    graph, encoded = after_encoders(whole)
    layout = layouts(graph)[0] if encoded else whole_layout
    neurons, outputs = follow(graph, layout, part_of(progress, 0, 0.5))
    values = Sums.stacked([output.terms for output in outputs])
    layer = np.repeat([output.layer for output in outputs], [output.size for output in outputs])
    pair = neurons.kind_of_pair(values) if len(outputs) == 1 and not layer.any() else None
    network = network_of(neurons, values[[1]], layer[1:]) if pair else network_of(neurons, values, layer)
    check(network, graph, layout, pair, part_of(progress, 0.5, 1))
    network, loss = with_classes(network, graph, layout, bool(pair))
    if encoded:
        network = with_categories(network, whole, encoded, list(map(math.prod, whole_layout.shapes)))
    ins = input_tensors(whole, whole_layout, encoded)
    outs = output_tensors(whole, layout, [output.shape for output in outputs], pair, network)
    network = with_ranges(named(with_pixels(network, ins), whole, bool(encoded)))
    project = Project(tidy(network), training=Settings(loss=loss))
    with suppress(BadInput):  # such as an input that also is an output: it then goes out as any network does
        (signature := Signature(ins, outs, size)).check()
        return project.but(signature=signature)
    return project
