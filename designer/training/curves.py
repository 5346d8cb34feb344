"""The curves of loss or accuracy over a run, with earlier runs faint behind them."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ...core.compute.plane import Box
from ...core.optimizers import OPTIMIZERS
from ...core.text import counted, exact, short
from ..document.changes import Change
from ..document.run_log import RunRecord
from ..document.session import Session
from ..document.view import View
from ..plots.plot import Frame, PlotLayer
from ..plots.traces import Series, TracePlot
from ..widgets.basics import column, empty_note
from ..widgets.theme import pen, theme

Measure = Literal["loss", "accuracy"]
_EARLIER = 5
_ROUND = (1, 2, 3, 4, 6, 8, 10)


def recipe(record: RunRecord) -> str:
    chosen = record.chosen
    if record.solve:
        return "Solve"
    rate = exact(chosen.rate) + " falling" * bool(chosen.decay_updates)
    return f"{OPTIMIZERS[chosen.optimizer].title}, rate {rate}, batch {chosen.batch:,}"


def _rounded_up(value: float) -> float:
    """Round an axis's end up, so that it moves now and then instead of in every frame."""
    value = min(max(value, 1e-100), 1e100)
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in _ROUND if step * unit >= value * (1 - 1e-9))


def _heights(record: RunRecord, measure: Measure) -> tuple[Floats, Floats, Floats]:
    """Return the epochs, and the figures for training and test rows."""
    assert record.curves
    epochs, loss, accuracy, test_loss, test_accuracy, *_ = record.curves
    return (epochs, loss, test_loss) if measure == "loss" else (epochs, 100 * accuracy, 100 * test_accuracy)


class _Marks(PlotLayer):
    """The place in the run that is on show, and which run is under the pointer."""

    def __init__(self) -> None:
        self.place: float | None = None
        self.runs: list[tuple[RunRecord, Floats, Floats, Floats]] = []
        """Each with its places along the axis, its heights and its epochs."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.place is not None and not frame.figure:
            x = float(frame.to_pixels([self.place, 0])[0])
            painter.setPen(pen(theme.colors.accent, 1.5))
            painter.drawLine(QLineF(x, frame.rect.top(), x, frame.rect.bottom()))

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        nearest: list[tuple[float, str]] = []
        for record, places, heights, epochs in self.runs:
            gaps = np.hypot(*(frame.to_pixels(np.column_stack([places, heights])) - (point.x(), point.y())).T)
            at = int(np.nan_to_num(gaps, nan=np.inf).argmin())
            when = f"{'step' if record.solve else 'epoch'} {epochs[at]:,.0f}"
            nearest.append(
                (gaps[at], f"Run {record.number} ({recipe(record)}): {short(heights[at])} at {when}")
            )
        return min(nearest)[1] if nearest else None


class CurvesView(View):
    watches = Change.LOOK

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.measure: Measure = "loss"
        self.logarithmic = True
        """For the epochs. On an even scale, all that happens in most runs is squeezed against the axis."""
        self.plot, self.note = TracePlot(session, "Training curves"), empty_note()
        self._marks = _Marks()
        self.plot.layers.append(self._marks)
        self._box: Box | None = None
        self.setLayout(column(self.plot, self.note, spacing=0))
        session.runs.changed.connect(self._follow_runs)

    def refresh(self, change: Change) -> None:
        self.plot.restyle()
        self.finish()

    def show_measure(self, measure: Measure) -> None:
        self.measure = measure
        self.finish()

    def copy_choices(self, other: "CurvesView") -> None:
        self.logarithmic = other.logarithmic
        self.show_measure(other.measure)

    def place_of(self, epochs: ArrayLike) -> Floats:
        """Convert epochs to places along the plot's axis."""
        return np.log1p(epochs) if self.logarithmic else np.asarray(epochs, float)

    def finish(self) -> None:
        """Draw the runs as they are now."""
        records = [record for record in self.session.runs.records if record.curves]
        if not records:
            self._say("Press Train, and the loss is drawn here as the network learns.")
            return
        latest, colors = records[-1], theme.colors
        epochs, training, test = _heights(latest, self.measure)
        if self.measure == "accuracy" and not np.isfinite(training).any():
            self._say(
                "These outputs are numbers, so there is no accuracy. The loss shows how close they are."
            )
            return
        self._say("")
        earlier = [record for record in records[:-1] if record.solve == latest.solve][-_EARLIER:]
        self._marks.runs = []
        for record in (*earlier, latest):
            when, heights, _ = _heights(record, self.measure)
            self._marks.runs.append((record, self.place_of(when), heights, when))
        traces = [Series("", x, y, colors.faint, 1.2) for _, x, y, _ in self._marks.runs[:-1]]
        if traces:
            traces[-1] = traces[-1]._replace(name=counted(len(traces), "earlier run"))
        if np.isfinite(test).any():
            traces.append(Series("test", self.place_of(epochs), test, colors.ink, 1.5, (5, 3)))
        traces.append(Series("training", self.place_of(epochs), training, colors.positive))

        rewound_to = self.session.runs.rewound_to
        self._marks.place = None if rewound_to is None else float(self.place_of(rewound_to))
        self.plot.show_traces(traces)
        x_title = ("step" if latest.solve else "epoch") if self.plot.figure else ""
        self.plot.set_titles(x_title, "loss" if self.measure == "loss" else "accuracy, %")
        last = _rounded_up(max(latest.epochs, 10))
        right = float(self.place_of(last))
        box = Box(0, right, -3, 103) if self.measure == "accuracy" else self._loss_box(right, training, test)
        if box != self._box:
            self._box = box
            self.plot.show_box(box)
            self.plot.axes["bottom"].setTicks([self._ticks(last)] if self.logarithmic else None)

    def _ticks(self, last: float) -> list[tuple[float, str]]:
        steps = (1, 2, 5) if last <= 100 else (1, 3) if last <= 2000 else (1,)
        epochs = [0, *(step * 10**power for power in range(19) for step in steps if step * 10**power <= last)]
        return [(float(self.place_of(e)), short(e)) for e in epochs]

    @staticmethod
    def _loss_box(right: float, training: Floats, test: Floats) -> Box:
        losses = np.append(training, test)
        losses = losses[np.isfinite(losses) & (losses > 0)]
        # A loss that explodes leaves the plot, so that its start can still be read.
        top = _rounded_up(min(losses.max(), 5 * losses[0])) if len(losses) else 1
        return Box(0, right, -0.03 * top, 1.03 * top)

    def _say(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        self.plot.setVisible(not text)

    def _follow_runs(self) -> None:
        if self.isVisible():
            self.finish()
        else:
            self._pending |= Change.LOOK
