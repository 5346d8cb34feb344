"""Rows and the input grid as a hidden layer sees them, on two axes, with the outputs' sums there."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...engine.evaluation import evaluate
from ...engine.plan import summed_biases
from ...errors import Progress, no_progress
from ...geometry.plane import Box, Plane, evaluate_on, span
from ...network import Network

Angle = Literal["neurons", "components", "output"]
"""Two nodes, the principal components, or the plane that shows the outputs' sums best."""

GRID_LINES, GRID_STEPS = 11, 60
_SUBSPACE = 12


@dataclass(frozen=True, eq=False)
class Projection:
    """One layer's values, projected on two axes."""

    directions: Floats
    """Shape (nodes, 2). A row is seen at its values times these."""
    spots: Floats
    """Shape (rows, 2)."""
    grid: Floats
    """Shape (lines, steps, 2), like `input_grid`."""
    unbroken: Bools
    """Shape (lines, steps − 1): False where a threshold neuron tears the grid."""
    kept: float
    """The share of the rows' variance that the two axes show."""
    sums: Floats | None
    """Per output, (a, b, c) such that its sum is a·x + b·y + c, if it sums only this layer."""
    exact: bool
    """False when the sums also depend on what the axes leave out, and hold that at its mean."""

    def box(self, old: Box | None = None) -> Box:
        """Choose a box that shows it all. An `old` one is kept while it suits, so the axes hold still."""
        seen = np.concatenate([self.spots, self.grid.reshape(-1, 2)])
        sides = []
        for axis, values in enumerate(seen.T):
            least, most = values.min(), values.max()
            # What varies only by rounding error does not vary.
            low, high = span(
                values[:1] if most - least < 1e-9 * abs(seen).max() else values, 0.2 if old else 0.12
            )
            if old and old[2 * axis] < least <= most < old[2 * axis + 1] < old[2 * axis] + 1.5 * (high - low):
                low, high = old[2 * axis : 2 * axis + 2]
            sides += [low, high]
        return Box(*sides)


def layer_count(network: Network) -> int:
    return len(network.structure.layers) - 2


def layer_nodes(network: Network, layer: int) -> tuple[Ints, Ints]:
    """Return a hidden layer's neurons, counting layers from 0, and the earlier nodes whose edges skip it.

    What comes later sees both, so both are axes of its space.
    """
    structure, neurons = network.structure, network.structure.layers[layer + 1]
    depths, depth = structure.depths, structure.depths[neurons[0]]
    later = depths > depth
    later[network.outputs] = True
    read = np.zeros(structure.size, bool)
    read[network.sources[later[network.targets]]] = True
    read[neurons] = False
    return neurons, np.flatnonzero(read & ~structure.is_bias & (depths <= depth))


def output_weights(network: Network, nodes: Ints, outputs: Ints) -> tuple[Floats, Floats] | None:
    """Return the weights (outputs, nodes) and biases of the outputs' sums, if those read only `nodes`."""
    structure = network.structure
    rows, columns = np.full((2, structure.size), -1)
    rows[outputs], columns[nodes] = np.arange(len(outputs)), np.arange(len(nodes))
    edges = np.flatnonzero((rows[network.targets] >= 0) & ~structure.is_bias_edge)
    if not len(outputs) or not structure.is_sum[outputs].all() or (columns[network.sources[edges]] < 0).any():
        return None
    matrix = np.zeros((len(outputs), len(nodes)))
    matrix[rows[network.targets[edges]], columns[network.sources[edges]]] = network.weights[edges]
    return matrix, summed_biases(network)[0][outputs]


_LEVEL_LINES = np.stack(np.meshgrid(np.linspace(0, 1, GRID_STEPS + 1), np.linspace(0, 1, GRID_LINES)), axis=2)
_UNIT_GRID = np.concatenate([_LEVEL_LINES, _LEVEL_LINES[..., ::-1]])


def input_grid(plane: Plane) -> Floats:
    """Draw lines across the plane, of shape (lines, steps, 2). One input gives one line, at height 0."""
    x0, x1, y0, y1 = plane.box
    if plane.y is None:
        return np.column_stack([np.linspace(x0, x1, 4 * GRID_STEPS + 1), np.zeros(4 * GRID_STEPS + 1)])[None]
    return _UNIT_GRID * (x1 - x0, y1 - y0) + (x0, y0)


