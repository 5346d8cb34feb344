"""The user's own activations work wherever the built-in ones do."""

import json
import math

import numpy as np
import pytest
from learning import project_for
from networks import build
from onnxruntime import InferenceSession

from neurodraft.core import BadInput, Node, Project, evaluate
from neurodraft.core.analysis.gates import gates
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.regions.pieces import NotPiecewiseLinear, pieces
from neurodraft.core.analysis.working.sheet import Sheet
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.building import with_new_network
from neurodraft.core.engine import evaluation
from neurodraft.core.engine.undefined import check_defined
from neurodraft.core.errors import Unsuccessful
from neurodraft.core.exercise import Exercise
from neurodraft.core.formats.convert import EXPORTS, export, open_any
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.formulas.own_activations import curve, own_activation, remarks
from neurodraft.core.network import edits
from neurodraft.core.network.activation_edits import define_activation, remove_activation
from neurodraft.core.network.layers import layered
from neurodraft.core.predicting import Predictions
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.teaching.marking import mark
from neurodraft.core.teaching.task import task_of
from neurodraft.core.training.obstacles import obstacles
from neurodraft.core.training.run import train

BAND, MISH = "abs(s) <= 1", "s * tanh(ln(1 + exp(s)))"
ROWS = np.random.default_rng(0).normal(size=(40, 2))


def with_own(network, formula, name="own", nodes=None):
    nodes = network.structure.hidden if nodes is None else nodes
    return edits.change_nodes(define_activation(network, name, formula), nodes, activation=name)


def one_neuron(formula, weights=(1, 0), bias=0.0, name="own"):
    edges = [("p", "y", weights[0]), ("q", "y", weights[1])]
    return with_own(build(["p", "q", Node("y", "output", bias=bias)], edges), formula, name, [2])


def in_numpy(network, rows):
    exec(EXPORTS["numpy"].content(Project(network)), scope := {})
    return scope["predict"](rows)


def in_onnx(network, rows):
    session = InferenceSession(EXPORTS["onnx"].content(Project(network)))
    dtype = np.float32 if session.get_inputs()[0].type == "tensor(float)" else float
    return session.run(None, {"inputs": np.array(rows, dtype)})[0]


@pytest.mark.parametrize(
    "formula, low, high, properties",
    [
        (BAND, 0, 1, {"has_ties", "is_flat"}),
        (MISH, -0.3089, math.inf, {"rectifies"}),
        ("s / (1 + abs(s))", -1, 1, {"monotonic"}),
        ("s > 0", 0, 1, {"monotonic", "jumps", "piecewise_linear", "has_ties", "is_flat"}),
        ("max(s, 0.2s)", -math.inf, math.inf, {"monotonic", "piecewise_linear", "rectifies"}),
        ("min(max(s, 0), 6)", 0, 6, {"monotonic"}),
        ("ln(s)", -math.inf, math.inf, set()),
    ],
)
def test_properties_follow_from_the_formula(formula, low, high, properties):
    activation = own_activation("own", formula)
    names = ("monotonic", "jumps", "piecewise_linear", "rectifies", "has_ties", "is_flat")
    assert (activation.low, activation.high) == (low, high)
    assert {name for name in names if getattr(activation, name)} == properties


@pytest.mark.parametrize(
    "formula, built_in",
    [
        ("s / (1 + exp(-s))", "silu"),
        ("if(s > 0, s, e^s - 1)", "elu"),
        ("1 - 2 / (exp(2s) + 1)", "tanh"),
        ("tan(atan(sin(s)))", "sine"),
        ("sin(atan2(sin(s), cos(s)))", "sine"),
        ("0.5^(s² / ln(2))", "gaussian"),
        ("(s + abs(s)) / 2 + floor(sigmoid(s) / 2)", "relu"),
    ],
)
def test_it_trains_and_exports_like_the_built_in_one(formula, built_in):
    network = layered([2, 5, 1], built_in, "linear")
    options = {"optimizer": "sgd", "rate": 0.05, "batch": 4, "epochs": 5, "in_order": True}
    expected, own = (
        train(project_for(each, ROWS, ROWS[:, :1] * ROWS[:, 1:], **options)).project.network
        for each in (network, with_own(network, formula))
    )
    assert own.weights == pytest.approx(expected.weights, abs=1e-10)
    assert in_numpy(own, ROWS) == pytest.approx(evaluate(expected, ROWS), abs=1e-10)
    assert in_onnx(own, ROWS) == pytest.approx(evaluate(expected, ROWS), abs=1e-4)


