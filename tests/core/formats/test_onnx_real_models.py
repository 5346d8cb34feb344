"""Models as scikit-learn and others write them come in, and go out again in the place of their originals."""

import gzip

import numpy as np
import onnx
import pytest
from onnx_models import ML, Graph, assert_replaces, model_from, run, saved_model
from onnxruntime import InferenceSession

from neurodraft.core import BadInput, Project, evaluate, limits, load, predict, save, score, train
from neurodraft.core.data.tables import read_table, read_text
from neurodraft.core.errors import no_progress
from neurodraft.core.formats.convert import SomeOutputsFail, export, open_any, read_onnx
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.predicting import Predictions

RNG = np.random.default_rng(2)
W, B, V, ROWS = (np.float32(RNG.normal(size=shape)) for shape in ((3, 4), 4, (4, 2), (9, 3)))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "m.onnx"


def dense(g):
    return g.Gemm("x", W, B)


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("mish", lambda g, s: g.Mul(s, g.Tanh(g.Softplus(s)))),
        ("mish", Graph.operator("Mish")),
        ("softsign", lambda g, s: g.Div(s, g.Add(g.Abs(s), 1.0))),
        ("softsign", Graph.operator("Softsign")),
        ("selu", Graph.operator("Selu")),
        ("relu6", lambda g, s: g.Clip(s, 0.0, 6.0)),
        ("hard_swish", Graph.operator("HardSwish")),
        ("tanh_gelu", Graph.operator("Gelu", approximate="tanh")),
        ("tanh_shrink", lambda g, s: g.Sub(s, g.Tanh(s))),
        ("log_sigmoid", lambda g, s: g.Log(g.Sigmoid(s))),
        ("exponential", Graph.operator("Exp")),
        ("imported", Graph.operator("HardSigmoid")),
        ("imported", Graph.operator("Elu", alpha=0.3)),
        ("imported", Graph.operator("Celu", alpha=0.5)),
        ("imported", Graph.operator("ThresholdedRelu", alpha=0.25)),
        ("imported", Graph.operator("Shrink", bias=0.1)),
        ("imported", Graph.operator("Atan")),
        ("imported", Graph.operator("Asinh")),
        ("imported", lambda g, s: g.Pow(g.Add(g.Abs(s), 1e-5), -0.5)),
        ("imported", lambda g, s: g.Where(g.Or(g.Greater(s, 0.5), g.Not(g.Greater(s, -0.5))), s, 0.0)),
    ],
)
def test_an_activation_that_we_lack_becomes_a_formula(path, name, spell):
    saved_model(path, lambda g: g.MatMul(spell(g, dense(g)), V), opset=20)
    save(open_any(path), path.with_suffix(".ndraft"))
    network = load(path.with_suffix(".ndraft")).network
    assert network.structure.activations[3:] == [name] * 4 + ["linear"] * 2
    assert network.weights[:12].tolist() == W.T.ravel().tolist()
    assert evaluate(network, ROWS) == pytest.approx(run(path, x=ROWS)[0], rel=1e-4, abs=1e-5)
    if name != "imported":
        assert_replaces(path, x=ROWS)


@pytest.mark.parametrize("last", [Graph.operator("LogSoftmax"), lambda g, s: g.Identity(g.Log(g.Softmax(s)))])
def test_log_probabilities_come_in_as_probabilities_and_go_out_as_they_came(path, last):
    saved_model(path, lambda g: last(g, dense(g)))
    assert evaluate(open_any(path).network, ROWS) == pytest.approx(np.exp(run(path, x=ROWS)[0]), abs=1e-6)
    assert_replaces(path, x=ROWS)


def test_a_log_softmax_in_the_middle_is_refused(path):
    with pytest.raises(BadInput, match="LogSoftmax, which can be imported only as the last step"):
        open_any(saved_model(path, lambda g: g.MatMul(g.LogSoftmax(dense(g)), V)))


