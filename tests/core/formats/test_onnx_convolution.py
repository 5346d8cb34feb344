"""Convolutions and poolings come in with shared weights and go out whole, as ONNX Runtime computes them."""

import numpy as np
import onnx
import pytest
from onnx_models import assert_replaces, run, saved_model

from neurodraft.core import BadInput, Project, evaluate
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.formats.convert import export, open_any
from neurodraft.core.formats.numpy_code import numpy_code
from neurodraft.core.network.layer_specs import parse_layers
from neurodraft.core.network.layers import layered
from neurodraft.core.network.map_layers import map_layers
from neurodraft.core.network.pictures import PictureShape


def normal(*shape):
    return np.float32(np.random.default_rng(sum(shape)).normal(size=shape))


def normalised(g, x):
    return g.BatchNormalization(x, normal(3), normal(3) + 1, -normal(3), abs(normal(3)) + 1)


def conv(g, x="x", **attributes):
    return g.Conv(x, normal(3, 2, 3, 3), normal(3), **attributes)


def pool(g, x, **attributes):
    return g.MaxPool(x, kernel_shape=[2, 2], strides=[2, 2], **attributes)


PICTURE, ROW = ("n", 2, 7, 6), ("n", 2, 11)
MODELS = {
    "plain": (PICTURE, lambda g: pool(g, g.Relu(conv(g))), "Conv MaxPool"),
    "padded": (PICTURE, lambda g: g.Tanh(conv(g, pads=[1, 0, 2, 1], strides=[2, 1])), "Conv"),
    "same": (PICTURE, lambda g: conv(g, auto_pad="SAME_UPPER", strides=[2, 2]), "Conv"),
    "same, lower": (PICTURE, lambda g: conv(g, auto_pad="SAME_LOWER", strides=[2, 2]), "Conv"),
    "pool first": (PICTURE, lambda g: g.Relu(pool(g, conv(g), ceil_mode=1)), "Conv MaxPool"),
    "bias apart": (PICTURE, lambda g: pool(g, g.Add(conv(g), normal(3, 1, 1))), "Conv MaxPool"),
    "normalised": (PICTURE, lambda g: g.HardSwish(normalised(g, conv(g))), "Conv"),
    "normalised late": (PICTURE, lambda g: pool(g, normalised(g, g.Relu(conv(g)))), "Conv Conv MaxPool"),
    "Pad": (PICTURE, lambda g: g.Relu(conv(g, g.Pad("x", [0, 0, 1, 1, 0, 0, 1, 1]))), "Conv"),
    "global mean": (PICTURE, lambda g: g.GlobalAveragePool(g.Relu(conv(g))), "Conv AveragePool"),
    "global max": (PICTURE, lambda g: g.GlobalMaxPool(conv(g)), "Conv MaxPool"),
    "reduced": (PICTURE, lambda g: g.ReduceMean(g.Relu(conv(g)), axes=[2, 3]), "Conv AveragePool"),
    "mean": (
        PICTURE,
        lambda g: g.AveragePool(conv(g), kernel_shape=[3, 3], pads=[1, 1, 1, 1], count_include_pad=1),
        "Conv AveragePool",
    ),
    "channels last": (
        ("n", 7, 6, 2),
        lambda g: g.Relu(g.Transpose(conv(g, g.Transpose("x", perm=[0, 3, 1, 2])), perm=[0, 2, 3, 1])),
        "Conv",
    ),
    "flat": (("n", 84), lambda g: g.Relu(conv(g, g.Reshape(g.Div("x", 4.0), [-1, 2, 7, 6]))), "Conv"),
    "row": (
        ROW,
        lambda g: g.MaxPool(g.Conv("x", normal(3, 2, 4), pads=[1, 2]), kernel_shape=[3], pads=[1, 1]),
        "Conv MaxPool",
    ),
    "dilated": (ROW, lambda g: g.Relu(g.Conv("x", normal(3, 2, 3), dilations=[2])), "Conv"),
    "groups": (PICTURE, lambda g: g.Relu(g.Conv("x", normal(4, 1, 2, 2), group=2)), "Conv"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "m.onnx"


def with_dense_end(path, shape, make):
    """Save the model with a dense layer after it, and return rows for it."""
    rows = normal(4, *shape[1:])
    width = run(saved_model(path, make, shape), x=rows)[0][0].size
    saved_model(path, lambda g: g.MatMul(g.Flatten(make(g)), normal(width, 2)), shape)
    return rows


@pytest.mark.parametrize("name", MODELS)
def test_it_comes_in_and_goes_out_as_the_same_operators(path, name):
    shape, make, operators = MODELS[name]
    rows = with_dense_end(path, shape, make)
    network = open_any(path).network
    assert evaluate(network, rows.reshape(4, -1)) == pytest.approx(run(path, x=rows)[0], abs=1e-4)
    assert len(map_layers(network)) == len(operators.split())
    written = [node.op_type for node in onnx.load(assert_replaces(path, x=rows)).graph.node]
    assert [op for op in written if op == "Conv" or "Pool" in op] == operators.split()


@pytest.mark.parametrize(
    "make",
    [
        lambda g: g.AveragePool(conv(g), kernel_shape=[2, 2], strides=[2, 2], auto_pad="SAME_UPPER"),
        lambda g: g.AveragePool("x", kernel_shape=[2, 2], strides=[2, 2], ceil_mode=1, count_include_pad=1),
        lambda g: g.MaxPool("x", kernel_shape=[2, 2], dilations=[2, 2]),
        lambda g: pool(g, g.Pad("x", [0, 0, 1, 1, 0, 0, 1, 1])),
        lambda g: conv(g, g.Pad("x", [0, 0, 1, 1, 0, 0, 1, 1], mode="reflect")),
        lambda g: pool(g, g.Relu(g.Add("x", g.Conv("x", normal(2, 2, 3, 3), pads=[1] * 4)))),
        lambda g: g.Relu(g.Mul(conv(g), normal(5, 4))),
    ],
)
def test_less_regular_models_still_compute_the_same(path, make):
    rows = with_dense_end(path, PICTURE, make)
    project, expected = open_any(path), run(path, x=rows)[0]
    assert evaluate(project.network, rows.reshape(4, -1)) == pytest.approx(expected, abs=1e-4)
    export(project, path)
    assert run(path, x=rows)[0] == pytest.approx(expected, abs=1e-4)


def test_a_kernel_is_counted_once_and_a_pooling_not_at_all(path):
    with_dense_end(path, PICTURE, MODELS["plain"][1])
    network = open_any(path).network
    assert len(to_vector(network)) == 3 * (2 * 9 + 1) + 12 * 2
    assert (network.nodes[84].name, network.nodes[84].bias_shared) == ("c1.1[1,1]", "c1.1 bias")
    assert network.structure.input_picture.shape == PICTURE[1:]


@pytest.mark.parametrize(
    ("shape", "make", "message"),
    [
        (("n", 1, 4, 4, 4), lambda g: g.Conv("x", normal(1, 1, 2, 2, 2)), "flat pictures"),
        (("n", 2, 2, 2), conv, "larger than the picture"),
        (("n", 3, 7, 6), conv, "3 channels meet kernels for 2"),
        (("n", 2, 99, 99), lambda g: g.Conv("x", normal(64, 2, 3, 3)), "limit"),
        (PICTURE, lambda g: conv(g, pads=[10**9] * 4), "limit"),
    ],
)
def test_refusals(path, shape, make, message):
    with pytest.raises(BadInput, match=message):
        open_any(saved_model(path, make, shape))


@pytest.mark.parametrize("activation", ["tanh", "step"])
@pytest.mark.parametrize("layers", ["conv:3:3,pool:2", "conv:2:2x3:2:1,mean:2:1:1,conv:2:2,5", "pool:3:2:2"])
def test_our_own_layers_are_exported_whole(path, layers, activation):
    network, rows = layered([PictureShape(2, 7, 6), *parse_layers(layers), 2], activation), normal(6, 84)
    expected, code = evaluate(network, rows), numpy_code(Project(network)).decode()
    exec(code, scope := {})
    assert scope["predict"](rows) == pytest.approx(expected, abs=1e-12)
    assert len(code[code.index("def predict") :]) < 900
    export(Project(network), path)
    assert run(path, inputs=rows)[0] == pytest.approx(expected, abs=1e-4)
    assert open_any(path).network.shared.texts().tolist() == network.shared.texts().tolist()
