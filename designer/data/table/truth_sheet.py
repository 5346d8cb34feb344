"""A truth table's cells. Values are worked out a page of rows at a time, as they are needed."""

from functools import lru_cache

import numpy as np

from ....core.answers import right_rows
from ....core.arrays import Bools, Floats, Ints
from ....core.data.truth import check_size, truth_rows, truth_targets
from ....core.engine.evaluation import evaluate
from ....core.errors import BadInput, Progress
from ....core.text import parse_number, short
from ...document.session import Session
from .sheet import RIGHT, WRONG, Heading, TableSheet

_PAGE = 32
_FEW_HIDDEN = 4


def why_no_truth_table(session: Session) -> str | None:
    if not len(session.network.inputs):
        return "Add an input, and this table will list every case with each neuron's answer."
    try:
        check_size(session.network)
    except BadInput as error:
        return f"This network is too large for a truth table. {error}"
    return None


class TruthSheet(TableSheet):
    def __init__(self, session: Session, rows: Ints | None = None) -> None:
        self._session, network = session, session.network
        # Kept, because Qt lays a hidden table out again before it has caught up with the document.
        self._network, self._reading = network, session.live.reading
        self.inputs = truth_rows(len(network.inputs), session.project.signed)
        self.targets = truth_targets(network, session.project.data)
        shown = np.concatenate(network.structure.layers)
        shown = shown[~network.structure.is_passing[shown]].tolist()
        headings = [Heading(network.nodes[at].name, network.nodes[at].kind, at) for at in shown]
        names = network.names(network.outputs)
        headings += [
            Heading("target" if len(names) == 1 else f"target {name}", "target", place)
            for place, name in enumerate(names)
        ]
        headings += [Heading("", "mark")] * bool(names)
        # A few hidden values read like the working of the answer. Many would push it out of sight.
        if len(network.structure.hidden_neurons) > _FEW_HIDDEN:
            headings.sort(key=lambda heading: heading.kind == "hidden")
        super().__init__(headings, len(self.inputs), rows)
        self._page = lru_cache(9)(self._answer)

    def forget_values(self) -> None:
        self._network = self._session.network
        self._page.cache_clear()

    def prepare(self, first: int, count: int) -> None:
        for number in {row // _PAGE for row in range(first, min(first + count, len(self)))}:
            self._page(number)

    def _answer(self, number: int) -> tuple[Floats, Bools | None]:
        network, rows = self._network, self.places(range(len(self))[number * _PAGE : (number + 1) * _PAGE])
        values = evaluate(network, self.inputs[rows], np.arange(len(network.nodes)))
        if np.isnan(self.targets[rows]).all():
            return values, None
        return values, right_rows(network, self.inputs[rows], self.targets[rows], self._reading)

    def text(self, row: int, column: int) -> str:
        heading, targets = self.headings[column], self.targets[self.place(row)]
        if heading.kind == "target":
            target = float(targets[heading.at])
            return "" if np.isnan(target) else short(target, 6)
        values, right = self._page(row // _PAGE)
        if heading.kind != "mark":
            return short(float(values[row % _PAGE, heading.at]))
        if right is None or np.isnan(targets).all():
            return ""
        return RIGHT if right[row % _PAGE] else WRONG

    def sort_keys(self, heading: Heading, progress: Progress) -> Floats:
        if heading.kind == "target":
            return self.targets[:, heading.at]
        if heading.kind != "mark":
            return evaluate(self._network, self.inputs, [heading.at])[:, 0]
        right = right_rows(self._network, self.inputs, self.targets, self._reading)
        return np.where(np.isnan(self.targets).all(axis=1), np.nan, 0 if right is None else right)

    def enter(self, row: int, column: int, text: str) -> None:
        targets = self.targets.copy()
        targets[self.place(row), self.headings[column].at] = parse_number(text) if text.strip() else np.nan
        if not np.array_equal(targets, self.targets, equal_nan=True):
            self._session.document.edit("Set target", lambda project: project.with_targets(targets))

    def probe(self, row: int) -> None:
        self._session.live.set_probe(self.inputs[self.place(row)])

    def probed_row(self) -> int | None:
        probe, live = self._session.live.probe, self._session.live
        if not ((probe == 1) | (probe == live.off)).all():
            return None
        return self.row_of(int((probe == 1) @ 2 ** np.arange(len(probe))[::-1]))
