"""How a network is drawn: where each node stands, which nodes share a box, and which edges share a band."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, indices
from ..network.layout import RADIUS
from ..network.members import UsePath
from ..network.structure import Structure

_DETOUR = 22.0


def centres(rects: Floats) -> Floats:
    return rects[..., :2] + rects[..., 2:] / 2


@dataclass(frozen=True, eq=False)
class NodeBox:
    """Nodes that are drawn as one thing. A rectangle is its left, top, width and height."""

    kind: str
    """Chooses how it is painted."""
    key: int | UsePath
    """What a double-click on it opens: a layer's number, or a part's use."""
    rect: Floats
    nodes: Ints
    cells: Floats
    """The rectangle of each of `nodes`. One of no size is not shown."""
    title: str = ""
    ports: Ints = field(default_factory=lambda: indices([]))
    """Those of `nodes` whose edges to another box's ports stay lines, and join no band."""
    panels: Floats = field(default_factory=lambda: np.empty((0, 4)))
    """Rectangles that hold several cells, such as a picture or a named row."""
    members: tuple[Ints, ...] = ()
    """The nodes of each panel, in the shape that they have there."""
    labels: tuple[str, ...] = ()
    """The name of each panel, if they have names."""
    kernels: Floats = field(default_factory=lambda: np.empty((0, 4)))
    """The rectangle of each of a convolution's kernels."""
    kernel_edges: Ints = field(default_factory=lambda: indices([]))
    """An edge for each weight in those rectangles, or −1 in a gap, of shape (kernels, rows, columns)."""
    band_label: str = ""
    """What the band into it says, in place of its size."""

    def placed(self, x: float, y: float, scale: float = 1.0) -> "NodeBox":
        """Scale the box about the origin, and then move it by (x, y)."""
        names = "rect", "cells", "panels", "kernels"
        return replace(self, **{name: getattr(self, name) * scale + (x, y, 0, 0) for name in names})


class EdgeBand(NamedTuple):
    """All the edges from one box to another."""

    start: Floats
    end: Floats
    """The rectangles that it joins."""
    label: str
    skips: bool
    """Whether it must go round a box that stands between its ends."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """Where a network's nodes and boxes stand. It has no weights, so one drawing serves a whole run."""

    structure: Structure
    places: Floats
    """Shape (nodes, 2). A node in a box stands in its cell instead."""
    boxes: tuple[NodeBox, ...] = ()
    """No node is in two of them. A box without nodes is only a frame."""
    automatic: bool = False
    """Whether the places ignore the nodes' own positions, so that moving a node would show nothing."""
    unit: float = 1.0
    """The length in the drawing that is about one pixel when all of it is in view."""

    @cached_property
    def positions(self) -> Floats:
        positions = self.places.copy() if self.boxes else self.places
        for box in self.boxes:
            positions[box.nodes] = centres(box.cells)
        return positions

    @cached_property
    def box_of(self) -> Ints:
        """Per node: the place of its box among `boxes`, or −1."""
        box_of = np.full(self.structure.size, -1)
        for number, box in enumerate(self.boxes):
            box_of[box.nodes] = number
        return box_of

    @cached_property
    def cells(self) -> Floats:
        """Per node: its cell, or else the square around it."""
        cells = np.hstack([self.places - RADIUS, np.full_like(self.places, 2 * RADIUS)])
        for box in self.boxes:
            cells[box.nodes] = box.cells
        return cells

    @cached_property
    def is_loose(self) -> Bools:
        """Per node: it is in no box."""
        return self.box_of < 0

    @cached_property
    def _is_port(self) -> Bools:
        found = np.zeros(self.structure.size, bool)
        for box in self.boxes:
            found[box.ports] = True
        return found

    @cached_property
    def is_line(self) -> Bools:
        """Per edge: it is drawn by itself, because it has an end outside the boxes, or joins two ports."""
        sources, targets = self.structure.sources, self.structure.targets
        found = self.is_loose[sources] | self.is_loose[targets]
        if self._is_port.any():
            found |= (
                self._is_port[sources]
                & self._is_port[targets]
                & (self.box_of[sources] != self.box_of[targets])
            )
        return found

    @cached_property
    def lines(self) -> tuple[Ints, Ints, Ints]:
        """The edges that are drawn one by one, with their sources and their targets."""
        sources, targets = self.structure.sources, self.structure.targets
        if not self.boxes:
            return np.arange(len(sources)), sources, targets
        return np.flatnonzero(self.is_line), sources[self.is_line], targets[self.is_line]

    @cached_property
    def extent(self) -> Floats:
        """The rectangle around all the boxes, with room below for the bands that skip some."""
        detour = _DETOUR * self.unit * any(band.skips for band in self.bands)
        return bounds(np.array([box.rect for box in self.boxes])) + np.array([0, 0, 0, detour])

    @cached_property
    def bands(self) -> list[EdgeBand]:
        if not self.boxes:
            return []
        count, banded = len(self.boxes), ~self.is_line
        pairs = (
            self.box_of[self.structure.sources[banded]] * count + self.box_of[self.structure.targets[banded]]
        )
        totals = np.bincount(pairs)
        middles, bands = np.array([centres(box.rect)[0] for box in self.boxes if len(box.nodes)]), []
        for pair in np.flatnonzero(totals).tolist():
            first, second = (self.boxes[number] for number in divmod(pair, count))
            if first is not second:
                sizes, total = (len(first.nodes), len(second.nodes)), int(totals[pair])
                label = "{} × {}".format(*sizes) if total == sizes[0] * sizes[1] else f"{total:,} edges"
                skips = bool(((middles > first.rect[0] + first.rect[2]) & (middles < second.rect[0])).any())
                bands.append(EdgeBand(first.rect, second.rect, second.band_label or label, skips))
        return bands


def bounds(rects: Floats) -> Floats:
    """Find the smallest rectangle that holds all of `rects`."""
    low, high = rects[:, :2].min(axis=0), (rects[:, :2] + rects[:, 2:]).max(axis=0)
    return np.concatenate([low, high - low])
