"""Writing a network's backward pass on a tape."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Ints
from ...formulas.losses import LOSSES, SOFTMAX_ENTROPY, Loss
from ...network import Network
from ...network.classes import class_groups
from ..parameters import parameters_of
from ..plan import Block, Kernels, Level
from ..trainer import FIRST, GRADIENT
from . import operations as op
from .compiler import Compiler
from .forward import ForwardProgram
from .layout import WeightMatrix
from .memory import Register, padded, piece_starts
from .routines import (
    draw_mask,
    kernel_gradient,
    transpose,
    transpose_back,
)
from .sparse import MAX_SPARSE_WIDTH, MAX_VECTORS, mark_nonzero, sparse_product

ROLE = GRADIENT + 1
"""After the trainer's planes comes one with each cell's role."""
_PATCHES_AT_ONCE = 16
_MIN_SPARSE_SOURCES, _MIN_SPARSE_NEURONS = 100, 16


class Method(NamedTuple):
    """What shapes the tapes. Other settings, such as the rate, are only numbers in the memory."""

    loss: str
    has_targets: tuple[bool, ...]
    batch: int
    optimizer: str | None = None
    """None makes no updates, and adds up the loss."""
    plain: bool = False
    """SGD without momentum or penalties."""
    summed: bool = False
    shuffled: bool = False
    falling_rate: bool = False
    dropout: bool = False
    sparse: bool = False
    """Whether most of the inputs' values are 0."""


