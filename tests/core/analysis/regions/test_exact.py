import numpy as np
import pytest
from networks import build, random_network, xor

from neurodraft.core import Node, evaluate
from neurodraft.core.analysis.regions.exact import exact_regions
from neurodraft.core.analysis.regions.pieces import NotPiecewiseLinear
from neurodraft.core.geometry.plane import Box, Plane

PLANE = Plane(0, 1, Box(-2, 2, -2, 2), np.zeros(2))


def classes_of(values):
    return values.argmax(axis=0) if len(values) > 1 else (values[0] >= 0.5).astype(int)


def length(segments):
    return np.hypot(*(segments[:, 1] - segments[:, 0]).T).sum()


def test_xor_has_three_regions_between_two_lines():
    found = exact_regions(xor(), PLANE, xor().outputs, 0.5, classes_of)
    assert len(found.pieces) == 3 and found.is_flat
    assert length(found.boundary) == pytest.approx((3.5 + 2.5) * 2**0.5)


def test_a_boundary_along_part_of_a_jump():
    # On above y = 1 on the left and above y = −1 on the right, so x = 0 bounds it only between them.
    nodes = ["x", "y", Node("h", "hidden", "step"), Node("o", "output", "step", bias=-1)]
    network = build(nodes, [("x", "h", 1), ("h", "o", 2), ("y", "o", 1)])
    assert length(exact_regions(network, PLANE, network.outputs, 0.5, classes_of).boundary) == pytest.approx(
        6
    )


@pytest.mark.parametrize("seed", range(45))
def test_cells_and_boundary_agree_with_the_evaluator(seed):
    output, outputs = [("sigmoid", 1), ("softmax", 3), ("linear", 2)][seed % 3]
    network = random_network(seed, 3, 10, outputs, ["relu", "step", "leaky_relu"], output, products=False)
    plane = Plane(2, 0, Box(-4, 4, -4, 4), np.array([0, 0.3, 0]))
    found = exact_regions(network, plane, network.outputs, 0.5, classes_of)

    def truth(points):
        return classes_of(evaluate(network, [plane.row(*point) for point in points]).T)

    def side(start, end, points):
        (dx, dy), (x, y) = np.moveaxis(end - start, -1, 0), np.moveaxis(points - start, -1, 0)
        return dx * y - dy * x > 0

    points = np.random.default_rng(seed).uniform(-4, 4, (60, 2))
    assert [found.classes[found.cells.find(*point)] for point in points] == truth(points).tolist()
    a, b = found.boundary[:, 0], found.boundary[:, 1]
    across = (b - a)[:, ::-1] * (1, -1) / np.hypot(*(b - a).T)[:, None] * 1e-7
    assert (truth((a + b) / 2 + across) != truth((a + b) / 2 - across)).all()
    # A walk between two classes crosses the boundary.
    for p, q in points.reshape(-1, 2, 2):
        crossings = ((side(a, b, p) != side(a, b, q)) & (side(p, q, a) != side(p, q, b))).sum()
        assert crossings or len(set(truth([p, q]))) == 1


def test_an_output_that_is_on_in_several_bands_has_no_exact_regions():
    network = build(["x", "y", Node("o", "output", "sine")], [("x", "o", 5)])
    with pytest.raises(NotPiecewiseLinear):
        exact_regions(network, PLANE, network.outputs, 0.5, classes_of)
