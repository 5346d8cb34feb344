"""One label has one value and one lock, through every edit and in the file."""

import numpy as np
import pytest

from neurodraft.core import BadInput, Network, Node
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import edits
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
