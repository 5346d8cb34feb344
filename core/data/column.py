"""One column of a table: its numbers, categories or dates, and its role."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Floats, frozen
from ..text import exact
from .dates import date_text

Role = Literal["input", "target", "both", "ignored"]
"""A column that is both an input and a target is one that an encoder learns to give back."""
ColumnTask = Literal["classes", "numbers"]
ColumnType = Literal["number", "category", "date"]

MAX_NUMBERED_CLASSES = 10


def key(name: str) -> str:
    """Return the form in which names are compared: without letter case and surrounding spaces."""
    return name.strip().casefold()


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats
    """Numbers, or for text the place of each cell in `labels`. NaN is a missing value."""
    labels: tuple[str, ...] | None = None
    """The different texts of a text column, sorted."""
    role: Role = "input"
    task: ColumnTask | None = None
    """What a target holds, when the user has said so."""
    problem: str | None = None
    """Why the column cannot be used, such as text among numbers. It matters only once it is used."""
    dated: bool = False
    """The values are dates, counted in days from 1 January 1970. A time of day is a fraction."""
    reason: str | None = None
    """Why the column is ignored, when the program chose that and not the user."""
    pixel: tuple[int, int, int] | None = None
    """Its channel, row and column, each from 0, when each row of the table holds a picture."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", frozen(self.values, float))

    def serves_as(self, role: Role) -> bool:
        return self.role == role or (self.role == "both" and role != "ignored")

    @property
    def type(self) -> ColumnType:
        if self.dated:
            return "date"
        return "number" if self.labels is None or self.problem else "category"

    @staticmethod
    def of_text(name: str, cells: Sequence[str | None], role: Role = "input") -> "Column":
        labels = sorted({cell for cell in cells if cell is not None})
        with suppress(ValueError):  # labels that are all numbers go by value
            labels = sorted(labels, key=float)
        places: dict[str | None, float] = {label: place for place, label in enumerate(labels)}
        places[None] = np.nan
        return Column(name, np.array([places[cell] for cell in cells], float), tuple(labels), role)

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], Floats]:
        """Return the column's different values as sorted text, and the place of each cell among them."""
        if self.labels is not None:
            return self.labels, self.values
        present = np.unique(self.values[~np.isnan(self.values)])
        places = np.where(np.isnan(self.values), np.nan, np.searchsorted(present, self.values))
        return tuple(map(date_text if self.dated else exact, present.tolist())), places

    @cached_property
    def holds_classes(self) -> bool:
        """Tell whether a target is text, two different whole numbers, or up to 10 that each repeat."""
        if self.task or self.labels is not None:
            return self.task != "numbers"
        present = self.values[~np.isnan(self.values)]
        if self.dated or (present != np.round(present)).any():
            return False
        counts = np.unique(present, return_counts=True)[1]
        return len(counts) == 2 or (0 < len(counts) <= MAX_NUMBERED_CLASSES and bool(counts.min() > 1))

    def cell(self, row: int) -> str | float | None:
        value = float(self.values[row])
        if np.isnan(value):
            return None
        return (
            self.labels[int(value)] if self.labels is not None else date_text(value) if self.dated else value
        )


def in_one_array(columns: Iterable[Column], count: int, rows: int) -> tuple[Column, ...]:
    """Put `count` columns of `rows` values into one array. A network then reads them without a copy."""
    placed = []
    for column, place in zip(columns, np.empty((count, rows)), strict=True):
        place[:] = column.values
        place.flags.writeable = False
        placed.append(replace(column, values=place))
    return tuple(placed)
