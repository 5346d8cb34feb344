"""Graphs in the styles of several exporters, compared with ONNX Runtime or plain NumPy."""

import random
import sys
from functools import partial

import numpy as np
import pytest
from onnx import TensorProto, helper
from onnx_models import ML, saved_model
from onnxruntime import InferenceSession

from neurodraft.core import BadInput, evaluate
from neurodraft.core.answers import reading
from neurodraft.core.errors import no_progress
from neurodraft.core.formats.convert import export, open_any, read_onnx

RNG = np.random.default_rng(1)
W, B, V, ROWS = (np.float32(RNG.normal(size=shape)) for shape in ((3, 4), 4, (4, 2), (9, 3)))


@pytest.fixture
def saved(tmp_path):
    return partial(saved_model, tmp_path / "m.onnx")


def dense(g, x="x"):
    return g.Add(g.MatMul(x, W), B)


def classifier(g):
    scaled = g.Scaler("x", offset=[1.0, 2.0, 3.0], scale=[0.5, 2.0, 4.0], domain="ai.onnx.ml")
    second = g.Sigmoid(g.MatMul(g.Relu(dense(g, scaled)), V[:, :1]))
    both = g.Concat(g.Sub(1.0, second), second, axis=1)
    return [g.ArrayFeatureExtractor(np.array(["no", "yes"], object), g.ArgMax(both, axis=1), domain=ML), both]


SPELT = [
    ("gelu", lambda g, s: g.Mul(g.Mul(s, g.Add(g.Erf(g.Div(s, 2**0.5)), 1.0)), 0.5)),
    ("gelu", lambda g, s: g.Mul(g.Mul(0.5, s), g.Sub(1.0, g.Erf(g.Mul(g.Neg(s), 0.5**0.5))))),
    ("silu", lambda g, s: g.Mul(g.Sigmoid(s), s)),
    ("softplus", lambda g, s: g.Where(g.Greater(s, 20.0), s, g.Softplus(s))),
    ("softplus", lambda g, s: g.Log(g.Add(g.Exp(s), 1.0))),
    ("sigmoid", lambda g, s: g.Reciprocal(g.Add(1.0, g.Exp(g.Neg(s))))),
    ("elu", lambda g, s: g.Where(g.Less(s, 0.0), g.Sub(g.Exp(s), 1.0), s)),
    ("leaky_relu", lambda g, s: g.Max(s, g.Mul(s, 0.2))),
    ("leaky_relu", lambda g, s: g.Sub(g.Relu(s), g.Mul(g.Relu(g.Neg(s)), 0.3))),
    ("relu", lambda g, s: g.Clip(s, 0.0)),
    ("gaussian", lambda g, s: g.Exp(g.Neg(g.Pow(s, 2.0)))),
    ("step", lambda g, s: g.Cast(g.GreaterOrEqual(s, 0.5), to=TensorProto.FLOAT)),
    ("sign", lambda g, s: g.Where(g.GreaterOrEqual(s, 0.0), 1.0, -1.0)),
]


@pytest.mark.parametrize(("name", "spell"), SPELT)
def test_an_activation_spelt_out_becomes_one_neuron(saved, name, spell):
    path = saved(lambda g: g.MatMul(spell(g, dense(g)), V))
    network = open_any(path).network
    assert network.structure.activations[3:] == [name] * 4 + ["linear"] * 2
    assert evaluate(network, ROWS) == pytest.approx(
        InferenceSession(path).run(None, {"x": ROWS})[0], abs=1e-5
    )


def test_a_softmax_spelt_out(saved):
    def make(g):
        sums = dense(g)
        shares = g.Exp(g.Sub(sums, g.ReduceMax(sums, axes=[1])))
        return g.Div(shares, g.ReduceSum(shares, [1]))

    network, shares = open_any(saved(make)).network, np.exp(ROWS @ W + B)
    assert network.structure.activations[3:] == ["softmax"] * 4
    assert evaluate(network, ROWS) == pytest.approx(shares / shares.sum(axis=1, keepdims=True), abs=1e-6)


def normalised_sigmoids(g, weights):
    sigmoids = g.Sigmoid(g.MatMul("x", weights))
    return g.Div(sigmoids, g.ReduceSum(g.Abs(sigmoids), [1]))


