"""The guard against overfitting: choosing L2 by cross-validation on the training rows."""

import hashlib
import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..data.samples import Samples
from ..errors import Progress, no_progress
from ..network import Network
from ..network.starts import randomize
from ..settings import ResolvedSettings
from .defaults import l2_for
from .folds import deal_folds
from .many_runs import RunPlan, train_many
from .scores import row_losses
from .targets import loss_targets

CHOOSING_SHARE = 0.7
"""About this share of a guarded job's time goes into the choice."""
_STRENGTHS = (0.01, 0.3, 1, 2.5, 5, 10, 20, 60)
"""The candidates, as L2 times the number of rows: more rows need less of a guard."""
_FEW_STRENGTHS = (0.01, 1, 5, 20)
_WEAK_STRENGTHS = (0.01, 0.03, 0.1, 0.3)
"""For fine detail. A stronger L2 gives a constant answer, which a short trial may not yet have beaten."""
_FOLDS = 5
_VALIDATION_ROWS = 2_000
"""This many rows tell the candidates apart, so a large table needs fewer folds."""
_LUCK_ROWS = 10
"""On this many rows, a strength with twice the least loss would still get half the weight."""
_UPDATES, _MIN_UPDATES = 4_000, 500
_WORK = 1.5e10
"""The trials together aim to multiply at most this many weights and values."""
_REMEMBERED = 4
_choices: dict[object, float] = {}


def with_best_l2(
    network: Network, samples: Samples, settings: ResolvedSettings, progress: Progress = no_progress
) -> ResolvedSettings:
    """Choose the L2 that best predicts training rows which a trial run has not seen, if the choice is open.

    The trials start from fresh weights, because trained ones have seen every training row already.
    So the choice does not depend on the present weights, and recent choices are remembered.
    """
    if settings.l2_source != "open":
        return settings
    start, digest = randomize(network, settings.seed), hashlib.sha256()
    for array in (
        samples.inputs,
        samples.targets,
        samples.training,
        start.weights,
        start.biases,
        start.locked,
    ):
        digest.update(array.ravel("K").data)
    key = network.structure, settings, digest.digest()
    l2 = _choices.get(key)
    if l2 is None:
        l2 = _choices[key] = _cross_validate(start, samples, settings, progress)
        for old in list(_choices)[:-_REMEMBERED]:
            _choices.pop(old, None)
    return replace(settings, l2=l2, l2_source="chosen")


def _cross_validate(
    start: Network, samples: Samples, settings: ResolvedSettings, progress: Progress
) -> float:
    rows = np.flatnonzero(samples.training)
    updates = min(settings.epochs * math.ceil(len(rows) / settings.batch), _UPDATES)
    if len(rows) < 2 or not updates:
        return 0.0
    strengths, fold_count, updates = _affordable(updates, settings.batch * max(len(start.weights), 1))
    if samples.fine_detail:
        strengths = _WEAK_STRENGTHS
    folds = _folds(samples, rows, settings.seed)[:fold_count]
    candidates = [l2_for(strength, len(rows), settings) for strength in strengths]
    trial = replace(settings, decay_updates=updates if settings.decay_updates else 0)
    plans = []
    for fold in folds:
        others = np.setdiff1d(rows, fold)
        plans += [
            RunPlan(start, replace(trial, l2=l2 * len(rows) / len(others)), others, updates)
            for l2 in candidates
        ]
    trained = iter(train_many(samples, plans, progress))

    # Cross-entropy would let one sure, wrong row outweigh many right ones.
    loss = "squared" if settings.loss == "cross_entropy" else settings.loss
    targets, totals = loss_targets(start, samples, loss), np.zeros(len(candidates))
    for fold in folds:
        progress(1)
        held = fold[:_VALIDATION_ROWS]
        for place in range(len(candidates)):
            network = next(trained)
            with np.errstate(all="ignore"):
                found = (
                    row_losses(network, samples.inputs[held], targets[held], loss).sum()
                    if network
                    else np.inf
                )
                totals[place] += found
    judged = sum(min(len(fold), _VALIDATION_ROWS) for fold in folds)
    return l2_for(_blend(strengths, totals, judged), len(rows), settings)


def _blend(strengths: tuple[float, ...], losses: Floats, rows: int) -> float:
    """Average the strengths on a log scale, weighted by how near the least loss each came.

    On few rows, luck decides which of several good strengths wins, and their middle is the safer choice.
    """
    losses = np.nan_to_num(losses, nan=1e300, posinf=1e300) + 1e-300
    with np.errstate(all="ignore"):
        weights = (losses.min() / losses) ** (rows / _LUCK_ROWS)
    return float(np.exp(np.average(np.log(strengths), weights=weights)))


def _affordable(updates: int, work_per_update: int) -> tuple[tuple[float, ...], int, int]:
    """Return the strengths, folds and updates. A large job gives up folds, then strengths, then updates."""
    runs = int(_WORK / (updates * work_per_update))
    if runs >= len(_STRENGTHS):
        return _STRENGTHS, runs // len(_STRENGTHS), updates
    affordable = int(_WORK / (len(_FEW_STRENGTHS) * work_per_update))
    return _FEW_STRENGTHS, 1, min(updates, max(affordable, _MIN_UPDATES))


def _folds(samples: Samples, rows: Ints, seed: int) -> list[Ints]:
    """List the rows of as many folds as it takes to tell the candidates apart."""
    rng, count = np.random.default_rng([seed, 2]), min(_FOLDS, len(rows))
    fold_of = deal_folds(samples, count, rng, rows)
    needed = min(math.ceil(_VALIDATION_ROWS * count / len(rows)), count)
    return [rng.permutation(rows[fold_of == fold]) for fold in range(needed)]
