"""Checking that an exported ONNX model gives the network's answers, on rows where rounding would show."""

import numpy as np
from onnx import ModelProto, helper
from onnx.reference import ReferenceEvaluator

from ...arrays import Floats
from ...engine.evaluation import evaluate, trace
from ...engine.plan import summed_biases
from ...formulas.tree import parts
from ...network import Network
from ..onnx_windows import WINDOW_OPERATORS

_RANDOM_ROWS = 64
_MAX_PROBED_NEURONS = 32
_LARGE_BIAS = 30
_TOLERANCE = 1e-4
_CELLS_AT_ONCE = 10_000_000


def telling_rows(network: Network) -> Floats:
    """Make rows in each input's own range, rows of 0 and 1, and rows on both sides of sharp boundaries."""
    structure, rng = network.structure, np.random.default_rng(0)
    shape = _RANDOM_ROWS, len(network.inputs)
    inside = np.vstack([rng.normal(size=shape), rng.integers(0, 2, shape)])
    with np.errstate(all="ignore"):
        rows = inside * structure.scales[network.inputs] + structure.offsets[network.inputs]
        return np.vstack([rows, _beside_boundaries(network, rows[0]), _beside_constants(network, rows[0])])


def _beside_constants(network: Network, start: Floats) -> Floats:
    """Make rows in which a feature's inputs are near a large number of its formula, as in `t > 1e9`."""
    rows, names = [], network.names(network.inputs)
    for formula in network.structure.formulas:
        read = np.isin(names, formula.variables)
        for number in sorted({abs(part.value or 0) for part in parts(formula.tree)}):
            if number > _LARGE_BIAS:
                rows += [np.where(read, sign * number + side, start) for sign in (-1, 1) for side in (-1, 1)]
    return np.reshape(rows[:_RANDOM_ROWS], (-1, len(start)))


def _beside_boundaries(network: Network, start: Floats) -> Floats:
    """Move one input of `start` until a neuron's sum is 0, and give rows a little to each side of there.

    Rounding decides the answer where a neuron jumps, or where its terms cancel a large bias.
    """
    structure, biases = network.structure, summed_biases(network)[1]
    jumps = np.array([each.has_ties for each in structure.functions])
    sharp = np.flatnonzero(structure.is_neuron & (jumps | (biases > _LARGE_BIAS)))
    if not len(sharp):
        return np.empty((0, len(start)))
    neurons = sharp[np.argsort(-biases[sharp], kind="stable")[:_MAX_PROBED_NEURONS]]
    steps = np.diag(structure.scales[network.inputs])
    sums = trace(network, np.vstack([start, start + steps])).sums[:, neurons]
    steps = steps[np.nan_to_num(abs(sums[1:] - sums[0])).argmax(axis=0)]
    rows, distances = np.tile(start, (len(neurons), 1)), np.zeros(len(neurons))
    for _ in range(4):  # Newton's method, with each row aimed at its own neuron
        here, there = (trace(network, each).sums[:, neurons].diagonal() for each in (rows, rows + steps))
        distances = here / (there - here)
        rows = rows - distances[:, None] * steps
    found = abs(distances) < 1e-3
    return np.vstack([rows[found] + side * steps[found] for side in (-1, -0.01, 0.01, 1)])


def largest_error(model: ModelProto, network: Network, rows: Floats) -> float:
    """Return by how much the model's outputs miss the network's, or 0 when that is only rounding."""
    dtype = helper.tensor_dtype_to_np_dtype(model.graph.input[0].type.tensor_type.elem_type)
    evaluator = ReferenceEvaluator(model, new_ops=WINDOW_OPERATORS)
    # A product layer holds a value for each edge of each row.
    parts = np.array_split(rows, min(len(rows) * len(network.weights) // _CELLS_AT_ONCE + 1, len(rows)))
    with np.errstate(all="ignore"):
        given = np.vstack([np.asarray(evaluator.run(None, {"inputs": p.astype(dtype)}))[0] for p in parts])
        expected = evaluate(network, rows)
        judged = np.isfinite(expected)
        # Errors are judged beside how far an output moves, since its offset may be huge.
        middle = np.nan_to_num(np.ma.median(np.ma.masked_invalid(expected), axis=0).filled(0))
        moves = np.where(judged, abs(expected - middle), 0)
        allowed = _TOLERANCE * (moves + np.median(moves, axis=0) + network.structure.scales[network.outputs])
        errors = np.nan_to_num(abs(given - expected), nan=np.inf, posinf=np.inf)
        return float(errors.max(initial=0, where=judged & (errors > allowed)))
