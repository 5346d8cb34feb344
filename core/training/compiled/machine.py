"""One network, its training rows and its settings, laid out for the kernel."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...compute.compiled.operations import TILE
from ...compute.compiled.places import aligned, padded
from ...data.samples import Samples
from ...network import Network
from ...settings import ResolvedSettings
from ..targets import has_targets, loss_targets
from .cells import Cells
from .operations import NO_UPDATE, UPDATES
from .tape import Tape

SLICE_SECONDS = 0.02


def warm_up() -> Any:
    """Compile the kernel, or load it from the cache. Any thread may call this, and others wait for it."""
    from .kernel import advance

    return advance


class Machine:
    def __init__(
        self, network: Network, samples: Samples, loss: str, chosen: ResolvedSettings | None = None
    ) -> None:
        """Without `chosen`, a pass over the rows only adds up the mean loss and its gradient."""
        structure, training = network.structure, ~samples.test
        targets = loss_targets(network, samples, loss)[training]
        perceptron = chosen is not None and chosen.optimizer == "perceptron"
        self.cells = Cells(network, dense=not structure.has_ties)
        tape = Tape(network, self.cells, loss, has_targets(samples), perceptron, measure=chosen is None)
        self.rows, inputs = len(targets), network.inputs

        table = aligned(self.rows * tape.columns).reshape(self.rows, tape.columns)
        first = tape.columns - len(inputs)
        table[:, first - targets.shape[1] : first] = np.where(np.isnan(targets), 0.0, targets)
        table[:, first:] = samples.inputs if training.all() else samples.inputs[training]
        with np.errstate(all="ignore"):
            table[:, first:] -= structure.offsets[inputs]
            table[:, first:] /= structure.scales[inputs]

        plan, numbers = (self.rows, 0, NO_UPDATE, -1), (0.0, 0.0, 0.0, 0.0)
        if chosen is not None:
            numbers = tuple(map(float, (chosen.rate, chosen.momentum, chosen.l1, chosen.l2)))
            name = "plain sgd" if chosen.optimizer == "sgd" and not any(numbers[1:]) else chosen.optimizer
            shuffles = not chosen.in_order and chosen.batch < self.rows
            seed = int(np.random.default_rng(chosen.seed).integers(2**63)) if shuffles else -1
            plan = (chosen.batch, int(chosen.sum), list(UPDATES).index(name), seed)
        order = np.append(np.arange(self.rows, dtype=np.int64), -1)
        memory, spare = aligned(tape.rows * TILE), aligned(padded(structure.size) * TILE)
        self._arguments = (
            tape.lines,
            self.cells.planes,
            memory,
            spare,
            table,
            order,
            (*plan, tape.share_row, self.cells.leading_weights),
            numbers,
        )
        # A cautious guess, in rows a second, until a call has been timed.
        self._speed = 1e8 / (self.cells.planes.shape[1] + 10 * len(tape.lines))
        self._least = min(plan[0], TILE)

    def advance(self, seen: int, stop: int) -> int | None:
        """From `seen` rows to `stop`. If an update overflows, returns the rows seen before its batch."""
        kernel = warm_up()
        began = time.perf_counter()
        failed = kernel(*self._arguments, seen, stop)
        if stop - seen >= self._least:
            self._speed = min((stop - seen) / max(time.perf_counter() - began, 1e-6), 8 * self._speed)
        return None if failed < 0 else failed

    def slices(self, seen: int, stop: int, seconds: float = SLICE_SECONDS) -> Iterator[tuple[int, int]]:
        """Cut a span of rows into pieces for `advance` that each take about `seconds`."""
        while seen < stop:
            end = min(seen + max(int(self._speed * seconds), self._least), stop)
            yield seen, end
            seen = end
