"""The runs of the open project, for the curves and for Reset."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.project import Edit, Project
from ...core.settings import ResolvedSettings
from ...core.training.run_records import RunRecord, describe_run
from .changes import Change
from .document import Document

_MAX_RECORDS = 100


def take_weights(source: Project) -> Edit:
    """Make the edit that takes the weights, the biases and the learnt rows of `source`, and nothing else."""
    return lambda present: present.with_weights_of(source)


def same_task(one: Project, other: Project) -> bool:
    """Say whether two projects have the same wiring and the same data."""
    same_wiring = one.network.structure is other.network.structure
    return same_wiring and one.data is other.data and one.signed == other.signed


class RunLog(QObject):
    changed = Signal()
    """A record has changed, or the state of the run."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.records: list[RunRecord] = []
        """Oldest first."""
        self.rewound_to: float | None = None
        """The epoch on show, while that is an earlier one of the latest run."""
        self._before_runs: Project | None = None
        self._last_shown: Project | None = None
        self._data_source: str | None = None
        document.changed.connect(self._follow)

    @property
    def latest(self) -> RunRecord | None:
        return self.records[-1] if self.records else None

    def add(self, settings: ResolvedSettings, solve: bool = False) -> RunRecord:
        project, last = self._document.project, self.latest.number if self.latest else 0
        texts = describe_run(project, settings, solve, last if self.untouched else None)
        if not self.untouched:
            self._before_runs = project
        self._last_shown, record = project, RunRecord(last + 1, settings, texts, solve)
        self.records = [*self.records[1 - _MAX_RECORDS :], record]
        return record

    def show(self, label: str, trained: Project, undo_step: object) -> None:
        """Stream a run's weights into the document. All with the same `undo_step` are undone together."""
        self._last_shown = trained
        self._document.stream(label, take_weights(trained), undo_step)

    @property
    def untouched(self) -> bool:
        """Whether the network is just as the last run left it."""
        return self._has_weights_of(self._last_shown)

    @property
    def can_reset(self) -> bool:
        start = self._before_runs
        fits = start is not None and start.network.structure is self._document.network.structure
        return fits and not self._has_weights_of(start)

    def reset(self) -> None:
        """Put back the weights from before the run, or before the first of several runs in a row."""
        if self._before_runs and self.can_reset:
            self._last_shown = None
            self._document.edit("Reset weights", take_weights(self._before_runs))

    def remove(self, unwanted: list[RunRecord]) -> None:
        """Forget some of the earlier runs."""
        self.records = [record for record in self.records if record not in unwanted]
        self.changed.emit()

    def _has_weights_of(self, other: Project | None) -> bool:
        network = self._document.network
        return (
            other is not None
            and other.network.structure is network.structure
            and np.array_equal(other.network.weights, network.weights)
            and np.array_equal(other.network.biases, network.biases)
        )

    def _follow(self, change: Change) -> None:
        data = self._document.project.data
        source_before, self._data_source = self._data_source, None if data is None else data.source
        # Losses on another data set cannot be compared with the next run's.
        if Change.REPLACED in change or self._data_source != source_before:
            self.records, self.rewound_to, self._before_runs, self._last_shown = [], None, None, None
            self.changed.emit()
