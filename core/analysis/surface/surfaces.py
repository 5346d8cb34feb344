"""The training loss over a line or a plane through a network's parameters."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...data.samples import Samples
from ...engine.parameters import to_vector
from ...engine.trainer import Trainer
from ...engine.training import trainer_for
from ...errors import BadInput, Progress, no_progress
from ...geometry.plane import Box
from ...network import Network
from ...project import Project
from ...settings import ResolvedSettings
from ...training.defaults import resolve
from ...training.obstacles import require_targets
from ...training.scores import some_rows
from ...training.targets import examples_of
from .entries import all_entries, entry_title, with_only_free

_MIN_ROWS, _MAX_ROWS = 32, 2_000
# Work is counted in products of a weight and a value.
_WORK_OF_NODE, _WORK_OF_CALL, _MAX_WORK_OF_POINT, _WORK_OF_GRID = 30, 150_000, 10_000_000, 3e9
_MIN_SIDE, _MAX_SIDE = 17, 129
_LEVELS = 12


@dataclass(frozen=True, eq=False)
class LossGrid:
    """The loss at the centres of equal cells that fill `box`."""

    box: Box
    losses: Floats
    """Shape (rows, columns), from the top left. A surface with one axis has one row."""

    def levels(self) -> list[float]:
        """Choose round heights for contours. On a round bowl, they are about evenly spaced rings."""
        losses = self.losses[np.isfinite(self.losses)]
        if not len(losses) or np.ptp(losses) <= 1e-12 * abs(losses).max():
            return []
        heights = np.unique(np.quantile(losses, (np.arange(1, _LEVELS) / _LEVELS) ** 2, method="lower"))
        heights = heights[heights < losses.max()]
        if not len(heights):
            heights = losses.min(keepdims=True)
        # Each lies a hair above a round number, so that it does not run through ground that is level.
        gaps = np.maximum(np.diff(np.append(heights, losses.max())), 1e-300)
        units = 10 ** np.floor(np.log10(gaps / 2))
        return ((np.floor(heights / units + 1e-6) + 1 + 1e-6) * units).tolist()


def cell_centres(low: float, high: float, count: int) -> Floats:
    return low + (np.arange(count) + 0.5) * (high - low) / count


class Surface:
    """The mean loss on the training rows, without L1, L2 or dropout. A point has a number for each axis.

    It never changes, so any thread may use it.
    """

    titles: list[str]
    """One for each axis."""
    _origin: Floats
    """The parameters at the point 0."""
    _directions: Floats
    """Shape (axes, parameters): how they change along each axis."""

    def __init__(self, project: Project, network: Network, samples: Samples | None) -> None:
        """Prepare the rows for `network`, which is the project's but for its locks."""
        samples = project.samples() if samples is None else samples
        require_targets(project, samples)
        self.network, self.loss = network, resolve(project, samples).loss
        work_of_row = len(network.weights) + _WORK_OF_NODE * len(network.nodes)
        rows = some_rows(samples, min(max(_MAX_WORK_OF_POINT // work_of_row, _MIN_ROWS), _MAX_ROWS))
        self.samples = samples.only(rows[samples.training[rows]])
        """The training rows, or a fixed sample of them where there are too many."""
        self.training_rows = int(samples.training.sum())
        self._examples = examples_of(network, self.samples, self.loss)
        side = math.isqrt(int(_WORK_OF_GRID / (len(self.samples) * work_of_row + _WORK_OF_CALL)))
        self.usual_side = min(max(side, _MIN_SIDE), _MAX_SIDE)
        """The side of a grid that takes about half a second."""

    def point_of(self, network: Network) -> Floats:
        """Find where a network with the same wiring lies, or the nearest point to it."""
        raise NotImplementedError

    def trainer(self, start: Network, settings: ResolvedSettings | None = None) -> Trainer:
        return trainer_for(start, self._examples, settings, np.arange(len(self.samples)))

    def measure(self, points: ArrayLike, progress: Progress = no_progress) -> tuple[Floats, Floats]:
        """Work out the loss at points of shape (points, axes), and its slopes, which have that shape too."""
        points, trainer = np.reshape(points, (-1, len(self.titles))), self.trainer(self.network)
        losses, slopes = np.empty(len(points)), np.empty(points.shape)
        with np.errstate(all="ignore"):
            for number, point in enumerate(points):
                progress(number / len(points))
                losses[number], gradient = trainer.loss_and_gradient(self._origin + point @ self._directions)
                slopes[number] = self._directions @ gradient
        return losses, slopes

    def grid(self, box: Box, side: int | None = None, progress: Progress = no_progress) -> LossGrid:
        """Work out the loss all over `box`. With one axis, only its ends `x0` and `x1` matter."""
        side = side or self.usual_side
        if len(self.titles) == 1:
            return LossGrid(box, self.measure(cell_centres(box.x0, box.x1, 4 * side), progress)[0][None])
        points = np.meshgrid(cell_centres(box.x0, box.x1, side), cell_centres(box.y1, box.y0, side))
        return LossGrid(box, self.measure(np.stack(points, axis=-1), progress)[0].reshape(side, side))


class WeightSurface(Surface):
    """The loss over one or two weights or biases, locked or not. All others stay as they are."""

    def __init__(self, project: Project, entries: Sequence[int], samples: Samples | None = None) -> None:
        network, self.entries = project.network, list(entries)
        if (
            not 1 <= len(set(entries)) == len(entries) <= 2
            or not np.isin(entries, all_entries(network)).all()
        ):
            raise BadInput("A loss surface needs one weight or bias of the network, or two different ones.")
        super().__init__(project, with_only_free(network, entries), samples)
        self.titles = [entry_title(network, entry) for entry in entries]
        self._origin, self._directions = np.zeros(len(entries)), np.eye(len(entries))[np.argsort(entries)]

    def point_of(self, network: Network) -> Floats:
        return network.entry_values()[self.entries]

    def through(self, network: Network) -> Self:
        """Give the surface for other weights of the same wiring: this very one, if only its axes differ."""
        differs = network.entry_values() != self.network.entry_values()
        differs[np.isin(self.network.structure.owners, self.entries)] = False
        if not differs.any():
            return self
        moved = copy(self)
        moved.network = self.network.with_parameters(network.weights, network.biases)
        return moved

    def box_around(self, point: Floats) -> Box:
        """Choose a square to show at first."""
        x, y, reach = float(point[0]), float(point[-1]), max(float(abs(point).max()), 3)
        return Box(x - reach, x + reach, y - reach, y + reach)


class RunSurface(Surface):
    """The loss on the plane through a run's last weights, along the two directions in which it moved most.

    The run itself left this plane, so `path` is only its projection.
    """

    def __init__(self, project: Project, networks: Sequence[Network], samples: Samples | None = None) -> None:
        """Find the plane for `networks`, which are the project's network at moments of one run."""
        super().__init__(project, networks[-1], samples)
        vectors = np.array([to_vector(network) for network in networks])
        self._origin = vectors[-1].copy()
        vectors -= self._origin
        if not 0 < (size := float(abs(vectors).max(initial=0))) < 1e100:
            what = "grown too large to draw" if size else "not moved yet"
            raise BadInput(f"The weights of this run have {what}, so it has no path.")
        if vectors.shape[1] < 2:
            raise BadInput("Only one weight is free, so its curve shows the whole run.")
        # The principal components, from the moments' products with each other: there are few of those.
        centred = (vectors - vectors.mean(axis=0)) / size
        variances, mixes = np.linalg.eigh(centred @ centred.T)
        directions = np.linalg.qr(centred.T @ mixes[:, :-3:-1])[0].T
        self._directions = directions * np.where(directions @ vectors[0] > 0, -1.0, 1.0)[:, None]
        self.path: Floats = vectors @ self._directions.T
        """Shape (moments, 2). It starts at the lower left, and ends at 0."""
        self.shares: Floats = np.maximum(variances[:-3:-1], 0) / variances.sum()
        """Each direction's share of the variance of the weights along the run."""
        self.titles = [
            f"{name} direction ({share:.0%})"
            for name, share in zip(("main", "second"), self.shares, strict=True)
        ]

    def point_of(self, network: Network) -> Floats:
        return self._directions @ (to_vector(network) - self._origin)

    def box_of_path(self) -> Box:
        low, high = self.path.min(axis=0), self.path.max(axis=0)
        (x, y), (across, up) = ((low + high) / 2).tolist(), (0.7 * (high - low)).tolist()
        up = max(up, across / 2)
        return Box(x - across, x + across, y - up, y + up)
