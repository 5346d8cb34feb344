"""Short trial runs that show whether a lower rate would do better."""

import math
from dataclasses import replace

import numpy as np

from ...engine.training import trainer_for
from ...network import Network
from ...training.scores import Scorer, blank_network
from ...training.targets import examples_of
from .case import Case

_UPDATES = 400
_WORK = 3e8
_LOOKS = 8
_SCORED_ROWS = 300


def better_rate(case: Case, network: Network) -> tuple[float, float, float] | None:
    """If the rate clearly harms `network`, return the loss that it leads to, a lower rate, and its loss."""
    rows = case.rows
    settings = replace(case.settings, batch=min(case.settings.batch, len(rows)), decay_updates=0)
    scorer = Scorer(network, rows, settings.loss, _SCORED_ROWS)
    updates = min(_UPDATES, _WORK / (settings.batch * max(len(network.weights), 1)))
    stride = max(int(updates / _LOOKS), 1) * settings.batch

    examples, training_rows = examples_of(network, rows, settings.loss), np.flatnonzero(~rows.test)

    def trial(rate: float) -> float:
        """Return the mean loss over the second half, since too high a rate makes it jump about."""
        trainer, losses = trainer_for(network, examples, replace(settings, rate=rate), training_rows), []
        for look in range(_LOOKS):
            case.tick()
            trainer.advance((look + 1) * stride)
            if trainer.overflowed:
                return math.inf
            if look >= _LOOKS // 2:
                losses.append(scorer(trainer.network()).loss)
        return float(np.nan_to_num(np.mean(losses), nan=math.inf, posinf=math.inf))

    now, start = trial(settings.rate), scorer(network).loss
    # The loss of a network that knows nothing tells harm from mere jitter round a good fit.
    blank = scorer(blank_network(network)).loss
    if now < 0.7 * min(start, blank):
        return None
    lower = {float(f"{settings.rate / 10**power:.1g}") for power in (1, 2, 3, 5)} | {
        min(case.usual_rate, settings.rate)
    }
    then, rate = min((trial(rate), rate) for rate in lower)
    return (now, rate, then) if now > 1.25 * then + 0.05 * blank and then < 1.05 * start else None
