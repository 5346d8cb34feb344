"""Choosing the two inputs that a plot of many inputs opens on."""

import numpy as np

from ...arrays import Floats, Ints
from ...data.samples import Samples
from ...engine.evaluation import evaluate
from ...network import Network
from ...network.input_columns import input_columns
from ...network.ranges import has_ranges, input_ranges
from ...project import Project
from .importance import rank_inputs, ranking_work, scorer, standardized

_MAX_WORK, _MAX_ROWS, _MAX_CELLS, _MAX_TARGETS = 4e8, 3_000, 200_000, 32
"""The plot waits for this choice, so it has to be quick."""
_BINS, _PROBES, _PROBE_ROWS = 8, 24, 400
_CLEAR_GAIN = 0.05


def best_axes(project: Project, samples: Samples | None, shown: list[int] | None = None) -> list[int]:
    """Choose the places of the two inputs that matter most, from two columns that are not constant.

    `samples` are those of the project's data set. The `shown` axes stay unless others matter far more.
    """
    network = project.network
    if len(network.inputs) <= 2:
        return list(range(len(network.inputs)))
    rows, targets = input_ranges(network).T, np.empty((0, 0))
    if samples:  # at random, since evenly spaced rows may all have the same value in a column that repeats
        count = min(len(samples), _MAX_ROWS, max(_MAX_CELLS // len(network.inputs), 1))
        some = samples.only(np.sort(np.random.default_rng(0).choice(len(samples), count, replace=False)))
        rows, targets = some.inputs, some.targets[:, samples.has_targets]
    with np.errstate(all="ignore"):
        guesses = _explained(rows, targets) if targets.size else _pulls(network, rows)
    guesses, scores = np.nan_to_num(guesses).clip(0, 1e200).round(9), np.zeros(len(guesses))
    drawn = not (samples or has_ranges(network))
    if drawn:  # whoever draws a gate expects its first two inputs, unless those do little
        guesses[:2] *= 4
    if _is_ranked(project):
        ranking = rank_inputs(network, samples, project.training.loss)
        for column, drop in zip(ranking.columns, ranking.drops.tolist(), strict=True):
            scores[column.places] = max(drop, 0)
    # A category column is shown by its most telling input, and of two the second, such as “yes”.
    groups = [column.places[::-1] for column in input_columns(network)]
    places = np.sort([group[guesses[group].argmax()] for group in groups])
    places = places if len(places) > 1 else np.arange(len(guesses))
    varies = (rows != rows[0]).any(axis=0)

    def leader(places: Ints, weights: Floats) -> int:
        return int(
            places[np.lexsort(np.array([guesses * weights, scores * weights, varies])[:, places] * -1)[0]]
        )

    first = leader(places, np.ones(len(guesses)))
    # An input that only repeats the first would put all the points on one line.
    news = 1 - _correlations(rows, first) ** 2 if samples else np.ones(len(guesses))
    best = [first, leader(places[places != first], news)]
    if shown and (np.sort(scores[best]) <= 2 * np.sort(scores[shown]) + _CLEAR_GAIN).all():
        return shown
    return sorted(best) if drawn else best


def best_probe(project: Project, samples: Samples, axes: list[int], shown: Floats) -> Floats:
    """Choose a row to hold the other inputs at, so that the plot agrees with the points on it.

    Through some rows, the whole plot is one class. The `shown` row stays unless another is far better.
    """
    network, rng = project.network, np.random.default_rng(0)
    if len(network.inputs) <= 2 or not (_is_ranked(project) and samples.has_targets.any()):
        return shown
    some = samples.only(rng.integers(len(samples), size=_PROBE_ROWS))
    probes, scores = [shown, *some.inputs[:_PROBES]], []
    varied = np.concatenate(
        [each.places for each in input_columns(network) if np.isin(axes, each.places).any()]
    )
    with np.errstate(all="ignore"):
        score = scorer(network, samples, some.targets, project.training.loss)[1]
        for probe in probes:
            rows = np.tile(probe, (len(some), 1))
            rows[:, varied] = some.inputs[:, varied]
            scores.append(score(evaluate(network, rows)) + _CLEAR_GAIN * (probe is shown))
    return probes[int(np.nan_to_num(scores, nan=-np.inf).argmax())]


def _is_ranked(project: Project) -> bool:
    """Say whether to ask the network what matters, which untrained weights cannot tell."""
    network = project.network
    return bool(project.learnt or has_ranges(network)) and ranking_work(network) <= _MAX_WORK


def _explained(rows: Floats, targets: Floats) -> Floats:
    """Find the share of the targets' variance that each input explains alone, by cutting it into bins."""
    targets = targets[:, :: targets.shape[1] // _MAX_TARGETS + 1]
    targets = np.nan_to_num((targets - targets.mean(axis=0)) / targets.std(axis=0))
    ordered, bins = np.sort(rows, axis=0), np.zeros(rows.shape, np.int8)
    for edge in range(1, _BINS):
        bins += rows > ordered[edge * len(rows) // _BINS]
    bins += rows > ordered[0]
    explained = np.zeros(rows.shape[1])
    for number in range(_BINS + 1):
        inside = 1.0 * (bins == number)
        counts = inside.sum(axis=0)
        # By chance alone, each bin explains as much as one row holds.
        explained += np.square(inside.T @ targets).mean(axis=1) / np.maximum(counts, 1) - (counts > 0)
    return explained / len(rows)


def _correlations(rows: Floats, place: int) -> Floats:
    scaled = standardized(rows)
    return scaled.T @ scaled[:, place]


def _pulls(network: Network, rows: Floats) -> Floats:
    """Measure how far each input can move the sums that it feeds."""
    weights = np.bincount(network.sources, abs(network.weights), len(network.nodes))
    return (weights / network.structure.scales)[network.inputs] * np.ptp(rows, axis=0)
