"""One frame of the canvas: what is marked and written, and where. Painting and hit tests both read it."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from ...core.analysis.pictures.reader import PictureReader
from ...core.arrays import Bools, Floats, Ints, indices
from ...core.geometry.drawing import centres
from ...core.geometry.kernels import kernel_weight
from ...core.network.parts.uses import passes_on, shown_name, wires
from ...core.network.structure import Structure
from ...core.text import short
from ..widgets.painting import around, elided, text_width
from .labels import place_labels
from .placement import Placement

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
_NAMES_PER_FIGURE = 50
"""A name can be read on a slide when this many lines of it would fill the figure."""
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
class Scene(Placement):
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

    @cached_property
    def _is_wire(self) -> Bools:
        return wires(self.network)

    def _weighted(self, edges: Ints) -> Ints:
        """Leave out the wires of parts, whose weight of 1 is not worth printing."""
        return edges[~self._is_wire[edges]] if self.network.structure.has_parts else edges

    @cached_property
    def weighted_lines(self) -> Ints:
        return self._weighted(self.drawing.lines[0])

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

    @cached_property
    def mapped_nodes(self) -> Ints:
        """The nodes in view that show a map of what they compute."""
        loose = self.visible_nodes if self.shows_maps else indices([])
        return np.concatenate([loose, *(box.nodes for box in self.visible_boxes if box.kind == "regions")])

    @property
    def shows_maps(self) -> bool:
        return self.zoom >= MAP_ZOOM and (self.figure or len(self.visible_nodes) <= MAX_DETAILED)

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

    @cached_property
    def _names_activations(self) -> bool:
        structure = self.network.structure
        mixed = (len({structure.activations[n] for n in layer.tolist()}) > 1 for layer in structure.layers)
        return not self.has_heads or any(mixed)

    @cached_property
    def _side_name_size(self) -> int:
        """The size of names beside the inputs and outputs of a figure that will be shrunk a lot, or 0."""
        network, structure = self.network, self.network.structure
        if not self.figure or self.drawing.boxes or structure.has_parts or len(structure.features):
            return 0
        x, size = self.points[:, 0], float(np.ptp(self.points, axis=0).max()) / _NAMES_PER_FIGURE
        for nodes, end in ((network.inputs, x.min()), (network.outputs, x.max())):
            if (x[nodes] != end).any():
                return 0
            size = min(size, np.diff(np.sort(self.points[nodes, 1])).min(initial=np.inf) / 2)
        return round(size) if size > 1.5 * self.size(16) else 0

    def caption_size(self, index: int) -> int:
        return (self.network.nodes[index].kind in ("input", "output") and self._side_name_size) or self.size(
            16
        )

    def caption(self, index: int) -> tuple[str, QRectF]:
        node, size = self.network.nodes[index], self.caption_size(index)
        name = shown_name(node)
        text = " ".join(name.split()) if self.figure else elided(name, size, round(size * 11))
        computes = node.is_neuron and not (self.network.structure.has_parts and passes_on(node))
        if computes and self.shows_weights and (self._names_activations or node.combine != "sum"):
            text += f" · {_COMBINE_SIGNS[node.combine]}{node.activation}"
        body, gap = self.body(index), size * 0.75 + 6 * self.zoom
        x, y = body.center().x(), body.bottom() + gap if node.kind == "bias" else body.top() - gap
        width = text_width(text, size) + 6
        if size == self._side_name_size:
            x += (body.width() + size + width) / 2 * (1 if node.kind == "output" else -1)
            y = body.center().y()
        return text, around(x, y, width, size * 1.25)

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
