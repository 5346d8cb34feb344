import numpy as np
import pytest
from networks import build, random_network

from neurodraft.core import Node, evaluate
from neurodraft.core.analysis.working.sums import sum_in_numbers
from neurodraft.core.answers import reading, right_rows
from neurodraft.core.geometry.plane import Box, Plane, sample


@pytest.mark.parametrize(
    "activation, loss, targets, threshold",
    [
        ("sigmoid", "hinge", [-1, 1], 0.5),
        ("sign", None, [0, 1], 0),
        ("linear", "hinge", [0, 1], 0),
        ("linear", None, [2, 4], 3),
        ("tanh", None, [0, 1], 0.5),
        ("tanh", None, [1, 1], 0),
        ("relu", None, [1, 1], 0.5),
    ],
)
def test_thresholds(activation, loss, targets, threshold):
    network = build([Node("y", "output", activation)])
    assert reading(network, np.array(targets, float)[:, None], loss).thresholds.tolist() == [threshold]


def test_landing_on_the_threshold_on_paper_is_on():
    network = build(["p", "q", Node("y", "output", bias=-0.8)], [("p", "y", 0.7), ("q", "y", 0.1)])
    inputs, targets = np.array([[1.0, 1], [1, 0]]), np.array([[1.0], [-1]])
    assert right_rows(network, inputs, targets, reading(network, targets)).all()


def test_the_largest_class_wins_even_below_a_half():
    network = build(
        [Node(name, "output", "softmax", bias=bias) for name, bias in zip("abc", (0, 0.1, 0), strict=True)]
    )
    targets = np.eye(3)
    assert right_rows(network, np.empty((3, 0)), targets, reading(network, targets)).tolist() == [
        False,
        True,
        False,
    ]


def test_numbers_have_no_right_rows():
    network, targets = build([Node("y", "output")]), np.array([[0.0], [1], [2]])
    assert right_rows(network, np.empty((3, 0)), targets, reading(network, targets)) is None


@pytest.mark.parametrize("seed", range(8))
def test_a_slice_holds_the_other_inputs_at_the_probe_and_up_is_up(seed):
    network, plane = random_network(seed, inputs=4), Plane(3, 1, Box(0, 2, 0, 4), np.array([0.3, 9, -0.2, 9]))
    rows = [[0.3, y, -0.2, x] for y in (3, 1) for x in (0.5, 1.5)]
    assert (
        pytest.approx(evaluate(network, rows))
        == sample(network, plane, 2, 2, network.outputs).reshape(2, 4).T
    )


@pytest.mark.parametrize(
    "combine, text", [("sum", "−2 × 3 + 1 × (−1) − 0.5"), ("product", "(−2 × 3) × (1 × (−1)) − 0.5")]
)
def test_a_sum_in_numbers(combine, text):
    network = build(["p", "q", Node("y", "output", "step", combine, -0.5)], [("p", "y", -2), ("q", "y", 1)])
    assert sum_in_numbers(network, 2, np.array([3.0, -1, 0])) == text


def test_the_largest_of_several_scores_wins_unless_they_predict_amounts():
    scores, values = [Node(name, "output") for name in "abc"], np.array([[3.0, 1, 2], [-2, -1, -4]])
    assert reading(build(scores)).on(values).tolist() == [[True, False, False], [False, True, False]]
    assert not reading(build(scores), values).groups
    assert not reading(build([node.but(column=node.name) for node in scores])).groups
