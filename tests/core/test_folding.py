from itertools import combinations

import numpy as np
import pytest
from networks import random_network, xor

from neurodraft.core import BadInput, Project
from neurodraft.core.formats.tikz import tikz
from neurodraft.core.geometry.box_values import weight_edges
from neurodraft.core.geometry.folding import can_fold, fold_layers, opens_folded
from neurodraft.core.network import edits
from neurodraft.core.network.layers import describe, layered
from neurodraft.core.network.pictures import PictureShape


def digits(side=8, hidden=24):
    return layered([PictureShape(1, side, side), hidden, 10], "relu", "softmax")


def edges_in(band):
    return int(
        np.prod([int(part.replace(",", "")) for part in band.label.removesuffix(" edges").split(" × ")])
    )


def test_only_large_networks_open_folded():
    assert not any(map(opens_folded, [xor(), layered([2, *[8] * 6, 1]), layered([4, 16, 3])]))
    assert all(map(opens_folded, [digits(), layered([5, 50, 50, 50, 5]), layered([30, 16, 1])]))


def test_a_picture_network_folds_into_a_picture_weights_and_bars():
    drawing = fold_layers(digits(), range(3))
    assert [box.kind for box in drawing.boxes] == ["picture", "weights", "bars"]
    assert [band.label for band in drawing.bands] == ["64 × 24", "24 × 10"]
    assert describe(digits()).startswith("8×8-24-10 ")


@pytest.mark.parametrize("seed", range(30))
def test_every_edge_is_drawn_once_and_every_cell_lies_in_its_box(seed):
    network, rng = random_network(seed, inputs=3, hidden=12), np.random.default_rng(seed)
    assert can_fold(network)
    layers = len(network.structure.layers)
    drawing = fold_layers(network, rng.choice(layers, rng.integers(1, layers + 1), False).tolist())
    ends = drawing.box_of[network.sources], drawing.box_of[network.targets]
    inside = ((ends[0] == ends[1]) & (ends[0] >= 0)).sum()
    assert len(drawing.lines[0]) + sum(map(edges_in, drawing.bands)) + inside == len(network.weights)
    for box in drawing.boxes:
        offsets = drawing.positions[box.nodes] - box.rect[:2]
        assert ((offsets > 0) & (offsets < box.rect[2:])).all()
    assert all(a.rect[0] + a.rect[2] < b.rect[0] for a, b in combinations(drawing.boxes, 2))


def test_a_weight_picture_has_each_edge_at_its_pixel():
    network = edits.remove(digits(3, 2), edges=[4])
    edges, picture = weight_edges(network.structure), network.structure.input_picture
    assert np.argwhere(edges < 0).tolist() == [[0, 0, 1, 1]]
    assert (network.sources[edges[1]] == picture).all()
    assert (network.targets[edges[1]] == network.structure.hidden[1]).all()


def test_tikz_folds_a_large_network():
    text = tikz(Project(digits(28, 64))).decode()
    assert len(text) < 20_000
    assert r"(W_{1}\,\mathbf{x} + \mathbf{b}_{1}), \quad W_{1} \text{ is } 64 \times 784" in text
    with pytest.raises(BadInput, match="Fold its layers"):
        tikz(Project(digits(28, 64)), folded=False)
