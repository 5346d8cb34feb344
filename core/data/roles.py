"""Choosing which columns are inputs, which are targets, and which are left out."""

from collections.abc import Iterable
from dataclasses import replace

from ..errors import BadInput, quoted
from .column import Column, Task
from .dataset import Dataset
from .hints import UNNAMED_INDEX, is_empty, reasons_to_ignore
from .reading.cells import with_type


def choose(
    data: Dataset,
    targets: Iterable[str] = (),
    ignore: Iterable[str] = (),
    task: Task | None = None,
    default_target: bool = True,
    use: Iterable[str] = (),
) -> Dataset:
    """Give each column its role. Columns go by name, or by number from 1.

    When none is a target, the last becomes one. Whenever targets are picked, inputs such as ids are left out,
    each with its reason, unless `use` names them. What the user has ignored before stays ignored.
    Turn `default_target` off when `bind` comes next, so that a network finds every column that it reads.
    """
    wanted, unwanted, kept = ({data.find(name) for name in names} for names in (targets, ignore, use))
    for column in unwanted & (wanted | kept):
        role = "a target" if column in wanted else "used"
        raise BadInput(f"Column {quoted(column.name)} cannot be both {role} and ignored.")
    earlier = set(data.having("target")) - unwanted
    picking = default_target and bool(wanted or not earlier)

    def is_open(column: Column) -> bool:
        reconsidered = picking and column.reason not in (None, UNNAMED_INDEX)
        return column not in unwanted and (column.role != "ignored" or reconsidered)

    used = [column for column in data.columns if column in wanted or column in kept or is_open(column)]
    if not used:
        raise BadInput("Every column is ignored, so there is nothing to read.")
    wanted = wanted or earlier
    if not wanted and default_target:
        wanted = {next((column for column in reversed(used) if not is_empty(column)), used[-1])}
    inputs = dict.fromkeys(column for column in used if column not in wanted)
    aims = {column: as_target(column, task) for column in used if column in wanted}
    reasons = reasons_to_ignore(data, list(inputs), list(aims.values())) if picking else {}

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
    return chosen if same else replace(chosen, picture=None)


def as_target(column: Column, task: Task | None = None) -> Column:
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
