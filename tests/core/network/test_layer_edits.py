import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build, random_network, xor

from neurodraft.core import BadInput, Network, Node, evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network import bias_forms, edits, layer_edits, layout
from neurodraft.core.network.layers import layered

seeds = st.integers(0, 10**6)
ROWS = np.random.default_rng(0).uniform(-1, 1, (5, 2))


def shape(network):
    return [len(layer) for layer in network.structure.layers]


def weights(network):
    ends = zip(network.names(network.sources), network.names(network.targets), strict=True)
    return dict(zip(ends, network.weights.tolist(), strict=True))


def is_fully_connected(network):
    sizes = shape(network)
    structure = network.structure
    steps = structure.layer_numbers[network.targets] - structure.layer_numbers[network.sources]
    layered = structure.is_sum.all() and (structure.is_bias_edge | (steps == 1)).all()
    return layered and len(network.weights) == np.dot(sizes[:-1], sizes[1:])


def test_a_new_neuron_is_like_its_layer_and_minus_takes_it_back():
    old = layered([2, 4, 2, 1], "relu", seed=1)
    new = layer_edits.add_neuron(old, 1, 0)
    assert shape(new) == [2, 5, 2, 1] and is_fully_connected(new)
    assert (new.nodes[-1].activation, new.nodes[-1].bias) == ("relu", 0)
    added = new.weights[len(old.weights) :]
    assert (added != 0).all() and abs(added[-2:]).max() < 0.3
    assert new.positions.tolist() == layout.tidy(new).positions.tolist()
    back = layer_edits.remove_neuron(new, 1, 0)
    assert back.nodes == old.nodes and weights(back) == weights(old)


def test_a_layer_with_a_bias_node_gives_it_to_its_new_neuron():
    old = bias_forms.to_node(xor(), range(5))
    new = layer_edits.add_neuron(old, 1, 0)
    assert set(weights(new)) - set(weights(old)) == {("x1", "h1"), ("x2", "h1"), ("b1", "h1"), ("h1", "y")}
    assert new.nodes[-1].bias is None
    assert new.positions[:-1].tolist() == old.positions.tolist()


def test_removing_the_last_neuron_joins_the_neighbours_and_drops_its_bias_node():
    network = bias_forms.to_node(xor(), range(5))
    for _ in range(2):
        network = layer_edits.remove_neuron(network, 1, 0)
    assert set(weights(network)) == {("x1", "y"), ("x2", "y"), ("b2", "y")}
    assert len(network.nodes) == 4


@pytest.mark.parametrize(
    ("after", "sizes"), [(0, [2, 3, 3, 5, 1]), (1, [2, 3, 3, 5, 1]), (2, [2, 3, 5, 5, 1])]
)
def test_a_new_layer_is_like_its_neighbour(after, sizes):
    new = layer_edits.insert_layer(layered([2, 3, 5, 1], "relu"), after, 0)
    assert shape(new) == sizes and is_fully_connected(new)
    assert {new.nodes[index].activation for index in new.structure.hidden} == {"relu"}


def test_the_first_layer_is_tanh_and_leaves_an_unused_input_alone():
    old = build(["a", "unused", Node("y", "output", "sigmoid")], [("a", "y", 1)])
    new = layer_edits.insert_layer(old, 0, 0)
    assert shape(new) == [2, 4, 1] and new.nodes[-1].activation == "tanh"
    assert "unused" not in new.names(new.sources)


def test_a_layer_needs_two_neighbours():
    with pytest.raises(BadInput, match="Add an input and an output"):
        layer_edits.insert_layer(build(["x"]), 0, 0)


@given(seeds, st.sampled_from([layer_edits.add_neuron, layer_edits.remove_neuron, layer_edits.insert_layer]))
def test_any_drawn_network_can_be_edited_and_keeps_its_other_weights(seed, edit):
    old = random_network(seed, output="softmax" if seed % 2 else None)
    first = edit is not layer_edits.insert_layer
    layer = first + seed // 2 % (len(shape(old)) - 1 - first)
    new = edit(old, layer, seed)
    before, after = weights(old), weights(new)
    assert all(after[ends] == weight for ends, weight in before.items() if ends in after)
    if edit is layer_edits.add_neuron:
        assert before.keys() < after.keys() and len(new.nodes) - 1 in new.structure.layers[layer]
    elif edit is layer_edits.remove_neuron:
        assert len(new.structure.hidden) == len(old.structure.hidden) - 1
    else:
        assert len(shape(new)) > len(shape(old))


