"""The search for the weights that minimise one objective: choosing the method, and restarting it."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ...errors import Progress
from .convergence import EFFORT, Convergence
from .fresh_start import fresh_start
from .marquardt import Marquardt
from .objective import Objective
from .quasi_newton import QuasiNewton

_CLASS_ATTEMPTS, _NUMBER_ATTEMPTS, _SMOOTH_ATTEMPTS = 40, 4, 2
"""With L2, or without hidden neurons, every start leads to much the same loss."""
_SPREADS = (1.2, 0.6, 2.0)
"""How sharply the hidden neurons bend at the start of each attempt, in turn."""
_MARQUARDT_STEPS = 200
"""Levenberg–Marquardt is used when the effort pays for this many of its steps."""
_CLOSE = 1e-4
"""A fit that leaves no more than this share of the targets' variance needs no other attempt."""


def search(
    objective: Objective,
    given: Floats,
    rng: np.random.Generator,
    progress: Progress,
    on_better: Callable[[Floats, int], None],
    max_steps: int | None = None,
) -> Convergence:
    """Descend from the given weights and from fresh ones. `on_better` gets weights and steps."""
    small = Marquardt.suits(objective) and Marquardt.cost(objective) * _MARQUARDT_STEPS <= EFFORT
    kind = Marquardt if small else QuasiNewton
    best = Convergence(objective, kind.cost(objective), on_better)
    best.max_steps = max_steps or best.max_steps
    hard = objective.counts_rows and len(objective.network.structure.hidden)
    attempts = (
        _CLASS_ATTEMPTS
        if hard
        else _SMOOTH_ATTEMPTS
        if objective.l2 or objective.precise
        else _NUMBER_ATTEMPTS
    )

    def tick(_share: float) -> None:
        progress(min(max(best.steps / best.max_steps, best.attempt / attempts), 1))

    method = kind(objective, tick)
    loss, wrong = method.measure(given)
    best.offer(given, loss, wrong)
    starts = [fresh_start(objective, rng, _SPREADS[0], tick)]
    # Weights that have learned something are worth going on from. Others only get the second turn.
    trained = (objective.counts_rows and not wrong) or loss < 0.7 * method.measure(starts[0])[0]
    starts.insert(0 if trained else 1, given)
    for attempt in range(attempts):
        spread = _SPREADS[(attempt - 1) % len(_SPREADS)]
        best.begin(attempt)
        method.descend(starts.pop(0) if starts else fresh_start(objective, rng, spread, tick), best)
        best.converged |= not best.cut_short and best.vector is not None
        close = not objective.classes and best.loss <= _CLOSE * objective.variance + 1e-24
        if not best.wrong if objective.counts_rows else close:
            best.converged = True
            break
        if best.spent:
            break
    return best
