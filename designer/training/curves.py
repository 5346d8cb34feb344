"""The curves of loss or accuracy over a run, with earlier runs thinner behind them."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats
from ...core.geometry.plane import Box
from ...core.text import short
from ...core.training.run_records import RunRecord, run_names
from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..plots.traces import Series, TracePlot, Traces
from ..widgets.basics import column, empty_note
from ..widgets.painting import elided
from ..widgets.theme import blend, theme
from .curve_marks import CurveMarks, DrawnCurve

Measure = Literal["loss", "accuracy"]
_EARLIER = 5
_HEIGHT_PER_NAME = 45
_ROUND = (1, 2, 3, 4, 6, 8, 10)
_DASHES = {"training": None, "validation": (2, 2), "test": (5, 3)}
_MAX_POWERS = 12
"""A log scale of the loss spans at most this many powers of ten."""


def _rounded_up(value: float) -> float:
    """Round an axis's end up, so that it moves now and then instead of in every frame."""
    value = min(max(value, 1e-100), 1e100)
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in _ROUND if step * unit >= value * (1 - 1e-9))


def color_of(record: RunRecord) -> str:
    """Give an earlier run its colour, which stays the same as other runs come and go."""
    return blend(theme.colors.paper, theme.colors.more_classes[(record.number - 1) % _EARLIER], 0.7)


