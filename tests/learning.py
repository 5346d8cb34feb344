"""Projects to train in tests, and losses that share no code with the product."""

import math

import numpy as np

from neurodraft.core import Project
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.settings import Settings

REFERENCE_LOSSES = {
    "half_squared": lambda y, t, true: (y - t) ** 2 / 2,
    "squared": lambda y, t, true: (y - t) ** 2,
    "absolute": lambda y, t, true: abs(y - t),
    "huber": lambda y, t, true: (y - t) ** 2 / 2 if abs(y - t) < 1 else abs(y - t) - 0.5,
    "cross_entropy": lambda y, t, true: -t * math.log(y) - (1 - t) * math.log(1 - y),
    "exponential": lambda y, t, true: math.exp(-y if t else y),
    "logistic": lambda y, t, true: math.log(1 + math.exp(-y if t else y)),
    "hinge": lambda y, t, true: max(0, 1 - y if t else 1 + y),
    "multiclass_hinge": lambda y, t, true: 0 if t else max(0, y - true + 1),
}


def project_for(network, inputs, targets, **settings):
    """Each input and output reads a column of its own. An output whose targets are all NaN reads none."""
    nodes, columns = list(network.nodes), []
    for indices, table, role in ((network.inputs, inputs, "input"), (network.outputs, targets, "target")):
        for index, values in zip(indices, np.asarray(table, float).T, strict=True):
            if not np.isnan(values).all():
                nodes[index] = nodes[index].but(column=nodes[index].name)
                columns.append(Column(nodes[index].name, values, role=role))
    return Project(network.with_nodes(nodes), Dataset(tuple(columns)), Settings(**settings))
