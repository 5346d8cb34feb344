"""Where the user is in the working: the row in hand, the step reached, and the updates applied."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from ....core.analysis.working.notation import MAX_DIGITS, USUAL_DIGITS
from ....core.analysis.working.sheet import Key, Sheet, choices
from ....core.analysis.working.update import OptimizerState, Update
from ....core.arrays import Floats
from ....core.errors import Progress, no_progress
from ....core.network import Network
from ....core.project import Project
from ....core.settings import ResolvedSettings
from ...document.changes import Change
from ...document.large_edits import compute_waiting
from ...document.session import Session

_MEMORY_BYTES = 64_000_000


class Stepping(QObject):
    """The row is the probe. Its targets are the ones typed for it, or else those of the data."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.digits = min(max(session.preferences.get("digits", int, USUAL_DIGITS), 0), MAX_DIGITS)
        self._forget()
        session.document.changed.connect(self._follow)

    def _forget(self) -> None:
        self.sheet: Sheet | None = None
        self.place = 0
        """The step in hand, from 0."""
        self._key: Key | None = None
        self._row = 0
        self._typed: dict[int, float] = {}
        self._typed_for = b""
        self._memories: dict[object, OptimizerState] = {}

    def _follow(self, change: Change) -> None:
        if Change.REPLACED in change:
            self._forget()

    @property
    def kind(self) -> str | None:
        """That of the step in hand: one of `PHASES`."""
        return self.sheet.kind(self.place) if self.sheet else None

    def data_row(self) -> int | None:
        """Find the place among the samples of a row that equals the probe."""
        samples, probe = self._session.live.samples, self._session.live.probe
        if not samples:
            return None
        if self._row >= len(samples) or (samples.inputs[self._row] != probe).any():
            if (found := samples.find(probe)) is None:
                return None
            self._row = found
        return self._row

    def _output_ids(self) -> list[int]:
        network = self._session.network
        return network.structure.ids[network.outputs].tolist()

    def _current_row(self) -> tuple[int | None, Floats]:
        live, row = self._session.live, self.data_row()
        if row is not None and live.probe.tobytes() != self._typed_for:
            self._typed = {}
        if live.samples and row is not None and not self._typed:
            return row, live.samples.targets[row]
        return None, np.array([self._typed.get(node, np.nan) for node in self._output_ids()], float)

    def prepare(self) -> Callable[[Progress], Sheet]:
        """Return a function that makes the sheet for the project as it is now. Any thread may call it."""
        project, live = self._session.project, self._session.live
        (row, targets), probe, samples = self._current_row(), live.probe, live.samples
        digits, memories = self.digits, dict(self._memories)

        def make(progress: Progress) -> Sheet:
            moment = memories and _optimizer_key(project.network, choices(project, samples, probe, targets))
            return Sheet(
                project, probe, targets, digits, memories.get(moment or None), samples, row, 1, progress
            )

        return make

    def take(self, sheet: Sheet) -> None:
        """Show a new sheet at the same step. If an edit has removed that step, an undo finds it again."""
        found = sheet.find(self._key) if self._key else 0
        self.sheet, self.place = sheet, min(self.place, len(sheet) - 1) if found is None else found

    def go(self, place: int) -> None:
        if self.sheet:
            self.place = min(max(place, 0), len(self.sheet) - 1)
            self._key = self.sheet.key(self.place)
            self.changed.emit()

    def go_to_row(self, row: int) -> None:
        if samples := self._session.live.samples:
            self._row, self._typed = row % len(samples), {}
            self._session.live.set_probe(samples.inputs[self._row])

    def next_row(self, by: int = 1) -> None:
        row = self.data_row()
        self.go_to_row(0 if row is None else row + by)

    def type_inputs(self, inputs: ArrayLike) -> None:
        self._typed_for = np.asarray(inputs, float).tobytes()
        self._session.live.set_probe(inputs)

    def type_targets(self, targets: list[float]) -> None:
        """Use these targets for the current row. With an empty list, use the data's again."""
        self._typed = dict(zip(self._output_ids(), targets, strict=False))
        self._typed_for = self._session.live.probe.tobytes()
        self._session.document.announce(Change.PROBE)

    def set_digits(self, digits: int) -> None:
        self.digits = min(max(digits, 0), MAX_DIGITS)
        self._session.preferences.set("digits", self.digits)
        self._session.document.announce(Change.PROBE)

    def apply(self) -> bool:
        """Make the update as one undo step, and start again from the first step."""
        project, samples = self._session.project, self._session.live.samples
        make = self.prepare()  # the sheet on show may lag behind a drag, a run or a job

        def work() -> tuple[Update, Project, object] | None:
            sheet = make(no_progress)
            if not sheet.update:
                return None
            after = sheet.update.applied()
            learnt = project.with_learnt_rows(samples) if samples else project
            if samples and sheet.row is not None and not samples.training[sheet.row]:
                no = np.zeros(1, bool)  # a row that has made an update is held out no longer
                learnt = learnt.with_learnt_rows(
                    replace(samples.only(np.array([sheet.row])), test=no, validation=no)
                )
            self._session.live.read(learnt)
            return sheet.update, learnt.with_network(after), _optimizer_key(after, sheet.settings)

        made = project.may_train and compute_waiting(self._session, "Updating", project, work)
        if not made:
            return False
        update, after, moment = made
        memory = self._memories[moment] = update.next
        while len(self._memories) > max(_MEMORY_BYTES // (memory.state.nbytes + 4096), 2):
            del self._memories[next(iter(self._memories))]
        self._key = None
        same = np.array_equal(update.before, update.after)
        self._session.document.edit("Apply update", lambda present: present.with_weights_of(after))
        self._session.document.announce(Change.PROBE)  # the optimizer moves on even when no weight does
        self._session.hint(
            "This row changes no weight." if same else "Updated the weights. Undo takes it back."
        )
        self.changed.emit()
        return True


def _optimizer_key(network: Network, settings: ResolvedSettings) -> object:
    """Key an optimizer's state by the weights that it left. So Undo brings it back, and other weights
    start afresh, as they do in a run."""
    digest = hashlib.sha256()
    for array in (network.weights, network.biases, network.structure.edge_keys):
        digest.update((array + 0).tobytes())
    return digest.digest(), settings.optimizer, bool(settings.momentum)
