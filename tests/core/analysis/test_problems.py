import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning import project_for
from networks import build, random_network, xor

from neurodraft.core import Node, Project, evaluate, load
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.problems.bounds import highest_sums
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.features import with_features
from neurodraft.core.formulas.typed import Formula
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.layers import layered
from neurodraft.core.training.run import train
from neurodraft.core.training.solving import solve
from neurodraft.resources import FOLDER

POINTS = np.random.default_rng(0).normal(size=(120, 2))
SIDES = 1.0 * (POINTS.sum(axis=1, keepdims=True) > 0)
CROSS = 1.0 * (POINTS.prod(axis=1, keepdims=True) > 0)
USUAL = layered([2, 4, 1])


def task(network=USUAL, inputs=POINTS, targets=CROSS, **settings):
    return project_for(network, inputs, targets, **settings)


def with_feature(formula):
    project = with_features(task(), [Formula.parse(formula)])
    network = project.network
    return project.with_network(edits.change_nodes(network, network.structure.features, scaling=None))


def relus(bias):
    return edits.set_biases(layered([2, 4, 1], "relu"), [2], bias)


def memorised(noise):
    labels = np.abs(SIDES - (np.random.default_rng(1).random((120, 1)) < noise))
    return train(task(layered([2, 32, 32, 1]), targets=labels, test_share=0.5, epochs=1500, l2=0)).project


def trained_xor(width, activation="tanh", seed=0):
    return train(Project(layered([2, width, 1], activation, seed=seed)).with_targets([0, 1, 1, 0])).project


def circle(width, seed=0, **settings):
    project = project_for_data(generate("circle", seed=seed), [width], "tanh", seed, 0.2)
    return train(project.but(training=project.training.but(**settings))).project


CASES = {
    "idle": ("unconnected", lambda: task(edits.remove(USUAL, edges=[8])), task),
    "constant": ("unconnected", lambda: task(edits.remove(USUAL, edges=[0, 1])), task),
    "linear": ("collapsing", lambda: task(layered([2, 4, 1], "linear")), task),
    "lone": ("lone_neuron", lambda: task(layered([2, 1])), lambda: task(layered([2, 1]), targets=SIDES)),
    "lone but bent": (
        "lone_neuron",
        lambda: task(layered([2, 1], output_activation="step")),
        lambda: task(layered([2, 1], output_activation="gaussian")),
    ),
    "bias": ("missing_biases", lambda: task(layered([2, 4, 1], biases=False)), task),
    "steps": ("no_gradient", lambda: task(xor()), task),
    "twins": ("twins", lambda: task(edits.set_weights(USUAL, range(4), 0.5)), task),
    "dead": ("dead", lambda: task(relus(-30)), lambda: task(relus(0))),
    "dead without data": ("dead", lambda: Project(relus(-30)), lambda: Project(relus(-1))),
    "saturated": ("saturated", lambda: task(USUAL.with_parameters(USUAL.weights * 200)), task),
    "vanishing": (
        "vanishing",
        lambda: task(layered([2, *[4] * 7, 1], "sigmoid")),
        lambda: task(layered([2, *[4] * 7, 1], "tanh")),
    ),
    "range": ("out_of_range", lambda: task(targets=POINTS[:, :1] * 5), task),
    "signed": (
        "out_of_range",
        lambda: task(targets=2 * CROSS - 1),
        lambda: task(targets=CROSS, loss="hinge"),
    ),
    "large": ("unscaled", lambda: task(inputs=POINTS * [1, 900]), task),
    "small feature": ("unscaled", lambda: with_feature("x1 / 1000"), lambda: with_feature("x1 * x2")),
    "large feature": ("unscaled", lambda: with_feature("900 x1"), lambda: with_feature("sin(x1)")),
    "small": ("unscaled", lambda: task(inputs=POINTS / 1000), task),
    "rate": ("rate", lambda: task(optimizer="sgd", rate=100), lambda: task(optimizer="sgd", rate=0.5)),
    "adam's rate": ("rate", lambda: task(rate=10), lambda: task(rate=1e-5)),
    "wrecked by the rate": (
        "rate",
        lambda: train(task(layered([2, 4, 4, 1], "relu"), rate=3, epochs=50)).project,
        lambda: task(relus(-30), rate=0.01),
    ),
    "local minimum": ("local_minimum", lambda: trained_xor(2, seed=3), lambda: trained_xor(2, seed=1)),
    "too small": ("too_small", lambda: trained_xor(1), lambda: trained_xor(4)),
    "low rate": ("rate", lambda: circle(8, optimizer="sgd", rate=1e-5), lambda: circle(8, epochs=3)),
    "strong L2": ("penalty", lambda: circle(8, l2=0.3), lambda: circle(8, l2=1e-4)),
    "overfitting": ("overfitting", lambda: memorised(0.3), lambda: memorised(0)),
}


