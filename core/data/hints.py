"""Columns that look like inputs and should not be: those that are left out, and those that are in doubt."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import quoted
from .column import Column
from .dataset import Dataset

_MIN_ROWS, _SAMPLE_ROWS, _MAX_COLUMNS = 20, 2_000, 200
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^id[\W_]|^(index|row|key|no\.?|nr\.?|#)$)|[a-z]I[dD]$")
EMPTY, UNNAMED_INDEX = "empty", "an unnamed index"
FILE_NAME, LABEL = "the name of the image's file", "a label, which the encoder does not see"
SETTLED = (UNNAMED_INDEX, FILE_NAME, LABEL)
"""The reasons that hold whichever column is the target."""


def reasons_to_ignore(
    data: Dataset, inputs: Sequence[Column], targets: Sequence[Column]
) -> dict[Column, str]:
    """Find the inputs that teach nothing about new rows, or give the answer away.

    At least one input is always left.
    """
    # In a whole truth table, an input that equals the target is the answer that is looked for.
    every_pattern = len(inputs) < 21 and len(data) == 2 ** len(inputs)
    if every_pattern and all(len(column.categories[0]) == 2 for column in inputs):
        return {}
    found = {column: reason for column in inputs if (reason := _reason(data, column, targets))}
    if len(found) == len(inputs) > 0:
        del found[min(found, key=lambda column: (found[column] == EMPTY, column.labels is not None))]
    return found


def is_empty(column: Column) -> bool:
    return bool(np.isnan(column.values[:1]).any() and np.isnan(column.values).all())


def _reason(data: Dataset, column: Column, targets: Sequence[Column]) -> str | None:
    if is_empty(column):
        return EMPTY
    if len(column.values) < _MIN_ROWS or column.pixel:
        return None
    if _counts_rows(column, column is data.columns[0]):
        return "a row counter"
    if _ID_NAME.search(column.name) and _share_of_own_values(column) >= 0.9:
        return "an id"
    if column.problem:
        return None
    if not data.named and _looks_like_serial_numbers(column, targets):
        return "an id"
    for target in targets[:_MAX_COLUMNS]:
        if _is_copy(column, target):
            return f"a copy of the target {quoted(target.name)}"
    if column.labels:
        present = np.count_nonzero(~np.isnan(column.values))
        if len(column.labels) > max(present / 2, _MIN_ROWS / 2):
            return f"text that hardly repeats ({len(column.labels):,} values in {present:,} cells)"
    return None


def _counts_rows(column: Column, is_first: bool) -> bool:
    """Look for 1, 2, 3 or 0, 1, 2. At the start of a table they may have been shuffled."""
    values = column.values
    if column.type != "number" or column.problem or not (is_first or values[1] - 1 == values[0]):
        return False
    values = np.sort(values) if is_first else values
    return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))


def _looks_like_serial_numbers(column: Column, targets: Sequence[Column]) -> bool:
    """Look for long whole numbers that seldom repeat, and tell next to nothing about the targets."""
    if column.type != "number" or (column.values[:_SAMPLE_ROWS] < 10_000).any():
        return False
    step = len(column.values) // _SAMPLE_ROWS + 1
    for target in targets[:_MAX_COLUMNS]:
        pairs = np.array([column.values[::step], target.values[::step]])
        pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
        if pairs.shape[1] < _MIN_ROWS or not np.ptp(pairs[1]):
            return False
        if abs(np.corrcoef(pairs[0].argsort().argsort(), pairs[1] / abs(pairs[1]).max())[0, 1]) > 0.2:
            return False
    return _share_of_own_values(column) >= 0.9


def _is_copy(column: Column, target: Column) -> bool:
    """Tell whether the column has the target's numbers, or a label of its own for each of its classes."""
    step = len(column.values) // 200 + 1  # a sample first, for speed
    if not _pair_up(column.values[::step], target.values[::step]):
        return False
    both = ~(np.isnan(column.values) | np.isnan(target.values))
    ours, theirs = column.values[both], target.values[both]
    if len(ours) < max(_MIN_ROWS, np.count_nonzero(~np.isnan(target.values)) / 2):
        return False
    if column.labels is None and target.labels is None and np.array_equal(ours, theirs):
        return True
    return target.holds_classes and 1 < len(np.unique(theirs)) <= len(theirs) / 2 and _pair_up(ours, theirs)


def _pair_up(first: Floats, second: Floats) -> bool:
    """Tell whether each value of the one always comes with the same value of the other, and the reverse."""
    both = ~(np.isnan(first) | np.isnan(second))
    first, second = first[both], second[both]
    return len(np.unique(first)) == len(np.unique(second)) == len(np.unique(first + 1j * second))


def doubt(data: Dataset) -> str:
    """Return a sentence on an input that may be a target or an id, where only the user can tell."""
    inputs = [column for column in data.having("input") if not column.pixel][:_MAX_COLUMNS]
    stems = {_stem(column): column for column in data.columns if column.role == "target"}
    alike = [column for column in inputs if _stem(column) in stems]
    if alike and len(alike) < len(inputs) / 2 and data.named:
        return (
            f"{quoted(alike[0].name)} is named like the target {quoted(stems[_stem(alike[0])].name)}. "
            "If it is a result too, tick it as a target."
        )
    first = data.columns[0] if len(inputs) > 1 else None
    if first and first is inputs[0] and first.type == "number" and _share_of_own_values(first) >= 0.9:
        return (
            f"{quoted(first.name)} has another whole number in nearly every row. "
            "If it is an id, untick it: an id teaches nothing about new rows."
        )
    return ""


def _stem(column: Column) -> str:
    return column.name.rstrip("0123456789 _") or column.name


def _share_of_own_values(column: Column) -> float:
    """Return the share of rows with a text or a whole number that no earlier row has."""
    values = column.values[:_SAMPLE_ROWS]
    values = values[~np.isnan(values)]
    whole = len(values) >= _MIN_ROWS and (values == np.round(values)).all() and not column.dated
    return len(np.unique(values)) / len(values) if whole else 0.0