CLASSIFIER = """m (float[n,2] x) => (string[n] label, seq(map(string, float[])) shares)
    <string[3] classes = {"a", "b", "c"}, float[2,3] w = {1, -2, 0.5, 0.3, 1, -1}, int64[1] one = {1},
    int64[1] two = {2}, float[1] three = {3}> { %s
    best = ArgMax <axis = 1, keepdims = 0> (p)
    label = Gather (classes, best)
    shares = ai.onnx.ml.ZipMap <classlabels_strings = ["a", "b", "c"]> (p) }"""
BINARY = """l{0}, p{0} = ai.onnx.ml.LinearClassifier <classlabels_ints = [0, 1], post_transform = "LOGISTIC",
    coefficients = [{1}], intercepts = [0.5, -0.5]> (x)
    q{0} = Slice (p{0}, one, two, one) """
ONE_AGAINST_THE_REST = {
    "OneVsRestClassifier": "".join(
        BINARY.format(n, f"{a}, {b}, {-a}, {-b}")
        for n, (a, b) in enumerate([(1.0, 2.0), (0.5, -1.0), (-3.0, 1.0)])
    )
    + "q = Concat <axis = 1> (q0, q1, q2) total = ReduceSum (q, one) p = Div (q, total)",
    "SGDClassifier": """s = MatMul (x, w) q = Sigmoid (s) total = ReduceSum (q, one)
        some = Cast <to = 9> (total)
        none = Not (some) zero = Cast <to = 1> (none) above = Add (q, zero) extra = Mul (zero, three)
        below = Add (total, extra) p = Div (above, below)""",
    "liblinear": 's = MatMul (x, w) q = Sigmoid (s) p = ai.onnx.ml.Normalizer <norm = "L1"> (q)',
}


@pytest.mark.parametrize("style", ONE_AGAINST_THE_REST)
def test_one_class_against_the_rest(path, style):
    model_from(path, CLASSIFIER % ONE_AGAINST_THE_REST[style])
    network, rows = open_any(path).network, ROWS[:, :2]
    assert network.names(network.outputs) == ["a", "b", "c"]
    assert evaluate(network, rows) == pytest.approx(run(path, x=rows)[1], abs=1e-6)
    assert network.locked.tolist() == [False] * 6 + [True] * 3
    assert_replaces(path, x=rows)


@pytest.mark.parametrize("transform", ["NONE", "LOGISTIC"])
def test_a_linear_classifier_with_one_row(path, transform):
    model_from(
        path,
        f"""m (float[n,1] x) => (int64[n] label, float[n,2] scores) {{
        label, scores = ai.onnx.ml.LinearClassifier
        <classlabels_ints = [3, 7], coefficients = [2.0], intercepts = [0.5],
        post_transform = "{transform}"> (x) }}""",
    )
    project, rows = open_any(path), np.float32([[-1], [-0.2], [1]])
    labels, scores = run(path, x=rows)
    assert evaluate(project.network, rows)[:, 0] == pytest.approx(scores[:, 1], abs=1e-6)
    assert (project.network.nodes[-1].other, project.network.nodes[-1].category) == ("3", "7")
    export(project, path)
    assert run(path, x=rows)[0].tolist() == labels.tolist() == [3, 7, 7]


TABLE = """m (string[n,1] port, float[n,1] age, int64[n,1] deck) => (float[n,1] y)
    <float[5,1] w = {1, 2, 3, 4, 5}, string[1] usual = {"S"}, int64[1] second = {1}> {
    gap = ai.onnx.ml.LabelEncoder <keys_strings = [""], values_int64s = [1], default_int64 = 0> (port)
    is_gap = Cast <to = 9> (gap)
    filled = Where (is_gap, usual, port)
    ports = ai.onnx.ml.OneHotEncoder <cats_strings = ["C", "Q", "S"]> (filled)
    decks = ai.onnx.ml.OneHotEncoder <cats_int64s = [1, 5]> (deck)
    last = Gather <axis = 2> (decks, second)
    both = Concat <axis = 2> (ports, last)
    flat = Flatten (both)
    known = ai.onnx.ml.Imputer <imputed_value_floats = [30.0], replaced_value_float = nan> (age)
    scaled = ai.onnx.ml.Scaler <offset = [20.0], scale = [0.5]> (known)
    all = Concat <axis = 1> (scaled, flat)
    y = MatMul (all, w) }"""


