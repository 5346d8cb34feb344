"""What a press, a double-click or a hover means, by what is under the pointer."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from ...core.arrays import indices
from ...core.errors import quoted
from ...core.geometry.kernels import kernel_weight
from ...core.network.parts.uses import port_of
from ...core.network.sharing import count_sharers, label_of
from ...core.text import short
from ..document.part_edits import toggle_open
from .gate_names import gate_text
from .gestures import Drag, DragNumber, MoveNodes, Pan, RubberBand
from .hits import Hit, hit_at, node_at
from .keys import flip_inputs
from .viewport import Viewport
from .wiring import Connector, DragEdge

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
CURSORS = {
    "port": Qt.CursorShape.CrossCursor,
    "weight": Qt.CursorShape.SizeHorCursor,
    "bias": Qt.CursorShape.SizeHorCursor,
    "edge": Qt.CursorShape.PointingHandCursor,
}


class Pointer:
    def __init__(self, canvas: Viewport, connector: Connector, open_menu: Callable[[QPoint], object]) -> None:
        self._canvas, self._session, self._editor = canvas, canvas.session, connector.editor
        self._connector, self._open_menu = connector, open_menu

    def press(self, event: QMouseEvent) -> Drag:
        canvas, point, selection = self._canvas, event.position(), self._session.selection
        hit, adding = hit_at(canvas.scene, point), bool(event.modifiers() & _ADDING)
        if event.button() == Qt.MouseButton.RightButton:
            return Pan(canvas, point, partial(self._show_menu, hit, point))
        if event.button() != Qt.MouseButton.LeftButton or (
            not hit and event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            return Pan(canvas, point, None)
        if self._connector.active:
            if (node := node_at(canvas.scene, point)) is None:
                return RubberBand(canvas, point, adding, None if adding else self._connector.finish)
            (selection.toggle if adding else selection.set)([node])
            return Drag(canvas, point, None if adding else self._connector.finish)
        if hit is None:
            return RubberBand(canvas, point, adding)
        chosen = hit.selection(canvas.scene)
        if adding:
            selection.toggle(*chosen)
            return Drag(canvas, point)
        if hit.part == "port":
            return DragEdge(canvas, self._editor, point, hit.at)
        self._ensure_selected(hit)
        if hit.part in ("weight", "edge", "bias"):
            places = selection.weighted_edges if hit.on_edge else indices([hit.at])
            return DragNumber(canvas, point, places, not hit.on_edge, partial(selection.set, *chosen))

        def clicked() -> None:
            selection.set(*chosen)
            if hit.part in ("value", "cell"):
                flip_inputs(self._session, [hit.at])

        if canvas.scene.drawing.automatic or not chosen[0]:
            return Pan(canvas, point, clicked)
        return MoveNodes(canvas, point, chosen[0][0], clicked)

    def _ensure_selected(self, hit: Hit) -> None:
        selection, (nodes, edges) = self._session.selection, hit.selection(self._canvas.scene)
        if not np.isin(edges or nodes, selection.edges if edges else selection.nodes).all():
            selection.set(nodes, edges)

    def _show_menu(self, hit: Hit | None, point: QPointF) -> None:
        self._ensure_selected(hit) if hit else self._session.selection.set()
        self._open_menu(self._canvas.mapToGlobal(point.toPoint()))

    def double_click(self, hit: Hit) -> None:
        scene = self._canvas.scene
        if hit.part in ("cell", "box"):
            box = scene.drawing.boxes[hit.at if hit.part == "box" else scene.drawing.box_of[hit.at]]
            if isinstance(box.key, int):
                self._session.folds.toggle(box.key)
            else:
                toggle_open(self._session, box.key)
            return
        self._session.selection.set(*hit.selection(scene))
        settable = hit.part == "value" and self._session.network.nodes[hit.at].kind in ("input", "bias")
        if hit.on_edge or hit.part == "bias" or settable:
            self._editor.edit_number()
        else:
            self._editor.edit_name(hit.at)

    def fold_nearest(self, point: QPointF) -> None:
        """Fold the layer that is nearest to `point`, if it is unfolded."""
        layers, across = self._session.network.structure.layers, self._canvas.scene.points[:, 0]
        self._session.folds.fold([int(np.argmin([abs(across[n] - point.x()).min() for n in layers]))], True)

    def _sharers(self, entry: int) -> str:
        network = self._session.network
        if not (label := label_of(network, entry)):
            return ""
        return f", which {count_sharers(network, entry)} share as {quoted(label)}"

    def hint(self, hit: Hit | None) -> str:
        network = self._session.network
        if hit is None:
            return ""
        if hit.on_edge and kernel_weight(network, hit.at):
            weight = short(float(network.weights[hit.at]), 6)
            return f"A kernel's weight, {weight}. Click and type; Tab goes to the next. Or drag it sideways."
        if hit.on_edge:
            source, target = map(quoted, network.names([network.sources[hit.at], network.targets[hit.at]]))
            weight = short(float(network.weights[hit.at]), 6) + self._sharers(hit.at)
            return f"{source} to {target}, weight {weight}. Drag sideways to change it, or click and type."
        if hit.part == "box" and network.structure.has_parts:
            kind = self._canvas.scene.drawing.boxes[hit.at].kind
            return f"Drag to move this part, or double-click to {'open' if kind == 'part' else 'close'} it."
        if hit.part == "box":
            return "Click to select all that is in this box. Double-click to unfold it."
        node = network.nodes[hit.at]
        if hit.part == "port" and not self._canvas.scene.drawing.is_loose[hit.at]:
            value = short(float(self._canvas.scene.values[hit.at]), 6)
            new = "input" if port_of(node) == "in" else "output"
            return f"{quoted(node.name)} is {value}. Drag it to a node, or to empty space for an {new}."
        if hit.part == "port":
            return "Drag to another node to connect, or to empty space for a new neuron."
        if hit.part == "bias":
            sharers = self._sharers(len(network.weights) + hit.at)
            return f"The neuron's own bias{sharers}. Drag sideways to change it, or double-click to type."
        if hit.part == "value" and node.kind == "input":
            flips = "Click to turn this input on or off. " * self._session.live.uses_truth_table
            return flips + "Double-click to type a value."
        value = short(float(self._canvas.scene.values[hit.at]), 6)
        if node.formula:
            value = f"{quoted(node.formula)}, which is {value}"
        if gate := gate_text(self._session, hit.at):
            value += f". As a gate: {gate}"
        if hit.part == "cell":
            return (
                f"{quoted(node.name)} is {value}. Click to inspect it, or double-click to unfold its layer."
            )
        if self._canvas.scene.drawing.automatic:
            return f"{quoted(node.name)} is {value}. Double-click beside its layer to fold that."
        return f"{quoted(node.name)} is {value}. Drag to move it, or double-click to rename it."
