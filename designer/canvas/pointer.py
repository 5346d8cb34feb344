"""What a press, a double-click or a hover means, by what is under the pointer."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from ...core.arrays import indices
from ...core.errors import quoted
from ...core.text import short
from .gate_names import gate_text
from .gestures import Drag, MoveNodes, Pan, RubberBand, Scrub
from .hits import Hit, hit_at, node_at
from .wiring import DragEdge

if TYPE_CHECKING:
    from .view import Canvas

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
CURSORS = {
    "port": Qt.CursorShape.CrossCursor,
    "weight": Qt.CursorShape.SizeHorCursor,
    "bias": Qt.CursorShape.SizeHorCursor,
    "edge": Qt.CursorShape.PointingHandCursor,
}


def gesture_for(canvas: "Canvas", event: QMouseEvent) -> Drag:
    point, selection = event.position(), canvas.session.selection
    hit, adding = hit_at(canvas.scene, point), bool(event.modifiers() & _ADDING)
    if event.button() == Qt.MouseButton.RightButton:
        return Pan(canvas, point, partial(_show_menu, canvas, hit, point))
    if event.button() != Qt.MouseButton.LeftButton or (
        not hit and event.modifiers() & Qt.KeyboardModifier.AltModifier
    ):
        return Pan(canvas, point, None)
    if joining := canvas.joining:
        if (node := node_at(canvas.scene, point)) is None:
            return RubberBand(canvas, point, adding, None if adding else joining.finish)
        (selection.toggle if adding else selection.set)([node])
        return Drag(canvas, point, None if adding else joining.finish)
    if hit is None:
        return RubberBand(canvas, point, adding)
    chosen = _chosen(hit)
    if adding:
        selection.toggle(*chosen)
        return Drag(canvas, point)
    if hit.part == "port":
        return DragEdge(canvas, point, hit.at)
    _ensure_selected(canvas, hit)
    if hit.part in ("weight", "edge", "bias"):
        places = selection.edges if hit.on_edge else indices([hit.at])
        return Scrub(canvas, point, places, not hit.on_edge, partial(selection.set, *chosen))

    def clicked() -> None:
        selection.set(*chosen)
        if hit.part == "value":
            canvas.keys.flip(indices([hit.at]))

    return MoveNodes(canvas, point, hit.at, clicked)


def _chosen(hit: Hit) -> tuple[list[int], list[int]]:
    return ([], [hit.at]) if hit.on_edge else ([hit.at], [])


def _ensure_selected(canvas: "Canvas", hit: Hit) -> None:
    selection = canvas.session.selection
    if hit.at not in (selection.edges if hit.on_edge else selection.nodes):
        selection.set(*_chosen(hit))


def _show_menu(canvas: "Canvas", hit: Hit | None, point: QPointF) -> None:
    _ensure_selected(canvas, hit) if hit else canvas.session.selection.set()
    canvas.menu_wanted.emit(canvas.mapToGlobal(point.toPoint()))


def double_click(canvas: "Canvas", point: QPointF) -> None:
    hit = hit_at(canvas.scene, point)
    if hit is None:
        canvas.add("hidden", point)
        return
    canvas.session.selection.set(*_chosen(hit))
    if (
        hit.on_edge
        or hit.part == "bias"
        or (hit.part == "value" and not canvas.session.network.nodes[hit.at].is_neuron)
    ):
        canvas.editor.edit_number()
    else:
        canvas.editor.edit_name(hit.at)


def advice(canvas: "Canvas", hit: Hit | None) -> str:
    network = canvas.session.network
    if hit is None:
        return ""
    if hit.on_edge:
        source, target = map(quoted, network.names([network.sources[hit.at], network.targets[hit.at]]))
        weight = short(float(network.weights[hit.at]), 6)
        return f"{source} to {target}, weight {weight}. Drag sideways to change it, or click and type."
    node = network.nodes[hit.at]
    if hit.part == "port":
        return "Drag to another node to connect, or to empty space for a new neuron."
    if hit.part == "bias":
        return "The neuron's own bias. Drag sideways to change it, or double-click to type."
    if hit.part == "value" and node.kind == "input":
        flips = "Click to turn this input on or off. " * canvas.session.live.uses_truth_table
        return flips + "Double-click to type a value."
    value = short(float(canvas.scene.values[hit.at]), 6)
    if gate := gate_text(canvas.session, hit.at):
        value += f". As a gate: {gate}"
    return f"{quoted(node.name)} is {value}. Drag to move it, or double-click to rename it."
