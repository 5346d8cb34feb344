"""The input and output nodes that a new network gets for each column of its data."""

import numpy as np

from .. import limits
from ..errors import BadInput, quoted
from ..network import Node
from ..network.node import new_id
from .column import Column, Role
from .dataset import Dataset
from .split import MIN_ROWS_TO_SPLIT
from .summary import label_counts

_MIN_ROWS_OF_A_CATEGORY = 3
_MIN_SHARE_OF_A_CATEGORY = 0.002


def input_nodes(column: Column, data: Dataset) -> list[Node]:
    """Make one input for numbers, or one for each category. Their scaling and fills are fitted later."""
    name = _name(column, data, "input")
    node = Node(name, "input", column=column.name, dated=column.dated, fill=0.0)
    if column.labels is None:
        return [node.but(pixel=column.pixel)]
    counts = _counts(column)
    rare = _rare(counts, len(data))
    groups = [(label, [label]) for label in counts if label not in rare]
    groups += [("(rare)", list(rare))] if rare else []
    return [
        node.but(name=f"{name}={title}", category=first, rare=tuple(rest), id=new_id())
        for title, (first, *rest) in groups
    ]


def _rare(counts: dict[str, int], rows: int) -> dict[str, int]:
    """Find the categories that share one input, because each has too few rows to learn a weight from."""
    enough = max(_MIN_ROWS_OF_A_CATEGORY, _MIN_SHARE_OF_A_CATEGORY * rows)
    rare = {label: count for label, count in counts.items() if count < enough}
    return rare if rows >= MIN_ROWS_TO_SPLIT and 1 < len(rare) < len(counts) else {}


def output_nodes(column: Column, data: Dataset, softmax: bool) -> list[Node]:
    """Make one output for numbers or for two classes, and otherwise one for each class."""
    name = _name(column, data, "input") + "'" if column.role == "both" else _name(column, data, "target")
    node = Node(name, "output", bias=0.0, column=column.name, dated=column.dated)
    if column.pixel and column.role == "both" and not column.holds_classes:
        return [node.but(activation="sigmoid", pixel=column.pixel)]
    if data.truth_table:
        return [node.but(activation="tanh" if np.nanmin(column.values) < 0 else "sigmoid")]
    if not column.holds_classes:
        return [node]
    labels = list(_counts(column))
    if len(labels) < 2:
        raise BadInput(
            f"Column {quoted(column.name)} has only one class, {quoted(labels[0])}, so there is nothing "
            "to tell apart. Add rows of another class, or choose another target."
        )
    if len(labels) == 2:
        return [node.but(activation="sigmoid", category=labels[1], other=labels[0])]
    prefix = (
        ""
        if column.labels is not None and column.role == "target" and len(data.having("target")) == 1
        else f"{node.name}="
    )
    activation = "softmax" if softmax else "sigmoid"
    return [
        node.but(name=prefix + label, activation=activation, category=label, id=new_id()) for label in labels
    ]


def check_size(sizes: list[int], widths: dict[Column, int], rows: int) -> None:
    """Refuse layers that are past a limit. `widths` counts each column's nodes, to name the one at fault."""

    def refusal(sizes: list[int]) -> BadInput | None:
        try:
            limits.NODES.check(sum(sizes))
            limits.EDGES.check(int(np.dot(sizes[:-1], sizes[1:])))
            limits.CELLS.check(rows * max(sizes[0], sizes[-1]))
        except BadInput as error:
            return error
        return None

    if not (error := refusal(sizes)):
        return
    inputs, targets = (sum(column.serves_as(role) for column in widths) for role in ("input", "target"))
    if refusal([inputs, *sizes[1:-1], targets]):
        raise error  # it would be too large even with one node for each column
    widest = max(widths, key=widths.__getitem__)
    advice = "Ignore it" if widest.role == "input" else "Choose another target"
    raise BadInput(
        f"Column {quoted(widest.name)} needs {widths[widest]:,} nodes, one for each of its values. "
        f"{error} {advice}, or read it as numbers if it holds them."
    )


def _name(column: Column, data: Dataset, role: Role) -> str:
    """Name a column's node. Columns without a header give their nodes the usual names."""
    if data.named:
        return column.name
    alike = data.having(role)
    stem = "x" if role == "input" else "y"
    return "y" if stem == "y" and len(alike) == 1 else f"{stem}{alike.index(column) + 1}"


def _counts(column: Column) -> dict[str, int]:
    """Count each value, even in skipped rows: the network must know them all to read the file again."""
    return label_counts(column, np.flatnonzero(~np.isnan(column.values)))
