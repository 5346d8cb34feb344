"""The epoch beside the Train button, for a lecture, where the Training tab may be out of sight."""

from PySide6.QtCore import QSize

from ..widgets.basics import ElidedLabel
from ..widgets.theme import theme
from .controller import RunController, RunState


class EpochLabel(ElidedLabel):
    def __init__(self, run: RunController) -> None:
        super().__init__(role="strong")
        self._run = run
        self.hide()
        run.runs.changed.connect(self._show_epoch)
        theme.changed.connect(self._show_epoch)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("Epoch 000,000"), super().sizeHint().height())

    def _show_epoch(self) -> None:
        run = self._run
        self.setVisible(theme.scale > 1)
        self.setText("" if run.state is RunState.IDLE or run.solving else f"Epoch {int(run.epochs):,}")
