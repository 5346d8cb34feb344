"""The network's own point on the surface: painting it with its tangent, and dragging it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from ...core.analysis.surface.entries import with_entries
from ...core.analysis.surface.surfaces import Surface, WeightSurface
from ...core.arrays import Floats
from ...core.project import on_network
from ...core.text import short
from ..document.gesture import ClickOrDrag, Gesture
from ..document.session import Session
from ..plots.plot import Frame, PlotLayer
from ..widgets.painting import around, draw_badge, set_style, text_width
from ..widgets.theme import pen, theme

_RADIUS, _REACH, _TANGENT, _SIZE = 7, 12, 70, 12


class _Drag(ClickOrDrag):
    def __init__(
        self,
        session: Session,
        frame: Frame,
        entries: list[int],
        start: QPointF,
        clicked: Callable[[], object],
    ) -> None:
        super().__init__(start, clicked)
        self._document, self._frame, self._entries = session.document, frame, entries

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        rect = self._frame.rect
        x = min(max(self.point.x(), rect.left() + 1), rect.right() - 1)
        y = min(max(self.point.y(), rect.top() + 1), rect.bottom() - 1)
        values = self._frame.rounded(QPointF(x, y))[: len(self._entries)]
        self._document.preview(on_network(lambda network: with_entries(network, self._entries, values)))

    def drop(self) -> None:
        self._document.commit("Move on the loss surface")


class Point(PlotLayer):
    def __init__(self, session: Session, clicked: Callable[[], object]) -> None:
        self._session, self._clicked = session, clicked
        self.surface: Surface | None = None
        self.values: Floats = np.zeros(2)
        """One for each axis."""
        self.loss, self.slope = 0.0, 0.0

    def place_on(self, surface: Surface | None) -> None:
        """Find the network's place on `surface`, and the loss there."""
        self.surface = surface
        if surface:
            self.values = surface.point_of(self._session.network)
            losses, slopes = surface.measure(self.values)
            self.loss, self.slope = float(losses[0]), float(slopes[0, 0])

    def pixel(self, frame: Frame) -> QPointF:
        place = np.nan_to_num(np.append(self.values, self.loss)[:2], nan=np.inf)
        return QPointF(*frame.to_pixels(place).tolist())

    def text(self) -> str:
        slope = f", slope {short(self.slope)}" * (len(self.values) == 1)
        return f"loss {short(self.loss)}{slope}" if isinstance(self.surface, WeightSurface) else ""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not self.surface or not frame.rect.contains(at := self.pixel(frame)):
            return
        colors, box = theme.colors, frame.box
        if len(self.values) == 1 and np.isfinite(self.slope):
            rise = self.slope * (box.x1 - box.x0) / (box.y1 - box.y0) * frame.rect.height()
            angle = np.arctan2(-rise, frame.rect.width())
            along = QPointF(np.cos(angle), np.sin(angle)) * _TANGENT
            painter.setPen(pen(colors.accent, 2))
            painter.drawLine(QLineF(at - along, at + along))
        set_style(painter, pen(colors.paper, 2), colors.accent)
        painter.drawEllipse(at, _RADIUS, _RADIUS)
        if text := self.text():
            half = text_width(text, _SIZE) / 2 + 6
            x = min(max(at.x(), frame.rect.left() + half), frame.rect.right() - half)
            y = at.y() + (20 if at.y() + 30 < frame.rect.bottom() else -20)
            draw_badge(painter, around(x, y, 2 * half, 17), text, _SIZE, False, 0.85)

    def _is_at(self, point: QPointF, frame: Frame) -> bool:
        return QLineF(point, self.pixel(frame)).length() <= _REACH

    def press(self, event: QMouseEvent, frame: Frame) -> Gesture | None:
        held = event.button() == Qt.MouseButton.LeftButton and self._is_at(event.position(), frame)
        if held and isinstance(self.surface, WeightSurface):
            return _Drag(self._session, frame, self.surface.entries, event.position(), self._clicked)
        return None

    def hover(self, point: QPointF, frame: Frame) -> str | None:
        if not isinstance(surface := self.surface, WeightSurface):
            return surface and "The run left this plane on its way, so only its end has the loss shown here."
        if self._is_at(point, frame):
            return f"Drag to set the {' and the '.join(surface.titles)}. Click to descend from here."
        values = frame.rounded(point)[: len(surface.entries)]
        where = ", ".join(short(value, 6) for value in values)
        return f"At ({where}) the loss is {short(surface.measure(values)[0][0])}. Click to descend from here."

    def cursor(self, point: QPointF, frame: Frame) -> Qt.CursorShape | None:
        movable = isinstance(self.surface, WeightSurface) and self._is_at(point, frame)
        return Qt.CursorShape.SizeAllCursor if movable else None
