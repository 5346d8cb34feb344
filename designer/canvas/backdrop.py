"""What lies behind the nodes. While a few weights are dragged, all the rest of it is painted only once."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QPainter, QPixmap

from ...core.arrays import Bools
from ..widgets.sprites import blank_pixmap
from . import overlays
from .boxes import paint_bands
from .edges import paint_halos
from .scene import Scene

_MAX_MOVING = 32

PaintEdges = Callable[[QPainter, Bools | None], None]
"""Paints the edges that are marked, or else all."""


def _differ_in_numbers_only(old: Scene, new: Scene) -> bool:
    same_drawing = old.drawing is new.drawing and old.pointed_edges is new.pointed_edges
    marks = ("selected_nodes", "selected_edges", "lit_nodes", "lit_edges")
    same_marks = (np.array_equal(getattr(old, name), getattr(new, name)) for name in marks)
    return old.view == new.view and same_drawing and all(same_marks)


def _paint_all(painter: QPainter, scene: Scene, edges: PaintEdges, only: Bools | None) -> None:
    overlays.paint_grid(painter, scene)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_bands(painter, scene)
    paint_halos(painter, scene)
    edges(painter, only)


class Backdrop:
    def __init__(self) -> None:
        self._last: Scene | None = None
        self._kept: tuple[QPixmap, Bools] | None = None
        """The picture, and the edges that it leaves out."""

    def forget(self) -> None:
        self._last = self._kept = None

    def paint(self, painter: QPainter, scene: Scene, edges: PaintEdges) -> None:
        last, self._last = self._last, scene
        moving = None
        if scene.cacheable and last and _differ_in_numbers_only(last, scene):
            left_out = self._kept[1] if self._kept else False
            moving = (scene.network.weights != last.network.weights) | left_out
        if moving is None or moving.sum() > _MAX_MOVING:
            self._kept = None
            _paint_all(painter, scene, edges, None)
            return
        if not self._kept or (moving != self._kept[1]).any():
            ratio = painter.device().devicePixelRatioF()
            picture = blank_pixmap(scene.width, scene.height, ratio, opaque=True)
            with QPainter(picture) as inner:
                _paint_all(inner, scene, edges, ~moving)
            self._kept = picture, moving
        painter.drawPixmap(0, 0, self._kept[0])
        edges(painter, moving)
