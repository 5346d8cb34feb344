"""Exports are tested by running them."""

import itertools
import shutil
import subprocess

import numpy as np
import onnx
import pytest
from adders import full_adder
from networks import build, random_network, reference_values, xor
from onnxruntime import InferenceSession

from neurodraft.core import BadInput, Node, Project, evaluate, latex
from neurodraft.core.data.tables import read_text
from neurodraft.core.formats.convert import EXPORTS, export, open_any
from neurodraft.core.formats.project_file import dumps
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.network import Scaling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.parts.editing import toggle_open

ROWS = np.random.default_rng(0).normal(size=(20, 3))
ODD = ["x₁", "a_b%", "🙂", "שלום", "w" * 500, "a<b & \"c\" '''\\", "\nimport os\0", "é{ß}$#~^", "", "]--α"]


def content(form, network):
    return EXPORTS[form].content(Project(network))


def run_numpy(network, rows):
    exec(content("numpy", network), scope := {})
    return scope["predict"](rows)


def run_onnx(network, rows):
    model = content("onnx", network)
    onnx.checker.check_model(model, full_check=True)
    return InferenceSession(model).run(None, {"inputs": np.asarray(rows, float_types(model)[0])})[0]


def float_types(model):
    graph = onnx.load_from_string(model).graph
    ends = graph.input[0], graph.output[0]
    return [onnx.helper.tensor_dtype_to_np_dtype(end.type.tensor_type.elem_type).name for end in ends]


def scaled_network(seed):
    network = random_network(seed, outputs=3, output="softmax" if seed % 3 == 0 else None)
    ends = ("input", "output") if seed % 2 else ()
    return network.with_nodes(n.but(scaling=Scaling(0.5, 2)) if n.kind in ends else n for n in network.nodes)


def odd_network():
    return build([*ODD, Node("y", "output", "tanh", bias=1)], [(name, "y", 2) for name in ODD])


@pytest.mark.parametrize("name", [name for name in ACTIVATIONS if name != "softmax"])
def test_every_activation_is_exported(name):
    network, rows = build(["x", Node("y", "output", name, slope=0.3)], [("x", "y", 1)]), np.c_[-6:6:25j]
    assert run_numpy(network, rows) == pytest.approx(evaluate(network, rows), abs=1e-14)
    assert run_onnx(network, rows) == pytest.approx(evaluate(network, rows), abs=1e-5)


@pytest.mark.parametrize("seed", range(24))
def test_random_graphs_compute_the_same_everywhere(seed, tmp_path):
    network, path = scaled_network(seed), tmp_path / "net.onnx"
    expected = np.array([reference_values(network, row) for row in ROWS])[:, network.outputs]
    expected = expected * 2 + 0.5 if seed % 2 else expected
    assert run_numpy(network, ROWS) == pytest.approx(expected, abs=1e-12)
    assert run_onnx(network, ROWS) == pytest.approx(expected, abs=1e-4)
    export(Project(network, notes="private"), path)
    assert b"private" not in path.read_bytes()
    assert dumps(open_any(path)) == dumps(Project(network))
    model = onnx.load(path)
    model.ClearField("metadata_props")
    onnx.save(model, path)
    assert evaluate(open_any(path).network, ROWS) == pytest.approx(expected, abs=1e-5)


def test_the_saved_network_is_used_only_while_the_graph_agrees(tmp_path):
    path = tmp_path / "net.onnx"
    export(Project(xor()), path)
    onnx.save(model := onnx.shape_inference.infer_shapes(onnx.load(path)), path)
    assert dumps(open_any(path)) == dumps(Project(xor()))
    bias = next(tensor for tensor in model.graph.initializer if tensor.name == "layer1.bias")
    bias.raw_data = np.float32([-0.5, -1.5001]).tobytes()
    onnx.save(model, path)
    assert open_any(path).network.biases.tolist() == [0, 0, -0.5, -1.5001, -0.5]


