"""The forward pass: in NumPy, level by level, or with compiled code where there are many rows."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, indices, slices
from ..errors import BadInput, listed
from ..formulas.activations import softmax
from ..formulas.ties import settle
from ..network import Network
from ..network.structure import Structure
from ..text import counted
from .compiled import CANNOT_COMPILE
from .plan import Block, plan_for, summed_biases

_TILE_NUMBERS = 32_768
"""A level's values for one tile of rows should fit the processor's cache."""
_BUFFER_NUMBERS = 4_000_000
_MANY_ROWS, _MANY_KERNEL_TERMS = 1024, 20_000_000
# What compiled code saves over NumPy, in rough nanoseconds for one row of data.
_SAVED_ON_CURVE, _SAVED_ON_LINE, _SAVED_ON_EDGE = 8.0, 1.0, 2.5
_MIN_SAVING_A_ROW, _MIN_SAVING_A_CALL = 5.0, 2e5


class Trace(NamedTuple):
    """Shape (rows, nodes), as the network holds them: inputs after scaling, and outputs before."""

    sums: Floats
    values: Floats


def evaluate(
    network: Network, rows: ArrayLike, nodes: ArrayLike | None = None, *, ties: bool = False
) -> Floats:
    """Work out the outputs' values, or those of `nodes`, for rows of shape (rows, inputs).

    Returns shape (rows, outputs). Both are in the user's units. A NaN stands for the input's fill, and
    makes the whole row NaN where the input has none.
    `ties` applies the tie rule even to a network without threshold neurons.
    """
    structure, inputs = network.structure, _as_rows(network, rows)
    wanted, ties = network.outputs if nodes is None else indices(nodes), ties or structure.has_ties
    slots = plan_for(structure).slots[wanted]
    with np.errstate(all="ignore"):
        method = _compiled if _worth_compiling(structure, len(inputs)) else _with_numpy
        result = method(network, inputs, slots, ties)
        if (structure.scales[wanted] != 1).any() or structure.offsets[wanted].any():
            result = result * structure.scales[wanted, None] + structure.offsets[wanted, None]
            # Scaling there and back would round an input that the user gave exactly.
            given = slots < inputs.shape[1]
            result[given] = inputs.T[slots[given]]
    if (gaps := np.isnan(inputs)).any():
        result[np.ix_(structure.is_neuron[wanted], gaps.any(axis=1))] = np.nan
        result[:, gaps[:, : len(network.inputs)].any(axis=1)] = np.nan
    return result.T


def _with_numpy(network: Network, inputs: Floats, slots: Ints, ties: bool) -> Floats:
    """Work out the values of `slots` inside the network, of shape (slots, rows)."""
    forward, size = _forward_for(network, ties), network.structure.size
    tile = max(_TILE_NUMBERS // forward.plan.width, 256)
    tile = max(min(tile, _BUFFER_NUMBERS // max(size, forward.plan.max_terms, 1), len(inputs)), 1)
    result, values = np.empty((len(slots), len(inputs))), np.empty((size, tile))
    for part in slices(len(inputs), tile):
        buffer = values[:, : len(inputs[part])]
        forward.run(inputs[part], buffer, buffer)
        result[:, part] = buffer[slots]
    return result


def _worth_compiling(structure: Structure, rows: int) -> bool:
    """Choose the engine. The two round differently, so nothing but the call itself may decide."""
    if rows < _MANY_ROWS:  # copying out a convolution's patches makes NumPy slow on few rows already
        return rows * plan_for(structure).kernel_edges >= _MANY_KERNEL_TERMS
    saving = 0.0
    for level in plan_for(structure).levels:
        for _, activation, slopes in level.runs:
            saving += len(slopes) * (_SAVED_ON_LINE if activation.piecewise_linear else _SAVED_ON_CURVE)
        saving += _SAVED_ON_EDGE * sum(len(block.edges) for block in level.blocks if block.reads is None)
    return saving >= _MIN_SAVING_A_ROW and saving * rows >= _MIN_SAVING_A_CALL


def _compiled(network: Network, inputs: Floats, slots: Ints, ties: bool) -> Floats:
    """Do the same as `_with_numpy`, but for rounding."""
    try:
        from .compiled.evaluation import evaluation_program

        values, overflowed = evaluation_program(network.structure, ties).run(network, inputs, slots)
    except CANNOT_COMPILE:
        return _with_numpy(network, inputs, slots, ties)
    if len(overflowed):
        values[:, overflowed] = _with_numpy(network, inputs[overflowed], slots, ties)
    return values


def trace(network: Network, rows: ArrayLike, masks: Floats | None = None) -> Trace:
    """Work out every node's sum and value, from rows in the user's units. An input's sum is its value.

    For dropout, each neuron's value is multiplied by its factor in `masks`, of shape (rows, nodes).
    """
    inputs, forward = _as_rows(network, rows), _forward_for(network, network.structure.has_ties)
    sums, values = np.empty((2, len(network.nodes), len(inputs)))
    tile = max(_BUFFER_NUMBERS // max(forward.plan.max_terms, 1), 1)
    with np.errstate(all="ignore"):
        for part in slices(len(inputs), tile):
            factors = None if masks is None else masks[part].T[forward.plan.nodes]
            forward.run(inputs[part], sums[:, part], values[:, part], factors)
    given = inputs.shape[1] + len(network.structure.bias_nodes)
    sums[:given] = values[:given]
    slots = forward.plan.slots
    order = (
        slots if (np.diff(slots) < 0).any() else slice(None)
    )  # layers are often in order, and need no copy
    return Trace(sums[order].T, values[order].T)


def _as_rows(network: Network, rows: ArrayLike) -> Floats:
    count = len(network.inputs)
    try:
        array = np.asarray(rows, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"Rows must be numbers, {count} to a row: {error}") from None
    if array.ndim == 1 and len(array) in (0, count):
        array = array.reshape(min(len(array), 1), count)
    if array.ndim != 2 or array.shape[1] != count:
        raise BadInput(
            f"The network has {counted(count, 'input')} ({listed(network.names(network.inputs))}), "
            f"so rows need the shape (rows, {count}), not {array.shape}."
        )
    return network.structure.with_features(network.structure.filled(array))


class _Forward:
    """A plan filled in with one network's numbers."""

    def __init__(self, network: Network, ties: bool) -> None:
        structure = network.structure
        self.plan = plan_for(structure)
        self._weights = network.weights
        self._structure, self._ties = structure, ties
        self._constants = network.biases[structure.bias_nodes, None]
        self._biases, self._bias_sizes = (each[self.plan.nodes, None] for each in summed_biases(network))

        self._matrices = {b: b.matrix(network.weights) for b in self.plan.blocks if b.reads is not None}

    def run(self, inputs: Floats, sums: Floats, values: Floats, masks: Floats | None = None) -> None:
        """Fill `sums` and `values`, of shape (slots, rows). They may be one array."""
        count = inputs.shape[1]
        self._structure.input_values(inputs, out=values[:count])
        values[count : count + len(self._constants)] = self._constants
        for level in self.plan.levels:
            for block in level.blocks:
                self._combine(block, values, sums[block.slots])
            for slots, activation, slopes in level.runs:
                s = sums[slots]
                values[slots] = softmax(s) if activation.name == "softmax" else activation.value(s, slopes)
                if masks is not None:
                    values[slots] *= masks[slots]

    def _combine(self, block: Block, values: Floats, sums: Floats) -> None:
        sizes = None
        if block.kernels:
            kernels, patches = self._weights[block.kernels.weights], block.kernels.read(values)
            sums[:] = (kernels @ patches).reshape(sums.shape)
            if self._ties:
                sizes = (abs(kernels) @ abs(patches)).reshape(sums.shape)
        elif block.reads is None:
            sizes = self._edge_by_edge(block, values, sums)
        else:
            matrix, read = self._matrices[block], values[block.reads]
            np.matmul(matrix, read, out=sums)
            if self._ties:
                sizes = abs(matrix) @ abs(read)
            # A gap in the matrix times an overflowed value is NaN, for a neuron that does not read it.
            if len(block.edges) < len(sums) * block.shape[1] and np.isnan(sums.sum()):
                sizes = self._edge_by_edge(block, values, sums)
        sums += self._biases[block.slots]
        if sizes is not None:
            sums[:] = settle(sums, sizes + self._bias_sizes[block.slots])

    def _edge_by_edge(self, block: Block, values: Floats, sums: Floats) -> Floats | None:
        sums[:] = 0
        sizes = np.zeros_like(sums) if self._ties else None
        if len(block.edges):
            terms = self._weights[block.edges, None] * values[block.sources]
            fed = block.rows[block.starts]
            sums[fed] = block.combined(terms)
            if sizes is not None:  # only a sum has terms that can cancel
                sizes[fed] = block.combined(abs(terms)) if block.combine == "sum" else abs(sums[fed])
        return sizes


@lru_cache(maxsize=4)
def _forward_for(network: Network, ties: bool) -> _Forward:
    """Keep the last few, since views ask about one network several times a frame."""
    return _Forward(network, ties)
