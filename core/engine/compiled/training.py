"""Putting the passes and the update of a run on tapes."""

import numpy as np

from ...arrays import Floats, Ints
from ...formulas.optimizers import OPTIMIZERS, Optimizer
from ...network import Network
from ..parameters import parameters_of
from ..plan import plan_for
from ..trainer import FIRST, GRADIENT, VALUE
from . import operations as op
from .backward import ROLE, BackwardProgram, Method
from .compiler import Compiler
from .forward import max_width
from .halves import play_later_rows
from .memory import FIRST_CELL, Register, padded
from .routines import (
    copy_number,
    lower_rate,
    move_number,
    shuffle_rows,
)
from .tape import Tape

_MANY_WEIGHTS = 1024
_WORK_FOR_TWO_MEMORIES = 1_000_000


def _worth_two_memories(compiler: Compiler, network: Network, method: Method, rows: int) -> bool:
    """Tell whether to halve a tile's `rows`. That pays where few weights, which are copied, do much work."""
    edges = plan_for(network.structure).kernel_edges
    enough = (
        edges * rows >= _WORK_FOR_TWO_MEMORIES
        and rows >= 4 * compiler.lanes
        and 2 * edges > len(network.weights)
    )
    return enough and compiler.runs == 1 and method.optimizer != "perceptron"


class TrainingProgram(BackwardProgram):
    def __init__(self, compiler: Compiler, network: Network, method: Method) -> None:
        structure, tiles = network.structure, -(-method.batch // max_width(compiler))
        rows = -(-method.batch // tiles)
        memories = 2 if _worth_two_memories(compiler, network, method, rows) else 1
        width = padded(-(-rows // memories), compiler.lanes)
        super().__init__(compiler, network, method, width, memories)
        parameters, entries = parameters_of(network), self.layout.entries
        self.cells: Ints = entries[parameters.entries] - FIRST_CELL
        """Per parameter, its place in a plane."""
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