def test_two_opposite_sigmoids_over_their_total_are_one_output(saved):
    """As skl2onnx writes a binary logistic regression in float64."""
    network = open_any(saved(lambda g: normalised_sigmoids(g, W[:, :1] * [-1, 1]))).network
    assert network.structure.activations[3:] == ["sigmoid"]
    assert evaluate(network, ROWS) == pytest.approx(1 / (1 + np.exp(-ROWS @ W[:, :1])), abs=1e-6)


def test_a_high_cap_is_kept(saved):
    network = open_any(saved(lambda g: g.Clip("x", 0.0, 5000.0))).network
    assert evaluate(network, [[-1, 7, 1e4]]).tolist() == [[0, 7, 5000]]


def normalised(g, **attributes):
    ones = np.ones(4)
    return g.BatchNormalization(g.MatMul("x", W), 2 * ones, B, 0 * ones, 3 * ones, epsilon=1.0, **attributes)


@pytest.mark.parametrize(
    ("shape", "opset", "make"),
    [
        (
            ("n", 1, 1, 3),
            9,
            lambda g: g.Gemm(g.Flatten(g.Sub("x", np.zeros((1, 1, 1, 3)))), W.T, B, transB=1),
        ),
        ((3, "n"), 13, lambda g: g.Add(g.MatMul(W.T, "x"), B[:, None])),
        ((3, 1), 13, lambda g: g.Gemm(W, "x", B[:, None], transA=1)),
        ((3,), 13, dense),
        ((None, None), 13, dense),
        ((5, 3, 1), 13, lambda g: dense(g, g.Reshape("x", [5, -1]))),
        (("n", 3), 13, lambda g: dense(g, g.Reshape("x", [1, 3]))),
        (
            ("n", 3, 1),
            13,
            lambda g: dense(g, g.Reshape("x", g.Concat(g.Gather(g.Shape("x"), [0]), [3], axis=0))),
        ),
        (("n", 3, 1), 11, lambda g: dense(g, g.Squeeze("x", axes=[2]))),
        ((1, 3), 6, lambda g: g.Gemm("x", W / 2, B * 2, alpha=2.0, beta=0.5, broadcast=1)),
        ((1, 3), 4, lambda g: g.Add(g.MatMul(g.Reshape("x", shape=[1, 3]), W), B, broadcast=1, axis=1)),
        (("n", 3), 9, lambda g: normalised(g, momentum=0.9)),
    ],
)
def test_shapes_and_old_opsets(saved, shape, opset, make):
    network = open_any(saved(make, shape, opset)).network
    assert len(network.nodes) == 7
    assert evaluate(network, ROWS) == pytest.approx(ROWS @ W + B, abs=1e-5)


def test_a_classifier_keeps_its_scaling_weights_and_classes(saved):
    network = open_any(saved(classifier)).network
    assert (network.nodes[-1].category, network.nodes[-1].other) == ("yes", "no")
    assert network.structure.offsets[:3].tolist() == [1, 2, 3]
    assert network.weights.tolist() == [*W.T.ravel().tolist(), *V[:, 0].tolist()]


def test_weights_of_zero_are_still_edges(saved):
    network = open_any(saved(lambda g: g.MatMul(g.Relu(dense(g)), V * 0))).network
    assert len(network.weights) == 20


@pytest.mark.parametrize(
    ("make", "shape", "message"),
    [
        (lambda g: g.Relu(g.LRN("x")), ("n", 3), "“lrn0” uses the operator LRN"),
        (lambda g: g.Div(dense(g), g.MatMul("x", W)), ("n", 3), "operator Div"),
        (lambda g: g.MatMul(g.Softmax(dense(g)), V), ("n", 3), "operator Softmax"),
        (lambda g: g.Cast("x", to=TensorProto.INT64), ("n", 3), "operator Cast"),
        (lambda g: g.Sub("x", g.ReduceMean("x", axes=[0])), ("n", 3), "differs from the model"),
        (lambda g: g.Relu("x"), ("n", 10**9), "limit is 20,000"),
        (lambda g: g.MatMul("x", np.ones((1001, 1001))), ("n", 1001), "limit is 1,000,000"),
        (lambda g: g.Add("x", g.ConstantOfShape([10**6, 10**6])), ("n", 3), "limit"),
    ],
)
def test_refusals(saved, make, shape, message):
    with pytest.raises(BadInput, match=message):
        open_any(saved(make, shape))


