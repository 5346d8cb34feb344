"""Noticing that a whole run of training has ended no better than a constant answer."""

import numpy as np

from ..data.samples import Samples
from ..errors import Progress, no_progress
from ..project import Project
from ..settings import ResolvedSettings
from .measures import Measures, measure
from .scores import some_rows

_FIRST_LOOK = 200
"""So few rows are enough to clear nearly every network, which keeps the check quick."""
_LEAST_R2 = 0.01


def stall_notes(
    trained: Project, samples: Samples, settings: ResolvedSettings, progress: Progress = no_progress
) -> list[str]:
    """Say so, and what to try, if the network has learnt nothing.

    Someone who sets the number of epochs may want a short run, and is not told.
    """
    if trained.training.epochs is not None:
        return []
    for rows in (some_rows(samples, _FIRST_LOOK), np.arange(len(samples))):
        training = samples.only(rows[samples.training[rows]])
        if not _is_constant(measure(trained.network, training, settings.loss, progress)):
            return []
    advice = (
        "Cross-validation found no pattern that holds for new rows. To fit these rows anyway, set L2 to 0."
        if settings.l2_source == "chosen"
        else "Try new weights, another rate, more hidden neurons or another activation."
    )
    return [f"The network does no better than always giving the same answer. {advice}"]


def _is_constant(measures: Measures) -> bool:
    one_class = [np.count_nonzero(each.counts.sum(axis=0)) == 1 for each in measures.confusions]
    like_the_mean = [each.r2 is not None and each.r2 < _LEAST_R2 for each in measures.errors.values()]
    return measures.accuracy != 1 and bool(found := one_class + like_the_mean) and all(found)
