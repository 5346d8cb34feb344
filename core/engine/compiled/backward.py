"""Writing a network's backward pass and its update on tapes."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...formulas.losses import LOSSES, SOFTMAX_ENTROPY, Loss
from ...formulas.optimizers import OPTIMIZERS, Optimizer
from ...network import Network
from ...network.classes import class_groups
from ..parameters import parameters_of
from ..plan import Block, Kernels, Level, plan_for
from ..trainer import FIRST, GRADIENT, VALUE
from . import operations as op
from .compiler import Compiler
from .forward import ForwardProgram, max_width
from .halves import play_later_rows
from .layout import WeightMatrix
from .memory import FIRST_CELL, Register, padded, pieces
from .routines import (
    copy_number,
    draw_mask,
    kernel_gradient,
    lower_rate,
    move_number,
    shuffle_rows,
    transpose,
)
from .tape import Tape

ROLE = GRADIENT + 1
"""After the trainer's planes comes one with each cell's role."""
_MANY_WEIGHTS = 1024
_PATCHES_AT_ONCE = 16
_WORK_FOR_TWO_MEMORIES = 1_000_000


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


def _worth_two_memories(compiler: Compiler, network: Network, method: Method, rows: int) -> bool:
    """Tell whether to halve a tile's `rows`. That pays where few weights, which are copied, do much work."""
    edges = plan_for(network.structure).kernel_edges
    enough = (
        edges * rows >= _WORK_FOR_TWO_MEMORIES
        and rows >= 4 * compiler.lanes
        and 2 * edges > len(network.weights)
    )
    return enough and compiler.runs == 1 and method.optimizer != "perceptron"


