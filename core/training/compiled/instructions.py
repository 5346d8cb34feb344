"""The kernel's inner loops, written out as vector instructions: sweeps, updates and matrix products."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .lanes import DOUBLE, VECTOR, Lanes
from .operations import CODES, FIRST, GRADIENT, LANES, OPERANDS, ROLE, SWEEPS, UPDATES, Operation

_WHOLE: Any = ir.IntType(64)
_POINTER = types.CPointer(types.float64)
_INT, _FLOAT = types.int64, types.float64


def _at(builder: Any, pointer: Any, offset: Any, times: Any = 1) -> Any:
    offset, times = (_WHOLE(number) if isinstance(number, int) else number for number in (offset, times))
    return builder.gep(pointer, [builder.mul(offset, times)], inbounds=True)


def _steps(builder: Any, count: Any, step: int = 1) -> Any:
    return cgutils.for_range_slice(builder, _WHOLE(0), count, _WHOLE(step))


def _cases(builder: Any, code: Any, cases: dict[int, Any]) -> Iterator[Any]:
    """Yields each case with the builder inside its branch of a switch."""
    done = builder.append_basic_block()
    switch = builder.switch(code, done)
    for number, case in cases.items():
        block = builder.append_basic_block()
        switch.add_case(_WHOLE(number), block)
        builder.position_at_end(block)
        yield case
        builder.branch(done)
    builder.position_at_end(done)


def _apply(builder: Any, operation: Operation, given: Any, rows: list[Any], count: Any) -> list[Any]:
    """Run a formula along `count` numbers of `rows`, and return its totals."""
    totals = [cgutils.alloca_once_value(builder, VECTOR([-0.0] * LANES)) for _ in range(operation.totals)]
    with _steps(builder, count, LANES) as (at, _):
        places = [_at(builder, row, at) for row in rows]
        operands = [Lanes.load(builder, place) for place in places]
        results = operation.formula(given, *operands)
        stored = len(results) - len(totals)
        for result, place in zip(results[:stored], places, strict=False):
            if result is not None:
                operands[0].like(result).store(place)
        for result, total in zip(results[stored:], totals, strict=True):
            (Lanes.load(builder, total) + result).store(total)
    return [Lanes.load(builder, total).total() for total in totals]


def _instruction(result: Any, *kinds: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `write(builder, *arguments)` callable from the kernel, as a function of one tuple."""

    def decorate(write: Callable[..., Any]) -> Any:
        def typed(_typing: Any, arguments: Any) -> Any:
            def generate(context: Any, builder: Any, _signature: Any, packed: Any) -> Any:
                values = zip(cgutils.unpack_tuple(builder, packed[0]), arguments, kinds, strict=True)
                cast = [context.cast(builder, value, given, kind) for value, given, kind in values]
                return write(builder, *cast)

            return result(arguments), generate

        return intrinsic(typed)

    return decorate


def _pointer(_typing: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), generate


pointer: Any = intrinsic(_pointer)
"""An array's data. Indexing a pointer skips the test for negative indices."""


@_instruction(_POINTER, _POINTER, _INT)
def shifted(builder: Any, start: Any, offset: Any) -> Any:
    return _at(builder, start, offset)


@_instruction(types.void, _INT, _INT, _POINTER, _INT, _POINTER, _INT, *[_INT] * OPERANDS)
def sweep(
    builder: Any, code: Any, count: Any, cell: Any, plane: Any, memory: Any, width: Any, *rows: Any
) -> None:
    """One of `SWEEPS`, on `count` rows of `width` numbers from each of `rows` on."""

    def once(operation: Operation, cell: Any, starts: list[Any], length: Any) -> None:
        totals = _apply(builder, operation, Lanes.repeat(builder, builder.load(cell)), starts, length)
        for total, into in zip(totals, (GRADIENT, FIRST), strict=False):
            place = _at(builder, cell, plane, into)
            builder.store(builder.fadd(builder.load(place), total), place)

    for operation in _cases(builder, code, {CODES[name]: entry for name, entry in SWEEPS.items()}):
        used = len(inspect.signature(operation.formula).parameters) - 1
        starts = [_at(builder, memory, row, width) for row in rows[:used]]
        if operation.each:
            with _steps(builder, count) as (row, _):
                moved = [_at(builder, start, row, width) for start in starts]
                once(operation, _at(builder, cell, row), moved, width)
        else:
            once(operation, cell, starts, builder.mul(count, width))


@_instruction(_FLOAT, _INT, _POINTER, _INT, *[_FLOAT] * 5)
def update(builder: Any, code: Any, cells: Any, plane: Any, *numbers: Any) -> Any:
    """One of `UPDATES`, with (rate, momentum, l1, l2, n). Returns NaN if anything overflowed."""
    check = cgutils.alloca_once_value(builder, DOUBLE(0))
    planes = [_at(builder, cells, plane, number) for number in range(ROLE + 1)]
    given = [Lanes.repeat(builder, number) for number in numbers]
    for operation in _cases(builder, code, dict(enumerate(UPDATES.values()))):
        builder.store(_apply(builder, operation, given, planes, plane)[0], check)
    return builder.load(check)


@_instruction(types.void, _INT, _POINTER, _INT, *[_POINTER] * LANES)
def transpose(builder: Any, count: Any, into: Any, stride: Any, *rows: Any) -> None:
    """Write `count` numbers of each of four rows as four columns."""
    with _steps(builder, count, LANES) as (at, _):
        a, b, c, d = (Lanes.load(builder, _at(builder, row, at)) for row in rows)
        for odd in (0, 1):
            picks = [odd, 4 + odd, 2 + odd, 6 + odd]
            top, bottom = a.shuffle(b, picks), c.shuffle(d, picks)
            for half in (0, 2):
                column = top.shuffle(bottom, [half, half + 1, half + 4, half + 5])
                column.store(_at(builder, into, builder.add(at, _WHOLE(odd + half)), stride))


def _product_tile(height: int, vectors: int) -> Any:
    """C += A × B for a piece of C that stays in registers. Only A may have a stride along its rows."""

    @_instruction(types.void, _INT, _POINTER, _INT, _INT, _POINTER, _INT, _POINTER, _INT)
    def tile(
        builder: Any, depth: Any, a: Any, a_down: Any, a_along: Any, b: Any, b_down: Any, c: Any, c_down: Any
    ) -> None:
        places = {
            (row, column): _at(builder, _at(builder, c, c_down, row), column * LANES)
            for row in range(height)
            for column in range(vectors)
        }
        sums = {
            key: cgutils.alloca_once_value(builder, Lanes.load(builder, at).code)
            for key, at in places.items()
        }
        with _steps(builder, depth) as (step, _):
            a_now, b_now = _at(builder, a, step, a_along), _at(builder, b, step, b_down)
            right = [Lanes.load(builder, _at(builder, b_now, column * LANES)) for column in range(vectors)]
            for row in range(height):
                left = Lanes.repeat(builder, builder.load(_at(builder, a_now, a_down, row)))
                for column in range(vectors):
                    total = sums[row, column]
                    left.times_plus(right[column], Lanes.load(builder, total)).store(total)
        for key, place in places.items():
            Lanes.load(builder, sums[key]).store(place)

    return tile


tile_4x3, tile_4x2, tile_4x1, tile_1x3, tile_1x2, tile_1x1 = (
    _product_tile(height, vectors) for height in (4, 1) for vectors in (3, 2, 1)
)
