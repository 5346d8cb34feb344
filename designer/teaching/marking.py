"""The open exercise's mark, worked out once for the views that show it."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from ...core.errors import Progress
from ...core.project import Project
from ..document.changes import Change, between
from ..document.session import Session
from ..tasks.background import Background
from .exercise_progress import note_solved

if TYPE_CHECKING:
    from ...core.teaching.marking import Mark
    from ...core.teaching.task import Task

_QUICK_WORK = 2_000_000
"""What is marked without a thread."""


class Marking(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.task: Task | None = None
        self.mark: Mark | None = None
        """None while it is being worked out, so that an old pass is never shown for a new network."""
        self.problem = ""
        """Why the exercise cannot be marked at all."""
        self._marked: Project | None = None
        self._result = Background[Any](session.jobs, self._take, failed=self._take)

    def update(self) -> None:
        """Mark the project if it has changed. Views call this, so nothing is marked unless it is shown."""
        from ...core.teaching.marking import marking_cost

        session, project, before = self._session, self._session.project, self._marked
        if before and not between(before, project) & Change.VALUES and not self._was_put_off():
            self._note_pass()
            return
        if not before or before.data is not project.data or before.exercise != project.exercise:
            self.task = None
        self._result.cancel()
        self.mark, self.problem, self._marked = None, "", project
        quick = marking_cost(len(project.data or ()), project.network) <= _QUICK_WORK
        if quick or not session.document.moving:
            self._result.request(partial(_judge, project, self.task), quick)
        if not quick:
            self.changed.emit()

    def _was_put_off(self) -> bool:
        """Say whether marking was put off during a drag or a run, or its job was cancelled."""
        return self.mark is None and not (self.problem or self._result.busy or self._session.document.moving)

    def _take(self, result: "tuple[Task, Mark] | str") -> None:
        if not self._marked or between(self._marked, self._session.project) & Change.VALUES:
            return
        if isinstance(result, str):
            self.problem = result
        else:
            self.task, self.mark = result
            self._note_pass()
        self.changed.emit()

    def _note_pass(self) -> None:
        # A drag or a run may pass through an answer without stopping there.
        if self.task and self.mark and self.mark.passed and not self._session.document.moving:
            note_solved(self._session.preferences, self.task.exercise)


def _judge(project: Project, task: "Task | None", progress: Progress) -> "tuple[Task, Mark]":
    from ...core.teaching.marking import mark
    from ...core.teaching.task import task_of

    task = task or task_of(project)
    return task, mark(task, project.network, progress)
