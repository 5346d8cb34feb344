"""Comparing a network with what ONNX's reference evaluator makes of the graph, on sample rows."""

import math

import numpy as np

from ...arrays import Floats
from ...compute.evaluation import evaluate
from ...errors import BadInput, Progress
from ...network import Network
from ...text import short
from .graph import Graph
from .reading import FAULTS, Layout
from .steps import FLOAT_TYPES

_ROWS = 48
_TOLERANCE = 2e-5
_MOST_CELLS = 20_000_000


def check(network: Network, graph: Graph, layout: Layout, pair: bool, progress: Progress) -> None:
    """Raise `BadInput` unless they agree. With `pair`, the one output is the second of two probabilities."""
    batch = layout.rows or _ROWS
    if batch * len(network.nodes) > _MOST_CELLS:
        raise BadInput(f"The model takes {batch:,} rows at once. Export it for one row, or for any number.")
    rows = _sample_rows(network, math.ceil(_ROWS / batch) * batch)
    whole = [entry.type.tensor_type.elem_type not in (0, *FLOAT_TYPES) for entry in graph.inputs]
    whole = np.repeat(whole, [math.prod(shape) for shape in layout.shapes])
    rows[:, whole] = np.round(rows[:, whole])
    got = evaluate(network, rows)
    got = np.hstack([1 - got, got]) if pair else got
    try:
        expected = _reference(graph, layout, rows, batch, progress).reshape(got.shape)
    except FAULTS:
        # Some exporters declare any number of rows, and then reshape to one.
        try:
            expected = _reference(graph, layout, rows, layout.rows or 1, progress).reshape(got.shape)
        except FAULTS as error:
            raise BadInput(f"ONNX's reference evaluator cannot run it: {str(error)[:200]}") from None
    judged = np.isfinite(expected)
    sizes = np.where(judged, abs(expected), 0)
    gaps = np.where(judged, abs(got - expected), 0)
    if not judged.any():
        raise BadInput("The model gives no finite value on sample rows, so the import cannot be checked.")
    if not (gaps <= _TOLERANCE * (sizes + np.median(sizes, axis=0) + 0.01)).all():
        raise BadInput(
            f"The network read from it differs from the model by up to {short(gaps.max())} on sample rows, "
            "so it is not imported. The model may mix its rows, or round its values."
        )


def _sample_rows(network: Network, count: int) -> Floats:
    """Small, ordinary and large values in each input's own range, and rows of 0 and 1."""
    rng, inputs, structure = np.random.default_rng(0), network.inputs, network.structure
    rows = rng.normal(size=(count, len(inputs))) * np.resize([0.1, 1, 1, 4], (count, 1))
    rows = rows * structure.scales[inputs] + structure.offsets[inputs]
    rows[::6] = rng.integers(0, 2, rows[::6].shape)
    return rows


def _reference(graph: Graph, layout: Layout, rows: Floats, batch: int, progress: Progress) -> Floats:
    results, ends = [], np.cumsum([math.prod(shape) for shape in layout.shapes])[:-1]
    for start in range(0, len(rows), batch):
        values = dict(graph.constants)
        parts = np.split(rows[start : start + batch], ends, axis=1)
        for entry, shape, part in zip(graph.inputs, layout.shapes, parts, strict=True):
            stack = [row.reshape(shape) for row in part]
            array = stack[0] if layout.axis is None else np.concatenate(stack, layout.axis)
            floats = entry.type.tensor_type.elem_type in (0, *FLOAT_TYPES)
            values[entry.name] = array if floats else array.astype(np.int64)
        for done, step in enumerate(graph.steps):
            progress((start + batch * done / len(graph.steps)) / len(rows))
            operands = step.modern([values[name] if name else None for name in step.node.input])
            values.update(zip(step.node.output, step.run(operands), strict=False))
        results.append(np.hstack([_by_row(values[name], layout, batch) for name in graph.outputs]))
    return np.vstack(results)


def _by_row(array: np.ndarray, layout: Layout, batch: int) -> Floats:
    """Shape (rows, values), whichever axis the rows have ended up on."""
    axes = [axis for axis, size in enumerate(array.shape) if size == batch]
    if axes and batch > 1:
        array = np.moveaxis(array, axes[-1 if layout.axis else 0], 0)
    return array.reshape(batch, -1).astype(float)
