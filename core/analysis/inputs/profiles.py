"""Profiles: how the outputs follow one column of the inputs, while the others stay at the probe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, slices
from ...data.samples import Samples
from ...engine.evaluation import evaluate
from ...network import Network
from ...network.input_columns import InputColumn, input_columns
from ...network.ranges import input_ranges, usual_inputs

STEPS, _COLUMNS_AT_ONCE = 41, 16


class InputProfile(NamedTuple):
    column: InputColumn
    steps: Floats
    """The column's values from lowest to highest, or the places of its categories."""
    outputs: Floats
    """Shape (steps, outputs), in the user's units."""


def input_profiles(
    network: Network,
    samples: Samples | None = None,
    probe: Floats | None = None,
    columns: Sequence[InputColumn] | None = None,
) -> list[InputProfile]:
    """Work out the profile of each column, over the range of `samples` or else over the inputs' ranges.

    Without a `probe`, the other inputs stay at a typical row.
    """
    limits = samples.limits if samples else input_ranges(network)
    if probe is None:
        probe = samples.typical if samples else usual_inputs(network)
    columns, profiles = input_columns(network) if columns is None else columns, []
    for part in slices(len(columns), _COLUMNS_AT_ONCE):
        steps = [_steps(column, limits) for column in columns[part]]
        ends = np.cumsum([len(each) for each in steps])
        rows = np.tile(probe, (ends[-1], 1))
        for column, values, own in zip(columns[part], steps, np.split(rows, ends[:-1]), strict=True):
            own[:, column.places] = column.inputs_for(values)
        profiles += map(InputProfile, columns[part], steps, np.split(evaluate(network, rows), ends[:-1]))
    return profiles


def _steps(column: InputColumn, limits: Floats) -> Floats:
    low, high = limits[column.places[0]].tolist()
    return np.arange(float(len(column.labels))) if column.labels else np.linspace(low, high, STEPS)
