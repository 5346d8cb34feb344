"""A drag, as a small object that can be cancelled."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter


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