class BackwardProgram(ForwardProgram):
    """A neuron's row in `_deltas` is first the loss's derivative by its value, and then by its sum."""

    def __init__(
        self, compiler: Compiler, network: Network, method: Method, width: int, memories: int
    ) -> None:
        structure = network.structure
        super().__init__(compiler, structure, width, structure.has_ties, ROLE + 1, memories)
        self._method, self._given = method, np.array(method.has_targets, bool)
        self._outputs = self._plan.slots[network.outputs]
        self._soft = np.isin(network.outputs, structure.softmax)
        self._deltas = self._rows(structure.size)
        self._masks, self._whole_values = (self._rows(structure.size * method.dropout) for _ in range(2))
        self._droppable = self._plan.slots[
            structure.hidden_neurons if method.dropout else structure.hidden[:0]
        ]
        self._lanes, self._shares, self._rivals = self._rows(3).tolist()
        self._transposed = [self._rows(structure.size + compiler.lanes)[0] for _ in range(2)]
        self._learns = parameters_of(network).index >= 0
        """Per entry, whether training may change it."""
        self._nonzero: dict[WeightMatrix, tuple[int, int]] = {}
        """For each matrix that skips zeros, the places of its sources' values and of their marks."""

    def _in(self, plane: int, places: Any) -> Any:
        """Turn the places of cells' values into their places in another plane."""
        return places + plane * self.layout.count

    def _dropping(self, level: Level) -> Ints:
        """Give the slots of the level's neurons that may be dropped."""
        return self._droppable[(self._droppable >= level.slots.start) & (self._droppable < level.slots.stop)]

    def _level(self, level: Level) -> None:
        super()._level(level)
        if len(slots := self._dropping(level)):
            self._tape.add(draw_mask, self._plan.nodes[slots], self._masks[slots])
            self._sweep(op.drop, self._whole_values[slots], self._values[slots], self._masks[slots])

    def _add_matrix_terms(self, neurons: int, matrix: WeightMatrix, into: int, sizes: bool = False) -> None:
        on_inputs = matrix.by_source and matrix.first_source + matrix.sources <= self._inputs
        large = matrix.sources >= _MIN_SPARSE_SOURCES and neurons >= _MIN_SPARSE_NEURONS
        if sizes or not (self._method.sparse and self.compiler.runs == 1 and on_inputs and large):
            super()._add_matrix_terms(neurons, matrix, into, sizes)
            return
        down, values = matrix.source_step, int(self._values[matrix.first_source])
        assert self.width <= MAX_SPARSE_WIDTH
        self._nonzero[matrix] = values, self._reserve(matrix.sources)
        transposed, sums = self._rows(down)[0], self._rows(down)[0]
        self._tape.add(mark_nonzero, matrix.sources, *self._nonzero[matrix])
        self._sweep(op.fill, self._constant(0), transposed, rows=down)
        self._sparse_product(matrix, transposed, gradient=False)
        self._tape.add(transpose_back, down, transposed, sums)
        self._sweep(op.add_term, self._constant(1), into, sums, rows=neurons)

    def _sparse_product(self, matrix: WeightMatrix, neurons: int, gradient: bool) -> None:
        lanes, down = self.compiler.lanes, matrix.source_step
        cells = self._in(GRADIENT, matrix.place) if gradient else matrix.place
        (values, marks), paired = self._nonzero[matrix], matrix.sources // 2 * 2
        for together, first, count in ((2, 0, paired), (1, paired, matrix.sources - paired)):
            sources = count, values + first * self.width, marks + first
            for length, starts in piece_starts(down, lanes * MAX_VECTORS) if count else ():
                product = sparse_product(length // lanes, together, gradient)
                self._tape.add(product, *sources, cells + first * down + starts, neurons + starts, down)

    def _softmax(self, slots: slice) -> None:
        super()._softmax(slots)
        if self._method.optimizer is None:
            self._sweep(op.log_softmax, self._sums[slots], self._largest, self._total)

    def _start_from(self, loss: Loss, outputs: Any) -> None:
        """Add the loss's derivative to the deltas of these outputs."""
        slots, targets, rest = self._outputs[outputs], self._targets[outputs], (self._rivals, self._shares)
        self._sweep(op.loss_back(loss), self._deltas[slots], self._values[slots], targets, *rest)
        if self._method.optimizer is None:
            rows = self._values[slots], targets, self._sums[slots], *rest
            self._sweep(op.add_loss(loss), *rows, Register.LOSS)

    def _perceptron(self) -> None:
        self._start_from(LOSSES["half_squared"], self._given)
        slots = self._outputs[self._given]
        edges = np.flatnonzero(np.isin(self._edge_targets, slots))
        for cells, errors, sources in (
            (self.layout.weights[edges], self._edge_targets[edges], self._values[self._edge_sources[edges]]),
            (self.layout.biases[slots], slots, self._ones),
        ):
            totals = self._in(GRADIENT, cells), self._in(FIRST, cells)
            self._sweep(op.perceptron_term, self._deltas[errors], sources, *totals)

    def _backward(self, network: Network) -> None:
        loss = LOSSES[self._method.loss]
        if loss.name == "multiclass_hinge":
            for group in class_groups(network, loss.name):
                self._multiclass_hinge(group[self._given[group]])
        elif not loss.by_sum:
            self._start_from(loss, self._given)
        has_delta = np.zeros(len(self._deltas), bool)
        has_delta[self._edge_sources] = True
        has_delta[self._outputs] |= not loss.by_sum
        for level in reversed(self._plan.levels):
            if len(slots := self._dropping(level)):
                kinds = self._deltas, self._values, self._whole_values, self._masks
                self._sweep(op.drop_back, *(rows[slots] for rows in kinds))
            for activation, start, count, slope in self._runs(level):
                if activation.name == "linear" or not has_delta[start : start + count].any():
                    continue
                if activation.name == "softmax":
                    self._softmax_back(slice(start, start + count))
                else:
                    rows = self._deltas[start], self._sums[start], self._values[start]
                    self._sweep(op.activate_back(activation), slope, *rows, rows=count)
            if loss.by_sum:
                self._cross_entropy(level)
            for block in level.blocks:
                self._combine_back(block)
        slots = np.flatnonzero(self._learns[len(network.weights) + self._plan.nodes])
        self._sweep(op.bias_back, self._deltas[slots], self._in(GRADIENT, self.layout.biases[slots]))

    def _softmax_back(self, slots: slice) -> None:
        deltas, values = self._deltas[slots], self._values[slots]
        self._sweep(op.fill, self._constant(0), self._total)
        self._sweep(op.add_product, self._constant(1), self._total, deltas, values)
        self._sweep(op.softmax_back, deltas, values, self._total)

    def _multiclass_hinge(self, group: Ints) -> None:
        targets, slots, one = self._targets[group], self._outputs[group], self._constant(1)
        self._sweep(op.fill, self._constant(0), [self._total, self._rivals])
        self._sweep(op.add_product, one, self._rivals, targets, self._values[slots])
        self._start_from(LOSSES["multiclass_hinge"], group)
        self._sweep(op.add_term, one, self._total, self._deltas[slots])
        self._sweep(op.add_product, self._constant(-1), self._deltas[slots], targets, self._total)

    def _cross_entropy(self, level: Level) -> None:
        here = (self._outputs >= level.slots.start) & (self._outputs < level.slots.stop)
        self._start_from(LOSSES["cross_entropy"], here & self._given & ~self._soft)
        if (group := here & self._soft).any():
            self._sweep(op.fill, self._constant(0), self._rivals)
            self._sweep(op.add_term, self._constant(1), self._rivals, self._targets[group])
            self._start_from(SOFTMAX_ENTROPY, group)

    def _combine_back(self, block: Block) -> None:
        """Add up the gradients of the block's edges, and pass its deltas on to their sources."""
        if block.kernels:
            self._convolution_back(block, block.kernels)
            return
        if block.combine == "max":
            self._max_back(block)
            return
        if block.combine == "product":
            for slot, edges in self._factors(block):
                before, sources = self._multiply_terms(edges)[-2::-1], self._edge_sources[edges[::-1]]
                self._sweep(op.multiply_term, self._constant(1), self._total, self._ones, self._deltas[slot])
                cells = self.layout.weights[edges[::-1]]
                rows = self._deltas[sources], before, self._values[sources]
                self._sweep(op.factor_back, cells, self._total, *rows, self._in(GRADIENT, cells))
            return
        matrices = self.layout.matrices.get(block, [])
        self._in_parts(len(matrices), lambda n: self._matrix_back(block, matrices[n], self._transposed[n]))
        edges = self.layout.loose[block]
        cells, sources = self.layout.weights[edges], self._edge_sources[edges]
        rows = self._deltas[sources], self._deltas[self._edge_targets[edges]], self._values[sources]
        self._sweep(op.term_back, cells, *rows, self._in(GRADIENT, cells))

    def _max_back(self, block: Block) -> None:
        largest, unspent = self._maxima[block], self._rows(block.shape[0])
        self._sweep(op.copy, unspent[0], self._deltas[block.slots.start], rows=len(largest))
        for terms in self._in_fours(block):
            cells = self.layout.weights[block.edges[terms]]
            sources = block.sources[terms]
            neurons = block.rows[terms[0]]
            rows = unspent[neurons], *self._deltas[sources], largest[neurons], *self._values[sources]
            learns = bool(self._learns[block.edges[terms]].any())
            gradients = self._in(GRADIENT, cells) if learns else ()
            self._sweep(op.larger_terms_back(len(terms), learns), *cells, *rows, *gradients)

    def _convolution_back(self, block: Block, kernels: Kernels) -> None:
        (filters, terms), width = kernels.weights.shape, self.width
        deltas, cell = self._deltas[block.slots][::filters, None], self.layout.weights[kernels.weights[0, 0]]
        lists = self._patches(kernels, self._values)
        # A few patches at a time, so that their rows stay in the processor's cache for all the weights.
        for start in range(0, len(lists), _PATCHES_AT_ONCE):
            counts = min(_PATCHES_AT_ONCE, len(lists) - start), filters, terms
            for (height, f), (length, t) in product(
                piece_starts(filters, 4), piece_starts(terms, self.compiler.max_vectors)
            ):
                places = deltas[start] + f[:, None] * width, lists[start] + t * lists.itemsize
                gradient = self._in(GRADIENT, cell + f[:, None] * terms + t)
                self._tape.add(kernel_gradient(height, length), *counts, *places, gradient)
        if kernels.patches.max() >= self._first_neuron:
            into = 0, self._patches(kernels, self._deltas)
            self._multiply((terms, filters, width), (cell, 1, terms), (deltas, width), into, listed="C")

    def _matrix_back(self, block: Block, matrix: WeightMatrix, transposed: int) -> None:
        width, neurons, deltas = self.width, block.shape[0], self._deltas[block.slots.start]
        # The gradient is one side's rows times the other side's rows, transposed.
        sides = (deltas, neurons), (self._values[matrix.first_source], matrix.sources)
        (left, height), (right, count) = sides[::-1] if matrix.by_source else sides
        columns = padded(count, self.compiler.lanes)
        self._tape.add(transpose, columns, right, transposed)
        if matrix in self._nonzero:
            self._sparse_product(matrix, transposed, gradient=True)
            return
        shape, gradient = (height, min(self._method.batch, width), columns), self._in(GRADIENT, matrix.place)
        self._multiply(shape, (left, width, 1), (transposed, columns), (gradient, columns))
        # Inputs and bias nodes have no use for a derivative.
        if (skip := max(self._first_neuron - matrix.first_source, 0)) < matrix.sources:
            weights = matrix.place + skip * matrix.source_step, matrix.source_step, matrix.neuron_step
            into = self._deltas[matrix.first_source + skip], width
            self._multiply((matrix.sources - skip, neurons, width), weights, (deltas, width), into)
