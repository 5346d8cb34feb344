"""Writing a network's forward pass on a tape, and laying out the memory that it works on."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...formulas.activations import Activation
from ...network import Network
from ...network.structure import Structure
from ..plan import Block, Kernels, Level, plan_for
from . import operations as op
from .compiler import Compiler
from .halves import offer_half, take_until
from .layout import ParameterLayout, WeightMatrix
from .memory import FIRST_CELL, Register, aligned_zeros, padded, piece_starts
from .routines import Listed, TapeOperation, matrix_product, read_rows
from .tape import Tape

Strided = tuple[Any, ...]
"""A matrix in the memory: its place, the step to its next row, and maybe the step to its next column."""
_WORK_TO_HALVE = 1_000_000
"""From this many edges times data rows in a tile, a block is worth the time that two threads take to meet."""


def max_width(compiler: Compiler) -> int:
    """Give the most data rows in a tile: few enough for the processor's cache, in whole matrix pieces."""
    return (16 if compiler.max_vectors == 4 else 12) * (1 if compiler.runs > 1 else 4)


class ForwardProgram:
    """Holds no weights, so one serves every network of a wiring, in any number of threads.

    Attributes such as `_values` give, per slot, the place of a row of `width` numbers in the memory.
    """

    def __init__(
        self,
        compiler: Compiler,
        structure: Structure,
        width: int,
        ties: bool,
        planes: int = 1,
        memories: int = 1,
    ) -> None:
        """Make room for `planes` numbers per cell. Training needs more than one.

        With two `memories`, one after the other, each takes `width` of a tile's rows.
        """
        self.memories = memories
        targets = len(structure.outputs) if planes > 1 else 0
        self.compiler, self.width, self._plan, self._ties = compiler, width, plan_for(structure), ties
        min_to_halve = _WORK_TO_HALVE / width if planes > 1 and memories == 1 and not ties else math.inf
        self.layout = ParameterLayout(structure, compiler.lanes, min_to_halve)
        self._size = FIRST_CELL + planes * self.layout.count
        self._constants: dict[float, int] = {}
        self._inputs = len(structure.input_layer)
        self._first_neuron = self._inputs + len(structure.bias_nodes)
        self._edge_sources, self._edge_targets = (
            self._plan.slots[ends] for ends in (structure.sources, structure.targets)
        )
        self._targets, self._values = np.split(self._rows(targets + structure.size), [targets])
        self._sums, self._sizes = self._rows(structure.size), self._rows(structure.size * ties)
        self._ones, self._largest, self._total = self._rows(3).tolist()
        factors = np.bincount(structure.targets[structure.is_product[structure.targets]]).max(initial=0)
        self._products = np.append(self._ones, self._rows(int(factors)))
        """The product of none of a neuron's terms, of the first, of the first two, and so on."""
        self._maxima: dict[Block, Ints] = {}
        """For each neuron that takes its largest term, the row of that term."""
        self._tape, self.mailbox = Tape(), self._reserve(1)
        self._half_tapes: list[Ints] = []
        self._lists: list[Ints] = []

    def new_memory(self, network: Network, tile_tape: Ints, update_tape: Ints) -> Floats:
        """Make a memory that holds the network's numbers, and points to the tapes."""
        memory = aligned_zeros(self._size * self.memories)
        memory[self.layout.entries] = network.entry_values()
        memory[list(self._constants.values())] = list(self._constants)
        memory[self._ones : self._ones + self.width] = 1
        registers = memory.view(np.int64)
        registers[[Register.TILE_TAPE, Register.UPDATE_TAPE]] = tile_tape.ctypes.data, update_tape.ctypes.data
        registers[[Register.WIDTH, Register.TILE_ROWS]] = self.width, self.width * self.memories
        return memory

    def _reserve(self, count: int) -> int:
        """Set `count` numbers of the memory aside, and return the place of the first."""
        place, self._size = self._size, self._size + padded(count, 8)
        return place

    def _rows(self, count: int) -> Ints:
        return self._reserve(count * self.width) + self.width * np.arange(count)

    def _constant(self, number: float) -> int:
        """Give the place of a number that never changes."""
        if number not in self._constants:
            self._constants[number] = self._reserve(1)
        return self._constants[number]

    def _sweep(self, operation: TapeOperation, *places: Any, rows: int = 1) -> None:
        """Apply a formula to `rows` neighbouring rows from each place on."""
        if rows:
            self._tape.add(operation, rows * self.width, *places)

    def _multiply(
        self, shape: Strided, a: Strided, b: Strided, c: Strided, sizes: bool = False, listed: Listed = None
    ) -> None:
        """Add A × B to C. `shape` is A's height, A's width and B's width, which is in whole vectors.

        Where B and C are given by columns of numbers, this is done for each of those.
        """
        lanes, (height, depth, columns) = self.compiler.lanes, shape
        # A piece of one vector has too few sums to keep the processor busy, so 3 + 1 are cut as 2 + 2.
        vectors = 2 if (columns // lanes, self.compiler.max_vectors) == (4, 3) else self.compiler.max_vectors
        for length, starts in piece_starts(columns, lanes * vectors):
            product = matrix_product(length // lanes, sizes, listed)
            self._tape.add(product, height, depth, *a, b[0] + starts, b[1], c[0] + starts, c[1])

    def _listed(self, places: Ints) -> Ints:
        """Keep a table of places for as long as the tapes, and give the address of each row, as a column."""
        self._lists.append(table := np.ascontiguousarray(places, np.int64))
        return table.ctypes.data + table.strides[0] * np.arange(len(table))[:, None]

    def _patches(self, kernels: Kernels, rows: Ints) -> Ints:
        """List each patch's places among `rows`. The padding gets a spare row, which starts as 0."""
        return self._listed(np.append(rows, self._rows(1))[kernels.patches])

    def _in_parts(self, count: int, write: Callable[[int], None]) -> None:
        """Have `write` put each of up to two parts on a tape. A second thread may play part 1."""
        if count == 2:
            own, self._tape = self._tape, Tape()
            write(1)
            self._half_tapes.append(self._tape.compiled(self.compiler))
            own.add(offer_half, self.mailbox, self._half_tapes[-1].ctypes.data)
            self._tape = own
        if count:
            write(0)
        if count == 2:
            self._tape.add(take_until, self.mailbox, 0)

    def _forward(self) -> None:
        biases, first = self.layout.biases, self._first_neuron
        if len(columns := np.append(self._targets, self._values[: self._inputs])):
            self._tape.add(read_rows, len(columns), columns[0])
        self._sweep(op.fill, biases[self._inputs : first], self._values[self._inputs : first])
        self._sweep(op.fill, biases[first:], self._sums[first:])
        if self._ties:
            self._sweep(op.fill_size, biases[first:], self._sizes[first:])
        for level in self._plan.levels:
            self._level(level)

    def _level(self, level: Level) -> None:
        for block in level.blocks:
            self._combine(block)
        if self._ties:
            start, stop = level.slots.start, level.slots.stop
            self._sweep(op.settle_ties, self._sums[start], self._sizes[start], rows=stop - start)
        for activation, start, count, slope in self._runs(level):
            if activation.name == "softmax":
                self._softmax(slice(start, start + count))
            else:
                rows = self._values[start], self._sums[start]
                self._sweep(op.activate(activation), slope, *rows, rows=count)

    def _runs(self, level: Level) -> Iterator[tuple[Activation, int, int, int]]:
        """Group neighbours that act alike. Yields their activation, first slot, count, and slope's place."""
        for slots, activation, slopes in level.runs:
            start = slots.start
            for slope, run in groupby((slopes[:, 0] * activation.has_slope).tolist()):
                yield activation, start, (count := len(list(run))), self._constant(slope)
                start += count

    def _combine(self, block: Block) -> None:
        """Add the terms of the block's neurons to their sums, which start as their biases."""
        if kernels := block.kernels:
            (filters, terms), patches = kernels.weights.shape, self._patches(kernels, self._values)
            weights = self.layout.weights[kernels.weights[0, 0]], terms, 1
            for sizes, rows in enumerate([self._sums, self._sizes][: 1 + self._ties]):
                into = rows[block.slots][::filters, None], self.width
                self._multiply((filters, terms, self.width), weights, (0, patches), into, bool(sizes), "B")
            return
        if block.combine == "max":
            fed = block.slots.start + block.rows[block.starts]
            largest = self._maxima[block] = self._rows(block.shape[0])
            self._sweep(op.fill, self._constant(-np.inf), largest[0], rows=len(largest))
            for terms in self._in_fours(block):
                cells, sources = self.layout.weights[block.edges[terms]], self._values[block.sources[terms]]
                self._sweep(op.larger_terms(len(terms)), *cells, largest[block.rows[terms[0]]], *sources)
            self._add_terms(self._constant(1), fed, largest[fed - block.slots.start])
            return
        if block.combine == "product":
            for slot, edges in self._factors(block):
                self._add_terms(self._constant(1), slot, self._multiply_terms(edges)[-1])
            return
        matrices, start, neurons = self.layout.matrices.get(block, []), block.slots.start, block.shape[0]
        sums = [self._sums[start], *(self._rows(neurons)[0] for _ in matrices[1:])]

        def write(part: int) -> None:
            self._sweep(op.fill, self._constant(0), sums[part], rows=neurons * part)
            self._add_matrix_terms(neurons, matrices[part], sums[part])

        self._in_parts(len(matrices), write)
        self._sweep(op.add_term, self._constant(1), sums[0], sums[1:], rows=neurons)
        if matrices and self._ties:
            self._add_matrix_terms(neurons, matrices[0], int(self._sizes[start]), sizes=True)
        edges = self.layout.loose[block]
        values = self._values[self._edge_sources[edges]]
        self._add_terms(self.layout.weights[edges], self._edge_targets[edges], values)

    def _add_matrix_terms(self, neurons: int, matrix: WeightMatrix, into: int, sizes: bool = False) -> None:
        weights, width = (matrix.place, matrix.neuron_step, matrix.source_step), self.width
        sources = self._values[matrix.first_source], width
        self._multiply((neurons, matrix.sources, width), weights, sources, (into, width), sizes)

    def _add_terms(self, weights: Any, slots: Any, values: Any) -> None:
        if self._ties:
            self._sweep(op.add_term_and_size, weights, self._sums[slots], self._sizes[slots], values)
        else:
            self._sweep(op.add_term, weights, self._sums[slots], values)

    def _factors(self, block: Block) -> Iterator[tuple[int, Ints]]:
        """Yield the slot and the edges of each product neuron that has any."""
        for edges in np.split(block.edges, block.starts)[1:]:
            yield int(self._edge_targets[edges[0]]), edges

    def _in_fours(self, block: Block) -> Iterator[Ints]:
        """Yield the first four terms of the neurons, then the next four, and so on, and then those left over.

        Each is an array of places among the block's edges, of shape (terms, neurons).
        """
        counts = np.diff(block.starts, append=len(block.edges))
        for first in range(0, counts.max(initial=0) - 3, 4):
            yield block.starts[counts >= first + 4] + first + np.arange(4)[:, None]
        for rest in (1, 2, 3):
            if (chosen := counts % 4 == rest).any():
                yield (block.starts + counts)[chosen] - rest + np.arange(rest)[:, None]

    def _multiply_terms(self, edges: Ints) -> Ints:
        """Multiply one neuron's terms, and return the rows of `_products` that this fills."""
        rows, sources = self._products[: len(edges) + 1], self._values[self._edge_sources[edges]]
        self._sweep(op.multiply_term, self.layout.weights[edges], rows[1:], rows[:-1], sources)
        return rows

    def _softmax(self, slots: slice) -> None:
        values, sums = self._values[slots], self._sums[slots]
        self._sweep(op.fill, [self._constant(-np.inf), self._constant(0)], [self._largest, self._total])
        self._sweep(op.keep_largest, self._largest, sums)
        self._sweep(op.softmax_top, values, self._total, sums, self._largest)
        self._sweep(op.divide, values, self._total)
