"""Making edges: by dragging from a port, or by marking sources and then selecting targets."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from ...core.arrays import Ints, indices
from ...core.network import edits, layer_edits
from ...core.network.members import Side
from ...core.network.parts.editing import with_end_for
from ...core.network.parts.uses import port_of
from ...core.network.recurrence.loops import is_loop
from ...core.network.rules import refusal
from ..document.shared_edits import grow
from ..widgets.painting import draw_lines, set_style
from ..widgets.shapes import draw_outline
from ..widgets.theme import pen, theme
from .editor import InlineEditor
from .gestures import Drag
from .hits import node_at
from .overlays import paint_ghost, paint_note
from .part_picking import wired_ends
from .scene import Scene
from .unrolling import offer_to_unroll
from .viewport import Viewport


def _paint_ring(painter: QPainter, scene: Scene, node: int, color: str) -> None:
    set_style(painter, pen(color, 3))
    draw_outline(
        painter,
        scene.kind(node) if scene.drawing.is_loose[node] else "hidden",
        scene.body(node).adjusted(-5, -5, 5, 5),
    )


def _refuse(canvas: Viewport, source: int, target: int, problem: str) -> None:
    """Say why an edge cannot be made, or offer to unroll it if it closes a loop."""
    if is_loop(canvas.session.network, source, target):
        offer_to_unroll(canvas, source, target)
    else:
        canvas.session.warn(problem)


class DragEdge(Drag):
    def __init__(self, canvas: Viewport, editor: InlineEditor, start: QPointF, source: int) -> None:
        super().__init__(canvas, start, lambda: canvas.session.selection.set([source]))
        self._editor, self._source = editor, source
        self._target: int | None = source
        self._left_home = False
        self.problem: str | None = None
        self._from_box = not canvas.scene.drawing.is_loose[source]
        self._backwards = self._from_box and port_of(self.session.network.nodes[source]) == "in"
        """Whether the drag began at the port that the wire will end at."""

    def _ends(self, other: int) -> tuple[int, int]:
        return (other, self._source) if self._backwards else (self._source, other)

    def drag(self, modifiers: Qt.KeyboardModifier) -> None:
        network, side = self.session.network, "out" if self._backwards else "in"
        target = node_at(self.canvas.scene, self.point, slack=14, side=side)
        # A drag from the dot straight into its own node draws a loop too.
        body = self.canvas.scene.body(self._source)
        into_itself = (
            not (self._left_home or self._from_box) and self.point.x() < body.right() - body.width() / 4
        )
        if target != self._target or into_itself:
            self._target, self._left_home = target, True
            self.problem = (
                None if target is None else refusal(network.nodes, network.structure, *self._ends(target))
            )
            if self.problem and target is not None and is_loop(network, *self._ends(target)):
                self.problem = "This would be a cycle. Let go to unroll it into steps."

    def drop(self) -> None:
        session, source, target = self.session, self._source, self._target
        if self.problem and target is not None:
            _refuse(self.canvas, *self._ends(target), self.problem)
        elif target is not None and self._left_home:
            start, end = self._ends(target)
            if grow(session, "Connect", lambda network: edits.connect(network, [start], [end])):
                self._editor.offer_weight()
        elif target is None and self._from_box and self.canvas.rect().contains(self.point.toPoint()):
            spot = self.canvas.spot(self.point)
            grow(session, "Wire a port", lambda network: with_end_for(network, source, spot))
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
            kind = "input" if self._backwards else "output" if self._from_box else "hidden"
            paint_ghost(painter, scene, kind, self.point)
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
        self.sources = self._selected("out")
        self._canvas.setFocus()
        self._canvas.update()

    def _selected(self, side: Side) -> Ints:
        nodes = self._session.selection.nodes
        return (
            wired_ends(self._canvas.scene, nodes, side)
            if self._session.network.structure.has_parts
            else nodes
        )

    def cancel(self) -> None:
        self.sources = indices([])
        self._canvas.update()

    def problem(self) -> str | None:
        network, targets = self._session.network, self._selected("in")
        if len(self.sources) == len(targets) == 1:
            return refusal(network.nodes, network.structure, int(self.sources[0]), int(targets[0]))
        return None

    def finish(self) -> None:
        session, sources, targets = self._session, self.sources, self._selected("in")
        if problem := self.problem():
            if is_loop(session.network, int(sources[0]), int(targets[0])):
                self.cancel()
            _refuse(self._canvas, int(sources[0]), int(targets[0]), problem)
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
