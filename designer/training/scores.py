"""The numbers beside the curves: where the run has got to, and how well it does there."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from ...core.text import counted, percent, short
from ...core.training.scores import Score
from ..document.run_log import RunRecord
from ..widgets.basics import ElidedLabel, column
from .controller import RunController, RunState
from .curves import recipe


def _score_at(record: RunRecord, epoch: float) -> Score | None:
    if record.score and epoch >= record.epochs:
        return record.score
    if not record.curves:
        return None
    at = max(int(record.curves.epochs.searchsorted(epoch, "right")) - 1, 0)
    loss, *rest = (float(curve[at]) for curve in record.curves[1:])
    return Score(loss, *(None if math.isnan(figure) else figure for figure in rest))


class Scores(QWidget):
    def __init__(self, trainer: RunController) -> None:
        super().__init__()
        self._trainer = trainer
        self.place, self.recipe = ElidedLabel(role="strong"), ElidedLabel(role="muted")
        self.cells = [[ElidedLabel(role="" if r and c else "muted") for c in range(3)] for r in range(3)]
        grid = QGridLayout()
        grid.setSpacing(2)
        for r, cells in enumerate(self.cells):
            for c, cell in enumerate(cells):
                if c:
                    cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                grid.addWidget(cell, r, c)
        layout = column(self.place, self.recipe, grid, None, spacing=3)
        layout.setContentsMargins(6, 8, 12, 0)
        self.setLayout(layout)
        self.setFixedWidth(220)

    def show_run(self) -> None:
        trainer, record = self._trainer, self._trainer.runs.latest
        epoch = 0 if record is None else trainer.epochs if trainer.run else record.epochs
        self.place.setText(self._place(record, epoch))
        self.recipe.setText(recipe(record) if record else "")
        table = [["", "", ""] for _ in range(3)]
        if score := record and _score_at(record, epoch):
            table[0] = ["", "loss", "right" * (score.accuracy is not None)]
            table[1] = ["training", short(score.loss), percent(score.accuracy)]
            if score.test_loss is not None:
                table[2] = ["test", short(score.test_loss), percent(score.test_accuracy)]
        for cells, texts in zip(self.cells, table, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)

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
        text = f"Epoch {int(epoch):,}"
        if epoch < record.epochs:
            return f"{text} of {int(record.epochs):,}"
        if record.diverged:
            return f"Diverged in epoch {int(epoch) + 1:,}"
        if trainer.last_epoch is not None:
            return f"{text} of {trainer.last_epoch:,}"
        if not trainer.going and trainer.run and (rows := round(epoch % 1 * trainer.run.rows)):
            return f"{text} and {counted(rows, 'row')}"
        return text
