"""Short trial runs that show whether a lower rate would do better."""

import math
from dataclasses import replace

import numpy as np

from ...engine.training import trainer_for
from ...network import Network
from ...training.defaults import resolve
from ...training.scores import Scorer
from ...training.targets import examples_of
from .case import Case

_UPDATES = 400
_WORK = 3e8
_LOOKS = 8
_SCORED_ROWS = 300


def better_rate(case: Case, network: Network) -> tuple[float, float, float] | None:
    """Where the rate clearly harms `network`: the loss that it leads to, a lower rate, and its loss."""
    rows = case.rows
    usual = resolve(case.project.but(training=case.project.training.but(rate=None)), case.data).rate
    chosen = replace(case.chosen, batch=min(case.chosen.batch, len(rows)))
    scorer = Scorer(network, rows, chosen.loss, _SCORED_ROWS)
    updates = min(_UPDATES, _WORK / (chosen.batch * max(len(network.weights), 1)))
    stride = max(int(updates / _LOOKS), 1) * chosen.batch

    examples, training_rows = examples_of(network, rows, chosen.loss), np.flatnonzero(~rows.test)

    def trial(rate: float) -> float:
        """The mean loss over the second half, since too high a rate makes it jump about."""
        trainer, losses = trainer_for(network, examples, replace(chosen, rate=rate), training_rows), []
        for look in range(_LOOKS):
            case.tick()
            trainer.advance((look + 1) * stride)
            if trainer.overflowed:
                return math.inf
            if look >= _LOOKS // 2:
                losses.append(scorer(trainer.network()).loss)
        return float(np.nan_to_num(np.mean(losses), nan=math.inf, posinf=math.inf))

    now, start = trial(chosen.rate), scorer(network).loss
    # The loss of a network that knows nothing tells harm from mere jitter round a good fit.
    blank = scorer(network.with_parameters(0 * network.weights)).loss
    if now < 0.7 * min(start, blank):
        return None
    lower = {float(f"{chosen.rate / 10**power:.1g}") for power in (1, 2, 3, 5)} | {min(usual, chosen.rate)}
    then, rate = min((trial(rate), rate) for rate in lower)
    return (now, rate, then) if now > 1.25 * then + 0.05 * blank and then < 1.05 * start else None