def answers(project, text):
    lines = "".join(Predictions(project, read_text(text)).csv()).split()
    return [float(line) for line in lines[1:]]


def test_encoded_columns_become_inputs_for_categories(path):
    project = open_any(model_from(path, TABLE))
    network = project.network
    assert network.names(network.inputs) == ["port=C", "port=Q", "port=S", "age", "deck=1", "deck=5"]
    feeds = {
        "port": np.array([["Q"], [""]], object),
        "age": np.float32([[np.nan], [24]]),
        "deck": np.c_[[5, 1]],
    }
    assert answers(project, "age,deck,port\nNA,5,Q\n24,1,\n") == run(path, **feeds)[0][:, 0].tolist()
    assert_replaces(path, **feeds)


def test_columns_of_one_tensor_are_filled_scaled_and_encoded_apart(path):
    def make(g):
        gaps = {"imputed_value_floats": [7.0], "replaced_value_float": np.nan, "domain": ML}
        first = g.Mul(g.Imputer(g.ArrayFeatureExtractor("x", [0], domain=ML), **gaps), 2.0)
        last = g.Imputer(g.ArrayFeatureExtractor("x", [2], domain=ML), **gaps)
        middle = g.OneHotEncoder(g.Cast(g.Gather("x", [1], axis=1), to=7), cats_int64s=[0, 4], domain=ML)
        return g.MatMul(g.Concat(first, last, g.Flatten(middle), axis=1), V[:, :1])

    project, rows = open_any(saved_model(path, make)), np.float32([[np.nan, 4, 1], [2, 0, np.nan]])
    assert project.network.names(project.network.inputs) == ["x1", "x2=0", "x2=4", "x3"]
    assert answers(project, "a,b,c\nNA,4,1\n2,0,NA\n") == pytest.approx(run(path, x=rows)[0][:, 0], abs=1e-5)
    assert_replaces(path, x=rows)


TWO_HEADS = """m (float[n,3] obs, float[n] memory) => (float[n,2] sampled, float[n,2] mean, float[n] kept)
    <float[3,2] w = {1, 2, 3, 4, 5, 6}> {
    mean = MatMul (obs, w) noise = RandomNormalLike (mean)
    sampled = Add (mean, noise) kept = Identity (memory) }"""


def test_the_outputs_that_can_be_imported_are_offered(path):
    with pytest.raises(SomeOutputsFail, match=r"RandomNormalLike.*“mean”, “kept”.*--output") as refusal:
        open_any(model_from(path, TWO_HEADS))
    assert [name for name, problem in refusal.value.problems.items() if problem] == ["sampled"]
    feeds = {"obs": ROWS, "memory": ROWS[:, 0].copy()}
    expected = run(path, **feeds)[1:]
    for chosen, inputs in ((["mean"], 3), (["mean", "kept"], 4)):
        export(project := read_onnx(path, no_progress, chosen), again := path.with_name("again.onnx"))
        assert len(project.network.inputs) == inputs
        for got, wanted in zip(InferenceSession(again).run(chosen, feeds), expected, strict=False):
            assert got == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(
    ("shape", "make"),
    [
        (("n", 3), dense),
        ((3,), lambda g: g.MatMul("x", W)),
        ((3, "n"), lambda g: g.MatMul(W.T, "x")),
        (("n", 1, 3), lambda g: g.MatMul("x", W)),
        ((1, 1, 1, 3), lambda g: g.Conv("x", W.T[:, None, None], B)),
        (("n", 3), lambda g: [g.Tanh(dense(g)), g.MatMul("x", W[:, 0])]),
        (("n", 784), lambda g: g.MatMul(g.Relu(g.MatMul("x", RNG.normal(size=(784, 16)))), np.ones((16, 9)))),
    ],
)
def test_an_export_replaces_its_original(path, shape, make):
    rows = np.float32(RNG.normal(size=[5 if size == "n" else size for size in shape]))
    assert_replaces(saved_model(path, make, shape), x=rows)