def found(project, kind):
    return [problem for problem in find_problems(project).problems if problem.kind == kind]


@pytest.mark.parametrize("name", CASES)
def test_a_problem_is_found_only_where_it_is_and_each_fix_mends_it(name):
    kind, sick, healthy = CASES[name]
    project = sick()
    (problem,) = found(project, kind)
    assert problem.nodes and problem.fixes
    assert not found(healthy(), kind)
    for fix in problem.fixes.values():
        assert not found(fix(project), kind)


@pytest.mark.parametrize("path", sorted((FOLDER / "examples").glob("*.ndraft")), ids=lambda path: path.stem)
def test_the_finished_examples_have_no_problems(path):
    assert find_problems(load(path)).problems == []


def test_a_network_that_is_sure_and_nearly_always_right_is_not_saturated():
    network = layered([2, 1, 1]).with_parameters([300, 300, 5])
    labels = np.vstack([1 - SIDES[:1], SIDES[1:]])
    assert not found(task(network, targets=labels), "saturated") and found(task(network), "saturated")


def kinds(project):
    return [problem.kind for problem in find_problems(project).problems]


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_xor_that_is_stuck_is_in_a_local_minimum_and_the_fix_gets_it_out(activation):
    runs = [trained_xor(2, activation, seed) for seed in range(8)]
    stuck = [project for project in runs if train(project).score.accuracy < 1]
    assert stuck
    for project in stuck:
        (problem,) = find_problems(project).problems
        assert problem.kind == "local_minimum"
        assert train(problem.fixes["Start from other weights"](project)).score.accuracy == 1


def test_three_neurons_at_a_high_rate_do_not_overfit_a_circle():
    named = [kind for seed in range(8) for kind in kinds(circle(3, seed, optimizer="adam", rate=0.3))]
    assert named.count("rate") >= 3 and not {"overfitting", "vanishing"} & set(named)


def test_noise_that_the_guard_refuses_to_learn_is_no_fault_of_the_network():
    noise = np.random.default_rng(2).integers(2, size=(120, 1))
    assert kinds(train(task(targets=noise, test_share=0.25)).project) == []


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("fit", [train, solve])
def test_a_guarded_fit_of_a_noisy_line_has_no_problems(fit, seed):
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(300, 6))
    targets = inputs[:, :1] + rng.normal(size=(300, 1))
    project = task(layered([6, 16, 1], "tanh", "linear", seed), inputs, targets, test_share=0.2)
    assert kinds(fit(project).project) == []


def test_a_usual_network_has_none_before_or_after_training():
    assert find_problems(task()).problems == find_problems(train(task()).project).problems == []


@given(st.integers(0, 10_000))
def test_removing_changes_no_output(seed):
    network = random_network(seed, inputs=2, activations=["relu", "relu", "sigmoid"])
    project = task(network, targets=np.hstack([CROSS, SIDES]))
    for problem in find_problems(project).problems:
        fixed = {title: fix(project).network for title, fix in problem.fixes.items()}
        if smaller := fixed.get("Remove"):
            assert len(smaller.nodes) < len(network.nodes)
            assert evaluate(smaller, POINTS) == pytest.approx(evaluate(network, POINTS), abs=1e-12)


def test_without_data_only_what_is_proved_is_called_dead():
    neurons = [
        Node(name, "hidden", "relu", bias=bias) for name, bias in (("a", 0), ("far", -50), ("never", -1))
    ]
    edges = [("x", "a", 1), ("x", "far", 1), ("a", "never", -1), ("far", "y", 1), ("never", "y", 1)]
    network = build(["x", *neurons, Node("y", "output", bias=0)], edges)
    proved, likely = found(Project(network), "dead")
    assert (network.names(proved.nodes), network.names(likely.nodes)) == (["never"], ["far"])
    assert "from −3 to 3" in likely.why and "No input at all" in proved.why


