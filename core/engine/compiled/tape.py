"""A tape: a list of instructions, as one array of whole numbers that the player reads."""

import math
from typing import Any

import numpy as np

from ...arrays import Ints
from .compiler import Compiler
from .routines import TapeOperation


class Tape:
    def __init__(self) -> None:
        self._instructions: list[tuple[TapeOperation, Ints]] = []

    def add(self, operation: TapeOperation, *operands: Any) -> None:
        """Add an instruction. Where operands are arrays, it is carried out for each element in turn."""
        assert len(operands) == operation.operands
        shape = np.broadcast(0, *operands).shape
        table = np.empty((*shape, len(operands)), np.int64)
        for column, operand in enumerate(operands):
            table[..., column] = operand
        if count := math.prod(shape):
            self._instructions.append((operation, table.reshape(count, len(operands))))

    def extend(self, other: "Tape") -> None:
        self._instructions += other._instructions

    def compiled(self, compiler: Compiler) -> Ints:
        """Give the array: for each instruction its routine's address, its count and its operands; then 0."""
        addresses = compiler.addresses(operation for operation, _ in self._instructions)
        parts = [np.append([addresses[each], len(table)], table) for each, table in self._instructions]
        return np.concatenate([*parts, [0]], dtype=np.int64)
