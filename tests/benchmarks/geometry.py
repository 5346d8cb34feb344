"""Exact regions as the plot needs them, and frames of a weight drag with Hidden space on show."""

import numpy as np
from dragging import drag_weight, projects
from timing import medians
from windows import row, window_on

from neurodraft.core.analysis.regions.exact import exact_regions
from neurodraft.core.geometry.plane import Box, Plane
from neurodraft.core.network.layers import layered


def exact(sizes):
    network = layered(sizes, "relu", "sigmoid", seed=0)
    network = network.with_parameters(biases=np.random.default_rng(0).normal(0, 0.5, len(network.nodes)))
    plane = Plane(0, 1, Box(-3, 3, -3, 3), np.zeros(2))
    return lambda: exact_regions(network, plane, network.outputs, 0.5, lambda v: (v[0] >= 0.5).astype(int))


def rows():
    for sizes in ([2, 8, 8, 1], [2, 36, 36, 1]):
        work = exact(sizes)
        name = f"{len(work().pieces):,} exact regions of {'-'.join(map(str, sizes))}, with their boundary"
        yield name, medians(work)[0], {}, ""
    for name, project in projects():
        with window_on(project, "Hidden space") as ui:
            yield row(f"Dragging a weight under Hidden space, {name}", drag_weight(ui))
