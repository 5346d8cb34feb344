"""Cutting rows into folds, for cross-validation."""

import numpy as np

from ..arrays import Ints
from ..data.fingerprints import fingerprints
from ..data.samples import Samples

_MIN_ORIGINALS = 50
"""With fewer different rows than this, new rows will be copies too, so copies may be in any fold."""


def deal_folds(
    samples: Samples, count: int, rng: np.random.Generator, rows: Ints | slice = slice(None)
) -> Ints:
    """Give each of the `rows` a fold from 0. Dealing in the order of the targets gives each fold every class.

    Copies of a row go to one fold. Otherwise a run would be rewarded for learning rows by heart.
    The folds' sizes do not depend on `rng`.
    """
    prints = fingerprints(enumerate([*samples.inputs.T, *samples.targets.T]), len(samples))[rows]
    _, originals, original_of = np.unique(prints, return_index=True, return_inverse=True)
    if len(originals) < max(_MIN_ORIGINALS, count):
        originals = original_of = np.arange(len(prints))
    copies = np.bincount(original_of)
    targets = np.nan_to_num(samples.targets[rows][originals])
    order = np.lexsort([rng.random(len(originals)), copies, *targets.T])
    return (np.argsort(order) % count)[original_of]


def fewest_rows_to_learn(samples: Samples, folds: int) -> int:
    """Count the rows that every run has to learn from. With folds, the largest one may be left out."""
    rows = np.flatnonzero(~samples.test)
    if not (folds and len(rows)):
        return int(samples.training.sum())
    fold_of = deal_folds(samples, folds, np.random.default_rng(0), rows)
    return len(rows) - int(np.bincount(fold_of).max())
