"""Opening an ONNX file: our own network where the graph still is that network, or else the graph's."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from ...errors import BadInput, Progress, no_progress
from ...files import FilePath, about, read_bytes
from ...network import Network
from ...network.edits import Namer
from ...network.layout import tidy
from ...project import Project
from ...settings import Settings
from .. import project_file
from ..matrix_layers import MatrixForm
from ..onnx_export import METADATA_KEY, PRECISIONS, graph_of
from .check import check
from .classes import with_classes
from .following import FAULTS, KNOWN, InputLayout, follow, layouts
from .graph import Graph, read_graph
from .linear_tensor import Sums


def load_onnx(path: FilePath, progress: Progress = no_progress, outputs: Sequence[str] = ()) -> Project:
    """Read a model as a network, or raise `BadInput` with the reason. `outputs` keeps only those named."""
    with about(path, "import"), np.errstate(all="ignore"):
        try:
            model = onnx.load_model_from_string(read_bytes(path))
        except DecodeError:
            raise BadInput("It is not an ONNX model, or it is damaged.") from None
        if not model.graph.output:
            raise BadInput("It is not an ONNX model, or its graph is empty.")
        try:
            return _project(model, Path(path).parent, outputs, progress)
        except FAULTS as error:
            raise BadInput(f"The model is damaged: {str(error)[:200]}") from None


def _project(model: onnx.ModelProto, folder: Path, outputs: Sequence[str], progress: Progress) -> Project:
    saved, ours = None, []
    with suppress(BadInput):
        for entry in model.metadata_props:
            if entry.key == METADATA_KEY:
                saved = project_file.loads(entry.value)
                form = MatrixForm(saved.network)
                ours = [graph_of(form, precision) for precision in PRECISIONS]
    if saved and model.graph in ours and set(outputs) <= {"outputs"}:
        return saved
    graph = read_graph(model, folder, KNOWN, outputs)
    if saved and any(_same_numbers(graph, each) for each in ours):
        with suppress(BadInput, *FAULTS):
            check(saved.network, graph, layouts(graph)[0], False, progress)
            return saved
    refusals = []
    for layout in layouts(graph):
        try:
            return _read(graph, layout, progress)
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _same_numbers(graph: Graph, ours: onnx.GraphProto) -> bool:
    """Compare every weight, since sample rows can miss a small change, or one behind a step."""
    expected = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in ours.initializer}
    return graph.constants.keys() == expected.keys() and all(
        np.array_equal(graph.constants[name].astype(array.dtype), array, equal_nan=True)
        for name, array in expected.items()
    )


def _read(graph: Graph, layout: InputLayout, progress: Progress) -> Project:
    neurons, outputs = follow(graph, layout, lambda share: progress(share / 2))
    values = Sums.stacked([output.terms for output in outputs])
    layer = np.repeat([output.layer for output in outputs], [output.size for output in outputs])
    nodes = values.single_terms()[0]
    pair = len(nodes) == 2 and bool(nodes[0] == nodes[1]) and neurons.add_up_to_one(values)
    network = neurons.network(values[[1]], layer[1:]) if pair else neurons.network(values, layer)
    check(network, graph, layout, pair, lambda share: progress(0.5 + share / 2))
    network, loss = with_classes(network, graph, layout, pair)
    return Project(tidy(_named(network, graph)), training=Settings(loss=loss))


def _named(network: Network, graph: Graph) -> Network:
    """Name the nodes. Inputs that the model takes one by one keep their names; classes name outputs."""
    nodes, given = list(network.nodes), {}
    inputs, outputs = network.inputs.tolist(), network.outputs.tolist()
    if len(graph.inputs) == len(inputs) > 1:
        given |= {node: str(entry.name) for node, entry in zip(inputs, graph.inputs, strict=True)}
    if nodes[outputs[0]].category is not None:
        given |= {node: nodes[node].category for node in outputs}
    elif len(graph.outputs) == len(outputs) > 1:
        given |= dict(zip(outputs, map(str, graph.outputs), strict=True))
    elif len(outputs) == 1:
        given[outputs[0]] = "y"
    given = {node: name for name, node in {name: node for node, name in given.items() if name}.items()}
    namer = Namer(nodes[node].but(name=name) for node, name in given.items())
    return network.with_nodes(
        node.but(name=given.get(place) or namer.for_kind(node.kind)) for place, node in enumerate(nodes)
    )
