"""A neuron's activation as a small curve, with a dot at its present sum."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from ...core.arrays import Floats
from ...core.formulas.activations import softmax
from ...core.network import Network
from ..widgets.painting import draw_lines, set_style, smooth_painter
from ..widgets.theme import pen, theme

_STEPS = 60


class ActivationCurve(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Activation curve")
        self.setFixedSize(104, 54)
        self._points = np.zeros((0, 2))
        """The curve, then the origin, then the dot, each scaled to the unit square."""

    def show_neuron(self, network: Network, neuron: int, sums: Floats, value: float) -> None:
        node, total = network.nodes[neuron], float(sums[neuron])
        reach = max(3.0, min(abs(total) * 1.25, 1e150)) if np.isfinite(total) else 3.0
        s = np.sort(np.append(np.linspace(-reach, reach, _STEPS), (-1e-9, 1e-9)))
        with np.errstate(all="ignore"):
            if node.activation == "softmax":
                rivals = sums[np.setdiff1d(network.structure.softmax, neuron), None]
                y = softmax(np.vstack([s, np.repeat(rivals, len(s), axis=1)]))[0]
            else:
                y = network.structure.activation_table[node.activation].value(s, node.slope)
            points = np.column_stack([np.append(s, (0, total)), np.append(y, (0, value))])
            low, high = np.nanmin([0, *y]), np.nanmax([np.nanmin([0, *y]), *y])
            self._points = ((points - (-reach, low)) / (2 * reach, high - low or 1)).clip(-1, 2)
            self._points[-2:] = np.nan_to_num(self._points[-2:])
        self.update()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, width, height = theme.colors, self.width(), self.height()
        with smooth_painter(self) as painter:
            set_style(painter, pen(colors.border), colors.chrome)
            painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, height - 1), 6, 6)
            if not len(self._points):
                return
            points = self._points * (width - 16, 24 - height) + (8, height - 12)
            curve, (x, y), dot = points[:-2], points[-2].tolist(), points[-1].tolist()
            painter.setPen(pen(colors.faint))
            painter.drawLines([QLineF(x, 6, x, height - 6), QLineF(6, y, width - 6, y)])
            lines = np.hstack([curve[:-1], curve[1:]])
            stroke = pen(colors.ink, 1.8)
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.setPen(stroke)
            # A jump at 0 is no part of the curve, and nor is a sum without a value.
            draw_lines(painter, lines[(lines[:, 2] - lines[:, 0] > 1e-3) & np.isfinite(lines).all(axis=1)])
            set_style(painter, None, colors.accent)
            painter.drawEllipse(QPointF(*dot), 4, 4)
