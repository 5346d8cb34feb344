"""What synthesis is asked to build: named inputs and outputs with a truth table, from any source."""

from dataclasses import dataclass

import numpy as np

from ... import limits
from ...arrays import Floats
from ...data.dataset import Column, Dataset, key
from ...data.truth import truth_targets
from ...errors import BadInput, listed, quoted
from ...network import Kind, Node
from ...project import Project
from .boolean_formula import parse_boolean_formula

_YES = ("1", "t", "true", "y", "yes", "on")
_NO = ("0", "f", "false", "n", "no", "off")


@dataclass(frozen=True, eq=False)
class BooleanTask:
    inputs: list[Node]
    outputs: list[Node]
    """Each has the activation `step`, or `sign` when it is −1 for off."""
    table: Floats
    """Shape (2ⁿ, outputs) in the order of `truth_rows`: 1 for on, 0 for off, NaN where either will do."""
    signed: bool = False
    """Whether an input is −1 for off."""


def task_of_formula(text: str, signed: bool = False) -> BooleanTask:
    formula = parse_boolean_formula(text)
    inputs = [Node(name, "input") for name in formula.inputs]
    outputs = [Node(name, "output", "sign" if signed else "step") for name in formula.outputs]
    return BooleanTask(inputs, outputs, formula.table.astype(float), signed)


def task_of_project(project: Project) -> BooleanTask:
    """Make a task of the targets typed into the project's truth table, or else of its data."""
    network, data = project.network, project.data
    if data is None:
        raise BadInput("There is no truth table yet. Type targets into the table, or give a formula.")
    if not data.truth_table:
        return task_of_data(data)
    columns = map(Column, network.names(network.outputs), truth_targets(network, data).T)
    outputs, bits = zip(*(_bits(column, "output", project.signed) for column in columns), strict=True)
    inputs = [Node(name, "input") for name in network.names(network.inputs)]
    return BooleanTask(inputs, list(outputs), np.column_stack(bits), project.signed)


def task_of_data(data: Dataset) -> BooleanTask:
    """Make a task of rows in any order. A row that is left out or has no target may come out either way."""
    sources, targets = data.having("input"), data.having("target")
    if not sources or not targets:
        raise BadInput("A truth table needs at least one input column and one target column.")
    limits.TRUTH_TABLE_INPUTS.check(len(sources))
    minus = [column.name for column in sources if not column.labels and (column.values == -1).any()]
    zero = [column.name for column in sources if column.labels or (column.values == 0).any()]
    inputs = [_bits(column, "input", bool(minus)) for column in sources]
    if minus and zero:
        raise BadInput(
            f"Off is −1 in {listed(minus)}, but not in {listed(zero)}. Use one form for all inputs."
        )
    outputs = [_bits(column, "output", bool(minus)) for column in targets]

    numbers = np.column_stack([bits for _, bits in inputs]) @ 2.0 ** np.arange(len(inputs))[::-1]
    limits.CELLS.check(2 ** len(inputs) * (len(inputs) + len(outputs)))
    table = np.full((2 ** len(inputs), len(outputs)), np.nan)
    for column, (node, bits) in zip(table.T, outputs, strict=True):
        rows = np.flatnonzero(~np.isnan(numbers + bits))
        if not len(rows):
            raise BadInput(f"No complete row has a target for {quoted(node.name)}.")
        places = numbers[rows].astype(np.intp)
        column[places] = bits[rows]
        if len(clash := rows[column[places] != bits[rows]]):
            other = rows[(numbers[rows] == numbers[clash[0]]) & (bits[rows] != bits[clash[0]])][0]
            first, second = (data.place(int(row)) for row in sorted((clash[0], other)))
            raise BadInput(
                f"The table contradicts itself: {first} and {second} have the same inputs, "
                f"but differ in {quoted(node.name)}. Correct or remove one."
            )
    return BooleanTask([node for node, _ in inputs], [node for node, _ in outputs], table, bool(minus))


def _bits(column: Column, kind: Kind, signed: bool) -> tuple[Node, Floats]:
    """Return the node for a column, and the column as 0, 1 and NaN."""
    if column.problem:
        raise BadInput(column.problem)
    labels, places = column.categories
    node = Node(column.name, kind, "step" if kind == "output" else "linear")
    if column.labels is None and (set(labels) <= {"0", "1"} or set(labels) <= {"-1", "1"}):
        if kind == "output" and ("-1" in labels or (signed and "0" not in labels)):
            node = node.but(activation="sign")
        return node, np.where(np.isnan(places), np.nan, column.values > 0)
    if len(labels) == 2 and (column.labels or kind == "output"):
        flipped = key(labels[0]) in _YES and key(labels[1]) in _NO
        off, on = labels[::-1] if flipped else labels
        return node.but(column=column.name, category=on, other=off), 1 - places if flipped else places
    if len(labels) == 1 and key(labels[0]) in _YES + _NO:
        on = key(labels[0]) in _YES
        return node.but(column=column.name, category=labels[0]) if on else node, places + on
    raise BadInput(
        f"Column {quoted(column.name)} holds {listed(labels, 5)}, so this is no truth table. "
        "Each column needs 0 and 1, −1 and 1, or two words."
    )
