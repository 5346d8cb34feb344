"""Why a network cannot work or does not learn, and the edits that would help."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from ...errors import Progress, no_progress
from ...project import Project
from . import learning, neurons, stalling, wiring
from .case import Case, Problem, Report

__all__ = ["Problem", "Report", "find_problems"]

_STALLS = {"rate", "penalty", "local_minimum", "too_small"}
_CHECKS: tuple[tuple[Callable[[Case], Iterable[Problem]], set[str]], ...] = (
    (wiring.unconnected, set()),
    (learning.out_of_range, set()),
    (wiring.lone_neuron, set()),
    (wiring.collapsing, set()),
    (learning.blocked, set()),
    (learning.unscaled, set()),
    (learning.rate_too_high, set()),
    (stalling.stalled, {"out_of_range", "lone_neuron", "collapsing", "unscaled", "rate"}),
    (neurons.twins, {"penalty"}),
    (neurons.dead, set()),
    (neurons.saturated, _STALLS),
    (learning.vanishing, _STALLS),
    (learning.overfitting, _STALLS),
)
"""Each check, and the kinds of problem that would explain away what it finds. Causes come first."""


def find_problems(project: Project, progress: Progress = no_progress) -> Report:
    case, problems = Case(project), []
    for number, (check, causes) in enumerate(_CHECKS if len(project.network.nodes) else ()):
        case.tick = partial(progress, number / len(_CHECKS))
        case.tick()
        if causes.isdisjoint(problem.kind for problem in problems):
            with np.errstate(all="ignore"):
                problems += check(case)
    return Report(problems, case.basis)
