"""Drags on the canvas: moving nodes, the rubber band, changing a number, and panning."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ...core.arrays import Ints
from ...core.network import edits
from ...core.network.layout import snapped
from ...core.project import on_network
from ..document.gesture import ClickOrDrag
from ..widgets.fields import step_for
from ..widgets.painting import set_style
from ..widgets.theme import pen, theme, tint
from .hits import inside_band
from .viewport import Viewport

_PIXELS_PER_STEP = 6


class Drag(ClickOrDrag):
    def __init__(self, canvas: Viewport, start: QPointF, clicked: Callable[[], object] | None = None) -> None:
        super().__init__(start, clicked)
        self.canvas, self.session = canvas, canvas.session


class MoveNodes(Drag):
    def __init__(self, canvas: Viewport, start: QPointF, node: int, clicked: Callable[[], object]) -> None:
        super().__init__(canvas, start, clicked)
        self._nodes = self.session.selection.nodes
        positions = self.session.network.positions
        self._homes, self._anchor = positions[self._nodes], positions[node]
        self._grip = canvas.camera.to_drawing(start) - self._anchor

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        spot = self.canvas.camera.to_drawing(self.point) - self._grip
        if self.canvas.snapping and not modifiers & Qt.KeyboardModifier.AltModifier:
            spot = np.array(snapped(spot))
        positions = self._homes + spot - self._anchor
        self.session.document.preview(on_network(lambda network: edits.move(network, self._nodes, positions)))

    def drop(self) -> None:
        self.session.document.commit("Move")


class RubberBand(Drag):
    def __init__(
        self, canvas: Viewport, start: QPointF, adding: bool, then: Callable[[], object] | None = None
    ) -> None:
        super().__init__(canvas, start, None if adding else canvas.session.selection.set)
        self._before = self.session.selection.nodes, self.session.selection.edges
        self._adding, self._then, self._structure = adding, then, self.session.network.structure

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        found = inside_band(self.canvas.scene, QRectF(self.start, self.point).normalized())
        self.session.selection.set(*(map(np.union1d, found, self._before) if self._adding else found))

    def drop(self) -> None:
        if self._then:
            self._then()

    def cancel(self) -> None:
        if self._structure is self.session.network.structure:
            self.session.selection.set(*self._before)

    def paint(self, painter: QPainter) -> None:
        if self.dragging:
            set_style(painter, pen(theme.colors.accent), tint(theme.colors.accent, 0.08))
            painter.drawRect(QRectF(self.start, self.point).normalized())


class DragNumber(Drag):
    """Dragging right or up raises weights, or a neuron's own bias."""

    def __init__(
        self, canvas: Viewport, start: QPointF, places: Ints, biases: bool, clicked: Callable[[], object]
    ) -> None:
        super().__init__(canvas, start, clicked)
        network = self.session.network
        self._places, self._biases = places, biases
        self._before = (network.biases if biases else network.weights)[places]
        self._last, self._total = start, 0.0

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        step, moved, self._last = step_for(modifiers), self.point - self._last, self.point
        self._total += (moved.x() - moved.y()) / _PIXELS_PER_STEP * step
        change = round(self._total / min(step, 0.1)) * min(step, 0.1)
        values = edits.nudged(self._before, change)
        edit = edits.set_biases if self._biases else edits.set_weights
        self.session.document.preview(on_network(lambda network: edit(network, self._places, values)))

    def drop(self) -> None:
        self.session.document.commit("Set bias" if self._biases else "Set weight")


class Pan(Drag):
    def __init__(self, canvas: Viewport, start: QPointF, clicked: Callable[[], object] | None) -> None:
        super().__init__(canvas, start, clicked)
        self._camera = canvas.camera

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        moved = self.point - self.start
        self.canvas.set_camera(self._camera.panned(moved.x(), moved.y()))

    def cancel(self) -> None:
        self.canvas.set_camera(self._camera)
