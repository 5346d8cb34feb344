"""Choosing which columns are inputs, which are targets, and which are left out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..errors import BadInput, quoted
from .column import Column, Role, Task
from .dataset import Dataset


def choose(
    data: Dataset,
    targets: Iterable[str] = (),
    ignore: Iterable[str] = (),
    task: Task | None = None,
    default_target: bool = True,
) -> Dataset:
    """With these roles. Columns go by name, or by number from 1, and ignored ones stay ignored.

    When none is a target, the last becomes one, unless `default_target` is off: that leaves it to `bind`.
    """
    wanted, unwanted = ({data.find(name) for name in names} for names in (targets, ignore))
    for column in data.columns:
        if column in wanted and column in unwanted:
            raise BadInput(f"Column {quoted(column.name)} cannot be both a target and ignored.")
    used = [c for c in data.columns if c in wanted or (c not in unwanted and c.role != "ignored")]
    if not used:
        raise BadInput("Every column is ignored, so there is nothing to read.")
    wanted = wanted or {column for column in used if column.role == "target"}
    if not wanted and default_target:
        wanted = {used[-1]}
    kept = set(used)

    def cast(column: Column) -> Column:
        if column in wanted:
            return as_target(column, task)
        if column not in kept:
            return replace(column, role="ignored")
        # Until the targets are known, any column may be the one that the task is about.
        return replace(column, role="input", task=None if wanted else task)

    return data.with_columns(map(cast, data.columns))


def with_roles(data: Dataset, roles: Sequence[Role], task: Task | None = None) -> Dataset:
    """With a role for each column. Without a `task`, what the targets hold is read from their values."""
    plain = [replace(column, role=role, task=None) for column, role in zip(data.columns, roles, strict=True)]
    if "target" not in roles:
        raise BadInput("Choose a target: the column that the network is to predict.")
    same = list(roles) == [column.role for column in data.columns]
    columns = tuple(as_target(column, task) if column.role == "target" else column for column in plain)
    return replace(data, columns=columns, picture=data.picture if same else None)


def as_target(column: Column, task: Task | None = None) -> Column:
    task = task or column.task
    if task == "numbers" and column.labels and not column.problem:
        raise BadInput(
            f"Column {quoted(column.name)} holds text, such as {quoted(column.labels[0])}, "
            "so it cannot be read as numbers. Read it as classes, or choose another target."
        )
    # Text among numbers is no fault in a column of classes.
    problem = None if task == "classes" and column.labels else column.problem
    return replace(column, role="target", task=task, problem=problem)
