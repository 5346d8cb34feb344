"""Short trial runs on a sample of the rows, which test what would help a network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats
from ...network import Network
from ...network.starts import randomize
from ...training.guard import with_best_l2
from ...training.many_runs import RunPlan, train_many
from ...training.scores import Scorer, blank_network
from .case import Case

MAX_UPDATES = 4_000
CLEARLY_BETTER = 0.6
"""A trial is clearly better when it leaves at most this share of the loss."""
_WORK = 1e9
"""The runs of one trial multiply at most this many weights and values."""
_MAX_STARTS, _MIN_STARTS = 16, 3


class Trials:
    def __init__(self, case: Case) -> None:
        self._case, network = case, case.network
        affordable = int(_WORK / (case.settings.batch * max(len(network.weights), 1)))
        self.updates = min(max(affordable // _MIN_STARTS, 8), MAX_UPDATES)
        self._starts = min(max(affordable // self.updates, 1), _MAX_STARTS)
        settings = with_best_l2(network, case.data or case.sample, case.settings, case.progress)
        self.settings = replace(settings, decay_updates=self.updates if settings.decay_updates else 0)
        self._scorer = Scorer(network, case.sample, settings.loss)
        self.now, self.blank = self._scorer(network), self._scorer(blank_network(network)).loss

    def losses(self, starts: Sequence[Network], **changes: float) -> Floats:
        """Train each start, and return its training loss and its test loss. The shape is (starts, 2)."""
        plans = [RunPlan(start, replace(self.settings, **changes), updates=self.updates) for start in starts]
        found = np.full((len(starts), 2), np.inf)
        for place, network in enumerate(train_many(self._case.sample, plans, self._case.progress)):
            if network:
                score = self._scorer(network)
                found[place] = score.loss, score.test_loss or 0
        return np.where(np.isnan(found), np.inf, found)

    def fresh(self, network: Network, **changes: float) -> Floats:
        """Do as `losses` does, from fresh weights with the seeds from the project's on."""
        seeds = range(self.settings.seed, self.settings.seed + self._starts)
        return self.losses([randomize(network, seed) for seed in seeds], **changes)

    def better(self, losses: Floats) -> Bools:
        """Mark the runs that do clearly better. One that only fits noise does worse on the test rows."""
        return (losses[:, 0] < CLEARLY_BETTER * self.now.loss) & (losses[:, 1] <= (self.now.test_loss or 0))

    def best_seed(self, losses: Floats) -> int:
        return self.settings.seed + int(losses[:, 0].argmin())


def usual_loss(losses: Floats) -> float:
    """Return the median of the training losses."""
    return float(np.median(losses[:, 0]))