def test_weights_are_read_beside_the_model_and_nowhere_else(saved, tmp_path):
    path = saved(dense, save_as_external_data=True, location="w.data", size_threshold=0)
    assert evaluate(open_any(path).network, ROWS) == pytest.approx(ROWS @ W + B, abs=1e-5)
    (tmp_path / "inner").mkdir()
    path = path.rename(tmp_path / "inner" / "m.onnx")
    with pytest.raises(BadInput, match="missing"):
        open_any(path)
    if sys.platform != "win32":  # making a link needs an administrator there
        (tmp_path / "inner" / "w.data").symlink_to(tmp_path / "w.data")
        with pytest.raises(BadInput, match="outside its folder"):
            open_any(path)


@pytest.mark.parametrize("make", [classifier, lambda g: SPELT[3][1](g, g.Reshape(normalised(g), [-1, 4]))])
def test_damaged_models_are_read_or_refused(saved, make):
    path, rng, refused = saved(make), random.Random(0), 0
    whole = path.read_bytes()
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 2)):
            data[rng.randrange(len(data))] = rng.randrange(rng.choice([12, 256]))
        path.write_bytes(data)
        try:
            assert len(open_any(path).network.outputs)
        except BadInput:
            refused += 1
    assert 0 < refused < 150


def margin_classifier(g, column=1, intercept=0.0):
    """As skl2onnx writes LinearSVC and RidgeClassifier."""
    fields = {"coefficients": [-1.0, 0, 0, 1, 0, 0], "intercepts": [-intercept, intercept], "domain": ML}
    g.nodes.append(
        helper.make_node(
            "LinearClassifier", ["x"], ["label", "scores"], classlabels_strings=["cold", "warm"], **fields
        )
    )
    return ["label", g.ArrayFeatureExtractor("scores", [column], domain=ML)]


@pytest.mark.parametrize("intercept", [0.0, -500.0])
@pytest.mark.parametrize("column", [0, 1])
def test_a_margin_is_cut_at_zero_and_keeps_its_classes(saved, tmp_path, column, intercept):
    export(open_any(saved(lambda g: margin_classifier(g, column, intercept))), tmp_path / "again.onnx")
    for project in map(open_any, (tmp_path / "m.onnx", tmp_path / "again.onnx")):
        values = evaluate(project.network, [[x - intercept, 0, 0] for x in (-0.25, 0.25, 1)])
        on, output = (
            reading(project.network, loss=project.training.loss).on(values),
            project.network.nodes[-1],
        )
        assert [output.category if each else output.other for each in on] == ["cold", "warm", "warm"]


def test_a_label_makes_any_outputs_rivals(saved):
    network = open_any(saved(lambda g: [scores := g.Sigmoid(dense(g)), g.ArgMax(scores, axis=1)])).network
    winners = reading(network).on(evaluate(network, ROWS))
    assert winners.tolist() == np.eye(4, dtype=bool)[(ROWS @ W + B).argmax(axis=1)].tolist()


def test_a_label_that_the_network_would_not_give_is_refused(saved):
    path = saved(lambda g: [costs := dense(g), g.ArgMin(costs, axis=1)])
    with pytest.raises(BadInput, match=r"other labels.*“add1”.*--output"):
        open_any(path)
    network = read_onnx(path, no_progress, ["add1"]).network
    assert evaluate(network, ROWS) == pytest.approx(ROWS @ W + B, abs=1e-5)


def test_an_imputer_gives_the_inputs_their_fills(saved):
    fields = {"imputed_value_floats": [1.0, 2.0, 3.0], "replaced_value_float": np.nan, "domain": ML}
    network = open_any(saved(lambda g: dense(g, g.Imputer("x", **fields)))).network
    assert evaluate(network, [[np.nan, 5, np.nan]])[0] == pytest.approx([1, 5, 3] @ W + B, abs=1e-5)
