"""A dot for each run, in a column for each value, with the median and the number solved."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ....core.arrays import Floats
from ....core.experiment import Experiment, SweepRun
from ....core.experiments import results
from ...plots.markers import draw_markers
from ...plots.plot import Frame
from ...widgets.painting import draw_lines, text_width, write
from ...widgets.theme import blend, pen, theme
from . import chart
from .chart import LEFT_MARGIN, SMALL_TEXT, Scale, Target
from .grid import BOTH_LOSSES, SOLVED, ChartGrid

_GOLDEN = 0.6180339887
"""Its multiples spread evenly, so that dots scatter sideways without chance, and never move."""


class _Cloud(NamedTuple):
    """The runs of one series in one column."""

    series: int
    centre: float
    runs: list[SweepRun]
    values: Floats
    middle: float


class DotChart(chart.Chart):
    def __init__(self, experiment: Experiment, measure: str) -> None:
        grid = self._grid = ChartGrid(experiment)
        self._shows_share = measure == SOLVED
        measures = ["loss", "validation_loss"] if measure == BOTH_LOSSES else [measure]
        lines = [(series, each) for series in range(len(grid.series)) for each in measures]
        self._width = 0.66 / len(lines)
        self._clouds = [
            self._cloud(number, column + 0.17 + (number + 0.5) * self._width, runs, each)
            for number, (series, each) in enumerate(lines)
            for column in range(len(grid.columns))
            if (runs := grid.runs(column, series))
        ]
        values = np.concatenate([cloud.values for cloud in self._clouds] or [[]])
        is_share = self._shows_share or measure.endswith("accuracy")
        # One run that is nearly perfect would otherwise squeeze all the others together.
        floor = min((cloud.middle for cloud in self._clouds), default=0) / 10
        self._scale = Scale.of_shares(values) if is_share else Scale.of_losses(np.maximum(values, floor))
        self._title = {BOTH_LOSSES: "Loss", SOLVED: "Runs solved"}.get(measure) or results.MEASURES[measure]
        self._series = (
            ["training", "validation"] if measure == BOTH_LOSSES else grid.series * (len(lines) > 1)
        )
        self._counts_solved = results.counts_solved(experiment) and len(lines) == 1
        self._size = 8.0 if experiment.sweep.runs_per_combination * len(lines) <= 120 else 6.0
        self.caption = f"Each dot is a run, and a bar is the {results.typical_text(experiment.sweep)}."
        if self._shows_share:
            self.caption = "Solved means that every training row is right. A line is the 95% interval."
        elif any(run.diverged for run in experiment.runs):
            self.caption += " A cross is a run that diverged."
        if not is_share and (values < 10**self._scale.low).any():
            self.caption += " Lower losses lie on the bottom edge."

    def _cloud(self, series: int, centre: float, runs: list[SweepRun], measure: str) -> _Cloud:
        if self._shows_share:
            solved = results.solved_count(runs)
            return _Cloud(series, centre, runs, np.array(results.solved_interval(runs)), solved / len(runs))
        values = np.array([results.figure_of(run, measure) for run in runs])
        return _Cloud(series, centre, runs, values, results.typical(runs, measure))

    def paint(self, painter: QPainter, rect: QRectF, vector: bool) -> list[Target]:
        grid = self._grid
        legend = self._series or ["solved", "not solved"] * (self._counts_solved and not self._shows_share)
        rect = chart.draw_legend(painter, rect, grid.series_title * (len(grid.series) > 1), legend)
        inside = rect.adjusted(LEFT_MARGIN, 8, -14, -76 if self._counts_solved else -46)
        frame = chart.frame_for(inside, Scale(0, len(grid.columns)), self._scale, vector)
        chart.draw_frame(painter, frame, None, self._scale)
        chart.draw_category_names(painter, frame.rect, grid.columns)
        chart.draw_titles(painter, rect, inside, grid.column_title, self._title)
        draw = self._draw_share if self._shows_share else self._draw_dots
        targets = [target for cloud in self._clouds for target in draw(painter, frame, cloud)]
        self._draw_middles(painter, frame)
        if self._counts_solved:
            self._write_solved(painter, frame)
        return targets

    def _pixels(self, frame: Frame, across: Floats | float, values: Floats | float) -> Floats:
        return frame.to_pixels(np.column_stack(np.broadcast_arrays(across, self._scale.places(values))))

    def _draw_dots(self, painter: QPainter, frame: Frame, cloud: _Cloud) -> list[Target]:
        numbers = np.array([run.seed % 10_000 + 0.37 * run.fold for run in cloud.runs])
        shifts = ((numbers * _GOLDEN + 0.5) % 1 - 0.5) * min(
            self._width * 0.8, 130 * frame.box.x1 / frame.rect.width()
        )
        pixels = self._pixels(frame, cloud.centre + shifts, cloud.values)
        diverged = np.array([run.diverged for run in cloud.runs])
        styles = np.array(
            [not run.solved if self._counts_solved else cloud.series for run in cloud.runs], int
        )
        for style in np.unique(styles).tolist():
            shape, color = chart.series_style(style)
            fill = blend(theme.colors.paper, color, 0.6) if self._series else color
            chart_pixels = pixels[(styles == style) & ~diverged]
            draw_markers(painter, chart_pixels, shape, self._size, fill, vector=frame.figure)
            crosses = np.tile(pixels[(styles == style) & diverged], 2)
            painter.setPen(pen(color, 1.5))
            draw_lines(
                painter, np.vstack([crosses + arm for arm in np.array([(-3, -3, 3, 3), (-3, 3, 3, -3)])])
            )
        return [Target(run, pixel[None]) for run, pixel in zip(cloud.runs, pixels, strict=True)]

    def _draw_share(self, painter: QPainter, frame: Frame, cloud: _Cloud) -> list[Target]:
        shape, color = chart.series_style(cloud.series)
        painter.setPen(pen(color, 2))
        draw_lines(painter, self._pixels(frame, cloud.centre, cloud.values).reshape(1, 4))
        draw_markers(painter, self._pixels(frame, cloud.centre, cloud.middle), shape, 11, color, vector=True)
        return []

    def _draw_middles(self, painter: QPainter, frame: Frame) -> None:
        for series in sorted({cloud.series for cloud in self._clouds}):
            own = np.array([(cloud.centre, cloud.middle) for cloud in self._clouds if cloud.series == series])
            pixels, color = self._pixels(frame, own[:, 0], own[:, 1]), chart.series_style(series)[1]
            if self._series or self._shows_share:
                painter.setPen(pen(color, 1.6))
                draw_lines(painter, np.hstack([pixels[:-1], pixels[1:]]))
            if not self._shows_share:
                half = min(self._width * frame.rect.width() / frame.box.x1, 160) / 2
                painter.setPen(pen(color if self._series else theme.colors.ink, 2.4 if self._series else 2))
                draw_lines(painter, np.tile(pixels, 2) + np.array([-half, 0, half, 0]))

    def _write_solved(self, painter: QPainter, frame: Frame) -> None:
        room = frame.rect.width() / frame.box.x1 - 4
        most = max((len(c.runs) for c in self._clouds), default=0)
        forms = [
            form
            for form in ("{} of {} solved", "{} of {}", "{}")
            if text_width(form.format(most, most), 12) < room
        ]
        for cloud in self._clouds if forms else ():
            x, y = frame.to_pixels((cloud.centre, 0))[0], frame.rect.bottom()
            write(painter, x, y + 31, forms[0].format(results.solved_count(cloud.runs), len(cloud.runs)), 12)
            interval = results.interval_text(cloud.runs)
            if text_width("95% interval 96–100%", SMALL_TEXT) < room:  # the widest, so that all are alike
                interval = f"95% interval {interval}"
            if text_width(interval, SMALL_TEXT) < room:
                write(painter, x, y + 46, interval, SMALL_TEXT, theme.colors.muted)