def test_a_network_that_outgrows_its_signature_keeps_the_names(path):
    project = open_any(saved_model(path, lambda g: g.MatMul("x", W), ("n", 1, 3)))
    export(project.with_network(edits.remove(project.network, [0, 3])), path)
    assert run(path, x=ROWS[:, 1:].copy())[0] == pytest.approx(ROWS[:, 1:] @ W[1:, 1:], abs=1e-5)
    assert onnx.load(path).graph.output[0].name == "matmul0"


def test_an_export_follows_new_classes_and_categories(path):
    project = open_any(model_from(path, CLASSIFIER % ONE_AGAINST_THE_REST["liblinear"]))
    labels = run(path, x=ROWS[:, :2])[0]
    nodes = (node.but(category=node.category and node.category.upper()) for node in project.network.nodes)
    export(project.with_network(project.network.with_nodes(nodes)), path)
    assert run(path, x=ROWS[:, :2])[0].tolist() == [label.upper() for label in labels]
    project = open_any(model_from(path, TABLE))
    export(project.with_network(edits.swap(project.network, 0, 1)), path)
    assert [end.shape for end in InferenceSession(path).get_inputs()] == [["rows", 6]]


def test_a_large_network_keeps_its_names_and_locks_in_little_room(path):
    network = edits.lock_edges(edits.rename(layered([200, 30, 5]), 210, "mine"), [7], True)
    export(Project(network), path)
    back = open_any(path).network
    assert path.stat().st_size < 1.5 * 4 * len(network.weights)
    assert (back.nodes[210].name, back.locked.nonzero()[0].tolist()) == ("mine", [7])
    assert back.weights.tolist() == np.float32(network.weights).tolist()


@pytest.mark.parametrize(
    ("shape", "picture", "second"),
    [
        (("n", 1, 4, 5), (1, 4, 5), (0, 0, 1)),
        (("n", 4, 5), (1, 4, 5), (0, 0, 1)),
        (("n", 4, 5, 1), (1, 4, 5), (0, 0, 1)),
        (("n", 3, 6, 5), (3, 6, 5), (0, 0, 1)),
        (("n", 6, 5, 3), (3, 6, 5), (1, 0, 0)),
        ((1, 1, 1, 5), None, None),
    ],
)
def test_a_picture_is_known_by_its_shape(path, shape, picture, second):
    weights = np.ones((np.prod(shape[1:]), 1))
    network = open_any(saved_model(path, lambda g: g.MatMul(g.Flatten("x"), weights), shape)).network
    assert getattr(network.structure.input_picture, "shape", None) == picture
    assert network.nodes[1].pixel == second


@pytest.mark.parametrize(
    ("mean", "deviation", "highest"),
    [(0, 1, 1), (0.13, 0.31, 1), (0, 255, 255), (127.5, 127.5, 255), (0, 16, 16)],
)
def test_pixels_have_the_range_that_their_scaling_hints_at_and_classes_count_from_0(
    path, mean, deviation, highest
):
    def make(g):
        return g.MatMul(g.Flatten(g.Div(g.Sub("x", 1.0 * mean), 1.0 * deviation)), np.ones((16, 3)))

    network = open_any(saved_model(path, make, ("n", 4, 4))).network
    assert network.nodes[0].range == (0, highest)
    assert network.names(network.outputs) == ["0", "1", "2"]


