"""The table's filter and sorting, worked out in the background when there are many rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.analysis.row_order import chosen_rows, sorted_rows
from ....core.arrays import Ints
from ....core.errors import Progress
from ....core.training.row_choice import RowChoice
from ...document.session import Session
from ...tasks.background import Background
from .sheet import Heading, TableSheet

_QUICK_PRODUCTS = 1_000_000
"""Rows times edges that are worked out without a thread."""
_FIXED_KINDS = "row", "cell", "target", "actual", "input"


class Sorting(NamedTuple):
    heading: Heading
    descending: bool


class RowOrder:
    """Calls `ready` with the places of the rows to show, or with None for all of them in their own order."""

    def __init__(self, session: Session, ready: Callable[[Ints | None], object]) -> None:
        self._session, self._background = session, Background(session.jobs, ready)
        self.sorting: Sorting | None = None
        self.skipped = False
        """Whether to show the rows that training skips, instead of the session's choice."""

    @property
    def choice(self) -> RowChoice:
        return self._session.row_filter.chosen if self._session.live.samples else RowChoice()

    @property
    def busy(self) -> bool:
        return self._background.busy

    @property
    def is_plain(self) -> bool:
        return not (self.sorting or self.skipped) and self.choice == RowChoice()

    @property
    def follows_weights(self) -> bool:
        by_answers = self.sorting and self.sorting.heading.kind not in _FIXED_KINDS
        return bool(by_answers or self.choice.wrong or self.choice.cell)

    def turn(self, heading: Heading) -> None:
        """Sort by a column upwards, then downwards, and then no more."""
        if not self.sorting or self.sorting.heading != heading:
            self.sorting = Sorting(heading, False)
        else:
            self.sorting = None if self.sorting.descending else Sorting(heading, True)

    def cancel(self) -> None:
        self._background.cancel()

    def request(self, sheet: TableSheet, let_finish: bool = False) -> None:
        network, samples, rule = self._session.network, self._session.live.samples, self._session.live.reading
        choice, sorting, skipped = self.choice, self.sorting, self.skipped

        def work(progress: Progress) -> Ints | None:
            rows = None
            if samples is not None and skipped:
                rows = np.delete(np.arange(sheet.count), samples.rows)
            elif samples and choice != RowChoice():
                rows = chosen_rows(network, samples, rule, choice, progress)
            if sorting:
                rows = sorted_rows(rows, sheet.sort_keys(sorting.heading, progress), sorting.descending)
            return rows

        each = 20 * bool(sorting) + (len(network.weights) + 20) * self.follows_weights
        self._background.request(work, sheet.count * each <= _QUICK_PRODUCTS, let_finish)
