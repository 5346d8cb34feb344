"""The verdict at the end of the toolbar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from ...core.errors import listed
from ...core.text import counted, short
from ...core.training.measures import headline
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..teaching.marking import Marking
from ..widgets.basics import RIGHT, ElidedLabel, row, set_role, tip
from ..widgets.theme import theme
from .live_measures import LiveMeasures

_GAP = "    "


class _VerdictLabel(ElidedLabel):
    """Where room is short, the exercise's title gives way to the verdict."""

    def sizeHint(self) -> QSize:
        size = super().sizeHint()
        return QSize(round(size.width() * theme.scale) + 110 * (_GAP in self.text()), size.height())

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
    """How well the network does on its data, or whether it passes the open exercise."""

    watches = Change.VALUES | Change.HISTORY | Change.LOOK
    pace = 100

    def __init__(self, session: Session, marking: Marking, measures: LiveMeasures) -> None:
        super().__init__(session)
        self.text = _VerdictLabel(width=290, align=RIGHT)
        self.setLayout(row(self.text))
        self._marking, self._measures = marking, measures
        measures.changed.connect(self._show_measures)
        self._marking.changed.connect(self._show_mark)

    def refresh(self, change: Change) -> None:
        if self.session.project.exercise:
            self._marking.update()
            self._show_mark()
        else:
            self._measures.update()
            self._show_measures()
        if change & (Change.SETTINGS | Change.LOOK):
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

    def _show_measures(self) -> None:
        parts, network, samples = self._measures.parts, self.session.network, self.session.live.samples
        if self.session.project.exercise:
            return
        if not parts or not samples:
            self.text.setText("")
            return
        training, bare = parts["training"], network.names(network.outputs[~samples.has_targets])
        text = headline(parts)
        if training.accuracy is not None and len(parts) == 1:
            text = f"{round(training.accuracy * training.rows):,} of {training.rows:,} rows right"
        perfect = not bare and all(part.accuracy == 1 for part in parts.values())
        if bare:
            text = f"No targets for {listed(bare, 1)}. {text}"
        self.text.setText("✓ " + text if perfect else text)
        set_role(self.text, "good" if perfect else "muted")
