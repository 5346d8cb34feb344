"""What the lessons' text says, computed."""

from itertools import pairwise, product

import numpy as np
import pytest
from lessons import end, stage, start
from pytest import approx

from neurodraft.core import Project, evaluate
from neurodraft.core.analysis.regions.separability import separate
from neurodraft.core.analysis.surface.descents import descend, race
from neurodraft.core.analysis.surface.surfaces import WeightSurface
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.network.layers import parameter_counts, pyramid_size
from neurodraft.core.teaching.lessons.goals import passes, typical_miss
from neurodraft.core.teaching.lessons.recipes import Attempt, prepare, press
from neurodraft.core.teaching.lessons.schema import LessonRecipe, Neuron
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.obstacles import obstacles
from neurodraft.core.training.run import Run
from neurodraft.core.training.scores import score

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
PLANE = np.random.default_rng(0).uniform(-1, 1, (200, 2))


def net(attempt):
    return attempt.project.network


def out(attempt, rows):
    return evaluate(net(attempt), rows)[:, 0]


def sums(attempt, rows):
    return trace(net(attempt), rows).sums[:, net(attempt).outputs]


def scored(attempt):
    return score(net(attempt), attempt.project.samples(), resolve(attempt.project).loss)


def right(attempt):
    samples = attempt.project.samples()
    return out(attempt, samples.inputs) == samples.targets[:, 0]


def curve(*place):
    run = Run(stage(*place).before_press().project)
    run.advance(run.end)
    return run.curves()


def epochs_to(loss, *place):
    curves = curve(*place)
    return curves.epochs[curves.loss < loss][0]


def asked(*place):
    return stage(*place).step.goal.answer


def says(place, *phrases):
    step = stage(*place).step
    return all(phrase in " ".join([step.text, step.task, step.after, *step.hints]) for phrase in phrases)


def is_flat(values):
    basis = np.column_stack([PLANE, np.ones(len(PLANE))])
    return np.allclose(basis @ np.linalg.lstsq(basis, values)[0], values)


def best_of_small_neurons(targets, biases):
    return max(
        ((CORNERS @ (first, second) + bias >= 0) == targets).sum()
        for first, second, bias in product(range(-3, 4), range(-3, 4), biases)
    )


def size(attempt):
    return sum(parameter_counts(net(attempt)))


def test_a_neuron():
    assert out(start(1, 1), CORNERS).tolist() == [0, 0, 0, 1]
    for weight, enough in ((1.49, False), (1.5, True)):
        attempt = prepare(LessonRecipe(outputs={"y": Neuron(sources={"x1": weight})}), start(1, 2))
        assert passes(stage(1, 2).judge(attempt)) == enough
    assert sums(start(1, 3), [start(1, 3).probe]) == asked(1, 3) == 2 * 3 - 0.5 * 4
    assert net(start(1, 4)).weights.tolist() == [2, 1]


def test_gates():
    tables = [out(end(2, step), CORNERS).tolist() for step in (2, 3, 4)]
    assert tables == [[0, 0, 0, 1], [0, 1, 1, 1], [0, 0, 1, 0]]
    assert out(end(2, 5), [[0], [1]]).tolist() == [1, 0]


def test_bias():
    assert best_of_small_neurons([0, 1, 1, 1], [0]) == 3
    assert (out(end(3, 2), PLANE) == out(end(3, 3), PLANE)).all()
    samples = start(3, 4).project.samples()
    assert samples.targets[:, 0] - out(start(3, 4), samples.inputs) == approx(32)


def test_the_perceptron():
    assert right(start(4, 1)).tolist() == [True, False, False, True]
    by_rule = net(press("step", 2, start(4, 1)))
    assert [*by_rule.weights, by_rule.biases[-1]] == [*net(end(4, 1)).weights, -2] == [1, 1, -2]

    states = [right(start(4, 2)), *(right(press("step", n, start(4, 2))) for n in range(1, 6))]
    assert any((before & ~after).any() for before, after in pairwise(states))
    assert says((4, 2), "five presses") and states[5].all()

    assert (net(press("train", 1, end(4, 3))).weights == net(end(4, 3)).weights).all()
    moons = start(4, 4).project.samples()
    assert not separate(moons.inputs, moons.targets[:, 0] > 0).separable
    assert np.ptp(curve(4, 4).accuracy[-8:]) > 0


