"""Where everything is on the screen for one frame. Painting and hit tests both read it."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from ...core.analysis.pictures.reader import PictureReader
from ...core.arrays import Bools, Floats, Ints, indices
from ...core.geometry.drawing import Drawing, NodeBox, centres
from ...core.geometry.kernels import kernel_weight
from ...core.network import Kind, Network
from ...core.network.layout import RADIUS
from ...core.network.parts.uses import passes_on, port_of, wires
from ...core.network.structure import Structure
from ...core.text import short
from ..widgets.painting import around, elided, text_width
from ..widgets.theme import theme
from .camera import Camera
from .labels import place_labels

RADII = {"input": 38.0, "hidden": RADIUS, "output": RADIUS + 6, "bias": 34.0}
"""From a node's centre to its rim, along an axis."""
PORT = 6.0
MAX_DETAILED = 160
"""The most nodes in view that get maps and text."""
_COMBINE_SIGNS = {"sum": "", "product": "Π ", "max": "max "}
_USUAL_NUMBER = "−0.888"

# As the zoom falls, weights give way first, then text, then the maps.
WEIGHT_ZOOM, TEXT_ZOOM, MAP_ZOOM = 0.5, 0.28, 0.14
_FEW_EDGES, _FEW_EDGES_ZOOM = 20, 0.38
"""A small network keeps its weights for longer, so that it has them on a small screen."""
_CLOSE_ZOOM = 0.9
_MAX_LABELS, _MAX_CLOSE_LABELS = 60, 130
"""The most edges whose weights are all printed. With more, only the selection's are."""
_MAX_EDGES_WITH_NUMBERS = 10
"""Under the layer heads, a network with more shows its maps alone, until it is seen from close up."""
_MAX_EDGES_TO_FOLLOW = 48
"""With more, pointing at a node hides the other nodes' edges."""


@lru_cache(maxsize=2)
def _edges_of(structure: Structure, node: int) -> Ints:
    return np.flatnonzero((structure.sources == node) | (structure.targets == node))


