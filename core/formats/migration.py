"""Bringing a project from an older version of the file up to date."""

from contextlib import suppress

import numpy as np

from ..data.learnt import RowMatcher
from ..errors import BadInput
from ..network.starts import is_untrained
from ..project import Project
from .project_schema import SavedSplit


def from_version_1(project: Project, split: SavedSplit | None) -> Project:
    """Keep the project's test rows exactly, and record the rows that it has learnt.

    Version 1 did not say whether a network was trained. Unless its weights are plainly fresh, it is taken
    to have learnt its training rows.
    """
    training, data = project.training, project.data
    if training.test_share:
        project = project.with_settings(split_copies=True)
    if data is None:
        return project
    with suppress(BadInput):  # data that the network cannot read has no test rows to keep
        if split and (split.share, split.seed) == (training.test_share, training.split_seed or 0):
            rows = (data.row_ids < split.rows) & ~np.isin(data.row_ids, split.unseen)
            project = project.but(learnt=RowMatcher(project.network, data).remember((), rows))
        if not is_untrained(project.network):
            project = project.with_learnt_rows()
    return project
