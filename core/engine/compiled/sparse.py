"""Operations for inputs that are mostly 0, such as the pixels of a drawing. They skip the zeros.

A list holds, source by source, the tile's data rows in which that source is not 0. `ends` says where each
source's part of the list ends. The neurons' side is transposed, so that a vector holds several neurons.
"""

from functools import cache

from .code import Address, Whole
from .memory import Register
from .routines import TapeOperation, operation
from .vector import Vector

MAX_VECTORS = 8
"""This many vectors of one source's weights stay in the processor's registers."""


@operation
def list_nonzero(memory: Address, sources: Whole, values: Whole, ends: Whole, listed: Whole) -> None:
    code, width, count = memory.code, memory[Register.WIDTH], memory.code.variable()
    count[0] = 0
    with code.loop(sources) as source:
        with code.loop(width, code.lanes) as first:
            for lane in (first + n for n in range(code.lanes)):
                # Every row is written, and the next one takes its place if it is 0. That needs no jump.
                memory[listed + count[0]] = lane
                is_on = memory[values + source * width + lane].differs(0)
                count[0] += Whole(code, code.result(f"zext i1 {is_on} to i64"))
        memory[ends + source] = count[0]


@cache
def sparse_product(vectors: int, gradient: bool) -> TapeOperation:
    """Make the operation that adds value × weights to the sums, or value × deltas to the weights' gradient.

    `cells` has a row for each source, and `neurons` one for each data row. Both are `down` long.
    """

    def write(memory: Address, sources: Whole, values: Whole, ends: Whole, *operands: Whole) -> None:
        listed, cells, neurons, down = operands
        code, lanes, width, start = (
            memory.code,
            memory.code.lanes,
            memory[Register.WIDTH],
            memory.code.variable(),
        )
        start[0] = 0
        with code.loop(sources) as source:
            first, end = start[0], memory[ends + source]
            with code.when(first < end):
                places = [memory + (cells + source * down) + n * lanes for n in range(vectors)]
                held = [Vector.load(place, lanes).variable() for place in places]
                with code.loop(end, 1, first) as entry:
                    lane = memory[listed + entry]
                    value = Vector.repeated(memory + (values + source * width + lane), lanes)
                    for n, cell in enumerate(held):
                        neuron = memory + (neurons + lane * down) + n * lanes
                        factor, total = (neuron, cell) if gradient else (cell, neuron)
                        value.times_plus(Vector.load(factor, lanes), Vector.load(total, lanes)).store(total)
                for cell, place in zip(held, places, strict=True) if gradient else ():
                    Vector.load(cell, lanes).store(place)
            start[0] = end

    return TapeOperation(write, 7)
