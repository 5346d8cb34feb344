"""The window's training run: starting, pausing, stepping and rewinding it, and showing it each frame."""

from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, QTimer

from ...core.errors import Progress
from ...core.project import Project
from ...core.text import exact
from ..document.changes import Change
from ..document.session import Session
from ..tasks.jobs import Job
from .preflight import Preparation, offered
from .runner import AUTOMATIC, FLAT_OUT, Runner
from .runs import Record, Runs, same_task

if TYPE_CHECKING:
    from ...core.training.obstacles import Obstacle
    from ...core.training.run import Curves, Moment, Run
    from ...core.training.scores import Score

Unit = Literal["row", "batch", "epoch"]
_FOREVER = 2**62
_FRAMES_TO_A_SCORE = 8


def _obstacles(project: Project) -> "list[Obstacle]":
    from ...core.training.obstacles import obstacles

    return obstacles(project)


def _new_run(project: Project) -> "Run":
    from ...core.training.run import Run, warm_up

    warm_up()
    return Run(project)


class Trainer(QObject):
    """Its changes are announced by `runs.changed`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document, self.runs = session, session.document, session.part(Runs)
        self.speed = AUTOMATIC
        self.unit: Unit = "batch"
        self.endless = False
        """Whether to go on past the chosen number of epochs."""
        self.preparation = Preparation(session, "Train", _obstacles, _new_run, self._adopt, self._prepared)
        self._run: Run | None = None
        self._record: Record | None = None
        self._runner: Runner | None = None
        self._shown: Moment | None = None
        self._step: object = None
        self._steps_due = 0
        """Presses of Step that are not yet done. With none, a run goes on to its stop."""
        self._scoring: Job | None = None
        self._frames = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)
        self._document.interrupted.connect(self._abandon)
        self._document.changed.connect(self._follow)
        session.escaped.connect(self.pause)
        session.closing.connect(self._abandon)

    @property
    def going(self) -> bool:
        return self._runner is not None or self.preparation.going

    @property
    def stepping(self) -> bool:
        return self.going and self._steps_due > 0

    @property
    def run(self) -> "Run | None":
        """The latest run, while the network and the data are still the ones that it is about."""
        run = self._run
        current = run and self._record is self.runs.latest and same_task(run.project, self._session.project)
        return run if current else None

    @property
    def epochs(self) -> float:
        """Where in the latest run the weights on show come from."""
        return self._shown.seen / self._run.rows if self._run and self._shown else 0

    @property
    def last_epoch(self) -> int | None:
        """Where a run that is going will stop by itself."""
        if self._runner and self._run and not self.stepping and not self.endless:
            return self._runner.stop // self._run.rows
        return None

    def train(self) -> None:
        """Go on from the weights on show."""
        self.pause()
        self._start()

    def step(self) -> None:
        if not self.stepping:
            self.pause()
        self._steps_due += 1
        if not self.going:
            self._start()

    def pause(self) -> None:
        self._steps_due = 0
        self.preparation.cancel()
        if self._runner:
            self._runner.halt()
            self._poll()

    def set_speed(self, speed: str) -> None:
        self.speed = speed
        if self._runner and not self.stepping:
            self._runner.speed = speed
            self._start_frames()
        self._announce()

    def set_endless(self, endless: bool) -> None:
        self.endless = endless
        if self._runner and not self.stepping:
            self.train()
        self._announce()

    def look_back(self, epoch: float) -> None:
        """Show the run as it was. Train goes on from there. `Document.end_stream` keeps what is shown."""
        self.pause()
        if run := self.run:
            self._show(run, run.now() if epoch >= run.seen / run.rows else run.moment_at(epoch))
            self.runs.changed.emit()

    def _start(self) -> None:
        if not offered(self._session.project):
            return
        run, untouched = self.run, self.runs.untouched
        if run and untouched and self._shown and self._has_settings(run):
            if self._shown.seen < run.seen:
                run.rewind(self._shown.seen // run.rows)
            self._launch(run)
        else:
            # Someone who steps is checking the arithmetic of this very network, however badly it learns.
            self.preparation.start(object(), strict=not self._steps_due)

    def _prepared(self) -> None:
        if not self.going:
            self._steps_due = 0  # an obstacle or Cancel came first
        self._announce()

    def _adopt(self, run: "Run", step: object) -> None:
        self._run, self._step, self._shown = run, step, run.now()
        self._record = self.runs.add(run.chosen)
        self._launch(run)

    def _launch(self, run: "Run") -> None:
        if self._steps_due:
            self._runner = Runner(run, run.after(self.unit), FLAT_OUT)
        else:
            self._runner = Runner(run, self._next_stop(run), self.speed)
        if self._record:
            self._record.epochs, self._record.score, self._record.diverged = self.epochs, None, False
        self._start_frames()
        self._announce()
        if not self._steps_due:
            self.runs.started.emit()

    def _has_settings(self, run: "Run") -> bool:
        """The number of epochs only says where to stop."""
        return run.project.training.but(epochs=None) == self._session.project.training.but(epochs=None)

    def _next_stop(self, run: "Run") -> int:
        from ...core.training.defaults import resolve

        if self.endless:
            return _FOREVER
        leg = resolve(self._session.project, run.samples).epochs * run.rows
        return (run.seen // leg + 1) * leg if leg else run.seen

    def _start_frames(self) -> None:
        """Flat out, fewer frames leave the processor to the run."""
        self._timer.start(33 if self.speed == FLAT_OUT and not self.stepping else 16)

    def _show(self, run: "Run", moment: "Moment") -> None:
        self._shown = moment
        self.runs.show("Train", run.network_of(moment), self._step)

    def _poll(self) -> None:
        runner, run, record = self._runner, self._run, self._record
        if not (runner and run and record):
            return
        ended = runner.ended
        if (moment := runner.latest) is not self._shown:
            record.epochs = moment.seen / run.rows
            self._show(run, moment)
        self._frames += 1
        if ended:
            self._end(run, runner)
        elif self._frames % _FRAMES_TO_A_SCORE == 0 and not (
            self._scoring and self._scoring.thread.is_alive()
        ):
            self._score(final=False)

    def _end(self, run: "Run", runner: Runner) -> None:
        self._stop()
        self._document.end_stream()
        if runner.error:
            self._steps_due = 0
            raise runner.error
        if run.diverged and self._record:
            self._record.diverged, self._steps_due, rate = True, 0, run.diverged.rate
            offers = {f"Start again at {exact(rate)}": partial(self._retry, rate)}
            self._session.warn(f"{run.diverged} The last finite weights are kept.", offers)
        elif self._steps_due:
            self._steps_due -= 1
            self._session.hint(_after_a_step(run))
            if self._steps_due:
                self._launch(run)

    def _stop(self) -> None:
        self._runner = None
        self._timer.stop()
        self._score(final=True)
        self._announce()

    def _retry(self, rate: float) -> None:
        """From the weights before the run, since the last finite ones are too large to learn from."""
        self.runs.reset()
        self._document.edit("Change the rate", lambda now: now.but(training=now.training.but(rate=rate)))
        self.train()

    def _abandon(self) -> None:
        """The document has kept what was on show, and anything later is dropped."""
        self._steps_due = 0
        self.preparation.cancel()
        if self._runner:
            self._runner.halt()
            self._stop()
            self._run = None

    def _score(self, final: bool) -> None:
        """In a thread of its own, where it slows neither the kernel nor a frame."""
        run, record, moment = self._run, self._record, self._shown
        if not (run and record and moment):
            return

        def work(progress: Progress) -> "tuple[Curves, Score | None]":
            from ...core.training.scores import score

            curves = run.curves(moment, progress)
            if not final:
                return curves, None
            return curves, score(run.network_of(moment), run.samples, run.chosen.loss, progress)

        def done(result: "tuple[Curves, Score | None]") -> None:
            going_again = self._runner and record is self._record
            record.curves, record.score = result[0], None if going_again else result[1]
            self.runs.changed.emit()

        self._scoring = self._session.jobs.start("", work, done, key=record)

    def _announce(self) -> None:
        self.runs.changed.emit()
        self._session.commands_stale.emit()

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self._run = self._record = self._shown = None
        elif Change.SETTINGS in change and self.going:
            QTimer.singleShot(0, self, self._take_settings)  # not while the document is still announcing

    def _take_settings(self) -> None:
        """Other settings make another run, which goes on from the same weights."""
        project = self._session.project
        if not offered(project):
            self.pause()
        elif self._runner and (run := self._run) and not self.stepping:
            if not self._has_settings(run):
                self.pause()
                self.preparation.start(self._step, strict=False)
            elif self._next_stop(run) != self._runner.stop:
                self.pause()
                self._launch(run)


def _after_a_step(run: "Run") -> str:
    row, batch = run.seen % run.rows, run.chosen.batch
    if not row:
        return f"Epoch {run.epoch:,} is done."
    text = f"Epoch {run.epoch + 1:,}, row {row:,} of {run.rows:,}."
    if row % batch:
        text += (
            f" The weights change at the end of the batch, after row {min(row + -row % batch, run.rows):,}."
        )
    return text
