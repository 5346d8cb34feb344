"""Turning operations into machine code with LLVM. Each is compiled when first needed, and kept in memory."""

import ctypes
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from llvmlite import binding

from .code import Code
from .player import write_player, write_routine
from .routines import TapeOperation

_lock, _first_use = threading.Lock(), threading.Lock()


class Compiler:
    """Raises `OSError` where the system cannot run the code. Any thread may use it."""

    def __init__(self, lanes: int | None = None, side_by_side: bool = False) -> None:
        """Compile for vectors of `lanes` numbers: by default, as many as this processor takes at once.

        With `side_by_side`, they belong to as many `runs`, and not to the data rows of one.
        """
        binding.check_jit_execution()
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        try:
            features: Any = binding.get_host_cpu_features()
            processor, flags = binding.get_host_cpu_name(), features.flatten()
        except RuntimeError:  # LLVM cannot tell, so it may use only what every processor of the kind has
            features, processor, flags = {}, "", ""
        triple, wide = binding.get_process_triple(), features.get("avx512f")
        lanes = lanes or (8 if wide else 4 if features.get("avx") else 2)
        self.lanes, self.runs = (1, lanes) if side_by_side else (lanes, 1)
        self.max_vectors = 4 if wide or triple.startswith(("aarch64", "arm64")) else 3
        """The width of a piece of a matrix product. Four rows of it must fit in the vector registers."""
        target = binding.Target.from_triple(triple)
        self._machine = target.create_target_machine(processor, flags, opt=1, jit=True)
        self._context = binding.create_context()
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly("", self._context), self._machine)
        self._addresses: dict[TapeOperation, int] = {}
        write_player(code := Code(self.lanes, self.runs))
        player = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(self._compile({"player": code})[0])
        self.play: Callable[[int], None] = lambda memory: player(None, memory)
        """Runs the player on the memory at an address. Other Python threads go on meanwhile."""

    def addresses(self, operations: Iterable[TapeOperation]) -> dict[TapeOperation, int]:
        """Give the address of each operation's machine code, after compiling those that are new."""
        needed = dict.fromkeys(operations)
        if all(each in self._addresses for each in needed):  # without waiting for another thread's work
            return self._addresses
        with _lock:
            if new := [each for each in needed if each not in self._addresses]:
                functions = {}
                for number, operation in enumerate(new, len(self._addresses)):
                    functions[f"routine{number}"] = code = Code(self.lanes, self.runs)
                    write_routine(code, operation)
                self._addresses.update(zip(new, self._compile(functions), strict=True))
            return self._addresses

    def _compile(self, functions: dict[str, Code]) -> list[int]:
        declarations = {name: line for code in functions.values() for name, line in code.declarations.items()}
        for name in declarations:
            # LLVM would abort on a function of the C library that it cannot find.
            if not name.startswith("llvm.") and not binding.address_of_symbol(name):
                raise OSError(f"The C library has no {name}.")
        text = "\n".join([*declarations.values(), *(code.text(name) for name, code in functions.items())])
        module = binding.parse_assembly(text, self._context)
        module.triple, module.data_layout = self._machine.triple, str(self._machine.target_data)
        options = binding.PipelineTuningOptions(speed_level=1)
        options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
        with binding.create_pass_builder(self._machine, options) as builder:
            builder.getModulePassManager().run(module, builder)
        self._engine.add_module(module)
        self._engine.finalize_object()
        return [self._engine.get_function_address(name) for name in functions]


_new_compiler = cache(Compiler)


def host_compiler(side_by_side: bool = False) -> Compiler:
    """Give the process's compiler for single runs, or its compiler for runs side by side."""
    with _first_use:
        return _new_compiler(None, side_by_side)
