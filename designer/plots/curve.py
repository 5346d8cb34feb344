"""With one input there are no regions: each shown neuron is a curve over it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ...core.engine.evaluation import evaluate
from ...core.geometry.plane import Plane, sample
from ...core.text import short
from ..widgets.painting import draw_lines
from ..widgets.theme import pen, theme
from .plot import Frame, PlotLayer
from .plotted_output import PlottedOutput


def curve_heights(plotted: PlottedOutput, plane: Plane, count: int) -> Floats:
    """Sample the plotted neurons along the one input, into shape (neurons, count)."""
    return sample(plotted.network, plane, count, 1, plotted.nodes)[:, 0]


class CurveLayer(PlotLayer):
    def __init__(self) -> None:
        self.plotted: PlottedOutput | None = None
        self.plane: Plane | None = None
        self._curves: list[Floats] = []
        """Each as segments in pixels."""

    def prepare(self, frame: Frame) -> None:
        self._curves = []
        if self.plotted and self.plane:
            plane, count = replace(self.plane, box=frame.box), round(frame.rect.width())
            for heights in curve_heights(self.plotted, plane, count):
                points = frame.to_pixels(np.column_stack([plane.grid(count, 1)[0], heights]))
                lines = np.hstack([points[:-1], points[1:]])
                self._curves.append(lines[np.isfinite(lines).all(axis=1)])

    def paint(self, painter: QPainter, frame: Frame) -> None:
        for place, lines in enumerate(self._curves):
            line_pen = pen(theme.colors.of_class(place) if len(self._curves) > 1 else theme.colors.ink, 2.2)
            line_pen.setCapStyle(line_pen.capStyle().SquareCap)
            painter.setPen(line_pen)
            draw_lines(painter, lines)

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not (self.plotted and self.plane):
            return None
        network, nodes, x = self.plotted.network, self.plotted.nodes[:4], frame.rounded(point)[0]
        values = evaluate(network, [[x]], nodes)[0].tolist()
        shown = ", ".join(
            f"{name} = {short(v, 4)}" for name, v in zip(network.names(nodes), values, strict=True)
        )
        return f"{network.nodes[network.inputs[0]].name} = {short(x, 6)}  →  {shown}"
