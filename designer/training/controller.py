"""The window's one run: starting Train or Solve, pausing, stepping and rewinding it, and showing it."""

from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.project import Project
from ...core.settings import ResolvedSettings
from ...core.text import exact
from ..document.changes import Change
from ..document.run_log import RunRecord, same_task
from ..document.session import Session
from ..document.shared_edits import change_settings
from ..tasks.jobs import Job, JobKind
from .preflight import Method, Preflight, may_train
from .solve_job import SolveJob, solve_obstacles
from .training_thread import AUTOMATIC, FLAT_OUT, Speed, TrainingThread

if TYPE_CHECKING:
    from ...core.training.obstacles import Obstacle
    from ...core.training.run import Curves, Moment, Run

StepUnit = Literal["row", "batch", "epoch"]
_FOREVER = 2**62
_FRAMES_TO_A_SCORE = 8


class RunState(Enum):
    IDLE = auto()
    """The weights on show belong to no run that could go on."""
    PREPARING = auto()
    RUNNING = auto()
    PAUSED = auto()
    """The weights on show are the latest of a run. Train goes on with it."""
    REWOUND = auto()
    """The weights on show are earlier ones of a run. Train goes on from there."""


def _train_obstacles(project: Project) -> "list[Obstacle]":
    from ...core.training.obstacles import obstacles

    return obstacles(project)


