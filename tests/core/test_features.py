"""Features, compared with a plain network that is given their values as further inputs."""

import math

import numpy as np
import pytest
from learning import project_for
from networks import build, random_network, xor

from neurodraft.core import BadInput, Node, Project, evaluate
from neurodraft.core import features as feature_edits
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.regions.pieces import NotPiecewiseLinear, pieces
from neurodraft.core.analysis.working.sheet import Sheet
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.building import (
    project_for_data,
    with_new_network,
    with_refitted_scaling,
    with_test_share,
)
from neurodraft.core.data.generators import generate
from neurodraft.core.data.tables import read_text
from neurodraft.core.exercise import Exercise
from neurodraft.core.features import degree_of, with_degree, with_features
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.formulas.typed import Formula
from neurodraft.core.geometry.lines import first_layer
from neurodraft.core.geometry.plane import Box, Plane, sample
from neurodraft.core.network import Scaling, edits
from neurodraft.core.switching import with_generated_data
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.teaching.marking import mark
from neurodraft.core.teaching.task import task_of
from neurodraft.core.training.run import train
from neurodraft.core.training.solving import solve

ROWS = np.random.default_rng(0).normal(size=(40, 2))


def pair(seed):
    """Make a network with four inputs, and the same one with two of them as features."""
    plain = random_network(seed, inputs=4, activations=["tanh", "sigmoid", "gelu"])
    plain = edits.change_nodes(plain, plain.inputs[[0, 1]], scaling=Scaling(0.5, 2))
    first, a, b, last = plain.inputs.tolist()
    x, y = plain.names([a, b])
    network = edits.change_nodes(plain, [first], kind="feature", formula=f"{x}^2 * {y}")
    return plain, edits.change_nodes(network, [last], kind="feature", formula=f"atan2({y}, {x})")


def widened(rows):
    x, y = rows.T
    return np.c_[x**2 * y, x, y, np.arctan2(y, x)]


def added(project, *texts):
    return with_features(project, [Formula.parse(text) for text in texts])


def one_feature(formula, activation="linear"):
    nodes = ["a", "b", Node("f", "feature", formula=formula), Node("y", "output", activation, bias=0.0)]
    return build(nodes, [("f", "y", 1)])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rows", [ROWS, np.tile(ROWS, (3000, 1))], ids=["few", "many"])
def test_a_feature_acts_as_an_input(seed, rows):
    plain, network = pair(seed)
    nodes = np.arange(len(plain.nodes))
    assert np.allclose(evaluate(network, rows, nodes), evaluate(plain, widened(rows), nodes), 0, 1e-12)
    assert dumps(loads(dumps(Project(network)).decode())) == dumps(Project(network))


@pytest.mark.parametrize("seed", range(4))
def test_it_trains_as_an_input_would(seed):
    settings = {"optimizer": "adam", "loss": "squared", "epochs": 5, "batch": 7}
    plain, network = (
        train(project_for(each, rows, np.sin(ROWS), **settings)).project.network
        for each, rows in zip(pair(seed), (widened(ROWS), ROWS), strict=True)
    )
    assert network.weights == pytest.approx(plain.weights, abs=1e-10)


def test_solve_finds_a_polynomial():
    text = "x,y\n" + "".join(f"{x},{2 * x**3 - x + 0.5}\n" for x in np.linspace(10, 14, 30))
    network = solve(with_degree(project_for_data(read_text(text), []), 3)).project.network
    assert evaluate(network, [[15]])[0, 0] == pytest.approx(6735.5)


def test_a_gap_is_filled_before_the_formula_reads_it():
    assert evaluate(edits.change_nodes(one_feature("a^2"), [0], fill=3.0), [[np.nan, 0]]).tolist() == [[9]]


def test_no_finite_value_is_an_error_for_rows_and_a_blank_in_a_plot():
    network = one_feature("ln(a)", "step")
    with pytest.raises(BadInput, match=r"“ln\(a\)” has no finite value in row 2"):
        evaluate(network, [[1, 0], [0, 0]])
    with pytest.raises(BadInput, match="in row 2"):
        train(project_for(network, np.array([[1.0, 0], [0, 0]]), np.array([[0.0], [1]])))
    with pytest.raises(BadInput, match="in row 1"):
        added(Project(xor()).with_targets([0, 1, 1, 0]), "1 / x1")
    plane = Plane(0, 1, Box(-4, 4, 0, 1), np.zeros(2))
    np.testing.assert_equal(sample(network, plane, 2, 1, network.outputs), [[[np.nan, 1]]])


def test_a_plot_holds_the_other_inputs_at_the_probe():
    network = build(["a", "b", "c", Node("f", "feature", formula="a * c + b")])
    plane = Plane(2, 0, Box(0, 4, 0, 2), np.array([9, 0.5, 9]))
    assert sample(network, plane, 2, 1, [3]).tolist() == [[[1.5, 3.5]]]


def test_no_straight_line_is_drawn_for_a_curve():
    network = one_feature("a^2", "relu")
    assert not len(first_layer(network))
    with pytest.raises(NotPiecewiseLinear, match="“f” is a feature"):
        pieces(network, (0, 1, 0, 1))
    assert pieces(network, (0, 1, 0, 1), axes=[1], probe=[3, 0]).formulas.tolist() == [[[0, 0, 9]]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"formula": "a + zeta"}, "“f”.*zeta"),
        ({"formula": "y"}, "“f”"),
        ({"formula": None}, "needs a"),
        ({"column": "a"}, "no column"),
        ({"kind": "hidden"}, "no other node"),
    ],
)
def test_refusals(fields, message):
    with pytest.raises(BadInput, match=message):
        edits.change_nodes(one_feature("a"), [2], **fields)
    with pytest.raises(BadInput, match="no edge can go into it"):
        edits.connect(one_feature("a"), [0], [2])


