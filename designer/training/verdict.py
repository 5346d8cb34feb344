"""The verdict at the end of the toolbar."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from ...core.arrays import Floats
from ...core.compute.answers import Reading, right_rows
from ...core.compute.evaluation import evaluate
from ...core.data.samples import Samples
from ...core.errors import Progress
from ...core.network import Network
from ...core.text import counted, percent, short
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..tasks.background import Background
from ..teaching.marking import Marking
from ..widgets.basics import ElidedLabel, row, set_role, tip

_QUICK_PRODUCTS = 2_000_000
"""Rows times edges that are judged without a thread."""
_GAP = "    "


def _judge(network: Network, samples: Samples, rule: Reading, progress: Progress) -> Floats:
    """Per row: 1 when it is right, or where the targets are amounts, how far off it is."""
    parts, rows = [], max(20 * _QUICK_PRODUCTS // (len(network.weights) + 20), 1)
    for start in range(0, len(samples), rows):
        progress(start / len(samples))
        inputs, targets = samples.inputs[start : start + rows], samples.targets[start : start + rows]
        if rule.yes_or_no.all():
            parts.append(right_rows(network, inputs, targets, rule))
        else:
            with np.errstate(all="ignore"):
                parts.append(abs(evaluate(network, inputs) - targets)[:, 0])
    return np.concatenate(parts, dtype=float)


class _Text(ElidedLabel):
    """Where room is short, the exercise's title gives way to the verdict."""

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(110 * (_GAP in self.text()), 0)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        title, _, verdict = self.text().rpartition(_GAP)
        metrics, rect, cut = self.fontMetrics(), self.contentsRect(), Qt.TextElideMode.ElideRight
        room = rect.width() - metrics.horizontalAdvance(_GAP + verdict)
        if metrics.horizontalAdvance(title) > room:
            title = metrics.elidedText(title.removeprefix("Exercise: "), cut, room)
        text = title + _GAP + verdict if len(title) > 3 else metrics.elidedText(verdict, cut, rect.width())
        with QPainter(self) as painter:
            painter.drawText(rect, int(self.alignment() | Qt.TextFlag.TextSingleLine), text)


class Verdict(View):
    """How many rows the network has right, and whether it passes the open exercise."""

    watches = Change.VALUES | Change.HISTORY
    pace = 100

    def __init__(self, session: Session, marking: Marking) -> None:
        super().__init__(session)
        self.text = _Text(width=290)
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self.text))
        self._marking = marking
        self._scores = Background(session.jobs, self._show)
        self._marking.changed.connect(self._show_mark)

    def refresh(self, change: Change) -> None:
        if self.session.project.exercise:
            self._scores.cancel()
            self._marking.update()
            self._show_mark()
        else:
            self._count_rows()
        if Change.SETTINGS in change:
            self.text.updateGeometry()

    def _show_mark(self) -> None:
        exercise, mark = self.session.project.exercise, self._marking.mark
        if exercise is None:
            return
        if mark is None:
            text = "cannot be marked" if self._marking.problem else "checking…"
        else:
            broken = sum(bool(check.problem) for check in mark.checks[mark.goals :])
            if exercise.most_loss is not None and mark.loss is not None:
                text = f"loss {short(mark.loss)}"
            elif mark.right is not None:
                text = f"{mark.correct:,} of {mark.total:,} rows right"
            else:
                text = "not yet"
            if broken:
                text = f"{text.removesuffix(' right')}, {counted(broken, 'rule')} broken"
        passed = mark is not None and mark.passed
        title = " ".join(exercise.title.split())
        self.text.setText(f"Exercise{': ' * bool(title)}{title}{_GAP}{'✓ ' * passed}{text}")
        self.text.setToolTip(tip(mark.problem if mark else self._marking.problem))
        set_role(self.text, "good" if passed else "muted")

    def _count_rows(self) -> None:
        session, samples, rule = self.session, self.session.live.samples, self.session.live.reading
        network = session.network
        quick = len(samples or ()) * (len(network.weights) + 20) <= _QUICK_PRODUCTS
        if (
            samples
            and (rule.yes_or_no.all() or len(rule.yes_or_no) == 1)  # several amounts have no unit in common
            and not np.isnan(samples.targets[0]).all()
            and (quick or not session.document.moving)
        ):
            self._scores.request(
                lambda progress: (samples, rule, _judge(network, samples, rule, progress)), quick
            )
        else:
            self._scores.cancel()
            self.text.setText("")

    def _show(self, result: tuple[Samples, Reading, Floats]) -> None:
        samples, rule, scores = result
        amounts = not rule.yes_or_no.all()

        def mean(rows: Floats) -> str:
            return short(float(rows.mean())) if amounts else percent(float(rows.mean()))

        title, perfect = "Mean error" if amounts else "Right", not amounts and scores.all()
        if samples.test.any():
            text = f"{title}: {mean(scores[~samples.test])} training, {mean(scores[samples.test])} test"
        elif amounts:
            text = f"{title}: {mean(scores)}"
        else:
            text = f"{scores.sum():,.0f} of {len(scores):,} rows right"
        self.text.setText("✓ " + text if perfect else text)
        set_role(self.text, "good" if perfect else "muted")
