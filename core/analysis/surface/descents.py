"""Going downhill on a surface with only its own weights free: one optimizer, or a race of several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import BadInput, Progress, no_progress, part_of, unknown
from ...formulas.optimizers import OPTIMIZERS
from ...geometry.plane import Box
from ...project import Project
from ...settings import ResolvedSettings
from ...text import short
from ...training.defaults import resolve
from ...training.plain_descent import plain_descent
from ...training.scores import EXPLOSION
from .entries import with_entries
from .surfaces import WeightSurface

RACERS = {"sgd": "SGD", "momentum": "Momentum"} | {
    name: OPTIMIZERS[name].title for name in ("adam", "rmsprop", "adagrad", "adadelta", "radam")
}
USUAL_RACERS = ("sgd", "momentum", "adam", "rmsprop")
USUAL_STEPS, MAX_STEPS = 100, 100_000
_USUAL_MOMENTUM = 0.9


@dataclass(frozen=True, eq=False)
class Descent:
    settings: ResolvedSettings
    points: Floats
    """Shape (steps + 1, axes), from the start. It ends early if the numbers grow too large to hold."""
    losses: Floats
    """At each point."""
    diverged: bool

    @property
    def racer(self) -> str:
        return "momentum" if self.settings.momentum else self.settings.optimizer

    @property
    def title(self) -> str:
        momentum = self.settings.momentum
        return f"Momentum {short(momentum)}" if momentum else OPTIMIZERS[self.settings.optimizer].title


def descend(
    project: Project,
    surface: WeightSurface,
    start: ArrayLike,
    steps: int = USUAL_STEPS,
    progress: Progress = no_progress,
) -> Descent:
    """Make `steps` updates from `start`: by plain gradient descent on all rows, unless the settings differ.

    It follows the surface itself at a constant rate, so L1, L2 and dropout are left out.
    """
    if not 0 <= steps <= MAX_STEPS:
        raise BadInput(f"A descent takes from 0 to {MAX_STEPS:,} steps, not {steps:,}.")
    batch = project.training.batch or "all"
    plain = plain_descent(project).with_settings(loss=surface.loss, batch=batch, l1=None, l2=0.0)
    settings = replace(resolve(plain, surface.samples), decay_updates=0, dropout=0.0)
    first = with_entries(surface.network, surface.entries, start)
    trainer, points = surface.trainer(first, settings), [surface.point_of(first)]
    for step in range(steps):
        progress(step / steps / 2)
        trainer.advance(trainer.rows_after(step + 1))
        if trainer.overflowed:
            break
        points.append(surface.point_of(trainer.network()))
    losses = surface.measure(points, part_of(progress, 0.5, 1))[0]
    exploded = not losses[-1] <= EXPLOSION * max(losses[0], 1)
    return Descent(settings, np.array(points), losses, trainer.overflowed or exploded)


def race(
    project: Project,
    surface: WeightSurface,
    start: ArrayLike,
    racers: Sequence[str] = USUAL_RACERS,
    steps: int = USUAL_STEPS,
    progress: Progress = no_progress,
) -> list[Descent]:
    """Descend with each of `racers`. All take the project's rate, or each its usual one if none is set."""
    descents = []
    for number, name in enumerate(racers):
        if name not in RACERS:
            raise BadInput(unknown("optimizer", name, RACERS))
        momentum = (project.training.momentum or _USUAL_MOMENTUM) if name == "momentum" else None
        own = project.with_settings(optimizer="sgd" if momentum else name, momentum=momentum)
        share = part_of(progress, number / len(racers), (number + 1) / len(racers))
        descents.append(descend(own, surface, start, steps, share))
    return descents


def box_of_paths(descents: Sequence[Descent], point: Floats) -> Box | None:
    """Choose a square that holds `point` and the paths that did not diverge, if they went anywhere."""
    points = np.vstack([point, *(descent.points for descent in descents if not descent.diverged)])
    low, high = points.min(axis=0), points.max(axis=0)
    centre, reach = ((low + high) / 2).tolist(), 0.66 * float((high - low).max())
    if not reach > 1e-3 * max(float(abs(points).max()), 1):
        return None
    return Box(centre[0] - reach, centre[0] + reach, centre[-1] - reach, centre[-1] + reach)
