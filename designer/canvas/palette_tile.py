"""A tile of the palette, to drag onto the canvas or to click."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from ..document.gesture import Gesture
from ..document.session import Session
from ..widgets.painting import set_style, smooth_painter
from ..widgets.theme import pen, theme

_AtPoint = Callable[[QPointF | None], object]


class _Carry(Gesture):
    def __init__(self, carried: _AtPoint, place: _AtPoint, start: QPointF) -> None:
        self._carried, self._place, self._start = carried, place, start
        self._at: QPointF | None = None

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self._at or (point - self._start).manhattanLength() > 6:
            self._at = point
            self._carried(point)

    def cancel(self) -> None:
        self._carried(None)

    def finish(self) -> None:
        self.cancel()
        self._place(self._at)


class PaletteTile(QAbstractButton):
    """`carried` hears where it is dragged on the screen, and `place` where it drops: None for a click."""

    def __init__(
        self,
        session: Session,
        paint: Callable[[QPainter, QRectF], object],
        carried: _AtPoint,
        place: _AtPoint,
    ) -> None:
        super().__init__()
        self._session, self._paint, self._carried, self._place = session, paint, carried, place
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.clicked.connect(lambda: place(None))

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._session.begin(_Carry(self._carried, self._place, event.globalPosition()))

    def mouseDoubleClickEvent(self, _event: QMouseEvent, /) -> None:
        """Do nothing, since the first click has added the node."""

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if isinstance(self._session.gesture, _Carry):
            self._session.gesture.move(event.globalPosition(), event.modifiers())

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        if isinstance(self._session.gesture, _Carry):
            self._session.finish_gesture()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors = theme.colors
        with smooth_painter(self) as painter:
            rim = pen(colors.accent if self.hasFocus() else colors.border)
            set_style(painter, rim, colors.wash if self.underMouse() else colors.paper)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            self._paint(painter, QRectF(self.rect()))
