import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from networks import random_network

from neurodraft.core import Network
from neurodraft.core.network import layout

seeds = st.integers(0, 10**6)


@given(seeds)
def test_tidy_runs_left_to_right_without_overlaps(seed):
    network = layout.tidy(random_network(seed, hidden=seed % 20))
    x = network.positions[:, 0]
    assert (x[network.sources] < x[network.targets]).all()
    for a, b in itertools.combinations(network.positions, 2):
        assert abs(a - b).max() >= 140 or np.hypot(*(a - b)) >= 160


def test_an_empty_network_tidies():
    assert layout.tidy(Network()).nodes == ()
