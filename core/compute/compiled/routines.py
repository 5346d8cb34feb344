"""Machine code for each operation of a forward pass, and for the loop that plays a tape of them.

LLVM compiles only the routines that a network needs, in a small part of the time that Numba takes to load.
"""

import ctypes
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from llvmlite import binding, ir

from .lanes import DOUBLE, WHOLE, Lanes
from .loops import at, product_tile, steps, sweep_rows
from .operations import FORWARD, LANES, OPERANDS, PLAY, TILE

_NUMBERS, _WHOLES = DOUBLE.as_pointer(), WHOLE.as_pointer()
_ROUTINE: Any = ir.FunctionType(ir.VoidType(), [_WHOLES, _NUMBERS, _NUMBERS])
"""Takes its line of the tape, the cells and the memory."""
_PLAY_KINDS = [_WHOLES, WHOLE, _NUMBERS, _NUMBERS, _NUMBERS, *[WHOLE] * 4, _WHOLES, WHOLE, _NUMBERS, WHOLE]
player = ctypes.CFUNCTYPE(None, *(ctypes.c_int64 if k is WHOLE else ctypes.c_void_p for k in _PLAY_KINDS))
"""Makes the address of `PLAY` callable, without the GIL."""
_WIDE = 2 * LANES
"""Two vectors at a time give the processor other work while it waits for a long formula's steps."""
_lock = threading.Lock()


def compiled(names: Iterable[str]) -> dict[str, int]:
    """Each routine's address. Raises `OSError` where the system cannot run such code."""
    module, names = ir.Module(), sorted(names)
    for name in names:
        kind = ir.FunctionType(ir.VoidType(), _PLAY_KINDS) if name == PLAY else _ROUTINE
        function = ir.Function(module, kind, f"do {name}")
        builder = ir.IRBuilder(function.append_basic_block())
        if name == PLAY:
            _play(builder, *function.args)
        else:
            _operation(builder, name, *function.args)
        builder.ret_void()
    with _lock:
        machine, engine, context = _compiler()
        for function in module.functions:
            # LLVM would abort on a function of the C library that it cannot find.
            outside = function.is_declaration and not function.name.startswith("llvm.")
            if outside and not binding.address_of_symbol(function.name):
                raise OSError(f"The C library has no {function.name}.")
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        parsed = binding.parse_assembly(str(module), context)
        with binding.create_new_module_pass_manager() as passes:
            passes.add_sroa_pass()
            passes.run(parsed, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
        engine.add_module(parsed)
        engine.finalize_object()
        return {name: engine.get_function_address(f"do {name}") for name in names}


@cache
def _compiler() -> tuple[Any, Any, Any]:
    binding.check_jit_execution()
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten(), opt=1, jit=True
    )
    # A context of our own, because Numba may be at work in the shared one.
    context = binding.create_context()
    return machine, binding.create_mcjit_compiler(binding.parse_assembly("", context), machine), context


def _operation(builder: Any, name: str, line: Any, cells: Any, memory: Any) -> None:
    count, cell, *rows = (builder.load(at(builder, line, field)) for field in range(1, 3 + OPERANDS))
    cell = at(builder, cells, cell)
    if name in FORWARD:
        list(sweep_rows(builder, FORWARD[name], count, cell, memory, WHOLE(TILE), rows, _WIDE))
        return
    # A matrix has `count` rows of `stride` cells, of which `depth` are used.
    neurons, sources, depth, stride, _ = rows
    in_fours = builder.and_(count, WHOLE(-4))
    for height, start, stop in ((4, 0, in_fours), (1, in_fours, count)):
        with steps(builder, stop, height, start) as row, steps(builder, TILE, 3 * LANES) as column:
            a, columns = at(builder, cell, row, stride), at(builder, memory, column)
            b, c = (at(builder, columns, first, TILE) for first in (sources, builder.add(neurons, row)))
            product_tile(builder, height, 3, depth, a, stride, 1, b, TILE, c, TILE, sizes=name != "matrix")


def _play(builder: Any, *arguments: Any) -> None:
    """For each tile of `inputs`, run the tape and copy the `wanted` rows of memory to those of `result`."""
    tape, length, cells, memory, inputs, rows, columns, down, along, wanted, count, result, stride = arguments
    last = builder.sub(rows, WHOLE(1))
    with steps(builder, rows, TILE) as start:
        with steps(builder, columns) as column, steps(builder, TILE) as lane:
            row = builder.add(start, lane)
            row = builder.select(builder.icmp_signed("<", row, last), row, last)
            number = builder.load(at(builder, at(builder, inputs, column, along), row, down), align=1)
            builder.store(number, at(builder, at(builder, memory, column, TILE), lane))
        with steps(builder, length) as step:
            line = at(builder, tape, step, 3 + OPERANDS)
            builder.call(builder.inttoptr(builder.load(line), _ROUTINE.as_pointer()), [line, cells, memory])
        with steps(builder, count) as place:
            source = at(builder, memory, builder.load(at(builder, wanted, place)), TILE)
            Lanes.load(builder, source, TILE).store(at(builder, at(builder, result, place, stride), start))
