"""Whether the pointer paints points in the plot."""

from PySide6.QtCore import QObject, Signal


class PaintMode(QObject):
    toggled = Signal()
    on = False

    def turn(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            self.toggled.emit()

    def stop(self) -> None:
        self.turn(False)
