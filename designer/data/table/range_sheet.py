"""The table of a model without data: a row for each input, with its range and its value at the probe."""

from ....core.network.ranges import input_ranges
from ....core.text import exact, parse_number, short
from ...document.range_edits import set_range_end
from ...document.session import Session
from .sheet import Heading, TableSheet

_HEADINGS = [
    Heading("input", "row"),
    Heading("lowest", "cell", 0, "Where the plots and the profiles start"),
    Heading("highest", "cell", 1, "Where the plots and the profiles end"),
    Heading("probe", "cell", 2, "The value that the network is shown at"),
]


class RangeSheet(TableSheet):
    def __init__(self, session: Session) -> None:
        self._session, self._network = session, session.network
        super().__init__(_HEADINGS, len(self._network.inputs))
        self._ranges, self._probe = input_ranges(self._network), session.live.probe

    def _value(self, row: int, column: int) -> float:
        return float((*self._ranges[row], self._probe[row])[self.headings[column].at])

    def text(self, row: int, column: int) -> str:
        if not self.editable(column):
            return self._network.nodes[self._network.inputs[row]].name
        return short(self._value(row, column), 6)

    def full_text(self, row: int, column: int) -> str:
        return exact(self._value(row, column)) if self.editable(column) else self.text(row, column)

    def enter(self, row: int, column: int, text: str) -> None:
        node, value, title = int(self._network.inputs[row]), parse_number(text), self.headings[column].title
        if title == "probe":
            self._session.live.set_probe(value, [node])
        else:
            set_range_end(self._session, node, value, highest=title == "highest")
