"""Two varied things as a table of shaded cells, with the number in each."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ....core.experiment import Experiment, SweepRun
from ....core.experiments import results
from ...widgets.painting import around, elided, set_style, text_width, write
from ...widgets.theme import TEXT_SIZE, blend, pen, theme
from . import chart
from .chart import Scale, Target
from .grid import SOLVED, ChartGrid, middle_run


class HeatMap(chart.Chart):
    def __init__(self, experiment: Experiment, measure: str) -> None:
        grid = self._grid = ChartGrid(experiment)
        self._measure = "accuracy" if measure == SOLVED else measure

        def figure(runs: list[SweepRun]) -> float:
            if measure == SOLVED and runs:
                return results.solved_count(runs) / len(runs)
            return results.typical(runs, self._measure)

        places = range(len(grid.series))
        self._values = np.array([[figure(grid.runs(c, s)) for s in places] for c in range(len(grid.columns))])
        is_loss = measure.endswith("loss")
        scale = Scale.of_losses(self._values) if is_loss else Scale.of_shares(self._values)
        shares = (scale.places(self._values) - scale.low) / (scale.high - scale.low)
        self._goodness = 1 - shares if is_loss else shares
        self._cell = 0.0, 0.0
        """The size of a cell, as it was last painted."""
        order = results.ranking(experiment)
        self._best = divmod(order[0], len(grid.series)) if order else None
        what = "share of runs solved" if measure == SOLVED else results.typical_text(experiment.sweep)
        self.caption = f"Each cell is the {what}. A stronger colour is better."
        self.caption += " The framed cell is best on the validation rows." * bool(order)

    def paint(self, painter: QPainter, rect: QRectF, vector: bool) -> list[Target]:
        grid, colors, targets = self._grid, theme.colors, []
        names = [elided(name, TEXT_SIZE, 130) for name in grid.series]
        inside = rect.adjusted(38 + max(text_width(name, TEXT_SIZE) for name in names), 8, -14, -46)
        frame = chart.frame_for(inside, Scale(0, len(grid.columns)), Scale(0, len(names)), vector)
        width, height = frame.rect.width() / len(grid.columns), frame.rect.height() / len(names)
        chart.draw_category_names(painter, frame.rect, grid.columns)
        chart.draw_titles(painter, rect, inside, grid.column_title, grid.series_title)
        for row in range(0, len(names), int(14 // height) + 1):
            write(painter, inside.left() - 8, frame.to_pixels((0, row + 0.5))[1], names[row], align=-1)
        for (column, row), value in np.ndenumerate(self._values):
            if not (runs := grid.runs(column, row)):
                continue
            centre = frame.to_pixels([(column + 0.5, row + 0.5)])
            goodness = float(self._goodness[column, row])
            x, y = centre[0].tolist()
            fill = blend(colors.paper, colors.positive, round(0.08 + 0.92 * goodness, 2))
            outline = pen(colors.ink, 2.5) if (column, row) == self._best else None
            set_style(painter, outline, colors.negative_wash if np.isinf(value) else fill)
            painter.drawRect(around(x, y, width - 3, height - 3))
            text = results.figure_text(value, self._measure, digits=2)
            sizes = [
                size for size in (TEXT_SIZE, 11, 9) if size < height and text_width(text, size) < width - 4
            ]
            if sizes:
                write(painter, x, y, text, sizes[0], colors.paper if goodness > 0.78 else colors.ink)
            targets.append(Target(middle_run(runs, self._measure), centre, np.hypot(width, height) / 2))
        self._cell = width - 7, height - 7
        return targets

    def mark(self, painter: QPainter, target: Target) -> None:
        set_style(painter, pen(theme.colors.accent, 3))
        x, y = target.pixels[0].tolist()
        painter.drawRect(around(x, y, *self._cell))
