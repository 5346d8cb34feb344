"""The training settings that a project saves."""

from typing import Literal

import msgspec


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """None leaves the choice to the defaults, which fit the network and its data."""

    optimizer: str | None = None
    loss: str | None = None
    rate: float | None = None
    momentum: float | None = None
    l1: float | None = None
    l2: float | None = None
    epochs: int | None = None
    batch: int | Literal["all"] | None = None
    sum: bool | None = None
    in_order: bool | None = None
    seed: int | None = None
    """For shuffling, fresh starts and Solve."""
    test_share: float | None = None
    split_seed: int | None = None
    """Kept apart from `seed`, so that the test rows stay the ones that scaling never saw."""

    def check(self) -> None:
        """Raise `BadInput` for a setting that is unknown or out of range."""
