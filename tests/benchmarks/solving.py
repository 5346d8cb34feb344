"""Solve on the two spirals, beside one fit by scikit-learn's L-BFGS on the same scaled points."""

import warnings
from statistics import median
from time import perf_counter

from neurodraft.core import evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.training.solving import solve

SEEDS = range(10)


def _ours(seed):
    project = project_for_data(generate("two-spirals"), [16, 16], "tanh", seed)
    began = perf_counter()
    network = solve(project, seed).project.network
    seconds, points = perf_counter() - began, project.samples()
    return seconds, bool(((evaluate(network, points.inputs) >= 0.5) == points.targets).all())


def _scikit_learn(seed, iterations):
    from sklearn.neural_network import MLPClassifier

    points = project_for_data(generate("two-spirals"), [1]).samples()
    inputs, targets = (points.inputs - points.inputs.mean(0)) / points.inputs.std(0), points.targets[:, 0]
    model = MLPClassifier((16, 16), "tanh", solver="lbfgs", max_iter=iterations, random_state=seed)
    with warnings.catch_warnings(action="ignore"):
        began = perf_counter()
        model.fit(inputs, targets)
    return perf_counter() - began, model.score(inputs, targets) == 1


def _over_seeds(fit, *options):
    """The median and the longest time, and how many seeds got every point right."""
    fit(0, *options)  # so that no import is timed
    times, solved = zip(*(fit(seed, *options) for seed in SEEDS), strict=True)
    return median(times), max(times), sum(solved)


def rows():
    from threadpoolctl import threadpool_limits

    ours, slowest, solved = _over_seeds(_ours)
    peers, note = {}, f"Median of 10 seeds. Ours solves {solved}, the slowest in {slowest * 1000:.0f} ms"
    for name, iterations in (
        ("scikit-learn, its default 200 iterations", 200),
        ("scikit-learn, to convergence", 15_000),
    ):
        with threadpool_limits(1):  # as Solve does
            peers[name], _, theirs = _over_seeds(_scikit_learn, iterations)
        note += f"; {name}, solves {theirs}"
    yield "Solve two spirals on 2-16-16-1", ours, peers, note
