"""To be written."""

from PySide6.QtWidgets import QWidget

from ..state.changes import Change
from ..state.session import Session
from .plot import Layer, Plot
from .points import PointsLayer


class BrushLayer(Layer):
    def __init__(self, session: Session, plot: Plot, points: PointsLayer) -> None:
        self.bar = QWidget()
        self.bar.hide()

    def refresh(self, change: Change) -> bool:
        """Returns whether painting is on, in which case the plot keeps its range."""
        return False
