"""Where the nodes, boxes and edges of a drawing are on the screen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...core.arrays import Bools, Floats, Ints
from ...core.geometry.drawing import Drawing, NodeBox
from ...core.network import Kind, Network
from ...core.network.layout import RADIUS
from ...core.network.parts.uses import port_of
from ..widgets.theme import theme
from .camera import Camera

RADII = {"input": 38.0, "hidden": RADIUS, "output": RADIUS + 6, "bias": 34.0}
"""From a node's centre to its rim, along an axis."""


@dataclass(frozen=True, eq=False)
class Placement:
    network: Network
    drawing: Drawing
    camera: Camera
    width: float
    height: float

    @property
    def zoom(self) -> float:
        return self.camera.zoom

    @property
    def view(self) -> tuple[Camera, float, float]:
        return self.camera, self.width, self.height

    def size(self, full: float, smallest: int = 10) -> int:
        """Return the height in pixels of text that is `full` high at full zoom."""
        return round(max(full * self.zoom, smallest) * theme.scale**0.5)

    # Nodes

    def kind(self, index: int) -> Kind:
        """Choose the shape of a node. Inside a part, the ports look like inputs and outputs."""
        node = self.network.nodes[index]
        return "input" if port_of(node) == "in" else "output" if port_of(node) else node.kind

    @cached_property
    def points(self) -> Floats:
        return self.camera.to_screen(self.drawing.positions)

    @cached_property
    def radii(self) -> Floats:
        structure = self.network.structure
        radii = np.full(structure.size, RADII["hidden"])
        radii[structure.input_layer], radii[structure.outputs] = RADII["input"], RADII["output"]
        radii[structure.bias_nodes] = RADII["bias"]
        if self.drawing.boxes:
            for index in np.flatnonzero(self.drawing.is_loose).tolist() if structure.has_parts else ():
                radii[index] = RADII.get(self.kind(index), radii[index])
            radii = np.where(self.drawing.is_loose, radii, self.drawing.cells[:, 2:].min(axis=1) / 2)
        return np.maximum(radii * self.zoom, 2.5)

    @cached_property
    def visible_nodes(self) -> Ints:
        x, y = self.points.T
        room = 160 * self.zoom + 4
        near = (x > -room) & (x < self.width + room) & (y > -room) & (y < self.height + room)
        return np.flatnonzero(near & self.drawing.is_loose)

    @cached_property
    def _bodies(self) -> Floats:
        return np.column_stack([self.points, self.radii])

    def body(self, node: int) -> QRectF:
        x, y, half = self._bodies[node].tolist()
        return QRectF(x - half, y - half, 2 * half, 2 * half)

    def port(self, node: int) -> tuple[float, float]:
        x, y = self.points[node].tolist()
        return x + float(self.radii[node]), y

    # Boxes. Their rectangles are arrays of a left, a top, a width and a height.

    def on_screen(self, rects: Floats) -> Floats:
        return rects * self.zoom + (self.camera.x, self.camera.y, 0, 0)

    def rect(self, rect: Floats) -> QRectF:
        return QRectF(*self.on_screen(rect).tolist())

    def in_view(self, rects: Floats) -> Bools:
        """Tell which of these rectangles on the screen can be seen."""
        left, top, width, height = rects.T
        return (left < self.width) & (top < self.height) & (left + width > 0) & (top + height > 0)

    @cached_property
    def cells(self) -> Floats:
        """Per node, its cell on the screen."""
        return self.on_screen(self.drawing.cells)

    @cached_property
    def visible_boxes(self) -> list[NodeBox]:
        return [box for box in self.drawing.boxes if self.in_view(self.on_screen(box.rect))]

    @property
    def box_zoom(self) -> float:
        """How much larger than on a laptop's canvas the boxes are."""
        return self.zoom * self.drawing.unit

    @cached_property
    def box_text(self) -> int:
        """The height in pixels of the text in boxes, where there is room for it."""
        return round(min(max(13 * self.box_zoom, 11), 20) * theme.scale**0.5)

    # Edges

    @cached_property
    def edge_in_view(self) -> Bools:
        """Per edge: it is in no band, and its ends are not both beyond one side of the view."""
        x, y = self.points.T
        beyond = np.packbits([x < 0, x > self.width, y < 0, y > self.height], axis=0)[0]
        edges, sources, targets = self.drawing.lines
        in_view = beyond[sources] & beyond[targets] == 0
        if len(edges) == len(self.network.weights):
            return in_view
        found = np.zeros(len(self.network.weights), bool)
        found[edges] = in_view
        return found

    @cached_property
    def visible_edges(self) -> Ints:
        return np.flatnonzero(self.edge_in_view)

    def centre_lines(self, edges: Ints) -> Floats:
        """Return the lines from centre to centre, of shape (edges, 4)."""
        sources, targets = self.network.sources[edges], self.network.targets[edges]
        lines = np.hstack([self.points[sources], self.points[targets]])
        if self.drawing.automatic:  # a line stops at the side of a cell, so that its value can be read
            reach = self.cells[:, 2] / 2 * ~self.drawing.is_loose
            lines[:, 0] += reach[sources]
            lines[:, 2] -= reach[targets]
        return lines

    def rim_lines(self, edges: Ints) -> tuple[Floats, Floats, Floats]:
        """Find where edges leave and meet the rims, and their directions. Each has shape (edges, 2)."""
        structure = self.network.structure
        sources, targets = self.network.sources[edges], self.network.targets[edges]
        starts, ends = self.points[sources], self.points[targets]
        directions = (ends - starts) / np.maximum(np.hypot(*(ends - starts).T), 1e-9)[:, None]
        square, diamond = abs(directions).max(axis=1), abs(directions).sum(axis=1)
        shape = np.where(
            structure.is_neuron[sources], 1, np.where(structure.is_bias[sources], diamond, square)
        )
        leave = self.radii[sources] / np.maximum(shape, 0.5) - 2 * self.zoom
        meet = self.radii[targets] + 5 * self.zoom
        return starts + directions * leave[:, None], ends - directions * meet[:, None], directions


def rects_holding(rects: Floats, point: QPointF) -> Ints:
    """Find which of these rectangles on the screen hold `point`."""
    offsets = point.toTuple() - rects[:, :2]
    return np.flatnonzero(((offsets >= 0) & (offsets < rects[:, 2:])).all(axis=1))
