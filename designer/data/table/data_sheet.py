"""A data set in the table, with the network's answers worked out a page of rows at a time."""

import csv
import io
from collections.abc import Callable
from functools import cache, lru_cache, partial

import numpy as np

from ....core.analysis.row_order import for_each_row
from ....core.arrays import Floats, Ints, indices
from ....core.building import with_edited_data
from ....core.data import edits
from ....core.data.column import Column
from ....core.data.dataset import Dataset
from ....core.data.predictions import predicted_classes
from ....core.data.samples import node_matrix
from ....core.engine.evaluation import evaluate
from ....core.errors import BadInput, Progress
from ....core.network import Network
from ....core.text import MINUS, exact, inert, short
from ...document.large_edits import edit_large
from ...document.session import Session
from .sheet import RIGHT, WRONG, Heading, TableSheet

_PAGE = 32
_FEW_COLUMNS = 4
_LONG_PASTE = 20_000
_MAX_COPIED = 200_000


class DataSheet(TableSheet):
    def __init__(
        self, session: Session, data: Dataset, rows: Ints | None = None, hidden: bool = False
    ) -> None:
        """List the columns. With `hidden`, the hidden neurons' values follow the outputs."""
        self._session, self.data = session, data
        self._samples = session.live.samples
        # Kept, because Qt lays a hidden table out again before it has caught up with the document.
        self._network, self._reading = session.network, session.live.reading
        self._page_inputs, self._page = lru_cache(9)(self._read_inputs), lru_cache(9)(self._answer)
        self._fills = _fill_texts(self._network)
        self._picked: int | None = None
        cells = [
            Heading(
                f"({column.name})" if column.role == "ignored" else column.name,
                "target" if column.role == "target" else "cell",
                place,
                {
                    "input": "An input",
                    "target": "A target",
                    "both": "An input and a target",
                    "ignored": "Ignored",
                }[column.role],
            )
            for place, column in enumerate(data.columns)
        ]
        classes, marks, outputs = self._answer_headings()
        self._hidden = self._network.structure.hidden_neurons if hidden and self._samples else indices([])
        inner = [
            Heading(name, "hidden", place, "A hidden neuron")
            for place, name in enumerate(self._network.names(self._hidden))
        ]
        # In a wide table, the answers would otherwise be out of sight.
        front = len(outputs) if inner else 0 if classes or marks else 3
        if len(cells) <= _FEW_COLUMNS:
            rest = [*cells, *classes, *marks, *outputs, *inner]
        else:
            first = outputs[:front] if classes or marks else self._with_errors(outputs[:front])
            # A copy to read, since pasting needs the data's columns in their own order.
            far = len(classes) == len(data.having("target")) == 1 and cells[_FEW_COLUMNS:]
            actual = [
                Heading("actual", "actual", c.at, "The target") for c in far or [] if c.kind == "target"
            ]
            rest = [*marks, *classes, *actual, *first, *inner, *cells, *outputs[front:]]
        super().__init__([Heading("row", "row"), *rest], len(data), rows)

    def _answer_headings(self) -> tuple[list[Heading], list[Heading], list[Heading]]:
        network, rule = self._network, self._reading
        if not self._samples or not len(network.outputs):
            return [], [], []
        no_rows = self._samples.inputs[:0], rule, self._samples.targets[:0]
        names = [column.name for column in predicted_classes(network, *no_rows)]
        classes = [
            Heading("predicted" if len(names) == 1 else f"predicted {name}", "class", place)
            for place, name in enumerate(names)
        ]
        outputs = [
            Heading(f"{name} output", "output", place)
            for place, name in enumerate(network.names(network.outputs))
        ]
        judged = rule.yes_or_no.all() and self._samples.has_targets.any()
        return classes, [Heading("", "mark")] * bool(judged), outputs

    def _with_errors(self, outputs: list[Heading]) -> list[Heading]:
        """Add each output's error, since in a wide table the targets are too far away to compare."""
        headings = []
        for output in outputs:
            headings.append(output)
            if self._samples and self._samples.has_targets[output.at]:
                headings.append(Heading("error", "error", output.at, "The output minus its target"))
        return headings

    def _sample(self, row: int) -> int | None:
        return None if self._samples is None else _find(self._samples.rows, self.place(row))

    def use_of(self, row: int) -> str:
        """Return `validation`, `test`, `skipped`, or nothing for a training row."""
        if self._samples is None:
            return ""
        sample = self._sample(row)
        return "skipped" if sample is None else self._samples.part_of(sample).replace("training", "")

    def gap_text(self, column: int) -> str:
        """Return what an empty cell shows: its fill in brackets, or nothing when its column has none."""
        return self._fills.get(self.data.columns[self.headings[column].at].name, "")

    def forget_values(self) -> None:
        self._network = self._session.network
        self._page.cache_clear()

    def prepare(self, first: int, count: int) -> None:
        if self._samples and len(self._network.outputs):
            for number in {row // _PAGE for row in range(first, min(first + count, len(self)))}:
                self._page(number)

    def _page_rows(self, number: int) -> range:
        return range(number * _PAGE, min((number + 1) * _PAGE, len(self)))

    def _read_inputs(self, number: int) -> Floats:
        """Read a page's inputs. A row that lacks only its target is no sample, but still gets an answer."""
        network, rows = self._network, self._page_rows(number)
        found = [self._sample(row) for row in rows]
        if self._samples and None not in found:
            return self._samples.inputs[np.array(found)]
        data = self.data.only(np.array([*map(self.place, rows)]))
        return network.structure.filled(node_matrix(network, network.inputs, data))

    def _row_inputs(self, row: int) -> Floats:
        return self._page_inputs(row // _PAGE)[row % _PAGE]

    def _answer(self, number: int) -> tuple[Floats, Floats, list[Column], list[str]]:
        assert self._samples
        network, rule, inputs = self._network, self._reading, self._page_inputs(number)
        found = [self._sample(row) for row in self._page_rows(number)]
        both = evaluate(network, inputs, np.append(network.outputs, self._hidden), ties=True)
        values, inner = np.hsplit(both, [len(network.outputs)])
        right = rule.right(values, self._samples.targets[[sample or 0 for sample in found]])
        marks = [
            "" if sample is None or right is None else RIGHT if right[at] else WRONG
            for at, sample in enumerate(found)
        ]
        return values, inner, predicted_classes(network, inputs, rule, values), marks

    def text(self, row: int, column: int) -> str:
        heading = self.headings[column]
        if heading.kind == "row":
            return f"{self.place(row) + 1:,} {self.use_of(row)}".strip()
        if self.editable(column) or heading.kind == "actual":
            cell = self.data.columns[heading.at].cell(self.place(row))
            return "" if cell is None else cell[:200] if isinstance(cell, str) else short(cell, 6)
        number, at = divmod(row, _PAGE)
        if np.isnan(self._row_inputs(row)).any():
            return ""
        values, inner, classes, marks = self._page(number)
        if heading.kind == "hidden":
            return short(float(inner[at, heading.at]), 4)
        if heading.kind == "error" and self._samples:
            sample = self._sample(row)
            errors = values[at] - self._samples.targets[sample or 0]
            return "" if sample is None else short(float(errors[heading.at]))
        if heading.kind == "class":
            return str(classes[heading.at].cell(at) or "")
        return marks[at] if heading.kind == "mark" else short(float(values[at, heading.at]), 4)

    def full_text(self, row: int, column: int) -> str:
        if not self.editable(column):
            return self.text(row, column).replace(MINUS, "-")
        cell = self.data.columns[self.headings[column].at].cell(self.place(row))
        return "" if cell is None else cell if isinstance(cell, str) else exact(cell)

    def holds_numbers(self, column: int) -> bool:
        heading = self.headings[column]
        if self.editable(column):
            return self.data.columns[heading.at].type == "number" and not self.data.columns[heading.at].labels
        return heading.kind in ("output", "error", "hidden")

    def sort_keys(self, heading: Heading, progress: Progress) -> Floats:
        if heading.kind in ("cell", "target", "actual"):
            return self.data.columns[heading.at].values
        if heading.kind == "row" or not self._samples:
            return np.arange(float(self.count))
        network, rule = self._network, self._reading

        def keys(inputs: Floats, targets: Floats) -> Floats:
            if heading.kind == "hidden":
                return evaluate(network, inputs, self._hidden[[heading.at]], ties=True)[:, 0]
            values = evaluate(network, inputs, ties=True)
            if heading.kind == "class":
                return predicted_classes(network, inputs, rule, values)[heading.at].values
            if (right := rule.right(values, targets)) is not None and heading.kind == "mark":
                return np.where(np.isnan(targets).all(axis=1), np.nan, right)
            return (values - targets if heading.kind == "error" else values)[:, heading.at]

        return for_each_row(network, self.data, self._samples, keys, progress)

    def probe(self, row: int) -> None:
        if self._samples is not None:
            live, inputs = self._session.live, self._row_inputs(row)
            self._picked = row
            live.set_probe(np.where(np.isnan(inputs), live.probe, inputs))

    def probed_row(self) -> int | None:
        """Find the row that was picked, or else the first that equals the probe."""
        probe, samples, picked = self._session.live.probe, self._samples, self._picked
        if not samples or not len(probe):
            return None
        if picked is not None and not (abs(self._row_inputs(picked) - probe) > 0).any():
            return picked
        if (found := samples.find(probe)) is None:
            return None
        return self.row_of(int(samples.rows[found]))

    def enter(self, row: int, column: int, text: str) -> None:
        if text != self.full_text(row, column):
            name = self.data.columns[self.headings[column].at].name
            self._use("Edit cell", partial(edits.set_cell, self.data, self.place(row), name, text))

    def clear(self, rows: range, columns: range) -> None:
        names = [self.data.columns[self.headings[c].at].name for c in columns if self.editable(c)]
        if blanks := dict.fromkeys(names):
            self._use("Clear cells", partial(edits.set_cells, self.data, self.places(rows), blanks))

    def delete(self, rows: range) -> None:
        self._use("Delete rows", partial(edits.erase_points, self.data, self.places(rows)))

    def add_row(self) -> None:
        self._use("Add row", partial(edits.add_points, self.data, {}))

    def copy(self, rows: range, columns: range) -> str:
        """Write cells for a spreadsheet. Whole rows give their data alone, so that it can be pasted back."""
        whole = columns[0] == 0
        wanted = [c for c in range(len(self.headings)) if self.editable(c)] if whole else columns
        if len(rows) * len(wanted) > _MAX_COPIED:
            raise BadInput(f"Copy at most {_MAX_COPIED:,} cells, or use Data → Export with predictions.")
        out = io.StringIO()
        csv.writer(out, delimiter="\t", lineterminator="\n").writerows(
            [inert(self.full_text(row, column)) for column in wanted] for row in rows
        )
        return out.getvalue()

    def paste(self, text: str, row: int | None, column: int) -> None:
        """Paste a block at a cell, or below the data when there is no `row`."""
        if row is not None and self.rows is not None and len(text.splitlines()) > 1:
            raise BadInput(
                "Some rows are hidden or sorted. Show all rows unsorted first, or paste below the data."
            )
        session, at = self._session, self.headings[column].at if self.editable(column) else 0

        def done(data: Dataset) -> None:
            if session.project.data is self.data:
                self._use("Paste", lambda: data)
            else:
                session.warn("The data changed while the cells were being read. Paste them again.")

        work = partial(edits.paste, self.data, text, None if row is None else self.place(row), at)
        if len(text) < _LONG_PASTE:
            done(work())
        else:
            session.jobs.start("Pasting", lambda _: work(), done)

    def _use(self, label: str, make: Callable[[], Dataset]) -> None:
        data = cache(make)
        edit_large(self._session, label, lambda project: with_edited_data(project, data()))


def _fill_texts(network: Network) -> dict[str | None, str]:
    """Map each column that has a fill to how it is shown. A category has one for each of its inputs."""
    inputs = network.nodes_at(network.inputs)
    lacking = {node.column for node in inputs if node.fill is None}
    return {
        node.column: "(filled)" if node.category is not None or node.dated else f"({short(node.fill)})"
        for node in inputs
        if node.fill is not None and node.column not in lacking
    }


def _find(ordered: Ints, value: int) -> int | None:
    at = int(ordered.searchsorted(value))
    return at if at < len(ordered) and ordered[at] == value else None
