"""The base of every plot: pyqtgraph's axes, zoom and pan in our theme, with layers painted in pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap

from ...core.arrays import Floats
from ...core.geometry.plane import Box
from ..document.gesture import Gesture
from ..document.session import Session
from ..widgets.painting import elided, set_style, text_width
from ..widgets.sprites import blank_pixmap
from ..widgets.theme import TEXT_SIZE, font, pen, theme
from .axis import Axis
from .legend import ROW_HEIGHT, Legend

pg.setConfigOptions(imageAxisOrder="row-major")

LEFT_AXIS, BOTTOM_AXIS = 56, 42
"""Pixels, with their titles."""


@dataclass(frozen=True)
class Frame:
    """The plot's area in pixels, and the box of values that it shows."""

    rect: QRectF
    box: Box
    figure: bool = False
    """For export: vector shapes, and no editing handles."""
    scale: float = 1.0
    """The widget's pixels to one of the frame's. Layers paint, and hear of the pointer, in the frame's."""

    @property
    def _scale(self) -> Floats:
        x0, x1, y0, y1 = self.box
        return np.array([self.rect.width() / (x1 - x0), -self.rect.height() / (y1 - y0)])

    def to_pixels(self, points: ArrayLike) -> Floats:
        """Convert points of shape (..., 2). Those very far outside are pulled in, which painters need."""
        with np.errstate(all="ignore"):
            offsets = (np.asarray(points) - (self.box.x0, self.box.y1)) * self._scale
        return np.clip(offsets, -1e6, 1e6) + np.array([self.rect.left(), self.rect.top()])

    def to_values(self, point: QPointF) -> Floats:
        offset = point - self.rect.topLeft()
        return np.array([offset.x(), offset.y()]) / self._scale + (self.box.x0, self.box.y1)

    def rounded(self, point: QPointF) -> list[float]:
        """Return the values at a pixel, with no more digits than a pixel can tell apart."""
        places = np.floor(np.log10(abs(self._scale))).astype(int).tolist()
        return [
            round(v, digits) + 0.0 for v, digits in zip(self.to_values(point).tolist(), places, strict=True)
        ]

    def rect_of(self, box: Box) -> QRectF:
        top_left, bottom_right = self.to_pixels([(box.x0, box.y1), (box.x1, box.y0)]).tolist()
        return QRectF(QPointF(*top_left), QPointF(*bottom_right))


