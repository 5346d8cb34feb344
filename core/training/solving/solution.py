"""Solve from start to end: choosing what to minimise, showing the best so far, and saying how it went."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.samples import Samples
from ...engine.parameters import to_vector, with_vector
from ...errors import BadInput, Progress, no_progress, part_of
from ...network import Network
from ...project import Project
from ...settings import ResolvedSettings, Settings
from ...text import counted, short
from ..curves import CURVE_ROWS, Curves
from ..defaults import l2_text, resolve
from ..guard import CHOOSING_SHARE, with_best_l2
from ..measures import headline, measure_split
from ..obstacles import Obstacle, obstacles
from ..scores import Score, Scorer
from .centring import centred, with_outputs_of
from .convergence import Convergence
from .objective import Objective
from .search import search

_PAUSE = 0.05
_FIRST_STEPS = 10
_CURVE_GROWTH = 1.03
"""The points of the curve are at least this factor of steps apart, so that scoring them takes little time."""


@dataclass(frozen=True, eq=False)
class Solution:
    project: Project
    """With the best weights so far. By what Solve minimises, they are never worse than those it was given."""
    score: Score
    """By the project's own loss."""
    solved: bool
    steps: int
    """Each is a pass over all the training rows."""
    message: str
    settings: ResolvedSettings
    """Only the loss, the L2 and the seed apply to Solve."""
    curves: Curves
    """The best weights' scores after each step that bettered them. It is empty without `on_better`."""


def solve_obstacles(project: Project, samples: Samples | None = None) -> list[Obstacle]:
    """List what is in the way of Solve, which needs a gradient whatever the project's optimizer is."""
    return obstacles(project.with_settings(optimizer="adam", patience=None, keep_best=None), samples)


def solve_settings(project: Project, samples: Samples) -> ResolvedSettings:
    """Resolve the settings that Solve heeds: the loss, the L2 and the seed. The rest are the defaults."""
    saved = project.training
    return resolve(project.but(training=Settings(loss=saved.loss, l2=saved.l2, seed=saved.seed)), samples)


