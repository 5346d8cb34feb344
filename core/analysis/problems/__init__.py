"""Why a network cannot work or does not learn, and the edits that would help."""

import numpy as np

from ...errors import Progress, no_progress, part_of
from ...project import Project
from . import learning, neurons, stalling, wiring
from .case import Case, Problem, Report

__all__ = ["Problem", "Report", "find_problems"]

_CHECKS = (
    wiring.unconnected,
    learning.out_of_range,
    wiring.lone_neuron,
    wiring.collapsing,
    learning.blocked,
    learning.unscaled,
    stalling.stalled,
    neurons.twins,
    neurons.dead,
    neurons.saturated,
    learning.vanishing,
    learning.overfitting,
)
"""Causes come before what they cause."""
_STALLS = {"rate", "penalty", "local_minimum", "too_small"}
_EXPLAINED_BY: dict[object, set[str]] = {
    stalling.stalled: {"out_of_range", "lone_neuron", "collapsing", "unscaled"},
    neurons.twins: {"penalty"},
    **dict.fromkeys((neurons.saturated, learning.vanishing, learning.overfitting), _STALLS),
}
"""A check is left out once a problem of one of these kinds is found."""


def find_problems(project: Project, progress: Progress = no_progress) -> Report:
    case, problems = Case(project), []
    for number, check in enumerate(_CHECKS if len(project.network.nodes) else ()):
        case.progress = part_of(progress, number / len(_CHECKS), (number + 1) / len(_CHECKS))
        case.progress(0)
        if not any(problem.kind in _EXPLAINED_BY.get(check, ()) for problem in problems):
            with np.errstate(all="ignore"):
                problems += check(case)
    return Report(problems, case.basis)
