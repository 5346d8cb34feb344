import numpy as np
import pytest
from learning import project_for
from networks import SMOOTH, build, random_network, reference_values, with_sharing
from valley import XS, YS, valley

from neurodraft.core import BadInput, Node, Project
from neurodraft.core.analysis.surface import entries as choosing
from neurodraft.core.analysis.surface.descents import descend, race
from neurodraft.core.analysis.surface.surfaces import LossGrid, RunSurface, WeightSurface
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.parameters import to_vector, with_vector
from neurodraft.core.geometry.plane import Box
from neurodraft.core.training.run import Run
from neurodraft.core.training.scores import score


def line_gradient(point):
    misses = point[0] * XS + point[1] - YS
    return np.array([np.mean(misses * XS), np.mean(misses)])


def line_surface(project):
    network = project.network
    return WeightSurface(
        project, [choosing.weight_entry(network, "x", "y"), choosing.bias_entry(network, "y")]
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_entries_of_any_network_give_the_loss_and_slopes_of_a_plain_evaluator(seed):
    rng, network = np.random.default_rng(seed), random_network(seed, activations=SMOOTH)
    network = with_sharing(network, seed) if seed > 2 else network
    rows, targets = rng.normal(size=(5, 3)), rng.normal(size=(5, 2))
    project = project_for(network, rows, targets).with_settings(loss="squared")
    entries = rng.choice(choosing.all_entries(network), 1 + seed % 2, replace=False).tolist()

    def reference(point):
        numbers = np.append(network.weights, network.biases)
        numbers[entries] = point
        moved = network.with_parameters(numbers[: len(network.weights)], numbers[len(network.weights) :])
        values = np.array([reference_values(moved, row) for row in rows])[:, network.outputs]
        return ((values - targets) ** 2).sum() / 5

    points = rng.uniform(-1, 1, (3, len(entries)))
    losses, slopes = WeightSurface(project, entries).measure(points)
    assert losses == pytest.approx([reference(point) for point in points], rel=1e-10)
    steps = 1e-6 * np.eye(len(entries))
    differences = [[(reference(p + h) - reference(p - h)) / 2e-6 for h in steps] for p in points]
    assert slopes == pytest.approx(np.array(differences), rel=1e-5, abs=1e-7)


def test_a_grid_runs_from_the_top_left_and_a_curve_from_the_left():
    losses = WeightSurface(valley(), [2, 0]).grid(Box(0, 4, -2, 2), 4).losses
    wanted = [
        [np.mean((w * XS + b - YS) ** 2) / 2 for b in (0.5, 1.5, 2.5, 3.5)] for w in (1.5, 0.5, -0.5, -1.5)
    ]
    assert losses == pytest.approx(np.array(wanted))
    curve = WeightSurface(valley(), [0]).grid(Box(0, 4, 0, 1), 1).losses
    assert curve[0] == pytest.approx([np.mean((w * XS - 2 - YS) ** 2) / 2 for w in (0.5, 1.5, 2.5, 3.5)])


def test_test_rows_are_left_out_and_many_rows_are_sampled():
    project = project_for_data(generate("circle", 100), [3], test_share=0.3)
    surface = WeightSurface(project, [0, 1])
    wanted = score(project.network, project.samples(), "cross_entropy").loss
    assert surface.measure(surface.point_of(project.network))[0] == pytest.approx([wanted])
    large = WeightSurface(project_for_data(generate("circle", 5000), [3], test_share=0.2), [0])
    assert (len(large.samples), large.training_rows) == (2000, 4000)


def test_only_other_weights_make_a_new_surface():
    project = valley()
    surface = WeightSurface(project, [0])
    assert surface.through(choosing.with_entries(project.network, [0], 9)) is surface
    moved = surface.through(choosing.with_entries(project.network, [2], 9))
    assert moved.measure([1.0])[0] == pytest.approx([np.mean((XS + 9 - YS) ** 2) / 2])


def test_the_racers_take_the_steps_of_the_textbook_formulas():
    project = valley().with_settings(rate=0.05, momentum=0.8, l2=0.3)
    descents = race(project, line_surface(project), (3, -2), ("sgd", "momentum", "adam"), 20)
    plain, heavy, adam = ([np.array([3.0, -2.0])] for _ in range(3))
    speed = m = v = 0
    for n in range(1, 21):
        plain.append(plain[-1] - 0.05 * line_gradient(plain[-1]))
        speed = 0.8 * speed + line_gradient(heavy[-1])
        heavy.append(heavy[-1] - 0.05 * speed)
        g = line_gradient(adam[-1])
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        adam.append(adam[-1] - 0.05 * m / (1 - 0.9**n) / (np.sqrt(v / (1 - 0.999**n)) + 1e-8))
    for descent, wanted in zip(descents, (plain, heavy, adam), strict=True):
        assert descent.points == pytest.approx(np.array(wanted))
        assert descent.losses == pytest.approx([np.mean((w * XS + b - YS) ** 2) / 2 for w, b in wanted])
    assert [each.title for each in descents] == ["SGD", "Momentum 0.8", "Adam"]


def test_a_descent_is_plain_by_default_and_frees_only_its_own_weights():
    project = project_for_data(generate("circle", 100), [3], test_share=0.3)
    surface = WeightSurface(project, [7, 2])
    descent = descend(project, surface, (1, -1), 2)
    assert (descent.settings.optimizer, descent.settings.batch, descent.settings.l2) == ("sgd", 70, 0)
    slopes = surface.measure(descent.points[:-1])[1]
    assert np.diff(descent.points, axis=0) == pytest.approx(-descent.settings.rate * slopes)


@pytest.mark.parametrize("steps", [30, 1000])
def test_too_high_a_rate_is_reported_and_spoils_no_other_racer(steps):
    project = valley().with_settings(rate=0.5)
    sgd, adam = race(project, line_surface(project), (0, 0), ("sgd", "adam"), steps)
    assert sgd.diverged and np.isfinite(sgd.points).all()
    assert not adam.diverged and len(adam.points) == steps + 1


def test_a_runs_plane_is_that_of_its_principal_components():
    run = Run(project_for_data(generate("circle", 60), [3]).with_settings(epochs=40))
    run.advance(run.end)
    networks = [run.network_of(run.checkpoint_at(epoch)) for epoch in run.checkpoints()]
    surface, vectors = RunSurface(run.project, networks), np.array([to_vector(each) for each in networks])
    _, sizes, axes = np.linalg.svd(vectors - vectors.mean(axis=0))
    axes = axes[:2] * -np.sign(axes[:2] @ (vectors[0] - vectors[-1]))[:, None]
    assert surface.path == pytest.approx((vectors - vectors[-1]) @ axes.T, abs=1e-8)
    assert surface.shares == pytest.approx(sizes[:2] ** 2 / (sizes**2).sum())
    there = with_vector(networks[-1], vectors[-1] + np.array([-1, 0.5]) @ axes)
    wanted = [score(each, run.samples, "cross_entropy").loss for each in (networks[-1], there)]
    assert surface.measure([(0, 0), (-1, 0.5)])[0] == pytest.approx(wanted)
    assert np.isfinite(RunSurface(run.project, networks[:2]).grid(Box(-1, 1, -1, 1), 3).losses).all()
    with pytest.raises(BadInput, match="not moved"):
        RunSurface(run.project, networks[:1])


@pytest.mark.parametrize("entries", [[], [0, 0], [1], [9], [-1], [0, 2, 1]])
def test_entries_that_make_no_surface_are_refused(entries):
    with pytest.raises(BadInput, match="one weight or bias"):
        WeightSurface(valley(), entries)


def test_a_network_without_targets_has_no_surface():
    with pytest.raises(BadInput, match="targets"):
        WeightSurface(Project(build(["x", Node("y", "output")], [("x", "y", 1)])), [0])


@pytest.mark.parametrize("scale", [1e-12, 1, 1e9])
def test_contours_rise_within_the_losses_and_miss_level_ground(scale):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 40)] * 2)
    for losses in (
        x**2 + y**2,
        1000 + x,
        np.where(x > 0, 1.0, 0.0),
        np.where(y > 0.9, np.inf, abs(x).round(1)),
    ):
        levels = np.array(LossGrid(Box(0, 1, 0, 1), losses * scale).levels())
        assert len(levels) and (np.diff(levels) > 0).all() and not np.isin(levels, losses * scale).any()
        assert losses.min() * scale < levels[0] and levels[-1] < losses.max() * scale
    assert LossGrid(Box(0, 1, 0, 1), np.full((3, 3), scale)).levels() == []
