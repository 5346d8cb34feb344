import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import build

from neurodraft.core import BadInput, Node, Project, evaluate
from neurodraft.core.analysis.regions.separability import hull, separate
from neurodraft.core.analysis.regions.separating_line import apply_line, separate_output
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.network import Scaling


def proved(points, high):
    """The verdict, once its proof has been checked."""
    points, high = np.asarray(points, float), np.asarray(high, bool)
    answer = separate(points, high)
    if answer.separable:
        assert (np.sign(points @ answer.weights + answer.bias) == np.where(high, 1, -1)).all()
    else:
        assert answer.mix.min() >= 0
        for side in (high, ~high):
            assert answer.mix[side].sum() == pytest.approx(1)
            assert (abs(answer.mix[side] @ points[side] - answer.point) <= 1e-12 * abs(points).max(0)).all()
    return answer.separable


def test_104_functions_of_three_inputs_are_threshold_functions():
    assert sum(proved(truth_rows(3), table) for table in truth_rows(8)[1:-1]) == 104 - 2


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(0, 10), st.booleans())
def test_nearly_touching_and_badly_scaled(seed, width, digits, apart):
    rng = np.random.default_rng(seed)
    points, gap = rng.normal(size=(200, width)), 10.0**-digits
    # One class has a flat face, and a point of the other lies just outside or inside its middle.
    points[:width, 0] = 0
    points[width] = points[:width].mean(axis=0)
    high = points[:, 0] >= 0
    points[width, 0], high[width] = -gap if apart else gap, False
    turned = points @ np.linalg.qr(rng.normal(size=(width, width)))[0] + 3
    assert proved(turned * 10.0 ** rng.integers(-12, 12, width), high) == apart


@pytest.mark.parametrize(
    "points, high, expected",
    [
        ([[1, 2], [1, 2], [3, 4]], [0, 1, 1], False),
        ([[5], [5]], [0, 1], False),
        ([[0.1, 0.7], [0.2, 1.4], [0.3, 2.1]], [1, 0, 1], False),
        ([[1.7e9], [1.7e9 + 1], [0]], [0, 1, 0], True),
        ([[1e-9, 7], [2e-9, 7], [1e9, 7], [-1e9, 7]], [0, 1, 1, 0], True),
        ([[1e-9], [2e-9], [1e9], [-1e9]], [1, 0, 1, 0], False),
    ],
)
def test_awkward_points(points, high, expected):
    assert proved(points, high) == expected


def test_one_row_among_many_decides():
    points = np.random.default_rng(0).normal(size=(50_000, 5))
    high = points @ [1, -2, 3, 0.5, 0] > 0.3
    assert proved(points, high)
    points[777], high[777] = points[high].mean(axis=0), False
    assert not proved(points, high)


def test_xor_meets_where_its_diagonals_cross():
    answer = separate(truth_rows(2), [0, 1, 1, 0])
    assert answer.point == pytest.approx([0.5, 0.5])
    assert [part.tolist() for part in answer.hulls()] == [[[0, 0], [1, 1]], [[0, 1], [1, 0]]]
    assert len(hull(np.r_[truth_rows(2), [[0.5, 0.5]]])) == 4


@pytest.mark.parametrize("edges", [[], [("b", "y", 3)], [("b", "y", 3, True), ("p", "y", 9)]])
def test_the_line_can_be_applied(edges):
    nodes = [
        Node("p", "input", scaling=Scaling(4, 3)),
        "q",
        Node("b", "bias", value=-2),
        Node("y", "output", "step"),
    ]
    project = Project(build(nodes, edges)).with_targets([0, 0, 1, 0])
    answer = separate_output(project)
    assert (answer.weights.tolist(), answer.bias) == ([1, -1], -0.5)
    assert evaluate(apply_line(project.network, 3, answer), truth_rows(2))[:, 0].tolist() == [0, 0, 1, 0]
    with pytest.raises(BadInput, match="locked"):
        apply_line(build(nodes, [("q", "y", 5, True)]), 3, answer)


def test_command(cli):
    Path("xor.csv").write_text("p,q,y\n0,0,0\n0,1,1\n?,1,1\n1,0,1\n1,1,0\n")
    assert json.loads(cli("separable", "xor.csv", "--json").out)["mix"] == pytest.approx(
        [0.5, 0.5, 0, 0.5, 0.5]
    )
    assert "p = 0.5, q = 0.5" in cli("separable", "xor.csv").out
    Path("three.csv").write_text("size,colour,kind\n1,red,a\n2,blue,b\n3,red,c\n")
    assert "--class" in cli("separable", "three.csv", status=2).err
    assert "colour=blue" in cli("separable", "three.csv", "--class", "b").out
