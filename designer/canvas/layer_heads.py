"""The strip above the network, with a head for each layer: its size, minus, plus and its activation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...core.arrays import Floats, Ints
from ...core.geometry.drawing import centres
from ...core.geometry.folding import WIDE, can_fold
from ...core.geometry.layer_boxes import shape_text
from ...core.network import layer_edits
from ...core.network.layer_specs import Pooling
from ...core.network.map_layers import is_pooling, map_layers
from ..widgets.basics import live_menu
from ..widgets.painting import around, draw_pill, draw_text, elided, text_width
from ..widgets.theme import TEXT_SIZE, pen, theme
from .layer_actions import LayerEdit, ask_for_map_layer, can_slide, edit_layer, fill_layer_menu
from .viewport import Viewport

HEIGHT = 58
_TOP_ROW, _BOTTOM_ROW = 20, 45
_HEAD_WIDTH, _PITCH = 80, 108
"""The width of a hidden layer's pill, and the least distance between the centres of two heads."""
_NARROWEST_PITCH = 82
_PEEK_HEIGHT, _PEEK_MS = 36, 250
_MAX_PLAIN_NEURONS = 2


@dataclass(frozen=True)
class HeadPart:
    """A button or a label in the strip."""

    name: str
    layer: int
    rect: QRectF
    text: str
    hint: str = ""
    click: Callable[[], object] | None = None


def spread(wanted: Floats, width: float, pitch: float = _PITCH) -> Floats:
    """Move the heads' centres apart and into view. Where they cannot all fit, those left out get NaN."""
    low, high, steps = pitch / 2, width - pitch / 2, np.arange(len(wanted)) * pitch
    if steps[-1] <= high - low:
        slack = wanted - steps  # the heads are clear of one another when this never falls
        rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        return np.clip(rising, low, high - steps[-1]) + steps
    places = np.full(len(wanted), np.nan)
    for layer, x in enumerate(wanted.tolist()):
        if low <= x <= high:
            places[layer], low = x, x + pitch
    return places


