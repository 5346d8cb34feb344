"""A record of a run that stays evenly spaced and bounded, however long the run goes on."""

from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class Timeline(Generic[Entry]):
    """Entries by epoch. When it is full, every other one goes, and it takes half as many from then on."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._stride = capacity, 1
        self.entries: dict[int, Entry] = {}
        """Replaced whole at each change, so another thread may read it."""

    def due_after(self, epoch: int) -> int:
        return (epoch // self._stride + 1) * self._stride

    def wants(self, epoch: int) -> bool:
        return epoch % self._stride == 0

    def add(self, epoch: int, entry: Entry) -> None:
        entries = self.entries | {epoch: entry}
        if len(entries) > self._capacity:
            self._stride *= 2
            entries = {epoch: entry for epoch, entry in entries.items() if self.wants(epoch)}
        self.entries = entries

    def cut_after(self, last: int) -> None:
        self.entries = {epoch: entry for epoch, entry in self.entries.items() if epoch <= last}
        while self._stride > 1 and 2 * last < self._capacity * self._stride // 2:
            self._stride //= 2
