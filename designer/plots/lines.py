"""Each first-layer neuron's line in the plot."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from ...core.arrays import Floats
from ...core.compute.lines import crossing, first_layer, sum_lines
from ...core.compute.plane import Plane
from ..widgets.painting import around, draw_arrowhead, draw_text, elided, text_width
from ..widgets.theme import pen, theme, tint
from .plot import Frame, Layer, Plot

MOST_LINES = 32
_MOST_NAMED = 5


class LinesLayer(Layer):
    def __init__(self, plot: Plot) -> None:
        self._session = plot.session
        self.plane: Plane | None = None
        self.visible = True
        self.avoid = QRectF()
        """Where no name may go."""

    def lines(self, frame: Frame) -> dict[int, tuple[Floats, Floats]]:
        """Neuron → the ends of its line in pixels, and the unit vector towards its positive side."""
        network = self._session.network
        if not self.plane:
            return {}
        neurons = first_layer(network)
        if len(neurons) > MOST_LINES or not self.visible:
            neurons = np.intersect1d(neurons, self._session.selection.nodes)[:MOST_LINES]
        found, (x0, x1, y0, y1) = {}, frame.box
        for neuron, line in zip(neurons.tolist(), sum_lines(network, self.plane, neurons), strict=True):
            if (ends := crossing(line, frame.box)) is not None:
                normal = (
                    line[:2]
                    / abs(line[:2]).max()
                    * ((x1 - x0) / frame.rect.width(), (y0 - y1) / frame.rect.height())
                )
                found[neuron] = frame.to_pixels(ends), normal / np.hypot(*normal)
        return found

    def paint(self, painter: QPainter, frame: Frame) -> None:
        colors, lines = theme.colors, self.lines(frame)
        selected = set() if frame.figure else set(self._session.selection.nodes.tolist())
        few, taken = len(lines) <= _MOST_NAMED, [self.avoid]
        for neuron, (ends, normal) in sorted(lines.items(), key=lambda item: item[0] in selected):
            chosen = neuron in selected
            color = colors.accent if chosen else colors.ink
            painter.setPen(
                pen(color, 2.6) if chosen else pen(tint(color, 0.8 if few else 0.25), 1.3 if few else 1)
            )
            painter.drawLine(QLineF(*ends.ravel().tolist()))
            if chosen:
                middle = ends.mean(axis=0)
                painter.setPen(pen(color, 1.8))
                painter.drawLine(QLineF(*middle.tolist(), *(middle + normal * 30).tolist()))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(color))
                (x, y), (dx, dy) = (middle + normal * 40).tolist(), normal.tolist()
                draw_arrowhead(painter, x, y, dx, dy, 12)
            if few or (chosen and len(selected) <= _MOST_NAMED):
                name = elided(self._session.network.nodes[neuron].name, 12, 110, True)
                if rect := _room_for(name, ends, normal, frame, taken):
                    taken.append(rect)
                    draw_text(painter, rect, name, 12, color, bold=True)


def _room_for(name: str, ends: Floats, normal: Floats, frame: Frame, taken: list[QRectF]) -> QRectF | None:
    """A place for a line's name on its positive side, inside the frame and clear of other names."""
    width, (start, end) = text_width(name, 12, True), sorted(ends, key=lambda point: point[1])
    clearance = abs(normal) @ (width / 2, 8) + 5
    for along in (0.08, 0.16, 0.9, 0.3, 0.7):
        x, y = (start + (end - start) * along + normal * clearance).tolist()
        rect = around(x, y, width + 4, 18)
        if frame.rect.contains(rect) and not any(rect.intersects(other) for other in taken):
            return rect
    return None
