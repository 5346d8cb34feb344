"""A drag, as a small object that can be cancelled."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

_CLICK_DISTANCE = 4
"""Pixels that the pointer may wander during a click."""


class Gesture:
    """Its widget routes the pointer to it. The session holds the one in progress, so Esc can cancel it."""

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Follow the pointer to `point`, in the widget's pixels."""

    def finish(self) -> None:
        """Complete the gesture, when the button is released."""

    def cancel(self) -> None:
        """Leave no trace. The session drops any preview of the document."""

    def paint(self, painter: QPainter) -> None:
        """Draw what only the gesture knows, over the widget."""


class ClickOrDrag(Gesture):
    """A press that becomes a drag once the pointer moves, and is a click otherwise."""

    def __init__(self, start: QPointF, clicked: Callable[[], object] | None) -> None:
        self.start = self.point = start
        self.dragging, self._clicked = False, clicked

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.point = point
        self.dragging |= (point - self.start).manhattanLength() > _CLICK_DISTANCE
        if self.dragging:
            self.drag(modifiers)

    def finish(self) -> None:
        if self.dragging:
            self.drop()
        elif self._clicked:
            self._clicked()

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        """Show the effect of dragging from `start` to `point`."""

    def drop(self) -> None:
        """Keep the effect of a drag that has ended at `point`."""
