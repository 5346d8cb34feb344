"""Predicting for the rows of another file. The project keeps its own data."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from .compute.answers import Reading, reading
from .compute.evaluation import evaluate
from .compute.undefined import check_defined
from .data.binding import bind, describe_pairing
from .data.column import Column, key
from .data.dataset import Dataset
from .data.gaps import describe_gaps
from .data.predictions import csv_lines, predicted_classes
from .data.samples import matrix
from .data.tables import Table
from .errors import BadInput, Progress, no_progress
from .network import Node
from .network.edits import Namer
from .project import Project
from .text import csv_rows, inert

_CELLS_AT_ONCE = 50_000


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
        self._inputs, self._keep = matrix(self._network, network.inputs, data), keep
        check_defined(self._network, self._inputs)
        self._nodes = np.arange(len(network.nodes)) if every_node else network.outputs
        self.classes = predicted_classes(self._network, self._inputs, _reading(project)) if classes else []
        self.notes = describe_pairing(network, self._network) + describe_gaps(self._network, data)
        """Sentences on anything that the user should know about these answers."""

    def csv(self, progress: Progress = no_progress) -> Iterator[str]:
        """Write the header and the rows, a run of lines at a time."""
        table, rows, own, typed = self._keep, len(self._inputs), [], None
        if table:
            own, typed = table.header or [column.name for column in table.data.columns], table.typed_rows()
            if table.sheets:  # a workbook marks its text as text, and in CSV only an apostrophe can
                own, typed = list(map(inert, own)), (map(inert, row) for row in typed)
        header = own + [inert(name) for name in self._added_names(own)]
        yield from csv_rows([header])
        step = max(_CELLS_AT_ONCE // len(header), 20)
        for start in range(0, rows, step):
            progress(start / rows)
            part = slice(start, start + step)
            answers = [
                Column("", each) for each in evaluate(self._network, self._inputs[part], self._nodes).T
            ]
            answers += [Column("", column.values[part], column.labels) for column in self.classes]
            yield from csv_lines(answers, typed=typed)

    def _added_names(self, own: list[str]) -> list[str]:
        """Name the answers' columns so that none can be taken for one of the file's `own`."""
        nodes, taken = self._network.names(self._nodes), set(map(key, own))
        classes = ["class" if len(self.classes) == 1 else f"{column.name} class" for column in self.classes]
        namer = Namer(Node(name, "input") for name in own)
        return [namer.like(f"predicted {name}" if key(name) in taken else name) for name in nodes + classes]


def _reading(project: Project) -> Reading:
    """Take thresholds and class numbers from the project's own data, never from the rows asked about."""
    with suppress(BadInput):
        return project.samples().reading(project.network, project.training.loss)
    return reading(project.network, None, project.training.loss)
