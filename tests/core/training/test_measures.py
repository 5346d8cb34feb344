"""The measures, against their definitions worked row by row."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning import project_for
from networks import build

from neurodraft.core import Node, evaluate
from neurodraft.core.network import Scaling
from neurodraft.core.network.layers import layered
from neurodraft.core.training.measures import as_table, measure, measure_split
from neurodraft.core.training.scores import score


def measured(network, inputs, targets, loss="squared"):
    project = project_for(network, inputs, targets)
    return measure(project.network, project.samples(), loss)


@given(st.integers(0, 10**6))
def test_classes(seed):
    rng, network = np.random.default_rng(seed), layered([2, 3], output_activation="softmax", seed=seed)
    inputs, true = rng.normal(size=(12, 2)), [0, 1, 2, *rng.integers(3, size=9).tolist()]
    said = evaluate(network, inputs).argmax(axis=1).tolist()
    hits = [a for a, b in zip(true, said, strict=True) if a == b]
    found = measured(network, inputs, np.eye(3)[true])
    assert (found.accuracy, found.baseline) == (len(hits) / 12, max(map(true.count, range(3))) / 12)
    for place, name in enumerate(network.names(network.outputs)):
        assert found.recall[name] == hits.count(place) / true.count(place)
        assert found.precision[name] == (hits.count(place) / said.count(place) if place in said else None)


@pytest.mark.parametrize("size", [1, 1e200])
def test_numbers_are_in_the_users_units(size):
    network = build(["x", Node("y", "output", scaling=Scaling(0, 2 * size))], [("x", "y", 0.5)])
    found = measured(network, np.c_[1:5], size * np.c_[[1.5, 2.5, 2.5, 5.5]])
    expected = {"rows": 4, "loss": 0.75 / 4, "r2": 2 / 3, "rmse": math.sqrt(0.75) * size, "mae": 0.75 * size}
    assert found.as_json() == pytest.approx(expected)


def test_several_targets_keep_their_own_figures():
    outputs = [Node("p", "output"), Node("q", "output"), Node("on", "output", "step"), Node("bare", "output")]
    network = build(["x", *outputs], [("x", "p", 1), ("x", "q", 2), ("x", "on", 1)])
    targets = np.c_[[1, 2, 3], [3, 5, 7], [0, 1, 1], [np.nan] * 3]
    found = measured(network, np.c_[1:4], targets).as_json()
    assert {name: errors["mae"] for name, errors in found["outputs"].items()} == {"p": 0, "q": 1}
    assert (found["mae"], found["precision"], "accuracy" in found) == (0.5, {"0": None, "1": 2 / 3}, False)


def test_a_loss_that_does_not_fit_spoils_no_other_measure():
    found = measured(
        build(["x", Node("y", "output")], [("x", "y", 1)]), np.c_[0:2], np.c_[0:2], "cross_entropy"
    )
    assert (found.loss, found.accuracy) == (None, 1)


def test_the_parts_agree_with_the_curves_score():
    inputs = np.random.default_rng(0).normal(size=(50, 2))
    project = project_for(
        layered([2, 3, 1]), inputs, inputs[:, :1] > 0.5, test_share=0.2, validation_share=0.3
    )
    parts = measure_split(project.network, project.samples(), "cross_entropy")
    in_order = (parts[name] for name in ("training", "test", "validation"))
    figures = [figure for part in in_order for figure in (part.loss, part.accuracy)]
    assert figures == pytest.approx(score(project.network, project.samples(), "cross_entropy"))
    assert [line.split() for line in as_table(parts).splitlines()[:2]] == [
        ["training", "validation", "test"],
        ["rows", "28", "12", "10"],
    ]
