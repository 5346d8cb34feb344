"""The six data sets of TensorFlow Playground, drawn from the same distributions."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator as Random

from ..arrays import Floats
from .column import ColumnTask


def _moved(rng: Random, points: Floats, reach: float) -> Floats:
    return points + reach * rng.uniform(-1, 1, points.shape)


def _halves(count: int) -> Floats:
    return np.where(np.arange(count) % 2, -1.0, 1.0)


def _circle(rng: Random, count: int, noise: float) -> tuple[Floats, Floats]:
    radii = np.where(_halves(count) > 0, rng.uniform(0, 2.5, count), rng.uniform(3.5, 5, count))
    angles = rng.uniform(0, 2 * np.pi, count)
    points = radii[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    return points, np.where(np.hypot(*_moved(rng, points, 5 * noise).T) < 2.5, 1.0, -1.0)


def _xor(rng: Random, count: int, noise: float) -> tuple[Floats, Floats]:
    points = rng.uniform(-5, 5, (count, 2))
    points += np.copysign(0.3, points)
    return points, np.where(_moved(rng, points, 5 * noise).prod(axis=1) >= 0, 1.0, -1.0)


def _gauss(rng: Random, count: int, noise: float) -> tuple[Floats, Floats]:
    labels = _halves(count)
    return 2 * labels[:, None] + np.sqrt(0.5 + 7 * noise) * rng.standard_normal((count, 2)), labels


def _spiral(rng: Random, count: int, noise: float) -> tuple[Floats, Floats]:
    labels, along = _halves(count), np.arange(count) // 2 / (count / 2)
    angles = 1.75 * 2 * np.pi * along
    points = (5 * along * labels)[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    return _moved(rng, points, noise), labels


def _plane(rng: Random, count: int, noise: float) -> tuple[Floats, Floats]:
    points = rng.uniform(-6, 6, (count, 2))
    return points, _moved(rng, points, 6 * noise).sum(axis=1) / 10


def _cones(rng: Random, count: int, noise: float) -> tuple[Floats, Floats]:
    points = rng.uniform(-6, 6, (count, 2))
    x, y = _moved(rng, points, 6 * noise).T
    heights = np.zeros(count)
    for across, sign in ((-4, 1), (0, -1), (4, 1)):
        for side in (1, -1):  # the cones do not overlap, so they simply add
            heights += sign * side * np.maximum(1 - np.hypot(x - across, y - 2.5 * side) / 2, 0)
    return points, heights


SETS: dict[str, tuple[str, ColumnTask, int, Callable[[Random, int, float], tuple[Floats, Floats]]]] = {
    "circle": ("circle", "classes", 500, _circle),
    "xor": ("XOR", "classes", 500, _xor),
    "gauss": ("Gaussians", "classes", 500, _gauss),
    "spiral": ("spiral", "classes", 500, _spiral),
    "reg-plane": ("plane", "numbers", 1200, _plane),
    "reg-gauss": ("cones", "numbers", 1200, _cones),
}
"""The name in a link → its title, its task, its usual count, and what draws it."""
