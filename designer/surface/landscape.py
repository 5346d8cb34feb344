"""What the tab asks for, and working it out in a thread. Whatever still holds is kept from the last time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.analysis.surface.descents import Descent, box_of_paths, descend, race
from ...core.analysis.surface.surfaces import LossGrid, RunSurface, Surface, WeightSurface
from ...core.data.samples import Samples
from ...core.engine.parameters import to_vector
from ...core.errors import Progress
from ...core.geometry.plane import Box
from ...core.network import Network
from ...core.project import Project
from ...core.training.run import Run

_ROUGH_SIDE = 29


class Start(NamedTuple):
    """Where descents begin. With no `racers` there is one, with the project's optimizer."""

    point: tuple[float, ...]
    racers: tuple[str, ...]
    steps: int


@dataclass(frozen=True, eq=False)
class Request:
    project: Project
    samples: Samples
    entries: list[int]
    run: Run | None
    """The run whose path is wanted in place of `entries`."""
    latest: Network | None
    """That run's last weights, unless it is rewound."""
    box: Box | None
    """None leaves it to the surface."""
    start: Start | None
    rough: bool

    @property
    def subject(self) -> tuple[object, ...]:
        """What the surface depends on, other than the weights."""
        project = self.project
        return project.network.structure, self.samples, project.training, self.entries, self.run


@dataclass(frozen=True, eq=False)
class Landscape:
    request: Request
    surface: Surface
    grid: LossGrid
    descents: list[Descent]

    @property
    def is_curve(self) -> bool:
        return len(self.surface.titles) == 1

    @property
    def is_rough(self) -> bool:
        return self.grid.losses.shape[1] < self.surface.usual_side * (4 if self.is_curve else 1)

    @property
    def best(self) -> Descent | None:
        """The descent that ended lowest."""
        sound = [descent for descent in self.descents if not descent.diverged]
        return min(sound, key=lambda descent: descent.losses[-1], default=None)

    def shown_box(self) -> Box:
        """Give the grid's box. For a curve, its heights are those of the loss."""
        box, losses = self.grid.box, self.grid.losses[np.isfinite(self.grid.losses)]
        if not self.is_curve:
            return box
        low, high = np.clip([losses.min(), losses.max()], 0, 1e100).tolist() if len(losses) else (0, 1)
        room = max(high - low, 1e-6 * high) or 1
        return Box(box.x0, box.x1, low - 0.12 * room, high + 0.05 * room)


def _surface(request: Request, old: Landscape | None) -> Surface:
    project, run = request.project, request.run
    kept = old.surface if old and old.request.subject == request.subject else None
    if isinstance(kept, WeightSurface):
        return kept.through(project.network)
    if run is None:
        return WeightSurface(project, request.entries, request.samples)
    if kept and old and (request.latest is None or request.latest is old.request.latest):
        return kept
    networks = [run.network_of(run.checkpoint_at(epoch)) for epoch in run.checkpoints()]
    if request.latest and not np.array_equal(to_vector(request.latest), to_vector(networks[-1])):
        networks.append(request.latest)
    return RunSurface(run.project, networks, run.samples)


def survey(request: Request, old: Landscape | None, progress: Progress) -> Landscape:
    """Work out what `request` asks for, or raise `BadInput` with the reason why there is nothing to show."""
    surface, project, start = _surface(request, old), request.project, request.start
    old = old if old and old.surface is surface else None
    descents = []
    if isinstance(surface, RunSurface):
        box = request.box or surface.box_of_path()
    else:
        assert isinstance(surface, WeightSurface)
        if old and old.request.start == start:
            descents = old.descents
        elif start and start.racers:
            descents = race(project, surface, *start, progress)
        elif start:
            descents = [descend(project, surface, start.point, start.steps, progress)]
        point = surface.point_of(project.network)
        box = request.box or box_of_paths(descents, point) or surface.box_around(point)
    if old and old.grid.box == box and (request.rough or not old.is_rough):
        return Landscape(request, surface, old.grid, descents)
    side = min(_ROUGH_SIDE, surface.usual_side // 2 + 1) if request.rough else surface.usual_side
    return Landscape(request, surface, surface.grid(box, side, progress), descents)
