import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build, random_network, reference_values, xor

from neurodraft.core import BadInput, Node, Project
from neurodraft.core.building import project_for_data
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.exercise import Exercise
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.bias_forms import to_node
from neurodraft.core.teaching.handout import edit_refusal, hand_out
from neurodraft.core.teaching.marking import mark
from neurodraft.core.teaching.task import Task, task_of

XOR = "x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0"
ONLY_FIRST = "p,q,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0"


def task(text=XOR, **rules):
    return Task(Exercise(**rules), choose(read_text(text)))


def change(network, name, /, **fields):
    return edits.change_nodes(network, [network.index(name)], **fields)


def first_not_second(first, second, output="y"):
    return build(
        [first, second, Node(output, "output", "step", bias=-1)], [(first, output, 1), (second, output, -1)]
    )


@given(st.integers(0, 10_000))
def test_rows_and_loss_agree_with_plain_arithmetic(seed):
    network = random_network(seed, 2, 3, 1, output="sigmoid")
    values = [
        reference_values(network, row)[network.outputs[0]] for row in itertools.product((0, 1), repeat=2)
    ]
    result = mark(task("a,b,t" + XOR[7:], least_right=0.75, most_loss=1.0), network)
    right = [(value >= 0.5) == target for value, target in zip(values, (0, 1, 1, 0), strict=True)]
    assert result.right.tolist() == right
    assert result.loss == pytest.approx(np.mean((np.array(values) - [0, 1, 1, 0]) ** 2))
    assert result.passed == (sum(right) >= 3)


@pytest.mark.parametrize(
    "names", [("p", "q"), ("a", "b"), ("q", "other"), ("y", "p", "q"), ("P ", "p", "out")]
)
def test_names_go_by_position_unless_all_match(names):
    assert mark(task(ONLY_FIRST), first_not_second(*names)).passed


def test_names_that_all_match_decide_the_columns():
    assert mark(task(ONLY_FIRST), edits.swap(first_not_second(" P", "Q"), 0, 1)).passed
    assert not mark(task(ONLY_FIRST), first_not_second("q", "p")).passed


def test_own_bindings_and_labels_change_nothing():
    copy = build([Node("a", "input", column="y"), "b", Node("o", "output", "linear")], [("a", "o", 1)])
    assert mark(task(), copy).correct == 2
    assert not mark(task(), build(["y", Node("o", "output", "linear")], [("y", "o", 1)])).passed
    opposite = change(edits.set_weights(xor(), [4, 5], [-1, 1]), "y", bias=0.5)
    assert mark(task(), change(opposite, "y", column="y", category="0", other="1")).correct == 0
    assert mark(task(), change(xor(), "y", column="x1", category="0", other="1")).passed


def test_every_target_needs_an_output():
    data = choose(read_text("a,b,s,c\n0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1"), ["s", "c"])
    assert "2 outputs" in mark(Task(Exercise(), data), change(xor(), "y", name="s")).problem


def test_leaving_out_an_input_does_not_change_which_rows_count():
    result = mark(task("a,b,y\n0,1,0\n1,1,1\n1,?,0"), build(["a", Node("y", "output")], [("a", "y", 1)]))
    assert (result.passed, result.total) == (True, 2)


def test_networks_built_for_text_columns_fit_under_any_names():
    text = "colour,size,kind\n" + "red,1,a\nblue,2,b\ngreen,3,c\n" * 2
    project = project_for_data(read_text(text), [])
    wired = {("colour=red", "a"), ("colour=blue", "b"), ("colour=green", "c")}
    network = project.network
    pairs = zip(network.names(network.sources), network.names(network.targets), strict=True)
    network = network.with_parameters([float(pair in wired) for pair in pairs])
    renamed = network.with_nodes(node.but(name=f"n{node.id}") for node in network.nodes)
    shuffled = edits.swap(edits.swap(network, 0, 3), 4, 6)
    for each in (task(text), task_of(hand_out(project, Exercise()))):
        assert [mark(each, answer).problem for answer in (network, renamed, shuffled)] == [""] * 3


