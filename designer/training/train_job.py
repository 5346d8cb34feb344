"""Train in the window: one run, the thread that advances it, and the weights of it that are on show."""

from functools import partial

import numpy as np

from ...core.engine.schedule import dropout_masks
from ...core.project import Project
from ...core.training.curves import Curves
from ...core.training.defaults import resolve
from ...core.training.run import Checkpoint, Run
from ...core.training.stalls import stall_notes
from ..document.session import Session
from ..tasks.background import Background
from .training_thread import Speed, TrainingThread

_FOREVER = 2**62
_FRAMES_TO_A_CURVE = 8
_ROUGH_CURVE_SECONDS = 0.2
"""Scoring every checkpoint can be slower than the run. A rough curve keeps up with it."""


class TrainJob:
    def __init__(self, session: Session, project: Project) -> None:
        """Set the run up, which any thread may do. Nothing shows until `begin`."""
        self._session, self.run = session, Run(project, preview=True)
        session.live.look_ahead(self.run.project)  # so that no view has to wait for its samples
        self.shown = self.run.now()
        self.thread: TrainingThread | None = None
        self._curves = Background(session.jobs, self._take_curves)
        self._stall = Background(session.jobs, self._take_stall_notes)
        self._frames = 0
        self._shows_best = False
        """Whether the run went back to its best epoch by itself. Train then goes on from the last one."""

    def begin(self, undo_step: object) -> None:
        self._undo_step, self.record = undo_step, self._session.runs.add(self.run.settings)

    @property
    def epochs(self) -> float:
        return self.shown.seen / self.run.rows

    @property
    def rewound(self) -> bool:
        return self.shown.seen < self.run.seen

    def has_settings(self) -> bool:
        """Say whether the run has the project's settings. The epochs matter only to a falling rate."""
        own, wanted = self.run.project.training, self._session.project.training
        return own == (wanted if self.run.settings.decay_updates else wanted.but(epochs=own.epochs))

    def next_stop(self, endless: bool) -> int:
        """Return the rows seen at the end of the chosen number of epochs, or of as many more."""
        run = self.run
        length = _FOREVER if endless else resolve(self._session.project, run.samples).epochs * run.rows
        return (run.seen // length + 1) * length if length else run.seen

    def forget_later_epochs(self, stepping: bool) -> None:
        if self._shows_best and not stepping:
            self._show(self.run.now())
        elif self.rewound:
            self.run.rewind(self.shown.seen // self.run.rows)

    def advance(self, stop: int, speed: Speed, stepping: bool = False) -> None:
        self._stall.cancel()
        self.thread = TrainingThread(self.run, stop, speed, stepping)
        self.record.epochs, self.record.diverged = self.epochs, False
        self.record.best_epoch = self.shown.best_epoch

    def show_latest(self) -> None:
        if self.thread and (checkpoint := self.thread.latest) is not self.shown:
            self.record.epochs, self.record.settings = checkpoint.seen / self.run.rows, self.run.settings
            self.record.best_epoch = checkpoint.best_epoch
            self._show(checkpoint)
        self._frames += 1
        if self._frames % _FRAMES_TO_A_CURVE == 0 and not self._curves.busy:
            self._request_rough_curves()

    def _request_rough_curves(self) -> None:
        self._curves.request(partial(self.run.curves, self.shown, seconds=_ROUGH_CURVE_SECONDS))

    def show_epoch(self, epoch: float) -> None:
        run = self.run
        self._show(run.now() if epoch >= run.seen / run.rows else run.checkpoint_at(epoch))

    def end(self) -> None:
        """Stop the thread, and draw the curves up to the weights on show."""
        if self.thread:
            self.thread.halt()
        self.thread, self.record.diverged = None, self.run.diverged is not None
        self._request_rough_curves()
        self._curves.request(partial(self.run.curves, self.shown), let_finish=True)

    def show_best(self) -> str:
        """Go back to the best epoch of a run that has ended, and say so."""
        run = self.run
        self._show(run.kept())
        self._shows_best = True
        kept = f"Epoch {self.epochs:,.0f} had the least validation loss, so its weights are kept."
        return f"The patience ended at epoch {run.epoch:,}. {kept}" if run.out_of_patience else kept

    def check_for_stall(self) -> None:
        """Warn, a moment later, if the run that has just ended learnt nothing."""
        self._stall.request(partial(stall_notes, self._session.project, self.run.samples, self.run.settings))

    def _take_stall_notes(self, notes: list[str]) -> None:
        if notes and self.record is self._session.runs.latest and self._session.runs.untouched:
            self._session.warn(notes[0])

    def dropped(self) -> list[int]:
        """List the neurons that dropout left out for the last row seen."""
        if not (self.run.settings.dropout and self.shown.seen):
            return []
        mask = dropout_masks(self.run.project.network, self.run.settings, self.shown.seen - 1, 1)[0]
        return np.flatnonzero(mask == 0).tolist()

    def describe_place(self) -> str:
        """Say where a step has got to."""
        run = self.run
        row, batch = run.seen % run.rows, run.settings.batch
        if not row:
            return f"Epoch {run.epoch:,} is done."
        text = f"Epoch {run.epoch + 1:,}, row {row:,} of {run.rows:,}."
        if row % batch:
            last = min(row + -row % batch, run.rows)
            text += f" The weights change at the end of the batch, after row {last:,}."
        return text

    def _show(self, checkpoint: Checkpoint) -> None:
        self._shows_best = False
        self.shown, trained = checkpoint, self.run.project.with_network(self.run.network_of(checkpoint))
        self._session.runs.show("Train", trained, self._undo_step)

    def _take_curves(self, curves: Curves) -> None:
        self.record.curves = curves
        self._session.runs.changed.emit()
