"""The Exercise tab: the task, and which rules and rows pass as the network stands."""

from functools import partial
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from ...core.teaching.building_rules import Check
from ...core.teaching.marking import Mark
from ...core.text import counted
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import (
    button,
    card,
    column,
    holding,
    label,
    link,
    row,
    scrolling,
    set_role,
    show_or_hide,
)
from ..widgets.markdown import MarkdownView
from ..widgets.painting import elided
from .exercise_progress import following
from .marking import Marking

_MAX_ROWS = 5
_RULES_SHARE = 0.55
"""The most of the panel's height that the rules take from the task."""
_CARD_SIDES = 40
"""The margins of the rules' card, and room for its scroll bar."""


class _Rule(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sign, self.rule, self.note = label(), label(wrap=True), label(role="muted", wrap=True)
        self.sign.setFixedWidth(16)
        self.sign.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(row(self.sign, column(self.rule, self.note, spacing=1), spacing=4))

    def show_check(self, check: Check, known: bool, said: bool) -> None:
        """Show one rule. With `said`, leave out its reason, which an earlier rule has given."""
        self.sign.setText("…" if not known else "✗" if check.problem else "✓")
        set_role(self.sign, "muted" if not known else "warning" if check.problem else "good")
        self.rule.setText(check.rule)
        show_or_hide(self.note, "" if said else check.found or check.problem)
        self.setAccessibleName(f"{check.rule}: {check.problem or 'kept' if known else 'checking'}")


class ExercisePanel(View):
    watches = Change.VALUES | Change.HISTORY
    pace = 100

    def __init__(self, session: Session, marking: Marking) -> None:
        super().__init__(session)
        self.heading, self.task = label(role="strong", wrap=True), MarkdownView("Task")
        self.heading.setStyleSheet("font-size: 16px")
        self.summary, self._training = label(wrap=True), label("Train and Solve are off here.", "muted", True)
        self.rules: list[_Rule] = []
        self._rules = column(spacing=6)
        self.wrong: list[QToolButton] = [
            link("", partial(self._probe, place), "Try this row on the network") for place in range(_MAX_ROWS)
        ]
        self._wrong_title, self._more = label("Wrong rows", "muted"), label("…", "muted")
        self._wrong = holding(row(self._wrong_title, *self.wrong, self._more, None, spacing=2))
        self._wrong_rows: list[int] = []
        parts = self.summary, self._rules, self._wrong, self._training
        self._card = card("card", column(*parts, None, margins=(12, 10, 12, 10)))
        self._scroll = scrolling(self._card, "Rules")
        self._following: str | None = None
        self.next = button("", lambda: session.run(f"exercise {self._following}"), "primary")
        self.next.hide()
        self.setLayout(column(self.heading, self.task, self._scroll, self.next))
        self.setContentsMargins(14, 12, 12, 12)
        self._checks: tuple[Check, ...] = ()
        self._marking = marking
        self._marking.changed.connect(self._show_mark)

    def refresh(self, change: Change) -> None:
        if exercise := self.session.project.exercise:
            if Change.SETTINGS in change:
                self._checks = ()
                self.heading.setText(elided(exercise.title, 16, 700, True) or "Exercise")
                self.task.show_markdown(exercise.task or "Build a network that keeps the rules below.")
                self._training.setVisible(not exercise.training)
            self._marking.update()
            self._show_mark()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._fit_rows()
        self._share_height()

    def _show_mark(self) -> None:
        if not self.isVisible():
            return
        mark, problem = self._marking.mark, self._marking.problem
        if mark:
            self._checks = mark.checks
            kept = sum(not check.problem for check in mark.checks)
            tally = f"Not yet: {kept} of {counted(len(mark.checks), 'rule')} kept"
            self.summary.setText("✓ Solved" if mark.passed else tally)
        else:
            self.summary.setText(f"This exercise cannot be marked. {problem}" if problem else "Checking…")
        set_role(self.summary, "good" if mark and mark.passed else "warning" if problem else "strong")
        while len(self.rules) < len(self._checks):
            self.rules.append(_Rule())
            self._rules.addWidget(self.rules[-1])
        reasons: set[str] = set()
        for line, check in zip_longest(self.rules, self._checks):
            line.setVisible(check is not None)
            if check:
                line.show_check(check, mark is not None, check.problem in reasons)
                reasons |= {check.problem} - {""}
        self._offer_rows(mark)
        self._offer_next(mark)
        self._share_height()

    def _offer_next(self, mark: Mark | None) -> None:
        exercise, passed = self.session.project.exercise, mark and mark.passed
        self._following = following(self.session.preferences, exercise) if exercise and passed else None
        self.next.setText(f"Next: {self._following}")
        self.next.setVisible(bool(self._following))

    def _offer_rows(self, mark: Mark | None) -> None:
        task, self._wrong_rows = self._marking.task, []
        if task and mark and mark.right is not None and not mark.passed:
            self._wrong_rows = task.rows[~mark.right][: _MAX_ROWS + 1].tolist()
        self._wrong.setVisible(bool(self._wrong_rows))
        for shown, place in zip(self.wrong, self._wrong_rows, strict=False):
            shown.setText(str(place + 1))
            shown.setAccessibleName(f"Show row {place + 1}, which is wrong")
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Show as many of the wrong rows as have room on their line."""
        words = self._wrong_title.sizeHint().width() + self._more.sizeHint().width()
        ends = np.cumsum([shown.sizeHint().width() + 2 for shown in self.wrong[: len(self._wrong_rows)]])
        count = int((ends <= self.contentsRect().width() - _CARD_SIDES - words).sum())
        for place, shown in enumerate(self.wrong):
            shown.setVisible(place < count)
        self._more.setVisible(count < len(self._wrong_rows))

    def _probe(self, place: int) -> None:
        if samples := self.session.live.samples:
            for inputs in samples.inputs[np.flatnonzero(samples.rows == self._wrong_rows[place])]:
                self.session.live.set_probe(inputs)

    def _share_height(self) -> None:
        wanted = self._card.heightForWidth(self.contentsRect().width())
        self._scroll.setFixedHeight(max(min(wanted, int(self.height() * _RULES_SHARE)), 40))
