"""What a data set comes to once its roles are chosen: the rows used and skipped, and its classes."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..errors import BadInput, quoted
from ..text import counted, short
from .column import Column, ColumnType
from .dataset import Dataset
from .dates import date_text


class Summary(NamedTuple):
    rows: Ints
    """The places of the rows that have their targets, and at least one input."""
    skipped: Ints
    inputs: list[str]
    targets: list[str]
    classes: dict[str, int] | None
    """Label → its count among `rows`, when there is one target and it holds classes."""
    types: dict[str, ColumnType]
    """Each input's type."""
    ignored: dict[str, str]
    """Each ignored column's reason."""


def summarize(data: Dataset) -> Summary:
    """Count the rows and the classes. Raise `BadInput` when a used column has a faulty cell."""
    inputs, targets = data.having("input"), data.having("target")
    for column in inputs + targets:
        if column.problem:
            raise BadInput(column.problem)
    usable = data.usable_rows()
    rows, skipped = np.flatnonzero(usable), np.flatnonzero(~usable)
    classes = label_counts(targets[0], rows) if len(targets) == 1 and targets[0].holds_classes else None
    types: dict[str, ColumnType] = {column.name: column.type for column in inputs}
    ignored = {column.name: column.reason or "left out by choice" for column in data.having("ignored")}
    return Summary(rows, skipped, list(types), [c.name for c in targets], classes, types, ignored)


def label_counts(column: Column, rows: Ints) -> dict[str, int]:
    """Count each of the column's values in `rows`, in class order. Absent ones are left out."""
    labels, places = column.categories
    counts = np.bincount(places[rows].astype(np.intp), minlength=len(labels))
    return {label: count for label, count in zip(labels, counts.tolist(), strict=True) if count}


def require_rows(data: Dataset, summary: Summary) -> None:
    """Raise `BadInput` when no row can be used, naming the column that lacks the most."""
    if len(summary.rows):
        return
    if not len(data):
        raise BadInput("The data has no rows.")
    used = [data.by_name[name] for name in summary.targets + summary.inputs]
    worst = max(used, key=lambda column: int(np.isnan(column.values).sum()))
    raise BadInput(
        f"Every row lacks its target or all its inputs: column {quoted(worst.name)} lacks "
        f"{np.isnan(worst.values).sum():,} of {len(data):,}. Fill it in, or ignore it."
    )


def describe_column(column: Column) -> str:
    """Say what a column holds, such as `numbers from 4.3 to 7.9, 2 missing`."""
    present = column.values[~np.isnan(column.values)]
    if not len(present):
        return "empty"
    if column.problem:
        text = f"{column.type}s, with a cell that cannot be read"
    elif column.serves_as("target") and column.holds_classes:
        text = counted(len(np.unique(present)), "class", "classes")
    elif column.labels is not None:
        text = f"text with {counted(len(np.unique(present)), 'value')}"
    elif column.dated:
        text = f"dates from {date_text(present.min())} to {date_text(present.max())}"
    else:
        text = f"numbers from {short(present.min(), 4)} to {short(present.max(), 4)}"
    missing = len(column.values) - len(present)
    return f"{text}, {missing:,} missing" if missing else text


def describe_skipped(data: Dataset, summary: Summary, most: int = 8) -> str:
    if not len(summary.skipped):
        return "None skipped."
    places = ", ".join(map(data.place, summary.skipped[:most].tolist()))
    more = f" and {len(summary.skipped) - most:,} more" if len(summary.skipped) > most else ""
    return (
        f"{counted(len(summary.skipped), 'row')} skipped for lack of a target or of inputs: {places}{more}."
    )


def describe_ignored(data: Dataset) -> list[str]:
    """Return a sentence for each column that the program has left out."""
    columns = (column for column in data.having("ignored") if column.reason)
    return [f"Leaving out {quoted(column.name)}: {column.reason}." for column in columns]
