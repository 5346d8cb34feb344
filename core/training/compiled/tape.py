"""Writing a network's forward and backward passes as one list of operations."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from ...arrays import Bools, Ints
from ...compute.answers import class_groups
from ...compute.plan import Block, Level, plan_for
from ...network import Network
from ..losses import LOSSES, SOFTMAX_ENTROPY, Loss, form_of
from .cells import Cells, padded
from .operations import CODES, LANES, OPERANDS, loss_key


class Tape:
    """Each line of `lines` is an operation's code, its count of rows, its cell, and its first rows.

    Memory starts with a data row's columns, turned on their side: padding, the targets, then the inputs.
    The inputs are also the first of the values `y`. Sums `s`, derivatives `e` and sizes `z` follow.
    """

    def __init__(
        self, network: Network, cells: Cells, loss: str, given: Bools, perceptron: bool, measure: bool
    ) -> None:
        """`given` marks the outputs with targets. With `measure`, the loss is summed in its cell."""
        structure, plan = network.structure, plan_for(network.structure)
        self._network, self._cells, self._plan, self._measure = network, cells, plan, measure
        self._inputs, self._size = len(network.inputs), structure.size
        self._sources = self._inputs + len(structure.bias_nodes)
        self._targets, self._ends = plan.slots[network.targets], plan.slots[network.sources]
        self.columns = padded(self._inputs + len(given))
        self._y = self.columns - self._inputs
        self._s, self._e, self._z, self.share_row = (self._y + self._size * n for n in range(1, 5))
        self._one, self._top, self._total, self._rivals, self._factors = range(
            self.share_row + 1, self.share_row + 6
        )
        products = network.targets[structure.is_product[network.targets]]
        self.rows = self._factors + int(np.bincount(products).max(initial=0)) + LANES
        self._outputs = plan.slots[network.outputs]
        self._t = self._y - len(given) + np.arange(len(given))
        self._given, self._loss = given, loss
        self._soft = np.isin(network.outputs, structure.softmax)
        self._parts: list[Any] = []

        self._forward()
        self._emit("set", cells.zero, self._e + self._inputs, count=self._size - self._inputs)
        if perceptron:
            self._perceptron()
        else:
            self._backward()
        self.lines = np.concatenate(self._parts)

    def _emit(self, name: str, cell: Any, *rows: Any, count: int = 1) -> None:
        """One line, or one for each element where the cell or the rows are arrays."""
        fields = (CODES[name], count, cell, *rows)
        lines = np.zeros((np.broadcast(*fields).size, 3 + OPERANDS), np.int32)
        for place, field in enumerate(fields):
            lines[:, place] = field
        self._parts.append(lines)

    def _forward(self) -> None:
        cells, ties, first = self._cells, self._network.structure.has_ties, self._sources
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
        if self._network.structure.has_ties:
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
        if self._measure:
            self._emit("log share", 0, s, self._top, self._total)

    def _seed(self, loss: Loss, places: Any) -> None:
        """Add the loss's derivative for the outputs at `places`."""
        slots, t, shared = self._outputs[places], self._t[places], (self._rivals, self.share_row)
        self._emit(f"{loss_key(loss)} loss back", 0, self._e + slots, self._y + slots, t, *shared)
        if self._measure:
            self._emit(
                f"{loss_key(loss)} loss", self._cells.loss, self._y + slots, t, self._s + slots, *shared
            )

    def _perceptron(self) -> None:
        self._seed(LOSSES["half_squared"], self._given)
        slots = self._outputs[self._given]
        edges = np.flatnonzero(np.isin(self._targets, slots))
        errors = self._e + self._targets[edges]
        self._emit("perceptron", self._cells.weights[edges], errors, self._y + self._ends[edges])
        self._emit("perceptron", self._cells.biases + slots, self._e + slots, self._one)

    def _backward(self) -> None:
        """A neuron's `e` is first the derivative by its value, and from its activation on by its sum."""
        cells, by_sum = self._cells, LOSSES[self._loss].by_sum
        if self._loss == "multiclass_hinge":
            self._multiclass_hinge()
        elif not by_sum:
            self._seed(LOSSES[self._loss], self._given)
        reached = np.zeros(self._size, bool)
        reached[self._ends] = True
        reached[self._outputs] |= not by_sum
        for level in reversed(self._plan.levels):
            for name, start, count, slope in self._runs(level):
                e, s, y = (rows + start for rows in (self._e, self._s, self._y))
                if name == "linear" or not reached[start : start + count].any():
                    continue
                if name == "softmax":
                    group = np.arange(count)
                    self._emit("set", cells.zero, self._total)
                    self._emit("add product", cells.one, self._total, e + group, y + group)
                    self._emit("shares back", 0, e + group, y + group, self._total)
                else:
                    self._emit(f"{name} back", slope, e, s, y, count=count)
            if by_sum:
                self._cross_entropy(level.blocks[0].slots.start, level.blocks[-1].slots.stop)
            for block in level.blocks:
                self._combine_back(block)
        first = self._sources
        self._emit("fill back", cells.biases + first, self._e + first, count=self._size - first)

    def _multiclass_hinge(self) -> None:
        cells = self._cells
        for group in class_groups(self._network, self._loss):
            group = group[self._given[group]]
            t, slots = self._t[group], self._outputs[group]
            self._emit("set", cells.zero, self._total, count=2)
            self._emit("add product", cells.one, self._rivals, t, self._y + slots)
            self._seed(LOSSES[self._loss], group)
            self._emit("add", cells.one, self._total, self._e + slots)
            self._emit("add product", cells.minus_one, self._e + slots, t, self._total)

    def _cross_entropy(self, start: int, stop: int) -> None:
        here = (self._outputs >= start) & (self._outputs < stop)
        if (sigmoids := here & self._given & ~self._soft).any():
            self._seed(form_of(self._loss, "sigmoid"), sigmoids)
        if (group := here & self._soft).any():
            self._emit("set", self._cells.zero, self._rivals)
            self._emit("add", self._cells.one, self._rivals, self._t[group])
            self._seed(SOFTMAX_ENTROPY, group)

    def _combine_back(self, block: Block) -> None:
        cells, start, count = self._cells, block.slots.start, block.shape[0]
        if block.product:
            for slot, edges in self._products(block):
                before, ends = self._multiply(edges)[-2::-1], self._ends[edges[::-1]]
                self._emit("times", cells.one, self._total, self._one, self._e + slot)
                weights = cells.weights[edges[::-1]]
                self._emit("times back", weights, self._total, self._e + ends, before, self._y + ends)
            return
        if matrix := cells.matrices.get(start):
            cell, low, used = matrix
            e, stride = self._e + start, padded(used)
            self._emit("matrix gradient", cell, e, self._y + low, used, stride, count=count)
            # Inputs and bias nodes have no use for a derivative.
            if (skip := max(self._sources - low, 0)) < used:
                self._emit(
                    "matrix back", cell + skip, e, self._e + low + skip, used - skip, stride, count=count
                )
        if len(edges := cells.loose[start]):
            ends, errors = self._ends[edges], self._e + self._targets[edges]
            self._emit("add back", cells.weights[edges], self._e + ends, errors, self._y + ends)