class PlotLayer:
    """One thing that a plot shows. The topmost layer that answers a press or a hover gets it."""

    def prepare(self, frame: Frame) -> None:
        """Work out what `paint` will draw. The plot calls this whenever it is redrawn, moved or resized."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        """Draw what was prepared. The painter is clipped to the frame, and antialiased."""

    def press(self, event: QMouseEvent, frame: Frame) -> Gesture | None:
        return None

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        """Return a line for the status bar about what is at `point`."""
        return None

    def cursor(self, point: QPointF, frame: Frame) -> Qt.CursorShape | None:
        return None


class PaintCache:
    """Keeps what a layer has painted as a picture, for as long as its key and the frame stay the same."""

    def __init__(self, opaque: bool = False) -> None:
        self._opaque, self._picture = opaque, QPixmap()
        self._key: object = None

    def paint(self, painter: QPainter, frame: Frame, key: object, draw: Callable[[QPainter], object]) -> None:
        ratio = painter.device().devicePixelRatioF() * frame.scale
        key = key, frame, theme.colors, ratio
        if key != self._key:
            self._key = key
            self._picture = blank_pixmap(frame.rect.right(), frame.rect.bottom(), ratio, self._opaque)
            with QPainter(self._picture) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw(inner)
        painter.drawPixmap(0, 0, self._picture)


class Plot(pg.PlotWidget):
    side_margin, top_margin = 0, 8
    clicked = Signal(QPointF)
    """In pixels, where no layer wanted the press."""
    double_clicked = Signal()
    frame_changed = Signal(bool)
    """The plot was resized or, when this is True, panned or zoomed by hand. A redraw follows."""

    def __init__(self, session: Session, name: str) -> None:
        axes = {side: Axis(side, maxTickLength=0) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.session = session
        self.axes: dict[str, Any] = axes
        self.layers: list[PlotLayer] = []
        self.legend = Legend()
        self._legend_state: object = None
        self.figure = False
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.item: Any = self.getPlotItem()
        self.view_box: Any = self.item.getViewBox()
        self.item.hideButtons()
        # pyqtgraph makes this menu even when it is off, and without a parent it would outlive the plot.
        self.item.ctrlMenu.setParent(self, Qt.WindowType.Popup)
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)  # once: a second call, with a title showing, rescales the ticks
        self.item.layout.setContentsMargins(0, 8, 18, 0)
        self.view_box.disableAutoRange()
        self._titles = "", ""
        self._pressed_at: QPointF | None = None
        self._gesture: Gesture | None = None
        self._square, self._scale, self._pointed = False, 1.0, False
        self.restyle()
        self.sigDeviceRangeChanged.connect(self._set_margins)
        self.view_box.sigResized.connect(self._follow_resize)
        self.view_box.sigRangeChangedManually.connect(self._follow_mouse)

    def restyle(self) -> None:
        """Take on the theme's colours and scale."""
        scale = self._scale = theme.scale
        self.setBackground(theme.colors.paper)
        for axis in self.axes.values():
            axis.setPen(pen(theme.colors.faint))
            axis.setTextPen(pen(theme.colors.muted))
            axis.setStyle(tickFont=font(round(11 * scale)), maxTickLevel=0, hideOverlappingLabels=False)
            axis.setStyle(tickTextOffset=round(5 * scale))
            axis.setTickDensity(1.5 / scale)
            axis.label.setFont(font(round(TEXT_SIZE * scale)))
        self.axes["left"].setWidth(LEFT_AXIS * scale)
        self.axes["bottom"].setHeight(BOTTOM_AXIS * scale)
        titles, self._titles = self._titles, ("", "")
        self.set_titles(*titles)
        self._set_margins()

    def keep_square(self, square: bool) -> None:
        """Make the plot's area square, so that a circle looks like one."""
        self._square = square
        self._set_margins()

    def _set_margins(self) -> None:
        """Arrange the legend, and set the margins that it and the plot's shape need."""
        scale, title = self._scale, text_width(self.axes["bottom"].label.toPlainText(), TEXT_SIZE)
        room = (self.width() / scale - LEFT_AXIS) / 2 + 6
        self.legend.arrange(room, title, self.figure)
        top, below = round(self.top_margin * scale), round(self.legend_rows() * ROW_HEIGHT * scale)
        spare = self.width() - 18 - (self.height() - top - below) - (LEFT_AXIS - BOTTOM_AXIS) * scale
        across, up = (round(max(side, 0) / 2) * self._square for side in (spare, -spare))
        across += self.side_margin
        self.item.layout.setContentsMargins(across, top + up, 18 + across, up + below)

    def legend_rows(self) -> int:
        return self.legend.rows

    def show_ticks(self, shown: bool) -> None:
        for axis in self.axes.values():
            if axis.style["showValues"] != shown:
                axis.setStyle(showValues=shown)

    def set_titles(self, x: str, y: str) -> None:
        if (x, y) != self._titles:
            self._titles = x, y
            for side, title in (("bottom", x), ("left", y)):
                text = title if self.figure else elided(title, TEXT_SIZE, 240)
                self.axes[side].show_title(text)

    def show_box(self, box: Box) -> None:
        self.view_box.setRange(xRange=box[:2], yRange=box[2:], padding=0)
        self.redraw()

    def _follow_resize(self) -> None:
        self.frame_changed.emit(False)
        self.redraw()

    def _follow_mouse(self) -> None:
        self.frame_changed.emit(True)
        self.redraw()

    @property
    def frame(self) -> Frame:
        (x0, x1), (y0, y1) = self.view_box.viewRange()
        rect = self.view_box.mapRectToScene(self.view_box.rect())
        size = (rect.size() / self._scale).expandedTo(QSizeF(8, 8))
        return Frame(
            QRectF(rect.topLeft() / self._scale, size), Box(x0, x1, y0, y1), self.figure, self._scale
        )

    def redraw(self) -> None:
        """Prepare and paint the layers again, and leave the axes alone."""
        frame = self.frame
        for layer in self.layers:
            layer.prepare(frame)
        self.repaint_layers()

    def repaint_layers(self) -> None:
        legend = self.legend
        state = legend.classes, legend.held_out, legend.ends, self.axes["bottom"].labelText
        if state != self._legend_state:
            self._legend_state = state
            self._set_margins()
            self.viewport().update()
        self.viewport().update(self._inside())

    def _inside(self) -> QRect:
        return self.view_box.mapRectToScene(self.view_box.rect()).toAlignedRect()

    def paintEvent(self, ev: QPaintEvent) -> None:
        if not (self.layers and self._inside().contains(ev.rect())):
            super().paintEvent(ev)
            return
        with QPainter(self.viewport()) as painter:  # Qt would paint the axes too, only to clip them away
            painter.fillRect(ev.rect(), self.backgroundBrush())
            self.drawForeground(painter, ev.rect())

    def drawForeground(self, painter: QPainter, exposed: Any, /) -> None:
        frame = self.frame
        for layer in self.layers:
            painter.save()
            try:
                painter.scale(frame.scale, frame.scale)
                painter.setClipRect(frame.rect, Qt.ClipOperation.IntersectClip)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                layer.paint(painter, frame)
            finally:
                painter.restore()
        if self.layers:
            set_style(painter, pen(theme.colors.faint))
            painter.drawRect(QRectF(frame.rect.topLeft() * frame.scale, frame.rect.size() * frame.scale))
        if not self._inside().contains(QRectF(exposed).toRect()):
            painter.save()
            painter.scale(frame.scale, frame.scale)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_legend(painter, frame)
            painter.restore()

    def paint_legend(self, painter: QPainter, frame: Frame) -> None:
        self.legend.paint(painter, QPointF(frame.rect.center().x(), frame.rect.bottom() + BOTTOM_AXIS - 11))

    def mousePressEvent(self, ev: QMouseEvent) -> None:
        frame, self._pressed_at = self.frame, None
        self.session.cancel_gesture()
        point = ev.position() / frame.scale
        if frame.rect.contains(point):
            press = QMouseEvent(
                ev.type(), point, ev.globalPosition(), ev.button(), ev.buttons(), ev.modifiers()
            )
            self._gesture = next(
                filter(None, (layer.press(press, frame) for layer in reversed(self.layers))), None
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
                self._gesture.move(ev.position() / self._scale, ev.modifiers())
            return
        frame = self.frame
        if not ev.buttons():
            point = ev.position() / frame.scale
            layers = self.layers[::-1] if frame.rect.contains(point) else []
            hints = ((layer, hint) for layer in layers if (hint := layer.hover(point, frame)))
            layer, hint = next(hints, (None, ""))
            self.session.hint(hint)
            self._point_with(layer.cursor(point, frame) if layer else None)
        super().mouseMoveEvent(ev)

    def _point_with(self, shape: Qt.CursorShape | None) -> None:
        if shape is not None:
            self.viewport().setCursor(shape)
        elif self._pointed:
            self.viewport().unsetCursor()
        self._pointed = shape is not None

    def mouseReleaseEvent(self, ev: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            if gesture is self.session.gesture:
                self.session.finish_gesture()
            return
        super().mouseReleaseEvent(ev)
        # A plot that was hidden since the press has not followed the project.
        if self._pressed_at and self.isVisible() and (ev.position() - self._pressed_at).manhattanLength() < 5:
            self.clicked.emit(ev.position() / self._scale)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.mousePressEvent(event)
        if not self._gesture:
            self.double_clicked.emit()

    def leaveEvent(self, ev: QEvent) -> None:
        self.session.hint("")
        super().leaveEvent(ev)