@dataclass(frozen=True, eq=False)
class Scene:
    network: Network
    drawing: Drawing
    camera: Camera
    width: float
    height: float
    values: Floats
    """Per node, at the probe."""
    selected_nodes: Ints = field(default_factory=lambda: indices([]))
    selected_edges: Ints = field(default_factory=lambda: indices([]))
    lit_nodes: Ints = field(default_factory=lambda: indices([]))
    lit_edges: Ints = field(default_factory=lambda: indices([]))
    hovered_edge: int | None = None
    hovered_node: int | None = None
    every_number: bool = True
    has_heads: bool = False
    """Whether the layer heads name the activations."""
    figure: bool = False
    """For export: names in full, and no editing handles."""
    cacheable: bool = False
    """Whether most weights will be the same in the next frame."""
    dropped_nodes: Ints = field(default_factory=lambda: indices([]))
    winners: Ints = field(default_factory=lambda: indices([]))
    """The outputs that are the answer at the probe."""
    reader: PictureReader | None = None
    """Says how dark each pixel is, when the network reads a picture."""

    @property
    def zoom(self) -> float:
        return self.camera.zoom

    @property
    def view(self) -> tuple[Camera, float, float]:
        return self.camera, self.width, self.height

    @cached_property
    def _is_wire(self) -> Bools:
        return wires(self.network)

    def _weighted(self, edges: Ints) -> Ints:
        """Leave out the wires of parts, whose weight of 1 is not worth printing."""
        return edges[~self._is_wire[edges]] if self.network.structure.has_parts else edges

    @cached_property
    def weighted_lines(self) -> Ints:
        return self._weighted(self.drawing.lines[0])

    def kind(self, index: int) -> Kind:
        """Choose the shape of a node. Inside a part, the ports look like inputs and outputs."""
        node = self.network.nodes[index]
        return "input" if port_of(node) == "in" else "output" if port_of(node) else node.kind

    @property
    def shows_weights(self) -> bool:
        few = len(self.weighted_lines) <= _FEW_EDGES or self.is_overview
        return self.zoom >= (_FEW_EDGES_ZOOM if few else WEIGHT_ZOOM)

    @cached_property
    def is_overview(self) -> bool:
        """Whether numbers are printed only for what is selected, lit or pointed at."""
        large = self.has_heads and len(self.network.weights) > _MAX_EDGES_WITH_NUMBERS
        return large and self.zoom < _CLOSE_ZOOM and not self.every_number

    @cached_property
    def _nodes_in_focus(self) -> set[int | None]:
        return {self.hovered_node, *self.selected_nodes.tolist(), *self.lit_nodes.tolist()}

    def shows_numbers(self, node: int) -> bool:
        return not self.is_overview or node in self._nodes_in_focus

    def size(self, full: float, smallest: int = 10) -> int:
        """Return the height in pixels of text that is `full` high at full zoom."""
        return round(max(full * self.zoom, smallest) * theme.scale**0.5)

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

    # Nodes outside the boxes, and edges outside the bands

    @cached_property
    def visible_nodes(self) -> Ints:
        x, y = self.points.T
        room = 160 * self.zoom + 4
        near = (x > -room) & (x < self.width + room) & (y > -room) & (y < self.height + room)
        return np.flatnonzero(near & self.drawing.is_loose)

    @cached_property
    def mapped_nodes(self) -> Ints:
        """The nodes in view that show a map of what they compute."""
        loose = self.visible_nodes if self.shows_maps else indices([])
        return np.concatenate([loose, *(box.nodes for box in self.visible_boxes if box.kind == "regions")])

    @property
    def shows_maps(self) -> bool:
        return self.zoom >= MAP_ZOOM and (self.figure or len(self.visible_nodes) <= MAX_DETAILED)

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

    @cached_property
    def focus_edges(self) -> Ints:
        """The edges in view that are selected or lit, or touch a node that is."""
        if not len(self.visible_edges):
            return self.visible_edges
        marked = np.zeros(len(self.points), bool)
        marked[self.selected_nodes] = marked[self.lit_nodes] = True
        focus = marked[self.network.sources] | marked[self.network.targets]
        focus[self.selected_edges] = focus[self.lit_edges] = True
        return np.flatnonzero(focus & self.edge_in_view)

    @cached_property
    def pointed_edges(self) -> Ints | None:
        """The edges of the node that is pointed at, if they are drawn alone."""
        node = None if self.network.structure.has_parts else self.hovered_node
        if node is None or (
            self.drawing.is_loose[node] and len(self.network.weights) <= _MAX_EDGES_TO_FOLLOW
        ):
            return None
        return _edges_of(self.network.structure, node)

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

    @cached_property
    def _bodies(self) -> Floats:
        return np.column_stack([self.points, self.radii])

    def body(self, node: int) -> QRectF:
        x, y, half = self._bodies[node].tolist()
        return QRectF(x - half, y - half, 2 * half, 2 * half)

    def port(self, node: int) -> tuple[float, float]:
        x, y = self.points[node].tolist()
        return x + float(self.radii[node]), y

    @cached_property
    def _names_activations(self) -> bool:
        structure = self.network.structure
        mixed = (len({structure.activations[n] for n in layer.tolist()}) > 1 for layer in structure.layers)
        return not self.has_heads or any(mixed)

    def caption(self, index: int) -> tuple[str, QRectF]:
        node, size = self.network.nodes[index], self.size(16)
        name = node.member.name if node.member and node.kind != "output" else node.name
        text = " ".join(name.split()) if self.figure else elided(name, size, round(size * 11))
        computes = node.is_neuron and not (self.network.structure.has_parts and passes_on(node))
        if computes and self.shows_weights and (self._names_activations or node.combine != "sum"):
            text += f" · {_COMBINE_SIGNS[node.combine]}{node.activation}"
        body, gap = self.body(index), size * 0.75 + 6 * self.zoom
        y = body.bottom() + gap if node.kind == "bias" else body.top() - gap
        return text, around(body.center().x(), y, text_width(text, size) + 6, size * 1.25)

    def pill(self, x: float, y: float, text: str, locked: bool, full: float) -> QRectF:
        size = self.size(full)
        return around(x, y, max(text_width(text, size, True) + size * (1.1 + locked), size * 3), size * 1.75)

    def bias_tag(self, index: int) -> tuple[str, QRectF] | None:
        node = self.network.nodes[index]
        if node.bias is None or not (self.shows_weights and self.shows_numbers(index)):
            return None
        text, body = f"{'+' * (node.bias >= 0)}{short(node.bias)}", self.body(index)
        return text, self.pill(body.center().x(), body.bottom() - 2, text, node.bias_locked, 13)

    @cached_property
    def obstacles(self) -> Floats:
        """What a weight must not cover, as centres and sizes: the nodes, and their names and biases."""
        nodes, tag = self.visible_nodes, self.pill(0, 0, _USUAL_NUMBER, False, 13)
        found = np.column_stack([self.points[nodes], *[2 * self.radii[nodes] + 4] * 2]).tolist()
        for index in nodes.tolist() if self.zoom >= TEXT_ZOOM and len(nodes) <= MAX_DETAILED else []:
            name, body, node = self.caption(index)[1], self.body(index), self.network.nodes[index]
            found.append([*name.center().toTuple(), name.width(), name.height()])
            if (node.bias is not None or node.scaling) and self.shows_numbers(index):
                scaled = node.scaling is not None
                width, below = tag.width() * (1 + scaled), tag.height() * scaled
                found.append([body.center().x(), body.bottom() - 2 + below / 2, width, tag.height() + below])
        for box in self.visible_boxes if self.drawing.automatic else ():
            rect = self.on_screen(box.rect)
            found.append([*centres(rect), *rect[2:]])
        return np.reshape(found, (-1, 4)) - (self.camera.x, self.camera.y, 0, 0)

    def _labels(self, edges: Ints, always: bool = False) -> dict[int, tuple[str, QRectF]]:
        """Place the weights of `edges`. Leave out those that have no room, unless `always`."""
        if not len(edges):
            return {}
        texts = [short(weight) for weight in self.network.weights[edges].tolist()]
        locks = self.network.locked[edges].tolist()
        rects = [self.pill(0, 0, text, locked, 15) for text, locked in zip(texts, locks, strict=True)]
        # Most labels are given the same room, so that they stay put while their weights change.
        usual = 0 if self.zoom < WEIGHT_ZOOM else self.pill(0, 0, _USUAL_NUMBER, False, 15).width()
        sizes = np.array([(max(rect.width(), usual) + 1, rect.height() + 1) for rect in rects])
        lines = self.centre_lines(edges)
        shares = place_labels(lines - (self.camera.x, self.camera.y) * 2, sizes, self.obstacles)
        labels = {}
        for edge, text, rect, share, (x0, y0, x1, y1) in zip(
            edges.tolist(), texts, rects, shares, lines.tolist(), strict=True
        ):
            if share := share or 0.5 * always:
                x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
                if -50 < x < self.width + 50 and -20 < y < self.height + 20:
                    labels[edge] = text, rect.translated(x, y)
        return labels

    def _has_room(self, edge: int, labels: int) -> bool:
        """Tell whether `edge` gets a label. A band has room for one, and a kernel prints its own weights."""
        if self.network.structure.has_parts:  # a closed part hides its edges
            return bool(self.drawing.is_line[edge])
        in_band = self.drawing.automatic and not self.drawing.is_line[edge]
        return not in_band or (labels == 1 and not kernel_weight(self.network, edge))

    @cached_property
    def weight_labels(self) -> dict[int, tuple[str, QRectF]]:
        """Edge → its weight's text and place: all that fit, and any that is selected, lit or pointed at."""
        most = _MAX_CLOSE_LABELS if self.zoom >= _CLOSE_ZOOM and not self.figure else _MAX_LABELS
        choices = [] if self.is_overview else [self.drawing.lines[0], self.visible_edges]
        if self.pointed_edges is not None:
            choices = [self.pointed_edges[self.edge_in_view[self.pointed_edges]]]
        choices = map(self._weighted, [*choices, self.focus_edges])
        few = (edges for edges in choices if len(edges) <= most and self.shows_weights)
        labels = self._labels(next(few, indices([])))
        selected = self.selected_edges.tolist() if len(self.selected_edges) <= 8 else []
        wanted = {*self.lit_edges[:8].tolist(), *selected, self.hovered_edge} - {*labels}
        wanted = {edge for edge in wanted if edge is not None and self._has_room(edge, len(wanted - {None}))}
        on_top = self._labels(np.sort(indices(list(wanted))), always=True)
        for _, rect in on_top.values():
            labels = {edge: label for edge, label in labels.items() if not rect.intersects(label[1])}
        return labels | on_top
