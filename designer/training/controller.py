"""The window's one run: starting Train or Solve, pausing, stepping and rewinding it, and showing it."""

import time
from enum import Enum, auto
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.project import Project
from ...core.text import exact
from ..document.changes import Change
from ..document.large_edits import has_many_edges, is_large
from ..document.run_log import same_task
from ..document.session import Session
from ..document.shared_edits import change_settings
from .preflight import Preflight, RunMethod
from .training_thread import AUTOMATIC, FLAT_OUT, Speed

if TYPE_CHECKING:
    from ...core.training.run import Run
    from .solve_job import SolveJob
    from .train_job import TrainJob

StepUnit = Literal["row", "batch", "epoch"]

_SECONDS_UNDER_A_GESTURE = 0.5
_EDGES_TO_A_MILLISECOND = 6_000
"""The wait between frames of a run grows with the network, so that taking its weights leaves time to draw."""


class RunState(Enum):
    IDLE = auto()
    """The weights on show belong to no run that could go on."""
    PREPARING = auto()
    RUNNING = auto()
    PAUSED = auto()
    """The weights on show are the latest of a run. Train goes on with it."""
    REWOUND = auto()
    """The weights on show are earlier ones of a run. Train goes on from there."""


def _set_up(job: str, session: Session, project: Project) -> object:
    """Make a `TrainJob` or a `SolveJob`. This runs in a thread, and loads the training code there."""
    return resolve_name(f"{__package__}.{job}")(session, project)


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
        train, solve = (
            partial(_set_up, job, session) for job in ("train_job:TrainJob", "solve_job:SolveJob")
        )
        self._train = RunMethod("Train", train, self._begin_training)
        self._solve = RunMethod("Solve", solve, self._begin_solving, solves=True)
        self._preflight = Preflight(session, self._announce)
        self._trainer: TrainJob | None = None
        self._solver: SolveJob | None = None
        self._joined_step: object = None
        """The undo step of a run that went on by itself after an edit."""
        self._steps_due = 0
        """Presses of Step that are not yet done. With none, a run goes on to its stop."""
        self._resuming = False
        """Whether an edit has stopped Train, which goes on when the edit is complete."""
        self._epochs_wanted: int | None = None
        self._dropped_at: object = None
        """The moment after a step, while the canvas shows which neurons it dropped."""
        self._timer, self._shown_at = QTimer(self), 0.0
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
        if self._solver or (self._trainer and self._trainer.thread):
            return RunState.RUNNING
        if not (self._trainer and self.run and self.runs.untouched):
            return RunState.IDLE
        return RunState.REWOUND if self._trainer.rewound else RunState.PAUSED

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
        job = self._trainer
        is_latest = job and job.record is self.runs.latest
        return job.run if job and is_latest and same_task(job.run.project, self._session.project) else None

    @property
    def epochs(self) -> float:
        """The place in the latest run that the weights on show come from."""
        return self._trainer.epochs if self._trainer else 0

    @property
    def last_epoch(self) -> int | None:
        """The epoch at which a run that is going will stop by itself."""
        if (job := self._trainer) and job.thread and not (self._steps_due or self.endless):
            return job.thread.stop // job.run.rows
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
        if self._session.project.may_train:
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
        if self._trainer and self._trainer.thread:
            self._trainer.thread.halt()
            self._poll_training()

    def reset(self) -> None:
        self._stop_now()
        self.runs.reset()

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        if self._trainer and self._trainer.thread and self.training:
            self._trainer.thread.speed = speed
            self._start_frames()
        self._announce()

    def set_endless(self, endless: bool) -> None:
        self.endless = endless
        if self.state is RunState.RUNNING and self.training:
            self.train()
        self._announce()

    def rewind(self, epoch: float) -> None:
        """Show the run as it was at `epoch`. `Document.end_stream` then keeps what is shown."""
        self.pause()
        if self._trainer and self.run:
            self._trainer.show_epoch(epoch)
            self._announce()

    def _stop_now(self) -> None:
        self.pause()
        self._end_solve()

    def _abandon(self, by_edit: bool = False) -> None:
        """Drop whatever comes after the weights on show, which the document has already kept."""
        if not self.going:
            return
        resuming = by_edit and self.training
        if (job := self._trainer) and job.thread:
            self._timer.stop()
            job.end()
            self._trainer = None
        self._stop_now()
        self._resuming = resuming
        self._announce()

    def _announce(self) -> None:
        if not self.going:
            self._steps_due = 0
        self.runs.rewound_to = self.epochs if self.state is RunState.REWOUND else None
        self._uncross_dropped()
        self.runs.changed.emit()
        self._session.commands_stale.emit()

    def _uncross_dropped(self) -> None:
        """Stop showing a step's dropped neurons, once other weights or settings are on show."""
        job = self._trainer
        stands = (
            job and job.shown is self._dropped_at and self.state is RunState.PAUSED and job.has_settings()
        )
        if self._dropped_at and not stands:
            self._dropped_at = None
            self._session.show_dropped([])
            self._session.hint("")

    def _begin_solving(self, solver: "SolveJob", undo_step: object) -> None:
        self._solver = solver
        solver.begin(undo_step)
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
        if self._solver:
            self._solver = None
            self._document.end_stream()
            self._session.live.review_axes()
            self._announce()

    def _start(self) -> None:
        job = self._trainer
        if not self._session.project.may_train:
            self._steps_due = 0
        elif job and self.state is not RunState.IDLE and job.has_settings():
            self._advance(job)
        else:
            # Someone who steps is checking the arithmetic of this very network, however badly it learns.
            self._preflight.start(self._train, object(), strict=not self._steps_due)

    def _begin_training(self, job: "TrainJob", undo_step: object) -> None:
        self._trainer = job
        job.begin(undo_step)
        self._advance(job, by_user=undo_step is not self._joined_step)
        for obstacle in job.run.warnings if undo_step is self._joined_step else ():
            if obstacle.kind == "learnt_validation":  # no question came before this run
                self._session.warn(obstacle.message)

    def _advance(self, job: "TrainJob", by_user: bool = True) -> None:
        job.forget_later_epochs(stepping=bool(self._steps_due))
        if self._steps_due:
            job.advance(job.run.after(self.unit), FLAT_OUT, stepping=True)
        else:
            job.advance(job.next_stop(self.endless), self.speed)
            self._epochs_wanted = self._session.project.training.epochs
        self._start_frames()
        self._announce()
        if by_user and not self._steps_due:
            self.started.emit()

    def _start_frames(self) -> None:
        # Flat out, fewer frames leave the processor to the run.
        least = 33 if self.speed is FLAT_OUT and not self._steps_due else 16
        self._timer.start(max(least, len(self._document.network.weights) // _EDGES_TO_A_MILLISECOND))

    def _poll_training(self) -> None:
        if not ((job := self._trainer) and (thread := job.thread)):
            return
        ended = thread.ended
        # New weights of a large network take most of a frame to draw, and the user's hand comes first.
        in_hand = self._session.gesture is not None and has_many_edges(self._document.network)
        if in_hand and not ended and time.monotonic() - self._shown_at < _SECONDS_UNDER_A_GESTURE:
            return
        self._shown_at = time.monotonic()
        job.show_latest()
        if not ended:
            return
        steps_due = self._steps_due
        self._timer.stop()
        job.end()
        if thread.completed and job.run.settings.keep_best and not steps_due:
            self._session.tell(job.show_best())
        self._announce()
        self._document.end_stream()
        if thread.completed and not steps_due:
            job.check_for_stall()
            self._session.live.review_axes()
        if thread.error:
            raise thread.error
        if diverged := job.run.diverged:
            offers = {f"Start again at {exact(diverged.rate)}": partial(self._retry, diverged.rate)}
            self._session.warn(f"{diverged} The last finite weights are kept.", offers)
        elif steps_due:
            self._dropped_at = job.shown if job.run.settings.dropout else None
            if self._dropped_at:
                self._session.show_dropped(job.dropped())
            crossed = " The crossed neurons were dropped for the last row." * bool(job.dropped())
            self._session.hint(job.describe_place() + crossed)
            self._steps_due = steps_due - 1
            if self._steps_due:
                self._advance(job)

    def _retry(self, rate: float) -> None:
        """Train from the weights before the run, since the last finite ones are too large to learn from."""
        self.reset()
        change_settings(self._session, "Change the rate", rate=rate)
        self.train()

    def _follow(self, change: Change) -> None:
        if Change.REPLACED in change:
            self._abandon(self.training)
            self._trainer = None
        elif Change.DATA in change and not (self.going or self.run) and is_large(self._session.project):
            self._trainer = None  # kept for an Undo, it would hold the old data twice
        if self._dropped_at:
            QTimer.singleShot(0, self, self._uncross_dropped)
        if self._resuming or (Change.SETTINGS in change and self.going):
            QTimer.singleShot(0, self, self._go_on)  # not while the document is still announcing

    def _go_on(self) -> None:
        """Go on from the weights on show after an edit. One Undo takes back the edit and what follows it."""
        epochs = self._session.project.training.epochs
        if not self._session.project.may_train:
            self.pause()
        elif self._resuming and not self._document.moving:
            self._resuming, self._joined_step = False, self._document.join_last_step()
            self._preflight.start(self._train, self._joined_step, strict=False)
        elif self.state is RunState.RUNNING and self.training and epochs != self._epochs_wanted:
            self.train()
