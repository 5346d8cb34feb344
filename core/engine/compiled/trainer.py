"""Training with compiled code."""

import math
import time
from collections.abc import Hashable
from contextlib import nullcontext
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Ints
from ...network import Network
from ...settings import ResolvedSettings
from ..loss import Examples
from ..schedule import dropout_seed, shuffle_seed
from ..trainer import Trainer
from .backward import Method
from .compiler import Compiler, host_compiler
from .halves import second_thread
from .memory import Register
from .training import TrainingProgram

_programs: WeakKeyDictionary[Examples, dict[Hashable, TrainingProgram]] = WeakKeyDictionary()
"""The many runs that learn from the same examples share their tapes."""


class CompiledTrainer(Trainer):
    def __init__(
        self,
        network: Network,
        examples: Examples,
        settings: ResolvedSettings | None,
        rows: Ints,
        compiler: Compiler | None = None,
    ) -> None:
        super().__init__(network, settings, rows)
        method, seed = Method(examples.loss, tuple(examples.has_targets.tolist()), self.batch), None
        method = method._replace(sparse=examples.is_sparse)
        if settings:
            seed = shuffle_seed(settings, self.rows)
            method = method._replace(
                optimizer=settings.optimizer,
                plain=settings.optimizer == "sgd" and not (settings.momentum or settings.l1 or settings.l2),
                summed=settings.sum,
                shuffled=seed is not None,
                falling_rate=settings.decay_updates > 0,
                dropout=settings.dropout > 0,
            )
        compiler = compiler or host_compiler()
        known, key = _programs.setdefault(examples, {}), (compiler, network.structure, method)
        self.program = known[key] = known.get(key) or TrainingProgram(compiler, network, method)
        self._speeds, self._plays = {False: math.inf, True: math.inf}, 0
        self.memory = self.program.start(network)
        self._state = self.program.planes(self.memory)
        self._cells, self._loss = self.program.cells, self.memory[Register.LOSS : Register.LOSS + 1]
        self._registers, self._address = self.memory.view(np.int64), self.memory.ctypes.data
        # The memory holds only their addresses, so these arrays are kept alive here.
        self._table = examples.table
        self._rows, self._order = np.array([rows, rows], np.int64)
        wholes = {
            Register.ROWS: self.rows,
            Register.BATCH: self.batch,
            Register.TABLE: self._table.ctypes.data,
            Register.ROW_STRIDE: self._table.shape[1],
            Register.COLUMN_STRIDE: 1,
            Register.ROW_LIST: self._rows.ctypes.data,
            Register.ORDER: self._order.ctypes.data,
            Register.SEED: seed or 0,
            Register.DECAY_UPDATES: settings.decay_updates if settings else 0,
        }
        self._registers[list(wholes)] = list(wholes.values())
        if settings:
            places = [Register.FIRST_RATE, Register.RATE, Register.MOMENTUM, Register.L1, Register.L2]
            self.memory[places] = settings.rate, settings.rate, settings.momentum, settings.l1, settings.l2
            if settings.dropout:
                self.memory[Register.DROPOUT] = settings.dropout
                self._registers[Register.DROPOUT_SEED] = dropout_seed(settings)

    def _work(self, seen: int, stop: int) -> int | None:
        program, registers = self.program, self._registers
        registers[Register.SEEN], registers[Register.STOP] = seen, stop
        tiles = 4 if program.memories == 2 else 16 if program.layout.halved else math.inf
        if self.may_use_two_cores and stop - seen > tiles * program.width:
            self._play_the_quicker_way(stop - seen)
        else:
            program.compiler.play(self._address)
        if self.memory[Register.OVERFLOW] == 0:
            return None
        return int(registers[Register.EPOCH]) * self.rows + int(registers[Register.BATCH_START])

    def _play_the_quicker_way(self, rows: int) -> None:
        """Use a second thread while that helps: on a busy machine it does harm. Now and then, try again."""
        program, began, self._plays = self.program, time.perf_counter(), self._plays + 1
        slower, quicker = sorted(self._speeds.values())
        between_tries = 10 if quicker <= 1.3 * slower else 40
        two = (self._speeds[True] >= self._speeds[False]) != (self._plays % between_tries == 0)
        with second_thread(program.compiler, self._registers, program.mailbox) if two else nullcontext():
            program.compiler.play(self._address)
        self._speeds[two] = rows / (time.perf_counter() - began)
