"""Why a network cannot work or does not learn, and the edits that would help."""

from functools import partial

import numpy as np

from ...errors import Progress, no_progress
from ...project import Project
from . import learning, neurons, wiring
from .case import Case, Problem, Report

__all__ = ["Problem", "Report", "find_problems"]

_CHECKS = (
    wiring.unconnected,
    learning.out_of_range,
    wiring.lone_neuron,
    wiring.collapsing,
    learning.blocked,
    learning.unscaled,
    learning.rate_too_high,
    neurons.twins,
    neurons.dead,
    neurons.saturated,
    learning.vanishing,
    learning.overfitting,
)
"""Causes come before what they cause."""


def find_problems(project: Project, progress: Progress = no_progress) -> Report:
    case, problems = Case(project), []
    for number, check in enumerate(_CHECKS):
        case.tick = partial(progress, number / len(_CHECKS))
        case.tick()
        with np.errstate(all="ignore"):
            problems += check(case) if len(project.network.nodes) else []
    return Report(problems, case.basis)
