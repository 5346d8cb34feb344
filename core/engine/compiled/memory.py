"""The memory that a tape works on: one array of 8-byte items, which starts with these named places."""

from enum import IntEnum, auto

import numpy as np

from ...arrays import Floats, Ints


class Register(IntEnum):
    """Places that the caller, the player and the operations all know."""

    # Whole numbers that the caller sets. Tapes, tables and lists are given by their addresses.
    TILE_TAPE = 0
    UPDATE_TAPE = auto()
    WIDTH = auto()
    TILE_ROWS = auto()
    ROWS = auto()
    BATCH = auto()
    SEEN = auto()
    STOP = auto()
    TABLE = auto()
    ROW_STRIDE = auto()
    COLUMN_STRIDE = auto()
    ROW_LIST = auto()
    ORDER = auto()
    SEED = auto()
    DROPOUT_SEED = auto()
    DECAY_UPDATES = auto()
    RESULT = auto()
    RESULT_STRIDE = auto()
    # Whole numbers that the player keeps. A tile's rows are those in the order from START up to END.
    EPOCH = auto()
    BATCH_START = auto()
    START = auto()
    END = auto()
    UPDATES = auto()
    SHUFFLED_EPOCHS = auto()
    # Floats that the caller sets.
    FIRST_RATE = auto()
    RATE = auto()
    MOMENTUM = auto()
    L1 = auto()
    L2 = auto()
    DROPOUT = auto()
    # Floats that the player and the operations keep.
    USED_LANES = auto()
    ROW_SHARE = auto()
    UPDATE_NUMBER = auto()
    LOSS = auto()
    OVERFLOW = auto()


def padded(count: int, multiple: int) -> int:
    """Round `count` up to a multiple."""
    return -(-count // multiple) * multiple


def piece_starts(count: int, size: int) -> list[tuple[int, Ints]]:
    """Cut `count` places into pieces of `size`, and a shorter rest. Gives each length with its starts."""
    starts = np.split(np.arange(0, count, size), [count // size])
    return [(min(count - int(each[0]), size), each) for each in starts if len(each)]


def aligned_zeros(count: int) -> Floats:
    """Make zeros that start on a cache line, so that no vector lies across two."""
    spare = np.zeros(count + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:count]


FIRST_CELL = padded(len(Register), 8)
"""The weights and biases follow the registers."""
