"""Finding the rows for which a feature, or one of the user's own activations, has no finite value."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..errors import BadInput, quoted
from ..network import Network
from ..text import short
from .evaluation import evaluate, trace

_VALUES_AT_ONCE = 1_000_000


def checked_evaluate(
    network: Network, rows: ArrayLike, nodes: ArrayLike | None = None, *, ties: bool = False
) -> Floats:
    """Work out the outputs, or `nodes`, in shape (rows, outputs) for rows of shape (rows, inputs).

    Raises `BadInput` where a formula has no finite value. `evaluate` gives NaN there, for plots.
    """
    values = evaluate(network, rows, nodes, ties=ties)
    if (network.structure.formulas or network.own_activations) and np.isnan(values).any():
        check_defined(network, np.asarray(rows, float).reshape(len(values), -1))
    return values


def check_defined(network: Network, inputs: Floats, rows: Ints | None = None) -> None:
    """Raise `BadInput` that names the formula and the row. `rows` are the places of `inputs` in the data."""
    structure = network.structure
    structure.check_features(structure.filled(inputs) if structure.formulas else inputs, rows)
    own = {each.name: each for each in network.own_activations if each.can_be_undefined}
    neurons = np.flatnonzero(structure.uses(*own))
    if not len(neurons):
        return
    step = max(_VALUES_AT_ONCE // structure.size, 1)
    for start in range(0, len(inputs), step):
        tile = structure.filled(inputs[start : start + step])
        suspects = np.isnan(evaluate(network, tile, neurons)).any(axis=1) & ~np.isnan(tile).any(axis=1)
        traced = trace(network, tile[suspects])
        sums, values = traced.sums[:, neurons], traced.values[:, neurons]
        for suspect, place in np.argwhere(np.isfinite(sums) & np.isnan(values))[:1].tolist():
            row, neuron = start + int(np.flatnonzero(suspects)[suspect]), network.nodes[neurons[place]]
            raise BadInput(
                f"The activation {quoted(neuron.activation)}, {quoted(own[neuron.activation].text)}, has no "
                f"finite value in row {(row if rows is None else rows[row]) + 1:,}, where the sum of "
                f"{quoted(neuron.name)} is {short(float(sums[suspect, place]), 6)}. "
                "Give such sums a value with if(test, a, b)."
            )
