"""All the edges of a frame. Too many for one frame are drawn bit by bit, once things stand still."""

import time
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPainter, QPixmap

from ...core.arrays import Bools, Ints
from ..widgets.painting import smooth_painter
from ..widgets.sprites import blank_pixmap
from ..widgets.theme import theme
from .edges import MAX_BOLD, paint_edges
from .scene import Scene

MAX_EDGES_PER_FRAME = 1_200
_MAX_BOLD_IN_FIGURES = 300
"""In a figure or a lecture, being seen matters more than speed."""
_STILL_MS = 150
_SLICE_SECONDS = 0.006


def strongest(scene: Scene, edges: Ints, count: int) -> Ints:
    if len(edges) <= count:
        return edges
    return edges[np.argpartition(abs(scene.network.weights[edges]), -count)[-count:]]


def _among(edges: Ints, only: Bools | None) -> Ints:
    return edges if only is None else edges[only[edges]]


def paint_visible_edges(painter: QPainter, scene: Scene, only: Bools | None = None) -> None:
    edges = strongest(scene, scene.visible_edges, MAX_EDGES_PER_FRAME)
    bold = len(edges) <= (_MAX_BOLD_IN_FIGURES if scene.figure or theme.scale > 1 else MAX_BOLD)
    paint_edges(painter, scene, _among(edges, only), bold, len(edges))


def left_out(scene: Scene) -> str:
    """Say which edges `paint_visible_edges` draws, if it does not draw all."""
    count = len(scene.visible_edges)
    return f"Showing the strongest {MAX_EDGES_PER_FRAME:,} of {count:,} edges" * (count > MAX_EDGES_PER_FRAME)


class EdgeLayer(QObject):
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.note = ""
        """What the last frame left out."""
        self._drawn_scene: Scene | None = None
        self._image: QPixmap | None = None
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._draw_slice)

    def paint(self, scene: Scene, moving: bool, painter: QPainter, only: Bools | None) -> None:
        edges, self.note = scene.visible_edges, ""
        if (alone := scene.pointed_edges) is not None:
            alone = strongest(scene, alone[scene.edge_in_view[alone]], MAX_EDGES_PER_FRAME)
            paint_edges(painter, scene, _among(alone, only), len(alone) <= MAX_BOLD, len(alone))
            return
        rough = len(edges) > MAX_EDGES_PER_FRAME or (moving and len(edges) > _MAX_BOLD_IN_FIGURES)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not rough)
        if len(edges) <= MAX_EDGES_PER_FRAME:
            self._drawn_scene = self._image = None
            self._timer.stop()
            paint_visible_edges(painter, scene, only)
        elif only is None and (image := self._full_image(scene, painter)) is not None:
            painter.drawPixmap(0, 0, image)
        else:
            paint_visible_edges(painter, scene, only)
            self.note = left_out(scene)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if len(edges) > MAX_BOLD and len(scene.focus_edges) < len(edges) / 2:
            focus = strongest(scene, scene.focus_edges, MAX_EDGES_PER_FRAME // 3)
            paint_edges(painter, scene, _among(focus, only), len(focus) <= MAX_BOLD // 2, len(focus))

    def _full_image(self, scene: Scene, painter: QPainter) -> QPixmap | None:
        old, ratio = self._drawn_scene, painter.device().devicePixelRatioF()
        if not (
            old and old.view == scene.view and old.network is scene.network and old.drawing is scene.drawing
        ):
            self._drawn_scene, self._image, self._steps = scene, None, self._draw(scene, ratio)
        if self._image is None:
            self._timer.start(_STILL_MS)
        return self._image

    def forget(self) -> None:
        self._drawn_scene = None

    def _draw(self, scene: Scene, ratio: float) -> Iterator[None]:
        image, edges = blank_pixmap(scene.width, scene.height, ratio), scene.visible_edges
        edges = edges[np.argsort(abs(scene.network.weights[edges]))]
        for part in np.array_split(edges, len(edges) // 400 + 1):
            yield
            with smooth_painter(image) as painter:
                paint_edges(painter, scene, part, False, len(edges))
        self._image = image
        self.finished.emit()

    def _draw_slice(self) -> None:
        until = time.perf_counter() + _SLICE_SECONDS
        for _ in self._steps:
            if time.perf_counter() > until:
                self._timer.start(0)
                return

    def finish(self) -> None:
        """Draw the rest now."""
        for _ in self._steps:
            pass
