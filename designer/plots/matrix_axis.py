"""One side of a matrix on screen: the size of its cells at each zoom, and which of them are in view."""

import math
from dataclasses import dataclass

_SCROLL_BAR = 14
"""A scroll bar covers the end of the room. If it took room, the cells would move when it appears."""


@dataclass
class MatrixAxis:
    """Sizes are in pixels."""

    readable: float
    """The size of a cell that has room for its number."""
    largest: float
    count: int = 0
    room: float = 1.0
    zoom: float = 0.0
    """At 0 all the cells fit. At 1 they are readable."""
    offset: float = 0.0
    """How far the matrix has been scrolled."""

    @property
    def whole_size(self) -> float:
        return min(max(self.room, 1) / max(self.count, 1), self.largest)

    @property
    def size(self) -> float:
        return self.whole_size * max(self.readable / self.whole_size, 1) ** self.zoom

    @property
    def overflow(self) -> int:
        hidden = round(self.count * self.size - self.room)
        return hidden + _SCROLL_BAR if hidden > 0 else 0

    @property
    def shown(self) -> range:
        first, end = int(self.offset / self.size), math.ceil((self.offset + self.room) / self.size)
        return range(min(first, self.count), min(end, self.count))

    def start_of(self, cell: float) -> float:
        return cell * self.size - self.offset

    def cell_at(self, pixel: float) -> int | None:
        cell = math.floor((pixel + self.offset) / self.size)
        return cell if pixel >= 0 and cell < self.count else None

    def scroll_to(self, offset: float) -> None:
        self.offset = min(max(offset, 0), self.overflow)

    def zoom_to(self, zoom: float, pixel: float) -> None:
        """Zoom, and keep what is at `pixel` in its place."""
        place, self.zoom = (pixel + self.offset) / self.size, min(max(zoom, 0), 1)
        self.scroll_to(place * self.size - pixel)

    def reveal(self, cell: int) -> None:
        self.scroll_to(
            min(max(self.offset, (cell + 1) * self.size - self.room + _SCROLL_BAR), cell * self.size)
        )

    def labelled(self, spacing: float) -> tuple[range, float]:
        """Pick the cells in view whose names have `spacing` between them, and give the room for each name."""
        step, shown = math.ceil(spacing / self.size - 1e-9), self.shown
        return range(math.ceil(shown.start / step) * step, shown.stop, step), step * self.size
