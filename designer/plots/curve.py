"""With one input there are no regions: each shown neuron is a curve over it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ...core.arrays import Floats
from ...core.compute.evaluation import evaluate
from ...core.compute.plane import Plane, sample
from ...core.text import short
from ..widgets.painting import draw_lines
from ..widgets.theme import pen, theme
from .plot import Frame, Layer
from .plotted_output import Subject


class CurveLayer(Layer):
    def __init__(self) -> None:
        self.subject: Subject | None = None
        self.plane: Plane | None = None

    def heights(self, plane: Plane, count: int) -> Floats:
        assert self.subject
        return sample(self.subject.network, plane, count, 1, self.subject.nodes)[:, 0]

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.subject and self.plane:
            plane, count = replace(self.plane, box=frame.box), round(frame.rect.width())
            for place, heights in enumerate(self.heights(plane, count)):
                points = frame.to_pixels(np.column_stack([plane.grid(count, 1)[0], heights]))
                lines = np.hstack([points[:-1], points[1:]])
                stroke = pen(
                    theme.colors.of_class(place) if self.subject.is_winner else theme.colors.ink, 2.2
                )
                stroke.setCapStyle(stroke.capStyle().SquareCap)
                painter.setPen(stroke)
                draw_lines(painter, lines[np.isfinite(lines).all(axis=1)])

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not (self.subject and self.plane):
            return None
        network, nodes, x = self.subject.network, self.subject.nodes[:4], frame.rounded(point)[0]
        values = evaluate(network, [[x]], nodes)[0].tolist()
        shown = ", ".join(
            f"{name} = {short(v, 4)}" for name, v in zip(network.names(nodes), values, strict=True)
        )
        return f"{network.nodes[network.inputs[0]].name} = {short(x, 6)}  →  {shown}"
