"""What the compiled trainer and the NumPy trainer share: working in short slices, and going back."""

import math
import os
import time
from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Floats, Ints
from ..errors import Progress, no_progress
from ..network import Network
from ..settings import ResolvedSettings
from .parameters import with_vector

VALUE, FIRST, SECOND, GRADIENT = range(4)
"""The planes of a trainer's state: each parameter's value, its optimizer's two numbers, and its gradient."""
RunStart = tuple[Network, ResolvedSettings | None, Ints]
"""One of several runs: its start, its settings and its rows."""
_SLICE_SECONDS = 0.02


def usable_cores() -> int:
    """Count the cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Trainer(ABC):
    """Trains one network. The result depends on `seen` alone, never on the slices that led there.

    One that has no settings never updates, and is there for `loss_and_gradient`.
    """

    _state: Floats
    """Shape (4, cells)."""
    _cells: Ints
    """Per parameter, its place in a plane."""
    _loss: Floats
    """One number for each run, in which a trainer without settings adds up the loss."""

    def __init__(self, network: Network, settings: ResolvedSettings | None, rows: Ints) -> None:
        self._start, self._settings, self.rows = network, settings, len(rows)
        self.batch = min(settings.batch, self.rows) if settings else self.rows
        self.seen = 0
        """Rows so far, over all epochs. The weights change when the last row of a batch is seen."""
        self.overflowed = False
        """Whether an update overflowed. The trainer has then stopped just before it."""
        self.may_use_two_cores = usable_cores() > 1
        self._rows_per_second = 1e8 / (len(network.weights) + 30 * len(network.nodes) + 100)  # until timed

    @abstractmethod
    def _work(self, seen: int, stop: int) -> int | None:
        """Go from `seen` rows to `stop`. If an update overflows, return the rows seen before its batch."""

    def rows_after(self, updates: int) -> int:
        """Give `seen` after this many updates from the start."""
        epochs, batches = divmod(updates, math.ceil(self.rows / self.batch))
        return epochs * self.rows + batches * self.batch

    def advance(self, stop: int, seconds: float = math.inf, progress: Progress = no_progress) -> None:
        """Go on until `seen` is `stop`, or for about `seconds`. `progress` hears of each slice."""
        first, deadline, min_rows = self.seen, time.perf_counter() + seconds, min(self.batch, 64)
        while self.seen < stop and not self.overflowed:
            progress((self.seen - first) / (stop - first))
            wanted = max(int(self._rows_per_second * min(seconds / 2, _SLICE_SECONDS)), min_rows)
            count, began = min(wanted, stop - self.seen), time.perf_counter()
            self._slice(self.seen + count)
            now = time.perf_counter()
            if count >= min_rows:
                self._rows_per_second = min(count / max(now - began, 1e-6), 8 * self._rows_per_second)
            if now >= deadline:
                break

    def _slice(self, stop: int) -> None:
        before = self._state.copy() if self._settings else self._state
        if (failed := self._work(self.seen, stop)) is not None:
            # Replaying up to the bad batch spares us a copy of the weights at every update.
            self._state[:], self.overflowed, stop = before, True, max(failed, self.seen)
            self._work(self.seen, stop)
        self.seen = stop

    def snapshot(self) -> Floats:
        """Copy the parameters and the optimizer's state."""
        return self._state[:GRADIENT].copy()

    def restore(self, snapshot: Floats, seen: int) -> None:
        """Go back to a snapshot that was taken between two batches, after `seen` rows."""
        self._state[:GRADIENT], self._state[GRADIENT] = snapshot, 0
        self.seen, self.overflowed = seen, False

    def network(self, snapshot: Floats | None = None) -> Network:
        """Build the network as it is now, or as it was in a snapshot. Its weights are always finite."""
        return with_vector(self._start, (self._state if snapshot is None else snapshot)[VALUE][self._cells])

    def loss_and_gradient(self, vector: Floats, progress: Progress = no_progress) -> tuple[float, Floats]:
        """Work out the mean loss and its gradient, without L1 or L2, for a vector like `to_vector`'s."""
        return float(self.losses(vector, progress)[0]), np.take(self._state[GRADIENT], self._cells)

    def losses(self, vectors: Floats, progress: Progress = no_progress) -> Floats:
        """Work out each run's mean loss, for parameters like those of `vectors`."""
        self._state[VALUE][self._cells] = vectors.reshape(len(self._cells), *self._state.shape[2:])
        self._state[GRADIENT], self._loss[:], self.seen = 0, 0, 0
        self.advance(self.rows, progress=progress)
        return self._loss.copy()

    def vectors(self) -> Floats:
        """Copy the parameters, in shape (parameters, runs). Only runs side by side are more than one."""
        return self._state[VALUE][self._cells].reshape(len(self._cells), len(self._loss))

    def overflows(self) -> list[bool]:
        """Tell for each run whether it has overflowed."""
        return [self.overflowed]