class TrainingProgram(ForwardProgram):
    """A neuron's row in `_deltas` is first the loss's derivative by its value, and then by its sum."""

    def __init__(self, compiler: Compiler, network: Network, method: Method) -> None:
        structure, tiles = network.structure, -(-method.batch // max_width(compiler))
        rows = -(-method.batch // tiles)
        memories = 2 if _worth_two_memories(compiler, network, method, rows) else 1
        width = padded(-(-rows // memories), compiler.lanes)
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

        parameters, entries = parameters_of(network), self.layout.entries
        self.cells: Ints = entries[parameters.entries] - FIRST_CELL
        """Per parameter, its place in a plane."""
        self._learns = parameters.index >= 0
        self._roles = np.full(self.layout.count, op.FIXED)
        self._roles[self.cells] = np.where(parameters.penalized, op.WEIGHT, op.BIAS)
        # A shared parameter lives in its owner's cell. Other cells get copies, and hand their gradients in.
        copies, owners = entries[parameters.followers], entries[structure.owners[parameters.followers]]
        copies, owners = copies[copies != owners], owners[copies != owners]  # a convolution needs no copies

        if method.shuffled:
            self._tape.add(shuffle_rows)
        self._tape.add(copy_number, owners, copies)
        opening, self._tape = self._tape, Tape()
        self._forward()
        share = self._constant(1) if method.summed else Register.ROW_SHARE
        self._sweep(op.share_rows, Register.USED_LANES, share, self._shares, self._lanes)
        deltas = self._deltas[self._inputs :]
        self._sweep(op.fill, self._constant(0), deltas[0], rows=len(deltas))
        if method.optimizer == "perceptron":
            self._perceptron()
            self._tape.add(move_number, self._in(FIRST, copies), self._in(FIRST, owners))
        else:
            self._backward(network)
        self._tape.add(move_number, self._in(GRADIENT, copies), self._in(GRADIENT, owners))
        passes, self._tape, overflow = self._tape, opening, self._reserve(1)
        self._on_all_rows(passes)
        tile_tape, self._tape = self._tape.compiled(compiler), Tape()
        if method.optimizer:
            self._update(OPTIMIZERS[method.optimizer], overflow)
        self._tapes = tile_tape, self._tape.compiled(compiler)

    def start(self, network: Network) -> Floats:
        """Make a memory for a run from `network`."""
        memory = self.new_memory(network, *self._tapes)
        memory[self._in(ROLE, FIRST_CELL) :][: self.layout.count] = self._roles
        memory[self._lanes : self._lanes + self.width] = np.arange(self.width)
        memory.reshape(self.memories, -1)[1:] = memory[: self._size]
        return memory

    def planes(self, memory: Floats) -> Floats:
        """Give the part of a memory that is a trainer's state."""
        return memory[FIRST_CELL : self._in(ROLE, FIRST_CELL)].reshape(ROLE, -1, *memory.shape[1:])

    def _in(self, plane: int, places: Any) -> Any:
        """Turn the places of cells' values into their places in another plane."""
        return places + plane * self.layout.count

    def _on_all_rows(self, passes: Tape) -> None:
        """Play the passes on each memory. The second gets the weights first, and hands its gradients in.

        The second memory starts where the first ends, so no more room may be set aside after this.
        """
        if self.memories == 1:
            self._tape.extend(passes)
            return
        zero, one, gradients = self._constant(0), self._constant(1), self._in(GRADIENT, FIRST_CELL)
        # Numbers pass slowly between two cores, so the fixed cells at the end are left out.
        cells = padded(int(self.layout.entries[self._learns].max(initial=FIRST_CELL)) - FIRST_CELL + 1, 8)

        def write(part: int) -> None:
            if not part:
                self._tape.extend(passes)
                return
            self._half_tapes.append(passes.compiled(self.compiler))
            self._tape.add(op.copy, FIRST_CELL + cells, self._size, 0)
            self._tape.add(op.fill, cells, zero, self._size + gradients)
            self._tape.add(play_later_rows, self._size, self._half_tapes[-1].ctypes.data)

        self._in_parts(2, write)
        self._tape.add(op.add_term, cells, one, gradients, self._size + gradients)
        self._tape.add(move_number, self._size + Register.LOSS, Register.LOSS)

    def _update(self, optimizer: Optimizer, second_overflow: int) -> None:
        if self._method.falling_rate:
            self._tape.add(lower_rate)
        numbers = Register.RATE, Register.MOMENTUM, Register.L1, Register.L2, Register.UPDATE_NUMBER
        halved, overflows = self.layout.halved, (Register.OVERFLOW, second_overflow)

        def write(part: int) -> None:
            start, stop = (0, halved) if part else (halved, self.layout.count)
            weights = int(np.append(self._roles[start:stop] == op.WEIGHT, False).argmin())
            middle = start + (weights // 8 * 8 if weights >= _MANY_WEIGHTS else 0)
            for first, last, all_weights in ((start, middle, True), (middle, stop, False)):
                if first < last:
                    step = op.update(optimizer, self._method.plain, all_weights)
                    planes = (self._in(plane, FIRST_CELL + first) for plane in range(VALUE, ROLE + 1))
                    self._tape.add(step, last - first, *numbers, *planes, overflows[part])

        self._in_parts(2 if halved else 1, write)
        if halved:
            self._tape.add(move_number, overflows[1], overflows[0])

    def _dropping(self, level: Level) -> Ints:
        """Give the slots of the level's neurons that may be dropped."""
        return self._droppable[(self._droppable >= level.slots.start) & (self._droppable < level.slots.stop)]

    def _level(self, level: Level) -> None:
        super()._level(level)
        if len(slots := self._dropping(level)):
            self._tape.add(draw_mask, self._plan.nodes[slots], self._masks[slots])
            self._sweep(op.drop, self._whole_values[slots], self._values[slots], self._masks[slots])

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
            cells, sources, neurons = (
                self.layout.weights[block.edges[terms]],
                block.sources[terms],
                block.rows[terms[0]],
            )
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
                pieces(filters, 4), pieces(terms, self.compiler.max_vectors)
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
        shape, gradient = (height, min(self._method.batch, width), columns), self._in(GRADIENT, matrix.place)
        self._multiply(shape, (left, width, 1), (transposed, columns), (gradient, columns))
        # Inputs and bias nodes have no use for a derivative.
        if (skip := max(self._first_neuron - matrix.first_source, 0)) < matrix.sources:
            weights = matrix.place + skip * matrix.source_step, matrix.source_step, matrix.neuron_step
            into = self._deltas[matrix.first_source + skip], width
            self._multiply((matrix.sources - skip, neurons, width), weights, (deltas, width), into)
