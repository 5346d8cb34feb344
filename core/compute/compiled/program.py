"""One wiring's forward pass as compiled code, and what that saves over NumPy."""

from collections import defaultdict
from functools import lru_cache
from itertools import count

import numpy as np

from ...arrays import Floats, Ints
from ...network import Network
from ...network.structure import Structure
from .operations import PLAY, TILE
from .places import Places, aligned
from .tape import ForwardTape

# Rough nanoseconds for one row of data.
_CELL, _CELL_WITH_TIES, _NUMPY_EDGE, _COMPILED_EDGE = 0.055, 0.09, 3.0, 0.4
_SAVED = {"tanh": 11.0, "elu": 8.0, "softplus": 10.0, "gelu": 10.0, "sine": 8.0, "square": 1.0}
_SAVED_ON_EXP, _SAVED_ON_LINES = 5.0, 1.0


class Program(ForwardTape):
    def __init__(self, structure: Structure, ties: bool) -> None:
        codes: dict[str, int] = defaultdict(count().__next__)
        super().__init__(structure, Places(structure, dense=True), codes, ties)
        # Zeros times all the sums: NaN in each row of data where one is not finite.
        self._alarm, neurons = self._more_rows(1), self._size - self._sources
        self._emit("set", self._cells.zero, self._alarm)
        self._emit("matrix", self._cells.count, self._alarm, self._s + self._sources, neurons)
        self._lines = np.concatenate(self._parts, dtype=np.int64)
        self._parts, self.needs = [], [*codes, PLAY]
        self.saving = self._saving()
        """Nanoseconds for each row of data."""

    def _saving(self) -> float:
        saved, cell = 0.0, _CELL_WITH_TIES if self._ties else _CELL
        for level in self._plan.levels:
            for slots, activation, _ in level.runs:
                usual = _SAVED_ON_LINES if activation.piecewise_linear else _SAVED_ON_EXP
                saved += (slots.stop - slots.start) * _SAVED.get(activation.name, usual)
            for block in level.blocks:
                (height, width), edges = block.shape, len(block.edges)
                matrix = self._cells.matrices.get(block.slots.start)
                saved += edges * _NUMPY_EDGE if block.reads is None else height * width * _CELL
                saved -= height * matrix[2] * cell if matrix else edges * _COMPILED_EDGE
        return saved

    def run(self, routines: dict[str, int], network: Network, inputs: Floats, slots: Ints) -> Floats:
        """From scaled `inputs` of shape (inputs, rows), the values of `slots` and one more row.

        That row is NaN wherever a sum was not finite. The values there are not to be trusted, because a
        gap in a matrix times an overflowed value is NaN.
        """
        from .routines import player

        lines, rows = self._lines.copy(), inputs.shape[1]
        lines[:, 0] = np.array([routines[name] for name in self.needs], np.int64)[lines[:, 0]]
        cells, memory = aligned(self._cells.count + self._size), aligned(self.rows * TILE)
        self._cells.fill(cells, network)
        inputs = np.require(inputs, float, "A")
        wanted = np.append(self._y + slots, self._alarm).astype(np.int64)
        result = np.empty((len(wanted), -(-rows // TILE) * TILE))
        along, down = (stride // inputs.itemsize for stride in inputs.strides)
        player(routines[PLAY])(
            *(lines.ctypes.data, len(lines), cells.ctypes.data, memory.ctypes.data),
            *(inputs.ctypes.data, rows, len(inputs), down, along),
            *(wanted.ctypes.data, len(wanted), result.ctypes.data, result.shape[1]),
        )
        return result[:, :rows]


@lru_cache(maxsize=4)
def program_for(structure: Structure, ties: bool) -> Program:
    return Program(structure, ties)