def test_a_tidy_drawing_with_other_gaps_between_its_columns_stays_tidy():
    old = layered([2, 4, 1])
    new = layer_edits.add_neuron(old.with_positions(old.positions * (0.5, 1)), 1, 0)
    assert new.positions.tolist() == layout.tidy(new).positions.tolist()


def test_a_hand_made_drawing_makes_room_for_a_layer():
    old = edits.move(layered([2, 2, 1]), [0], [(-40, -300)])
    new = layer_edits.insert_layer(old, 1, 0)
    assert new.positions[:4].tolist() == old.positions[:4].tolist()
    x = new.positions[:, 0]
    assert (x[new.targets] - x[new.sources]).min() >= 300


@pytest.mark.parametrize("shortcuts", [False, True])
def test_extending_adds_layers_before_the_outputs(shortcuts):
    old = layered([2, 3, 1])
    new = layer_edits.extend(old, [9, 5, 4, 9], ("relu", "linear"), 0, shortcuts=shortcuts)
    assert shape(new) == [2, 3, 5, 4, 1]
    assert len(new.structure.incoming(new.index("y"))) == (3 + 5 + 4 if shortcuts else 4)
    assert (weights(old).items() <= weights(new).items()) == shortcuts


@pytest.mark.parametrize("old", [Network(), build(["a", "b"]), build([Node("y", "output", "sigmoid")])])
@pytest.mark.parametrize("sizes", [[2, 1], [2, 3, 4, 1]])
def test_extending_adds_the_ends_that_are_missing(old, sizes):
    new = layer_edits.extend(old, sizes, ("tanh", "sigmoid"), 0)
    assert shape(new) == sizes and is_fully_connected(new)


def test_a_duplicate_has_the_same_edges():
    old = layered([2, 2, 1], "tanh", "linear")
    new = layer_edits.duplicate(old, [old.index("h1")])
    doubled = edits.set_weights(old, [4], 2 * weights(old)["h1", "y"])
    assert evaluate(new, ROWS) == pytest.approx(evaluate(doubled, ROWS))


@pytest.mark.parametrize(("name", "options"), [("moons", {}), ("hill", {}), ("blobs", {"classes": 3})])
def test_outputs_become_hidden_and_back_with_their_scaling_and_classes(name, options):
    project = project_for_data(generate(name, 40, **options), [2])
    output = project.network.outputs
    hidden = project.with_network(layer_edits.change_kind(project.network, output, "hidden"))
    assert shape(hidden.network) == [2, 2, len(output), 0]
    back = hidden.with_network(layer_edits.change_kind(hidden.network, output, "output"))
    assert back.network.nodes == project.network.nodes
    assert back.samples().targets.tolist() == project.samples().targets.tolist()
    assert evaluate(back.network, ROWS).tolist() == evaluate(project.network, ROWS).tolist()


def test_a_copy_of_a_former_output_does_not_take_its_column_a_second_time():
    network = project_for_data(generate("hill", 40), [2]).network
    hidden = layer_edits.duplicate(
        layer_edits.change_kind(network, network.outputs, "hidden"), network.outputs
    )
    both = layer_edits.change_kind(hidden, [4, 5], "output")
    assert [node.column for node in both.nodes_at(both.outputs)] == ["y", None]


@pytest.mark.parametrize(
    ("network", "kind", "activation", "bias"),
    [
        (Network(), "hidden", "step", None),
        (bias_forms.to_node(xor(), range(5)), "hidden", "step", None),
        (xor(), "hidden", "step", 0),
        (layered([2, 3, 1], "tanh", biases=False), "hidden", "tanh", 0),
        (layered([2, 3, 1], "tanh"), "output", "sigmoid", 0),
        (layered([2, 3], output_activation="softmax"), "hidden", "tanh", 0),
        (layered([2, 3, 1]), "input", "linear", None),
    ],
)
def test_a_new_node_matches_the_network(network, kind, activation, bias):
    node = layer_edits.add_matching_node(network, kind, (0, 0)).nodes[-1]
    assert (node.activation, node.bias) == (activation, bias)
