"""The canvas's keys that are no commands: Tab, arrows, Enter, Space and typing a number."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from ...core.arrays import Ints
from ...core.network import edits
from ...core.network.layout import GRID
from ..document.shared_edits import set_number
from ..widgets.fields import step_for
from .editor import NUMBER_STARTS

if TYPE_CHECKING:
    from .view import Canvas

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Keys:
    def __init__(self, canvas: "Canvas") -> None:
        self._canvas, self._session = canvas, canvas.session
        self._latest = 0
        """The node that an arrow key last reached."""

    def step(self, forward: bool) -> bool:
        """Select the next node, and after the nodes the next edge. False past the end."""
        network, selection, joining = self._session.network, self._session.selection, self._canvas.joining
        count = len(network.nodes)
        total = count + (0 if joining else len(network.weights))
        chosen = [*selection.nodes[:1], *(selection.edges[:1] + count)]
        place = int(chosen[0]) + (1 if forward else -1) if chosen else 0 if forward else total - 1
        if joining:
            place %= total
        elif not 0 <= place < total:
            selection.set()
            return False
        selection.set(*(([place], []) if place < count else ([], [place - count])))
        self._canvas.reveal([place] if place < count else [network.targets[place - count]])
        return True

    def press(self, event: QKeyEvent) -> bool:
        canvas, key = self._canvas, Qt.Key(event.key())
        if self._session.gesture:
            return False
        if key in _ARROWS:
            self._arrow(_ARROWS[key], event.modifiers())
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            canvas.joining.finish() if canvas.joining else canvas.editor.edit_number()
        elif key == Qt.Key.Key_Space:
            self.flip(self._session.selection.nodes)
        elif event.text() in NUMBER_STARTS and not canvas.joining:
            canvas.editor.edit_number(event.text())
        else:
            return False
        return True

    def flip(self, nodes: Ints) -> None:
        """Turn the inputs among `nodes` on or off."""
        live, inputs = self._session.live, np.intersect1d(nodes, self._session.network.inputs)
        if len(inputs) and live.uses_truth_table:
            live.set_probe(np.where(live.values[inputs] == 1, live.off, 1), inputs)

    def _arrow(self, way: tuple[int, int], modifiers: Qt.KeyboardModifier) -> None:
        session, canvas = self._session, self._canvas
        nodes, edges = session.selection.nodes, session.selection.edges
        shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if len(nodes) and (canvas.joining or modifiers & Qt.KeyboardModifier.ControlModifier):
            self._reach(nodes, way, shift)
        elif len(nodes):
            spots = session.network.positions[nodes] + np.multiply(way, GRID * (4 if shift else 1))
            session.document.edit_network(
                "Move", lambda n: edits.move(n, nodes, spots), ("move", nodes.tobytes())
            )
            canvas.reveal(nodes[:1])
        elif len(edges):
            values = edits.nudged(session.network.weights[edges], (way[0] - way[1]) * step_for(modifiers))
            set_number(session, nodes, edges, values, ("nudge", edges.tobytes()))
        else:
            canvas.look(canvas.camera.panned(-60 * way[0], -60 * way[1]))

    def _reach(self, nodes: Ints, way: tuple[int, int], adding: bool) -> None:
        """Select the nearest node in a direction."""
        positions = self._session.network.positions
        offsets = positions - positions[self._latest if self._latest in nodes else nodes[0]]
        ahead, aside = offsets @ way, abs(offsets @ way[::-1])
        if (ahead > 0).any():
            self._latest = int(np.where(ahead > 0, ahead + 2 * aside, np.inf).argmin())
            self._session.selection.set(np.union1d(nodes, [self._latest]) if adding else [self._latest])
            self._canvas.reveal([self._latest])
