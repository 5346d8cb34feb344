"""Runs of one column's cells, kept as one text instead of a string for each cell."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CELL_BREAK = "\0"
"""Stands between a piece's cells. No text table holds it."""


class Piece(NamedTuple):
    text: Callable[[], str]
    """Gives the cells, joined."""
    marks: str
    """Which of the point and the comma may occur in them."""
    values: NDArray[np.float64 | np.uint16] | None = None
    """The cells as numbers, if they were read on the way, with their mark taken for a decimal one."""


def piece_of(cells: Iterable[str]) -> Piece:
    text = CELL_BREAK.join(cells)
    return Piece(lambda: text, "".join(mark for mark in ".," if mark in text))


def is_blank(piece: Piece) -> bool:
    has_numbers = piece.values is not None and not np.isnan(piece.values).all()
    return not has_numbers and not piece.text().replace(CELL_BREAK, "").strip()


def without_rows(pieces: list[Piece], rows: list[int]) -> list[Piece]:
    """Return a column's pieces without these rows, which count from the top of the column."""
    kept, start, unwanted = [], 0, set(rows)
    for piece in pieces:
        size = piece.text().count(CELL_BREAK) + 1 if piece.values is None else len(piece.values)
        if not any(start <= row < start + size for row in rows):
            kept.append(piece)
        elif cells := [c for at, c in enumerate(piece.text().split(CELL_BREAK), start) if at not in unwanted]:
            kept.append(piece_of(cells))
        start += size
    return kept