def principal(centred: Floats) -> Floats:
    """Find the two directions of most variance among rows with mean 0, of shape (columns, 2)."""
    width = centred.shape[1]
    basis = np.eye(width) if width <= _SUBSPACE else np.random.default_rng(0).normal(size=(width, _SUBSPACE))
    for _ in range(6 * (width > _SUBSPACE)):  # subspace iteration: a wide layer's covariance is too costly
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    small = centred @ basis
    return basis @ np.linalg.eigh(small.T @ small)[1][:, :-3:-1]


def _facing(matrix: Floats, centred: Floats) -> Floats:
    """Find the directions where the sums, or their differences, change most; then that of most variance."""
    _, sizes, rows = np.linalg.svd(matrix - matrix.mean(axis=0) * (len(matrix) > 1), full_matrices=False)
    if len(sizes) > 1 and sizes[1] > 1e-9 * sizes[0]:
        return rows[:2].T
    first = rows[0] * np.copysign(1, rows[0] @ matrix[-1])
    others = principal(centred - np.outer(centred @ first, first))
    others = others - np.outer(first, first @ others)
    lengths = np.linalg.norm(others, axis=0)
    place = int(lengths[0] < 0.5)
    return np.column_stack([first, others[:, place] / lengths[place]])


def project_layer(
    network: Network,
    plane: Plane,
    rows: Floats,
    nodes: Ints,
    outputs: Ints,
    angle: Angle = "neurons",
    pair: tuple[int, int] = (0, 1),
    before: Floats | None = None,
    probed: bool = False,
    progress: Progress = no_progress,
) -> Projection | None:
    """Project `nodes` on two axes, or return None on overflow. `pair` are places among `nodes`.

    The directions keep the signs of those `before`.
    `probed` says that the last row is the probe, which is placed but has no say in the axes.
    """
    structure, grid = network.structure, input_grid(plane)
    jumps = np.array([each.has_ties for each in structure.functions])
    jumps[np.setdiff1d(network.outputs, nodes)] = False
    wanted = np.append(nodes, np.flatnonzero(jumps & (structure.depths <= structure.depths[nodes].max())))
    on_grid = evaluate_on(network, plane, grid.reshape(-1, 2)[:, np.argsort(plane.axes)], wanted)
    progress(0.4)
    unbroken = (
        np.count_nonzero(np.diff(on_grid[:, len(nodes) :].reshape(*grid.shape[:2], -1), axis=1), axis=2) == 0
    )
    on_grid, on_rows = on_grid[:, : len(nodes)], evaluate(network, rows, nodes)
    progress(0.8)
    if not ((abs(on_grid) < 1e100).all() and (abs(on_rows) < 1e100).all()):
        return None
    # Two nodes are shown in the user's units, and a mix of nodes in those that the network holds.
    scales, offsets = structure.scales[nodes], structure.offsets[nodes]
    weights, plain = output_weights(network, nodes, outputs), angle == "neurons" or len(nodes) == 1
    if weights and not (abs(np.append(*weights)) < 1e100).all():
        weights = None
    if not plain:
        on_grid, on_rows = (on_grid - offsets) / scales, (on_rows - offsets) / scales
    elif weights:
        weights = weights[0] / scales, weights[1] - weights[0] @ (offsets / scales)
    cloud = on_rows[: len(rows) - probed] if len(rows) - probed > 1 else on_grid
    mean = cloud.mean(axis=0)
    centred = cloud - mean

    if plain:
        directions = (np.arange(len(nodes))[:, None] == pair).astype(float)
    else:
        directions = _facing(weights[0], centred) if angle == "output" and weights else principal(centred)
        signs = directions[abs(directions).argmax(axis=0), (0, 1)]
        if before is not None and before.shape == directions.shape:
            signs = (directions * before).sum(axis=0)
        if angle == "output" and len(outputs) == 1:
            signs[0] = 1  # on is to the right
        directions = directions * np.copysign(1, signs)

    sums, exact, variance = None, False, np.square(centred).sum()
    if weights:
        slopes = weights[0] @ directions
        unseen = weights[0] - slopes @ directions.T
        sums = np.column_stack([slopes, weights[1] + unseen @ mean])
        unseen -= unseen.mean(axis=0) * (len(unseen) > 1)  # what all rivals share decides nothing
        exact = bool(abs(unseen).max() <= 1e-9 * abs(weights[0]).max())
    kept = float(np.square(centred @ directions).sum() / variance) if variance else 1.0
    seen = (on_grid @ directions).reshape(grid.shape)
    return Projection(directions, on_rows @ directions, seen, unbroken, kept, sums, exact)
