"""Solve's attempts: choosing the method, restarting, and saying how it went."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...data.samples import Samples
from ...errors import BadInput, Progress, no_progress
from ...project import Project
from ...text import counted
from ..defaults import resolve
from ..obstacles import Obstacle, obstacles
from ..parameters import to_vector, with_vector
from ..scores import Score, Scorer
from .convergence import EFFORT, Convergence
from .fresh_start import fresh_start
from .marquardt import Marquardt
from .objective import Objective
from .quasi_newton import QuasiNewton

_CLASS_ATTEMPTS, _NUMBER_ATTEMPTS = 40, 4
_SPREADS = (1.2, 0.6, 2.0)
"""How sharply the hidden neurons bend at the start of each attempt, in turn."""
_MARQUARDT_STEPS = 200
"""Levenberg–Marquardt is used when the effort pays for this many of its steps."""
_CLOSE = 1e-4
"""A fit that leaves no more than this share of the targets' variance needs no other attempt."""
_PAUSE = 0.05


@dataclass(frozen=True, eq=False)
class Solution:
    project: Project
    """With the best weights so far, which are never worse than those that it came with."""
    score: Score
    """By the project's own loss."""
    solved: bool
    steps: int
    """Each is a pass over all the training rows."""
    message: str
    loss: str
    """The name of the project's own loss."""


def solve_obstacles(project: Project, samples: Samples | None = None) -> list[Obstacle]:
    """What is in the way of Solve, which needs a gradient whatever the project's optimizer is."""
    return obstacles(project.but(training=project.training.but(optimizer="adam")), samples)


def solve(
    project: Project,
    seed: int | None = None,
    progress: Progress = no_progress,
    on_better: Callable[[Solution], None] | None = None,
) -> Solution:
    """Find weights that get every training row right or, for numbers, the least squared error.

    Not succeeding is no exception: see `Solution.solved`. An obstacle that blocks is `BadInput`.
    `on_better` gets the best so far, at most 20 times a second, and once more however the search ends:
    after `Cancelled`, its last call holds the best weights.
    """
    seed = (project.training.seed or 0) if seed is None else seed
    project.training.but(seed=seed).check()
    samples = project.samples()
    found = solve_obstacles(project, samples)
    if found and found[0].blocks:
        raise BadInput(found[0].message)
    hints = [obstacle.message for obstacle in found if obstacle.kind != "equal_weights"]
    search = _Search(project, samples, progress, on_better)
    # These matrices are too small to share among threads, and one thread adds in the same order each time.
    with _thread_pools().limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
        try:
            converged = search.run(np.random.default_rng(seed))
        except BaseException:
            search.publish(always=True)
            raise
        solution = search.verdict(converged, hints)
    if on_better:
        on_better(solution)
    return solution


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _Search:
    def __init__(
        self,
        project: Project,
        samples: Samples,
        progress: Progress,
        on_better: Callable[[Solution], None] | None,
    ) -> None:
        loss = resolve(project.but(training=project.training.but(optimizer="adam")), samples).loss
        self._loss = loss
        self._project, self._progress, self._on_better = project, progress, on_better
        self._objective, self._scorer = (
            Objective(project.network, samples, loss),
            Scorer(project.network, samples, loss),
        )
        self._kind = (
            Marquardt if Marquardt.cost(self._objective) * _MARQUARDT_STEPS <= EFFORT else QuasiNewton
        )
        self._convergence = Convergence(self._objective, self._kind.cost(self._objective), self._improved)
        self._max_attempts = _CLASS_ATTEMPTS if self._objective.classes else _NUMBER_ATTEMPTS
        if not len(project.network.structure.hidden):
            self._max_attempts = _NUMBER_ATTEMPTS  # every start then leads to much the same
        self._attempts, self._unpublished, self._due = 0, False, 0.0

    def run(self, rng: np.random.Generator) -> bool:
        """Returns whether an attempt converged."""
        objective, convergence, method = (
            self._objective,
            self._convergence,
            self._kind(self._objective, self._tick),
        )
        given, converged = to_vector(objective.network), False
        loss, wrong = method.measure(given)
        convergence.offer(given, loss, wrong)
        starts = [fresh_start(objective, rng, _SPREADS[0], self._tick)]
        # Weights that have learned something are worth going on from. Others only get the second turn.
        trained = (objective.classes and not wrong) or loss < 0.7 * method.measure(starts[0])[0]
        starts.insert(0 if trained else 1, given)
        while self._attempts < self._max_attempts and not convergence.spent:
            spread = _SPREADS[(self._attempts - 1) % len(_SPREADS)]
            convergence.begin(self._attempts)
            method.descend(
                starts.pop(0) if starts else fresh_start(objective, rng, spread, self._tick), convergence
            )
            self._attempts += 1
            converged |= not convergence.cut_short and convergence.vector is not None
            if (
                not convergence.wrong
                if objective.classes
                else convergence.loss <= _CLOSE * objective.variance + 1e-24
            ):
                return True
        return converged

    def _tick(self, _share: float) -> None:
        self.publish()
        self._progress(
            min(
                max(
                    self._convergence.steps / self._convergence.max_steps, self._attempts / self._max_attempts
                ),
                1,
            )
        )

    def _improved(self) -> None:
        self._unpublished = True

    def publish(self, always: bool = False) -> None:
        """The clock decides only how often the watcher hears, never what is found."""
        if self._on_better and self._unpublished and (always or time.monotonic() >= self._due):
            began, self._unpublished = time.monotonic(), False
            self._on_better(
                Solution(*self._best(), False, self._convergence.steps, "The best so far.", self._loss)
            )
            self._due = time.monotonic() + max(_PAUSE, 5 * (time.monotonic() - began))

    def _best(self) -> tuple[Project, Score]:
        network, vector = self._project.network, self._convergence.vector
        network = network if vector is None else with_vector(network, vector)
        return self._project.with_network(network), self._scorer(network)

    def verdict(self, converged: bool, hints: list[str]) -> Solution:
        project, score = self._best()
        rows, steps = len(self._objective.inputs), self._convergence.steps
        advice = " ".join(hints) or "Try more hidden neurons, or another seed."
        if self._convergence.vector is None:
            solved, message = False, "Not solved: the sums overflow from every start. Try scaling the data."
        elif score.accuracy is None:
            solved, message = converged, f"Solved: the fit converged in {counted(steps, 'step')}."
            if not solved:
                message = (
                    f"Not solved: the loss was still falling after {steps:,} steps. Solve again to go on."
                )
        else:
            solved, message = score.accuracy == 1, "Solved: every training row is right."
            if not solved:
                message = (
                    f"Not solved: the best of {counted(self._attempts, 'attempt')} gets "
                    f"{round(score.accuracy * rows):,} of {counted(rows, 'training row')} right. {advice}"
                )
        return Solution(project, score, solved, steps, message, self._loss)