def test_xor_with_one_neuron():
    assert best_of_small_neurons([0, 1, 1, 0], np.arange(-6, 6, 0.5)) == 3
    assert sums(start(5, 2), [[0, 1], [1, 0], [0.5, 0.5]])[:, 0].tolist() == [1, 3, asked(5, 2)]
    assert separate(CORNERS, [0, 1, 1, 0]).point == approx([0.5, 0.5])
    assert right(start(5, 4)).tolist() == [True, True, True, False] and sums(start(5, 4), [[1, 1]]) == 1.5


def test_hidden_space():
    spots = evaluate(net(start(6, 4)), CORNERS, net(start(6, 4)).structure.hidden)
    assert len(np.unique(spots, axis=0)) == asked(6, 4) and (spots[1] == spots[2]).all()
    found = evaluate(net(end(6, 5)), CORNERS, net(end(6, 5)).structure.hidden)
    assert separate(found, [0, 1, 1, 0]).separable


def test_activations():
    assert out(start(7, 1), [[0], [1], [-3]]).tolist() == [2, asked(7, 1) + 2, -3 * asked(7, 1) + 2]
    assert is_flat(sums(end(7, 2), PLANE)) and scored(end(7, 2)).accuracy < 0.65
    grid = np.linspace(-5, 5, 10_001)
    slopes = [np.gradient(ACTIVATIONS[name].value(grid, 0), grid).max() for name in ("sigmoid", "tanh")]
    assert slopes == approx([0.25, 1], abs=1e-4)
    assert scored(end(7, 4)).accuracy == 1 and obstacles(end(7, 4).project)[0].blocks
    sigmoid, tanh, relu, gelu = (epochs_to(0.3, 7, step) for step in (3, 5, 6, 7))
    assert sigmoid > tanh > max(relu, gelu) and gelu == approx(relu, rel=0.4)


def test_losses():
    samples = start(8, 2).project.samples()
    assert samples.targets[-1] - out(start(8, 2), samples.inputs)[-1] == 10
    assert np.polyfit(samples.inputs[:, 0], samples.targets[:, 0], 1)[0] == approx(1.16, abs=0.005)
    assert [net(end(8, step)).weights[0] for step in (2, 3, 4)] == approx([1.16, 0.5, 0.6], abs=0.02)
    assert says((8, 2), "1.16") and says((8, 3), "0.5") and says((8, 4), "0.6")
    assert out(press("train", 1, start(8, 5)), [[0], [1]]) == approx([1, 0], abs=0.001)

    assert net(press("train", 1, start(8, 6))).weights == approx(net(start(8, 6)).weights, abs=0.002)
    samples = start(8, 6).project.samples()
    wrong = [(out(a, samples.inputs) >= 0) != samples.targets[:, 0] for a in (start(8, 6), end(8, 6))]
    assert [(each[0], each[1:].sum()) for each in wrong] == [(True, 3), (True, 0)]


def test_one_update():
    network = net(start(9, 1))

    def loss(weights):
        return (evaluate(network.with_parameters(weights), [[2]])[0, 0] - 14) ** 2 / 2

    gradients = [(loss(network.weights + d) - loss(network.weights - d)) / 2e-6 for d in 1e-6 * np.eye(2)]
    assert [loss(network.weights), *gradients] == approx([asked(9, 1), asked(9, 3), asked(9, 2)])
    assert net(end(9, 4)).weights == approx([1.66, 4.06]) and says((9, 4), "1.66", "4.06")
    for step, digits in ((4, 2), (5, 1)):
        reached = end(9, step)
        assert says((9, step), f"{out(reached, [[2]])[0]:.2f}", f"{scored(reached).loss:.{digits}f}")


def test_the_race():
    assert all((net(start(10, step)).weights == net(start(10, 1)).weights).all() for step in range(2, 6))
    plain, momentum, adam, batches = (scored(end(10, step)).loss for step in range(1, 5))
    assert plain > 4 * momentum > 4 * adam and plain > 4 * batches
    *others, single = (epochs_to(0.5, 10, step) for step in range(2, 6))
    assert single < min(others) and others[1] < 20
    assert (np.diff(curve(10, 1).loss) < 0).all() and (np.diff(curve(10, 5).loss) > 0.01).any()


