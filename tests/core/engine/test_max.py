"""Neurons that take the largest of their terms."""

import numpy as np
import pytest
from learning import project_for
from networks import build

from neurodraft.core import Node, evaluate
from neurodraft.core.analysis.regions.pieces import pieces
from neurodraft.core.analysis.working.sums import sum_in_numbers
from neurodraft.core.engine.compiled.trainer import CompiledTrainer
from neurodraft.core.engine.numpy_trainer import NumpyTrainer
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.training.targets import examples_of


def largest_of(weights, activation="linear", bias=0.5):
    names = [f"x{n}" for n in range(len(weights))]
    edges = [(name, "y", weight) for name, weight in zip(names, weights, strict=True)]
    return build([*names, Node("y", "output", activation, "max", bias)], edges)


@pytest.mark.parametrize("rows", [1, 300_000])
def test_the_bias_is_added_to_the_largest_term_even_when_that_is_negative(rows):
    assert set(evaluate(largest_of([2, -1, 3]), np.tile([-1, 4, -2], (rows, 1)))[:, 0]) == {-1.5}


def test_an_edge_from_a_bias_node_is_a_term_and_no_terms_leave_the_bias():
    nodes = ["x", Node("b", "bias"), *(Node(name, "output", combine="max", bias=1.0) for name in "yz")]
    network = build(nodes, [("x", "y", 1), ("b", "y", 2)])
    assert evaluate(network, [[0], [5]]).tolist() == [[3, 1], [6, 1]]


@pytest.mark.parametrize("rows", [1, 300_000])
def test_ties_are_judged_by_the_largest_term_alone(rows):
    network = largest_of([0.7, 1], "step", -0.07)
    assert evaluate(network, np.tile([0.1, -1], (rows, 1))).all()
    assert not evaluate(network, np.tile([0.099, -1e15], (rows, 1))).any()


@pytest.mark.parametrize("kind", [NumpyTrainer, CompiledTrainer])
def test_the_first_of_equal_terms_gets_the_gradient(kind):
    project = project_for(largest_of([1, 2, 3]), np.array([[1.0, 3, 2]]), np.array([[2.5]]))
    examples = examples_of(project.network, project.samples(), "half_squared")
    trainer = kind(project.network, examples, None, np.arange(1))
    assert trainer.loss_and_gradient(to_vector(project.network))[1].tolist() == [0, 12, 0, 4]


def test_the_working_writes_the_terms_inside_max():
    assert sum_in_numbers(largest_of([2, 1, 3]), 3, np.array([1, 4, 2])) == "max(2 × 1, 1 × 4, 3 × 2) + 0.5"


def test_the_exact_pieces_meet_where_two_terms_are_equal():
    found = pieces(largest_of([1, 2]), (-1, 1, -1, 1))
    assert sorted(found.formulas[:, 0].tolist()) == [[0, 2, 0.5], [1, 0, 0.5]]
