import pytest

from neurodraft.core import BadInput
from neurodraft.core.network import layers


def test_layers_and_their_count():
    network = layers.layered([6, 10, 2])
    assert layers.layered_parameters([6, 10, 2]) == sum(layers.parameter_counts(network)) == 92
    assert layers.describe(network) == "6-10-2  ·  80 weights + 12 biases"
    assert layers.pyramid_size(8, 2) == 4


@pytest.mark.parametrize(
    "sizes, fits", [([19_999, 1], True), ([20_000, 1], False), ([1000, 1000], True), ([1000, 1000, 1], False)]
)
def test_limits_on_nodes_and_edges(sizes, fits):
    if fits:
        assert len(layers.layered(sizes).nodes) == sum(sizes)
    else:
        with pytest.raises(BadInput, match="limit"):
            layers.layered(sizes)
