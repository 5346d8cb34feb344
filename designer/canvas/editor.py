"""Typing a weight, a value or a name right where it is shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent

from ...core.network import edits
from ...core.network.members import UsePath
from ...core.network.parts.uses import shown_name, wires
from ..document.large_edits import rewire
from ..document.part_edits import rename_part
from ..document.shared_edits import set_number
from ..widgets.basics import typed_text
from ..widgets.fields import ENTER_KEYS, NumberField, TextField
from .feature_maps import kernel_cell
from .viewport import Viewport

NUMBER_STARTS = set("0123456789-−+.,")
_EDITING_KEYS = {Qt.Key.Key_Backspace, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End}


class InlineEditor(QObject):
    def __init__(self, canvas: Viewport) -> None:
        super().__init__(canvas)
        self._canvas, self._session = canvas, canvas.session
        self.number, self.name = NumberField("Number", canvas), TextField("Name", canvas)
        self._apply: Callable[[Any], object] | None = None
        self._offered = False
        for field in (self.number, self.name):
            field.hide()
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field.entered.connect(self._entered)
            field.installEventFilter(self)
        canvas.camera_moved.connect(self.close)

    def edit_number(self, typed: str = "") -> None:
        """Open a field for the weight of the selected edges, or for the number of the selected nodes."""
        session, scene = self._session, self._canvas.scene
        width = 84
        # A feature has no number of its own.
        nodes = np.setdiff1d(session.selection.nodes, session.network.structure.features)
        if session.network.structure.has_parts:  # nor has a closed part, or a port
            nodes = np.union1d(nodes[~session.network.structure.is_neuron[nodes]], session.selection.neurons)
            nodes = nodes[scene.drawing.is_loose[nodes] | np.isin(nodes, session.selection.neurons)]
        if len(edges := session.selection.weighted_edges):
            value, label = session.network.weights[edges[0]], scene.weight_labels.get(int(edges[0]))
            x0, y0, x1, y1 = scene.centre_lines(edges[:1])[0].tolist()
            centre = label[1].center() if label else QPointF((x0 + x1) / 2, (y0 + y1) / 2)
            if cell := kernel_cell(scene, int(edges[0])):
                centre, width = cell.center(), max(round(cell.width()), 56)
        elif len(nodes):
            first, body = int(nodes[0]), scene.body(int(nodes[0]))
            neuron = session.network.nodes[first].is_neuron
            value = session.network.biases[first] if neuron else scene.values[first]
            centre = QPointF(body.center().x(), body.bottom()) if neuron else body.center()
            if not np.isin(nodes, session.network.inputs).all():
                nodes = np.setdiff1d(nodes, session.network.inputs)
        else:
            return
        self._open(self.number, centre, width, lambda number: set_number(session, nodes, edges, number))
        self.number.show_value(float(value))
        length = len(self.number.text())
        self.number.setSelection(length, -length)  # backwards, so that a long number shows its start
        if typed:
            self.number.insert(typed)

    def offer_weight(self) -> None:
        """Open on a new edge. Until a number is typed, every other key still does its usual job."""
        if wires(self._session.network)[self._session.selection.edges].all():
            return
        self.edit_number()
        self._offered = True

    def edit_name(self, node: int) -> None:
        def rename(name: str) -> None:
            rewire(self._session, "Rename", lambda network: edits.rename(network, node, name.strip()))

        name = shown_name(self._session.network.nodes[node])
        self._edit_text(name, self._canvas.scene.caption(node)[1].center(), rename)

    def edit_part_name(self, path: UsePath) -> None:
        scene = self._canvas.scene
        if box := next((box for box in scene.drawing.boxes if box.key == path), None):
            self._edit_text(
                box.title, scene.rect(box.panels[0]).center(), partial(rename_part, self._session, path)
            )

    def _edit_text(self, text: str, centre: QPointF, apply: Callable[[str], object]) -> None:
        self._open(self.name, centre, 170, apply)
        self.name.show_text(text)
        self.name.selectAll()

    def _open(self, field: TextField, centre: QPointF, width: int, apply: Callable[[Any], object]) -> None:
        self.close()
        height, room = field.sizeHint().height(), self._canvas.size()
        x = min(max(round(centre.x()) - width // 2, 0), room.width() - width)
        y = min(max(round(centre.y()) - height // 2, 0), room.height() - height)
        field.setGeometry(x, y, width, height)
        field.revert()
        field.is_stale = self._session.rewiring_check()
        field.show()
        field.setFocus()
        self._apply = apply

    def _entered(self, value: object) -> None:
        if self._apply:
            self._apply(value)

    def close(self, keep: bool = True) -> None:
        """Take what was typed, unless not to `keep` it, and hand the keys back to the canvas."""
        self._offered = False
        for field in (self.number, self.name):
            if not field.isHidden():
                if not (keep and field.commit()):
                    field.revert()
                self._apply = None
                if field.hasFocus():
                    self._canvas.setFocus()
                field.hide()

    def eventFilter(self, field: QObject, event: QEvent, /) -> bool:
        if not isinstance(field, TextField) or not self._apply:
            return False
        if event.type() == QEvent.Type.FocusOut and self._canvas.window().focusWidget() is not field:
            self.close()
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
            typing = typed_text(event) in NUMBER_STARTS or event.key() in _EDITING_KEYS
            return self._offered and not (typing or field.isModified())
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._key(field, Qt.Key(event.key()))
        return False

    def _key(self, field: TextField, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape:
            self.close(keep=False)
        elif key in ENTER_KEYS:
            if field.commit():
                self.close()
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            on_edges = len(self._session.selection.edges)
            if field.commit():
                self.close()
                stepped = self._canvas.select_next(key == Qt.Key.Key_Tab)
                if stepped and on_edges and len(self._session.selection.edges):
                    self.offer_weight()
        else:
            return False
        return True
