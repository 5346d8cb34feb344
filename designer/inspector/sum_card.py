"""The card that writes a neuron's sum and value out in numbers."""

import re

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from ...core.analysis.working.sums import rounded_sum, sum_in_numbers
from ...core.engine.evaluation import Trace
from ...core.network import Network
from ...core.text import short
from ..widgets.painting import elided, set_style, smooth_painter, text_width
from ..widgets.theme import font, theme

_SIZE = 13
_PAD, _TOP = 10, 5
_WRAPPED = int(Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap)


class SumCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sum = self.value = ""
        self._lines, self._stacked = 1, False

    def show_neuron(self, network: Network, neuron: int, trace: Trace, in_user_units: float) -> None:
        node, total = network.nodes[neuron], rounded_sum(network, neuron, float(trace.sums[neuron]), 4)
        terms = sum_in_numbers(network, neuron, trace.values).replace(" + ", "  +  ").replace(" − ", "  −  ")
        self.sum = f"s = {terms}  =  {total}" if len(network.structure.incoming(neuron)) else f"s = {total}"
        value = short(float(trace.values[neuron]), 4)
        self.value = f"{elided(node.name, _SIZE, 130, True)} = {node.activation}({total}) = {value}"
        if node.scaling:
            self.value += f", or {short(in_user_units, 4)} unscaled"
        self.setAccessibleName(f"{self.sum}. {self.value}")
        self._fit()
        self.update()

    def _wrappable(self) -> str:
        """Return the sum with spaces that let lines break between terms, and never inside one."""
        return re.sub("  ([+−=])  ", "  \\1\xa0\xa0", self.sum.replace(" × ", "\xa0×\xa0"))

    def _fit(self) -> None:
        metrics = QFontMetrics(font(_SIZE))
        needed = metrics.boundingRect(
            QRect(0, 0, self.width() - 2 * _PAD, 0), _WRAPPED, self._wrappable()
        ).height()
        # It only grows, so that the panel does not jump about as digits come and go during a drag.
        self._lines = max(self._lines, round(needed / metrics.lineSpacing()))
        both = metrics.horizontalAdvance(self.sum) + text_width(self.value, _SIZE, True)
        self._stacked |= both + 3 * _PAD > self.width()
        self.setFixedHeight((self._lines + self._stacked) * metrics.lineSpacing() + 2 * _TOP)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        if event.size().width() != event.oldSize().width():
            self._lines, self._stacked = 1, False
            self._fit()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        inner = self.rect().adjusted(_PAD, _TOP, -_PAD, -_TOP)
        with smooth_painter(self) as painter:
            set_style(painter, None, theme.colors.chrome)
            painter.drawRoundedRect(QRectF(self.rect()), 8, 8)
            painter.setPen(QColor(theme.colors.ink))
            painter.setFont(font(_SIZE))
            painter.drawText(inner, _WRAPPED, self._wrappable())
            painter.setFont(font(_SIZE, True))
            side = Qt.AlignmentFlag.AlignLeft if self._stacked else Qt.AlignmentFlag.AlignRight
            value = elided(self.value, _SIZE, inner.width(), True)
            painter.drawText(inner, int(Qt.AlignmentFlag.AlignBottom | side), value)
