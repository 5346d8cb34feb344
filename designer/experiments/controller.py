"""Running a sweep in the background, and which of its runs the user is looking at."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from ...core.errors import BadInput, Progress
from ...core.experiment import Experiment, Sweep, SweepRun
from ...core.project import Project
from ..document.changes import Change
from ..document.run_log import same_task
from ..document.session import Session
from ..document.shared_edits import begin_new_work
from ..tasks.jobs import Job

_SECONDS_BETWEEN_LOOKS = 0.12


@dataclass
class _Going:
    """What the sweep's thread has so far."""

    experiment: Experiment | None = None
    runs: list[SweepRun] = field(default_factory=list)

    def so_far(self) -> Experiment | None:
        from ...core.experiments.running import with_runs

        return self.experiment and with_runs(self.experiment, list(self.runs))


class ExperimentController(QObject):
    """The results go into the project when the sweep ends or is cancelled. The network stays as it is."""

    changed = Signal()
    """There are more runs, or another experiment, or the sweep has started or stopped."""
    picked = Signal()
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.experiment: Experiment | None = None
        """The one on show: the project's, or the one that is running."""
        self.chosen: SweepRun | None = None
        self._job: Job | None = None
        self._going, self._looked = _Going(), 0.0
        session.jobs.ticked.connect(self._look)
        session.document.changed.connect(self._follow)
        session.escaped.connect(self.cancel)

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, sweep: Sweep) -> None:
        project, going = self._session.project, _Going()

        def work(progress: Progress) -> None:
            from ...core.experiments.running import SweepRunner

            runner = SweepRunner(project, sweep, progress)
            going.experiment = runner.experiment
            for run in runner.runs(progress):
                going.runs.append(run)

        def failed(message: str) -> None:
            self._finish()
            self._explain(message, project, sweep)

        self._session.drop_notice()
        self._going = going
        self._job = self._session.jobs.start("Experiment", work, lambda _: self._finish(), failed, self)
        self.changed.emit()

    def _explain(self, message: str, project: Project, sweep: Sweep) -> None:
        """Say why the sweep cannot start. Where Train's own fixes would let it, offer those."""
        from ...core.experiments.running import SweepRunner
        from ...core.training.obstacles import Obstacle, obstacles, remedied, remedy

        def find_fixes(progress: Progress) -> list[Obstacle]:
            with suppress(BadInput):
                fixes = remedy(project, lambda each: [found for found in obstacles(each) if found.blocks])
                SweepRunner(remedied(project, fixes), sweep, progress)
                return fixes
            return []

        def fix_and_run(fixes: list[Obstacle]) -> None:
            unchanged = same_task(project, self._session.project)
            if unchanged and self._session.document.edit(
                "Fix for training", lambda now: remedied(now, fixes)
            ):
                self.start(sweep)

        def show(fixes: list[Obstacle]) -> None:
            if not fixes:
                return self._session.warn(message)
            text = f"{fixes[0].reason} The fix: {' and '.join(each.fix_title.lower() for each in fixes)}."
            return self._session.warn(text, {"Fix and run": partial(fix_and_run, fixes)})

        self._session.jobs.start("Getting ready", find_fixes, show, key=self)

    def cancel(self) -> None:
        """Stop the sweep, and keep the runs that have ended."""
        if self._job:
            self._job.cancel()
            self._finish()

    def _look(self) -> None:
        job, shown = self._job, self.experiment
        if job and (job.cancelled or job.error):
            self._finish()
        elif job and self._going.experiment and time.monotonic() - self._looked > _SECONDS_BETWEEN_LOOKS:
            is_ours = shown is not None and shown is not self._session.project.experiment
            if not (shown and is_ours and len(shown.runs) == len(self._going.runs)):
                self._show(self._going.so_far())
                self._looked = time.monotonic()

    def _finish(self) -> None:
        experiment, self._job, self._going = self._going.so_far(), None, _Going()
        if experiment and experiment.runs:
            self._session.document.edit("Experiment", lambda project: project.but(experiment=experiment))
        self._show(self._session.project.experiment)

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self._job, self._going = None, _Going()
        if Change.OPENED in change or not (self._job or self.experiment is self._session.project.experiment):
            self._show(self._session.project.experiment)

    def _show(self, experiment: Experiment | None) -> None:
        self.experiment = experiment
        if self.chosen and not (experiment and any(run is self.chosen for run in experiment.runs)):
            self.pick(None)
        self.changed.emit()

    def pick(self, run: SweepRun | None) -> None:
        if run is None or (self.experiment and any(each is run for each in self.experiment.runs)):
            self.chosen = run
            self.picked.emit()

    def open_chosen(self) -> None:
        """Make the chosen run the project's network, in one undo step."""
        from ...core.experiments.variants import open_run

        session, experiment, run = self._session, self.experiment, self.chosen

        def open_it() -> None:
            if (
                experiment
                and run
                and begin_new_work(session, "Open a run", open_run(session.project, experiment, run), None)
            ):
                session.selection.set([], [])
                self.opened.emit()

        session.attempt(open_it)
