import random

import numpy as np
import pytest
from networks import build, reference_values

from neurodraft.core import BadInput, Node
from neurodraft.core.analysis.regions.line_edits import LineDrag, flipped, snapped
from neurodraft.core.geometry.lines import Slice, threshold_sum
from neurodraft.core.geometry.plane import Box, Plane
from neurodraft.core.network.node import Scaling

UNIT = Box(-0.5, 1.5, -0.5, 1.5)


def neuron(w1=1, w2=1, bias=-0.5, locks="", activation="linear"):
    node = Node("h", "output", activation, bias=bias, bias_locked="b" in locks)
    edges = [("x1", "h", w1, "1" in locks), ("x2", "h", w2, "2" in locks)]
    return build(["x1", "x2", node], [edge for edge in edges if edge[2] is not None])


def grip(network):
    return LineDrag(network, 2, Slice.through(network, network.inputs), UNIT)


def numbers(network):
    return [*network.weights.tolist(), network.nodes[2].bias]


def test_numbers_snap_when_close_and_stay_short_otherwise():
    assert numbers(grip(neuron()).moved((0.76, 0.76))) == [1, 1, -1.5]
    assert numbers(grip(neuron()).moved((0.76, 0.76), snap=False)) == [1, 1, -1.52]
    assert numbers(grip(neuron()).moved((0.6234, 0.6))) == [1, 1, -1.22]
    assert numbers(grip(neuron(bias=-1)).turned((0.5, 0.5), (0, 1), (0.51, 1.2))) == [1, 0, -0.5]
    assert snapped(1990.0, 40.0) == 2000 and snapped(0.000_312_3, 0.000_04) == 0.000_31


def test_a_half_turn_exchanges_the_sides():
    assert numbers(grip(neuron(bias=-1)).turned((0.5, 0.5), (0, 1), (1, 0))) == [-1, -1, 1]


def test_without_a_bias_the_line_turns_about_the_origin():
    held = grip(neuron(bias=None))
    assert numbers(held.moved((1, -0.5))) == [0.5, 1, None]
    assert numbers(held.turned((0.3, -0.3), (-0.3, 0.3), (0, 1))) == [1, 0, None]
    assert held.moved((0, 0)) is None
    assert held.limit == "“h” has no bias, so its line stays on the origin."


def test_locked_numbers_stay_and_the_free_ones_make_up_for_them():
    assert numbers(grip(neuron(locks="b")).moved((0.5, 0.5))) == [0.5, 0.5, -0.5]
    assert grip(neuron(locks="b")).moved((-0.3, -0.3)) is None
    assert numbers(grip(neuron(locks="1")).turned((0.5, 0), (0, 0.5), (-0.5, 0.5))) == [1, 2, -0.5]
    assert numbers(grip(neuron(locks="1b")).moved((0, 1))) == [1, 0.5, -0.5]
    assert not grip(neuron(locks="12")).turns and not grip(neuron(w2=None)).turns
    assert grip(neuron(locks="12b")).moved((1, 1)) is None
    for locks in ("1", "b"):
        with pytest.raises(BadInput, match="locked"):
            flipped(neuron(locks=locks), 2)


@pytest.mark.parametrize("seed", range(150))
def test_the_line_reaches_the_pointer_whatever_the_scaling_and_the_held_inputs(seed):
    rng = random.Random(seed)
    scalings = [Scaling(rng.uniform(-50, 50), 10 ** rng.uniform(-3, 3)) for _ in range(3)]
    nodes = [Node(f"x{i}", "input", scaling=scaling) for i, scaling in enumerate(scalings)]
    own = rng.choice([None, rng.uniform(-1, 1)])
    nodes += [Node("b", "bias", value=rng.choice([-2, 0.5])), Node("h", "output", bias=own)]
    edges = [(node.name, "h", rng.uniform(-2, 2), rng.random() < 0.25) for node in nodes[:4]]
    network = build(nodes, edges)
    (x, y, _), probe = rng.sample(range(3), 3), np.array([s.offset + s.scale for s in scalings])
    box = Box(*(scalings[axis].offset + k * scalings[axis].scale for axis in (x, y) for k in (-3, 3)))
    plane = Plane(x, y, box, probe)
    held = LineDrag(network, 4, Slice.of(network, plane), box)

    def total(net, point):
        return reference_values(net, plane.row(*point).tolist())[4]

    def distance(net, point):
        """As a share of the view."""
        steps = (box.x1 - box.x0, 0), (0, box.y1 - box.y0)
        return abs(total(net, point)) / np.hypot(*(total(net, point + s) - total(net, point) for s in steps))

    target = np.array([rng.uniform(*box[:2]), rng.uniform(*box[2:])])
    moved = held.moved(target, snap=False)
    assert moved or (own is None and network.locked[3])
    pivot, handle = (
        np.array([at, -total(network, (at, 0)) / (total(network, (at, 1)) - total(network, (at, 0)))])
        for at in box[:2]
    )
    pivot = (pivot + handle) / 2
    turned = held.turned(pivot, handle, target, snap=False)
    for result in filter(None, (moved, turned)):
        assert distance(result, target) < 0.02 * max(1, abs(pivot[1] - target[1]) / (box.y1 - box.y0))
        kept = network.locked | (network.sources == 3 - x - y)
        assert (result.weights[kept] == network.weights[kept]).all()
        assert result.structure is network.structure
    if not network.locked[:3].any() and not (own is None and network.locked[3]):
        assert total(flipped(network, 4, 0.5), target) == pytest.approx(1 - total(network, target))


@pytest.mark.parametrize(
    ("activation", "threshold", "level"),
    [("step", 0.5, 0), ("sigmoid", 0.5, 0), ("linear", 0.5, 0.5), ("tanh", 0.5, np.arctanh(0.5))],
)
def test_the_sum_at_a_threshold(activation, threshold, level):
    assert threshold_sum(neuron(activation=activation), 2, threshold) == pytest.approx(level, abs=1e-15)
    assert threshold_sum(neuron(activation="sine"), 2, threshold) is None
