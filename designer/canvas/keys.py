"""The canvas's keys that are not menu commands: arrows, Enter, Space and typing a number."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from ...core.arrays import Ints
from ...core.network import edits
from ...core.network.layout import GRID
from ..document.part_edits import selected_use, toggle_open
from ..document.session import Session
from ..document.shared_edits import set_number
from ..widgets.basics import typed_text
from ..widgets.fields import ARROW_STEPS, ENTER_KEYS, step_for
from .editor import NUMBER_STARTS, InlineEditor
from .viewport import Viewport
from .wiring import Connector


def flip_inputs(session: Session, nodes: ArrayLike) -> None:
    """Turn the inputs among `nodes` on or off."""
    live, inputs = session.live, np.intersect1d(nodes, session.network.inputs)
    if len(inputs) and live.uses_truth_table:
        live.set_probe(np.where(live.values[inputs] == 1, live.off, 1), inputs)


class Keys:
    def __init__(self, canvas: Viewport, editor: InlineEditor, connector: Connector) -> None:
        self._canvas, self._session, self._editor, self._connector = canvas, canvas.session, editor, connector
        self._latest = 0
        """The node that an arrow key last reached."""

    def press(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        if self._session.gesture:
            return False
        if key in ARROW_STEPS:
            down, right = ARROW_STEPS[key]
            self._arrow((right, down), event.modifiers())
        elif key in ENTER_KEYS and not self._connector.active and (path := selected_use(self._session)):
            toggle_open(self._session, path)
        elif key in ENTER_KEYS:
            self._connector.finish() if self._connector.active else self._editor.edit_number()
        elif key == Qt.Key.Key_Space:
            flip_inputs(self._session, self._session.selection.nodes)
        elif typed_text(event) in NUMBER_STARTS and not self._connector.active:
            self._editor.edit_number(event.text())
        else:
            return False
        return True

    def _arrow(self, direction: tuple[int, int], modifiers: Qt.KeyboardModifier) -> None:
        session, canvas = self._session, self._canvas
        nodes, edges = session.selection.nodes, session.selection.weighted_edges
        shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        can_move = not (self._connector.active or canvas.scene.drawing.automatic)
        if len(nodes) and (not can_move or modifiers & Qt.KeyboardModifier.ControlModifier):
            self._select_nearest(nodes, direction, shift)
        elif len(nodes):
            spots = session.network.positions[nodes] + np.multiply(direction, GRID * (4 if shift else 1))
            session.document.edit_network(
                "Move", lambda n: edits.move(n, nodes, spots), ("move", nodes.tobytes())
            )
            canvas.reveal(nodes[:1])
        elif len(edges):
            values = edits.nudged(
                session.network.weights[edges], (direction[0] - direction[1]) * step_for(modifiers)
            )
            set_number(session, nodes, edges, values, ("nudge", edges.tobytes()))
        else:
            canvas.pan(-60 * direction[0], -60 * direction[1])

    def _select_nearest(self, nodes: Ints, direction: tuple[int, int], adding: bool) -> None:
        """Select the nearest node in a direction."""
        positions = self._canvas.scene.drawing.positions
        offsets = positions - positions[self._latest if self._latest in nodes else nodes[0]]
        ahead, aside = offsets @ direction, abs(offsets @ direction[::-1])
        ahead[self._canvas.scene.drawing.cells[:, 2] == 0] = 0  # a closed part hides these
        if (ahead > 1e-6).any():
            self._latest = int(np.where(ahead > 1e-6, ahead + 2 * aside, np.inf).argmin())
            self._session.selection.set(np.union1d(nodes, [self._latest]) if adding else [self._latest])
            self._canvas.reveal([self._latest])
