"""A wrong argument to the Python API is refused at once, and never becomes a wrong network."""

from dataclasses import replace

import numpy as np
import pytest
from networks import xor

from neurodraft.core import BadInput, Network, Node, Project, load, save
from neurodraft.core.exercise import Exercise
from neurodraft.core.network import edits
from neurodraft.core.settings import Settings

ENDS = Node("x", "input"), Node("y", "output")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xor().with_parameters([1.0, 2.0]), r"shape \(6,\), not \(2,\)"),
        (lambda: xor().with_parameters(np.ones(7)), "shape"),
        (lambda: xor().with_parameters(np.ones((2, 3))), "shape"),
        (lambda: xor().with_parameters(biases=[1.0]), r"biases need the shape \(5,\)"),
        (lambda: xor().with_parameters(["a"] * 6), "must be numbers"),
        (lambda: xor().with_parameters(np.ones(6) * 1j), "must be numbers"),
        (lambda: xor().with_positions([[0, 0]]), "shape"),
        (lambda: xor().with_positions(np.full((5, 2), np.nan)), "within"),
        (lambda: xor().with_nodes(xor().nodes[:3]), "from 0 to 2"),
        (lambda: xor().index("an"), "Did you mean “and”"),
        (lambda: replace(xor(), weights=np.ones(2)), "shape"),
        (lambda: Network.of(ENDS, [0], [-1]), "from 0 to 1"),
        (lambda: Network.of(ENDS, [0.5], [1]), "whole numbers"),
        (lambda: Network.of(ENDS, [0], [1, 1]), "shape"),
        (lambda: Network.of(ENDS, [0], [1], [1, 2]), "shape"),
        (lambda: Network.of(ENDS, [0], [1], 1.0, ["no"]), "true or false"),
        (lambda: Network.of(["x"]), "must be a Node"),
        (lambda: Project(xor()).with_targets([0, 1, 1]), r"shape \(4, 1\)"),
        (lambda: Project(xor()).with_targets([0, 1, 1, np.inf]), "finite"),
    ],
)
def test_a_network_refuses(call, message):
    with pytest.raises(BadInput, match=message):
        call()


@pytest.mark.parametrize("make", [Network, Network.of])
@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"combine": "prod"}, "Did you mean “product”"),
        ({"kind": "outptu"}, "Did you mean “output”"),
        ({"activation": np.tanh}, "no activation"),
        ({"name": 3}, "name is text"),
        ({"bias": "1"}, "plain numbers"),
        ({"position": (1, 2, 3)}, "plain numbers"),
        ({"scaling": (0, 2)}, "plain numbers"),
        ({"category": 1}, "must be text"),
        ({"bias_locked": "no"}, "True or False"),
    ],
)
def test_a_node_is_refused(make, fields, message):
    with pytest.raises(BadInput, match=message):
        make((ENDS[1].but(**fields),))


def test_places_are_whole_numbers_or_a_mask():
    assert edits.set_weights(xor(), xor().weights < 0, 7).weights.tolist() == [1, 1, 1, 1, 1, 7]
    for places in ([0.5], ["or"]):
        with pytest.raises(BadInput, match="whole numbers"):
            edits.remove(xor(), places)


@pytest.mark.parametrize(
    "fields",
    [{"training": Settings(rate=-1)}, {"training": Settings(sum=1)}, {"notes": 3}, {"exercise": Exercise(3)}],
)
def test_what_could_not_be_opened_is_not_saved(fields, tmp_path):
    with pytest.raises(BadInput, match="Cannot write"):
        save(Project(xor(), **fields), tmp_path / "net.ndraft")
    assert not any(tmp_path.iterdir())


def test_numpys_numbers_and_text_are_saved_as_plain_ones(tmp_path):
    network = edits.rename(xor(), 0, np.str_("a"))
    save(Project(network, training=Settings(rate=np.float64(0.5))), tmp_path / "net.ndraft")
    project = load(tmp_path / "net.ndraft")
    assert (project.network.nodes[0].name, project.training.rate) == ("a", 0.5)
