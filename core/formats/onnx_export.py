"""Writing a network as an ONNX model, in float32 where that keeps its answers."""

from contextlib import suppress
from typing import Any, Literal, get_args

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from ..arrays import Floats
from ..errors import BadInput
from ..formulas.exports import onnx_nodes
from ..formulas.operations import TIE, TIE_FLOAT32
from ..network import Network
from ..project import Project
from ..settings import Settings
from ..text import short
from .matrix_layers import LayerColumns, MatrixForm, MatrixLayer, scaling
from .onnx_check import largest_error, telling_rows
from .project_file import dumps

METADATA_KEY = "neurodraft"
TIE_NOTE = "Tie rule: a sum that is only rounding error is 0."
"""Marks the nodes that an import can leave out."""
Precision = Literal["float32", "float64 inputs", "float64"]
"""How much of a model is float64: nothing, the steps up to the scaled inputs, or all that can be."""
PRECISIONS: tuple[Precision, ...] = get_args(Precision)

# Fixed, because the newest that `onnx` writes are newer than runtimes load.
_OPSET, _IR_VERSION = 20, 9
_FLOAT32_ONLY = ("Tan", "Atan", "Erf", "LeakyRelu", "Elu", "Gelu", "Softplus")
"""The operators that ONNX Runtime lacks in float64."""
_DATA_CELLS = 50_000


def onnx_model(project: Project) -> bytes:
    """Make the file's content, in the least precision that gives the network's answers.

    A model is for passing on, so the project's data and notes stay out of it.
    """
    network, error = project.network, 0.0
    form = MatrixForm(network)
    rows = np.vstack([telling_rows(network), _data_rows(project)])
    for precision in PRECISIONS:
        model = helper.make_model(
            graph_of(form, precision),
            opset_imports=[helper.make_opsetid("", _OPSET)],
            ir_version=_IR_VERSION,
            producer_name="Neurodraft",
        )
        if not (error := largest_error(model, network, rows)):
            # The loss decides where an output is cut into two classes.
            settings = Settings(loss=project.training.loss)
            bare = Project(network, training=settings, signed=project.signed, learnt=project.learnt)
            helper.set_model_props(model, {METADATA_KEY: dumps(bare).decode()})
            return model.SerializeToString()
    raise BadInput(
        f"As an ONNX model, its outputs would be wrong by up to {short(error)}, because ONNX Runtime has "
        "some activations only in float32. Export it as NumPy or PyTorch code instead."
    )


def _data_rows(project: Project) -> Floats:
    with suppress(BadInput):
        return project.samples().some_inputs(_DATA_CELLS)[:1000]
    return np.empty((0, len(project.network.inputs)))


def graph_of(form: MatrixForm, precision: Precision) -> GraphProto:
    network, op = form.network, _GraphWriter(np.float32 if precision == "float32" else np.float64)
    first, values = op.value_info("inputs", len(network.inputs)), "inputs"
    if not np.isnan(network.structure.fills).all():
        values = op("Where", op("IsNaN", values), network.structure.fills, values)
    if network.structure.formulas:
        values = _with_features(op, network, values)
    if scaled := scaling(network, network.structure.input_layer):
        values = op("Div", op("Sub", values, scaled[0]), scaled[1])
    if precision == "float64 inputs":
        values, op.dtype = op("Cast", values, to=TensorProto.FLOAT), np.float32
    results = [values]
    for number, layer in enumerate(form.layers, 1):
        op.prefix = f"layer{number}"
        sums = _sums(op, layer, _gathered(op, layer.reads, results), network.structure.has_ties)
        results.append(onnx_nodes(layer.activation.with_slope(layer.slope), op, {"s": sums}, op.tie))
    op.prefix = "outputs"
    values = _gathered(op, form.outputs, results)
    if scaled := scaling(network, network.outputs):
        values = op("Add", op("Mul", values, scaled[1]), scaled[0])
    if values != op.nodes[-1].output[0]:
        op("Identity", values)
    op.nodes[-1].output[0] = "outputs"
    last = op.value_info("outputs", len(network.outputs))
    return helper.make_graph(op.nodes, "network", [first], [last], op.constants)


class _GraphWriter:
    """Calling it adds a node, and returns the name of its result. Operands are names or numbers."""

    def __init__(self, dtype: type[np.floating]) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.prefix, self.dtype = "inputs", dtype

    @property
    def tie(self) -> float:
        return TIE if self.dtype is np.float64 else TIE_FLOAT32

    def __call__(self, operator: str, *operands: Any, **attributes: Any) -> str:
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        if self.dtype is np.float32 or operator not in _FLOAT32_ONLY:
            return self._add(operator, inputs, **attributes)
        narrow = self._add(operator, [self._add("Cast", inputs, to=TensorProto.FLOAT)], **attributes)
        return self._add("Cast", [narrow], to=TensorProto.DOUBLE)

    def _add(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        name = f"{self.prefix}/{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, values: Any, name: str = "") -> str:
        array = np.asarray(values)
        with np.errstate(over="ignore"):  # the check finds a number that float32 cannot hold
            array = array.astype(self.dtype) if array.dtype == float else array
        name = f"{self.prefix}.{name or f'constant_{len(self.constants)}'}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def columns(self, values: str, places: list[int] | None) -> str:
        return values if places is None else self("Gather", values, np.array(places, np.int64), axis=1)

    def value_info(self, name: str, width: int) -> ValueInfoProto:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(self.dtype))
        return helper.make_tensor_value_info(name, kind, ["rows", width])


def _with_features(op: _GraphWriter, network: Network, inputs: str) -> str:
    formulas = network.structure.formulas
    read = {name for formula in formulas for name in formula.variables}
    columns = {
        name: op.columns(inputs, [place])
        for place, name in enumerate(network.names(network.inputs))
        if name in read or not place  # a constant takes its number of rows from the first
    }
    return op(
        "Concat", inputs, *(onnx_nodes(each.arithmetic, op, columns, op.tie) for each in formulas), axis=1
    )


def _gathered(op: _GraphWriter, parts: list[LayerColumns], results: list[str]) -> str:
    names = [op.columns(results[source], columns) for source, columns in parts]
    return names[0] if len(names) == 1 else op("Concat", *names, axis=1)


def _sums(op: _GraphWriter, layer: MatrixLayer, values: str, ties: bool) -> str:
    weights = op.constant(layer.weights, "weight")
    biases = [] if layer.biases is None else [op.constant(layer.biases, "bias")]
    if layer.product:
        factors = op("Mul", op("Unsqueeze", values, np.array([1], np.int64)), weights)
        if not layer.present.all():
            factors = op("Where", layer.present, factors, 1.0)
        product = op("ReduceProd", factors, np.array([2], np.int64), keepdims=0)
        if not biases:
            return product
        sums = op("Add", product, *biases)
        sizes = op("Add", op("Abs", product), layer.bias_sizes) if ties else None
    else:
        sums = op("Gemm", values, weights, *biases, transB=1)
        sizes = (
            op("Gemm", op("Abs", values), op("Abs", weights), layer.bias_sizes, transB=1) if ties else None
        )
    if sizes is None:
        return sums
    sizes = op("Min", sizes, float(np.finfo(op.dtype).max))
    tied = op("LessOrEqual", op("Abs", sums), op("Mul", sizes, op.tie))
    return op("Where", tied, 0.0, sums, doc_string=TIE_NOTE)
