"""Keeping Solve's best weights, and deciding when an attempt, or the whole search, should end."""

import math
from collections.abc import Callable

from ...arrays import Floats
from .objective import Objective

EFFORT = 2e10
"""All that one search may spend. Effort is counted, not timed, so a seed gives the same result under any
load. A unit is roughly a nanosecond."""
_MIN_STEPS = 60
_WINDOW = 20
_STALLED = 0.02
"""An attempt has converged when a window of steps takes less than this share off the loss."""
_FINE = 1e-6
"""Or, for numbers, less than this share of the targets' variance."""
_STILL = 1e-4
"""An attempt with a longer window ends early when `_WINDOW` steps take less than this share off the loss."""
_PRECISE = 1e-9
"""In place of both shares, for a precise objective."""
_CLEAR = 0.01
_POLISH = 8
"""Once every row is right, go on for this many steps or to the loss `_CLEAR`, so that none is barely so."""


class Convergence:
    """The best weights of a search, and the course of its present attempt."""

    def __init__(self, objective: Objective, cost: float, on_better: Callable[[Floats, int], None]) -> None:
        self._objective, self._on_better = objective, on_better
        self.steps, self.max_steps = 0, max(int(EFFORT / cost), _MIN_STEPS)
        self.vector: Floats | None = None
        self.wrong, self.loss = math.inf, math.inf
        self._losses: list[float] = []
        self.attempt, self._polished, self._window = 0, 0, _WINDOW
        self.converged = False
        """Whether any attempt has converged."""
        self.cut_short = False
        """Whether the last attempt ran out of effort before it converged."""

    @property
    def spent(self) -> bool:
        return self.steps >= self.max_steps

    def begin(self, attempt: int) -> None:
        """Start an attempt. Classes get more patience as attempts fail: a hard task crosses plateaus."""
        self.attempt, self._losses, self.cut_short = attempt, [], False
        self._window = _WINDOW * (min(1 + attempt, 5) if self._objective.counts_rows else 1)

    def offer(self, vector: Floats, loss: float, wrong: int) -> None:
        """Keep these weights if they are the best so far: by fewer wrong rows, and then by a lower loss."""
        if loss < math.inf and (wrong, loss) < (self.wrong, self.loss):
            self.vector, self.wrong, self.loss = vector, wrong, loss
            self._on_better(vector, self.steps)

    def step(self, vector: Floats, loss: float, wrong: int) -> bool:
        """Note where an attempt has got to. Returns whether it should go on."""
        objective, losses = self._objective, self._losses
        self.steps += bool(losses)
        losses.append(min([loss, *losses[-1:]]))
        self.offer(vector, loss, wrong)
        if not 0 < loss < math.inf:
            return False
        if objective.counts_rows and not self.wrong:
            self._polished += 1
            if self._polished > _POLISH or self.loss < _CLEAR:
                return False
        stalled, still = (_PRECISE, 0) if objective.precise else (_STALLED, _STILL)
        least = stalled * loss + (0 if objective.classes or objective.precise else _FINE * objective.variance)
        if len(losses) > self._window and losses[-1 - self._window] - losses[-1] < least:
            return False
        if len(losses) > _WINDOW and losses[-1 - _WINDOW] - losses[-1] < still * loss and loss == losses[-1]:
            return False
        self.cut_short = self.spent
        return not self.spent