def solve(
    project: Project,
    seed: int | None = None,
    progress: Progress = no_progress,
    on_better: Callable[[Solution], None] | None = None,
) -> Solution:
    """Find weights that get every training row right or, for numbers or with an L2, the least loss.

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
    solver = _Solver(project.with_learnt_rows(samples), samples, seed, progress, on_better)
    # These matrices are too small to share among threads, and one thread adds in the same order each time.
    with _thread_pools().limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
        try:
            solution = solver.run(" ".join(hints))
        except BaseException:
            solver.publish(always=True)
            raise
    if on_better:
        on_better(solution)
    return solution


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _Solver:
    def __init__(
        self,
        project: Project,
        samples: Samples,
        seed: int,
        progress: Progress,
        on_better: Callable[[Solution], None] | None,
    ) -> None:
        self._settings = solve_settings(project.with_settings(seed=seed), samples)
        self._project, self._samples, self._progress, self._on_better = project, samples, progress, on_better
        self._scorer = Scorer(project.network, samples, self._settings.loss)
        self._rng, self._linear = np.random.default_rng(seed), not len(project.network.structure.hidden)
        self._network = project.network
        """What is searched. `_vector` holds its best parameters so far."""
        self._vector: Floats | None = None
        self._steps, self._earlier_steps, self._unpublished, self._due = 0, 0, False, 0.0
        self._curve_scorer = Scorer(project.network, samples, self._settings.loss, CURVE_ROWS)
        self._points = {0: self._curve_scorer(project.network)} if on_better else {}

    def run(self, hints: str) -> Solution:
        if self._linear:
            self._network = centred(self._network, self._samples)
        own_loss = self._project.training.loss
        objective = Objective(self._network, self._samples, self._settings.loss)
        if self._settings.l2_source == "open":
            self._choose_l2(objective.least_loss(own_loss, self._settings.l2))
        l2 = self._settings.l2
        if l2 or (self._linear and not objective.classes):
            objective = objective.least_loss(own_loss, l2)
        best = self._search(objective)
        if self._linear and best.wrong:
            # The fewest wrong rows depend on the start. The least loss does not.
            best = self._search(objective.least_loss(own_loss, l2))
        return self._verdict(best, hints)

    def _choose_l2(self, middling: Objective) -> None:
        """Take a few steps with a middling L2 first, so that the watcher has something to show at once."""
        whole, self._progress = self._progress, part_of(self._progress, 0, 0)
        self._search(middling, _FIRST_STEPS)
        self.publish(always=True)
        settings = replace(self._settings, loss=middling.loss)
        chosen = with_best_l2(
            self._project.network, middling.samples, settings, part_of(whole, 0, CHOOSING_SHARE)
        )
        self._progress, self._settings = (
            part_of(whole, CHOOSING_SHARE, 1),
            replace(chosen, loss=self._settings.loss),
        )

    def _search(self, objective: Objective, max_steps: int | None = None) -> Convergence:
        """Go on from the best weights of the search before, if there was one."""
        given = to_vector(self._network) if self._vector is None else self._vector
        best = search(objective, given, self._rng, self._tick, self._keep, max_steps)
        self._steps = self._earlier_steps = self._earlier_steps + best.steps
        return best

    def _keep(self, vector: Floats, steps: int) -> None:
        self._vector, self._steps, self._unpublished = vector, self._earlier_steps + steps, True
        if self._points and self._steps > _CURVE_GROWTH * max(self._points):
            self._points[self._steps] = self._curve_scorer(self._best_network())

    def _tick(self, share: float) -> None:
        self.publish()
        self._progress(share)

    def publish(self, always: bool = False) -> None:
        """Tell the watcher of better weights. The clock decides only how often, never what is found."""
        if self._on_better and self._unpublished and (always or time.perf_counter() >= self._due):
            began, self._unpublished = time.perf_counter(), False
            self._on_better(self._best())
            self._due = time.perf_counter() + max(_PAUSE, 5 * (time.perf_counter() - began))

    def _best_network(self) -> Network:
        given = self._project.network
        return (
            given
            if self._vector is None
            else with_outputs_of(given, with_vector(self._network, self._vector))
        )

    def _best(self) -> Solution:
        network = self._best_network()
        points = self._points and self._points | {self._steps: self._curve_scorer(network)}
        curves = Curves.of(point for point in points.items() if point[0] <= self._steps)
        project, score = self._project.with_network(self._project.taught(network)), self._scorer(network)
        return Solution(project, score, False, self._steps, "The best so far.", self._settings, curves)

    def _verdict(self, best: Convergence, hints: str) -> Solution:
        solution, samples, l2 = self._best(), self._samples, self._settings.l2
        if best.vector is None:
            message = "Not solved: the sums overflow from every start. Try scaling the data."
            return replace(solution, message=message)
        accuracy, rows = solution.score.accuracy, int(samples.training.sum())
        fit = headline(measure_split(solution.project.network, samples, self._settings.loss))
        if accuracy is None or l2 or (samples.test.any() and accuracy < 1):
            steps, penalty = counted(solution.steps, "step"), f", with {l2_text(self._settings)}" * bool(l2)
            if best.converged:
                return replace(solution, solved=True, message=f"Solved in {steps}{penalty}. {fit}.")
            message = f"Not solved: the loss was still falling after {steps}{penalty}. {fit}."
            return replace(solution, message=f"{message} Solve again to go on.")
        if accuracy == 1:
            message = "Solved: every training row is right." + f" {fit}." * bool(samples.test.any())
            return replace(solution, solved=True, message=message)
        right = f"gets {round(accuracy * rows):,} of {counted(rows, 'training row')} right"
        if self._linear and best.converged:
            found, advice = f"the least loss, {short(solution.score.loss, 4)},", "Try hidden neurons."
        else:
            found = f"the best of {counted(best.attempt + 1, 'attempt')}"
            advice = "Try more hidden neurons, or another seed."
        return replace(solution, message=f"Not solved: {found} {right}. {hints or advice}")
