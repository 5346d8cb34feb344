"""A run's loss and accuracy over its epochs."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats
from .scores import Score

CURVE_ROWS = 2_000
"""A curve is measured on at most this many rows of each part."""


class Curves(NamedTuple):
    """One element per recorded epoch, with NaN where there is no figure."""

    epochs: Floats
    loss: Floats
    accuracy: Floats
    test_loss: Floats
    test_accuracy: Floats
    validation_loss: Floats
    validation_accuracy: Floats

    @classmethod
    def of(cls, scores: Iterable[tuple[float, Score]]) -> "Curves":
        points = np.array([(epoch, *entry) for epoch, entry in scores], float)
        return cls(*np.where(np.isfinite(points), points, np.nan).reshape(-1, len(cls._fields)).T)

    def by_part(self, measure: Literal["loss", "accuracy"]) -> dict[str, Floats]:
        """Give one measure for the training, validation and test rows. Parts without it are left out."""
        fields = {"training": measure, "validation": f"validation_{measure}", "test": f"test_{measure}"}
        curves = {part: getattr(self, field) for part, field in fields.items()}
        return {part: curve for part, curve in curves.items() if np.isfinite(curve).any()}
