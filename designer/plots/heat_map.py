"""A layer's weights as a heat map, which zooms from the whole matrix down to its numbers."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from ...core.analysis.working.matrices import Layer
from ...core.network.short_names import short_names
from ...core.text import short
from ..document.live import Memo
from ..document.session import Session
from ..widgets.painting import draw_lock, draw_text, set_style, text_width, write
from ..widgets.pixel_images import signed_image
from ..widgets.theme import TEXT_SIZE, pen, ramp, theme, tint
from ..widgets.touchpad import is_pan, is_pinch
from .matrix_axis import MatrixAxis

_WIDTHS, _HEIGHTS = (66, 96), (26, 40)
_LEAST_WIDTH, _LEAST_HEIGHT = 42, 18
"""The smallest cell that shows a number, in small type."""
_TOP, _WIDEST_NAME = 26, 110
_MAX_OUTLINES = 200


class WeightHeatMap(QAbstractScrollArea):
    zoomed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Weight matrix")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setMinimumSize(60, 60)
        self.session, self._memo = session, Memo()
        self.layer: Layer | None = None
        self.rows, self.columns = MatrixAxis(*_HEIGHTS), MatrixAxis(*_WIDTHS)
        self.headings: tuple[list[str], list[str]] = [], []
        self.current = 0, 0
        """The keyboard's cell."""
        self._labels: dict[tuple[int, int], list[str]] = {}
        self._left = 0.0
        self._bars = (self.rows, self.verticalScrollBar()), (self.columns, self.horizontalScrollBar())

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.count, self.columns.count

    @property
    def shows_numbers(self) -> bool:
        return self.columns.size >= _LEAST_WIDTH and self.rows.size >= _LEAST_HEIGHT

    @property
    def can_zoom(self) -> bool:
        return self.columns.whole_size < _WIDTHS[0] or self.rows.whole_size < _LEAST_HEIGHT

    @property
    def live_layer(self) -> Layer | None:
        """The layer, unless the wiring has changed since it was shown."""
        return self.layer if self.layer and self.layer.structure is self.session.network.structure else None

    def show_layer(self, layer: Layer | None) -> None:
        shape = layer.shape if layer else (0, 0)
        # The place is kept when typing into an empty cell has added an edge.
        if not (layer and self.layer and (layer.number, shape) == (self.layer.number, self.shape)):
            self.rows.zoom = self.columns.zoom = 0
            self.current = 0, 0
        self.layer, self._labels = layer, {}
        self.rows.count, self.columns.count = shape
        self.headings = layer.headings(self.session.network) if layer else ([], [])
        self._left = min(self._widest(self.headings[0]), _WIDEST_NAME) + 14
        self.columns.readable = min(max(self._widest(self.headings[1]) + 10, _WIDTHS[0]), _WIDTHS[1])
        self.arrange()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """Make cells `factor` times as large, as far as they go. `about` stays in its place."""
        if self.can_zoom:
            reach = max(axis.readable / axis.whole_size for axis in (self.rows, self.columns))
            zoom = self.columns.zoom + math.log(factor) / math.log(reach)
            about = self.cell_rect(*self.current).center() if about is None else about
            for axis, pixel in ((self.rows, about.y() - _TOP), (self.columns, about.x() - self._left)):
                axis.zoom_to(zoom, min(max(pixel, 0), axis.room))
            self.arrange()

    def pan(self, by: QPointF) -> None:
        self.rows.offset -= by.y()
        self.columns.offset -= by.x()
        self.arrange()

    def reveal(self, row: int, column: int) -> None:
        self.rows.reveal(row)
        self.columns.reveal(column)
        self.arrange()

    def arrange(self) -> None:
        """Fit the axes and the scroll bars to the room, and paint again."""
        self.rows.room = self.height() - _TOP
        self.columns.room = self.width() - self._left
        for axis, _ in self._bars:
            axis.zoom *= self.can_zoom
            axis.scroll_to(axis.offset)
        for (axis, bar), offset in zip(self._bars, (self.rows.offset, self.columns.offset), strict=True):
            bar.setRange(0, axis.overflow)
            bar.setPageStep(int(axis.room))
            bar.setSingleStep(int(axis.readable))
            bar.setValue(round(offset))
        self.viewport().update()
        self.zoomed.emit()

    def cell_rect(self, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        left, top = self._left + self.columns.start_of(column), _TOP + self.rows.start_of(row)
        return QRectF(left, top, columns * self.columns.size, rows * self.rows.size)

    def cell_at(self, point: QPointF) -> tuple[int | None, int | None]:
        """Find the row and the column. One of them is None over a heading."""
        return self.rows.cell_at(point.y() - _TOP), self.columns.cell_at(point.x() - self._left)

    def labels(self, side: int, width: float) -> list[str]:
        """Shorten the names of the rows (side 0) or the columns (side 1) to fit `width`."""
        key = side, int(width) // 6 * 6
        if key not in self._labels:
            for most in range(key[1] // 5, -1, -1):
                self._labels[key] = short_names(self.headings[side], most)
                if self._widest(self._labels[key]) <= key[1]:
                    break
        return self._labels[key]

    @staticmethod
    def _widest(names: list[str]) -> float:
        return max((text_width(name, TEXT_SIZE) for name in sorted(names, key=len)[-20:]), default=0)

    def scrollContentsBy(self, _dx: int, _dy: int, /) -> None:
        for axis, bar in self._bars:
            if bar.value() != round(axis.offset):
                axis.offset = bar.value()
        self.viewport().update()

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self.arrange()

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        if is_pan(event):
            self.pan(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(1.004 ** event.angleDelta().y(), event.position())

    def viewportEvent(self, event: QEvent, /) -> bool:
        if is_pinch(event):
            self.zoom_by(math.exp(event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        layer, rows, columns = self.live_layer, self.rows.shown, self.columns.shown
        if not (layer and rows and columns):
            return
        network = self.session.network
        numbers = self._memo("numbers", (layer, network), lambda: layer.numbers(network))
        largest = float(abs(numbers[: len(layer.into)]).max(initial=0)) or 1.0
        with QPainter(self.viewport()) as painter:
            self._paint_headings(painter)
            painter.setClipRect(QRectF(self._left - 1, _TOP - 1, self.width(), self.height()))
            if self.shows_numbers:
                self._paint_numbers(painter, layer, largest)
            else:
                rect = self.cell_rect(rows.start, columns.start, len(rows), len(columns))
                pixels = min(len(rows), math.ceil(rect.height())), min(len(columns), math.ceil(rect.width()))
                painter.drawImage(rect, signed_image(layer.shrunk(numbers, rows, columns, pixels), largest))
                set_style(painter, pen(theme.colors.border))
                painter.drawRect(rect.adjusted(0, 0, -1, -1))
            self._paint_selection(painter, layer)

    def _paint_headings(self, painter: QPainter) -> None:
        color = theme.colors.muted
        rows, _ = self.rows.labelled(_LEAST_HEIGHT)
        columns, width = self.columns.labelled(
            min(self.columns.readable, self._widest(self.headings[1]) + 10)
        )
        names = self.labels(0, self._left - 8)
        painter.setClipRect(QRectF(0, _TOP - 6, self._left, self.height()))
        for row in rows:
            y = self.cell_rect(row, 0).center().y()
            write(painter, self._left / 2 - 2, y, names[row], TEXT_SIZE, color)
        names = self.labels(1, width - 4)
        painter.setClipRect(QRectF(0, 0, self.width(), _TOP))
        for column in columns:
            x, half = self.cell_rect(0, column).center().x(), text_width(names[column], TEXT_SIZE) / 2
            if self.shows_numbers or half <= x <= self.viewport().width() - half:
                write(painter, x, _TOP / 2 - 2, names[column], TEXT_SIZE, color)
                if width > self.columns.size:
                    painter.drawLine(QPointF(x, _TOP - 5), QPointF(x, _TOP))

    def _paint_numbers(self, painter: QPainter, layer: Layer, largest: float) -> None:
        colors, roomy = theme.colors, self.columns.size >= _WIDTHS[0] - 1
        size = TEXT_SIZE if roomy else TEXT_SIZE - 2
        for row in self.rows.shown:
            for column in self.columns.shown:
                rect = QRectF(self.cell_rect(row, column).toRect().adjusted(1, 1, -1, -1))
                value, locked = layer.number_at(self.session.network, row, column)
                if value is None:
                    draw_text(painter, rect, "·", size, colors.muted)
                    continue
                level = min(max(value / largest, -1), 1)
                painter.fillRect(rect, QColor(ramp(colors)[round(127 + 127 * level)]))
                digits = 2 + roomy - (0 < abs(value) < (0.01 if roomy else 0.1))
                draw_text(painter, rect, short(value, digits), size, colors.ink)
                if locked:
                    draw_lock(painter, rect.right() - 5, rect.top() + 6, 9, colors.muted)

    def _paint_selection(self, painter: QPainter, layer: Layer) -> None:
        selection, (height, width) = self.session.selection, self.shape
        rows, columns = (
            np.flatnonzero(np.isin(side, selection.nodes)) for side in (layer.neurons, layer.columns)
        )
        rects = [self.cell_rect(row, 0, 1, width) for row in rows[:_MAX_OUTLINES].tolist()]
        rects += [self.cell_rect(0, column, height, 1) for column in columns[:_MAX_OUTLINES].tolist()]
        rects += [self.cell_rect(*cell) for cell in layer.cells_of(selection.edges)[:_MAX_OUTLINES].tolist()]
        inset = 1 if self.shows_numbers else -1
        set_style(painter, pen(theme.colors.accent, 2 if self.shows_numbers else 1.5))
        painter.drawRects([rect.adjusted(inset, inset, -inset, -inset) for rect in rects])
        if self.hasFocus():
            set_style(painter, pen(tint(theme.colors.accent, 0.8)))
            painter.drawRect(self.cell_rect(*self.current).adjusted(inset, inset, -inset, -inset))
