"""The base of every plot: pyqtgraph's axes, zoom and pan in our theme, with layers painted in pixels."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from ...core.arrays import Floats
from ...core.compute.plane import Box
from ...core.text import MINUS
from ..state.gesture import Gesture
from ..state.session import Session
from ..widgets.painting import elided
from ..widgets.theme import TEXT_SIZE, font, pen, theme

pg.setConfigOptions(imageAxisOrder="row-major")

LEFT_AXIS, BOTTOM_AXIS = 56, 42
"""Pixels, with their titles."""


@dataclass(frozen=True)
class Frame:
    """The plot's area in the widget's pixels, and the box of values that it shows."""

    rect: QRectF
    box: Box
    figure: bool = False
    """For export: vector shapes, and no editing handles."""

    @property
    def _scale(self) -> Floats:
        x0, x1, y0, y1 = self.box
        return np.array([self.rect.width() / (x1 - x0), -self.rect.height() / (y1 - y0)])

    def to_pixels(self, points: ArrayLike) -> Floats:
        """For points of shape (..., 2). Those absurdly far outside are pulled in, which painters need."""
        with np.errstate(all="ignore"):
            offsets = (np.asarray(points) - (self.box.x0, self.box.y1)) * self._scale
        return np.clip(offsets, -1e6, 1e6) + np.array([self.rect.left(), self.rect.top()])

    def to_values(self, point: QPointF) -> Floats:
        offset = point - self.rect.topLeft()
        return np.array([offset.x(), offset.y()]) / self._scale + (self.box.x0, self.box.y1)

    def rounded(self, point: QPointF) -> list[float]:
        """The values at a pixel, with no more digits than a pixel can tell apart."""
        places = np.floor(np.log10(abs(self._scale))).astype(int).tolist()
        return [
            round(v, digits) + 0.0 for v, digits in zip(self.to_values(point).tolist(), places, strict=True)
        ]

    def rect_of(self, box: Box) -> QRectF:
        top_left, bottom_right = self.to_pixels([(box.x0, box.y1), (box.x1, box.y0)]).tolist()
        return QRectF(QPointF(*top_left), QPointF(*bottom_right))


class Layer:
    """One thing that a plot shows. The topmost layer that answers a press or a hover gets it."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        """Clipped to the frame, and antialiased."""

    def press(self, event: QMouseEvent, frame: Frame) -> Gesture | None:
        return None

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        """A line for the status bar."""
        return None


class _Axis(pg.AxisItem):
    def tickStrings(self, values: Any, scale: Any, spacing: Any) -> list[str]:
        return [text.replace("-", MINUS) for text in super().tickStrings(values, scale, spacing)]


class Plot(pg.PlotWidget):
    clicked = Signal(QPointF)
    """In pixels, where no layer wanted the press."""
    double_clicked = Signal()

    def __init__(self, session: Session, name: str) -> None:
        axes = {side: _Axis(side, maxTickLength=0) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.session = session
        self.axes: dict[str, Any] = axes
        self.layers: list[Layer] = []
        self.figure = False
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.item: Any = self.getPlotItem()
        self.view_box: Any = self.item.getViewBox()
        self.item.hideButtons()
        self.item.layout.setContentsMargins(0, 8, 18, 0)
        self.view_box.disableAutoRange()
        self._titles = "", ""
        self._pressed_at: QPointF | None = None
        self._gesture: Gesture | None = None
        self.restyle()

    def restyle(self, scale: float = 1.0) -> None:
        """Take on the theme's colours."""
        self.setBackground(theme.colors.paper)
        for axis in self.axes.values():
            axis.setPen(pen(theme.colors.faint))
            axis.setTextPen(pen(theme.colors.muted))
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(round(11 * scale)), maxTickLevel=0, hideOverlappingLabels=False)
            axis.setTickDensity(1.5)
            axis.label.setFont(font(round(TEXT_SIZE * scale)))
        self.axes["left"].setWidth(LEFT_AXIS * scale)
        self.axes["bottom"].setHeight(BOTTOM_AXIS * scale)
        titles, self._titles = self._titles, ("", "")
        self.set_titles(*titles)

    def set_titles(self, x: str, y: str) -> None:
        if (x, y) != self._titles:
            self._titles = x, y
            for side, title in (("bottom", x), ("left", y)):
                text = title if self.figure else elided(title, TEXT_SIZE, 240)
                self.axes[side].setLabel(html.escape(text), color=theme.colors.ink)

    def show_box(self, box: Box) -> None:
        self.view_box.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    @property
    def frame(self) -> Frame:
        (x0, x1), (y0, y1) = self.view_box.viewRange()
        rect = self.view_box.mapRectToScene(self.view_box.rect())
        rect.setSize(rect.size().expandedTo(QRectF(0, 0, 8, 8).size()))
        return Frame(rect, Box(x0, x1, y0, y1), self.figure)

    def redraw(self) -> None:
        """Paint the layers again, and leave the axes alone."""
        self.viewport().update(self.frame.rect.toAlignedRect())

    def drawForeground(self, painter: QPainter, _exposed: Any, /) -> None:
        frame = self.frame
        for layer in self.layers:
            painter.save()
            try:
                painter.setClipRect(frame.rect, Qt.ClipOperation.IntersectClip)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                layer.paint(painter, frame)
            finally:
                painter.restore()
        if self.layers:
            painter.setPen(pen(theme.colors.faint))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(frame.rect)

    def mousePressEvent(self, ev: QMouseEvent) -> None:
        frame, self._pressed_at = self.frame, None
        self.session.cancel_gesture()
        if frame.rect.contains(ev.position()):
            self._gesture = next(
                filter(None, (layer.press(ev, frame) for layer in reversed(self.layers))), None
            )
            if self._gesture:
                self.session.begin(self._gesture)
                return
            if ev.button() == Qt.MouseButton.LeftButton:
                self._pressed_at = ev.position()
        super().mousePressEvent(ev)

    def mouseMoveEvent(self, ev: QMouseEvent) -> None:
        if self._gesture:
            if self._gesture is self.session.gesture:
                self._gesture.move(ev.position(), ev.modifiers())
            return
        frame = self.frame
        if not ev.buttons():
            hints = (layer.hover(ev.position(), frame) for layer in reversed(self.layers))
            self.session.hint(next(filter(None, hints), "") if frame.rect.contains(ev.position()) else "")
        super().mouseMoveEvent(ev)

    def mouseReleaseEvent(self, ev: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            if gesture is self.session.gesture:
                self.session.finish_gesture()
            return
        super().mouseReleaseEvent(ev)
        if self._pressed_at and (ev.position() - self._pressed_at).manhattanLength() < 5:
            self.clicked.emit(ev.position())
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.mousePressEvent(event)
        if not self._gesture:
            self.double_clicked.emit()

    def leaveEvent(self, ev: QEvent) -> None:
        self.session.hint("")
        super().leaveEvent(ev)
