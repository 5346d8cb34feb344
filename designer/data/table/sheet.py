"""What the grid asks of everything that it can show: a truth table, a data set, or the inputs' ranges."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.errors import Progress
from ....core.network import Kind

RIGHT, WRONG = "✓", "✗"


@dataclass(frozen=True)
class Heading:
    title: str
    kind: Kind | Literal["target", "mark", "row", "cell", "class", "actual", "error"]
    at: int = 0
    """A node's index, or for a target its output's place. In a data set, a column's or an output's place."""
    about: str = ""


class TableSheet:
    """Rows are counted as shown, which is not their place in the data once they are sorted or filtered."""

    def __init__(self, headings: list[Heading], count: int, rows: Ints | None = None) -> None:
        self.headings, self.count, self.rows = headings, count, rows
        """`rows` has the places of those on show, or is None for all `count` in their own order."""

    def __len__(self) -> int:
        return self.count if self.rows is None else len(self.rows)

    def place(self, row: int) -> int:
        return row if self.rows is None else int(self.rows[row])

    def places(self, rows: range) -> Ints:
        return np.arange(rows.start, rows.stop) if self.rows is None else self.rows[rows.start : rows.stop]

    def row_of(self, place: int) -> int | None:
        """Find where a row of the data is shown, if it is."""
        if self.rows is None:
            return place if place < self.count else None
        return next(iter(np.flatnonzero(self.rows == place).tolist()), None)

    def editable(self, column: int) -> bool:
        return self.headings[column].kind in ("cell", "target")

    def holds_numbers(self, column: int) -> bool:
        return self.headings[column].kind not in ("mark", "row")

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def full_text(self, row: int, column: int) -> str:
        """Return a cell's text with every digit, for editing and copying."""
        return self.text(row, column)

    def enter(self, row: int, column: int, text: str) -> None:
        """Set a cell. Raise `BadInput` for text that it cannot hold."""
        raise NotImplementedError

    def sort_keys(self, heading: Heading, progress: Progress) -> Floats:
        """Give the number to sort by for every row, shown or not. Any thread may ask."""
        raise NotImplementedError

    def forget_values(self) -> None:
        """Follow a change of the weights."""

    def prepare(self, first: int, count: int) -> None:
        """Work out the answers of these rows, so that painting only looks them up."""

    def probe(self, row: int) -> None:
        """Put the probe on a row."""

    def probed_row(self) -> int | None:
        return None
