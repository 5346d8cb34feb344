"""The loss over the epochs: each combination's median curve, in a band that holds half of its runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ....core.experiment import Experiment, SweepRun
from ....core.experiments.results import MEASURES, CurveSpread, curve_spread
from ...plots.markers import draw_markers
from ...plots.plot import Frame
from ...widgets.painting import polygon, set_style, write
from ...widgets.theme import pen, theme, tint
from . import chart
from .chart import LEFT_MARGIN, LINE_HEIGHT, Scale, Target
from .grid import BOTH_LOSSES, ChartGrid, middle_run

_MAX_PANELS = 12


class _Curve(NamedTuple):
    series: int
    spread: CurveSpread
    dashed: bool
    run: SweepRun


def _curves(groups: Sequence[list[SweepRun]], measure: str) -> list[_Curve]:
    measures = ["loss", "validation_loss"] if measure == BOTH_LOSSES else [measure]
    found = (
        _Curve(series, curve_spread(runs, each), each != measures[0], middle_run(runs, each))
        for series, runs in enumerate(groups)
        for each in measures
        if runs
    )
    return [curve for curve in found if len(curve.spread.epochs)]


def _scales(curves: list[_Curve]) -> tuple[Scale, Scale]:
    """Fit the axes to the curves. One that explodes leaves at the top, and does not flatten the others."""
    losses = np.concatenate([part for curve in curves for part in curve.spread[1:]] or [[]])
    ceiling = 30 * max((curve.spread.high[0] for curve in curves), default=1)
    last = max([1, *(curve.spread.epochs[-1] for curve in curves)])
    return Scale(0, last), Scale.of_losses(losses[losses <= ceiling])


def _draw(painter: QPainter, frame: Frame, scale: Scale, curves: list[_Curve]) -> list[Target]:
    targets = []
    for series, (epochs, *losses), dashed, run in curves:
        low, middle, high = (frame.to_pixels(np.column_stack([epochs, scale.places(y)])) for y in losses)
        shape, color = chart.series_style(series)
        set_style(painter, None, tint(color, 0.16))
        painter.drawPolygon(polygon(np.vstack([low, high[::-1]])))
        painter.setPen(pen(color, 2, (6, 4) if dashed else None))
        painter.drawPolyline(polygon(middle))
        draw_markers(painter, middle[-1:], shape, 8, color, dashed, vector=True)
        targets.append(Target(run, middle))
    return targets


class CurveChart(chart.Chart):
    def __init__(self, experiment: Experiment, measure: str) -> None:
        grid = self._grid = ChartGrid(experiment)
        self._panels = [
            _curves([grid.runs(column, series) for column in range(len(grid.columns))], measure)
            for series in range(min(len(grid.series), _MAX_PANELS))
        ]
        self._scales = _scales([curve for curves in self._panels for curve in curves])
        self._title = MEASURES.get(measure, "Loss")
        self.caption = "A line is the median, and its band holds the middle half of the runs."
        self.caption += " Validation is dashed." * (measure == BOTH_LOSSES)
        self.caption += f" The first {_MAX_PANELS} panels are shown." * (len(grid.series) > _MAX_PANELS)

    def paint(self, painter: QPainter, rect: QRectF, vector: bool) -> list[Target]:
        grid, (across, up), targets = self._grid, self._scales, []
        rect = chart.draw_legend(painter, rect, grid.column_title, grid.columns * bool(grid.column_title))
        inside = rect.adjusted(LEFT_MARGIN, 6, -22, -42)
        chart.draw_titles(painter, rect, inside, "Epoch", self._title)
        places = chart.panels(inside, len(self._panels), 1.1, LINE_HEIGHT * bool(grid.series_title))
        for (panel, first, lowest), curves, name in zip(places, self._panels, grid.series, strict=False):
            frame = chart.frame_for(panel, across, up, vector)
            chart.draw_frame(
                painter, frame, across if lowest else None, up if first else None, len(places) == 1
            )
            if name:
                chart.draw_heading(painter, panel, f"{grid.series_title} {name}")
            targets += _draw(painter, frame, up, curves)
        return targets


class RunCurves(chart.Chart):
    """The curves of one run, drawn small."""

    def __init__(self, run: SweepRun) -> None:
        has_validation = np.isfinite(run.curves[2]).any()
        self._curves = _curves([[run]], BOTH_LOSSES if has_validation else "loss")

    def paint(self, painter: QPainter, rect: QRectF, vector: bool) -> list[Target]:
        across, up = _scales(self._curves)
        frame = chart.frame_for(rect.adjusted(46, 18, -16, -20), across, up, vector)
        chart.draw_frame(painter, frame, across, up)
        title = "Loss (validation dashed)" if len(self._curves) > 1 else "Loss by epoch"
        write(painter, frame.rect.center().x(), rect.top() + 8, title, chart.SMALL_TEXT, theme.colors.muted)
        _draw(painter, frame, up, self._curves)
        return []
