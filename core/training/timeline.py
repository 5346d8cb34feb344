"""What is kept of a run's past, thinned as the run grows so that its memory is bounded."""

from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class Timeline(Generic[Entry]):
    """At most one entry to each stride of epochs. The stride doubles whenever there are too many."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._stride = capacity, 1
        self.entries: dict[int, Entry] = {}
        """Replaced whole at each change, so another thread may read it."""

    def due(self, spacing: int = 1) -> int:
        """The epoch of the next entry. `spacing` gives way early on, where a run changes most."""
        if not self.entries:
            return 0
        last = next(reversed(self.entries))
        return max((last // self._stride + 1) * self._stride, last + min(spacing, last // 4))

    def add(self, epoch: int, entry: Entry) -> None:
        entries = self.entries | {epoch: entry}
        while len(entries) > self._capacity:
            self._stride *= 2
            firsts = {kept // self._stride: kept for kept in reversed(entries)}
            entries = {kept: entries[kept] for kept in reversed(firsts.values())}
        self.entries = entries

    def cut_after(self, last: int) -> None:
        self.entries = {epoch: entry for epoch, entry in self.entries.items() if epoch <= last}
        while self._stride > 1 and 2 * last < self._capacity * self._stride // 2:
            self._stride //= 2