def test_formulas_and_their_names_follow_the_inputs():
    network = edits.rename(added(Project(xor()), "x1*x2", "sin(x2)").network, 0, "a b")
    assert [(n.name, n.formula) for n in network.nodes[5:]] == [("a b·x2", "`a b`*x2"), ("sin x2", "sin(x2)")]
    assert edits.remove(network, [0]).names([4]) == ["sin x2"]
    swapped = {"a b": "x2", "x2": "a b"}
    renamed = network.with_nodes(node.but(name=swapped.get(node.name, node.name)) for node in network.nodes)
    assert evaluate(renamed, [[2, 3]], [5, 6])[0] == pytest.approx([6, math.sin(3)])


def test_a_pasted_feature_reads_the_right_inputs():
    network = added(Project(xor()), "x1^2").network
    alone = edits.insert(network, edits.extract(network, [5]))
    assert (len(alone.nodes), alone.nodes[-1].formula) == (7, "x1^2")
    assert edits.insert(build(["p"]), edits.extract(network, [5])).names([0, 1, 2]) == ["p", "x1", "x1²"]
    twice = edits.insert(network, network)
    assert twice.names([11]) == ["x3²"] and evaluate(twice, [[2, 0, 3, 0]], [5, 11]).tolist() == [[4, 9]]


def test_a_new_feature_is_wired_and_scaled_like_the_inputs():
    text = "p,q,y\n" + "".join(f"{p},{q},{p * q}\n" for p, q in 100 + 10 * ROWS)
    before = project_for_data(read_text(text), [3], test_share=0.25)
    project = added(before, "p * q", "p*q")
    network, samples = project.network, project.samples()
    assert network.targets[network.sources == 6].tolist() == [2, 3, 4] and len(network.nodes) == 7
    assert network.weights[:9].tolist() == before.network.weights.tolist()
    products = samples.inputs[~samples.test].prod(axis=1)
    assert (network.structure.offsets[6], network.structure.scales[6]) == pytest.approx(
        (products.mean(), products.std())
    )
    resplit = with_refitted_scaling(with_test_share(project, 0.5)).network
    assert resplit.nodes[6].scaling != network.nodes[6].scaling
    assert evaluate(resplit, samples.inputs) == pytest.approx(evaluate(network, samples.inputs))
    rebuilt = with_new_network(project, project.data, [5]).network
    assert rebuilt.names(rebuilt.structure.features) == ["p·q"]


def test_degrees_go_up_and_down_and_leave_other_features():
    project = with_degree(added(Project(xor()), "sin(x1)"), 3)
    assert (degree_of(project.network), len(project.network.structure.features)) == (3, 8)
    network = with_degree(project, 2).network
    assert network.names(network.structure.features) == ["sin x1", "x1²", "x1·x2", "x2²"]
    with pytest.raises(BadInput, match="limit is 500"):
        with_degree(Project(build([f"x{i}" for i in range(700)])), 9)


def test_problems_know_that_features_read_the_inputs():
    project = project_for_data(generate("circle"), [])
    assert "lone_neuron" in {problem.kind for problem in find_problems(project).problems}
    project = added(project, "x1^2", "x2^2")
    for node in project.network.inputs:
        project = feature_edits.with_input_used(project, node, False)
    assert not {"lone_neuron", "unconnected"} & {problem.kind for problem in find_problems(project).problems}


def test_the_working_shows_the_formula_in_numbers():
    network = edits.change_nodes(one_feature("a^2 + b"), [2], scaling=Scaling(1, 2))
    steps = list(Sheet(Project(network), [3, -2], [1]))
    assert [step.title for step in steps[:3]] == ["Value of ⟨2⟩ (feature)", "Scaling of ⟨2⟩", "Sum of ⟨3⟩"]


def test_a_feature_is_no_way_round_an_exercises_rules():
    answer = Project(edits.change_nodes(one_feature("a xor b", "step"), [3], bias=-0.5))
    teacher = Project(xor()).with_targets([0, 1, 1, 0])

    def problem(project, network=answer.network, **rules):
        return mark(task_of(loads(dumps(hand_out(project, Exercise(**rules))).decode())), network).problem

    assert "“f” is a feature" in problem(teacher, most_hidden=0)
    assert problem(teacher) == problem(teacher, most_hidden=0, features=True) == ""
    assert problem(added(teacher, "x1 xor x2"), most_hidden=0) == ""
    assert "no finite value" in problem(teacher, one_feature("ln(a)"))


def test_a_name_reads_rightly_after_a_weight_and_is_not_worked_out_twice():
    project = added(Project(xor()), "x1 + x2", "x1^2").with_targets([0, 1, 1, 0])
    assert project.network.names([5, 6]) == ["(x1 + x2)", "x1²"]
    assert "x1² = 3² = 9" in " ".join("".join(written(Sheet(project, [3, 1], [1]))).split())


def test_other_data_keeps_the_features_and_rescales_them_with_the_inputs():
    text = "x1,x2,y\n" + "".join(f"{p},{q},{int(p > q)}\n" for p, q in 1000 * ROWS)
    project = with_generated_data(added(project_for_data(read_text(text), [3]), "x1^2"), generate("circle"))
    samples = project.samples()
    assert project.network.nodes[6].scaling.scale == pytest.approx(
        (samples.inputs[~samples.test, 0] ** 2).std()
    )
