"""The canvas widget: it holds the camera, paints a scene, and routes events to gestures."""

import time
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from ...core.arrays import indices
from ...core.network import Kind
from ...core.network.layout import RADIUS, free_spot, snapped, usual_spot
from ..document.changes import Change
from ..document.session import Session
from ..document.shared_edits import grow, new_node
from ..document.view import View
from ..widgets.theme import pen, theme
from . import overlays, pointer
from .backdrop import Backdrop
from .camera import Camera, fitting
from .edge_layer import EdgeLayer
from .edges import paint_weights
from .editor import Editor
from .gestures import Drag
from .hits import Hit, hit_at
from .keys import Keys
from .maps import Maps
from .nodes import paint_nodes, shows_maps
from .scene import Scene
from .wiring import Joining

_RUN_PACE, _QUICK_SECONDS = 25, 0.003


class Canvas(View):
    menu_wanted = Signal(QPoint)
    urgent = ~Change.WEIGHTS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Network canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        self.camera = Camera()
        self.snapping = session.preferences.get("snapping", bool, True)
        self.joining: Joining | None = None
        self.editor, self.keys = Editor(self), Keys(self)
        self.edge_layer, self._backdrop, self._maps = EdgeLayer(self), Backdrop(), Maps()
        self._scene: Scene | None = None
        self._hover: Hit | None = None
        self._advice = ""
        self._ghost: tuple[Kind, QPointF] | None = None
        self._pointed: QPointF | None = None
        self._by_keyboard = False
        """Whether the focus came by key, and so needs a ring."""
        self._fitted = True
        self._covered, self._paint_seconds = 0, 0.0
        self.edge_layer.finished.connect(self.update)
        session.gesture_ended.connect(self.update)

    @property
    def scene(self) -> Scene:
        session = self.session
        if self._scene is None or self._scene.network is not session.network:
            structure, (ids, keys) = session.network.structure, session.spotlight
            self._scene = Scene(
                session.network,
                self.camera,
                self.width(),
                self.height(),
                session.live.values,
                session.selection.nodes,
                session.selection.edges,
                np.flatnonzero(np.isin(structure.ids, ids)) if ids else indices([]),
                np.flatnonzero(np.isin(structure.edge_keys, keys)) if keys else indices([]),
                self._hover.at if self._hover and self._hover.on_edge else None,
                lasting=session.document.moving and not session.document.streaming,
            )
        return self._scene

    def refresh(self, change: Change) -> None:
        # In a run it is the plot that is watched, so a slow canvas takes turns with the panels.
        watching = self.session.document.streaming and not self.session.gesture
        self.pace = _RUN_PACE if watching and self._paint_seconds > _QUICK_SECONDS else 0
        if Change.STRUCTURE in change:
            self.joining = None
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
            self._pointed = None
        if Change.OPENED in change or (Change.LOOK in change and self._fitted):
            self.fit()
        self._redraw()
        if self._hover and change & (Change.VALUES | Change.PROBE | Change.HISTORY):
            self._advise()

    def _redraw(self) -> None:
        self._scene = None
        self.update()

    # The camera

    def look(self, camera: Camera) -> None:
        self.editor.close()
        self.camera, self._fitted = camera, False
        self._redraw()

    def fit(self) -> None:
        """Show the whole network, and keep doing so through resizes until the user looks elsewhere."""
        positions = self.session.network.positions
        self.look(fitting(positions, self.width(), self.height(), theme.scale**2, self._covered))
        self._fitted = True

    def cover(self, pixels: int) -> None:
        """Something lies over this much of the top, so fitting leaves it free."""
        self._covered = pixels
        if self._fitted and not self.session.gesture and (self.scene.points[:, 1] < pixels + 10).any():
            self.fit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self.look(self.camera.zoomed(factor, about or QRectF(self.rect()).center()))

    def reveal(self, nodes: ArrayLike) -> None:
        """Pan by as little as brings `nodes` into view, or fit everything when they cannot all be shown."""
        points = self.scene.points[indices(nodes)]
        if not len(points):
            return
        room = (RADIUS + 36) * self.camera.zoom
        short_of, past = room - points.min(axis=0), points.max(axis=0) + room - (self.width(), self.height())
        if (short_of + past > 0).any():
            self.fit()
        elif (short_of > 0).any() or (past > 0).any():
            self.look(self.camera.panned(*(np.maximum(short_of, 0) - np.maximum(past, 0)).tolist()))

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self.fit() if self._fitted else self._redraw()

    # Adding and joining

    def spot(self, point: QPointF) -> tuple[float, float]:
        """The place in the drawing for a node dropped at `point`."""
        x, y = self.camera.to_drawing(point).tolist()
        return snapped((x, y)) if self.snapping else (x, y)

    def take_pointer(self) -> QPointF | None:
        """Where the mouse has just been moved to. One that only rests on the canvas points at nothing."""
        point, self._pointed = self._pointed, None
        return point

    def add(self, kind: Kind, point: QPointF | None = None, crowding: bool = True) -> None:
        """Add a node at `point`, or where its kind usually goes."""
        network = self.session.network
        spot = usual_spot(network, kind) if point is None else self.spot(point)
        if not crowding:
            spot = free_spot(network.positions, spot)
        self.editor.close()
        self.setFocus()
        if grow(self.session, f"Add {kind} node", new_node(self.session, kind, spot)) and not (
            point and crowding
        ):
            self.reveal(range(len(network.nodes) + 1) if len(network.nodes) < 30 else [len(network.nodes)])

    def show_ghost(self, kind: Kind, at: QPointF | None) -> None:
        """A node is being dragged in, and is at `at` on the screen."""
        self._ghost = None if at is None else (kind, self.mapFromGlobal(at))
        self.update()

    def drop_node(self, kind: Kind, at: QPointF) -> None:
        if QRectF(self.rect()).contains(point := self.mapFromGlobal(at)):
            self.add(kind, point)

    def start_joining(self) -> None:
        self.editor.close()
        self.joining = Joining(self, self.session.selection.nodes)
        self.setFocus()
        self.update()

    # Events

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self.editor.close()
        self._pointed, self._by_keyboard = event.position(), False
        if self.session.gesture:
            self.session.cancel_gesture()
        else:
            self.session.begin(pointer.gesture_for(self, event))

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        self._pointed = event.position() if self.rect().contains(event.position().toPoint()) else None
        if isinstance(self.session.gesture, Drag):
            self.session.gesture.move(event.position(), event.modifiers())
        elif not event.buttons():
            self._hover_on(hit_at(self.scene, event.position()))

    def mouseReleaseEvent(self, _event: QMouseEvent, /) -> None:
        if isinstance(self.session.gesture, Drag):
            self.session.finish_gesture()

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.session.cancel_gesture()
        if event.button() == Qt.MouseButton.LeftButton and not (self.joining or event.modifiers()):
            pointer.double_click(self, event.position())
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, _event: QEvent, /) -> None:
        if not QApplication.activePopupWidget():  # the canvas's own menu adds where it was opened
            self._pointed = None
        self._hover_on(None)

    def _hover_on(self, hit: Hit | None) -> None:
        if hit != self._hover:
            self._hover = hit
            self.setCursor(pointer.CURSORS.get(hit.part if hit else "", Qt.CursorShape.ArrowCursor))
            self._advise()
            if self.scene.hovered_edge != (hit.at if hit and hit.on_edge else None):
                self._redraw()

    def _advise(self) -> None:
        """Advice quotes numbers, so there is none while they move."""
        advice = "" if self.session.document.moving else pointer.advice(self, self._hover)
        if advice != self._advice:
            self._advice = advice
            self.session.hint(advice)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look(self.camera.panned(event.pixelDelta().x(), event.pixelDelta().y()))
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def event(self, event: QEvent, /) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent, /) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if not self.keys.press(event):
            event.ignore()

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        self._by_keyboard |= event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        super().focusInEvent(event)

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        stepped = self.hasFocus() and not self.session.gesture and self.keys.step(forward)
        return stepped or super().focusNextPrevChild(forward)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        began = time.perf_counter()
        scene, live, moving = self.scene, self.session.live, self.session.document.moving
        if shows_maps(scene):
            pixels = 2 * RADIUS * scene.zoom * self.devicePixelRatioF()
            self._maps.prepare(scene.network, live.plane, live.shading, scene.visible_nodes, pixels, moving)
        with QPainter(self) as painter:
            edges = partial(self.edge_layer.paint, scene, moving or self.session.gesture is not None)
            self._backdrop.paint(painter, scene, edges)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            paint_nodes(painter, scene, self._maps.draw)
            paint_weights(painter, scene)
            if self.edge_layer.note:
                overlays.paint_note(painter, scene, self.edge_layer.note, QPointF(0, scene.height))
            if self._ghost:
                overlays.paint_ghost(painter, scene, *self._ghost)
            elif not scene.network.nodes:
                overlays.paint_invitation(painter, scene)
            for top in (self.joining, self.session.gesture):
                if isinstance(top, Joining | Drag):
                    top.paint(painter)
            if self.hasFocus() and self._by_keyboard:
                painter.setPen(pen(theme.colors.accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))
        self._paint_seconds = time.perf_counter() - began
