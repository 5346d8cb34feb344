"""A network being built for a truth table: shown at once, and replaced whenever the search does better."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...core.project import Project
from ...core.text import counted
from ..document.changes import Change, between
from ..document.session import Session
from ..tasks.jobs import Job

if TYPE_CHECKING:
    from ...core.analysis.logic.boolean_task import BooleanTask
    from ...core.analysis.logic.synthesis import Synthesis


class SynthesisSearch(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._job: Job | None = None
        self._found: list[Synthesis] = []
        """The worker appends to it."""
        self._shown: Synthesis | None = None
        self._left = session.project
        """The project as the search last left it."""
        self._placed: Callable[[], object] = lambda: None
        session.jobs.ticked.connect(self._poll)

    def start(self, task: "BooleanTask", placed: Callable[[], object]) -> None:
        """Begin the search. `placed` is called after each network that is put on the canvas."""
        from ...core.analysis.logic.synthesis import SECONDS, synthesize

        self._session.document.interrupt()
        found = self._found = []
        self._shown, self._placed = None, placed
        self._job = self._session.jobs.start(
            "Searching for a smaller network",
            lambda progress: synthesize(task, SECONDS, progress, found.append),
            self._done,
            key=self,
        )

    def _poll(self) -> None:
        if not (job := self._job) or self._session.jobs.waiting:  # an edit that waits is about this network
            return
        if self._shown and between(self._left, self._session.project) & Change.NETWORK_OR_DATA:
            # The user has gone on from what was built, and that work must not be replaced.
            job.cancel()
            self._job = None
        elif job.cancelled:
            self._job = None
            if self._shown:
                self._session.tell(f"The search was stopped. {self._shown.summary}")
        elif self._found and (best := self._found[-1]) is not self._shown and self._show(best):
            hidden = counted(best.hidden, "hidden neuron")
            self._session.tell(f"Right on every row, with {hidden}. Searching for fewer…")

    def _show(self, result: "Synthesis") -> bool:
        built, job = result.project, self._job

        def edit(project: Project) -> Project:
            network = replace(built.network, own_activations=project.network.own_activations)
            return project.but(network=network, data=built.data, signed=built.signed)

        if not self._session.document.edit("Build network", edit, merge=job):
            self._session.jobs.cancel(self)
            self._job = None
            return False
        self._session.document.announce(Change.REPLACED)
        self._shown, self._left = result, self._session.project
        self._placed()
        return True

    def _done(self, result: "Synthesis") -> None:
        if self._shown and (self._shown.project is result.project or self._show(result)):
            self._session.tell(f"Right on every row. {result.summary}")
        self._job = None
