"""The training settings that a project saves."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from .errors import BadInput, unknown
from .formulas.losses import LOSSES
from .formulas.optimizers import OPTIMIZERS

MAX_EPOCHS = 1_000_000_000


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """None leaves the choice to the defaults, which fit the network and its data."""

    optimizer: str | None = None
    loss: str | None = None
    rate: float | None = None
    momentum: float | None = None
    l1: float | None = None
    l2: float | Literal["auto"] | None = None
    """“auto” asks for the guard against overfitting, which None gives only when there are test rows."""
    epochs: int | None = None
    batch: int | Literal["all"] | None = None
    sum: bool | None = None
    in_order: bool | None = None
    seed: int | None = None
    """For shuffling, fresh starts and Solve."""
    test_share: float | None = None
    split_seed: int | None = None
    """Kept apart from `seed`, so that the test rows stay the ones that scaling never saw."""
    split_copies: bool | None = None
    """Whether rows with equal inputs may fall on both sides of the split, as in files of version 1."""
    validation_share: float | None = None
    """The share of the training rows to set aside. They are scored as the run goes on, and never learnt."""
    patience: int | None = None
    """End after this many epochs without a lower validation loss, and keep the best epoch. 0 never ends."""
    keep_best: bool | None = None
    """Keep the weights of the epoch with the least validation loss, even without a patience."""
    dropout: float | None = None
    falling_rate: bool | None = None
    """Whether the rate falls to 0 over the run. By default it does only under the guard."""

    def check(self) -> None:
        """Raise `BadInput` for a setting that is unknown or out of range."""
        for title, name, table in (("optimizer", self.optimizer, OPTIMIZERS), ("loss", self.loss, LOSSES)):
            if name not in (None, *table):
                raise BadInput(unknown(title, str(name), table))
        l2 = None if self.l2 == "auto" else self.l2
        for title, value in (("rate", self.rate), ("L1 strength", self.l1), ("L2 strength", l2)):
            if value is not None and (isinstance(value, str) or not 0 <= value < math.inf):
                raise BadInput(f"The {title} must be a finite number, 0 or more, not {value}.")
        for title, value in (
            ("momentum", self.momentum),
            ("test share", self.test_share),
            ("validation share", self.validation_share),
            ("dropout", self.dropout),
        ):
            if value is not None and not 0 <= value < 1:
                raise BadInput(f"The {title} must be at least 0 and below 1, not {value}.")
        for title, value, least, most in (
            ("number of epochs", self.epochs, 0, MAX_EPOCHS),
            ("patience", self.patience, 0, MAX_EPOCHS),
            ("batch size", None if self.batch == "all" else self.batch, 1, 2**63 - 1),
            ("seed", self.seed, 0, 2**63 - 1),
            ("split seed", self.split_seed, 0, 2**63 - 1),
        ):
            if value is not None and not (isinstance(value, int) and least <= value <= most):
                raise BadInput(f"The {title} must be a whole number from {least} to {most:,}, not {value}.")

    def but(self, **fields: Any) -> "Settings":
        return msgspec.structs.replace(self, **fields)


@dataclass(frozen=True)
class ResolvedSettings:
    """The settings of a run, with none left open."""

    optimizer: str
    loss: str
    rate: float
    momentum: float
    l1: float
    l2: float
    epochs: int
    batch: int
    """In rows, and at most the number of training rows."""
    sum: bool
    in_order: bool
    seed: int
    decay_updates: int = 0
    """The rate falls along a cosine over this many updates, and then starts again. 0 is a constant rate."""
    l2_source: Literal["given", "open", "chosen"] = "given"
    """While it is open, the guard against overfitting has yet to choose, and `l2` is a middling value."""
    dropout: float = 0.0
    """The chance that a hidden neuron is dropped for a row, in training only."""
    patience: int = 0
    keep_best: bool = False
    """Whether the run ends with the weights of its best epoch. It always does with a patience."""
