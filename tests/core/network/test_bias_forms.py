import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build, random_network

from neurodraft.core import BadInput, Node, evaluate
from neurodraft.core.network import bias_forms, edits

seeds = st.integers(0, 10**6)


ROWS = np.random.default_rng(0).uniform(-1, 1, (5, 3))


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