@pytest.mark.parametrize("run", [evaluate, in_numpy, in_onnx])
@pytest.mark.parametrize(
    "formula, weights, bias",
    [("s >= 0", (0.7, 0.1), -0.8), (BAND, (2.7, -1.7), 0), ("floor(s)", (1.4, -0.4), 0)],
)
def test_one_that_jumps_obeys_the_tie_rule(run, formula, weights, bias):
    assert sum(weights) + bias not in (0, 1)
    assert (run(one_neuron(formula, weights, bias), np.ones((5000, 2))) == 1).all()


def test_any_name_stays_text_in_the_file_the_working_and_the_exports(tmp_path):
    name = "np.exp ⟨0⟩ \\x$_%é"
    network = one_neuron(MISH, name=name)
    assert dumps(loads(dumps(Project(network)).decode())) == dumps(Project(network))
    assert in_numpy(network, ROWS) == pytest.approx(evaluate(network, ROWS))
    compile(EXPORTS["torch"].content(Project(network)), "torch", "exec")
    assert rb"\textbackslash{}x\$\_\%" in EXPORTS["tikz"].content(Project(network))
    assert "(np.exp ‹0⟩" in "".join(written(Sheet(Project(network), [1, 0], [0]), "text"))
    export(Project(network), tmp_path / "net.onnx")
    assert open_any(tmp_path / "net.onnx").network.own_activations == network.own_activations


@pytest.mark.parametrize(
    "activations, words",
    [
        ({"ReLU": "s"}, "built-in"),
        ({" ": "s"}, "needs a name"),
        ({"a\nb": "s"}, "one line"),
        ({"own": "2x"}, "“own”.*“x”"),
    ],
)
def test_a_bad_definition_in_a_file_is_named(activations, words):
    with pytest.raises(BadInput, match=words):
        loads(json.dumps({"format": "neurodraft", "version": 2, "activations": activations, "nodes": []}))


def test_edits_keep_them_and_a_copy_keeps_its_formula():
    network = define_activation(one_neuron(BAND), "spare", "2s")
    assert edits.swap(edits.remove(network, edges=[1]), 0, 1).own_activations == network.own_activations
    part = edits.extract(network, [0, 1, 2])
    assert edits.insert(network, part).own_activations == network.own_activations
    merged = edits.insert(edits.insert(one_neuron("s²"), part), part)
    assert [each.name for each in merged.own_activations] == ["own", "own 2"]
    assert evaluate(merged, [[0.5, 0] * 3]).tolist() == [[0.25, 1, 1]]
    renamed = define_activation(network, "cube", "s^3", replacing="own")
    assert evaluate(renamed, [[2, 0]]).tolist() == [[8]]
    with pytest.raises(BadInput, match="in use"):
        remove_activation(renamed, "cube")
    with pytest.raises(BadInput, match="already"):
        define_activation(network, "spare", "s", replacing="own")


def test_a_new_network_for_the_data_keeps_them():
    project = project_for(with_own(layered([2, 3, 1]), MISH), ROWS, ROWS[:, :1])
    network = with_new_network(project, project.data, [4]).network
    assert [network.nodes[node].activation for node in network.structure.hidden] == ["own"] * 4


def test_the_working_shows_the_formula_and_its_derivative():
    text = "".join(written(Sheet(Project(one_neuron("s^3 + s")), [2, 0], [0]), "text"))
    assert "2³ + 2 = 10" in text and "× (3 × 2² + 1)" in text
    for p, printed in (1.00001, "|1.00001| ≤ 1 = 0"), (1 + 1e-15, "|1| ≤ 1 = 1"):
        assert printed in "".join(written(Sheet(Project(one_neuron(BAND)), [p, 0], [0]), "text"))


