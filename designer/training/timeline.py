"""The slider under the curves, which goes back through a run."""

from bisect import bisect_left

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider

from ..document.gesture import Gesture
from ..document.run_log import take_weights
from ..document.session import Session
from ..widgets.basics import tip
from ..widgets.painting import smooth_painter
from ..widgets.slider import paint_slider
from ..widgets.theme import pen, theme
from .controller import RunController
from .curves import CurvesView

_KNOB = 6.0


class _Scrub(Gesture):
    def __init__(self, session: Session, trainer: RunController) -> None:
        self._document, self._trainer = session.document, trainer
        self._from, self._project = self._trainer.epochs, session.project
        self._edited = not self._trainer.runs.untouched

    def finish(self) -> None:
        self._document.end_stream()

    def cancel(self) -> None:
        self._trainer.rewind(self._from)
        if self._edited:
            self._document.stream("Train", take_weights(self._project), None)
        self.finish()


class TimelineSlider(QAbstractSlider):
    """Its value is a place among the run's checkpoints, and it is drawn to the scale of the curves."""

    def __init__(self, session: Session, trainer: RunController, curves: CurvesView) -> None:
        super().__init__()
        self._curves, plot = curves, curves.plot
        self._session, self._trainer, self._plot = session, trainer, plot
        self._epochs: list[float] = []
        self._scrub: _Scrub | None = None
        self.setAccessibleName("Timeline")
        self.setToolTip(tip("Drag back to see the network as it was. Train goes on from there."))
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedHeight(18)
        self.actionTriggered.connect(self._by_key)
        plot.view_box.sigResized.connect(self._repaint)
        plot.view_box.sigRangeChanged.connect(self._repaint)

    def show_run(self) -> None:
        run, record = self._trainer.run, self._trainer.runs.latest
        self._epochs = []
        if run and record:
            self._epochs = [*(epoch for epoch in run.checkpoints() if epoch < record.epochs), record.epochs]
        self.setEnabled(len(self._epochs) > 1)
        self.setRange(0, max(len(self._epochs) - 1, 0))
        self.setValue(bisect_left(self._epochs, self._trainer.epochs))
        self.update()

    def x_of(self, epoch: float) -> float:
        frame = self._plot.frame
        return float(frame.to_pixels([float(self._curves.place_of(epoch)), 0])[0]) * frame.scale

    def _repaint(self, *_: object) -> None:
        self.update()

    def _by_key(self, _action: int) -> None:
        if self._epochs and self.sliderPosition() != self.value():
            self._trainer.rewind(self._epochs[self.sliderPosition()])
            self._session.document.end_stream()

    def wheelEvent(self, event: object, /) -> None:
        """Ignore the wheel, so that scrolling past does not change the weights."""

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._trainer.pause()
            self._scrub = _Scrub(self._session, self._trainer)
            self._session.begin(self._scrub)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self._scrub and self._scrub is self._session.gesture and self._epochs:
            frame = self._plot.frame
            wanted = frame.to_values(event.position() / frame.scale)[0]
            epoch = min(self._epochs, key=lambda epoch: abs(float(self._curves.place_of(epoch)) - wanted))
            if epoch != self._trainer.epochs:
                self._trainer.rewind(epoch)

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        self._session.finish_if_held(self._scrub)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if len(self._epochs) < 2 or not self._plot.isVisible():
            return
        if (record := self._trainer.runs.latest) and record.best_epoch is not None:
            with smooth_painter(self) as painter:
                painter.setPen(pen(theme.colors.good, 2.5))
                x = self.x_of(record.best_epoch)
                painter.drawLine(QLineF(x, 0, x, self.height() - 2))
        stops = map(self.x_of, (0, 0, self._trainer.epochs, self._epochs[-1]))
        rim = pen(theme.colors.accent, 2.6) if self.hasFocus() else pen(theme.colors.positive, 1.8)
        paint_slider(self, self.height() / 2 - 1, stops, theme.colors.positive, rim, _KNOB)
