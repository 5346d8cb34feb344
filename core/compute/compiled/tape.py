"""Writing a network's forward pass as a list of operations."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np

from ...arrays import Ints
from ...network.structure import Structure
from ..plan import Block, Level, plan_for
from .operations import LANES, OPERANDS
from .places import Places, padded


class ForwardTape:
    """Each line is an operation's code, its count of rows, its cell, and its first rows.

    From row `first` on, memory holds the values `y`, with the inputs first, then sums `s` and sizes `z`.
    """

    def __init__(
        self, structure: Structure, cells: Places, codes: Mapping[str, int], ties: bool, first: int = 0
    ) -> None:
        self._cells, self._plan, self._codes, self._ties = cells, plan_for(structure), codes, ties
        self._inputs, self._size = len(structure.inputs), structure.size
        self._sources = self._inputs + len(structure.bias_nodes)
        self._targets, self._ends = self._plan.slots[structure.targets], self._plan.slots[structure.sources]
        self._y, self._s, self._z, self._one = (first + self._size * n for n in range(4))
        self._top, self._total, self._rivals, self._factors = range(self._one + 1, self._one + 5)
        products = structure.targets[structure.is_product[structure.targets]]
        self.rows = self._factors + int(np.bincount(products).max(initial=0)) + LANES
        self._parts: list[Any] = []
        self._forward()

    def _more_rows(self, count: int) -> int:
        """Returns the first of them."""
        self.rows += count
        return self.rows - count

    def _emit(self, name: str, cell: Any, *rows: Any, count: int = 1) -> None:
        """One line, or one for each element where the cell or the rows are arrays."""
        fields = (self._codes[name], count, cell, *rows)
        lines = np.zeros((np.broadcast(*fields).size, 3 + OPERANDS), np.int32)
        for place, field in enumerate(fields):
            lines[:, place] = field
        self._parts.append(lines)

    def _forward(self) -> None:
        cells, ties, first = self._cells, self._ties, self._sources
        self._emit("set", cells.one, self._one)
        if first > self._inputs:
            self._emit(
                "fill", cells.biases + self._inputs, self._y + self._inputs, count=first - self._inputs
            )
        for name, rows in (("fill", self._s), ("fill size", self._z))[: 1 + ties]:
            self._emit(name, cells.biases + first, rows + first, count=self._size - first)
        for level in self._plan.levels:
            for block in level.blocks:
                self._combine(block)
            start, stop = level.blocks[0].slots.start, level.blocks[-1].slots.stop
            if ties:
                self._emit("settle", 0, self._s + start, self._z + start, count=stop - start)
            for name, start, count, slope in self._runs(level):
                if name == "softmax":
                    self._softmax(np.arange(start, start + count))
                else:
                    self._emit(name, slope, self._y + start, self._s + start, count=count)

    def _runs(self, level: Level) -> Iterator[tuple[str, int, int, int]]:
        """Neighbours with one activation and one slope: its name, their first slot and count, its cell."""
        for slots, activation, slopes in level.runs:
            start = slots.start
            for slope, run in groupby(
                slopes[:, 0].tolist(), lambda a, of=activation: of.name == "softmax" or a
            ):
                count = len(list(run))
                yield activation.name, start, count, self._cells.slopes.get(slope, 0)
                start += count

    def _add(self, cell: Any, slot: Any, row: Any) -> None:
        if self._ties:
            self._emit("add sized", cell, self._s + slot, self._z + slot, row)
        else:
            self._emit("add", cell, self._s + slot, row)

    def _combine(self, block: Block) -> None:
        start, count = block.slots.start, block.shape[0]
        if block.product:
            for slot, edges in self._products(block):
                self._add(self._cells.one, slot, self._multiply(edges)[-1])
            return
        if matrix := self._cells.matrices.get(start):
            cell, low, used = matrix
            self._emit("matrix", cell, self._s + start, self._y + low, used, padded(used), count=count)
            if self._ties:
                self._emit(
                    "matrix size", cell, self._z + start, self._y + low, used, padded(used), count=count
                )
        if len(edges := self._cells.loose[start]):
            self._add(self._cells.weights[edges], self._targets[edges], self._y + self._ends[edges])

    def _products(self, block: Block) -> Iterator[tuple[int, Ints]]:
        for edges in np.split(block.edges, np.flatnonzero(np.diff(block.rows)) + 1):
            if len(edges):
                yield int(self._targets[edges[0]]), edges

    def _multiply(self, edges: Ints) -> Ints:
        """Returns the rows that hold the product of no terms, of the first, of the first two, and so on."""
        rows = np.append(self._one, self._factors + np.arange(len(edges)))
        self._emit("times", self._cells.weights[edges], rows[1:], rows[:-1], self._y + self._ends[edges])
        return rows

    def _softmax(self, slots: Ints) -> None:
        y, s = self._y + slots, self._s + slots
        self._emit("times", self._cells.one, self._top, self._one, s[0])
        self._emit("largest", 0, self._top, s[1:])
        self._emit("set", self._cells.zero, self._total)
        self._emit("share out", 0, y, self._total, s, self._top)
        self._emit("divide", 0, y, self._total)
