"""The numbers beside the curves: where the run has got to, and how well the weights on show do."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...core.text import counted
from ...core.training.defaults import l2_text
from ...core.training.measures import MEANINGS
from ...core.training.run_records import RunRecord
from ..document.session import Session
from ..widgets.basics import LEFT, RIGHT, ElidedLabel, column, show_or_hide, tip
from .controller import RunController, RunState
from .live_measures import LiveMeasures

_MAX_MEASURES = 4


def _recipe(record: RunRecord) -> str:
    keys = "optimizer", "rate", "batch", *["dropout"] * bool(record.settings.dropout)
    return "Solve" if record.solve else ", ".join(record.setting_texts[key] for key in keys)


class Scores(QWidget):
    def __init__(self, session: Session, trainer: RunController, measures: LiveMeasures) -> None:
        super().__init__()
        self._session, self._trainer, self._measures = session, trainer, measures
        self.place = ElidedLabel(role="strong")
        self.recipe, self.guard = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self.note = ElidedLabel(role="muted")
        columns = range(1 + _MAX_MEASURES)
        self.cells = [
            [ElidedLabel(role="" if r and c else "muted", align=RIGHT if c else LEFT) for c in columns]
            for r in range(4)
        ]
        grid = self._grid = QGridLayout()
        grid.setSpacing(1)
        for r, cells in enumerate(self.cells):
            for c, cell in enumerate(cells):
                grid.addWidget(cell, r, c)
        grid.addWidget(self.note, 3, 0, 1, -1)
        self.setLayout(
            column(self.place, self.recipe, self.guard, grid, None, spacing=1, margins=(6, 3, 12, 0))
        )
        self.setFixedWidth(300)
        measures.changed.connect(self._show_measures)

    def show_run(self) -> None:
        trainer, record = self._trainer, self._trainer.runs.latest
        epoch = 0 if record is None else trainer.epochs if trainer.run else record.epochs
        choosing = record and record.settings.l2_source == "open" and trainer.going
        guard = "Choosing L2 by cross-validation…" if choosing else l2_text(record.settings) if record else ""
        show_or_hide(self.place, self._place(record, epoch))
        show_or_hide(self.recipe, _recipe(record) if record else "")
        show_or_hide(self.guard, guard)
        self._show_measures()

    def _show_measures(self) -> None:
        """Show the measures of the whole network. Those of each class or output are in the Scores view."""
        if not self.isVisible():
            return
        parts = {title: part.texts() for title, part in self._measures.parts.items()}
        overall = (name for name, subject in parts.get("training", ()) if not subject)
        names = [name for name in overall if name not in ("precision", "recall")]
        lines = [["", *names]]
        lines += [[title, *(texts[name, ""] for name in names)] for title, texts in parts.items()]
        for r, cells in enumerate(self.cells):
            for c, cell in enumerate(cells):
                cell.setVisible(c <= len(names) and r < len(lines))
                self._grid.setColumnStretch(c, 0 < c <= len(names))
                cell.setText(lines[r][c] if r < len(lines) and c <= len(names) else "")
        widest = max(map(self.fontMetrics().horizontalAdvance, ["", *parts]))
        self._grid.setColumnMinimumWidth(0, widest + 2)
        for cell, name in zip(self.cells[0][1:], names, strict=False):
            cell.setToolTip(tip(MEANINGS[name]))
        samples = self._session.live.samples
        show_or_hide(self.note, samples.learnt_note if samples and "test" not in parts else "")

    def _place(self, record: RunRecord | None, epoch: float) -> str:
        trainer = self._trainer
        if trainer.state is RunState.PREPARING:
            return "Getting ready…"
        if record is None:
            return ""
        if not trainer.runs.untouched:
            return f"Last run: {counted(int(record.epochs), 'step' if record.solve else 'epoch')}"
        if record.solve:
            return f"Step {epoch:,.0f}"
        text = (
            f"{'Best epoch' if epoch == record.best_epoch and not trainer.going else 'Epoch'} {int(epoch):,}"
        )
        if epoch < record.epochs:
            return f"{text} of {int(record.epochs):,}"
        if record.diverged:
            return f"Diverged in epoch {int(epoch) + 1:,}"
        if trainer.last_epoch is not None:
            return f"{text} of {trainer.last_epoch:,}"
        if not trainer.going and trainer.run and (rows := round(epoch % 1 * trainer.run.rows)):
            return f"{text} and {counted(rows, 'row')}"
        return text
