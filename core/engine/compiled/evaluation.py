"""Evaluating many rows with compiled code."""

from functools import lru_cache

import numpy as np

from ...arrays import Floats, Ints
from ...network import Network
from ...network.structure import Structure
from . import operations as op
from .compiler import Compiler, host_compiler
from .forward import ForwardProgram, max_width
from .memory import Register, padded
from .routines import write_row
from .tape import Tape

_IN_ORDER = np.arange(192 * 256, dtype=np.int64)
"""The most rows for one call of the player, in whole tiles. Between calls, Ctrl+C is heard."""
_MAX_INPUTS_AT_ONCE = 4_000_000


class EvaluationProgram(ForwardProgram):
    def __init__(self, compiler: Compiler, structure: Structure, ties: bool) -> None:
        super().__init__(compiler, structure, max_width(compiler), ties)
        self._forward()
        self._alarm = self._rows(int(self.layout.has_gaps))
        if self.layout.has_gaps:
            # Zero times all the sums, which is NaN for a data row in which one is not finite.
            zero, width, sums = self._constant(0), self.width, self._sums[self._first_neuron :]
            self._sweep(op.fill, zero, self._alarm)
            self._multiply((1, len(sums), width), (zero, 0, 0), (sums[0], width), (self._alarm[0], width))
        self._forward_tape = self._tape.compiled(compiler)

    def run(self, network: Network, inputs: Floats, slots: Ints) -> tuple[Floats, Ints]:
        """Work out the values of `slots`, of shape (slots, rows), for `inputs` in the user's units.

        Also returns the rows that are not to be trusted, since a gap in a matrix times an overflow is NaN.
        """
        wanted, writing = np.append(self._values[slots], self._alarm), Tape()
        writing.add(write_row, wanted, np.arange(len(wanted)))
        tape = np.append(self._forward_tape[:-1], writing.compiled(self.compiler))
        memory, rows = self.new_memory(network, tape, tape[-1:]), len(inputs)
        registers, result = memory.view(np.int64), np.empty((len(wanted), padded(rows, self.width)))
        registers[[Register.ORDER, Register.RESULT_STRIDE]] = _IN_ORDER.ctypes.data, result.shape[1]
        step = min(padded(_MAX_INPUTS_AT_ONCE // (inputs.shape[1] + 1), self.width), len(_IN_ORDER))
        for start in range(0, rows, step):
            table = np.require(network.structure.input_values(inputs[start : start + step]), float, "A")
            registers[[Register.COLUMN_STRIDE, Register.ROW_STRIDE]] = np.array(table.strides) // 8
            registers[[Register.TABLE, Register.RESULT]] = table.ctypes.data, result[:, start:].ctypes.data
            registers[[Register.ROWS, Register.BATCH, Register.STOP]] = table.shape[1]
            self.compiler.play(memory.ctypes.data)
        return result[: len(slots), :rows], np.nonzero(np.isnan(result[len(slots) :, :rows]))[1]


_cached_program = lru_cache(maxsize=4)(EvaluationProgram)


def evaluation_program(structure: Structure, ties: bool) -> EvaluationProgram:
    return _cached_program(host_compiler(), structure, ties)