def test_a_value_that_is_not_finite_names_the_formula_and_the_row():
    network = with_own(
        build(["x", Node("h", "hidden"), Node("y", "output", "tanh")], [("x", "h", 1), ("h", "y", 1)]),
        "ln(s)",
    )
    assert np.isnan(evaluation.evaluate(network, [[0], [-1]])).all()
    check_defined(network, np.array([[1], [np.nan]]))
    (blocker, *_) = obstacles(project_for(network, [[1], [np.nan], [0]], [[0], [1], [1]]))
    assert blocker.blocks and "“ln(s)”, has no finite value in row 3" in blocker.message
    with pytest.raises(BadInput, match="row 2"):
        list(Predictions(Project(network), project_for(network, [[1], [-1]], [[0], [1]]).data).csv())
    assert "s = 0" in remarks(network.own_activations[0])[0]


def test_a_flat_one_cannot_pass_a_gradient_and_the_fix_clears_the_way():
    project = project_for(with_own(layered([2, 3, 1]), BAND), ROWS, ROWS[:, :1] > 0)
    (blocker, *_) = obstacles(project)
    assert blocker.kind == "no_gradient"
    assert not any(each.blocks for each in obstacles(blocker.fix(project)))


def test_regions_are_exact_where_it_is_straight_on_each_side_of_0():
    network = with_own(layered([2, 4, 1], output_activation="linear"), "max(s, 0.2s)")
    found = pieces(network, (-3, 3, -3, 3))
    centres = np.array([np.mean(corners, axis=0) for corners in found.polygons.corners()])
    claimed = (found.formulas[:, 0] * np.c_[centres, np.ones(len(centres))]).sum(axis=1)
    assert len(centres) == 8 and claimed == pytest.approx(evaluate(network, centres)[:, 0])
    with pytest.raises(NotPiecewiseLinear, match="own"):
        pieces(one_neuron(BAND), (-3, 3, -3, 3))
    assert gates(one_neuron("s > 0", (1, 1), -1.5))[2].name == "AND"


def test_problems_blames_no_band_for_having_one_line():
    def kinds(formula):
        project = Project(one_neuron(formula)).with_targets([[0], [1], [1], [0]])
        return [problem.kind for problem in find_problems(project).problems]

    assert "lone_neuron" in kinds("s / (1 + abs(s))") and "lone_neuron" not in kinds(BAND)


def test_an_exercise_allows_a_formula_and_not_a_name():
    solution = one_neuron(BAND, (2, 2), -2, "band")
    teachers = Project(define_activation(solution, "secret", "s²")).with_targets([[0], [1], [1], [0]])
    handed = loads(dumps(hand_out(teachers, Exercise(activations=("band",), most_hidden=0))).decode())
    assert [each.name for each in handed.network.own_activations] == ["band"]
    task = task_of(handed)
    assert mark(task, solution).passed and mark(task, one_neuron("abs( s )≤1", (2, 2), -2, "mine")).passed
    assert "must be abs(s) <= 1" in mark(task, one_neuron("s = 1", (1, 1), 0, "band")).problem
    assert "allows only band" in mark(task, one_neuron("s = 1", (1, 1), 0)).problem


def test_a_row_without_a_value_is_not_marked_right():
    task = task_of(hand_out(Project(one_neuron("s")).with_targets([[0], [0], [0], [1]]), Exercise()))
    assert "no finite value" in mark(task, one_neuron("sqrt(s)", (2, 2), -3)).problem


def test_the_curve_leaves_jumps_and_undefined_sums_blank():
    band, root = (curve(own_activation("own", text), 4) for text in (BAND, "sqrt(s)"))
    assert (band[:, 1] == band[:, 3]).all() and len(band) == 398
    assert root[:, 0].min() == 0 and root[:, 3] == pytest.approx(np.sqrt(root[:, 2]))


def test_a_run_that_leaves_the_defined_sums_names_the_formula():
    project = project_for(one_neuron("sqrt(s)"), [[1, 0]], [[-5]], optimizer="sgd", rate=1, epochs=3)
    with pytest.raises(Unsuccessful, match=r"“sqrt\(s\)” has no finite value"):
        train(project)
