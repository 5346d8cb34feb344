"""Cutting rows into folds, for cross-validation."""

import numpy as np

from ..arrays import Ints
from ..data.fingerprints import fingerprints
from ..data.samples import Samples

_MIN_ORIGINALS = 50
"""With fewer different rows than this, new rows will be copies too, so copies may be in any fold."""


def deal_folds(rows: Samples, count: int, rng: np.random.Generator) -> Ints:
    """Give each row a fold from 0, dealing in the order of the targets so that each fold has every class.

    Copies of a row go to one fold. Otherwise a run would be rewarded for learning rows by heart.
    The folds' sizes do not depend on `rng`.
    """
    prints = fingerprints(enumerate([*rows.inputs.T, *rows.targets.T]), len(rows))
    _, originals, original_of = np.unique(prints, return_index=True, return_inverse=True)
    if len(originals) < max(_MIN_ORIGINALS, count):
        originals = original_of = np.arange(len(rows))
    copies = np.bincount(original_of)
    order = np.lexsort([rng.random(len(originals)), copies, *np.nan_to_num(rows.targets[originals]).T])
    return (np.argsort(order) % count)[original_of]


def fewest_rows_to_learn(samples: Samples, folds: int) -> int:
    """Count the rows that every run has to learn from. With folds, the largest one may be left out."""
    rows = np.flatnonzero(~samples.test)
    if not (folds and len(rows)):
        return int(samples.training.sum())
    fold_of = deal_folds(samples.only(rows), folds, np.random.default_rng(0))
    return len(rows) - int(np.bincount(fold_of).max())
