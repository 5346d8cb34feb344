"""The player: the one loop that goes through the rows, a tile at a time, and plays the tapes."""

from .code import Address, Code, Whole
from .memory import Register
from .routines import TapeOperation
from .vector import Vector


def write_routine(code: Code, operation: TapeOperation) -> None:
    """Write the function that carries out one instruction, and returns the place of the next.

    An instruction is that function's address, a count, and that many sets of operands.
    """
    tape, memory = code.tape, code.memory
    with code.loop(count := tape[1]) as number:
        operands = tape + 2 + number * operation.operands
        operation.write(memory, *(operands[n] for n in range(operation.operands)))
    code.do(f"ret ptr {tape + 2 + count * operation.operands}")


def write_player(code: Code) -> None:
    """Write the function that works from `SEEN` rows to `STOP`, counted over all epochs.

    A tile is worked on once its last row is due. An update that overflows ends the work at its batch.
    """
    memory = code.memory
    rows, batch, tile = memory[Register.ROWS], memory[Register.BATCH], memory[Register.TILE_ROWS]
    epoch, place = memory[Register.SEEN] // rows, memory[Register.SEEN] % rows
    memory[Register.EPOCH], memory[Register.BATCH_START] = epoch, place - place % batch
    memory[Register.START] = place - place % batch % tile
    memory[Register.UPDATES] = epoch * ((rows + batch - 1) // batch) + place // batch
    memory[Register.OVERFLOW] = 0

    def tile_is_due() -> str:
        batch_end = (memory[Register.BATCH_START] + batch).at_most(rows)
        memory[Register.END] = end = (memory[Register.START] + tile).at_most(batch_end)
        return memory[Register.EPOCH] * rows + end <= memory[Register.STOP]

    with code.repeat_while(tile_is_due):
        batch_start, end = memory[Register.BATCH_START], memory[Register.END]
        batch_end = (batch_start + batch).at_most(rows)
        Vector.of_whole(end - memory[Register.START]).store(memory + Register.USED_LANES)
        (1.0 / Vector.of_whole(batch_end - batch_start)).store(memory + Register.ROW_SHARE)
        play(memory, memory[Register.TILE_TAPE])
        memory[Register.START] = end
        with code.when(end.equals(batch_end)):
            Vector.of_whole(number := memory[Register.UPDATES] + 1).store(memory + Register.UPDATE_NUMBER)
            play(memory, memory[Register.UPDATE_TAPE])
            if code.runs == 1:  # otherwise the other runs go on
                with code.when(Vector.load(memory + Register.OVERFLOW, 1).is_not_zero()):
                    code.do("ret ptr null")
            memory[Register.UPDATES], memory[Register.BATCH_START] = number, end
            with code.when(end.equals(rows)):
                memory[Register.EPOCH] += 1
                memory[Register.START] = memory[Register.BATCH_START] = 0
    code.do("ret ptr null")


def play(memory: Address, tape: Whole) -> None:
    """Call the routine of each instruction in turn, from the address `tape` to the 0 that ends it."""
    code, place = memory.code, memory.code.variable()
    place[0] = tape
    with code.repeat_while(lambda: place.follow(0)[0].differs(0)):
        now = place.follow(0)
        after = code.result(f"call ptr {now.follow(0)}(ptr {now}, ptr {memory})")
        code.do(f"store ptr {after}, ptr {place}")
