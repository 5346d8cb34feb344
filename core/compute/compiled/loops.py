"""Loops written out as vector instructions: a formula along rows, and a piece of a matrix product."""

import inspect
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .lanes import DOUBLE, WHOLE, Lanes
from .operations import LANES, Operation


def whole(number: Any) -> Any:
    return WHOLE(number) if isinstance(number, int) else number


def at(builder: Any, pointer: Any, offset: Any, times: Any = 1) -> Any:
    return builder.gep(pointer, [builder.mul(whole(offset), whole(times))], inbounds=True)


def variable(builder: Any, first: Any) -> Any:
    """A place that holds `first` from here on. The compiler keeps it in a register."""
    with builder.goto_entry_block():
        place = builder.alloca(first.type)
    builder.store(first, place)
    return place


@contextmanager
def steps(builder: Any, stop: Any, step: int = 1, start: Any = 0) -> Generator[Any]:
    """What is written inside runs for each number of `range(start, stop, step)`."""
    before, (test, body, after) = builder.block, (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    number = builder.phi(WHOLE)
    number.add_incoming(whole(start), before)
    builder.cbranch(builder.icmp_signed("<", number, whole(stop)), body, after)
    builder.position_at_end(body)
    yield number
    number.add_incoming(builder.add(number, WHOLE(step), flags=["nsw"]), builder.block)
    builder.branch(test)
    builder.position_at_end(after)


def apply(
    builder: Any, operation: Operation, given: Any, rows: list[Any], count: Any, lanes: int = LANES
) -> list[Any]:
    """Run a formula along `count` numbers of `rows`, and return its totals."""
    totals = [variable(builder, Lanes.repeat(builder, DOUBLE(-0.0)).code) for _ in range(operation.totals)]
    with steps(builder, count, lanes) as step:
        places = [at(builder, row, step) for row in rows]
        operands = [Lanes.load(builder, place, lanes) for place in places]
        results = operation.formula(given, *operands)
        stored = len(results) - len(totals)
        for result, place in zip(results[:stored], places, strict=False):
            if result is not None:
                operands[0].like(result).store(place)
        for result, total in zip(results[stored:], totals, strict=True):
            (Lanes.load(builder, total) + result).store(total)
    return [Lanes.load(builder, total).total() for total in totals]


def sweep_rows(
    builder: Any,
    operation: Operation,
    count: Any,
    cell: Any,
    memory: Any,
    width: Any,
    rows: Sequence[Any],
    lanes: int = LANES,
) -> Iterator[tuple[Any, list[Any]]]:
    """Run on `count` rows of `width` numbers from each of `rows` on. Yields a cell and its totals."""

    def once(cell: Any, starts: list[Any], length: Any) -> tuple[Any, list[Any]]:
        given = Lanes.repeat(builder, builder.load(cell), lanes)
        return cell, apply(builder, operation, given, starts, length, lanes)

    used = len(inspect.signature(operation.formula).parameters) - 1
    starts = [at(builder, memory, row, width) for row in rows[:used]]
    if operation.each:
        with steps(builder, count) as row:
            yield once(at(builder, cell, row), [at(builder, start, row, width) for start in starts], width)
    else:
        yield once(cell, starts, builder.mul(count, width))


def product_tile(builder: Any, height: int, vectors: int, *operands: Any, sizes: bool = False) -> None:
    """C += A × B, or with `sizes` |A| × |B|, for a piece of C that stays in registers.

    Only A may have a stride along its rows.
    """
    depth, a, a_down, a_along, b, b_down, c, c_down = operands
    places = {
        (row, column): at(builder, at(builder, c, c_down, row), column * LANES)
        for row in range(height)
        for column in range(vectors)
    }
    sums = {key: variable(builder, Lanes.load(builder, place).code) for key, place in places.items()}
    with steps(builder, depth) as step:
        a_now, b_now = at(builder, a, step, a_along), at(builder, b, step, b_down)
        right = [Lanes.load(builder, at(builder, b_now, column * LANES)) for column in range(vectors)]
        for row in range(height):
            left = Lanes.repeat(builder, builder.load(at(builder, a_now, a_down, row)))
            for column in range(vectors):
                factors = (abs(left), abs(right[column])) if sizes else (left, right[column])
                total = sums[row, column]
                factors[0].times_plus(factors[1], Lanes.load(builder, total)).store(total)
    for key, place in places.items():
        Lanes.load(builder, sums[key]).store(place)
