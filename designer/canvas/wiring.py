"""Making edges: by dragging from a port, or by marking sources and then selecting targets."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from ...core.arrays import indices
from ...core.network import edits, layer_edits
from ...core.network.rules import refusal
from ..document.shared_edits import grow
from ..widgets.painting import draw_lines, set_style
from ..widgets.shapes import draw_outline
from ..widgets.theme import pen, theme
from .editor import InlineEditor
from .gestures import Drag
from .hits import node_at
from .overlays import paint_ghost, paint_note
from .scene import Scene
from .viewport import Viewport


def _paint_ring(painter: QPainter, scene: Scene, node: int, color: str) -> None:
    set_style(painter, pen(color, 3))
    draw_outline(painter, scene.network.nodes[node].kind, scene.body(node).adjusted(-5, -5, 5, 5))


class DragEdge(Drag):
    def __init__(self, canvas: Viewport, editor: InlineEditor, start: QPointF, source: int) -> None:
        super().__init__(canvas, start, lambda: canvas.session.selection.set([source]))
        self._editor, self._source = editor, source
        self._target: int | None = source
        self._left_home = False
        self.problem: str | None = None

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        network, target = self.session.network, node_at(self.canvas.scene, self.point, slack=14)
        if target != self._target:
            self._target, self._left_home = target, True
            self.problem = (
                None if target is None else refusal(network.nodes, network.structure, self._source, target)
            )

    def drop(self) -> None:
        session, source, target = self.session, self._source, self._target
        if self.problem:
            session.warn(self.problem)
        elif target is not None and self._left_home:
            if grow(session, "Connect", lambda network: edits.connect(network, [source], [target])):
                self._editor.offer_weight()
        elif target is None and self.canvas.rect().contains(self.point.toPoint()):
            add = partial(layer_edits.add_matching_node, kind="hidden", position=self.canvas.spot(self.point))
            if grow(session, "Add neuron", lambda n: edits.connect(add(n), [source], [len(n.nodes)])):
                session.selection.set([], [len(session.network.weights) - 1])
                self._editor.offer_weight()

    def paint(self, painter: QPainter) -> None:
        if not self.dragging:
            return
        scene, color = self.canvas.scene, theme.colors.negative if self.problem else theme.colors.accent
        painter.setPen(pen(color, 2.5, (3, 4) if self.problem else None))
        painter.drawLine(QLineF(QPointF(*scene.port(self._source)), self.point))
        if self._target is None:
            paint_ghost(painter, scene, "hidden", self.point)
        elif self._left_home:
            _paint_ring(painter, scene, self._target, color)
        if self.problem:
            paint_note(painter, scene, self.problem, self.point + QPointF(0, 70), warning=True)


class Connector:
    """After "Connect": the sources are marked, and whatever is selected next are the targets."""

    def __init__(self, canvas: Viewport, editor: InlineEditor) -> None:
        self._canvas, self._session, self.editor = canvas, canvas.session, editor
        self.sources = indices([])

    @property
    def active(self) -> bool:
        return len(self.sources) > 0

    def start(self) -> None:
        self.editor.close()
        self.sources = self._session.selection.nodes
        self._canvas.setFocus()
        self._canvas.update()

    def cancel(self) -> None:
        self.sources = indices([])
        self._canvas.update()

    def problem(self) -> str | None:
        network, targets = self._session.network, self._session.selection.nodes
        if len(self.sources) == len(targets) == 1:
            return refusal(network.nodes, network.structure, int(self.sources[0]), int(targets[0]))
        return None

    def finish(self) -> None:
        session, sources, targets = self._session, self.sources, self._session.selection.nodes
        if problem := self.problem():
            session.warn(problem)
        elif len(targets):
            self.cancel()
            if grow(session, "Connect", lambda network: edits.connect_all(network, sources, targets)):
                self.editor.offer_weight()

    def paint(self, painter: QPainter) -> None:
        if not self.active:
            return
        scene, problem = self._canvas.scene, self.problem()
        for source in self.sources[:200].tolist():
            _paint_ring(painter, scene, source, theme.colors.positive)
        starts, ends = scene.points[self.sources[:20]], scene.points[scene.selected_nodes[:20]]
        painter.setPen(pen(theme.colors.negative if problem else theme.colors.accent, 1.5, (5, 4)))
        draw_lines(
            painter, np.hstack([np.repeat(starts, len(ends), axis=0), np.tile(ends, (len(starts), 1))])
        )
        advice = "Click or band the targets, or pick one with Tab and press Enter. Esc cancels."
        paint_note(painter, scene, problem or advice, QPointF(scene.width / 2, scene.height), bool(problem))
