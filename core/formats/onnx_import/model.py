"""Opening an ONNX file: our own network where the graph still is that network, or else the graph's."""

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
from .. import project_file
from ..onnx_export import METADATA_KEY, graph_of
from .check import check
from .graph import Graph, read_graph
from .reading import FAULTS, KNOWN, Layout, follow, layouts
from .terms import Terms


def load_onnx(path: FilePath, progress: Progress = no_progress) -> Project:
    """A network that computes what the model does, or `BadInput` that says what stands in the way."""
    with about(path, "import"), np.errstate(all="ignore"):
        try:
            model = onnx.load_model_from_string(read_bytes(path))
        except DecodeError:
            raise BadInput("It is not an ONNX model, or it is damaged.") from None
        if not model.graph.output:
            raise BadInput("It is not an ONNX model, or its graph is empty.")
        try:
            return _project(model, Path(path).parent, progress)
        except FAULTS as error:
            raise BadInput(f"The model is damaged: {str(error)[:200]}") from None


def _project(model: onnx.ModelProto, folder: Path, progress: Progress) -> Project:
    saved = ours = None
    with suppress(BadInput):
        for entry in model.metadata_props:
            if entry.key == METADATA_KEY:
                saved = project_file.loads(entry.value)
                ours = graph_of(saved.network)
    if saved and ours == model.graph:
        return saved
    graph = read_graph(model, folder, KNOWN)
    if saved and ours and _same_numbers(graph, ours):
        with suppress(BadInput, *FAULTS):
            check(saved.network, graph, layouts(graph)[0], False, progress)
            return saved
    refusals = []
    for layout in layouts(graph):
        try:
            return Project(_network(graph, layout, progress))
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _same_numbers(graph: Graph, ours: onnx.GraphProto) -> bool:
    """Sample rows can miss a small change, or one behind a step, so every weight is compared as well."""
    expected = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in ours.initializer}
    return graph.constants.keys() == expected.keys() and all(
        np.array_equal(graph.constants[name].astype(array.dtype), array) for name, array in expected.items()
    )


def _network(graph: Graph, layout: Layout, progress: Progress) -> Network:
    neurons, outputs = follow(graph, layout, lambda share: progress(share / 2))
    values = Terms.stacked([output.terms for output in outputs])
    layer = np.repeat([output.layer for output in outputs], [output.size for output in outputs])
    pair = len(values) == 2 and len(set(values.lone()[0].tolist())) == 1 and neurons.add_up_to_one(values)
    network = neurons.network(values[[1]], layer[1:]) if pair else neurons.network(values, layer)
    check(network, graph, layout, pair, lambda share: progress(0.5 + share / 2))
    return tidy(_named(network, graph, pair))


def _named(network: Network, graph: Graph, pair: bool) -> Network:
    """Inputs that the model takes one by one keep their names, and classes name their outputs."""
    nodes, given = list(network.nodes), {}
    inputs, outputs, classes = network.inputs.tolist(), network.outputs.tolist(), graph.classes
    if len(graph.inputs) == len(inputs) > 1:
        given |= {node: str(entry.name) for node, entry in zip(inputs, graph.inputs, strict=True)}
    # Independent sigmoids are several labels at once, not rival classes.
    rivals = any(nodes[node].activation != "sigmoid" for node in outputs)
    if pair and len(set(classes)) == len(classes) == 2:
        nodes[outputs[0]] = nodes[outputs[0]].but(category=classes[1], other=classes[0])
        given[outputs[0]] = classes[1]
    elif rivals and len(set(classes)) == len(classes) == len(outputs):
        for node, name in zip(outputs, classes, strict=True):
            nodes[node], given[node] = nodes[node].but(category=name), name
    elif len(graph.outputs) == len(outputs) > 1:
        given |= dict(zip(outputs, map(str, graph.outputs), strict=True))
    elif len(outputs) == 1:
        given[outputs[0]] = "y"
    given = {node: name for name, node in {name: node for node, name in given.items() if name}.items()}
    namer = Namer(nodes[node].but(name=name) for node, name in given.items())
    return network.with_nodes(
        node.but(name=given.get(place) or namer.for_kind(node.kind)) for place, node in enumerate(nodes)
    )
