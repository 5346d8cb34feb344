"""The Problems tab: why the network cannot work or does not learn, with a fix for each."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...core.analysis.problems import Problem, Report, find_problems
from ...core.project import Project
from ...core.text import counted
from ..document.changes import Change, between
from ..document.large_edits import edit_large
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..widgets.basics import (
    ElidedLabel,
    button,
    column,
    empty_note,
    holding,
    label,
    link,
    menu_text,
    named,
    row,
    scrolling,
)
from .problem_count import ProblemCount


class _ProblemRow(QWidget):
    def __init__(self, problem: Problem, show: Callable[[], object], fix: Callable[[int], object]) -> None:
        super().__init__()
        self.why = label(problem.why, wrap=True)
        self.why.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.fixes = [button(menu_text(title), partial(fix, at)) for at, title in enumerate(problem.fixes)]
        self.point = named(link("Show", show, "Select its nodes on the canvas"), f"Show: {problem.title}")
        heading = row(label(problem.title, "strong"), self.point, None, *self.fixes, spacing=6)
        self.setLayout(column(heading, self.why, spacing=2))
        self.point.setVisible(bool(problem.nodes))


class ProblemsPanel(View):
    watches = Change.VALUES | Change.HISTORY
    pace = 700

    def __init__(self, session: Session, count: ProblemCount) -> None:
        super().__init__(session)
        self._count = count
        self.problems: list[Problem] = []
        self._checked: Project | None = None
        self._basis = ""
        self._entries: list[_ProblemRow] = []
        self._report = Background(session.jobs, self._take, self._fail)
        self.note, self.basis = empty_note("Checking…"), ElidedLabel(role="muted")
        self._list = column(spacing=10)
        self._scroll = scrolling(
            holding(column(self._list, self.basis, None, margins=(16, 8, 12, 6))), "Problems"
        )
        self._scroll.setMinimumHeight(40)
        self.setLayout(column(self.note, self._scroll))
        self._scroll.hide()

    @property
    def _is_current(self) -> bool:
        return self._checked is not None and not between(self._checked, self.session.project) & Change.VALUES

    def _names_missing_nodes(self) -> bool:
        if self._checked is None:
            return False
        named = self._checked.network.structure.ids[[n for problem in self.problems for n in problem.nodes]]
        return not np.isin(named, self.session.network.structure.ids).all()

    def refresh(self, change: Change) -> None:
        project = self.session.project
        if Change.OPENED in change or (Change.STRUCTURE in change and self._names_missing_nodes()):
            self._checked = None
            self._show(Report([], ""), "Checking…")
        if self._is_current:
            self._report.cancel()
        else:
            streaming = self.session.document.moving and Change.STRUCTURE not in change
            self._report.request(
                lambda progress: (project, find_problems(project, progress)), let_finish=streaming
            )
        self._enable()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._report.cancel()
        self._pending |= Change.HISTORY

    def _fail(self, message: str) -> None:
        self._show(Report([], ""), f"The check could not be made. {message}")

    def _take(self, result: tuple[Project, Report]) -> None:
        self._checked, report = result
        self._count.take(self._checked, len(report.problems))
        empty = "Draw a network. Whatever keeps it from working or learning will be listed here."
        self._show(report, f"No problems found. {report.basis}" if self._checked.network.nodes else empty)

    def _show(self, report: Report, otherwise: str) -> None:
        def outline(problems: list[Problem]) -> list[object]:
            return [(problem.title, list(problem.fixes)) for problem in problems]

        # Entries that stay keep their widgets, and with them the focus and the place in the list.
        if outline(report.problems) != outline(self.problems):
            for entry in self._entries:
                entry.hide()
                entry.deleteLater()
            self._entries = [
                _ProblemRow(problem, partial(self._point_at, place), partial(self._fix, place))
                for place, problem in enumerate(report.problems)
            ]
            for entry in self._entries:
                self._list.addWidget(entry)
        self.problems = report.problems
        for entry, problem in zip(self._entries, self.problems, strict=True):
            entry.why.setText(problem.why)
        self._basis = report.basis
        self.note.setText(otherwise)
        self.note.setVisible(not self.problems)
        self._scroll.setVisible(bool(self.problems))
        self._enable()

    def _enable(self) -> None:
        """Enable the buttons that apply. A fix suits only the project that was checked."""
        moving = self.session.document.moving
        ready = self._is_current and not moving
        self.basis.setText(self._basis if self._is_current or moving else "Checking again…")
        alike = (
            self._checked is not None and self._checked.network.structure is self.session.network.structure
        )
        for entry in self._entries:
            entry.point.setEnabled(alike)
            for fix in entry.fixes:
                fix.setEnabled(ready)
                fix.setToolTip("Pause training to use a fix" if moving else "")

    def _point_at(self, place: int) -> None:
        self.session.selection.set(self.problems[place].nodes)

    def _fix(self, place: int, choice: int) -> None:
        problem = self.problems[place]
        title, fix = list(problem.fixes.items())[choice]
        self.setFocus()  # the button is about to go, and the list may go too
        before = len(self.session.network.nodes)
        if self._is_current and edit_large(self.session, title, fix):
            gone = before - len(self.session.network.nodes)
            done = f"Removed {counted(gone, 'node')}" if gone > 0 else f"{problem.title}: {title}"
            self.session.hint(f"{done}. Undo takes it back.")