@pytest.mark.parametrize("run", [run_numpy, run_onnx])
@pytest.mark.parametrize(("activation", "expected"), [("step", 1), ("step_strict", 0), ("sign", 1)])
def test_ties_fall_as_on_paper(run, activation, expected):
    for a, b, bias in [(0.7, 0.1, -0.8), (0.1, 0.2, -0.3)]:
        network = build(
            ["p", "q", Node("y", "output", activation, bias=bias)], [("p", "y", a), ("q", "y", b)]
        )
        assert run(network, [[1, 1]]).tolist() == [[expected]]


@pytest.mark.parametrize("run", [run_numpy, run_onnx])
def test_a_neuron_without_edges_gives_its_bias(run):
    network = build(["x", Node("y", "output", combine="product", bias=3), Node("z", "output")])
    assert run(network, [[1], [2]]).tolist() == [[3, 0], [3, 0]]


def test_a_sparse_network_is_not_written_as_one_huge_matrix():
    nodes = [f"x{i}" for i in range(600)] + [Node(f"y{i}", "output") for i in range(600)]
    network = build(nodes, [(f"x{i}", f"y{i}", i) for i in range(600)])
    assert len(content("numpy", network)) < 600 * 600
    assert run_numpy(network, np.ones(600)).tolist() == [list(range(600))]


def test_layers_become_layers_and_names_stay_text():
    assert b"h2 = np.tanh(h1 @ W2.T + B2)" in content("numpy", layered([4, 8, 8, 3]))
    exec(content("numpy", odd_network()), scope := {})
    assert scope["INPUTS"] == ODD
    compile(content("torch", odd_network()), "torch", "exec")


def test_refusals():
    with pytest.raises(BadInput, match="float32"):
        content("onnx", build(["x", Node("y", "output", "elu", bias=1e9)], [("x", "y", 1)]))
    with pytest.raises(BadInput, match="one output"):
        content("numpy", build(["x"]))
    with pytest.raises(BadInput, match="at most 150 nodes"):
        content("tikz", layered([4] * 50))


def test_latex_text():
    assert latex.escape("a_b% \\é🙂") == r"a\_b\% \textbackslash{}\'{e}{[}U+1F642{]}"
    assert latex.symbol("x₁") == latex.symbol("x1") == "x_{1}"
    assert latex.number(-1.5e-7) == r"-1.5{\times}10^{-7}"


def test_the_figure_holds_the_equations():
    assert rb"$y = \operatorname{step}(\text{or} - \text{and} - 0.5)$" in content("tikz", xor())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
@pytest.mark.parametrize("network", [odd_network(), scaled_network(3)], ids=["odd", "irregular"])
def test_the_figure_compiles(network, tmp_path):
    export(Project(network), tmp_path / "net.tex")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "net.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-2000:]


TIME = 1_700_000_000


def chain(first, *neurons):
    """An input and then neurons, each of which reads the one before it with a weight of 1."""
    nodes = [Node("x", "input", **first)]
    for place, fields in enumerate(neurons, 1):
        nodes.append(Node(f"n{place}", "output" if place == len(neurons) else "hidden", **fields))
    return build(nodes, [(a.name, b.name, 1) for a, b in itertools.pairwise(nodes)])


@pytest.mark.parametrize(
    ("network", "around", "output_type"),
    [
        (chain({"scaling": Scaling(TIME, 10)}, {"activation": "tanh"}), TIME, "float32"),
        (chain({"scaling": Scaling(TIME, 10)}, {"activation": "gelu"}), TIME, "float32"),
        (chain({}, {"activation": "step", "bias": -1e6}), 1e6, "float64"),
        (chain({}, {"activation": "softplus", "bias": -TIME}, {"activation": "tanh"}), TIME, "float64"),
        (chain({}, {"activation": "relu"}, {"activation": "sign", "bias": -TIME}), TIME, "float64"),
        (chain({}, {"scaling": Scaling(TIME, 1)}), 0, "float64"),
    ],
)
def test_onnx_is_float64_where_float32_would_change_an_answer(network, around, output_type, tmp_path):
    rows = around + np.c_[-9:9.0]
    assert float_types(content("onnx", network)) == ["float64", output_type]
    assert run_onnx(network, rows) == pytest.approx(evaluate(network, rows), abs=1e-5, rel=0)
    export(Project(network), tmp_path / "net.onnx")
    assert dumps(open_any(tmp_path / "net.onnx")) == dumps(Project(network))


