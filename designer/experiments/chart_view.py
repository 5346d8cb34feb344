"""The widget that shows a chart, and picks runs in it with the mouse and the arrow keys."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from ...core.experiment import SweepRun
from ..widgets.fields import ARROW_STEPS, ENTER_KEYS
from ..widgets.painting import smooth_painter
from ..widgets.sprites import blank_pixmap
from ..widgets.theme import theme
from .charts.chart import Chart, Target


class ChartView(QWidget):
    picked = Signal(object)
    pointed = Signal(object)
    """With the run under the pointer, or None."""
    opened = Signal()

    def __init__(self, name: str, chosen: Callable[[], SweepRun | None]) -> None:
        super().__init__(mouseTracking=True)
        self.setAccessibleName(name)
        self.chart: Chart | None = None
        self.targets: list[Target] = []
        self._chosen, self._picture = chosen, QPixmap()
        self._key: object = None
        self._pixels, self._ends = np.empty((0, 2)), np.empty(0)

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.update()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if (
            key := (self.chart, self.size(), theme.colors, theme.scale, self.devicePixelRatioF())
        ) != self._key:
            self._key = key
            self._draw_picture()
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.scale(theme.scale, theme.scale)
            chosen = self._chosen()
            for target in self.targets:
                if self.chart and target.run is chosen:
                    self.chart.mark(painter, target)

    def _draw_picture(self) -> None:
        self._picture = blank_pixmap(self.width(), self.height(), self.devicePixelRatioF(), True)
        with smooth_painter(self._picture) as painter:
            painter.scale(theme.scale, theme.scale)
            rect = QRectF(0, 0, self.width() / theme.scale, self.height() / theme.scale)
            self.targets = self.chart.paint(painter, rect, False) if self.chart else []
        self._pixels = np.vstack([np.empty((0, 2)), *(target.pixels for target in self.targets)])
        self._ends = np.cumsum([len(target.pixels) for target in self.targets])

    def _run_at(self, point: QPointF) -> SweepRun | None:
        if not self.targets:
            return None
        gaps = np.nan_to_num(np.hypot(*(self._pixels - (point / theme.scale).toTuple()).T), nan=np.inf)
        target = self.targets[np.searchsorted(self._ends, gaps.argmin(), "right")]
        return target.run if gaps.min() <= target.reach else None

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        run = self._run_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if run else Qt.CursorShape.ArrowCursor)
        self.pointed.emit(run)

    def leaveEvent(self, _event: QEvent, /) -> None:
        self.pointed.emit(None)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self._run_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit()

    def event(self, event: QEvent, /) -> bool:
        own_key = isinstance(event, QKeyEvent) and event.key() in (*ARROW_STEPS, *ENTER_KEYS)
        if own_key and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in ENTER_KEYS:
            self.opened.emit()
        elif (step := sum(ARROW_STEPS.get(Qt.Key(event.key()), ()))) and self.targets:
            runs, chosen = list(dict.fromkeys(target.run for target in self.targets)), self._chosen()
            self.picked.emit(runs[(runs.index(chosen) + step) % len(runs) if chosen in runs else 0])
        else:
            super().keyPressEvent(event)
