"""What the user can say about a table, in place of the reader's guesses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...errors import BadInput
from ...network.pictures import PictureShape
from ..column import ColumnType
from ..dates import DateOrder


class Unclear(BadInput):
    """The table cannot be read as it was guessed, and one of the `ReadOptions` may help."""


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader."""

    sheet: str | None = None
    """A workbook's sheet, by name or by number from 1."""
    header: int | None = None
    """The line that names the columns, counting from 1, or 0 when there is none."""
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    dates: DateOrder | None = None
    """The order of day, month and year in a date such as 01/02/2024."""
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    """A column's name, or its number from 1 → its type."""
    expected: Mapping[str, ColumnType] = field(default_factory=dict)
    """The types that a network was built for, by name. The table need not have these columns."""
    picture: PictureShape | None = None
    """The size that the images of a folder are brought to."""


GUESS_ALL = ReadOptions()
