"""Comparing a network with what ONNX's reference evaluator makes of the graph, on sample rows."""

import math
from contextlib import suppress

import numpy as np

from ... import limits
from ...arrays import Floats
from ...engine.evaluation import evaluate
from ...errors import BadInput, Progress
from ...network import Network
from ...signature import TensorContents
from ...text import short
from .following import FAULTS, InputLayout, max_cells
from .graph import Graph, leading_to
from .steps import FLOAT_TYPES

_ROWS = 48
_TOLERANCE = 2e-5
_MAX_CELLS = 20_000_000


def check(
    network: Network, graph: Graph, layout: InputLayout, pair: TensorContents | None, progress: Progress
) -> None:
    """Raise `BadInput` unless they agree. With `pair`, the one output is the second of two values."""
    rows = fitted_rows(sample_rows(network), network, graph, layout)
    got = evaluate(network, rows)
    got = np.hstack([(pair == "probabilities") - got, got]) if pair else got
    expected = run_model(graph, graph.outputs, layout, rows, progress).astype(float).reshape(got.shape)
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


def sample_rows(network: Network) -> Floats:
    """Make small, ordinary and large values in each input's own range, rows of 0 and 1, and gaps to fill."""
    rng, inputs, structure = np.random.default_rng(0), network.inputs, network.structure
    rows = rng.normal(size=(_ROWS, len(inputs))) * np.resize([0.1, 1, 1, 4], (_ROWS, 1))
    rows = rows * structure.scales[inputs] + structure.offsets[inputs]
    rows[::6] = rng.integers(0, 2, rows[::6].shape)
    rows[1, ~np.isnan(structure.fills)] = np.nan
    return rows


def fitted_rows(rows: Floats, network: Network, graph: Graph, layout: InputLayout) -> Floats:
    """Repeat rows to fill the model's last batch, and round the inputs that it takes as whole numbers."""
    batch = layout.rows or len(rows)
    if batch * len(network.nodes) > _MAX_CELLS:
        raise BadInput(f"The model takes {batch:,} rows at once. Export it for one row, or for any number.")
    rows = np.resize(rows, (math.ceil(len(rows) / batch) * batch, rows.shape[1]))
    whole = [entry.type.tensor_type.elem_type not in (0, *FLOAT_TYPES) for entry in graph.inputs]
    return np.where(np.repeat(whole, [math.prod(shape) for shape in layout.shapes]), np.round(rows), rows)


def run_model(
    graph: Graph, outputs: list[str], layout: InputLayout, rows: Floats, progress: Progress
) -> np.ndarray:
    """Compute the model's `outputs` with the reference evaluator. Returns shape (rows, values)."""
    with suppress(*FAULTS):
        return _run(graph, outputs, layout, rows, layout.rows or len(rows), progress)
    try:
        # Some exporters declare any number of rows, and then reshape to one.
        return _run(graph, outputs, layout, rows, layout.rows or 1, progress)
    except FAULTS as error:
        raise BadInput(f"ONNX's reference evaluator cannot run it: {str(error)[:200]}") from None


def _run(
    graph: Graph, outputs: list[str], layout: InputLayout, rows: Floats, batch: int, progress: Progress
) -> np.ndarray:
    results, ends = [], np.cumsum([math.prod(shape) for shape in layout.shapes])[:-1]
    steps = leading_to(outputs, graph.steps)
    for start in range(0, len(rows), batch):
        values = dict(graph.constants)
        parts = np.split(rows[start : start + batch], ends, axis=1)
        for entry, shape, part in zip(graph.inputs, layout.shapes, parts, strict=True):
            stack = [row.reshape(shape) for row in part]
            array = stack[0] if layout.axis is None else np.concatenate(stack, layout.axis)
            floats = entry.type.tensor_type.elem_type in (0, *FLOAT_TYPES)
            values[entry.name] = array if floats else array.astype(np.int64)
        for done, step in enumerate(steps):
            progress((start + batch * done / len(steps)) / len(rows))
            operands = step.operands(values)
            limits.CELLS.check(max_cells(step, operands, varying=True) // batch)
            values.update(zip(step.node.output, step.run(operands), strict=False))
        results.append(np.hstack([_by_row(values[name], layout, batch) for name in outputs]))
    return np.vstack(results)


def _by_row(array: np.ndarray, layout: InputLayout, batch: int) -> np.ndarray:
    """Reshape to (rows, values), whichever axis the rows have ended up on."""
    axes = [axis for axis, size in enumerate(array.shape) if size == batch]
    if axes and batch > 1:
        array = np.moveaxis(array, axes[-1 if layout.axis else 0], 0)
    return array.reshape(batch, -1)