class LayerHeads(QWidget):
    """A small logic network, such as XOR, shows its heads only when the pointer rests up there."""

    def __init__(self, canvas: Viewport) -> None:
        super().__init__(canvas)
        self._canvas, self._session = canvas, canvas.session
        self.setAccessibleName("Layers")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setMouseTracking(True)
        self.parts: list[HeadPart] = []
        self.in_use = False
        """Whether a layer of this project has been edited. Its heads then stay."""
        self._centres, self._pitch = np.empty(0), float(_PITCH)
        self._pointer: QPointF | None = None
        self._peeking = False
        self._laid_out: object = None
        self._peek_timer = QTimer(self, singleShot=True, interval=_PEEK_MS)
        self._peek_timer.timeout.connect(self._peek)
        self._menu_layer = 0
        self.menu = live_menu(self, lambda menu: fill_layer_menu(canvas, self._menu_layer, menu))
        self.hide()

    @property
    def has_layers(self) -> bool:
        network = self._session.network
        complete = len(network.inputs) and len(network.outputs) and len(network.weights)
        return bool(complete) and not network.structure.has_parts

    @property
    def stays(self) -> bool:
        """Whether the strip is always there, so that the drawing must leave room for it."""
        structure = self._session.network.structure
        small = structure.has_ties or len(structure.hidden) <= _MAX_PLAIN_NEURONS
        in_use = self.in_use or self._session.folds.drawing.automatic
        return self.has_layers and (in_use or not (small and self._session.live.uses_truth_table))

    def edit(self, edit: LayerEdit, layer: int) -> None:
        self.in_use = True
        edit_layer(self._canvas, edit, layer)

    def choose_activation(self, layer: int) -> None:
        x = next(
            (part.rect.left() for part in self.parts if (part.name, part.layer) == ("activation", layer)), 0
        )
        self._menu_layer = layer
        self.menu.popup(self._canvas.mapToGlobal(QPointF(x, HEIGHT).toPoint()))

    def follow_pointer(self, y: float | None) -> None:
        """Hear how far down the canvas the pointer is. None is on a node, or off the canvas."""
        if self._pointer is not None:  # it left through a menu or a dialog, which sends no leave event
            self._pointer = self._laid_out = None
            self.lay_out()
        if y is None or y > _PEEK_HEIGHT:
            self._peek_timer.stop()
        elif self.isHidden() and not self._peek_timer.isActive():
            self._peek_timer.start()

    def _peek(self, peeking: bool = True) -> None:
        self._peeking = peeking and not self._session.gesture
        self.lay_out()

    def lay_out(self) -> None:
        """Put each head above its layer."""
        canvas, network = self._canvas, self._session.network
        self.setVisible(self.stays or (self._peeking and self.has_layers))
        drawing = self._session.folds.drawing
        key = drawing, canvas.camera, canvas.width(), theme.colors
        if self.isHidden() or key == self._laid_out:
            return
        self._laid_out, layers = key, network.structure.layers
        # A head holds still under the pointer, so that a second click finds the same button.
        if self._pointer is None or len(layers) != len(self._centres):
            middles = np.array([drawing.positions[layer, 0].mean() for layer in layers])
            for box in drawing.boxes if drawing.automatic else ():
                middles[network.structure.layer_numbers[box.nodes[0]]] = centres(box.rect)[0]
            wanted = middles * canvas.camera.zoom + canvas.camera.x
            # Many boxes stand close together, so their heads are narrower.
            apart = float(np.median(np.diff(wanted))) if drawing.automatic else _PITCH
            self._pitch = min(max(apart, _NARROWEST_PITCH), _PITCH)
            self._centres = spread(wanted, canvas.width(), self._pitch)
        shown = np.flatnonzero(np.isfinite(self._centres)).tolist()
        self.parts = [part for layer in shown for part in self._head(layers, layer)]
        self.setGeometry(0, 0, canvas.width(), HEIGHT)
        self.update()

    def _head(self, layers: list[Ints], layer: int) -> list[HeadPart]:
        network, folds = self._session.network, self._session.folds
        x, aside, parts = float(self._centres[layer]), self._pitch / 2 - 7, []

        def add(name: str, rect: QRectF, text: str, hint: str = "", edit: LayerEdit | None = None) -> None:
            parts.append(HeadPart(name, layer, rect, text, hint, edit and partial(self.edit, edit, layer)))

        if layer == 0 and (picture := network.structure.input_picture) is not None:
            add("title", around(x, _TOP_ROW, 0, 0), "Picture" if picture.shape[1] > 1 else "Row")
            add("shape", around(x, _BOTTOM_ROW, 0, 0), shape_text(picture))
        elif layer == 0 and (features := self._session.commands.get("features")):
            hint = "Choose what the first layer reads: the inputs, and formulas of them."
            parts.append(
                HeadPart("features", 0, around(x, _TOP_ROW, 84, 24), "Features ▾", hint, features.trigger)
            )
        elif layer in (0, len(layers) - 1):
            title = ("Output" if layer else "Input") + "s" * (len(layers[layer]) > 1)
            add("title", around(x, _TOP_ROW, 0, 0), title)
        else:
            parts += self._size_parts(layers, layer, x)
            hint = "Remove this layer, and join its neighbours."
            add("remove", around(x + aside, _BOTTOM_ROW, 14, 18), "×", hint, layer_edits.remove_layer)
        if layer:
            pools = is_pooling(network)[layers[layer][0]]
            name = "pooling" if pools else network.structure.activation_of(layers[layer])
            text = elided(name, TEXT_SIZE - 1, max(round(2 * aside) - 26, 52)) + " ▾"
            rect = around(x, _BOTTOM_ROW, min(text_width(text, TEXT_SIZE - 1) + 14, 2 * aside - 18), 20)
            hint = f"Choose the {'kind and the ' * can_slide(network, layer)}activation of this layer."
            parts.append(
                HeadPart("activation", layer, rect, text, hint, partial(self.choose_activation, layer))
            )
        if (folds.layers or len(layers[layer]) > WIDE) and can_fold(network):
            name, text = ("unfold", "⊞") if layer in folds.layers else ("fold", "⊟")
            hint = f"{name.title()} this layer. Only the view changes."
            rect = around(x - aside, _BOTTOM_ROW, 14, 18)
            parts.append(HeadPart(name, layer, rect, text, hint, partial(folds.toggle, layer)))
        if layer < len(layers) - 1 and np.isfinite(after := float(self._centres[layer + 1])):
            rect = around((x + after) / 2, _TOP_ROW, *[min(20, self._pitch / 5)] * 2)
            add("insert", rect, "+", "Insert a layer here.", layer_edits.insert_layer)
        return parts

    def _size_parts(self, layers: list[Ints], layer: int, x: float) -> list[HeadPart]:
        """Make the pill of a hidden layer: its neurons or filters between minus and plus, or how it pools."""
        network, width = self._session.network, self._pitch * _HEAD_WIDTH / _PITCH
        found, pill = map_layers(network).get(layer), around(x, _TOP_ROW, width, 24)
        if found and isinstance(found.spec, Pooling):
            ask = partial(ask_for_map_layer, self._canvas, layer, found.spec)
            return [
                HeadPart("size", layer, pill, found.spec.kind, "Change the settings of this pooling.", ask)
            ]
        noun, count = "filter" if found else "neuron", len(found.maps if found else layers[layer])
        fewer = f"Remove a {noun} from this layer. The last one takes the layer with it."
        more = f"Add a {noun} to this layer, wired like the others."
        left, right = (around(x + side * width * 0.34, _TOP_ROW, width * 0.32, 24) for side in (-1, 1))
        return [
            HeadPart("size", layer, pill, str(count)),
            HeadPart("minus", layer, left, "−", fewer, partial(self.edit, layer_edits.remove_neuron, layer)),
            HeadPart("plus", layer, right, "+", more, partial(self.edit, layer_edits.add_neuron, layer)),
        ]

    def _button_at(self, point: QPointF | None) -> HeadPart | None:
        for part in self.parts:
            if point is not None and part.click and part.rect.adjusted(-2, -2, 2, 2).contains(point):
                return part
        return None

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        self._pointer = event.position()
        button = self._button_at(self._pointer)
        self.setCursor(Qt.CursorShape.PointingHandCursor if button else Qt.CursorShape.ArrowCursor)
        self._session.hint(button.hint if button else "")
        self.update()

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._canvas.setFocus()
        button = self._button_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and button and button.click:
            self._pointer = event.position()
            button.click()

    def leaveEvent(self, _event: QEvent, /) -> None:
        self._pointer = self._laid_out = None
        self._session.hint("")
        self._peek(False)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, pointed = theme.colors, self._button_at(self._pointer)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colors.paper))
            for part in self.parts:
                if part.name in ("remove", "unfold") and self._pointer is None:
                    continue
                if part is pointed:
                    draw_pill(painter, part.rect, None, colors.wash)
                if part.name in ("size", "insert", "features"):
                    draw_pill(painter, part.rect, pen(colors.border), None)
                size, color = {
                    "minus": (TEXT_SIZE + 3, colors.positive),
                    "plus": (TEXT_SIZE + 3, colors.positive),
                    "size": (TEXT_SIZE, colors.ink),
                    "features": (TEXT_SIZE, colors.ink),
                    "activation": (TEXT_SIZE - 1, colors.muted),
                    "shape": (TEXT_SIZE - 1, colors.muted),
                }.get(part.name, (TEXT_SIZE, colors.muted))
                draw_text(painter, part.rect, part.text, size, color, bold=part.name == "size")
