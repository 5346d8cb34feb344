"""The loops that machine code is made of: sweeps along rows, matrix products, and moving data about."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, Literal

from ..schedule import dropout_factor, dropout_ticket, falling_rate, swap_partner
from .code import Address, Whole
from .memory import Register
from .vector import Vector

Listed = Literal["B", "C"] | None


@dataclass(frozen=True, eq=False)
class TapeOperation:
    """One kind of instruction on a tape. Its operands are whole numbers, mostly places in the memory."""

    write: Callable[..., None]
    """Writes its machine code, given stand-ins for the memory and for each operand."""
    operands: int


def operation(write: Callable[..., None]) -> TapeOperation:
    """Make an operation of a function that takes the memory and the operands."""
    return TapeOperation(write, len(inspect.signature(write).parameters) - 1)


def sweep(
    numbers: int = 0, totals: int = 0, rows: int = 0
) -> Callable[[Callable[..., tuple[Any, ...]]], TapeOperation]:
    """Make an operation of a formula, which is then applied all along some rows of the memory.

    The formula takes `numbers` single numbers, and then rows. It returns new contents for its first rows
    (None keeps one as it is), and then `totals` results that are summed along the row. The operands are the
    rows' length, the place of each argument, and the place that each total is added to.
    A formula that takes any number of arguments must be told how many are `rows`.
    """

    def decorate(formula: Callable[..., tuple[Any, ...]]) -> TapeOperation:
        arguments = numbers + rows if rows else len(inspect.signature(formula).parameters)

        def write(memory: Address, length: Whole, *operands: Whole) -> None:
            code, places = memory.code, [memory + operand for operand in operands]
            given = [Vector.repeated(place, code.lanes) for place in places[:numbers]]
            blank = Vector(code, "poison", code.lanes)
            sums = [blank.like(-0.0).variable() for _ in range(totals)]
            with code.loop(length, code.lanes) as step:
                here = [place + step for place in places[numbers:arguments]]
                results = formula(*given, *(Vector.load(row, code.lanes) for row in here))
                for result, row in zip(results[: len(results) - totals], here, strict=False):
                    if result is not None:
                        blank.like(result).store(row)
                for result, total in zip(results[len(results) - totals :], sums, strict=True):
                    blank.like(result).add_to(total)
            for total, place in zip(sums, places[arguments:], strict=True):
                Vector.load(total, code.lanes).total().add_to(place)

        return TapeOperation(write, 1 + arguments + totals)

    return decorate


@cache
def matrix_product(vectors: int, sizes: bool, listed: Listed = None) -> TapeOperation:
    """Make the operation C += A × B, or with `sizes` |A| × |B|, for B and C that are `vectors` wide.

    A has `height` rows of `depth` numbers. Each `_down` is the step from one row of a matrix to the next.
    The rows of a `listed` matrix lie anywhere: its `_down` is the address of a list of their places.
    """

    def write(memory: Address, height: Whole, depth: Whole, *operands: Whole) -> None:
        a, a_down, a_along, b, b_down, c, c_down = operands
        code, lanes = memory.code, memory.code.lanes

        def row_of(matrix: Listed, first: Whole, down: Whole, row: Whole) -> Address:
            return memory + first + (down.as_address()[row] if matrix == listed else row * down)

        def read(place: Address, how: Callable[[Address, int], Vector]) -> Vector:
            return abs(how(place, lanes)) if sizes else how(place, lanes)

        # A piece of C, of up to four rows, stays in the processor's registers until it is complete.
        counts = (4, 2, 1) if listed else (4, 1)
        stops = [height // count * count for count in counts]
        for count, start, stop in zip(counts, [0, *stops], stops, strict=False):
            with code.loop(stop, count, start) as top:
                rows = [top + row for row in range(count)]
                places = [[row_of("C", c, c_down, row) + n * lanes for n in range(vectors)] for row in rows]
                sums = [[Vector.load(place, lanes).variable() for place in row] for row in places]
                with code.loop(depth) as step:
                    right = [
                        read(row_of("B", b, b_down, step) + n * lanes, Vector.load) for n in range(vectors)
                    ]
                    for row, totals in zip(rows, sums, strict=True):
                        left = read(memory + (a + row * a_down) + step * a_along, Vector.repeated)
                        for factor, total in zip(right, totals, strict=True):
                            left.times_plus(factor, Vector.load(total, lanes)).store(total)
                for place, total in zip(chain(*places), chain(*sums), strict=True):
                    Vector.load(total, lanes).store(place)

    return TapeOperation(write, 9)


@cache
def kernel_gradient(filters: int, terms: int) -> TapeOperation:
    """Make the operation that adds to the gradient of a few `terms` in the kernels of a few `filters`.

    It goes through `patches` patches. Each has a row of deltas for each of `all_filters`, and a list of the
    places of its `all_terms` sources.
    """

    def write(
        memory: Address, patches: Whole, all_filters: Whole, all_terms: Whole, *operands: Whole
    ) -> None:
        deltas, lists, into = operands
        code, lanes, width = memory.code, memory.code.lanes, memory[Register.WIDTH]
        zero = Vector(code, "poison", lanes).like(0)
        sums = [[zero.variable() for _ in range(terms)] for _ in range(filters)]
        with code.loop(patches) as patch:
            listed = lists.as_address() + patch * all_terms
            sources = [memory + listed[term] for term in range(terms)]
            first = memory + deltas + patch * all_filters * width
            with code.loop(width, lanes) as lane:
                values = [Vector.load(source + lane, lanes) for source in sources]
                for number, totals in enumerate(sums):
                    delta = Vector.load(first + width * number + lane, lanes)
                    for value, total in zip(values, totals, strict=True):
                        delta.times_plus(value, Vector.load(total, lanes)).store(total)
        for number, totals in enumerate(sums):
            for term, total in enumerate(totals):
                Vector.load(total, lanes).total().add_to(memory + into + all_terms * number + term)

    return TapeOperation(write, 6)


@operation
def transpose(memory: Address, rows: Whole, source: Whole, into: Whole) -> None:
    """Turn `rows` rows of a tile into columns. `rows` is a multiple of the lanes."""
    _transpose(memory + source, rows, memory[Register.WIDTH], memory + into)


@operation
def transpose_back(memory: Address, rows: Whole, source: Whole, into: Whole) -> None:
    """Turn columns into `rows` rows of a tile."""
    _transpose(memory + source, memory[Register.WIDTH], rows, memory + into)


def _transpose(source: Address, height: Whole, width: Whole, into: Address) -> None:
    code, lanes = source.code, source.code.lanes
    with code.loop(height, lanes) as top, code.loop(width, lanes) as left:
        square = [Vector.load(source + left + (top + n) * width, lanes) for n in range(lanes)]
        for n, column in enumerate(_transposed(square)):
            column.store(into + top + (left + n) * height)


def _transposed(square: list[Vector]) -> list[Vector]:
    """Swap the corners of each 2 × 2 block, then those of each 4 × 4 block, and so on."""
    lanes, size = len(square), 1
    while size < lanes:
        upper = [lanes + lane - size if lane & size else lane for lane in range(lanes)]
        lower = [pick + size for pick in upper]
        square = [
            square[n & ~size].shuffle(square[n | size], lower if n & size else upper) for n in range(lanes)
        ]
        size *= 2
    return square


@operation
def read_rows(memory: Address, columns: Whole, into: Whole) -> None:
    """Copy the tile's rows from the table, with a row of memory for each column.

    Spare lanes repeat the last row, so that they bring no NaN of their own.
    """
    code, table = memory.code, memory.follow(Register.TABLE)
    orders = [memory.of_run(run).follow(Register.ORDER) for run in range(code.runs)]
    start, last, width = memory[Register.START], memory[Register.END] - 1, memory[Register.WIDTH]
    down, along = memory[Register.ROW_STRIDE], memory[Register.COLUMN_STRIDE]
    with code.loop(width, code.lanes) as lane:
        places = [(start + lane + n).at_most(last) for n in range(code.lanes)]
        rows = [table + order[place] * down for order in orders for place in places]
        with code.loop(columns) as column:
            numbers = Vector.gathered([row + column * along for row in rows])
            numbers.store(memory + (into + lane) + column * width)


@operation
def write_row(memory: Address, source: Whole, number: Whole) -> None:
    """Copy a row of memory to the tile's part of the result's row of this `number`."""
    into = memory.follow(Register.RESULT) + (number * memory[Register.RESULT_STRIDE] + memory[Register.START])
    with memory.code.loop(memory[Register.WIDTH], memory.code.lanes) as lane:
        Vector.load(memory + source + lane, memory.code.lanes).store(into + lane)


@operation
def shuffle_rows(memory: Address) -> None:
    """Put the list of rows in the order for this epoch, unless that is done. See `swap_partner`."""
    code, epoch, rows = memory.code, memory[Register.EPOCH], memory[Register.ROWS]
    with code.when(memory[Register.SHUFFLED_EPOCHS].differs(epoch + 1)), code.loop(code.runs) as run:
        own = memory.of_run(run)
        listed, order, seed = own.follow(Register.ROW_LIST), own.follow(Register.ORDER), own[Register.SEED]
        with code.loop(rows) as place:
            other = swap_partner(seed, epoch * rows + place, place)
            order[place] = order[other]
            order[other] = listed[place]
    memory[Register.SHUFFLED_EPOCHS] = epoch + 1


@operation
def draw_mask(memory: Address, node: Whole, into: Whole) -> None:
    """Fill a row with a node's factors for dropout. See `dropout_masks`."""
    code, first = memory.code, memory[Register.EPOCH] * memory[Register.ROWS] + memory[Register.START]
    seeds = [memory.of_run(run)[Register.DROPOUT_SEED] for run in range(code.runs)] * code.lanes
    dropout = Vector.repeated(memory + Register.DROPOUT, code.lanes)
    starts = Whole.vector([first + n for n in range(code.lanes)] * code.runs)
    with code.loop(memory[Register.WIDTH], code.lanes) as lane:
        seen = starts + Whole.vector([lane] * len(seeds))
        tickets = dropout_ticket(Whole.vector(seeds), seen, Whole.vector([node] * len(seeds)))
        dropout_factor(Vector.of_whole(tickets, code.lanes), dropout).store(memory + into + lane)


@operation
def lower_rate(memory: Address) -> None:
    period = memory[Register.DECAY_UPDATES]
    progress = Vector.of_whole(memory[Register.UPDATES] % period) / Vector.of_whole(period)
    falling_rate(Vector.load(memory + Register.FIRST_RATE, 1), progress).store(memory + Register.RATE)


@operation
def copy_number(memory: Address, source: Whole, into: Whole) -> None:
    Vector.load(memory + source, 1).store(memory + into)


@operation
def move_number(memory: Address, source: Whole, into: Whole) -> None:
    """Add one number to another, and leave 0 in its place."""
    (number := Vector.load(memory + source, 1)).add_to(memory + into)
    number.like(0).store(memory + source)