@pytest.mark.parametrize("network", [xor(), layered([30, 20, 20, 3], "relu", "softmax"), layered([2, 8, 1])])
def test_an_ordinary_network_stays_float32(network):
    assert float_types(content("onnx", network)) == ["float32", "float32"]


def test_the_projects_own_rows_are_checked_too():
    ends = [Node(name, "input", column=name) for name in ("start", "end")]
    network = build([*ends, Node("y", "output", "tanh")], [("start", "y", -0.1), ("end", "y", 0.1)])
    data = read_text(f"start,end\n{TIME},{TIME + 3}\n{TIME + 7},{TIME + 9}")
    assert float_types(EXPORTS["onnx"].content(Project(network, data))) == ["float64", "float64"]


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("run", [run_numpy, run_onnx])
def test_sizes_that_overflow_make_no_tie(run):
    network = build(["p", "q", Node("y", "output", "step")], [("p", "y", 1e308), ("q", "y", -1.5e308)])
    assert run(network, [[1, 1], [1, 0]]).tolist() == [[0], [1]]


@pytest.mark.parametrize("run", [run_numpy, run_onnx])
def test_gaps_are_filled(run, tmp_path):
    inputs = [Node("p", "input", fill=7, scaling=Scaling(1, 2)), Node("q", "input")]
    network = build([*inputs, Node("y", "output")], [("p", "y", 1), ("q", "y", 10)])
    assert run(network, [[np.nan, 1], [3, 1]]).tolist() == [[13], [11]]
    model = onnx.load_from_string(content("onnx", network))
    model.ClearField("metadata_props")
    onnx.save(model, tmp_path / "net.onnx")
    assert [node.fill for node in open_any(tmp_path / "net.onnx").network.nodes] == [7, None, None]


@pytest.mark.parametrize("run", [run_numpy, run_onnx])
def test_features_are_exported(run, tmp_path):
    formulas = {
        "atan2(`b c`, a)": lambda a, b: np.arctan2(b, a),
        "if(a > 0, ln(a), floor(`b c`))": lambda a, b: np.where(a > 0, np.log(abs(a)), np.floor(b)),
        "-1 <= a <= `b c`": lambda a, b: (a >= -1) & (a <= b),
        "2": lambda a, b: 2 + 0 * a,
    }
    nodes = [Node(f"f{i}", "feature", formula=text, scaling=Scaling(1, 2)) for i, text in enumerate(formulas)]
    nodes += [Node("a", "input", scaling=Scaling(3, 4)), "b c", *(Node(f"y{i}", "output") for i in range(4))]
    network = build(nodes, [(f"f{i}", f"y{i}", 2) for i in range(4)])
    expected = np.transpose([function(*ROWS.T[:2]) - 1.0 for function in formulas.values()])
    assert run(network, ROWS[:, :2]) == pytest.approx(expected, abs=1e-5)
    export(Project(network), tmp_path / "net.onnx")
    assert dumps(open_any(tmp_path / "net.onnx")) == dumps(Project(network))
    compile(content("torch", network), "torch", "exec")
    assert rb"f_{0} = \operatorname{atan2}(" in content("tikz", network)


def test_a_feature_that_needs_float64_gets_it():
    nodes = ["t", Node("late", "feature", formula=f"t > {TIME}"), Node("y", "output")]
    assert run_onnx(build(nodes, [("late", "y", 1)]), [[TIME], [TIME + 1]]).tolist() == [[0], [1]]


def test_the_figure_draws_an_edge_between_nodes_on_one_spot():
    network = toggle_open(full_adder(), ("ha1",))
    stacked = network.with_nodes(node.but(position=(0.0, 0.0)) for node in network.nodes)
    assert content("tikz", stacked).count(b") -- (n") > 0
