"""The number of problems, for the Problems tab's title, kept up to date while that tab is out of sight."""

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.errors import Progress
from ...core.project import Project
from ..document.changes import Change, between
from ..document.large_edits import is_large
from ..document.session import Session
from ..tasks.background import Background

_REST = 600
"""Milliseconds without an edit before the project is checked."""


class ProblemCount(QObject):
    """It checks only a project that is at rest and not large, so it slows no drag and no run."""

    titled = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._counted: Project | None = None
        self._count: Background[tuple[Project, int]] = Background(
            session.jobs, lambda found: self.take(*found), lambda _: self._show(0)
        )
        self._rest = QTimer(self, singleShot=True, interval=_REST)
        self._rest.timeout.connect(self.check)
        session.document.changed.connect(self._follow)
        session.closing.connect(self._rest.stop)
        self._rest.start()

    def take(self, project: Project, count: int) -> None:
        """Show a count that was made for `project`, here or in the tab."""
        self._counted = project
        self._show(count)

    def _show(self, count: int) -> None:
        self.titled.emit(f"Problems ({count:,})" if count else "Problems")

    def _follow(self, change: Change) -> None:
        if Change.REPLACED in change:
            self._counted = None
            self._show(0)
        if change & (Change.VALUES | Change.HISTORY):
            self._count.cancel()
            self._rest.start()

    def check(self) -> None:
        """Start counting now, unless the count on show is up to date."""
        project = self._session.project
        if self._session.document.moving or (
            self._counted and not between(self._counted, project) & Change.VALUES
        ):
            return

        def work(progress: Progress) -> tuple[Project, int]:
            from ...core.analysis.problems import find_problems

            return project, 0 if is_large(project) else len(find_problems(project, progress).problems)

        self._count.request(work)
