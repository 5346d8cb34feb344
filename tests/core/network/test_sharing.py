"""One label has one value and one lock, through every edit and in the file."""

import numpy as np
import pytest

from neurodraft.core import BadInput, Network, Node, evaluate
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import Labels, bias_forms, edits, layer_edits, sharing
from neurodraft.core.network.layers import layered, parameter_counts
from neurodraft.core.network.starts import randomize
from neurodraft.core.project import Project


def chain(weights=(0.5, 0.5, 0.5, -1, -1), locked=False, biases=(0.1, 0.1, 0.1)):
    nodes = [Node(f"x{t}", "input") for t in range(3)]
    nodes += [Node(f"h{t}", "output", "tanh", bias=biases[t], bias_shared="b") for t in range(3)]
    return Network.of(nodes, [0, 1, 2, 3, 4], [3, 4, 5, 4, 5], weights, locked, shared="wwwuu")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"weights": [1, 1, 1, 2, 3]}, "weight .u. has two values, 2.0 and 3.0"),
        ({"biases": [1, 1, 2]}, "bias .b. has two values"),
        ({"locked": [False, True, False, False, False]}, "weight .w. is locked on only some"),
    ],
)
def test_a_label_that_disagrees_with_itself_is_refused(arguments, words):
    with pytest.raises(BadInput, match=words):
        chain(**arguments)


def test_changing_one_changes_all():
    assert edits.set_weights(chain(), [4], 7).weights.tolist() == [0.5, 0.5, 0.5, 7, 7]
    assert edits.lock_edges(chain(), [1], True).locked.tolist() == [True, True, True, False, False]
    assert edits.set_biases(chain(), [4], 2).biases[3:].tolist() == [2, 2, 2]
    changed = edits.change_nodes(chain(), [5], bias=3.0, bias_locked=True)
    assert {(node.bias, node.bias_locked) for node in changed.nodes[3:]} == {(3, True)}
    assert len(np.unique(randomize(chain(), 1, "uniform").entry_values())) == 4


def test_labels_survive_edits():
    network = edits.remove(edits.swap(edits.connect(chain(), [0], [5]), 0, 4), edges=[0])
    assert network.shared.texts().tolist() == ["w", "w", "u", "u", None]
    bare = edits.change_nodes(chain(), [3], bias=None)
    assert [node.bias_shared for node in bare.nodes[3:]] == [None, "b", "b"]


def test_a_copy_shares_within_itself_unless_it_is_linked():
    network = edits.set_weights(chain(), [0], 9)
    free, linked = (edits.insert(network, chain(biases=[4] * 3), linked=each) for each in (False, True))
    assert free.shared.texts()[5:].tolist() == ["w1", "w1", "w1", "u1", "u1"]
    assert (free.weights[5], free.biases[-1]) == (0.5, 4)
    assert (linked.weights[5], linked.biases[-1]) == (9, 0.1)


def test_labels_are_saved():
    again = loads(dumps(Project(chain())).decode()).network
    assert again.structure.owners.tolist() == [0, 0, 0, 3, 3, 5, 6, 7, 8, 8, 8]
    assert again.shared.names == ("w", "u")


def test_sharing_joins_whole_groups_and_parting_keeps_the_numbers():
    network = edits.connect(chain(), [0], [5], 8)
    joined = sharing.share_weights(network, [5, 4])
    assert joined.weights.tolist() == [0.5, 0.5, 0.5, -1, -1, -1] and parameter_counts(joined) == (2, 1)
    assert sharing.share_weights(network, [1, 3]).shared.texts().tolist() == [*"wwwww", None]
    parted = sharing.unshare(joined, [3], [3])
    assert parameter_counts(parted) == (3, 2) and (parted.entry_values() == joined.entry_values()).all()
    assert parameter_counts(sharing.share_biases(parted, [3, 5])) == (3, 1)
    with pytest.raises(BadInput, match="two or more"):
        sharing.share_weights(network, [0])


def test_a_fresh_shared_weight_suits_its_fullest_neuron():
    dense = layered([300, 2], output_activation="relu")
    first = dense.targets == dense.outputs[0]
    network = sharing.label_edges(dense, range(600), Labels([f"k{n}" for n in range(300)], dense.sources))
    network = edits.remove(network, edges=first & (dense.sources > 1))
    assert abs(randomize(network, 0).weights).max() == pytest.approx((6 / 300) ** 0.5, rel=0.05)


def test_a_shared_bias_stays_shared_in_either_form():
    rows, as_node = [[1, 2, 3]], bias_forms.to_node(chain(), [4])
    assert parameter_counts(as_node) == (2, 1) and not as_node.structure.has_own_bias.any()
    back = bias_forms.to_number(as_node, [3])
    assert parameter_counts(back) == (2, 1) and len(back.nodes) == 6
    assert evaluate(back, rows) == pytest.approx(evaluate(chain(), rows))
    assert evaluate(as_node, rows) == pytest.approx(evaluate(chain(), rows))
    with pytest.raises(BadInput, match="Stop sharing"):
        bias_forms.to_number(edits.give_biases(as_node, [5]), [3])


def test_duplicated_neurons_share_as_their_originals_do():
    assert parameter_counts(layer_edits.duplicate(chain(), [3, 4, 5])) == (4, 2)
