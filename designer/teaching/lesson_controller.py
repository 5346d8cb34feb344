"""The lesson that is open in a window: moving between its steps, and noticing when one is done."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.errors import BadInput, Progress
from ...core.formats.project_file import load, save
from ...core.history import History
from ...core.project import Project
from ...core.teaching.lessons.goals import Finding, passes
from ...core.teaching.lessons.library import load_lesson
from ...core.teaching.lessons.play import LessonPosition
from ...core.teaching.lessons.recipes import Attempt
from ..document.changes import Change
from ..document.session import Session
from ..tasks.background import Background
from .lesson_progress import LessonFile, LessonProgress

_PACE_MS = 120
_QUICK = 5_000
"""Edges, and rows, that are judged without a thread."""


class LessonController(QObject):
    changed = Signal()
    step_shown = Signal()
    """A step has been put into the window, or put back."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self.file: LessonFile | None = None
        self.position: LessonPosition | None = None
        self.findings: list[Finding] = []
        self.hints = 0
        self.answer: float | None = None
        self._history: History | None = None
        self._kept: Project | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PACE_MS)
        self._timer.timeout.connect(self.check)
        self._document.changed.connect(self._follow)
        self._judging = Background(session.jobs, self._take_findings)
        session.line_answer.changed.connect(self._check_soon)

    @property
    def progress(self) -> LessonProgress:
        assert self.file
        return LessonProgress(self._session.preferences, self.file)

    @property
    def is_open(self) -> bool:
        """Whether the open project is still the one that the lesson opened."""
        return self.position is not None and self._document.history is self._history

    @property
    def done(self) -> bool:
        return self.position is not None and self.position.number in self.progress.done

    def begin(self, file: LessonFile) -> None:
        """Open a lesson at the first step that is not done."""
        try:
            lesson = load_lesson(file.path)
        except BadInput as error:
            return self._session.warn(str(error))
        done = LessonProgress(self._session.preferences, file).done
        first = next((number for number in range(len(lesson.steps)) if number not in done), 0)
        return self._travel(file, LessonPosition(lesson, first))

    def go(self, number: int) -> None:
        if self.file and self.position:
            self._travel(self.file, LessonPosition(self.position.lesson, number))

    def start_over(self) -> None:
        """Forget this lesson's ticks, and the work left in its steps."""
        if self.position:
            self.progress.forget(len(self.position.lesson.steps))
            if self.is_open and self._document.path is None:
                self._kept = self._document.project
            self.go(0)

    def close(self) -> None:
        """End the lesson. The network stays open, as the user's own work from now on."""
        self._session.jobs.cancel(self)
        self._save_draft()
        self.file = self.position = None
        self.changed.emit()

    def restart(self) -> None:
        def arrive(position: LessonPosition, start: Attempt) -> None:
            self.progress.mark(position.number, False, len(position.lesson.steps))
            self.hints = 0
            self._take("Restart the step", start)

        if position := self.position:
            self._work(position.start, partial(arrive, position))

    def hint(self) -> None:
        self.hints += 1
        self.changed.emit()

    def reply(self, answer: float | None) -> None:
        self.answer = answer
        self.check()

    def show_me(self) -> None:
        """Make the step's edit, which Undo takes back. Then press its button, so that it can be watched."""
        if not (position := self.position):
            return
        show, self.hints = position.step.show, len(position.step.hints)

        def arrive(attempt: Attempt) -> None:
            self._take("Show me", attempt)
            for _ in range(show.times if show.press else 0):
                self._session.run(str(show.press))

        if self._is_small() and (mended := position.mended(self._attempt())):
            arrive(mended)
        else:
            self._work(position.before_press, arrive)

    def check(self) -> None:
        if not (self.is_open and (position := self.position)):
            return
        attempt = self._attempt()
        if (quick := self._is_small()) or not self._document.moving:
            self._judging.request(lambda _: (position, attempt.project, position.judge(attempt)), quick)

    def _take_findings(self, result: tuple[LessonPosition, Project, list[Finding]]) -> None:
        position, project, findings = result
        if position is self.position and project is self._document.project:
            self.findings = findings
            # A drag or a run may pass through an answer without stopping there.
            if passes(findings) and not self._document.moving and not self.done:
                self.progress.mark(position.number, True, len(position.lesson.steps))
            self.changed.emit()

    def _is_small(self) -> bool:
        project = self._document.project
        return max(len(project.network.weights), len(project.data or ())) <= _QUICK

    def _attempt(self) -> Attempt:
        separation = self._session.line_answer.separation
        proof = separation is not None and not separation.separable
        return Attempt(self._document.project, self._session.live.probe.tolist(), self.answer, proof)

    def _work(self, work: Callable[[Progress], Attempt], done: Callable[[Attempt], object]) -> None:
        self._session.jobs.start("Setting up the step", work, done, key=self)

    def _travel(self, file: LessonFile, position: LessonPosition) -> None:
        here, draft = self.position, LessonProgress(self._session.preferences, file).draft(position.number)
        follows = self.is_open and file == self.file and here and position.number == here.number + 1
        carries = bool(follows and position.step.carry and self._document.path is None)
        own = self._document.project if carries and here and passes(self.findings) else None

        def work(progress: Progress) -> Attempt:
            start = (own and position.carried(own)) or position.start(progress)
            with suppress(BadInput):
                return replace(start, project=load(draft)) if draft else start
            return start

        def arrive(start: Attempt) -> None:
            if not (self._save_draft() or self._session.user.may_drop_work()):
                return
            self.file, self.position, self.findings, self.hints = file, position, [], 0
            # Going on in the same history keeps the earlier runs' curves, to compare with.
            if not (carries and self.is_open):
                self._document.open(start.project, name=file.project_name)
                self._history = self._document.history
            self._take("Next step", start)
            self._kept = self._document.project

        self._work(work, arrive)

    def keep_work(self) -> bool:
        """Save the work with its step, unless it has been renamed, as it is for the user's own data."""
        return bool(self.file and self._document.name == self.file.project_name) and self._save_draft()

    def _save_draft(self) -> bool:
        """Keep the work in this step for a return to it. False when the open project is not kept by that."""
        self._session.cancel_gesture()
        self._document.end_stream()
        project = self._document.project
        if project is self._kept:
            return True
        draft = self.progress.draft(self.position.number) if self.position and self.is_open else None
        if draft is None or self._document.path:
            return False
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            self._session.jobs.wait("Keeping your work", partial(save, project, draft))
        except (OSError, BadInput):
            return False
        self._kept = project
        return True

    def _take(self, label: str, attempt: Attempt) -> None:
        if not (self.is_open and self.position):
            return
        self._document.interrupt()
        self._document.edit(label, lambda _: attempt.project)
        network, self.answer = self._document.network, attempt.answer
        if attempt.probe and len(attempt.probe) == len(network.inputs):
            self._session.live.set_probe(attempt.probe)
        wanted = self.position.step.select
        self._session.selection.set([n for n, node in enumerate(network.nodes) if node.name in wanted])
        self.step_shown.emit()
        self.check()

    def _check_soon(self) -> None:
        if self.position and not self._timer.isActive():
            self._timer.start()

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self.changed.emit()
        elif change & (Change.VALUES | Change.PROBE | Change.HISTORY):
            self._check_soon()
