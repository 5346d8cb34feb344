"""A recurrent network that fits a table of sequences."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Ints
from ..errors import BadInput, quoted
from ..network import Network, Node
from ..network.edits import Namer
from ..network.layer_specs import LayerSpec
from ..network.recurrence.layers import recurrent_layers
from ..network.recurrence.steps import at_step
from ..network.starts import randomize
from .column import Column
from .dataset import Dataset
from .samples import node_matrix, samples
from .scaling import standardizing
from .sequences import SequenceShape, is_windows, sequence_shape

_USUAL_SIZE = 8


def is_sequence(data: Dataset | None) -> bool:
    """Tell whether the rows were made as sequences, so that a new network for them is recurrent."""
    return data is not None and bool(data.recipe or is_windows(data)) and sequence_shape(data) is not None


def recurrent_network(
    data: Dataset, hidden: Sequence[LayerSpec] | None, activation: str, seed: int, test_share: float
) -> Network:
    """Build an unrolled network that reads the columns, with a scaling fitted to the training rows."""
    if not (shape := sequence_shape(data)):
        raise BadInput(
            "A recurrent network needs a target, and input columns that are named after their steps, "
            "such as x(1), x(2) and x(3)."
        )
    for column in data.having("input") + data.having("target"):
        if column.type == "category" or (column.role == "target" and _class_count(column) > 2):
            raise BadInput(
                f"A recurrent network reads numbers, and predicts numbers or two classes. "
                f"{quoted(column.name)} holds neither."
            )
    ends, namer = [Node(name, "input") for name in shape.inputs], Namer(taken=shape.inputs)
    for name, columns in _target_columns(data, shape).items():
        ends.append(
            Node(namer.like(name), "output", "sigmoid" if columns[-1].holds_classes else "linear", bias=0.0)
        )
    hidden = [_USUAL_SIZE] if hidden is None else hidden
    network = recurrent_layers(Network.of(ends), hidden, activation, shape.steps, shape.last_only)
    network = _bound(randomize(network, seed), data, shape)
    used = samples(network, data, test_share, seed)
    return _scaled(network, data, used.rows[~used.test], shape)


def _class_count(column: Column) -> int:
    return len(column.categories[0]) if column.holds_classes else 0


def _target_columns(data: Dataset, shape: SequenceShape) -> dict[str, list[Column]]:
    """List the columns of each output, step by step."""
    if shape.last_only:
        return {name: [data.by_name[name]] for name in shape.outputs}
    return {name: [data.by_name[at_step(name, t + 1)] for t in range(shape.steps)] for name in shape.outputs}


def _bound(network: Network, data: Dataset, shape: SequenceShape) -> Network:
    nodes = list(network.nodes)
    names = [at_step(name, t + 1) for t in range(shape.steps) for name in shape.inputs]
    for index, name in zip(network.inputs.tolist(), names, strict=True):
        nodes[index] = nodes[index].but(name=name, column=name, fill=0.0)
    for place, columns in enumerate(_target_columns(data, shape).values()):
        # An early step may never show one of the classes.
        labels = (
            max((column.categories[0] for column in columns), key=len) if columns[-1].holds_classes else ()
        )
        other, category = labels if len(labels) == 2 else (None, None)
        for index, column in zip(network.outputs[place :: len(shape.outputs)].tolist(), columns, strict=True):
            nodes[index] = nodes[index].but(
                name=column.name, column=column.name, category=category, other=other
            )
    return network.with_nodes(nodes)


def _scaled(network: Network, data: Dataset, rows: Ints, shape: SequenceShape) -> Network:
    """Scale each quantity in the same way at all steps, since one weight reads it at all of them."""
    nodes = list(network.nodes)
    for ends, count in ((network.inputs, len(shape.inputs)), (network.outputs, len(shape.outputs))):
        for place in range(count):
            values, alike = node_matrix(network, ends[place::count], data)[rows], ends[place::count].tolist()
            values = values[~np.isnan(values)]
            if not len(values) or nodes[alike[0]].activation == "sigmoid":
                continue
            scaling, is_input = standardizing(values), nodes[alike[0]].kind == "input"
            bits = is_input and np.isin(values, (0, 1)).all()
            for index in alike:
                nodes[index] = nodes[index].but(
                    scaling=None if bits else scaling, fill=scaling.offset if is_input else None
                )
    return network.with_nodes(nodes)
