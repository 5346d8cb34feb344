import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build, random_network

from neurodraft.core import BadInput, Node
from neurodraft.core.network import edits
from neurodraft.core.network.rules import refusal

seeds = st.integers(0, 10**6)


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
