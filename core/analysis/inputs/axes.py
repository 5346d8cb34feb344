"""Choosing the two inputs that a plot of many inputs opens on."""

import numpy as np

from ...arrays import Floats
from ...data.samples import Samples
from ...network import Network
from ...network.input_columns import input_columns
from ...network.ranges import has_ranges, input_ranges
from ...project import Project
from .importance import rank_inputs, ranking_work

_MAX_WORK, _MAX_CELLS, _MAX_TARGETS = 4e8, 200_000, 32
"""The plot waits for this choice, so it has to be quick."""
_BINS = 8
_CLEAR_GAIN = 0.05


def best_axes(project: Project, samples: Samples | None, shown: list[int] | None = None) -> list[int]:
    """Choose the places of the two inputs that matter most, from two columns that are not constant.

    `samples` are those of the project's data set. The `shown` axes stay unless others matter far more.
    """
    network = project.network
    if len(network.inputs) <= 2:
        return list(range(len(network.inputs)))
    step = samples.inputs.size // _MAX_CELLS + 1 if samples else 1
    rows = samples.inputs[::step] if samples else input_ranges(network).T
    with np.errstate(all="ignore"):
        if samples and samples.has_targets.any():
            guesses = _explained(rows, samples.targets[::step, samples.has_targets])
        else:
            guesses = _pulls(network, rows)
    guesses, scores = np.nan_to_num(guesses), np.zeros(len(guesses))
    drawn = not (samples or has_ranges(network))
    if drawn:  # whoever draws a gate expects its first two inputs, unless those do little
        guesses[:2] *= 4
    varies = (rows != rows[0]).any(axis=0)
    # The weights of an untrained network are random, so only the data can say what will matter.
    if (project.learnt or has_ranges(network)) and ranking_work(network) <= _MAX_WORK:
        ranking = rank_inputs(network, samples, project.training.loss)
        for column, drop in zip(ranking.columns, ranking.drops.tolist(), strict=True):
            scores[column.places] = max(drop, 0)
    column_of = {place: column for column in input_columns(network) for place in column.places.tolist()}
    first, *rest = np.lexsort((-guesses.round(9), -scores, ~varies)).tolist()
    others = (place for place in rest if varies[place] and column_of[place] is not column_of[first])
    best = [first, next(others, rest[0])]
    if shown and (np.sort(scores[best]) <= 2 * np.sort(scores[shown]) + _CLEAR_GAIN).all():
        return shown
    return sorted(best) if drawn else best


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


def _pulls(network: Network, rows: Floats) -> Floats:
    """Measure how far each input can move the sums that it feeds."""
    weights = np.bincount(network.sources, abs(network.weights), len(network.nodes))
    return (weights / network.structure.scales)[network.inputs] * np.ptp(rows, axis=0)
