"""The row of profile cards, where dragging or the arrow keys move the probe."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from ....core.analysis.inputs.profiles import InputProfile
from ....core.arrays import indices
from ....core.network.input_columns import InputColumn
from ....core.network.short_names import short_names
from ....core.text import short
from ...document.gesture import Gesture
from ...document.session import Session
from ...plots.markers import draw_markers
from ...widgets.basics import named
from ...widgets.painting import elided, smooth_painter, text_width, write
from ...widgets.theme import theme
from .card import FOOT, HEAD, SIZE, SMALL, ProfileCard, curve_style

_LEFT, _TOP, _GAP = 46, 22, 10
_NARROWEST, _WIDEST = 86, 220
_MAX_LETTERS = 16
_Key = Qt.Key


def _move_probe(session: Session, column: InputColumn, value: float) -> None:
    session.live.set_probe(column.inputs_for(np.array([value]))[0], session.network.inputs[column.places])


class _ProbeDrag(Gesture):
    def __init__(self, session: Session, card: ProfileCard) -> None:
        self._session, self._card = session, card
        self._structure, self._before = session.network.structure, session.live.probe

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        _move_probe(self._session, self._card.profile.column, self._card.value_at(point / theme.scale))

    def cancel(self) -> None:
        if self._session.network.structure is self._structure:
            self._session.live.set_probe(self._before)


class ProfileStrip(QWidget):
    """It shows the `profiles` of the columns that are `in_view`, which the scroll `bar` moves."""

    moved = Signal()
    """Other columns have come into view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Profiles of the inputs")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(_LEFT + _NARROWEST, 70)
        self.bar = named(QScrollBar(Qt.Orientation.Horizontal), "Other inputs")
        self.bar.valueChanged.connect(self.moved)
        self.profiles: list[InputProfile] = []
        self.outputs, self.names = indices([]), list[str]()
        """The places and the names of the outputs on show."""
        self.probe = self.values = np.empty(0)
        self.heights = 0.0, 1.0
        self.importances: dict[str, tuple[str, float]] = {}
        """By a column's name: its importance as text, and as a share of the largest."""
        self.meaning = ""
        self.current = 0
        """Which of the columns the arrow keys move."""
        self._columns: list[InputColumn] = []
        self._titles: dict[str, str] = {}
        self._drag: _ProbeDrag | None = None

    def show_columns(self, columns: list[InputColumn]) -> None:
        """Fit as many cards as there is room for, and let the bar reach the others."""
        if columns is not self._columns:
            names = [column.name for column in columns]
            self._columns = columns
            self._titles = dict(zip(names, short_names(names, _MAX_LETTERS), strict=True))
        count, longest = len(columns), max(self._titles.values(), key=len, default="")
        narrowest = max(text_width(longest, SIZE, True) + _GAP + 1, _NARROWEST)
        fitting = max(int((self.width() / theme.scale - _LEFT) // narrowest), 1)
        self.bar.setPageStep(fitting)
        self.bar.setMaximum(max(count - fitting, 0))
        self.bar.setVisible(count > fitting)

    @property
    def in_view(self) -> slice:
        return slice(self.bar.value(), self.bar.value() + self.bar.pageStep())

    @property
    def cards(self) -> list[ProfileCard]:
        width = min((self.width() / theme.scale - _LEFT) / max(len(self.profiles), 1), _WIDEST)
        height = max(self.height() / theme.scale - _TOP, HEAD + FOOT + 8)
        return [
            ProfileCard(
                profile, QRectF(_LEFT + place * width, _TOP, max(width - _GAP, 8), height), self.heights
            )
            for place, profile in enumerate(self.profiles)
        ]

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        if not (cards := self.cards):
            return
        with smooth_painter(self) as painter:
            painter.scale(theme.scale, theme.scale)
            self._paint_top(painter)
            rect = cards[0].frame.rect
            for height, y in zip(self.heights, (rect.bottom() - 5, rect.top() + 5), strict=True):
                write(painter, _LEFT - 5, y, short(height, 2), SMALL, theme.colors.muted, align=-1)
            for place, card in enumerate(cards, self.bar.value()):
                name = card.profile.column.name
                card.paint_head(painter, self._titles.get(name, name), *self.importances.get(name, ("", 0.0)))
                focused = self.hasFocus() and place == self.current
                card.paint_curves(painter, self.outputs, self.probe, self.values, focused)

    def _paint_top(self, painter: QPainter) -> None:
        """Name the curves with their values at the probe, and say what the bars mean if there is room."""
        x, right = float(_LEFT), self.width() / theme.scale - _GAP
        for number, name in enumerate(self.names):
            text = elided(name, SIZE, 110)
            text += f" = {short(float(self.values[self.outputs[number]]))}" * (len(self.names) == 1)
            shape, color = curve_style(self.outputs, number)
            draw_markers(painter, np.array([[x + 5, 10]]), shape, 9, color)
            write(painter, x + 14, 10, text, SIZE, align=1)
            x += text_width(text, SIZE) + 26
        if self.meaning and text_width(text := f"Bars: {self.meaning}", SIZE) < right - x:
            write(painter, right, 10, text, SIZE, theme.colors.muted, align=-1)

    def _card_at(self, point: QPointF) -> tuple[int, ProfileCard] | None:
        cards = enumerate(self.cards, self.bar.value())
        return next((each for each in cards if each[1].rect.contains(point / theme.scale)), None)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._card_at(event.position())):
            self._session.cancel_gesture()
            self.current, self._drag = found[0], _ProbeDrag(self._session, found[1])
            self._session.begin(self._drag)
            self._drag.move(event.position(), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self._session.move_if_held(self._drag, event):
            return
        if found := self._card_at(event.position()):
            name = found[1].profile.column.name
            importance = self.importances.get(name)
            about = f" The {self.meaning}: {importance[0]}." if importance else ""
            self._session.hint(f"Drag sideways to change {name} at the probe.{about}")

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        self._session.finish_if_held(self._drag)

    def leaveEvent(self, _event: QEvent, /) -> None:
        self._session.hint("")

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        if self.bar.isVisible():
            QApplication.sendEvent(self.bar, event)
        else:
            event.ignore()

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        """Left and Right move the probe a step. Up and Down go to another input."""
        key, view = event.key(), self.in_view
        shown = dict(enumerate(self.profiles, view.start))
        self.current = min(max(self.current, view.start), view.start + len(shown) - 1)
        if shown and key in (_Key.Key_Up, _Key.Key_Down):
            self.current = min(
                max(self.current + (1 if key == _Key.Key_Down else -1), 0), len(self._columns) - 1
            )
            self.bar.setValue(min(max(view.start, self.current - self.bar.pageStep() + 1), self.current))
            self.update()
        elif shown and key in (_Key.Key_Left, _Key.Key_Right):
            column, steps, _ = shown[self.current]
            at = abs(steps - column.value_in(self.probe)).argmin() + (1 if key == _Key.Key_Right else -1)
            _move_probe(self._session, column, float(steps[np.clip(at, 0, len(steps) - 1)]))
        else:
            super().keyPressEvent(event)
