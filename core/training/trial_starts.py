"""Choosing random weights that a tiny network can learn from, where many starts get stuck."""

import math

from ..errors import Progress, no_progress
from ..network import Network
from ..network.starts import randomize
from ..project import Project
from .defaults import resolve
from .many_runs import plan_like_train, train_many
from .scores import Score, score

_TRIES = 40
_WORK = 4e7
"""All the trials together multiply at most this many weights and values."""


def promising_start(project: Project, progress: Progress = no_progress) -> Network:
    """Try seeds from the project's on, and return the start that trains best. Large jobs try one."""
    network, samples = project.network, project.samples()
    settings = resolve(project, samples)
    tries = min(int(_WORK / max(settings.epochs * len(samples) * len(network.weights), 1)), _TRIES)
    starts = [randomize(network, settings.seed + attempt) for attempt in range(max(tries, 1))]
    if tries < 2:
        return starts[0]
    trained = train_many(samples, [plan_like_train(start, settings, samples) for start in starts], progress)
    scores = [score(end, samples, settings.loss) if end else Score(math.inf, None) for end in trained]
    return starts[min(range(tries), key=lambda n: (-(scores[n].accuracy or 0), scores[n].loss))]
