"""The rule of early stopping, for one run or for several side by side."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats


class BestEpoch(NamedTuple):
    """The epoch with the least validation loss so far. Each array has an element for each run."""

    epoch: Floats
    loss: Floats

    @classmethod
    def at_start(cls, runs: int = 1) -> "BestEpoch":
        return cls(np.zeros(runs), np.full(runs, np.inf))

    def after(self, epoch: float, losses: Floats) -> "BestEpoch":
        """Take in the validation losses of one more epoch. Of equal losses, the first stays the best."""
        better = losses < self.loss
        return BestEpoch(np.where(better, epoch, self.epoch), np.where(better, losses, self.loss))

    def ends_patience(self, epoch: float, patience: int) -> Bools:
        """Say whether the patience runs out at `epoch`. A run that is told to go on gets as much again."""
        waited = epoch - self.epoch
        return (waited > 0) & (waited % patience == 0)
