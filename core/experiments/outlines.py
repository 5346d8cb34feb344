"""What a network computes, as lines that can be laid over those of other runs."""

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.plane import Plane, sample
from ..network import Network

_CURVE_POINTS, _GRID_POINTS = 120, 56


def fit_line(network: Network, plane: Plane, outputs: Ints) -> list[Floats]:
    """Sample each output along the one input. Each line has shape (points, 2)."""
    across = plane.grid(_CURVE_POINTS, 1)[0]
    return [np.column_stack([across, up]) for up in sample(network, plane, _CURVE_POINTS, 1, outputs)[:, 0]]


def boundary_lines(network: Network, plane: Plane, outputs: Ints, threshold: float) -> list[Floats]:
    """Trace where one output crosses `threshold`, or where the winner among several changes."""
    from contourpy import LineType, contour_generator

    values = sample(network, plane, _GRID_POINTS, _GRID_POINTS, outputs)
    with np.errstate(all="ignore"):
        if len(values) == 1:
            leads = values - threshold
        else:  # every boundary has a class other than the last on one of its sides
            leads = [own - np.delete(values, n, axis=0).max(axis=0) for n, own in enumerate(values[:-1])]
    grid = plane.grid(_GRID_POINTS, _GRID_POINTS)
    contours = (contour_generator(*grid, lead, line_type=LineType.Separate) for lead in leads)
    return [np.asarray(line) for contour in contours for line in contour.lines(0.0)]
