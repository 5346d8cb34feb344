"""Writing a network as an ONNX model, in float32 where that keeps its answers."""

import math
from contextlib import suppress

import numpy as np
from onnx import GraphProto, ModelProto, helper

from ...arrays import Floats
from ...errors import BadInput
from ...project import Project
from ...settings import Settings
from ...text import short
from ..matrix_layers import MatrixForm
from .check import largest_error, telling_rows
from .graph import PRECISIONS, Precision, graph_of
from .metadata import METADATA_KEY, packed
from .writer import ML_DOMAIN

# Fixed, because the newest that `onnx` writes are newer than runtimes load.
_OPSET, _IR_VERSION = 20, 9
_DATA_CELLS = 50_000


def onnx_model(project: Project) -> bytes:
    """Make the file's content. A model is for passing on, so the project's data and notes stay out of it."""
    form = MatrixForm(project.network)
    model = _model(graph_of(project, form, _least_precision(project, form)))
    without_metadata = model.SerializeToString()
    # The loss decides where an output is cut into two classes.
    kept = project.but(data=None, training=Settings(loss=project.training.loss))
    kept = kept.but(exercise=None, notes="", experiment=None)
    helper.set_model_props(model, {METADATA_KEY: packed(kept, model.graph)})
    # An export takes the place of its original, so a layout must not make it much larger than that.
    # Learnt rows are kept at any price, and so is the layout of a network that has grown past its original.
    room = 2 * project.signature.bytes if project.signature and not project.learnt else math.inf
    if len(without_metadata) / 2 <= room < model.ByteSize():
        return without_metadata
    return model.SerializeToString()


def _least_precision(project: Project, form: MatrixForm) -> Precision:
    """Find the least precision that gives the network's answers."""
    network, error = project.network, 0.0
    rows = np.vstack([telling_rows(network), _data_rows(project)])
    for precision in PRECISIONS:
        model = _model(graph_of(Project(network), form, precision))
        if not (error := largest_error(model, network, rows)):
            return precision
    raise BadInput(
        f"As an ONNX model, its outputs would be wrong by up to {short(error)}, because ONNX Runtime has "
        "some operators only in float32. Export it as NumPy or PyTorch code instead."
    )


def _model(graph: GraphProto) -> ModelProto:
    opsets = [helper.make_opsetid("", _OPSET)]
    opsets += [helper.make_opsetid(ML_DOMAIN, 1)] * any(node.domain == ML_DOMAIN for node in graph.node)
    return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="Neurodraft")


def _data_rows(project: Project) -> Floats:
    with suppress(BadInput):
        return project.samples().some_inputs(_DATA_CELLS)[:1000]
    return np.empty((0, len(project.network.inputs)))
