"""Training several alike runs at once, one in each lane of the vectors.

A small network with a small batch leaves most lanes empty, and spends its time going from one instruction to
the next. Here each place in the memory holds a number for every run, so one instruction serves them all.
"""

from collections.abc import Sequence

import numpy as np

from ..loss import Examples
from ..trainer import RunStart, Trainer
from .compiler import host_compiler
from .memory import Register, aligned_zeros
from .trainer import CompiledTrainer


class SideBySideTrainer(Trainer):
    """Its state has one more axis, for the runs. One that overflows does not stop, but is marked."""

    def __init__(self, examples: Examples, members: Sequence[RunStart]) -> None:
        """Join members that have one wiring, as many rows, and settings that give the same tapes."""
        super().__init__(*members[0])
        self._compiler = compiler = host_compiler(side_by_side=True)
        # Each sets its memory up as usual, and keeps alive the arrays that it points to.
        self._members = [
            CompiledTrainer(start, examples, settings, rows, compiler) for start, settings, rows in members
        ]
        first = self._members[0]
        self._memory = aligned_zeros(len(first.memory) * compiler.runs).reshape(-1, compiler.runs)
        for run in range(compiler.runs):
            self._memory[:, run] = self._members[run % len(members)].memory
        self._state = first.program.planes(self._memory)[:, :, : len(members)]
        self._cells = first.program.cells
        self._loss = self._memory[Register.LOSS, : len(members)]
        self._overflows = np.zeros(len(members), bool)

    def overflows(self) -> list[bool]:
        return self._overflows.tolist()

    def _work(self, seen: int, stop: int) -> None:
        registers = self._memory.view(np.int64)
        registers[Register.SEEN], registers[Register.STOP] = seen, stop
        self._compiler.play(self._memory.ctypes.data)
        self._overflows |= np.isnan(self._memory[Register.OVERFLOW, : len(self._members)])
