"""The search for a circuit with fewer hidden neurons, and the proof that there is none."""

import atexit
import time
from collections.abc import Generator
from itertools import product
from queue import Empty, SimpleQueue
from threading import Thread

import numpy as np

from ...arrays import Floats, Ints
from ...data.truth import truth_rows
from ...errors import Progress
from .circuit import Circuit, features, one_neuron
from .integer_program import hidden_layer

_HEAVIEST = 16
"""The bound on an output's weights during the search, which keeps the whole numbers small."""
_MAX_CELLS = 4_000_000
_DIRECTIONS = 2_000
_LONGEST_CALL = 1.0
"""Seconds. A program cannot be interrupted, so a stopped search may linger for this long."""


class _Ended(Exception):
    """The search is done, out of time, or no longer wanted."""


class CircuitSearch:
    """A search for a smaller circuit, for a table that one neuron per output cannot compute."""

    def __init__(self, table: Floats, start: Circuit, seconds: float) -> None:
        cared = ~np.isnan(table).all(axis=1)
        self._bits, self._table = truth_rows(len(table).bit_length() - 1)[cared], table[cared]
        self._rng, self._began, self._seconds = np.random.default_rng(0), time.monotonic(), seconds
        self._deadline = self._began + seconds
        self._found: SimpleQueue[Circuit | Exception] = SimpleQueue()
        self.best, self.proved = start, False

    def run(self, progress: Progress) -> Generator[Circuit]:
        """Yield each better circuit. Afterwards, `proved` says whether the last is the smallest.

        The search has a thread of its own, so that Cancel need not wait for a program to end.
        """
        worker = Thread(target=self._search, name="circuit search", daemon=True)
        worker.start()
        atexit.register(worker.join)  # Python must not shut down under a running program
        try:
            while True:
                progress(min((time.monotonic() - self._began) / self._seconds, 1))
                try:
                    found = self._found.get(timeout=0.02)
                except Empty:
                    continue
                if isinstance(found, _Ended):
                    return
                if isinstance(found, Exception):
                    raise found
                yield found
        finally:
            self._deadline = 0.0

    def _search(self) -> None:
        try:
            for patience, longest in ((4, _LONGEST_CALL / 4), (40, _LONGEST_CALL)):
                self._swap(patience)
                self._exact(longest)
                if self.proved:
                    raise _Ended
            self._swap(400)
            raise _Ended
        except Exception as end:
            self._found.put(end)

    def _tick(self, _share: float) -> None:
        if time.monotonic() >= self._deadline:
            raise _Ended

    def _allowance(self) -> float:
        """Return the seconds that the next program may take."""
        self._tick(0)
        return min(max(self._deadline - time.monotonic(), 0), _LONGEST_CALL)

    def _adopt(self, hidden: Floats) -> bool:
        """Make the circuit on `hidden` the best, if whole output weights for it check out on every row."""
        sources, outputs = features(self._bits, hidden), []
        for column in self._table.T:
            cared = ~np.isnan(column)
            rows, on, width = sources[cared], column[cared] == 1, self._bits.shape[1]
            neuron = one_neuron(rows[:, :width], on, self._tick, self._allowance())
            neuron = one_neuron(rows, on, self._tick, self._allowance()) if neuron is None else neuron
            if neuron is None:
                return False
            outputs.append(np.pad(neuron, (0, 1 + sources.shape[1] - len(neuron))))
        read = np.append(np.ones(hidden.shape[1], bool), np.any(outputs, axis=0)[hidden.shape[1] :])
        self.best = Circuit(hidden[read[hidden.shape[1] :]], np.array(outputs)[:, read])
        self._found.put(self.best)
        return True

    def _exact(self, longest: float) -> None:
        """Ask an integer program for one neuron fewer, on a few rows and then on those that it gets wrong."""
        rows: Ints = self._rng.permutation(len(self._bits))[:16]
        while len(self.best.hidden) > 1:
            size, seconds = len(self.best.hidden) - 1, min(longest, self._allowance())
            answer = hidden_layer(self._bits[rows], self._table[rows], size, seconds)
            if isinstance(answer, bool):
                self.proved = answer
                return
            sums = features(self._bits, answer.hidden) @ answer.outputs[:, 1:].T + answer.outputs[:, 0]
            wrong = np.flatnonzero(((sums >= 0) == 1 - self._table).any(axis=1))
            if len(fresh := np.setdiff1d(wrong, rows)):
                rows = np.append(rows, self._rng.permutation(fresh)[:4])
                continue
            fired = features(self._bits, answer.hidden)[:, -size:].T > 0
            whole = [neuron for on in fired if (neuron := one_neuron(self._bits, on, self._tick)) is not None]
            if len(whole) < size or not self._adopt(np.array(whole)):
                return
        self.proved = True

    def _swap(self, patience: int) -> None:
        """Drop a few neurons, and add the most useful ones until the outputs are right with one fewer."""
        if len(self._bits) * min(len(self.best.hidden), 100) > _MAX_CELLS:
            return
        # The first trial starts from nothing. Each later one starts from part of the nearest miss so far.
        stalled, least, nearest, trial = 0, np.inf, self.best.hidden, self.best.hidden[:0]
        while stalled < patience and len(self.best.hidden) > 1:
            missed, pulls = self._shortfall(trial)
            while missed > 1e-6 and len(trial) < len(self.best.hidden) - 1:
                trial = np.vstack([trial, self._most_useful(pulls)])
                missed, pulls = self._shortfall(trial)
            stalled += 1
            if missed <= 1e-6 and self._adopt(trial):
                stalled, least, nearest = 0, np.inf, self.best.hidden
            elif stalled > 1 and missed <= least * 1.1:
                least, nearest = missed, trial
            trial = self._rng.permutation(nearest)[self._rng.integers(1, 4) :]

    def _shortfall(self, hidden: Floats) -> tuple[float, Floats]:
        """Measure how far the best outputs on `hidden` miss their rows, and how hard each row pulls."""
        from scipy.optimize import linprog

        sources = np.column_stack([np.ones(len(self._bits)), features(self._bits, hidden)])
        width, total, pulls = sources.shape[1], 0.0, np.zeros(self._table.shape)
        limit = np.append(_HEAVIEST * width, np.full(width - 1, _HEAVIEST))
        for place, column in enumerate(self._table.T):
            cared = ~np.isnan(column)
            signs = 2 * column[cared] - 1
            # The dual of least hinge loss with bounded weights: it has a constraint per weight, not per row.
            result = linprog(
                np.concatenate([np.full(len(signs), -0.5), limit, limit]),
                A_eq=np.hstack([sources[cared].T * signs, np.eye(width), -np.eye(width)]),
                b_eq=np.zeros(width),
                bounds=(0, 1),
                options={"time_limit": self._allowance(), "presolve": False},
            )
            if result.status != 0:
                raise _Ended
            total -= result.fun
            pulls[cared, place] = result.x[: len(signs)] * signs
        return total, pulls

    def _most_useful(self, pulls: Floats) -> Floats:
        """Find a neuron with small weights that agrees best with the rows' pulls."""
        rows, width = np.flatnonzero(pulls.any(axis=1)), self._bits.shape[1]
        count = max(min(_DIRECTIONS, _MAX_CELLS // 4 // max(len(rows), 1)), 1)
        top = int(self._rng.integers(1, 3))
        if (2 * top + 1) ** width <= count:
            directions = np.array(list(product(range(-top, top + 1), repeat=width)))
        else:
            directions = self._rng.integers(-top, top + 1, (count, width))
        best, neuron = -1.0, np.zeros(width + 1)
        while True:
            levels, reach = (directions @ self._bits[rows].T).astype(np.intp), top * width
            cells = (levels + reach + (2 * reach + 1) * np.arange(len(directions))[:, None]).ravel()
            gains = np.zeros((len(directions), 2 * reach + 1))
            for pull in pulls[rows].T:
                at_level = np.bincount(cells, np.tile(pull, len(directions)), gains.size)
                gains += abs(at_level.reshape(gains.shape).cumsum(axis=1))
            place, level = np.unravel_index(
                (gains + self._rng.random(gains.shape) * 1e-6).argmax(), gains.shape
            )
            if gains[place, level] <= best + 1e-5:
                return neuron
            best, neuron = gains[place, level], np.append(reach - level - 1.0, directions[place])
            # Climb from the best direction so far, one weight at a time.
            steps = np.vstack([np.eye(width), -np.eye(width)])
            directions = np.clip(directions[place] + steps, -top, top)
