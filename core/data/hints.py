"""Columns that look like inputs, and may be better left out."""

import re

import numpy as np

from ..errors import quoted
from .column import Column
from .dataset import Dataset

_FEWEST_ROWS, _MOST_ROWS, _MOST_COLUMNS = 20, 2_000, 200
_ID_NAME = re.compile(r"(?i:(^|[\W_])id$|^id[\W_]|^(index|row)$)|[a-z]I[dD]$")


def names_rows(column: Column) -> bool:
    """Surely an id: different in every row, and either text or whole numbers under a name that says so."""
    if column.problem or len(column.values) < _FEWEST_ROWS:
        return False
    if column.labels is not None:
        return len(column.labels) == len(column.values)
    return bool(_ID_NAME.search(column.name)) and _share_of_own_numbers(column) == 1


def doubt(data: Dataset) -> str:
    """A sentence on an input that may be a target or an id, where only the user can tell."""
    inputs = data.having("input")[:_MOST_COLUMNS]
    stems = {_stem(column): column for column in data.having("target")}
    alike = [column for column in inputs if _stem(column) in stems]
    if alike and len(alike) < len(inputs) / 2 and data.named:
        return (
            f"{quoted(alike[0].name)} is named like the target {quoted(stems[_stem(alike[0])].name)}. "
            "If it is a result too, tick it as a target."
        )
    for column in inputs:
        placed = column is data.columns[0] or _ID_NAME.search(column.name)
        if placed and len(data) >= _FEWEST_ROWS and _share_of_own_numbers(column) >= 0.9:
            return (
                f"{quoted(column.name)} has another whole number in nearly every row. "
                "If it is an id, untick it: an id teaches nothing about new rows."
            )
    return ""


def _stem(column: Column) -> str:
    return column.name.rstrip("0123456789 _") or column.name


def _share_of_own_numbers(column: Column) -> float:
    values = column.values[:_MOST_ROWS]
    whole = column.labels is None and (values == np.round(values)).all()
    return len(np.unique(values)) / len(values) if whole else 0.0
