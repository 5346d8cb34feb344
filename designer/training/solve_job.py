"""Solve in the window: a job whose best weights so far are on show, and are kept however it ends."""

from ...core.errors import Progress
from ...core.project import Project
from ...core.training.solving import Solution, solve, solve_settings
from ..document.session import Session


class SolveJob:
    def __init__(self, session: Session, project: Project) -> None:
        """Set the search up, which any thread may do. It starts with `begin`."""
        self._session, self._project = session, project.with_learnt_rows()
        session.live.read(self._project)  # so that no view has to wait for its samples
        self._settings = solve_settings(self._project, self._project.samples())
        self._best: Solution | None = None
        """The thread writes this."""
        self._shown: Solution | None = None

    def begin(self, undo_step: object) -> None:
        self._undo_step, self._record = undo_step, self._session.runs.add(self._settings, solve=True)
        self.job = self._session.jobs.start("Solving", self._work, self._report)

    def show_best(self) -> None:
        if (best := self._best) and best is not self._shown:
            self._shown, runs = best, self._session.runs
            runs.show("Solve", best.project, self._undo_step)
            self._record.epochs, self._record.settings = best.steps, best.settings
            self._record.curves = best.curves
            runs.changed.emit()

    def _work(self, progress: Progress) -> Solution:
        def publish(solution: Solution) -> None:
            self._best = solution

        return solve(self._project, None, progress, publish)

    def _report(self, solution: Solution) -> None:
        if solution.solved:
            self._session.tell(solution.message)
        else:
            self._session.warn(f"{solution.message} The best weights are kept.")
