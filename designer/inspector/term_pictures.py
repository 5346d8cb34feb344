"""A node's many edges as three pictures: input × weights = products."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ...core.analysis.working.sums import rounded_sum
from ...core.arrays import Floats, Ints
from ...core.engine.plan import COMBINES
from ...core.text import short
from ..document.session import Session
from ..widgets.basics import tip
from ..widgets.fields import ARROW_STEPS
from ..widgets.painting import around, elided, set_style, write
from ..widgets.pixel_images import draw_framed, fitted_rect, picture_image, signed_image
from ..widgets.theme import TEXT_SIZE, pen, theme

_TITLES = "input", "weights", "products"
_SIGN, _CAPTION, _FIGURES = 22, 20, 140
_LARGEST, _SMALLER = 84, 68


class TermPictures(QWidget):
    """`picked` is called with the edge under a click or the arrow keys."""

    def __init__(self, session: Session, picked: Callable[[int], object]) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Input times weights")
        self._session, self._picked = session, picked
        self.edges: Ints = np.full((1, 1), -1)
        """As `edge_picture` lays them out."""
        self.figures: list[tuple[str, str]] = []
        self._neuron: int | None = None
        self._cell = 0, 0
        self._images: list[QImage] = []

    def show_edges(self, edges: Ints, neuron: int | None) -> None:
        """Take the edges into `neuron`, or those out of one node, and pick the largest product."""
        self.edges, self._neuron = edges, neuron
        self.setFixedHeight((_SMALLER if neuron is None else _LARGEST) + _CAPTION + 4)
        inputs, weights = self._factors()
        with np.errstate(all="ignore"):
            sizes = np.where(edges < 0, -1, np.nan_to_num(abs(inputs * weights)))
        self._pick(*divmod(int(sizes.argmax()), edges.shape[1]))

    def show_values(self) -> None:
        inputs, weights = self._factors()
        with np.errstate(all="ignore"):
            products, plain = inputs * weights, inputs.min() >= 0
            seen = picture_image(inputs[None] / max(inputs.max(), 1)) if plain else signed_image(inputs)
            self._images = [seen, signed_image(weights), signed_image(products)]
            self.figures = self._figures(products[self.edges >= 0])
        self.setAccessibleDescription(", ".join(" ".join(figure) for figure in self.figures))
        self.update()

    def _factors(self) -> tuple[Floats, Floats]:
        network, edges = self._session.network, self.edges
        inputs = self._session.live.trace.values[network.sources[edges]]
        return np.where(edges < 0, 0, inputs), np.where(edges < 0, 0, network.weights[edges])

    def _figures(self, products: Floats) -> list[tuple[str, str]]:
        """Write the way from the products to the neuron's value."""
        if self._neuron is None:
            return []
        network, live, neuron = self._session.network, self._session.live, self._neuron
        node, total = network.nodes[neuron], float(live.trace.sums[neuron])
        combined, bias = float(COMBINES[node.combine].reduce(products)), node.bias or 0.0
        figures = [(node.combine, short(combined))]
        if len(network.structure.incoming(neuron)) > len(products):
            figures.append(("other edges", short(total - bias - combined) if node.combine == "sum" else "…"))
        figures += [("bias", short(bias)), ("s", rounded_sum(network, neuron, total, 3))]
        title = network.structure.activation_table[node.activation].title
        figures.append((title, short(float(live.trace.values[neuron]))))
        return figures + [("unscaled", short(float(live.values[neuron])))] * bool(node.scaling)

    def picture_rect(self, place: int) -> QRectF:
        side = max(min((self.width() - _FIGURES - 2 * _SIGN) // 3, self.height() - _CAPTION - 4), 30)
        return QRectF(
            fitted_rect(QRectF(2 + place * (side + _SIGN), 2, side, side), *self.edges.shape[::-1]).toRect()
        )

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        height, width = self.edges.shape
        for rect in map(self.picture_rect, range(3)):
            row = int((point.y() - rect.top()) * height // rect.height())
            column = int((point.x() - rect.left()) * width // rect.width())
            if 0 <= row < height and 0 <= column < width and self.edges[row, column] >= 0:
                return row, column
        return None

    def _pick(self, row: int, column: int) -> None:
        self._cell = row, column
        if (edge := int(self.edges[row, column])) >= 0:
            self._picked(edge)
        self.update()

    def _describe(self, edge: int) -> str:
        network = self._session.network
        source, target = network.names([network.sources[edge], network.targets[edge]])
        value = float(self._session.live.trace.values[network.sources[edge]])
        weight = float(network.weights[edge])
        return f"{source} → {target}: {short(value)} × {short(weight)} = {short(value * weight)}"

    def event(self, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            cell = self._cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(self._describe(self.edges[cell]) if cell else ""), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if cell := self._cell_at(event.position()):
            self._pick(*cell)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if step := ARROW_STEPS.get(Qt.Key(event.key())):
            self._pick(*(np.add(self._cell, step) % self.edges.shape).tolist())
        else:
            event.ignore()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, (height, width), (row, column) = theme.colors, self.edges.shape, self._cell
        with QPainter(self) as painter:
            for place, (title, image) in enumerate(zip(_TITLES, self._images, strict=False)):
                rect = self.picture_rect(place)
                if place or self._neuron is not None:
                    draw_framed(painter, rect, image)
                else:  # all the edges carry this one value
                    value = float(self._factors()[0][self.edges >= 0][0])
                    write(painter, *rect.center().toTuple(), short(value))
                write(painter, rect.center().x(), rect.bottom() + _CAPTION / 2 + 1, title, 12, colors.muted)
                if place:
                    between = (self.picture_rect(place - 1).right() + rect.left()) / 2
                    write(painter, between, rect.center().y(), "×="[place - 1])
                side = rect.width() / width
                set_style(painter, pen(colors.accent, 2 if self.hasFocus() else 1))
                x, y = rect.left() + (column + 0.5) * side, rect.top() + (row + 0.5) * rect.height() / height
                if place or self._neuron is not None:
                    painter.drawRect(around(x, y, side + 2, side + 2))
            self._paint_figures(painter)

    def _paint_figures(self, painter: QPainter) -> None:
        left, line = self.picture_rect(2).right() + 16, min(self.height() / max(len(self.figures), 1), 22)
        for place, (name, figure) in enumerate(self.figures):
            y, last = (place + 0.5) * line, place == len(self.figures) - 1
            write(painter, left, y, elided(name, TEXT_SIZE, 72), color=theme.colors.muted, align=1)
            write(painter, left + _FIGURES - 20, y, figure, align=-1, bold=last)
