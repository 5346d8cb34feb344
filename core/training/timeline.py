"""What is kept of a run's past, thinned as the run grows so that its memory is bounded."""

from typing import Generic, TypeVar

Entry = TypeVar("Entry")

_FINEST = 1 / 128


class Timeline(Generic[Entry]):
    """Entries by epoch. The gaps between them grow, since a run changes most at its start."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._gap = capacity, _FINEST
        self.entries: dict[int, Entry] = {}
        """Replaced whole at each change, so another thread may read it."""

    def due(self, spacing: int = 1) -> int:
        """Return the epoch of the next entry. `spacing` widens the gap, up to a quarter of the run so far."""
        last = next(reversed(self.entries))
        return max(self._after(last), last + min(spacing, last // 4))

    def _after(self, epoch: int) -> int:
        return epoch + max(int(epoch * self._gap), 1)

    def add(self, epoch: int, entry: Entry) -> None:
        entries = self.entries | {epoch: entry}
        while len(entries) > self._capacity:
            self._gap *= 2
            thinned, due = {}, 0
            for kept in entries:
                if kept >= due:
                    thinned[kept], due = entries[kept], self._after(kept)
            entries = thinned
        self.entries = entries

    def cut_after(self, last: int) -> None:
        self.entries = {epoch: entry for epoch, entry in self.entries.items() if epoch <= last}
        self._gap = _FINEST
