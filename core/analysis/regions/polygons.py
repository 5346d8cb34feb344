"""Many convex polygons in flat arrays, so that one pass of NumPy cuts them all."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints

ROUNDING = 1e-13
"""A corner this near to a line, as a share of the sizes of the line's terms, lies on it."""


@dataclass(frozen=True, eq=False)
class Polygons:
    """Convex polygons. Each one's corners are stored together, and run anticlockwise."""

    x: Floats
    y: Floats
    counts: Ints
    """Per polygon, how many corners it has."""

    @staticmethod
    def box(x0: float, x1: float, y0: float, y1: float) -> "Polygons":
        return Polygons(np.array([x0, x1, x1, x0], float), np.array([y0, y0, y1, y1], float), np.array([4]))

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def starts(self) -> Ints:
        return self.counts.cumsum() - self.counts

    @cached_property
    def following(self) -> Ints:
        """Give, for each corner, the next one around its polygon."""
        following = np.arange(1, len(self.x) + 1)
        following[self.starts + self.counts - 1] = self.starts
        return following

    @cached_property
    def centres(self) -> Floats:
        """Give a point well inside each polygon, of shape (polygons, 2)."""
        return (np.add.reduceat(np.array([self.x, self.y]), self.starts, axis=1) / self.counts).T

    def corners(self) -> list[Floats]:
        """Return an array of shape (corners, 2) for each polygon."""
        points = np.column_stack([self.x, self.y])
        return [points[start:stop] for start, stop in pairwise([*self.starts.tolist(), len(points)])]

    def find(self, x: float, y: float) -> int | None:
        """Find the first polygon that holds a point."""
        dx, dy = self.x[self.following] - self.x, self.y[self.following] - self.y
        across, along = dx * (y - self.y), dy * (x - self.x)
        left = across - along >= -ROUNDING * (abs(across) + abs(along))
        inside = np.logical_and.reduceat(left, self.starts)
        return int(inside.argmax()) if inside.any() else None

    def cut(self, lines: Floats, slack: Floats) -> tuple["Polygons", Ints] | None:
        """Cut each polygon along its own line `a·x + b·y + c = 0`, given in shape (polygons, 3).

        A corner where the sum is within the polygon's `slack` of 0 is on the line, so no sliver is cut off.
        Returns the new polygons and the old one that each is part of, or None when nothing is cut.
        """
        a, b, c = lines.T.repeat(self.counts, axis=1)
        heights = a * self.x + b * self.y + c
        crossed = (np.maximum.reduceat(heights, self.starts) > slack) & (
            np.minimum.reduceat(heights, self.starts) < -slack
        )
        chosen = crossed.nonzero()[0]
        if not len(chosen):
            return None
        touched = crossed.repeat(self.counts)
        old = Polygons(self.x[touched], self.y[touched], self.counts[chosen])
        heights = heights[touched]
        sides = np.sign(heights) * (abs(heights) > slack[chosen].repeat(old.counts))
        crossing = sides * sides[old.following] < 0

        # Each corner is followed by a place for the point at which its side crosses the line.
        points = np.array([old.x, old.y]).repeat(2, axis=1)
        start = crossing.nonzero()[0]
        end = old.following[start]
        share = heights[start] / (heights[start] - heights[end])
        points[:, 2 * start + 1] += share * (points[:, 2 * end] - points[:, 2 * start])
        kept = np.empty((2, 2 * len(sides)), bool)
        kept[0, ::2], kept[1, ::2], kept[:, 1::2] = sides >= 0, sides <= 0, crossing
        halves = points[:, kept.nonzero()[1]]
        counts = np.add.reduceat(kept, 2 * old.starts, axis=1, dtype=np.intp)

        whole, untouched = (~crossed).nonzero()[0], ~touched
        polygons = Polygons(
            np.concatenate([self.x[untouched], halves[0]]),
            np.concatenate([self.y[untouched], halves[1]]),
            np.concatenate([self.counts[whole], counts.ravel()]),
        )
        return polygons, np.concatenate([whole, chosen, chosen])