def test_a_compressed_model(path, monkeypatch):
    packed, content = path.with_name("m.ONNX.gz"), gzip.compress(saved_model(path, dense).read_bytes())
    packed.write_bytes(content)
    assert evaluate(open_any(packed).network, ROWS) == pytest.approx(ROWS @ W + B, abs=1e-5)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.UNPACKED_BYTES._replace(most=1000))
    for bad, message in ((content[:-12], "damaged"), (gzip.compress(bytes(10**6)), "more than 1,000")):
        packed.write_bytes(bad)
        with pytest.raises(BadInput, match=message):
            open_any(packed)


@pytest.mark.parametrize("read", [open_any, load, read_table])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my.keras", r"Keras(?s:.*)load_model\('my.keras'\).export\('my.onnx', format='onnx'\)"),
        ("my.H5", "HDF5.*Keras"),
        ("my.pt", "PyTorch(?s:.*)torch.onnx.export"),
        ("my.pth", "PyTorch"),
        ("my.safetensors", "weights without its layers(?s:.*)torch.onnx.export"),
    ],
)
def test_another_programs_model_is_named(tmp_path, read, name, message):
    (tmp_path / name).write_bytes(b"PK\3\4\0\0")
    with pytest.raises(BadInput, match=message):
        read(tmp_path / name)


def test_training_keeps_what_a_model_of_class_scores_already_knows(path):
    text = "m (float[n,3] x) => (float[n,3] y) { w = Constant<value = float[3,3] {%s}>() y = MatMul(x, w) }"
    project = open_any(model_from(path, text % "40, 0, 0, 0, 40, 0, 0, 0, 40"))
    rows = np.random.default_rng(0).normal(size=(300, 3))
    trained = train(project, rows, rows.argmax(axis=1))
    assert score(trained, rows, rows.argmax(axis=1))["accuracy"] == 1
    assert trained.network.weights.max() > 39


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), ("no", "yes")])
@pytest.mark.parametrize("sharpness", [0.5, 3, 40])
def test_a_logit_is_cut_at_0(path, labels, sharpness):
    text = (
        "m (float[n,2] x) => (float[n,1] y) { w = Constant<value = float[2,1] {%s, %s}>() y = MatMul(x, w) }"
    )
    project = open_any(model_from(path, text % (sharpness, -sharpness)))
    rows = np.random.default_rng(0).normal(size=(400, 2))
    classes = np.where(rows[:, 0] > rows[:, 1], labels[1], labels[0])
    assert score(project, rows, classes)["accuracy"] == 1
    trained = train(project, rows, classes, epochs=20)
    assert trained.training.loss == "logistic"
    assert (predict(trained, rows) == classes).mean() > 0.98


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_least_squares_fit_to_0_and_1_is_still_cut_halfway(path, share):
    rows = np.random.default_rng(0).normal(size=(400, 1))
    classes = 1.0 * (rows[:, 0] > np.quantile(rows, 1 - share))
    slope, intercept = np.polyfit(rows[:, 0], classes, 1)
    text = """m (float[n,1] x) => (float[n,1] y) { w = Constant<value = float[1,1] {%f}>()
        b = Constant<value = float[1] {%f}>() y = Gemm(x, w, b) }"""
    project = open_any(model_from(path, text % (slope, intercept)))
    right = (slope * rows[:, 0] + intercept >= 0.5) == classes
    assert score(project, rows, classes)["accuracy"] == pytest.approx(right.mean())


@pytest.mark.parametrize(("brightest", "warned"), [(1, False), (255, True)])
def test_score_says_when_an_imported_model_gets_large_pixels(path, cli, tmp_path, brightest, warned):
    model_from(path, "m (float[n,1,8,8] x) => (float[n,1] y) { m = GlobalAveragePool(x) y = Flatten(m) }")
    pixels = np.random.default_rng(0).integers(2, size=(30, 64)) * brightest
    np.savetxt(tmp_path / "p.csv", np.column_stack([pixels, pixels.mean(axis=1)]), delimiter=",")
    assert ("pixels go up to" in cli("score", path, "p.csv").err) == warned
