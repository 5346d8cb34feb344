"""Solve in the window: a job whose best weights so far are on show, and are kept however it ends."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...core.errors import Progress
from ...core.project import Project
from ..document.session import Session
from ..tasks.jobs import Job
from .preflight import Preparation, offered
from .runs import Record, Runs

if TYPE_CHECKING:
    from ...core.settings import ResolvedSettings
    from ...core.training.obstacles import Obstacle
    from ...core.training.scores import Score
    from ...core.training.solving import Solution


def _obstacles(project: Project) -> "list[Obstacle]":
    from ...core.training.solving import solve_obstacles

    # Its restarts draw weights of their own.
    return [obstacle for obstacle in solve_obstacles(project) if obstacle.kind != "equal_weights"]


def _with_choices(project: Project) -> "tuple[Project, ResolvedSettings]":
    from ...core.training.defaults import resolve

    return project, resolve(project.but(training=project.training.but(optimizer="adam")))


class Solver(QObject):
    """Its changes are announced by `runs.changed`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self.runs = session, session.part(Runs)
        self.preparation = Preparation(
            session, "Solve", _obstacles, _with_choices, self._launch, self._announce
        )
        self._job: Job | None = None
        self._record: Record | None = None
        self._slot: list[Solution] = []
        self._shown: Solution | None = None
        self._scores: list[tuple[int, Score]] = []
        self._step: object = None
        session.jobs.ticked.connect(self._poll)
        session.document.interrupted.connect(self.abandon)
        session.escaped.connect(self.stop)
        session.closing.connect(self.abandon)

    @property
    def going(self) -> bool:
        return self._job is not None or self.preparation.going

    def solve(self) -> None:
        if not self.going and offered(self._session.project):
            self.preparation.start(object())

    def stop(self) -> None:
        """The best weights arrive once the search has noticed."""
        self.preparation.cancel()
        if self._job:
            self._job.cancel()

    def abandon(self) -> None:
        """At once, keeping only what is already on show."""
        self.stop()
        if self._job:
            self._end()

    def _launch(self, prepared: "tuple[Project, ResolvedSettings]", step: object) -> None:
        project, chosen = prepared
        slot: list[Solution] = []
        scores: list[tuple[int, Score]] = []

        def publish(solution: "Solution") -> None:
            scores.append((solution.steps, solution.score))
            slot[:] = [solution]

        def work(progress: Progress) -> "Solution":
            from ...core.training.solving import solve

            return solve(project, None, progress, publish)

        self._slot, self._step, self._shown, self._scores = slot, step, None, scores
        self._record = self.runs.add(chosen, solve=True)
        self._job = self._session.jobs.start("Solving", work, self._report)
        self._announce()
        self.runs.started.emit()

    def _poll(self) -> None:
        if not (job := self._job):
            return
        ended = not job.thread.is_alive()
        if self._slot and (best := self._slot[0]) is not self._shown:
            self._show(best)
        if ended:
            self._session.document.end_stream()
            self._end()
            if job.cancelled:
                self._session.tell("Solve was stopped. The best weights so far are kept.")

    def _show(self, best: "Solution") -> None:
        from ...core.training.run import Curves

        self._shown = best
        self.runs.show("Solve", best.project.network, self._step)
        if record := self._record:
            record.epochs, record.curves = (
                best.steps,
                Curves.of(s for s in self._scores[:] if s[0] <= best.steps),
            )
        self.runs.changed.emit()

    def _end(self) -> None:
        self._job = None
        if self._record and self._shown:
            self._record.score = self._shown.score
        self._announce()

    def _report(self, solution: "Solution") -> None:
        self._poll()
        if solution.solved:
            self._session.tell(solution.message)
        else:
            self._session.warn(f"{solution.message} The best weights are kept.")

    def _announce(self) -> None:
        self.runs.changed.emit()
        self._session.commands_stale.emit()