@pytest.mark.parametrize("offset, last, dead", [(10, 1, True), (-10, 6, False)])
def test_a_scaled_relu_output_is_dead_by_its_value_inside(offset, last, dead):
    network = build(["x", Node("y", "output", "relu", bias=-5, scaling=Scaling(offset, 1))], [("x", "y", 1)])
    inputs = np.append(np.zeros(50_000), last)[:, None]
    assert bool(found(task(network, inputs, inputs + offset), "dead")) == dead


def test_a_relu_that_l2_may_have_switched_off_is_no_problem_once_the_task_is_learnt():
    neurons = [Node("h", "hidden", "relu", bias=-50), Node("y", "output", bias=0)]
    network, inputs = build(["x", *neurons], [("x", "h", 1), ("h", "y", 1), ("x", "y", 1)]), POINTS[:, :1]
    assert not found(task(network, inputs, inputs, l2=0.01), "dead")
    assert found(task(network, inputs, -inputs, l2=0.01), "dead")
    assert found(task(network, inputs, inputs), "dead")


def test_one_row_outside_the_sample_keeps_a_relu_alive():
    network = build(
        ["x", Node("h", "hidden", "relu", bias=-5), Node("y", "output")], [("x", "h", 1), ("h", "y", 1)]
    )
    inputs = np.zeros((100_000, 1))
    inputs[77_777] = 9
    assert not found(task(network, inputs, inputs), "dead")


def test_numbers_that_overflow_stop_no_check():
    network = layered([2, 4, 4, 1], "relu", "linear")
    assert found(task(network.with_parameters(network.weights * 1e200), optimizer="sgd", rate=50), "rate")


def test_unfinished_drawings_are_checked_too():
    assert find_problems(Project()).problems == []
    assert [problem.title for problem in find_problems(Project(build(["x"]))).problems] == ["No output"]
    assert len(found(Project(build(["x", Node("y", "output")])), "unconnected")) == 2


def test_a_relu_that_is_on_only_in_a_corner_is_never_offered_as_safe_to_remove():
    inputs = [f"x{n}" for n in range(40)]
    edges = [(name, "rare", (-1) ** n) for n, name in enumerate(inputs)] + [("rare", "y", 1)]
    network = build([*inputs, Node("rare", "hidden", "relu", bias=-119), Node("y", "output", bias=0)], edges)
    assert evaluate(network, [[3, -3] * 20], [network.index("rare")]) > 0
    (problem,) = found(Project(network), "dead")
    assert "Remove" not in problem.fixes and "may change outputs" in problem.why


@pytest.mark.parametrize("seed", range(12))
def test_no_sum_passes_its_bound(seed):
    rng = np.random.default_rng(seed)
    network = layered(
        [3, 6, 6, 2], ["relu", "linear", "leaky_relu", "tanh", "gelu", "elu"][seed % 6], seed=seed
    )
    network = network.with_parameters(None, rng.normal(size=len(network.nodes)))
    sums = trace(network, np.clip(rng.normal(0, 4, (2000, 3)), -3, 3)).sums.max(axis=0)
    with np.errstate(all="ignore"):
        bounds = highest_sums(network, 3, lambda _: None)
    assert (sums[3:] <= bounds[3:] + 1e-9).all()
    assert sums[3:9] == pytest.approx(bounds[3:9])


@pytest.mark.parametrize("on_test, width, raised", [(0.55, 100, True), (0.7, 100, False), (0.55, 3, False)])
def test_a_wide_gap_is_overfitting_even_when_training_is_far_from_perfect(on_test, width, raised):
    """Unless the network has no room to learn its rows by heart."""
    network = layered([1, width, 1]).with_parameters(np.full(2 * width, 0.1))
    labels = np.arange(2000)[:, None] % 2 * 1.0
    test = task(network, labels, labels, test_share=0.5).samples().test
    right = np.random.default_rng(1).random(2000) < np.where(test, on_test, 0.79)
    inputs = (2 * labels - 1) * np.where(right, 1, -1)[:, None]
    assert bool(found(task(network, inputs, labels, test_share=0.5), "overfitting")) == raised
