"""The palette: a tile for each kind of node, to drag onto the canvas or to click."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from ...core.network import Kind
from ..document.gesture import Gesture
from ..document.session import Session
from ..widgets.basics import column, label, tip
from ..widgets.painting import around, draw_text, set_style, smooth_painter
from ..widgets.shapes import draw_shape
from ..widgets.theme import TEXT_SIZE, pen, theme

_ABOUT: dict[Kind, str] = {
    "input": "Takes a value from the table or the data. Key: I",
    "hidden": "A neuron between the inputs and the outputs. Key: H",
    "bias": "A constant, usually 1, that shifts the neurons it feeds. Key: B",
    "output": "A neuron whose value is an answer. Key: O",
}


class Palette(QWidget):
    carried = Signal(str, object)
    """A kind, and where on the screen it is being dragged, or None once it no longer is."""
    dropped = Signal(str, QPointF)
    picked = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tiles = {kind: _Tile(self, kind) for kind in _ABOUT}
        self._title = label(role="muted")
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.setLayout(column(self._title, self._grid, spacing=6))

    def set_narrow(self, narrow: bool) -> None:
        """Put the tiles in one column, or in two."""
        self._title.setText("Add" if narrow else "Drag to add")
        for place, tile in enumerate(self.tiles.values()):
            self._grid.addWidget(tile, *divmod(place, 1 if narrow else 2))


class _Carry(Gesture):
    def __init__(self, palette: Palette, kind: Kind, start: QPointF) -> None:
        self._palette, self._kind, self._start = palette, kind, start
        self._at: QPointF | None = None

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self._at or (point - self._start).manhattanLength() > 6:
            self._at = point
            self._palette.carried.emit(self._kind, point)

    def cancel(self) -> None:
        self._palette.carried.emit(self._kind, None)

    def finish(self) -> None:
        self.cancel()
        if self._at:
            self._palette.dropped.emit(self._kind, self._at)
        else:
            self._palette.picked.emit(self._kind)


class _Tile(QAbstractButton):
    def __init__(self, palette: Palette, kind: Kind) -> None:
        super().__init__()
        self.setAccessibleName(f"Add {kind} node")
        self.setToolTip(tip(_ABOUT[kind]))
        self._palette, self._session = palette, palette.session
        self._kind: Kind = kind
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(52, 60)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.clicked.connect(lambda: palette.picked.emit(kind))

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._session.begin(_Carry(self._palette, self._kind, event.globalPosition()))

    def mouseDoubleClickEvent(self, _event: QMouseEvent, /) -> None:
        """Do nothing, since the first click has added the node."""

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if isinstance(self._session.gesture, _Carry):
            self._session.gesture.move(event.globalPosition(), event.modifiers())

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        if isinstance(self._session.gesture, _Carry):
            self._session.finish_gesture()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, middle = theme.colors, self.width() / 2
        with smooth_painter(self) as painter:
            rim = pen(colors.accent if self.hasFocus() else colors.border)
            set_style(painter, rim, colors.wash if self.underMouse() else colors.paper)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(pen(colors.ink, 1.4))
            side = 24 if self._kind in ("input", "hidden") else 28
            draw_shape(painter, self._kind, around(middle, 21, side, side), ring=3)
            caption = around(middle, self.height() - 13, 0, 0)
            draw_text(painter, caption, self._kind.title(), TEXT_SIZE - 1, colors.ink)
