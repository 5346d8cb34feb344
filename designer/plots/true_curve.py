"""The curve that generated rows were taken from, drawn behind the network's fit."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ...core.data.dataset import Dataset
from ...core.data.generators import true_curve
from ...core.project import Project
from ..widgets.painting import draw_lines
from ..widgets.theme import blend, pen, theme
from .plot import Frame, PlotLayer
from .plotted_output import PlottedOutput


class TrueCurveLayer(PlotLayer):
    def __init__(self) -> None:
        self.curve: Callable[[Floats], Floats] | None = None
        self._data: Dataset | None = None

    def follow(self, project: Project, plotted: PlottedOutput | None) -> None:
        """Show the curve while the plot has the only input across, and the output up."""
        fits = plotted and len(project.network.inputs) == 1 and len(plotted.places) == 1
        if (data := project.data if fits else None) is not self._data:
            self._data, self.curve = data, None if data is None else true_curve(data)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.curve:
            across = np.linspace(frame.box.x0, frame.box.x1, max(round(frame.rect.width()), 2))
            points = frame.to_pixels(np.column_stack([across, self.curve(across)]))
            lines = np.hstack([points[:-1], points[1:]])
            # A jump across the whole plot is a pole, such as that of 1/x, and no part of the curve.
            drawn = np.isfinite(lines).all(axis=1) & (abs(np.diff(points[:, 1])) < frame.rect.height())
            painter.setPen(pen(blend(theme.colors.paper, theme.colors.muted, 0.35), 5))
            draw_lines(painter, lines[drawn])
