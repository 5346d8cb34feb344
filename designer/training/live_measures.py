"""The measures of the weights on show, worked out once for all the views that show them."""

import time

from PySide6.QtCore import QObject, Signal

from ...core.data.samples import Samples
from ...core.errors import Progress
from ...core.project import Project
from ...core.training.defaults import resolve
from ...core.training.measures import Measures, measure_split
from ..document.changes import Change, between
from ..document.session import Session
from ..tasks.background import Background

_QUICK_PRODUCTS = 1_000_000
"""Rows times edges that are measured without a thread."""
_REST = 5


class LiveMeasures(QObject):
    """A view calls `update` when it refreshes, and redraws on `changed`. Hidden views thus cost nothing."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.parts: dict[str, Measures] = {}
        """By the name of each part that has rows. It is empty when no row has a target."""
        self._asked: Project | None = None
        self._latest: tuple[Project, Samples] | None = None
        self._rest_until = 0.0
        self._value = Background(session.jobs, self._take)

    def update(self) -> None:
        project, samples = self._session.project, self._session.live.samples
        change = between(self._asked, project) if self._asked else Change.EVERYTHING
        if not change & Change.VALUES and (self.parts or self._value.busy):
            return
        self._asked = project
        if not samples or not samples.has_targets.any():
            self._latest = None
            self._value.cancel()
            self._take({})
            return

        self._latest = project, samples

        def work(progress: Progress) -> dict[str, Measures]:
            while not quick and time.perf_counter() < self._rest_until and self._session.document.moving:
                progress(0)
                time.sleep(0.02)
            # The run has gone on during the rest, so its latest weights are measured.
            began, (latest, rows) = time.perf_counter(), self._latest or (project, samples)
            parts = measure_split(latest.network, rows, resolve(latest, rows).loss, progress)
            # Measuring a large table again and again would take the processor from the run itself.
            taken = time.perf_counter() - began
            self._rest_until = 0 if quick else began + _REST * taken
            return parts

        quick = len(samples) * (len(project.network.weights) + 20) <= _QUICK_PRODUCTS
        other_task = bool(change & (Change.STRUCTURE | Change.DATA))
        if other_task and not quick:
            self._take({})
        self._value.request(work, quick, let_finish=self._session.document.moving and not other_task)

    def _take(self, parts: dict[str, Measures]) -> None:
        self.parts = parts
        self.changed.emit()
