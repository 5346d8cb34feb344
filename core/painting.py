"""Painting, moving and erasing a project's points, given as the network sees them: a value for each node."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .answers import AnswerRule
from .arrays import Floats, Ints
from .building import with_edited_data
from .data import edits
from .data.column import Column
from .data.dataset import Dataset
from .data.samples import off_level
from .data.truth import truth_rows, truth_targets
from .errors import BadInput
from .network import Network, Node, Scaling
from .network.layers import layered
from .project import Project

REACH = 1.2
"""How far from 0 an empty sheet runs."""
_SOURCE = "Painted points"


def empty_sheet(inputs: int = 2, classes: int = 2) -> Project:
    """Make a project with no points yet, and a network for them. With 0 `classes` the target is a number."""
    kind = "linear" if not classes else "sigmoid" if classes == 2 else "softmax"
    network = layered([inputs, 8, 8, classes if classes > 2 else 1], "tanh", kind)
    nodes = list(network.nodes)
    for index in network.inputs.tolist():
        nodes[index] = nodes[index].but(scaling=Scaling(0.0, REACH / 3))
    for label, index in zip("ABCDEFGHIJ", network.outputs.tolist(), strict=False):
        if classes > 2:
            nodes[index] = nodes[index].but(name=label, column="y", category=label)
        elif classes:
            nodes[index] = nodes[index].but(column="y", category="B", other="A")
    return ready_to_paint(Project(network.with_nodes(nodes)))


def ready_to_paint(project: Project) -> Project:
    """Give the project a data set of points: its own, its truth table's rows, or an empty one."""
    network, data = project.network, project.data
    if not len(network.inputs) or not len(network.outputs):
        raise BadInput("To paint points, the network needs an input and an output.")
    if data is not None and data.image_size:
        raise BadInput("The data is a picture, which has no points to paint.")
    if data is not None and not data.truth_table:
        return project
    nodes, columns = list(network.nodes), {}
    for index in [*network.inputs.tolist(), *network.outputs.tolist()]:
        node = nodes[index]
        if data is not None or node.category is None or node.column is None:
            node = nodes[index] = node.but(column=node.name, category=None, other=None)
        columns[node.column] = _empty_column(network, node)
    network, points = network.with_nodes(nodes), Dataset(tuple(columns.values()), _SOURCE)
    if data is not None:
        inputs, targets = truth_rows(len(network.inputs), project.signed), truth_targets(network, data)
        points = edits.add_points(points, _columns(network, inputs, targets))
    return project.but(network=network, data=points)


def _empty_column(network: Network, node: Node) -> Column:
    if node.kind == "input":
        return Column(str(node.column), np.empty(0))
    numbers = node.category is None and not np.isfinite(
        network.structure.activation_table[node.activation].high
    )
    return Column(str(node.column), np.empty(0), role="target", task="numbers" if numbers else "classes")


def off_and_on_targets(network: Network, rule: AnswerRule) -> tuple[Floats, Floats]:
    """Find the target that means off and the one that means on, for each output."""
    usual = [off_level(network.nodes[index]) for index in network.outputs.tolist()]
    off = np.where(np.isnan(rule.low), usual, rule.low)
    return off, np.where(np.isnan(rule.high), 1.0, rule.high)


def with_points(project: Project, inputs: Floats, targets: Floats) -> Project:
    """Add points, with `inputs` of shape (points, inputs) and `targets` of shape (points, outputs)."""
    return _edited(project, lambda network, data: edits.add_points(data, _columns(network, inputs, targets)))


def with_drawing(project: Project, inputs: Floats, rule: AnswerRule, outputs: Ints, chosen: int) -> Project:
    """Add one row, which is never held out from training.

    `outputs` are the places of one target's outputs, and `chosen` is the number of the row's class. Other
    targets stay empty, unless they are inputs too.
    """

    def add(network: Network, data: Dataset) -> Dataset:
        off, on = off_and_on_targets(network, rule)
        marks = np.arange(len(outputs)) == chosen if len(outputs) != 1 else chosen == 1
        cells = _columns_of(
            network, network.outputs[outputs], np.where(marks, on[outputs], off[outputs])[None]
        )
        data = edits.add_points(data, cells | _columns_of(network, network.inputs, inputs[None]))
        return replace(data, drawn=(*data.drawn, int(data.row_ids[-1])))

    return _edited(project, add)


def with_point_moved(project: Project, row: int, values: Mapping[int, float]) -> Project:
    """Change one row. `values` maps a node's index to the new value in that node's column."""

    def move(network: Network, data: Dataset) -> Dataset:
        nodes = {network.nodes[index]: value for index, value in values.items()}
        if any(node.category is not None for node in nodes):
            raise BadInput("An axis shows a category, so points cannot move along it. Choose other axes.")
        return edits.set_cells(data, [row], {n.column: value for n, value in nodes.items() if n.column})

    return _edited(project, move)


def without_points(project: Project, rows: ArrayLike) -> Project:
    return _edited(project, lambda _, data: edits.erase_points(data, rows))


def _edited(project: Project, edit: Callable[[Network, Dataset], Dataset]) -> Project:
    ready = ready_to_paint(project)
    assert ready.data is not None
    data = edit(ready.network, ready.data)
    if ready is not project:  # a truth table's rows without targets are no points
        blank = np.all([np.isnan(column.values) for column in data.having("target")], axis=0)
        data = edits.erase_points(data, np.flatnonzero(blank))
    return with_edited_data(ready, data)


def _columns(network: Network, inputs: Floats, targets: Floats) -> edits.CellsByColumn:
    """Turn points into columns. A column that is both an input and a target takes the input's value."""
    return _columns_of(network, network.outputs, targets) | _columns_of(network, network.inputs, inputs)


def _columns_of(network: Network, nodes: Ints, values: Floats) -> dict[str, np.ndarray]:
    """Turn nodes' values into columns. Of the nodes that share a column, the largest gives its category."""
    readers: dict[str, list[tuple[int, Node]]] = {}
    for place, node in enumerate(network.nodes[index] for index in nodes.tolist()):
        if node.column is not None:
            readers.setdefault(node.column, []).append((place, node))
    cells = {}
    for column, group in readers.items():
        own, first = values[:, [place for place, _ in group]], group[0][1]
        if first.category is None:
            cells[column] = own[:, 0]
        elif first.other is not None:
            cells[column] = np.where(own[:, 0] >= 0.5, first.category, first.other)
        else:
            cells[column] = np.array([node.category for _, node in group], object)[own.argmax(axis=1)]
    return cells
