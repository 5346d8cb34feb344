"""The base of a tab whose plot can also be drawn off screen, as a figure."""

from ..document.changes import Change
from ..document.view import View


class PlotView(View):
    def catch_up_now(self) -> None:
        """Even while hidden."""
        change, self._pending = self._pending, Change.NOTHING
        self.refresh(change)

    def has_missed(self, change: Change) -> bool:
        """Whether this kind of change has happened since the last refresh."""
        return bool(change & self._pending)
