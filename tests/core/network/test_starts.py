from hypothesis import given
from hypothesis import strategies as st
from networks import random_network

from neurodraft.core.network import starts

seeds = st.integers(0, 10**6)


@given(seeds, st.sampled_from([None, *starts.STARTS]))
def test_a_fresh_start_leaves_locks_and_bias_nodes(seed, start):
    old = random_network(seed)
    new, fixed = starts.randomize(old, seed, start), old.structure.bias_locked | old.structure.is_bias
    assert (new.weights == old.weights).tolist() == old.locked.tolist()
    assert new.biases[fixed].tolist() == old.biases[fixed].tolist()
    assert new.weights.tolist() == starts.randomize(old, seed, start).weights.tolist()
