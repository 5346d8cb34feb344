"""A network's answers for each row of a data set, as class names and as CSV."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..answers import AnswerRule
from ..arrays import Floats, Ints, slices
from ..engine.evaluation import evaluate
from ..errors import Progress, no_progress
from ..network import Network
from ..network.edits import Namer
from ..text import csv_rows, csv_text, exact, exact_each
from .column import Column
from .dataset import Dataset
from .dates import date_text
from .samples import Samples, node_matrix, off_level

_CELLS_AT_ONCE = 50_000


def predicted_classes(
    network: Network, inputs: Floats, rule: AnswerRule, values: Floats | None = None
) -> list[Column]:
    """Make a text column for each group of rivals and each yes-or-no output, named after what it predicts.

    Pass the outputs' `values` if they are at hand.
    """
    values = evaluate(network, inputs, ties=True) if values is None else values
    on, nodes = rule.on(values), network.nodes_at(network.outputs)
    groups = {int(group[0]): group for group in rule.groups}
    grouped = {place for group in rule.groups for place in group.tolist()}
    columns = []
    for place, node in enumerate(nodes):
        if (group := groups.get(place)) is not None:
            labels = [nodes[rival].category or nodes[rival].name for rival in group.tolist()]
            name = node.column if node.category and node.column else "class"
            winners = on[:, group].argmax(axis=1)
        elif place not in grouped and rule.yes_or_no[place] and not (node.scaling and node.category is None):
            signed = off_level(node) < 0 or rule.thresholds[place] == 0
            off = np.nan_to_num(rule.low[place], nan=-1 if signed else 0)
            labels = [exact(off), exact(np.nan_to_num(rule.high[place], nan=1))]
            if node.category is not None:
                labels = [f"not {node.category}" if node.other is None else node.other, node.category]
            name, winners, group = node.column or node.name, on[:, place].astype(np.intp), [place]
        else:
            continue
        known = Column.of_text(name, labels)
        unknown = np.isnan(values[:, group]).any(axis=1)
        columns.append(Column(name, np.where(unknown, np.nan, known.values[winners]), known.labels))
    return columns


def with_predictions(
    network: Network, data: Dataset, used: Samples, loss: str | None = None, progress: Progress = no_progress
) -> str:
    """Write CSV of the data, then each output, the predicted classes, and which rows are held out."""
    inputs, namer = node_matrix(network, network.inputs, data), Namer()
    added = [
        Column(f"{node.name} output", values, dated=node.dated)
        for node, values in zip(network.nodes_at(network.outputs), evaluate(network, inputs).T, strict=True)
    ]
    for column in predicted_classes(network, inputs, used.reading(network, loss)):
        added.append(Column(f"predicted {column.name}", column.values, column.labels))
    if not used.training.all():
        sets = np.full(len(data), np.nan)
        sets[used.rows] = used.training + 2 * used.validation
        added.append(Column("set", sets, ("test", "train", "validation")))
    columns = [*data.columns, *added]
    header = csv_text([[namer.like(column.name) for column in columns]])
    return header + "".join(csv_lines(columns, progress))


def csv_lines(
    columns: Sequence[Column], progress: Progress = no_progress, typed: Iterator[Iterable[str]] | None = None
) -> Iterator[str]:
    """Write the rows of `columns` as CSV, a run of lines at a time. A missing value is an empty cell.

    With `typed`, each line starts with the next of its rows, unchanged.
    """
    # Each label is escaped once, and the last entry stands for a missing value.
    escaped = [
        None if c.labels is None else np.array([*(csv_text([[t]])[:-1] for t in c.labels), ""], object)
        for c in columns
    ]
    rows, step = len(columns[0].values), max(_CELLS_AT_ONCE // (len(columns) + 20 * bool(typed)), 20)
    for part in slices(rows, step, progress):
        cells = [_cells(c.values[part], texts, c.dated) for c, texts in zip(columns, escaped, strict=True)]
        if typed is not None:
            cells.insert(0, [line[:-1] for line in csv_rows(islice(typed, len(cells[0])))])
        # Alone on its line an empty cell needs quotes, or readers would take it for no row at all.
        yield "".join([(",".join(row) or '""') + "\n" for row in zip(*cells, strict=True)])


def _cells(values: Floats, labels: NDArray[np.object_] | None, dated: bool) -> list[str]:
    if labels is not None:
        places: Ints = np.nan_to_num(values, nan=-1).astype(np.intp)
        return labels[places].tolist()
    cells = list(map(date_text, values.tolist())) if dated else exact_each(values)
    for row in np.flatnonzero(np.isnan(values)).tolist():
        cells[row] = ""
    return cells
