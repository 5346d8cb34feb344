"""Sequences as ordinary rows, with a column for each step: x(1), x(2) and so on."""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import limits
from ..arrays import Floats
from ..errors import BadInput, quoted
from ..network.recurrence.steps import MAX_STEPS, at_step, check_steps
from .column import Column
from .dataset import Dataset
from .noise import blurred
from .reading.cells import with_type
from .truth import truth_rows

if TYPE_CHECKING:  # every command loads this module, and NumPy's random numbers are slow to load
    from numpy.random import Generator as Random

USUAL_STEPS, USUAL_WINDOW = 4, 7
_MAX_BITS_OF_A_WHOLE_TABLE, _USUAL_ROWS = 8, 500
_NEXT = "(next)"
_OF_STEP = re.compile(r"(.*)\(([1-9]\d{0,3})\)", re.DOTALL)


class SequenceShape(NamedTuple):
    inputs: tuple[str, ...]
    """The names of one step's inputs, without the step's number."""
    outputs: tuple[str, ...]
    steps: int
    last_only: bool
    """Whether only the last step has targets."""


# Generated sequences of bits. Each gives inputs of shape (rows, steps, inputs), and targets of (rows, steps).


def _bits(rng: "Random", count: int, steps: int, inputs: int) -> Floats:
    """Take every pattern once if there are few, and otherwise draw `count` of them."""
    check_steps(steps)
    if not count and steps * inputs <= _MAX_BITS_OF_A_WHOLE_TABLE:
        return truth_rows(steps * inputs).reshape(-1, steps, inputs)
    limits.CELLS.check(count * steps * (inputs + 1))
    return rng.integers(2, size=(count or _USUAL_ROWS, steps, inputs)).astype(float)


def running_parity(rng: "Random", count: int, noise: float, steps: int) -> tuple[Floats, Floats]:
    """Ask at each step whether the number of ones so far is odd."""
    bits = _bits(rng, count, steps, 1)
    return blurred(rng, bits, noise / 2), bits[..., 0].cumsum(axis=1) % 2


def binary_addition(rng: "Random", count: int, noise: float, steps: int) -> tuple[Floats, Floats]:
    """Ask for the bits of a sum, from the lowest up. The last carry is left out."""
    bits = _bits(rng, count, steps, 2)
    sums, carry = np.empty(bits.shape[:2]), np.zeros(len(bits))
    for step in range(steps):
        carry, sums[:, step] = np.divmod(bits[:, step].sum(axis=1) + carry, 2)
    return blurred(rng, bits, noise / 2), sums


def delayed_echo(rng: "Random", count: int, noise: float, steps: int, delay: int) -> tuple[Floats, Floats]:
    """Ask for the input of `delay` steps before, or for 0 where there is none yet."""
    if steps <= delay:
        raise BadInput(f"An echo after {delay} steps needs {delay + 1} steps or more, not {steps}.")
    bits = _bits(rng, count, steps, 1)
    return blurred(rng, bits, noise / 2), np.pad(bits[:, :-delay, 0], ((0, 0), (delay, 0)))


def sequence_columns(inputs: Floats, targets: Floats) -> tuple[Column, ...]:
    """Name the columns of generated sequences: the inputs step by step, and then the targets."""
    names, steps = "x" if inputs.shape[2] == 1 else "ab", range(targets.shape[1])
    return (
        *(
            Column(at_step(name, t + 1), inputs[:, t, place])
            for t in steps
            for place, name in enumerate(names)
        ),
        *(Column(f"y({t + 1})", targets[:, t], role="target", task="classes") for t in steps),
    )


# Windows over a column


def series_columns(table: Dataset) -> list[Column]:
    """List the columns that hold numbers."""
    return [c for c in table.columns if c.type == "number" and not c.problem and not np.isnan(c.values).all()]


def windows(table: Dataset, name: str | None = None, steps: int = USUAL_WINDOW) -> Dataset:
    """Make a row of each run of `steps` values in a column, with the value after them as its target.

    Without a `name` it is the last column of numbers. A column of dates puts the rows in the order of time.
    """
    usable = series_columns(table)
    if name is None and not usable:
        faults = (column.problem for column in reversed(table.columns) if column.problem)
        raise BadInput(next(faults, "Windows need a column of numbers, and this table has none."))
    column = usable[-1] if name is None else table.find(name)
    column = with_type(column, "number") if column.labels else column
    if column.problem:
        raise BadInput(f"Windows need a column of numbers. {column.problem}")
    series = column.values
    if dates := next((each for each in table.columns if each.dated and not each.problem), None):
        # A row without a date, such as a total, has no place in time.
        series = series[np.argsort(dates.values, kind="stable")[: np.count_nonzero(~np.isnan(dates.values))]]
    return _windows(column.name, series, steps, table.source)


def _windows(name: str, series: Floats, steps: int, source: str) -> Dataset:
    check_steps(steps)
    if (count := len(series) - steps) < 1:
        raise BadInput(
            f"Such windows need {steps + 1} values or more, and {quoted(name)} has {len(series):,}."
        )
    limits.CELLS.check(count * (steps + 1))
    inputs = (Column(at_step(name, t + 1), series[t : t + count]) for t in range(steps))
    return Dataset((*inputs, Column(name + _NEXT, series[steps:], role="target", task="numbers")), source)


def is_windows(data: Dataset) -> bool:
    """Tell whether the rows are windows in the order of time. The names tell, so a CSV file keeps this."""
    ends = (name.removesuffix(_NEXT) for name in data.by_name if name.endswith(_NEXT))
    return any(at_step(name, 1) in data.by_name for name in ends)


def with_window_steps(data: Dataset, steps: int) -> Dataset:
    """Cut the same series into windows of another length."""
    *inputs, target = columns = data.having("input") + data.having("target")
    rows = np.column_stack([column.values for column in columns])
    if not np.array_equal(rows[1:, :-1], rows[:-1, 1:], equal_nan=True):
        raise BadInput(
            "These windows have been edited, so they are no longer one series. Cut new ones from the table."
        )
    series = np.append([column.values[0] for column in inputs], target.values)
    return _windows(target.name.removesuffix(_NEXT), series, steps, data.source)


# Recognising sequences


def _stems(columns: list[Column]) -> tuple[tuple[str, ...], int] | None:
    """Find the names that repeat and the number of steps, if the columns are just those, step by step."""
    found = [_OF_STEP.fullmatch(column.name) for column in columns]
    stems = tuple(dict.fromkeys(match[1] for match in found if match))
    steps = len(columns) // max(len(stems), 1)
    names = {at_step(stem, t + 1) for t in range(steps) for stem in stems}
    return (stems, steps) if 2 <= steps <= MAX_STEPS and names == {c.name for c in columns} else None


def sequence_shape(data: Dataset | None) -> SequenceShape | None:
    """Read the shape of a sequence from the columns' names, if they have a number for each step."""
    if data is None or data.truth_table or not (inputs := _stems(data.having("input"))):
        return None
    targets = data.having("target")
    if (outputs := _stems(targets)) and outputs[1] == inputs[1]:
        return SequenceShape(inputs[0], *outputs, last_only=False)
    names = tuple(column.name for column in targets)
    return SequenceShape(inputs[0], names, inputs[1], last_only=True) if names else None
