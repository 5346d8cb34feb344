"""Profiles: how the outputs follow one column of the inputs, while the others stay at the probe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...data.samples import Samples
from ...engine.evaluation import evaluate
from ...network import Network
from ...network.input_columns import InputColumn, input_columns
from ...network.ranges import input_ranges, usual_inputs

STEPS = 41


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
    profiles = []
    for column in input_columns(network) if columns is None else columns:
        low, high = limits[column.places[0]].tolist()
        steps = np.arange(float(len(column.labels))) if column.labels else np.linspace(low, high, STEPS)
        rows = np.tile(probe, (len(steps), 1))
        rows[:, column.places] = column.inputs_for(steps)
        profiles.append(InputProfile(column, steps, evaluate(network, rows)))
    return profiles