class RunController(QObject):
    """Starting Train, Step or Solve stops the others. `session.runs.changed` announces each change."""

    started = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document, self.runs = session, session.document, session.runs
        self.speed = AUTOMATIC
        self.unit: StepUnit = "batch"
        self.endless = False
        """Whether to go on past the chosen number of epochs."""
        self._train = Method("Train", _train_obstacles, self._set_up_run, self._adopt)
        self._solve = Method("Solve", solve_obstacles, self._set_up_solve, self._launch_solve)
        self._preflight = Preflight(session, self._announce)
        self._thread: TrainingThread | None = None
        self._solver: SolveJob | None = None
        self._run: Run | None = None
        self._record: RunRecord | None = None
        self._shown: Moment | None = None
        self._undo_step: object = None
        self._joined_step: object = None
        """The undo step of a run that went on by itself after an edit."""
        self._steps_due = 0
        """Presses of Step that are not yet done. With none, a run goes on to its stop."""
        self._resuming = False
        """Whether an edit has stopped Train, which goes on when the edit is complete."""
        self._scoring: Job | None = None
        self._epochs_wanted: int | None = None
        self._frames = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll_training)
        session.jobs.ticked.connect(self._poll_solver)
        self._document.interrupted.connect(self._abandon)
        self._document.changed.connect(self._follow)
        session.escaped.connect(self.pause)
        session.closing.connect(self._abandon)

    @property
    def state(self) -> RunState:
        if self._preflight.method or self._resuming:
            return RunState.PREPARING
        if self._thread or self._solver:
            return RunState.RUNNING
        if not ((run := self.run) and self._shown and self.runs.untouched):
            return RunState.IDLE
        return RunState.REWOUND if self._shown.seen < run.seen else RunState.PAUSED

    @property
    def going(self) -> bool:
        return self.state in (RunState.PREPARING, RunState.RUNNING)

    @property
    def solving(self) -> bool:
        return self._solver is not None or self._preflight.method is self._solve

    @property
    def training(self) -> bool:
        """Whether Train is going, and not Step or Solve."""
        return self.going and not self.solving and not self._steps_due

    @property
    def run(self) -> "Run | None":
        """The latest run of Train, while the wiring and the data are still the ones that it began with."""
        run = self._run
        current = run and self._record is self.runs.latest and same_task(run.project, self._session.project)
        return run if current else None

    @property
    def epochs(self) -> float:
        """The place in the latest run that the weights on show come from."""
        return self._shown.seen / self._run.rows if self._run and self._shown else 0

    @property
    def last_epoch(self) -> int | None:
        """The epoch at which a run that is going will stop by itself."""
        if self._thread and self._run and not self._steps_due and not self.endless:
            return self._thread.stop // self._run.rows
        return None

    def train(self) -> None:
        """Go on from the weights on show."""
        self._stop_now()
        self._start()

    def step(self) -> None:
        if not self._steps_due:
            self._stop_now()
        self._steps_due += 1
        if not self.going:
            self._start()

    def solve(self) -> None:
        self._stop_now()
        if may_train(self._session.project):
            self._preflight.start(self._solve, object())

    def pause(self) -> None:
        """Stop Train now. Solve stops a moment later, when it has handed in its best weights."""
        self._steps_due = 0
        if self._resuming:
            self._resuming = False
            self._announce()
        self._preflight.cancel()
        if self._solver:
            self._solver.job.cancel()
        if self._thread:
            self._thread.halt()
            self._poll_training()

    def reset(self) -> None:
        self._stop_now()
        self.runs.reset()

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        if self._thread and not self._steps_due:
            self._thread.speed = speed
            self._start_frames()
        self._announce()

    def set_endless(self, endless: bool) -> None:
        self.endless = endless
        if self._thread and not self._steps_due:
            self.train()
        self._announce()

    def rewind(self, epoch: float) -> None:
        """Show the run as it was at `epoch`. `Document.end_stream` then keeps what is shown."""
        self.pause()
        if run := self.run:
            self._show(run, run.now() if epoch >= run.seen / run.rows else run.moment_at(epoch))
            self._announce()

    def _stop_now(self) -> None:
        self.pause()
        self._end_solve()

    def _abandon(self, by_edit: bool = False) -> None:
        """Drop whatever comes after the weights on show, which the document has already kept."""
        resuming = by_edit and self.training
        if self._thread:
            self._thread.halt()
            self._end_thread()
            self._run = None
        self._stop_now()
        if resuming:
            self._resuming = True
            self._announce()

    def _announce(self) -> None:
        if not self.going:
            self._steps_due = 0
        self.runs.rewound_to = self.epochs if self.state is RunState.REWOUND else None
        self.runs.changed.emit()
        self._session.commands_stale.emit()

    def _set_up_run(self, project: Project) -> "Run":
        from ...core.training.run import Run

        run = Run(project, preview=True)
        self._session.live.read(run.project)  # in this thread, so that no view waits for its samples
        return run

    def _set_up_solve(self, project: Project) -> tuple[Project, ResolvedSettings]:
        from ...core.training.solving import solve_settings

        self._session.live.read(marked := project.with_learnt_rows())
        return marked, solve_settings(marked, marked.samples())

    def _launch_solve(self, prepared: tuple[Project, ResolvedSettings], undo_step: object) -> None:
        self._solver = SolveJob(self._session, *prepared, undo_step)
        self._announce()
        self.started.emit()

    def _poll_solver(self) -> None:
        if solver := self._solver:
            ended = solver.job.ended
            solver.show_best()
            if ended:
                self._end_solve()
                if solver.job.cancelled:
                    self._session.tell("Solve was stopped. The best weights so far are kept.")

    def _end_solve(self) -> None:
        if solver := self._solver:
            self._solver = None
            solver.end()
            self._announce()

    def _start(self) -> None:
        run, shown, state = self.run, self._shown, self.state
        if not may_train(self._session.project):
            self._steps_due = 0
        elif run and shown and state is not RunState.IDLE and self._has_settings(run):
            if state is RunState.REWOUND:
                run.rewind(shown.seen // run.rows)
            self._launch(run)
        else:
            # Someone who steps is checking the arithmetic of this very network, however badly it learns.
            self._preflight.start(self._train, object(), strict=not self._steps_due)

    def _adopt(self, run: "Run", undo_step: object) -> None:
        self._run, self._undo_step, self._shown = run, undo_step, run.now()
        self._record = self.runs.add(run.chosen)
        self._launch(run)

    def _launch(self, run: "Run") -> None:
        if self._steps_due:
            self._thread = TrainingThread(run, run.after(self.unit), FLAT_OUT, stepping=True)
        else:
            self._thread = TrainingThread(run, self._next_stop(run), self.speed)
            self._epochs_wanted = self._session.project.training.epochs
        if self._record:
            self._record.epochs, self._record.diverged = self.epochs, False
        self._start_frames()
        self._announce()
        if not self._steps_due and self._undo_step is not self._joined_step:
            self.started.emit()

    def _has_settings(self, run: "Run") -> bool:
        """Say whether `run` has the project's settings. The epochs matter only to a falling rate."""
        if run.chosen.decay_updates:
            return run.project.training == self._session.project.training
        return run.project.training.but(epochs=None) == self._session.project.training.but(epochs=None)

    def _next_stop(self, run: "Run") -> int:
        from ...core.training.defaults import resolve

        if self.endless:
            return _FOREVER
        length = resolve(self._session.project, run.samples).epochs * run.rows
        return (run.seen // length + 1) * length if length else run.seen

    def _start_frames(self) -> None:
        # Flat out, fewer frames leave the processor to the run.
        self._timer.start(33 if self.speed is FLAT_OUT and not self._steps_due else 16)

    def _show(self, run: "Run", moment: "Moment") -> None:
        self._shown = moment
        self.runs.show("Train", run.project.with_network(run.network_of(moment)), self._undo_step)

    def _poll_training(self) -> None:
        thread, run, record = self._thread, self._run, self._record
        if not (thread and run and record):
            return
        ended = thread.ended
        if (moment := thread.latest) is not self._shown:
            record.epochs, record.chosen = moment.seen / run.rows, run.chosen
            self._show(run, moment)
        self._frames += 1
        if ended:
            self._finish(run, record, thread.error)
        elif self._frames % _FRAMES_TO_A_SCORE == 0 and (not self._scoring or self._scoring.ended):
            self._score()

    def _finish(self, run: "Run", record: RunRecord, error: Exception | None) -> None:
        steps_due, record.diverged = self._steps_due, run.diverged is not None
        self._end_thread()
        self._document.end_stream()
        if error:
            raise error
        if run.diverged:
            offers = {f"Start again at {exact(run.diverged.rate)}": partial(self._retry, run.diverged.rate)}
            self._session.warn(f"{run.diverged} The last finite weights are kept.", offers)
        elif steps_due:
            self._session.hint(_after_a_step(run))
            self._steps_due = steps_due - 1
            if self._steps_due:
                self._launch(run)

    def _end_thread(self) -> None:
        self._thread = None
        self._timer.stop()
        self._score()
        self._announce()

    def _retry(self, rate: float) -> None:
        """Train from the weights before the run, since the last finite ones are too large to learn from."""
        self.reset()
        change_settings(self._session, "Change the rate", rate=rate)
        self.train()

    def _score(self) -> None:
        """Compute the curves in a thread of their own, where they slow neither the run nor a frame."""
        run, record, moment = self._run, self._record, self._shown
        if not (run and record and moment):
            return

        def done(curves: "Curves") -> None:
            record.curves = curves
            self.runs.changed.emit()

        work = partial(run.curves, moment)
        self._scoring = self._session.jobs.start("", work, done, key=record, kind=JobKind.DISPLAY)

    def _follow(self, change: Change) -> None:
        if Change.REPLACED in change:
            self._run = self._record = self._shown = None
        if self._resuming or (Change.SETTINGS in change and self.going):
            QTimer.singleShot(0, self, self._go_on)  # not while the document is still announcing

    def _go_on(self) -> None:
        """Go on from the weights on show after an edit. One Undo takes back the edit and what follows it."""
        if not may_train(self._session.project):
            self.pause()
        elif self._resuming and not self._document.moving:
            self._resuming, self._joined_step = False, self._document.join_last_step()
            self._preflight.start(self._train, self._joined_step, strict=False)
        elif self._thread and self.training and self._session.project.training.epochs != self._epochs_wanted:
            self.train()


def _after_a_step(run: "Run") -> str:
    row, batch = run.seen % run.rows, run.chosen.batch
    if not row:
        return f"Epoch {run.epoch:,} is done."
    text = f"Epoch {run.epoch + 1:,}, row {row:,} of {run.rows:,}."
    if row % batch:
        last = min(row + -row % batch, run.rows)
        text += f" The weights change at the end of the batch, after row {last:,}."
    return text