def test_softmax_and_regression():
    assert evaluate(net(end(11, 1)), PLANE).sum(axis=1) == approx(1) and is_flat(sums(end(11, 1), PLANE))
    assert evaluate(net(end(11, 2)), [end(11, 2).probe])[0] == approx(1 / 3, abs=0.05)
    assert out(end(11, 3), [[-0.5], [0.5]]) == approx([0, 1], abs=0.1)
    assert out(end(11, 4), [[-0.5], [0.5]]) == approx([-1, 1], abs=0.05)


def test_counting_and_the_pyramid_rule():
    assert parameter_counts(net(start(12, 1))) == (35, 8) and asked(12, 1) == 43
    assert (pyramid_size(16, 4), pyramid_size(2, 1)) == (8, 1)
    assert scored(press("solve", 1, start(12, 2))).accuracy < 0.8


@pytest.mark.parametrize(("folds", "bends"), [(3, 7), (10, 1023)])
def test_folds_multiply_the_bends(folds, bends):
    hidden, sources = {}, {"x": 1.0}
    for fold in range(folds):
        hidden |= {f"a{fold}": Neuron("relu", sources, 0), f"b{fold}": Neuron("relu", sources, -0.5)}
        sources = {f"a{fold}": 2.0, f"b{fold}": -4.0}
    recipe = LessonRecipe(inputs=["x"], hidden=hidden, outputs={"y": Neuron("linear", sources)})
    grid = np.linspace(0, 1, 4097)[:, None]
    heights = out(prepare(recipe, Attempt(Project())), grid)
    assert np.count_nonzero(np.diff(heights, 2)) == bends and says((12, 4), f"{bends:,}")
    assert folds != 3 or (heights == out(end(12, 4), grid)).all()


def test_overfitting():
    big, small, samples = end(12, 5), end(12, 6), end(12, 5).project.samples()
    assert (size(big), size(small), samples.test.sum(), len(samples)) == (61, 7, 15, 30)
    assert (small.project.samples().test == samples.test).all()
    assert typical_miss(net(big), samples) < 0.01 < typical_miss(net(small), samples)
    assert typical_miss(net(big), samples, test=True) > 2 * typical_miss(net(small), samples, test=True)


def test_bumps():
    assert out(end(12, 9), [[1], [3], [6], [9]]) == approx([0, 1, 0, 0], abs=0.01)
    assert out(end(12, 10), [[1], [3], [6], [9]]) == approx([0, 1, 2, 0], abs=0.01)


def test_storage():
    assert start(13, 1).project.data.image_size == (32, 32)
    assert [size(start(13, step)) for step in range(1, 5)] == [17, 105, 501, 105]
    misses = [typical_miss(net(end(13, step)), end(13, step).project.samples()) for step in (1, 2, 3)]
    assert misses[0] > misses[1] and misses[2] / misses[1] == approx(0.5, abs=0.15)
    assert scored(press("solve", 1, end(13, 4))).loss < scored(end(13, 4)).loss / 2


def test_the_chains_valley_is_where_the_product_is_seven_and_a_dead_relu_is_level():
    project = start(9, 6).project
    surface = WeightSurface(project, [0, 1])
    assert surface.measure([(1, 7), (2, 3.5), (3.5, 2)])[0] == approx(0)
    assert (descend(project, surface, (-1, 3)).points == (-1, 3)).all()


def test_momentum_wins_the_race_down_the_valley_where_plain_descent_zigzags():
    project = start(10, 7).project
    surface = WeightSurface(project, [0, 2])
    sgd, momentum, *others = race(project, surface, surface.point_of(project.network))
    assert (np.diff(np.sign(np.diff(sgd.points[:10, 0]))) != 0).all()
    assert momentum.losses[-1] == min(each.losses[-1] for each in (sgd, momentum, *others))
    assert momentum.losses[-1] < 0.0001 < sgd.losses[-1]
