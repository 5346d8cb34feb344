"""Scaling follows the training rows when the split changes."""

import numpy as np
import pytest

from neurodraft.core import evaluate
from neurodraft.core.building import (
    project_for_data,
    with_edited_data,
    with_refitted_scaling,
    with_test_share,
)
from neurodraft.core.data.edits import add_points, erase_points
from neurodraft.core.data.generators import generate
from neurodraft.core.network import edits

CHANGES = {
    "another share": (49, 0.2, lambda p: with_refitted_scaling(with_test_share(p, 0.5))),
    "a deleted row": (80, 0.2, lambda p: with_edited_data(p, erase_points(p.data, [0]))),
    "the fiftieth row": (
        49,
        None,
        lambda p: with_edited_data(p, add_points(p.data, {"x1": 0, "x2": 1, "y": 2})),
    ),
}


@pytest.mark.parametrize("hidden", [[], [5]])
@pytest.mark.parametrize("name", CHANGES)
def test_scaling_sees_only_the_training_rows_and_the_outputs_stay(name, hidden):
    count, share, change = CHANGES[name]
    before = project_for_data(generate("hill", count=count), hidden, test_share=share)
    after = change(before)
    network, samples = after.network, after.samples()
    rows, scaled = np.c_[samples.inputs, samples.targets][~samples.test], [*network.inputs, *network.outputs]
    assert samples.test.any()
    assert network.structure.offsets[scaled] == pytest.approx(rows.mean(axis=0))
    assert network.structure.scales[scaled] == pytest.approx(rows.std(axis=0))
    assert evaluate(network, samples.inputs) == pytest.approx(evaluate(before.network, samples.inputs))


def test_a_locked_weight_and_the_scaling_behind_it_stay():
    project = project_for_data(generate("hill"), [3], test_share=0.2)
    before = edits.lock_edges(project.network, [0], True)
    after = with_refitted_scaling(with_test_share(project.with_network(before), 0.5)).network
    assert after.weights[0] == before.weights[0]
    assert evaluate(after, [[0.3, 0.1]]) == pytest.approx(evaluate(before, [[0.3, 0.1]]))
