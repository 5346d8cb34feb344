"""A sweep and its results, as the values that a project saves. `experiments` runs and reads them."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np

from .arrays import Floats
from .data.learnt import Learnt
from .network import Network
from .settings import Settings

_Count = Annotated[int, msgspec.Meta(ge=0)]
CURVE_NUMBER = np.dtype("<f4")
WEIGHT_NUMBER = np.dtype("<f8")

SEEDS = 10


class Varied(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One thing that a sweep varies, and its values as they are written on the command line."""

    name: str
    values: tuple[str, ...]


class Sweep(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What to try. Each combination of the values is trained once for each seed and each fold."""

    varied: tuple[Varied, ...] = ()
    seeds: int = 1
    folds: int = 0
    """How many parts the training rows are cut into for cross-validation. 0 is no cross-validation."""
    start: str = "xavier"
    """How the fresh weights are drawn."""

    @staticmethod
    def of(varied: tuple[Varied, ...], seeds: int | None, folds: int, start: str | None = None) -> "Sweep":
        """Fill in what a command was not given. Folds already repeat each run, so they get one seed."""
        return Sweep(
            varied, (1 if folds else SEEDS) if seeds is None else seeds, folds, start or Sweep().start
        )

    @property
    def combinations(self) -> list[tuple[str, ...]]:
        """Each has one value of each varied thing. The last thing changes fastest."""
        return list(itertools.product(*(each.values for each in self.varied)))

    @property
    def runs_per_combination(self) -> int:
        return self.seeds * max(self.folds, 1)

    @property
    def run_count(self) -> int:
        return math.prod(len(each.values) for each in self.varied) * self.runs_per_combination


class SweepRun(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One finished run. A figure is None where there is no such figure, and for a run that diverged."""

    combination: _Count
    """A place in `Sweep.combinations`."""
    seed: _Count
    fold: _Count = 0
    """The fold that it left out, counted from 1."""
    loss: float | None = None
    accuracy: float | None = None
    validation_loss: float | None = None
    validation_accuracy: float | None = None
    epoch: _Count = 0
    """The epoch that its weights are from."""
    l2: float | None = None
    """The L2 that the guard against overfitting chose."""
    weights: bytes = b""
    curve: bytes = b""

    def __post_init__(self) -> None:
        if len(self.weights) % WEIGHT_NUMBER.itemsize or len(self.curve) % (3 * CURVE_NUMBER.itemsize):
            raise ValueError("A run's numbers are cut short")

    @property
    def diverged(self) -> bool:
        return self.loss is None

    @property
    def solved(self) -> bool:
        """Whether every training row is right."""
        return self.accuracy == 1

    @property
    def curves(self) -> Floats:
        """Shape (3, points): the epoch, the training loss, and the validation loss or NaN."""
        return np.frombuffer(self.curve, CURVE_NUMBER).reshape(3, -1).astype(float)


@dataclass(frozen=True, eq=False)
class Experiment:
    """A sweep, what it started from, and the runs that have ended. Later edits do not change it."""

    sweep: Sweep
    network: Network
    training: Settings
    data_checksum: int
    """Tells whether the project still has the data that the runs learnt."""
    learnt: Learnt = ()
    """Every row that any run could have learnt."""
    method: str = ""
    """The training that all the runs share, in words."""
    notes: tuple[str, ...] = ()
    """What the reader must know to compare the runs fairly."""
    runs: tuple[SweepRun, ...] = ()

    @cached_property
    def runs_by_combination(self) -> list[list[SweepRun]]:
        groups: list[list[SweepRun]] = [[] for _ in self.sweep.combinations]
        for run in self.runs:
            groups[run.combination].append(run)
        return groups
