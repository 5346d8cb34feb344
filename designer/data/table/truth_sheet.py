"""A truth table's cells. Values are worked out a page of rows at a time, as they are needed."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from ....core.answers import right_rows
from ....core.arrays import Bools, Floats
from ....core.data.truth import check_size, truth_rows, truth_targets
from ....core.engine.evaluation import evaluate
from ....core.errors import BadInput
from ....core.network import Kind
from ....core.text import parse_number, short
from ...document.session import Session

_PAGE = 32
RIGHT, WRONG = "✓", "✗"


@dataclass(frozen=True)
class Heading:
    title: str
    kind: Kind | Literal["target", "mark", "row", "cell", "class", "error"]
    at: int = 0
    """A node's index, or for a target its output's place. In a data set, a column's or an output's place."""
    about: str = ""


def why_no_truth_table(session: Session) -> str | None:
    if not len(session.network.inputs):
        return "Add an input, and this table will list every case with each neuron's answer."
    try:
        check_size(session.network)
    except BadInput as error:
        return f"This network is too large for a truth table. {error}"
    return None


class TruthSheet:
    def __init__(self, session: Session) -> None:
        self._session, network = session, session.network
        # Kept, because Qt lays a hidden table out again before it has caught up with the document.
        self._network, self._reading = network, session.live.reading
        self.inputs = truth_rows(len(network.inputs), session.project.signed)
        self.targets = truth_targets(network, session.project.data)
        shown = np.concatenate(network.structure.layers).tolist()
        self.headings = [Heading(network.nodes[at].name, network.nodes[at].kind, at) for at in shown]
        names = network.names(network.outputs)
        self.headings += [
            Heading("target" if len(names) == 1 else f"target {name}", "target", place)
            for place, name in enumerate(names)
        ]
        self.headings += [Heading("", "mark")] * bool(names)
        self._page = lru_cache(9)(self._answer)

    def __len__(self) -> int:
        return len(self.inputs)

    def forget_values(self) -> None:
        self._network = self._session.network
        self._page.cache_clear()

    def prepare(self, first: int, count: int) -> None:
        for number in {row // _PAGE for row in range(first, min(first + count, len(self)))}:
            self._page(number)

    def _answer(self, number: int) -> tuple[Floats, Bools | None]:
        network, rows = self._network, slice(number * _PAGE, (number + 1) * _PAGE)
        values = evaluate(network, self.inputs[rows], np.arange(len(network.nodes)))
        if np.isnan(self.targets[rows]).all():
            return values, None
        return values, right_rows(network, self.inputs[rows], self.targets[rows], self._reading)

    def text(self, row: int, column: int) -> str:
        heading = self.headings[column]
        if heading.kind == "target":
            target = float(self.targets[row, heading.at])
            return "" if np.isnan(target) else short(target, 6)
        values, right = self._page(row // _PAGE)
        if heading.kind != "mark":
            return short(float(values[row % _PAGE, heading.at]))
        if right is None or np.isnan(self.targets[row]).all():
            return ""
        return RIGHT if right[row % _PAGE] else WRONG

    full_text = text

    def holds_numbers(self, column: int) -> bool:
        return self.headings[column].kind != "mark"

    def editable(self, column: int) -> bool:
        return self.headings[column].kind == "target"

    def enter(self, row: int, column: int, text: str) -> None:
        """Set a target. Raise `BadInput` for text that the cell cannot hold."""
        targets = self.targets.copy()
        targets[row, self.headings[column].at] = parse_number(text) if text.strip() else np.nan
        if not np.array_equal(targets, self.targets, equal_nan=True):
            self._session.document.edit("Set target", lambda project: project.with_targets(targets))

    def probe(self, row: int) -> None:
        self._session.live.set_probe(self.inputs[row])

    def probed_row(self) -> int | None:
        probe, live = self._session.live.probe, self._session.live
        if not ((probe == 1) | (probe == live.off)).all():
            return None
        return int((probe == 1) @ 2 ** np.arange(len(probe))[::-1])
