"""An ONNX model as release 0.1 exported it: XOR with two ReLUs."""

from pathlib import Path

import onnx
from onnx import numpy_helper

from neurodraft.core import evaluate
from neurodraft.core.formats.convert import open_any
from neurodraft.core.formats.project_file import loads

MODEL = Path(__file__).parents[2] / "saved" / "version-1.onnx"


def test_it_keeps_its_names_and_layout():
    network, saved = open_any(MODEL).network, loads(onnx.load(MODEL).metadata_props[0].value).network
    assert [node.but(id=0) for node in network.nodes] == [node.but(id=0) for node in saved.nodes]


def test_a_changed_graph_counts_for_more_than_its_metadata(tmp_path):
    model = onnx.load(MODEL)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            tensor.CopyFrom(numpy_helper.from_array(2 * numpy_helper.to_array(tensor), tensor.name))
    onnx.save(model, tmp_path / "doubled.onnx")
    assert evaluate(open_any(tmp_path / "doubled.onnx").network, [[0, 1]]).tolist() == [[4]]
