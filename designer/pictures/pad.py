"""The pad on which the user draws a picture for the network."""

from PySide6.QtCore import QCoreApplication, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ..document.gesture import Gesture
from ..document.session import Session
from ..widgets.painting import polygon, set_style, smooth_painter
from ..widgets.theme import pen, theme

Stroke = list[tuple[float, float]]
"""Points as shares of the pad's side, with y growing downwards."""

_PEN_WIDTH = 0.06
_SKIP_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents


class _PenDrag(Gesture):
    """A busy window skips movements of the mouse, which would cut a stroke's corners. Here it takes all."""

    def __init__(self, pad: "DrawingPad") -> None:
        self._pad, self._stroke = pad, []
        pad.strokes.append(self._stroke)
        self._skipped = QCoreApplication.testAttribute(_SKIP_MOVES)
        QCoreApplication.setAttribute(_SKIP_MOVES, False)

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        x, y = (min(max(along / self._pad.width(), 0), 1) for along in (point.x(), point.y()))
        if [(x, y)] != self._stroke[-1:]:
            self._stroke.append((x, y))
            self._pad.show_soon()

    def finish(self) -> None:
        QCoreApplication.setAttribute(_SKIP_MOVES, self._skipped)
        self._pad.show_strokes(self._pad.strokes)

    def cancel(self) -> None:
        QCoreApplication.setAttribute(_SKIP_MOVES, self._skipped)
        self._pad.show_strokes([stroke for stroke in self._pad.strokes if stroke is not self._stroke])


class DrawingPad(QWidget):
    drawn = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Drawing pad")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._session, self._drawing = session, None
        self.strokes: list[Stroke] = []
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(lambda: self.show_strokes(self.strokes))

    def show_soon(self) -> None:
        """Show the strokes once all the movements that are waiting have been added."""
        self._soon.start()

    def show_strokes(self, strokes: list[Stroke]) -> None:
        self.strokes = strokes
        self._soon.stop()
        self.update()
        self.drawn.emit()

    def clear(self) -> None:
        self.show_strokes([])

    def forget(self) -> None:
        """Drop the strokes, unless one is being drawn, and leave the probe as it is."""
        if self.strokes and not self.is_drawing:
            self.strokes = []
            self.update()

    @property
    def is_drawing(self) -> bool:
        return self._drawing is not None and self._session.gesture is self._drawing

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._session.cancel_gesture()
            self._drawing = _PenDrag(self)
            self._session.begin(self._drawing)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        self._session.move_if_held(self._drawing, event)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._session.finish_if_held(self._drawing)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._session.cancel_gesture()
            self.clear()
        else:
            event.ignore()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, side = theme.colors, self.width()
        with smooth_painter(self) as painter:
            set_style(painter, pen(colors.accent if self.hasFocus() else colors.muted), colors.paper)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            ink = QPen(QColor(colors.ink), _PEN_WIDTH, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            painter.scale(side, side)
            set_style(painter, ink)
            for stroke in filter(None, self.strokes):
                painter.drawPoint(QPointF(*stroke[0]))
                painter.drawPolyline(polygon(stroke))