def test_a_loss_is_in_the_teachers_units():
    project = project_for_data(read_text("x,y\n0,0.5\n1,10.5\n2,20.5"), [])
    exercise = task_of(hand_out(project, Exercise(most_loss=0.01)))
    line = build(["x", Node("y", "output", bias=0.5)], [("x", "y", 10)])
    assert mark(exercise, line).loss == pytest.approx(0)
    flat = build(["x", Node("y", "output", scaling=Scaling(10.5, 1e9))])
    assert mark(exercise, flat).loss == pytest.approx(1)
    overflowing = change(edits.set_weights(line, [0], [1e308]), "y", activation="sine")
    assert math.isnan(mark(exercise, overflowing).loss) and not mark(exercise, overflowing).passed


def test_cross_entropy_refuses_an_output_that_it_cannot_score():
    assert "needs sigmoid or softmax" in mark(task(most_loss=1.0, loss="cross_entropy"), xor()).problem


def whole_xor():
    return edits.set_biases(xor(), [2, 3, 4], [-1, -2, -1])


@pytest.mark.parametrize(
    ("name", "fields", "reason"),
    [
        ("or", {"bias": -0.5}, "bias of “or” is -0.5"),
        ("x1", {"scaling": Scaling(0, 0.9)}, "scaling"),
        ("y", {"scaling": Scaling(0.1, 1)}, "scaling"),
        ("or", {"activation": "leaky_relu", "slope": 0.5}, "slope"),
    ],
)
def test_fractions_cannot_hide(name, fields, reason):
    assert mark(task(whole_weights=True), whole_xor()).passed
    assert reason in mark(task(whole_weights=True), change(whole_xor(), name, **fields)).problem


def test_a_bias_may_be_a_node_but_not_a_fraction():
    rules, network = task(whole_weights=True, most_edges=6), to_node(whole_xor(), [2, 3, 4])
    assert mark(rules, network).passed
    assert "value of “b1”" in mark(rules, change(network, "b1", value=0.75)).problem
    assert "is 1.5" in mark(rules, edits.set_weights(network, [0], [1.5])).problem
    assert "6 edges" in mark(task(most_edges=5), network).problem


@pytest.mark.parametrize(
    ("name", "fields", "reason"),
    [
        ("or", {"activation": "sine"}, "uses Sine"),
        ("or", {"activation": "leaky_relu", "slope": -1.0}, "slope of -1"),
        ("and", {"combine": "product"}, "multiplies"),
        ("y", {"scaling": Scaling(-1, 2)}, "scaling"),
    ],
)
def test_other_activations_cannot_hide(name, fields, reason):
    rules = task(activations=("step", "leaky_relu"))
    assert mark(rules, xor()).passed
    assert reason in mark(rules, change(xor(), name, **fields)).problem


def test_a_product_counts_towards_the_size():
    inputs = [Node(name, "input", scaling=Scaling(0.5, 0.5)) for name in "ab"]
    network = build([*inputs, Node("y", "output", "step", "product")], [("a", "y", 1), ("b", "y", -1)])
    assert mark(task(most_hidden=1, most_layers=1), network).passed
    assert "multiplication" in mark(task(most_hidden=0), network).problem
    assert not mark(task(most_layers=0), network).passed


def test_a_second_output_counts_only_when_it_does_hidden_work():
    neurons = [Node("no", "output", "step", bias=-1.5), Node("yes", "output", "step", bias=-0.5)]
    edges = [(x, y, 1) for x in "ab" for y in ("no", "yes")]
    for more in ([], [("no", "yes", -2)]):
        network = build(["a", "b", *neurons], edges + more)
        assert mark(task(), network).passed
        assert "does not ask for" in mark(task(most_hidden=0), network).problem
        assert not mark(task(most_layers=0), network).passed
    pair = [Node("no", "output", "sigmoid", bias=0.5), Node("yes", "output", "sigmoid", bias=-0.5)]
    honest = build(["p", "q", *pair], [("p", "no", -1), ("q", "no", 1), ("p", "yes", 1), ("q", "yes", -1)])
    assert mark(task(ONLY_FIRST, most_hidden=0, most_layers=0), honest).passed


