"""Letting a second thread play half of a large matrix, or half of a tile's rows, in microseconds.

The player leaves that half's tape in a mailbox, does its own half, and takes the other back if it is still
there. So it never waits for a thread that has not begun, and the result is the same whoever does the work.
"""

import ctypes
import platform
import threading
from collections.abc import Generator
from contextlib import contextmanager

from ...arrays import Ints
from .code import Address, Whole
from .compiler import Compiler
from .memory import Register
from .player import play
from .routines import operation
from .tape import Tape
from .vector import Vector

_CLOSED, _EMPTY, _TAKEN = -1, 0, 1
"""Any other number in the mailbox is the address of a tape."""


def _read(mailbox: Address) -> Whole:
    if platform.machine().lower() in ("x86_64", "amd64"):
        mailbox.code.declarations["llvm.x86.sse2.pause"] = "declare void @llvm.x86.sse2.pause()"
        mailbox.code.do("call void @llvm.x86.sse2.pause()")  # leaves the core to a thread that shares it
    return Whole(mailbox.code, mailbox.code.result(f"load atomic i64, ptr {mailbox} acquire, align 8"))


def _take(memory: Address, mailbox: Address) -> None:
    """Play the tape in the mailbox, if there is one and no other thread is quicker."""
    code, tape = memory.code, _read(mailbox)
    with code.when(tape > _TAKEN):
        swap = code.result(f"cmpxchg ptr {mailbox}, i64 {tape}, i64 {_TAKEN} acq_rel acquire")
        with code.when(code.result(f"extractvalue {{i64, i1}} {swap}, 1")):
            play(memory, tape)
            code.do(f"store atomic i64 {_EMPTY}, ptr {mailbox} release, align 8")


@operation
def offer_half(memory: Address, mailbox: Whole, tape: Whole) -> None:
    memory.code.do(f"store atomic i64 {tape}, ptr {memory + mailbox} release, align 8")


@operation
def take_until(memory: Address, mailbox: Whole, awaited: Whole) -> None:
    """Play what comes into the mailbox until it holds `awaited`. For the player, that is 0."""
    with memory.code.repeat_while(lambda: _read(memory + mailbox).differs(awaited)):
        _take(memory, memory + mailbox)


@operation
def play_later_rows(memory: Address, second: Whole, tape: Whole) -> None:
    """Play a tape on the `second` memory, for the tile's rows that the first has no room for."""
    own, width = memory + second, memory[Register.WIDTH]
    own[Register.START] += width
    own[Register.LOSS] = 0
    (-Vector.of_whole(width)).add_to(own + Register.USED_LANES)
    play(own, tape)


@contextmanager
def second_thread(compiler: Compiler, memory: Ints, mailbox: int) -> Generator[None]:
    """Have a thread watch the mailbox meanwhile."""
    (tape := Tape()).add(take_until, mailbox, _CLOSED)
    instruction, memory[mailbox] = tape.compiled(compiler), _EMPTY
    routine = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(int(instruction[0]))
    thread = threading.Thread(target=lambda: routine(instruction.ctypes.data, memory.ctypes.data))
    try:
        thread.start()
        yield
    finally:
        memory[mailbox] = _CLOSED
        thread.join()
