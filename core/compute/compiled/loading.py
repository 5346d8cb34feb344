"""Deciding when compiled code is worth loading, and loading it.

Savings are counted, not timed, so a command takes the same path, and prints the same digits, every time.
"""

import threading
from collections.abc import Iterable
from contextlib import suppress

from .program import Program

# Rough nanoseconds.
_FIRST_LOAD, _EACH_ROUTINE = 6e7, 8e6
_LEAST_A_CALL = 2e5
_LEAST_A_ROW = 5.0
"""A network that gains less, such as a few threshold neurons, never runs up a reason to load."""
_AHEAD = 4
"""A job that repeats the one before is in a loop, such as a drag, so it stands for this many."""


class Loader:
    def __init__(self) -> None:
        self.routines: dict[str, int] = {}
        self.waits = True
        self._forgone, self._possible = 0.0, True
        self._last: tuple[Program, int] | None = None
        self._lock = threading.Lock()

    def ready(self, program: Program, rows: int) -> bool:
        """Whether to run `program` on this many rows. It is loaded once that looks like paying."""
        saving = program.saving * rows
        if saving < _LEAST_A_CALL or not self._possible:
            return False
        if not (missing := self._missing(program.needs)):
            return True
        if program.saving >= _LEAST_A_ROW:
            self._forgone += saving * (_AHEAD if self._last == (program, rows) else 1)
            self._last = program, rows
        cost = len(missing) * _EACH_ROUTINE + (0 if self.routines else _FIRST_LOAD)
        if self._forgone < cost:
            return False
        self._forgone = 0.0
        if self.waits:
            return self.load(missing)
        if not self._lock.locked():
            threading.Thread(target=self.load, args=[missing], name="compiling").start()
        return False

    def load(self, names: Iterable[str]) -> bool:
        with self._lock:
            if missing := self._missing(names):
                self._possible = False
                with suppress(OSError, ImportError):  # NumPy can do it all
                    from .routines import compiled

                    self.routines = self.routines | compiled(missing)
                    self._possible = True
            return self._possible

    def _missing(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.routines]


loader = Loader()


def never_wait() -> None:
    """From now on, compile in a thread while NumPy does the work. For a program with frames to draw."""
    loader.waits = False
