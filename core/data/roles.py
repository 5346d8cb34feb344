"""Choosing which columns are inputs, which are targets, and which are left out."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..errors import BadInput, quoted
from .column import Column, ColumnTask
from .dataset import Dataset
from .hints import LABEL, SETTLED, is_empty, reasons_to_ignore
from .reading.cells import with_type


def choose(
    data: Dataset,
    targets: Iterable[str] = (),
    ignore: Iterable[str] = (),
    task: ColumnTask | None = None,
    default_target: bool = True,
    use: Iterable[str] = (),
) -> Dataset:
    """Give each column its role. Columns go by name, or by number from 1.

    When none is a target, the last becomes one. Whenever targets are picked, inputs such as ids are left out,
    each with its reason, unless `use` names them. What the user has ignored before stays ignored.
    A target that `use` names is an input too.
    Turn `default_target` off when `bind` comes next, so that a network finds every column that it reads.
    """
    wanted, unwanted, kept = ({data.find(name) for name in names} for names in (targets, ignore, use))
    for column in unwanted & (wanted | kept):
        role = "a target" if column in wanted else "used"
        raise BadInput(f"Column {quoted(column.name)} cannot be both {role} and ignored.")
    earlier = set(data.having("target")) - unwanted
    picking = default_target and bool(wanted or not earlier)

    def is_open(column: Column) -> bool:
        reconsidered = picking and column.reason not in (None, *SETTLED)
        return column not in unwanted and (column.role != "ignored" or reconsidered)

    used = [column for column in data.columns if column in wanted or column in kept or is_open(column)]
    if not used:
        raise BadInput("Every column is ignored, so there is nothing to read.")
    both = wanted & kept if wanted else set(data.having("both"))
    wanted = wanted or earlier
    if not wanted and default_target:
        wanted = {_usual_target(used)}
    inputs = dict.fromkeys(column for column in used if column not in wanted)
    aims = {
        column: (as_both if column in both else as_target)(column, task)
        for column in used
        if column in wanted
    }
    reasons = (
        reasons_to_ignore(data, list(inputs), [aims[c] for c in aims if c not in both]) if picking else {}
    )

    def with_role(column: Column) -> Column:
        if column in aims:
            return aims[column]
        if column not in inputs:
            return replace(column, role="ignored", reason=None if column in unwanted else column.reason)
        if column in reasons and column not in kept:
            return replace(column, role="ignored", reason=reasons[column])
        # Until the targets are known, any column may be the one that the task is about.
        return replace(column, role="input", reason=None, task=column.task if wanted else task or column.task)

    chosen = data.with_columns(map(with_role, data.columns))
    same = [column.role for column in chosen.columns] == [column.role for column in data.columns]
    return chosen if same else replace(chosen, image_size=None)


def _usual_target(columns: list[Column]) -> Column:
    others = [column for column in reversed(columns) if not column.pixel]
    if not others:
        raise BadInput(
            "Every column is a pixel, so none is left to be the target. Add a column of labels, "
            "or make an encoder with --encoder."
        )
    return next((column for column in others if not is_empty(column)), others[0])


def for_encoder(data: Dataset, use: Iterable[str] = ()) -> Dataset:
    """Make every input a target too. Labels and ids are left out, unless `use` names them."""
    kept, used = {data.find(name) for name in use}, [c for c in data.columns if c.role != "ignored"]
    reasons = dict.fromkeys(_labels(used), LABEL)
    reasons |= reasons_to_ignore(data, [c for c in data.having("input") if c not in reasons], [])
    changed = [
        replace(c, role="ignored", reason=reasons[c]) if c in reasons and c not in kept else as_both(c)
        for c in used
    ]
    return replace(data.with_columns(changed), truth_table=False, image_size=None)


def _labels(columns: list[Column]) -> list[Column]:
    """Find the targets, or else a last column of classes. A table of nothing but bits has no label."""
    if len(columns) < 2 or all(
        not (c.labels or c.pixel) and np.isin(c.values, (-1, 0, 1)).all() for c in columns
    ):
        return []
    last = columns[-1]
    targets = [column for column in columns if column.role == "target"]
    return targets or [last] * (last.role == "input" and not last.pixel and _is_label(last))


def _is_label(column: Column) -> bool:
    """Look for classes, or for a count from 1 that numbers the rows of a small table."""
    return column.holds_classes or np.array_equal(column.values, np.arange(len(column.values)) + 1)


def is_for_encoder(data: Dataset) -> bool:
    return 0 < len(data.having("both")) == len(data.having("input")) == len(data.having("target"))


def encoder_labels(data: Dataset) -> Column | None:
    """Find the classes that an encoder does not see, by which its code can be coloured."""
    return next((c for c in reversed(data.columns) if c.reason == LABEL and _is_label(c)), None)


def as_both(column: Column, task: ColumnTask | None = None) -> Column:
    """Make the column an input and a target. Numbers stay numbers, unless there are only two of them."""
    if column.labels is None and not (task or column.task):
        task = "classes" if not column.pixel and len(column.categories[0]) == 2 else "numbers"
    return replace(as_target(column, task), role="both")


def as_target(column: Column, task: ColumnTask | None = None) -> Column:
    """Make the column a target. Text among numbers is no fault in classes, and codes can be numbers."""
    task = task or column.task
    if task == "classes" and column.problem:
        column = with_type(column, "category")
    if task == "numbers" and column.type == "category":
        if (numbers := with_type(column, "number")).problem:
            raise BadInput(
                f"Column {quoted(column.name)} holds text, such as {quoted(column.categories[0][-1])}, "
                "so it cannot be read as numbers. Read it as classes, or choose another target."
            )
        column = numbers
    return replace(column, role="target", task=task, reason=None)
