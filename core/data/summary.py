"""What a data set comes to once its roles are chosen: the rows used and skipped, and its classes."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..errors import BadInput, quoted
from ..text import counted, short
from .column import Column
from .dataset import Dataset


class Summary(NamedTuple):
    rows: Ints
    """The places of the rows that have every used value."""
    skipped: Ints
    inputs: list[str]
    targets: list[str]
    classes: dict[str, int] | None
    """Label → its count among `rows`, when there is one target and it holds classes."""


def summarize(data: Dataset) -> Summary:
    """Raises `BadInput` when a used column has a faulty cell."""
    inputs, targets = data.having("input"), data.having("target")
    missing = np.zeros(len(data), bool)
    for column in inputs + targets:
        if column.problem:
            raise BadInput(column.problem)
        missing |= np.isnan(column.values)
    rows = np.flatnonzero(~missing)
    classes = label_counts(targets[0], rows) if len(targets) == 1 and targets[0].holds_classes else None
    return Summary(
        rows, np.flatnonzero(missing), [c.name for c in inputs], [c.name for c in targets], classes
    )


def label_counts(column: Column, rows: Ints) -> dict[str, int]:
    """How often each of the column's values occurs in `rows`, in class order. Absent ones are left out."""
    labels, places = column.categories
    counts = np.bincount(places[rows].astype(np.intp), minlength=len(labels))
    return {label: count for label, count in zip(labels, counts.tolist(), strict=True) if count}


def require_rows(data: Dataset, summary: Summary) -> None:
    """Raise `BadInput` when no row is complete, naming the column that lacks the most."""
    if len(summary.rows):
        return
    if not len(data):
        raise BadInput("The data has no rows.")
    used = [data.by_name[name] for name in summary.inputs + summary.targets]
    worst = max(used, key=lambda column: int(np.isnan(column.values).sum()))
    raise BadInput(
        f"Every row has a missing value: column {quoted(worst.name)} lacks "
        f"{np.isnan(worst.values).sum():,} of {len(data):,}. Fill it in, or ignore it."
    )


def describe_column(column: Column) -> str:
    """Such as `numbers from 4.3 to 7.9, 2 missing`."""
    present = column.values[~np.isnan(column.values)]
    if not len(present):
        return "empty"
    if column.problem:
        text = "numbers, with a cell that cannot be read"
    elif column.role == "target" and column.holds_classes:
        text = counted(len(np.unique(present)), "class", "classes")
    elif column.labels is not None:
        text = f"text with {counted(len(np.unique(present)), 'value')}"
    else:
        text = f"numbers from {short(present.min(), 4)} to {short(present.max(), 4)}"
    missing = len(column.values) - len(present)
    return f"{text}, {missing:,} missing" if missing else text


def describe_skipped(data: Dataset, summary: Summary, most: int = 8) -> str:
    if not len(summary.skipped):
        return "None skipped."
    places = ", ".join(map(data.place, summary.skipped[:most].tolist()))
    more = f" and {len(summary.skipped) - most:,} more" if len(summary.skipped) > most else ""
    return f"{counted(len(summary.skipped), 'row')} skipped for a missing value: {places}{more}."
