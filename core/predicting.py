"""Predicting for the rows of another file. The project keeps its own data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .answers import AnswerRule, reading
from .arrays import Floats, Ints
from .data.binding import bind, describe_pairing
from .data.column import Column, key
from .data.dataset import Dataset
from .data.gaps import describe_gaps
from .data.predictions import csv_lines, predicted_classes
from .data.samples import node_matrix, node_values
from .data.tables import Table
from .engine.evaluation import evaluate
from .engine.undefined import check_defined
from .errors import BadInput, Progress, no_progress
from .network import Node
from .network.edits import Namer
from .project import Project
from .text import csv_rows, inert

_VALUES_AT_ONCE = 500_000


class Predictions:
    """A network's answers for a table, as CSV with a line for each row. The table needs no target."""

    def __init__(
        self,
        project: Project,
        data: Dataset,
        *,
        keep: Table | None = None,
        classes: bool = False,
        every_node: bool = False,
    ) -> None:
        """Raise `BadInput` when the table does not fit the network.

        `keep` is the table that `data` was read as: its own cells then come first, as they were typed.
        `classes` adds the predicted classes, if the network has any.
        """
        network = project.network
        if not len(network.outputs) and (classes or not every_node or not network.nodes):
            raise BadInput("The network has no output. Add one, or print the other nodes with eval --all.")
        self._network, data = bind(network, data, outputs=False)
        self._data, self._keep = data, keep
        for _ in node_values(self._network.nodes_at(network.inputs), data):
            pass  # a column that cannot be read is refused now, before any line is written
        self._nodes = np.arange(len(network.nodes)) if every_node else network.outputs
        self._reading = _reading(project) if classes else None
        self.class_columns = [column.name for column in self._classes(np.zeros((1, len(network.inputs))))]
        """What each column of classes predicts."""
        self.notes = describe_pairing(network, self._network) + describe_gaps(self._network, data)
        """Sentences on anything that the user should know about these answers."""

    def csv(self, progress: Progress = no_progress) -> Iterator[str]:
        """Write the header and the rows, a run of lines at a time."""
        table, rows, own, typed = self._keep, len(self._data), [], None
        if table:
            own, typed = table.header or [column.name for column in table.data.columns], table.typed_rows()
            if table.sheets:  # a workbook marks its text as text, and in CSV only an apostrophe can
                own, typed = list(map(inert, own)), (map(inert, row) for row in typed)
        if self._network.structure.formulas or self._network.own_activations:
            for part, inputs in self._parts():  # a row with no answer is refused before any line is written
                progress(0)
                check_defined(self._network, inputs, part)
        yield from csv_rows([own + [inert(name) for name in self._added_names(own)]])
        for part, inputs in self._parts():
            answers = [Column("", values) for values in evaluate(self._network, inputs, self._nodes).T]
            for lines in csv_lines(answers + self._classes(inputs), typed=typed):
                progress(int(part[0]) / rows)
                yield lines

    def answers(self) -> list[Column]:
        """Make a column for each target: its class where it has classes, and otherwise its number."""
        network, parts = self._network, []
        for part, inputs in self._parts():
            check_defined(network, inputs, part)
            classes = {column.name: column for column in self._classes(inputs)}
            values = evaluate(network, inputs).T
            names = [node.column or node.name for node in network.nodes_at(network.outputs)]
            numbers = {name: Column(name, each) for name, each in zip(names, values, strict=True)}
            # Rivals that are bound to no column have one class between them.
            parts.append([*(classes if classes.keys() - numbers.keys() else numbers | classes).values()])
        return [
            replace(pieces[0], values=np.concatenate([piece.values for piece in pieces]))
            for pieces in zip(*parts, strict=True)
        ]

    def _parts(self) -> Iterator[tuple[Ints, Floats]]:
        """Yield the rows' places and their inputs, as many at a time as are comfortable in memory."""
        network, data = self._network, self._data
        step = max(_VALUES_AT_ONCE // max(len(self._nodes), len(network.inputs), len(data.columns)), 20)
        for start in range(0, len(data), step):
            part = np.arange(start, min(start + step, len(data)))
            yield part, node_matrix(network, network.inputs, data.only(part))

    def _classes(self, inputs: Floats) -> list[Column]:
        return predicted_classes(self._network, inputs, self._reading) if self._reading else []

    def _added_names(self, own: list[str]) -> list[str]:
        """Name the answers' columns so that none can be taken for one of the file's `own`."""
        nodes, taken = self._network.names(self._nodes), set(map(key, own))
        classes = [
            "class" if len(self.class_columns) == 1 else f"{name} class" for name in self.class_columns
        ]
        namer = Namer(Node(name, "input") for name in own)
        return [namer.like(f"predicted {name}" if key(name) in taken else name) for name in nodes + classes]


def _reading(project: Project) -> AnswerRule:
    """Take thresholds and class numbers from the project's own data, never from the rows asked about."""
    with suppress(BadInput):
        return project.samples().reading(project.network, project.training.loss)
    return reading(project.network, None, project.training.loss)
