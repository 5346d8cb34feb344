"""Choosing random weights that a tiny network can learn from, where many starts get stuck."""

from ..errors import Progress, no_progress
from ..network import Network
from ..network.starts import randomize
from ..project import Project
from .defaults import resolve
from .run import Diverged, train

_TRIES = 40
_WORK = 4e7
"""All the trials together multiply at most this many weights and values."""


def promising_start(project: Project, progress: Progress = no_progress) -> Network:
    """Try seeds from the project's on, and return the start that trains best. Large jobs try one."""
    network, samples = project.network, project.samples()
    chosen = resolve(project, samples)
    tries = min(int(_WORK / max(chosen.epochs * len(samples) * len(network.weights), 1)), _TRIES)
    best, least = randomize(network, chosen.seed), (float("inf"), 0.0)
    for attempt in range(tries if tries > 1 else 0):
        progress(attempt / tries)
        start = randomize(network, chosen.seed + attempt)
        try:
            score = train(project.with_network(start)).score
        except Diverged:
            continue
        if (shortfall := (1 - (score.accuracy or 0), score.loss)) < least:
            best, least = start, shortfall
        if score.accuracy == 1:
            break
    return best
