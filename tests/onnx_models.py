"""Small ONNX models for tests, and running them with ONNX Runtime."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper
from onnxruntime import InferenceSession

from neurodraft.core import load, save
from neurodraft.core.formats.convert import export, open_any

ML = "ai.onnx.ml"
SAMPLING_AGENT = """m (float[n,2] obs) => (float[n,1] sampled, float[n,1] mean, float[n,1] value)
    <float[2,1] w = {1, 2}, float[2,1] v = {3, 4}> {
    mean = MatMul (obs, w) noise = RandomNormalLike (mean) sampled = Add (mean, noise)
    value = MatMul (obs, v) }"""


class Graph:
    """`g.Relu(s)` adds a node and returns its result's name."""

    def __init__(self):
        self.nodes, self.constants = [], []

    @staticmethod
    def operator(op, **attributes):
        return lambda g, *operands: getattr(g, op)(*operands, **attributes)

    def __getattr__(self, op):
        def add(*operands, **attributes):
            name = f"{op.lower()}{len(self.nodes)}"
            self.nodes.append(
                helper.make_node(op, list(map(self.name, operands)), [name], name, **attributes)
            )
            return name

        return add

    def name(self, operand):
        if isinstance(operand, str):
            return operand
        array = np.asarray(operand)
        array = np.float32(array) if array.dtype == float else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name


def saved_model(path, make, shape=("n", 3), opset=17, **options):
    """Save the model in which `make(graph)` gives the outputs for the input `x`."""
    outputs = make(g := Graph())
    outputs = [ValueInfoProto(name=name) for name in ([outputs] if isinstance(outputs, str) else outputs)]
    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)]
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid(ML, 1)]
    graph = helper.make_graph(g.nodes, "g", inputs, outputs, g.constants)
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path, **options)
    return path


def model_from(path, text):
    """Save a graph that is written in ONNX's own text form."""
    onnx.save(onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 17, "{ML}": 2]> {text}'), path)
    return path


def run(path, **feeds):
    """Give each output as an array. A map from class to value becomes a row."""
    results = InferenceSession(path).run(None, feeds)
    return [np.array([list(row.values()) for row in x]) if isinstance(x, list) else x for x in results]


def assert_replaces(path, **feeds):
    """Import, save, open and export a model. The export must be fed and answer as it does, and be small."""
    project, again = path.with_name("again.ndraft"), path.with_name("again.onnx")
    save(open_any(path), project)
    export(load(project), again)
    onnx.checker.check_model(again, full_check=True)
    old, new = ([(x.name, x.type) for x in InferenceSession(each).get_outputs()] for each in (path, again))
    assert new == old
    for got, expected in zip(run(again, **feeds), run(path, **feeds), strict=True):
        assert got.shape == expected.shape
        if got.dtype == object:
            assert got.tolist() == expected.tolist()
        else:
            assert got == pytest.approx(expected, rel=1e-4, abs=1e-4)
    assert again.stat().st_size <= 2 * path.stat().st_size
    assert len(open_any(again).network.outputs) == len(load(project).network.outputs)
    return again
