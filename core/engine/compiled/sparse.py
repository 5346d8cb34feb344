"""Operations for inputs that are mostly 0, such as the pixels of a drawing. They skip the zeros.

Each source has a mark: a whole number with a bit for each of the tile's data rows, which is 1 where the
source is not 0. The neurons' side is transposed, so that a vector holds several neurons.
"""

from collections.abc import Generator
from contextlib import contextmanager
from functools import cache, reduce
from operator import or_

from .code import Address, Whole
from .memory import Register
from .routines import TapeOperation, operation
from .vector import Vector

MAX_SPARSE_WIDTH = 64
"""A mark has this many bits."""
MAX_VECTORS = 6
"""This many vectors of the weights of each of two sources stay in the processor's registers."""


@operation
def mark_nonzero(memory: Address, sources: Whole, values: Whole, marks: Whole) -> None:
    code, width, mark = memory.code, memory[Register.WIDTH], memory.code.variable()
    with code.loop(sources) as source:
        mark[0] = 0
        with code.loop(width, code.lanes) as lane:
            row = Vector.load(memory + (values + source * width + lane), code.lanes)
            mark[0] |= row.nonzero_bits() << lane
        memory[marks + source] = mark[0]


@contextmanager
def _marked_rows(mark: Whole) -> Generator[Whole]:
    """Run what is written inside for the place of each bit that is 1."""
    code, left = mark.code, mark.code.variable()
    code.declarations["llvm.cttz.i64"] = "declare i64 @llvm.cttz.i64(i64, i1)"
    left[0] = mark
    with code.repeat_while(lambda: left[0].differs(0)):
        yield Whole(code, code.result(f"call i64 @llvm.cttz.i64(i64 {left[0]}, i1 true)"))
        left[0] &= left[0] - 1  # clears the lowest bit


@cache
def sparse_product(vectors: int, together: int, gradient: bool) -> TapeOperation:
    """Make the operation that adds value × weights to the sums, or value × deltas to the weights' gradient.

    `cells` has a row for each source, and `neurons` one for each data row. Both are `down` long.
    It takes `together` neighbouring sources at a time. Such pixels have ink in much the same rows, and a sum
    is then read and written once for them all.
    """

    def write(memory: Address, sources: Whole, values: Whole, marks: Whole, *operands: Whole) -> None:
        cells, neurons, down = operands
        code, lanes, width = memory.code, memory.code.lanes, memory[Register.WIDTH]
        with code.loop(sources, together) as first:
            group = [first + n for n in range(together)]
            mark = reduce(or_, (memory[marks + source] for source in group))
            with code.when(mark.differs(0)):
                places = [memory + (cells + s * down) + n * lanes for s in group for n in range(vectors)]
                held = [Vector.load(place, lanes).variable() for place in places]
                with _marked_rows(mark) as lane:
                    own = [Vector.repeated(memory + (values + s * width) + lane, lanes) for s in group]
                    for n in range(vectors):
                        neuron = memory + (neurons + lane * down) + n * lanes
                        for value, cell in zip(own, held[n::vectors], strict=True):
                            factor, total = (neuron, cell) if gradient else (cell, neuron)
                            added = value.times_plus(Vector.load(factor, lanes), Vector.load(total, lanes))
                            added.store(total)
                for cell, place in zip(held, places, strict=True) if gradient else ():
                    Vector.load(cell, lanes).store(place)

    return TapeOperation(write, 6)
