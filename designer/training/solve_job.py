"""Solve in the window: a job whose best weights so far are on show, and are kept however it ends."""

from typing import TYPE_CHECKING

from ...core.errors import Progress
from ...core.project import Project
from ...core.settings import ResolvedSettings
from ..document.session import Session

if TYPE_CHECKING:
    from ...core.training.obstacles import Obstacle
    from ...core.training.scores import Score
    from ...core.training.solving import Solution


def solve_obstacles(project: Project) -> "list[Obstacle]":
    from ...core.training import solving

    # Its restarts draw weights of their own.
    return [obstacle for obstacle in solving.solve_obstacles(project) if obstacle.kind != "equal_weights"]


class SolveJob:
    def __init__(
        self, session: Session, project: Project, settings: ResolvedSettings, undo_step: object
    ) -> None:
        self._session, self._project, self._undo_step = session, project, undo_step
        self._scores: list[tuple[int, Score]] = []
        self._best: Solution | None = None
        """The thread writes this and the scores."""
        self._shown: Solution | None = None
        self._record = session.runs.add(settings, solve=True)
        self.job = session.jobs.start("Solving", self._work, self._report)

    def show_best(self) -> None:
        from ...core.training.run import Curves

        if (best := self._best) and best is not self._shown:
            self._shown, runs = best, self._session.runs
            runs.show("Solve", best.project, self._undo_step)
            self._record.epochs, self._record.chosen = best.steps, best.settings
            self._record.curves = Curves.of(entry for entry in self._scores[:] if entry[0] <= best.steps)
            runs.changed.emit()

    def end(self) -> None:
        """Keep the weights that are on show, and drop any that come later."""
        self._session.document.end_stream()

    def _work(self, progress: Progress) -> "Solution":
        from ...core.training.solving import solve

        def publish(solution: "Solution") -> None:
            self._scores.append((solution.steps, solution.score))
            self._best = solution

        return solve(self._project, None, progress, publish)

    def _report(self, solution: "Solution") -> None:
        if solution.solved:
            self._session.tell(solution.message)
        else:
            self._session.warn(f"{solution.message} The best weights are kept.")
