"""The part of the canvas that knows where things are: its camera, and the scene that the camera shows."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QResizeEvent

from ...core.arrays import Ints, indices
from ...core.geometry.kernels import kernel_weight
from ...core.network.layout import RADIUS, snapped
from ...core.network.map_layers import map_layers
from ...core.network.recurrence.steps import steps_of
from ...core.network.sharing import label_of
from ..document.session import Session
from ..document.view import View
from ..widgets.theme import theme
from .camera import Camera, fitting_camera
from .fading import FADING_HEIGHT
from .feature_maps import SUM_HEIGHT
from .part_picking import tab_stops
from .scene import Scene


def winners(session: Session) -> Ints:
    """Find the outputs that a box marks as the answer at the probe."""
    outputs, live = session.network.outputs, session.live
    if not session.folds.drawing.boxes:
        return indices([])
    return outputs[live.reading.on(live.values[None, outputs])[0] & live.reading.yes_or_no]


class Viewport(View):
    """Gestures, keys and the inline editor act on this, so they need not know the `Canvas` that owns them."""

    camera_moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.camera = Camera()
        self.snapping = session.preferences.get("snapping", bool, True)
        self.every_number = session.preferences.get("every number", bool, False)
        self.hovered_edge: int | None = None
        self.hovered_node: int | None = None
        self.hovers_bias = False
        self._scene: Scene | None = None
        self._fitted = True
        self._top = 0
        """The pixels that the layer heads take."""

    @property
    def scene(self) -> Scene:
        session = self.session
        if self._scene is None or self._scene.network is not session.network:
            structure = session.network.structure
            self._scene = Scene(
                session.network,
                session.folds.drawing,
                self.camera,
                self.width(),
                self.height(),
                session.live.values,
                session.selection.nodes,
                session.selection.edges,
                *self._lit(),
                self.hovered_edge,
                self.hovered_node,
                self.every_number,
                has_heads=self._top > 0,
                cacheable=session.document.moving and not session.document.streaming,
                dropped_nodes=np.flatnonzero(np.isin(structure.ids, session.dropped)),
                winners=winners(session),
                reader=session.live.picture_reader,
            )
        return self._scene

    def _lit(self) -> tuple[Ints, Ints]:
        """Find the nodes and edges that share the number under the pointer, or else that a panel lights."""
        network, (ids, keys) = self.session.network, self.session.spotlight
        structure, edge, node = network.structure, self.hovered_edge, self.hovered_node
        if edge is not None and edge < len(network.weights) and label_of(network, edge):
            return indices([]), network.shared.fellows(indices([edge]))
        if (
            self.hovers_bias
            and node is not None
            and node < structure.size
            and label_of(network, len(network.weights) + node)
        ):
            return structure.bias_shared.fellows(indices([node])), indices([])
        return (
            np.flatnonzero(np.isin(structure.ids, ids)) if ids else indices([]),
            np.flatnonzero(np.isin(structure.edge_keys, keys)) if keys else indices([]),
        )

    def redraw(self) -> None:
        self._scene = None
        self.update()

    def set_camera(self, camera: Camera) -> None:
        self.camera_moved.emit()
        self.camera, self._fitted = camera, False
        self.redraw()

    def fit(self) -> None:
        """Show the whole network, and keep doing so through resizes until the user moves the camera."""
        drawing, network = self.session.folds.drawing, self.session.network
        below = SUM_HEIGHT if map_layers(network) else FADING_HEIGHT * theme.scale if steps_of(network) else 0
        height = self.height() - below
        self.set_camera(fitting_camera(drawing, self.width(), height, theme.scale**2, self._top))
        self._fitted = True

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self.set_camera(self.camera.zoomed(factor, about or QRectF(self.rect()).center()))

    def pan(self, dx: float, dy: float) -> None:
        self.set_camera(self.camera.panned(dx, dy))

    def reveal(self, nodes: ArrayLike) -> None:
        """Pan by as little as brings `nodes` into view, or fit everything when they cannot all be shown."""
        points = self.scene.points[indices(nodes)]
        if not len(points):
            return
        room = (RADIUS + 36) * self.camera.zoom * self.scene.drawing.is_loose[indices(nodes)].any()
        short_of = room - points.min(axis=0) + (0, self._top)
        past = points.max(axis=0) + room - (self.width(), self.height())
        if (short_of + past > 0).any():
            self.fit()
        elif (short_of > 0).any() or (past > 0).any():
            self.pan(*(np.maximum(short_of, 0) - np.maximum(past, 0)).tolist())

    def select_next(self, forward: bool, nodes_only: bool = False) -> bool:
        """Select the next node, and after the nodes the next edge. Return False past the end."""
        network, selection = self.session.network, self.session.selection
        if network.structure.has_parts:
            return self._select_next_stop(forward, nodes_only)
        if len(selection.edges) == 1 and (found := kernel_weight(network, int(selection.edges[0]))):
            weights, place = found[0].kernel_edges.ravel(), found[1] + (1 if forward else -1)
            selection.set([], weights[place : place + 1] if place >= 0 else [])
            return bool(selection)
        count = len(network.nodes)
        total = count + (0 if nodes_only else len(network.weights))
        chosen = [*selection.nodes[:1], *(selection.edges[:1] + count)]
        place = int(chosen[0]) + (1 if forward else -1) if chosen else 0 if forward else total - 1
        if nodes_only:
            place %= total
        elif not 0 <= place < total:
            selection.set()
            return False
        selection.set(*(([place], []) if place < count else ([], [place - count])))
        self.reveal([place] if place < count else [network.targets[place - count]])
        return True

    def _select_next_stop(self, forward: bool, nodes_only: bool) -> bool:
        network, selection = self.session.network, self.session.selection
        stops = [stop for stop in tab_stops(self.scene.drawing) if stop[0] or not nodes_only]
        present = selection.nodes.tolist(), selection.edges.tolist()
        place = stops.index(present) + (1 if forward else -1) if present in stops else 0 if forward else -1
        if not nodes_only and present in stops and not 0 <= place < len(stops):
            selection.set()
            return False
        nodes, edges = stops[place % len(stops)]
        selection.set(nodes, edges)
        self.reveal(nodes or network.targets[edges])
        return True

    def spot(self, point: QPointF) -> tuple[float, float]:
        """Find the place in the drawing for a node that is dropped at `point`."""
        x, y = self.camera.to_drawing(point).tolist()
        return snapped((x, y)) if self.snapping else (x, y)

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self.fit() if self._fitted else self.redraw()
