"""The canvas widget: it paints the scene, and passes the mouse and the keys on."""

import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from ...core.geometry.drawing import Drawing
from ...core.network import Kind, layer_edits
from ...core.network.layout import RADIUS, default_spot, free_spot
from ..document.changes import Change
from ..document.part_edits import place_part
from ..document.session import Session
from ..document.shared_edits import grow
from ..widgets.painting import set_style
from ..widgets.theme import pen, theme
from ..widgets.touchpad import is_pan, is_pinch
from . import overlays
from .backdrop import Backdrop
from .boxes import paint_boxes
from .camera import camera_on
from .dropout import cross_out_dropped, fade_dropped_edges
from .edge_layer import EdgeLayer
from .edges import paint_weights
from .editor import InlineEditor
from .feature_maps import cell_in_focus, paint_sum
from .gestures import Drag
from .gradients import paint_gradients
from .hits import Hit, hit_at
from .keys import Keys
from .layer_heads import HEIGHT, LayerHeads
from .maps import NodeMaps
from .nodes import paint_nodes
from .part_boxes import use_path
from .part_palette import PartChoice
from .pointer import CURSORS, Pointer
from .viewport import Viewport
from .wiring import Connector

_RUN_PACE, _QUICK_SECONDS = 25, 0.003


class Canvas(Viewport):
    menu_wanted = Signal(QPoint)
    urgent = ~Change.WEIGHTS
    keeps_up_behind_tabs = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Network canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        self.editor = InlineEditor(self)
        self.connector = Connector(self, self.editor)
        self._keys = Keys(self, self.editor, self.connector)
        self._pointer = Pointer(self, self.connector, self.menu_wanted.emit)
        self.heads = LayerHeads(self)
        self._drawn = session.folds.drawing
        self.edge_layer, self._backdrop, self._maps = EdgeLayer(self), Backdrop(), NodeMaps()
        self._hover: Hit | None = None
        self._hint = ""
        self._ghost: tuple[overlays.Ghost, QPointF] | None = None
        self._pointed: QPointF | None = None
        self._by_keyboard = False
        """Whether the focus came by key, and so needs a ring."""
        self._map_seconds = self._paint_seconds = 0.0
        self.edge_layer.finished.connect(self.update)
        session.gesture_ended.connect(self.update)

    def refresh(self, change: Change) -> None:
        # In a run it is the plot that is watched, so a slow canvas takes turns with the panels.
        watching = self.session.document.streaming and not self.session.gesture
        self.pace = _RUN_PACE if watching and self._map_seconds + self._paint_seconds > _QUICK_SECONDS else 0
        if Change.STRUCTURE in change:
            self.connector.cancel()
            self._hover_on(None)
            self.editor.close(keep=False)
        if change & (Change.VALUES | Change.PLANE | Change.LOOK) or (
            Change.PROBE in change and len(self.session.network.inputs) > 2
        ):
            self._maps.forget()
        if Change.LOOK in change:
            self.edge_layer.forget()
            self._backdrop.forget()
        if Change.OPENED in change:
            self._pointed, self.heads.in_use = None, False
        old_top, self._top = self._top, HEIGHT * self.heads.stays
        old, self._drawn = self._drawn, self.session.folds.drawing
        keys = [[box.key for box in drawing.boxes if drawing.automatic] for drawing in (old, self._drawn)]
        refolded = keys[0] != keys[1]
        if refolded:
            self._hover_on(None)
            self._fitted |= old.automatic or self._drawn.automatic
        refit = refolded or Change.LOOK in change or self._top != old_top
        refit = refit or (Change.STRUCTURE in change and self._is_rearranged(old))
        if Change.OPENED in change or (refit and self._fitted):
            self.fit()
        else:
            self.redraw()
        if Change.STRUCTURE in change and Change.OPENED not in change:
            self._follow_open_parts(old)
        if self._hover and change & (Change.VALUES | Change.PROBE | Change.HISTORY):
            self._update_hint()

    def _follow_open_parts(self, old: Drawing) -> None:
        """Go close to a part that has opened, if it could not be read. Go back when it closes."""
        kinds = {box.key: box.kind for box in old.boxes}
        for box in [box for box in self._drawn.boxes if kinds.get(box.key, box.kind) != box.kind][:1]:
            in_view = QRectF(self.rect()).contains(self.scene.rect(box.rect))
            if box.kind == "frame" and not (in_view and self.scene.shows_weights):
                self.set_camera(camera_on(box.rect, self.width(), self.height()))
            elif box.kind == "part":
                outer = [each for each in self._drawn.boxes if each.key == use_path(box)[:-1]]
                if outer:
                    self.set_camera(camera_on(outer[0].rect, self.width(), self.height()))
                else:
                    self.fit()

    def _is_rearranged(self, old: Drawing) -> bool:
        """Tell whether an edit has moved the nodes that were there, or put one out of view."""
        new = self._drawn
        _, before, after = np.intersect1d(old.structure.ids, new.structure.ids, return_indices=True)
        points = self.camera.to_screen(new.positions)
        in_view = ((points > (0, self._top)) & (points < (self.width(), self.height()))).all()
        return not (in_view and np.array_equal(old.positions[before], new.positions[after]))

    def redraw(self) -> None:
        super().redraw()
        self.heads.lay_out()
        began, live = time.perf_counter(), self.session.live
        if self.isVisible() and len((scene := self.scene).mapped_nodes):
            pixels, rough = 2 * RADIUS * scene.zoom * self.devicePixelRatioF(), self.session.document.moving
            self._maps.prepare(scene.network, live.plane, live.shading, scene.mapped_nodes, pixels, rough)
        self._map_seconds = time.perf_counter() - began

    # Adding nodes

    def take_pointer(self) -> QPointF | None:
        """Return where the mouse has just been moved to, once. A mouse that only rests points at nothing."""
        point, self._pointed = self._pointed, None
        return point

    def add(self, kind: Kind | PartChoice, point: QPointF | None = None, avoid_others: bool = False) -> None:
        """Add a node at `point`, or where its kind usually goes. Or place a part."""
        if isinstance(kind, PartChoice):
            self._place_part(kind, point)
            return
        network = self.session.network
        spot = default_spot(network, kind) if point is None else self.spot(point)
        if avoid_others:
            spot = free_spot(network.positions, spot)
        self.editor.close()
        self.setFocus()
        added = grow(self.session, f"Add {kind} node", lambda n: layer_edits.add_matching_node(n, kind, spot))
        if added and (avoid_others or not point):
            self.reveal(range(len(network.nodes) + 1) if len(network.nodes) < 30 else [len(network.nodes)])

    def _place_part(self, choice: PartChoice, point: QPointF | None) -> None:
        self.editor.close()
        self.setFocus()
        if place_part(self.session, choice.part, None if point is None else self.spot(point), choice.linked):
            self.reveal(self.session.selection.nodes)

    def show_ghost(self, kind: overlays.Ghost, at: QPointF | None) -> None:
        """Show the outline of a node that is being dragged in, at `at` on the screen."""
        self._ghost = None if at is None else (kind, self.mapFromGlobal(at))
        self.update()

    def drop_node(self, kind: Kind | PartChoice, at: QPointF) -> None:
        if QRectF(self.rect()).contains(point := self.mapFromGlobal(at)):
            self.add(kind, point)

    # Events

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self.editor.close()
        self._pointed, self._by_keyboard = event.position(), False
        if self.session.gesture:
            self.session.cancel_gesture()
        else:
            self.session.begin(self._pointer.press(event))

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        self._pointed = event.position() if self.rect().contains(event.position().toPoint()) else None
        if isinstance(self.session.gesture, Drag):
            self.session.gesture.move(event.position(), event.modifiers())
            self.update()
        elif not event.buttons():
            self._hover_on(hit_at(self.scene, event.position()))
            self.heads.follow_pointer(None if self._hover else event.position().y())

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        if isinstance(self.session.gesture, Drag):
            self.session.finish_gesture()

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.session.cancel_gesture()
        hit = hit_at(self.scene, event.position())
        if event.button() != Qt.MouseButton.LeftButton or self.connector.active or event.modifiers():
            self.mousePressEvent(event)
        elif self.scene.drawing.automatic and (not hit or hit.part == "edge"):
            self._pointer.fold_nearest(event.position())  # among so many edges, no spot may be empty
        elif hit:
            self._pointer.double_click(hit)
        else:
            self.add("hidden", event.position())

    def leaveEvent(self, _event: QEvent, /) -> None:
        if not QApplication.activePopupWidget():  # the canvas's own menu adds where it was opened
            self._pointed = None
        self._hover_on(None)
        self.heads.follow_pointer(None)

    def _hover_on(self, hit: Hit | None) -> None:
        if hit != self._hover:
            self._hover = hit
            self.setCursor(CURSORS.get(hit.part if hit else "", Qt.CursorShape.ArrowCursor))
            self._update_hint()
            on_node = hit and hit.part in ("body", "value", "cell")
            self.session.node_pointed.emit(self.session.network.nodes[hit.at].id if hit and on_node else None)
            self.hovered_edge = hit.at if hit and hit.on_edge else None
            self.hovered_node = hit.at if hit and not hit.on_edge and hit.part != "box" else None
            self.hovers_bias = bool(hit and hit.part == "bias")
            self.redraw()

    def _update_hint(self) -> None:
        """Explain what is under the pointer. A hint quotes numbers, so there is none while they move."""
        hint = "" if self.session.document.moving else self._pointer.hint(self._hover)
        if hint != self._hint:
            self._hint = hint
            self.session.hint(hint)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        if is_pan(event):
            self.pan(event.pixelDelta().x(), event.pixelDelta().y())
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def event(self, event: QEvent, /) -> bool:
        if is_pinch(event):
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent, /) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if not self._keys.press(event):
            event.ignore()

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        tabs = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._by_keyboard |= event.reason() in tabs
        super().focusInEvent(event)

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        stepped = (
            self.hasFocus() and not self.session.gesture and self.select_next(forward, self.connector.active)
        )
        return stepped or super().focusNextPrevChild(forward)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        began = time.perf_counter()
        scene, moving = self.scene, self.session.document.moving
        with QPainter(self) as painter:
            edges = partial(self.edge_layer.paint, scene, moving or self.session.gesture is not None)
            self._backdrop.paint(painter, scene, edges)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            fade_dropped_edges(painter, scene)
            paint_boxes(painter, scene, self._maps.draw)
            paint_nodes(painter, scene, self._maps.draw)
            cross_out_dropped(painter, scene)
            paint_weights(painter, scene)
            paint_gradients(painter, scene, self.session.gradients)
            if (cell := cell_in_focus(scene)) is not None:
                paint_sum(painter, scene, cell, self.session.live.trace)
            if self.edge_layer.note:
                overlays.paint_note(painter, scene, self.edge_layer.note, QPointF(0, scene.height))
            if self._ghost:
                overlays.paint_ghost(painter, scene, *self._ghost)
            elif not scene.network.nodes:
                overlays.paint_empty_hint(painter, scene)
            self.connector.paint(painter)
            if isinstance(self.session.gesture, Drag):
                self.session.gesture.paint(painter)
            if self.hasFocus() and self._by_keyboard:
                set_style(painter, pen(theme.colors.accent, 2))
                painter.drawRect(self.rect().adjusted(1, self._top + 1, -1, -1))
        self._paint_seconds = time.perf_counter() - began
