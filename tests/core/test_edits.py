import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build, random_network, xor

from neurodraft.core import BadInput, Network, Node, Project, evaluate, history
from neurodraft.core.data.truth import truth_rows, truth_targets
from neurodraft.core.network import bias_forms, edits, layers, layout, starts
from neurodraft.core.network.rules import refusal

seeds = st.integers(0, 10**6)
ROWS = np.random.default_rng(0).uniform(-1, 1, (5, 3))


@given(seeds)
def test_the_reason_while_dragging_agrees_with_the_rules(seed):
    network = random_network(seed, hidden=3, outputs=3, output="softmax" if seed % 2 else None)
    for source, target in itertools.product(range(len(network.nodes)), repeat=2):
        if refusal(network.nodes, network.structure, source, target):
            with pytest.raises(BadInput):
                edits.connect(network, [source], [target])
        else:
            assert edits.connect(network, [source], [target]).weights[-1] == 1


def test_a_path_between_softmax_outputs_is_a_cycle():
    nodes = [Node("a", "output", "softmax"), Node("h", "hidden"), Node("b", "output", "softmax")]
    with pytest.raises(BadInput, match=r"cycle.*softmax"):
        build(nodes, [("a", "h", 1), ("h", "b", 1)])


@given(seeds)
def test_both_forms_of_bias_compute_the_same(seed):
    network = edits.give_biases(random_network(seed, products=False), range(14))
    as_nodes = bias_forms.to_node(network, range(14))
    as_numbers = bias_forms.to_number(as_nodes, range(len(as_nodes.nodes)))
    assert not as_nodes.structure.has_own_bias.any()
    assert not as_numbers.structure.is_bias_edge.any()
    for other in (as_nodes, as_numbers):
        assert evaluate(other, ROWS) == pytest.approx(evaluate(network, ROWS))


def test_a_bias_node_stays_a_factor_of_a_product():
    network = build(
        ["p", Node("b", "bias"), Node("y", "output", "linear", "product")], [("p", "y", 1), ("b", "y", 2)]
    )
    with pytest.raises(BadInput):
        bias_forms.to_number(network, range(3))


def test_a_lock_follows_its_bias():
    network = build([Node("y", "output", "step", bias=2.0, bias_locked=True)])
    as_node = bias_forms.to_node(network, [0])
    assert as_node.locked.tolist() == [True]
    assert bias_forms.to_number(as_node, [0]).nodes == network.nodes


def test_a_pasted_copy_has_its_own_names_and_computes_the_same():
    twice = edits.insert(xor(), xor())
    assert twice.names(range(5, 10)) == ["x3", "x4", "or1", "and1", "y1"]
    assert evaluate(twice, [[0, 0, 0, 1]]).tolist() == [[0, 1]]


def test_connect_all_adds_only_what_is_missing():
    network = edits.connect_all(xor(), [0, 1], [2, 3, 4])
    assert len(network.weights) == 8


def test_arrays_cannot_be_changed_in_place():
    with pytest.raises(ValueError, match="read-only"):
        edits.set_weights(xor(), [0], 2).weights[0] = 3


def test_nudges_add_up_as_on_paper():
    assert edits.nudged([0.2, -0.1], 0.1) == [0.3, 0]


def test_layers_and_their_count():
    network = layers.layered([6, 10, 2])
    assert layers.layered_parameters([6, 10, 2]) == sum(layers.parameter_counts(network)) == 92
    assert layers.describe(network) == "6-10-2  ·  80 weights + 12 biases"
    assert layers.pyramid_size(8, 2) == 4


@pytest.mark.parametrize(
    "sizes, fits", [([4999, 1], True), ([5000, 1], False), ([1000, 500], True), ([1000, 500, 1], False)]
)
def test_limits_on_nodes_and_edges(sizes, fits):
    if fits:
        assert len(layers.layered(sizes).nodes) == sum(sizes)
    else:
        with pytest.raises(BadInput, match="limit"):
            layers.layered(sizes)


@given(seeds, st.sampled_from([None, *starts.STARTS]))
def test_a_fresh_start_leaves_locks_and_bias_nodes(seed, start):
    old = random_network(seed)
    new, fixed = starts.randomize(old, seed, start), old.structure.bias_locked | old.structure.is_bias
    assert (new.weights == old.weights).tolist() == old.locked.tolist()
    assert new.biases[fixed].tolist() == old.biases[fixed].tolist()
    assert new.weights.tolist() == starts.randomize(old, seed, start).weights.tolist()


@given(seeds)
def test_tidy_runs_left_to_right_without_overlaps(seed):
    network = layout.tidy(random_network(seed, hidden=seed % 20))
    x = network.positions[:, 0]
    assert (x[network.sources] < x[network.targets]).all()
    for a, b in itertools.combinations(network.positions, 2):
        assert abs(a - b).max() >= 140 or np.hypot(*(a - b)) >= 160


def test_targets_stay_with_their_nodes():
    project = Project(xor()).with_targets([0, 0, 1, 0])  # x1 and not x2

    def fires(project):
        network = project.network
        rows = truth_rows(len(network.inputs))[truth_targets(network, project.data)[:, 0] == 1]
        return [dict(zip(network.names(network.inputs), row, strict=True)) for row in rows.tolist()]

    project = project.with_network(edits.rename(edits.reorder(project.network, 0, 1), 1, "a"))
    assert fires(project) == [{"x2": 0, "a": 1}]
    project = project.with_network(edits.add_node(project.network, "input", (0, 0)))
    assert fires(project) == [{"x2": 0, "a": 1, "x1": 0}, {"x2": 0, "a": 1, "x1": 1}]
    project = project.with_network(edits.remove(project.network, [0]))
    assert fires(project) == [{"a": 1, "x1": 0}, {"a": 1, "x1": 1}]


def test_history_is_bounded_by_steps_and_by_memory(monkeypatch):
    def steps_kept(network, edits_made):
        past = history.History(Project(network))
        for number in range(edits_made):
            past.push(Project(edits.set_weights(network, [0], number)), "edit")
        return sum(1 for _ in iter(lambda: past.undo_label and (past.undo() or True), None))

    assert steps_kept(xor(), 1_100) == 1_000
    monkeypatch.setattr(history, "MOST_BYTES", 100_000)
    assert steps_kept(layers.layered([100, 10]), 50) < 15


def test_an_empty_network_tidies():
    assert layout.tidy(Network()).nodes == ()