@pytest.mark.parametrize(
    "rules", [{"least_right": 80.0}, {"most_hidden": -1}, {"activations": ("stepp",)}, {"loss": "mse"}]
)
def test_a_rule_out_of_range_is_refused_on_opening(rules):
    with pytest.raises(BadInput):
        loads(dumps(Project(exercise=Exercise(**rules))).decode())


def test_a_handout_keeps_the_solution_back():
    own = Project(xor(), notes="or, but not and").with_targets([0, 1, 1, 0])
    for start in ("ends", "cleared"):
        text = dumps(hand_out(own, Exercise("XOR", most_hidden=2), start)).decode()
        assert '"and"' not in text and "but not" not in text
        handout = loads(text)
        assert not handout.network.weights.any() and not handout.network.biases.any()
        assert mark(task_of(handout), own.network).passed
    assert hand_out(own, Exercise(), "same").network is own.network


def test_the_guard_lets_through_only_what_keeps_the_data():
    old = hand_out(Project(xor()).with_targets([0, 0, 1, 0]), Exercise(), "same")
    for fine in (edits.rename(old.network, 0, "a"), edits.remove(old.network, [2])):
        assert edit_refusal(old, old.with_network(fine)) is None
    for harmful in (edits.swap(old.network, 0, 1), edits.remove(old.network, [4])):
        assert "inputs and outputs" in edit_refusal(old, old.with_network(harmful))
    for new in (old.with_targets([0, 1, 1, 1]), old.but(data=None), old.with_signed(True)):
        assert edit_refusal(old, new)


def test_a_students_file_gives_the_teachers_mark():
    handout = hand_out(Project(first_not_second("p", "q")).with_targets([0, 0, 1, 0]), Exercise(), "same")
    work = handout.but(training=handout.training.but(loss="hinge"))
    for node, name, passes in ((0, "a", True), (1, "p", True), (0, "q", False)):
        work = work.with_network(edits.rename(work.network, node, name))
        saved = loads(dumps(work).decode())
        assert (
            mark(task_of(saved), saved.network).passed
            == mark(task_of(handout), saved.network).passed
            == passes
        )


@pytest.mark.parametrize("start", ["ends", "cleared", "same"])
def test_a_handout_holds_only_the_columns_of_the_task(start):
    data = choose(read_text("who,a,y\nAnn,0,0\nBob,1,1\nCy,2,1"), ["y"], ["who"])
    text = dumps(hand_out(project_for_data(data, []), Exercise(), start)).decode()
    assert "Ann" not in text and list(loads(text).data.by_name) == ["a", "y"]


def test_gaps_take_the_teachers_fills_and_every_network_gets_the_same_rows():
    inputs = [Node(name, "input", column=name, fill=1.0) for name in "ab"]
    network = build([*inputs, Node("y", "output", column="y")], [("a", "y", 1)])
    project = Project(network, choose(read_text("a,b,y\n0,0,0\n?,0,1\n1,?,1\n?,?,0\n1,1,?")))
    exercise = task_of(loads(dumps(hand_out(project, Exercise())).decode()))
    for answer in (network, change(network, "a", fill=0.0), edits.remove(network, [1])):
        assert mark(exercise, answer).right.tolist() == [True] * 3


@pytest.mark.parametrize(("row", "words"), [("about 2,low", "line 8: “about 2”"), ("2,loww", "“loww”")])
def test_private_rows_that_would_fail_everyone_are_refused(row, words):
    text = "x,y\n1,low\n2,low\n3,mid\n4,mid\n5,high\n6,high\n"
    visible = task_of(hand_out(project_for_data(choose(read_text(text)), []), Exercise()))
    assert len(visible.on_rows(read_text(text + "2,LOW")).rows) == 7
    with pytest.raises(BadInput, match=words):
        visible.on_rows(read_text(text + row))
