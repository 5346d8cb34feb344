"""A table of data: immutable columns of numbers or text, each with a role."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .. import limits
from ..arrays import Bools, Ints, indices
from ..errors import BadInput, listed, quoted
from .column import Column, Role, key
from .recipe import Recipe


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    source: str = ""
    """Where it came from, for display: a file's name, or a generator's title."""
    named: bool = True
    """False when the file had no header, so that the columns' names are ours."""
    lines: Ints | None = None
    """Per row, its line in the file, for messages. It is not saved."""
    truth_table: bool = False
    """The columns are the network's inputs and outputs, and follow them through every edit."""
    image_size: tuple[int, int] | None = None
    """Width and height, when the whole table is one image, with a row for each pixel from the top left.

    For a picture in each row, see `Column.pixel`.
    """
    erased: tuple[int, ...] = ()
    """Where rows have been deleted, counting all that there ever were from 0."""
    recipe: Recipe | None = None
    """How the rows were generated, if they were."""
    drawn: tuple[int, ...] = ()
    """The `row_ids` of rows that the user drew for the network to learn. They are never held out."""

    def __post_init__(self) -> None:
        # A file's name may hold bytes that are no text, and a project could not be saved with those.
        object.__setattr__(self, "source", self.source.encode(errors="replace").decode())
        limits.ROWS.check(len(self))
        limits.CELLS.check(len(self) * len(self.columns))
        ever = range(len(self) + len(self.erased))
        if len({place for place in self.erased if place in ever}) < len(self.erased):
            raise BadInput("The list of erased rows does not fit the data.")
        names = set()
        for column in self.columns:
            if len(column.values) != len(self):
                raise BadInput(
                    f"Column {quoted(column.name)} has {len(column.values):,} values, "
                    f"and {quoted(self.columns[0].name)} has {len(self):,}."
                )
            if column.name in names:
                raise BadInput(f"Two columns are called {quoted(column.name)}. Rename one of them.")
            names.add(column.name)

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def row_ids(self) -> Ints:
        """Per row, a number that stays the same when others are added or deleted."""
        return np.delete(np.arange(len(self) + len(self.erased)), indices(self.erased))

    def having(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.serves_as(role)]

    def usable_rows(self) -> Bools:
        """Tell which rows have all their targets and, if there are inputs, at least one of those."""
        usable = np.full(len(self), not self.having("input"))
        for column in self.having("input"):
            usable |= ~np.isnan(column.values)
            if usable.all():
                break
        for column in self.having("target"):
            usable &= ~np.isnan(column.values)
        return usable

    def place(self, row: int) -> str:
        """Say where a row is, for a message."""
        return f"row {row + 1:,}" if self.lines is None else f"line {self.lines[row]:,}"

    def only(self, rows: Ints) -> "Dataset":
        """Keep only these rows."""
        return Dataset(
            tuple(replace(c, values=c.values[rows]) for c in self.columns), self.source, self.named
        )

    def with_columns(self, changed: Iterable[Column]) -> "Dataset":
        """Put each of `changed` in place of the column of its name."""
        by_name = self.by_name | {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.values()))

    def find(self, wanted: str) -> Column:
        """Find the column with this name, or else with this number, counting from 1."""
        if column := self.by_name.get(wanted) or next(
            (c for c in self.columns if key(c.name) == key(wanted)), None
        ):
            return column
        numbers = {str(number): column for number, column in enumerate(self.columns, 1)}
        if wanted.strip() in numbers:
            return numbers[wanted.strip()]
        raise BadInput(f"There is no column {quoted(wanted)}. The columns are {listed(self.by_name)}.")
