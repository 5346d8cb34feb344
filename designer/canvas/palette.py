"""The palette: a tile for each kind of node, to drag onto the canvas or to click."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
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
_AtPoint = Callable[[QPointF | None], object]


class Palette(QWidget):
    carried = Signal(str, object)
    """A kind, and where on the screen it is being dragged, or None once it no longer is."""
    dropped = Signal(str, QPointF)
    picked = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tiles = {kind: self._tile(kind) for kind in _ABOUT}
        self._title = label(role="muted")
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.setLayout(column(self._title, self._grid, spacing=6))

    def set_narrow(self, narrow: bool) -> None:
        """Put the tiles in one column, or in two."""
        self._title.setText("Add" if narrow else "Drag to add")
        for place, tile in enumerate(self.tiles.values()):
            self._grid.addWidget(tile, *divmod(place, 1 if narrow else 2))

    def _tile(self, kind: Kind) -> "PaletteTile":
        def place(at: QPointF | None) -> None:
            self.picked.emit(kind) if at is None else self.dropped.emit(kind, at)

        tile = PaletteTile(self.session, partial(_paint_kind, kind), partial(self.carried.emit, kind), place)
        tile.setAccessibleName(f"Add {kind} node")
        tile.setToolTip(tip(_ABOUT[kind]))
        tile.setFixedSize(52, 60)
        return tile


def _paint_kind(kind: Kind, painter: QPainter, rect: QRectF) -> None:
    middle, side = rect.center().x(), 24 if kind in ("input", "hidden") else 28
    painter.setPen(pen(theme.colors.ink, 1.4))
    draw_shape(painter, kind, around(middle, 21, side, side), ring=3)
    draw_text(
        painter, around(middle, rect.height() - 13, 0, 0), kind.title(), TEXT_SIZE - 1, theme.colors.ink
    )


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