class CurvesView(View):
    watches = Change.LOOK

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.measure: Measure = "loss"
        self.log_epochs = True
        """On an even scale, all that happens in most runs is squeezed against the axis."""
        self.log_loss = False
        self.plot, self.note = TracePlot(session, "Training curves"), empty_note()
        self.earlier, self.marks = Traces(), CurveMarks()
        self.plot.layers = [self.earlier, *self.plot.layers, self.marks]
        self._axes: object = None
        self.setLayout(column(self.plot, self.note, spacing=0))
        session.runs.changed.connect(self._follow_runs)

    def refresh(self, change: Change) -> None:
        self.plot.restyle()
        self.finish()

    def show_measure(self, measure: Measure) -> None:
        self.measure = measure
        self.finish()

    def copy_choices(self, other: "CurvesView") -> None:
        self.log_epochs, self.log_loss = other.log_epochs, other.log_loss
        self.show_measure(other.measure)

    def place_of(self, epochs: ArrayLike) -> Floats:
        """Find where epochs lie along the plot's axis."""
        return np.log1p(epochs) if self.log_epochs else np.asarray(epochs, float)

    def finish(self) -> None:
        """Draw the runs as they are now."""
        records = [record for record in self.session.runs.records if record.curves]
        if not records:
            self._say("Press Train, and the loss is drawn here as the network learns.")
            return
        latest, colors, names = records[-1], theme.colors, run_names(records)
        own_colors = {"training": colors.positive, "validation": colors.negative, "test": colors.ink}
        drawn = self._curves_of(latest, names[latest], own_colors)
        if self.measure == "accuracy" and not drawn:
            self._say(
                "These outputs are numbers, so there is no accuracy. The loss shows how close they are."
            )
            return
        self._say("")
        self.marks.curves, self.earlier.traces = list(drawn), []
        earlier = [record for record in records[:-1] if record.solve == latest.solve][-_EARLIER:]
        # A longer key would hide the curves of a low plot. The menu of earlier runs names them all.
        in_key = earlier[-max(self.plot.height() // _HEIGHT_PER_NAME - 1, 1) :]
        for record in earlier:
            color = color_of(record)
            for curve in self._curves_of(record, names[record], dict.fromkeys(_DASHES, color)):
                name = self._fitted(names[record]) * (curve.series.name == "training" and record in in_key)
                self.earlier.traces.append(curve.series._replace(name=name, width=1.2))
                self.marks.curves.append(curve)
        if self.earlier.traces:  # the latest run joins the key, but its own layer draws it
            name, nothing = self._fitted(names[latest]), np.empty(0)
            self.earlier.traces.append(Series(name, nothing, nothing, colors.positive))
        # Losses on a log scale leave the lower left free, and accuracies the lower right.
        self.earlier.key_at = (1, 1) if self.measure == "accuracy" else (0, 1) if self.log_loss else (1, 0)
        self._mark(latest)
        self.plot.show_traces([curve.series for curve in reversed(drawn)])
        x_title = ("step" if latest.solve else "epoch") if self.plot.figure else ""
        self.plot.set_titles(x_title, "loss" if self.measure == "loss" else "accuracy, %")
        self._fit_axes(latest, drawn)

    def _fitted(self, name: str) -> str:
        return elided(name, 11, 400 if self.plot.figure else max(self.width() // 2, 60))

    def _curves_of(self, record: RunRecord, name: str, colors: dict[str, str]) -> list[DrawnCurve]:
        assert record.curves
        epochs, unit, drawn = record.curves.epochs, "step" if record.solve else "epoch", []
        for part, figures in record.curves.by_part(self.measure).items():
            heights = figures = figures * (100 if self.measure == "accuracy" else 1)
            if self.measure == "loss" and self.log_loss:
                heights = np.log10(np.maximum(figures, 1e-300))
            width = 1.5 if _DASHES[part] else 2.0
            series = Series(part, self.place_of(epochs), heights, colors[part], width, _DASHES[part])
            drawn.append(DrawnCurve(series, f"{name}, {part} {self.measure}", unit, epochs, figures))
        return drawn

    def _mark(self, latest: RunRecord) -> None:
        rewound_to, best = self.session.runs.rewound_to, latest.best_epoch
        self.marks.place = None if rewound_to is None else float(self.place_of(rewound_to))
        self.marks.best = None
        if best is not None:
            start, end = self.place_of([best, min(best + latest.settings.patience, latest.epochs)]).tolist()
            self.marks.best = f"best: {best:,}", start, end

    def _fit_axes(self, latest: RunRecord, drawn: list[DrawnCurve]) -> None:
        # A log scale has room for a longer, earlier run too.
        earlier = [curve.epochs[-1] for curve in self.marks.curves if self.log_epochs]
        last = _rounded_up(max([latest.epochs, 10, *earlier]))
        low, high, ticks = -3.0, 103.0, None
        if self.measure == "loss":
            losses = _positive(drawn)
            # A loss that explodes leaves the plot, so that its start can still be read.
            top = _rounded_up(min(losses.max(), 5 * losses[0]))
            low, high = -0.03 * top, 1.03 * top
            if self.log_loss:
                high = math.ceil(math.log10(min(losses.max(), 1000 * losses[0])))
                least = math.floor(math.log10(_positive(self.marks.curves).min()))
                low = min(max(least, high - _MAX_POWERS), high - 1)
                powers = range(high, low - 1, -math.ceil((high - low) / max(self.plot.height() // 40, 2)))
                ticks = [[(power, short(10.0 ** min(power, 308))) for power in powers]]
                low, high = low - 0.08 * (high - low), high + 0.08 * (high - low)
        box = Box(0, float(self.place_of(last)), low, high)
        if (box, ticks) != self._axes:
            self._axes = box, ticks
            self.plot.show_box(box)
            self.plot.axes["left"].setTicks(ticks)
            self.plot.axes["bottom"].setTicks([self._epoch_ticks(last)] if self.log_epochs else None)

    def _epoch_ticks(self, last: float) -> list[tuple[float, str]]:
        steps = (1, 2, 5) if last <= 100 else (1, 3) if last <= 2000 else (1,)
        epochs = [0, *(step * 10**power for power in range(19) for step in steps if step * 10**power <= last)]
        return [(float(self.place_of(e)), short(e)) for e in epochs]

    def _say(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        self.plot.setVisible(not text)

    def _follow_runs(self) -> None:
        if self.isVisible():
            self.finish()
        else:
            self._pending |= Change.LOOK


def _positive(curves: list[DrawnCurve]) -> Floats:
    """Join the figures that a log scale can show. Without any, give 1."""
    figures = np.concatenate([[], *(curve.figures for curve in curves)])
    return figures[figures > 0] if (figures > 0).any() else np.ones(1)
