"""The base of the Regions and Hidden space tabs, whose plots can also be drawn off screen, as figures."""

from functools import partial

from PySide6.QtWidgets import QMenu

from ..document.changes import Change
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import Choice, empty_note, holding, label, menu_button, named, row
from .lines import LinesLayer
from .plot import Plot

MAX_IN_MENU = 30
NEW_POINTS = Change.STRUCTURE | Change.DATA | Change.SETTINGS | Change.PLANE


class PlotView(View):
    def __init__(self, session: Session, plot_name: str, menu_name: str) -> None:
        super().__init__(session)
        self.plot = Plot(session, plot_name)
        self.legend, self.lines = self.plot.legend, LinesLayer(self.plot)
        self._zoomed = False
        self._empty = empty_note()
        self._menu = self.corner = named(menu_button("", self._fill_menu), menu_name)
        self._axes = [Choice(f"{name} axis", [], partial(self._pick_axis, i)) for i, name in enumerate("xy")]
        across, up = label("Across", "muted"), label("Up", "muted")
        self._chooser = holding(row(across, self._axes[0], up, self._axes[1]))
        self.setContentsMargins(4, 6, 0, 4)
        self.plot.frame_changed.connect(self._follow_frame)
        self.plot.double_clicked.connect(self.reset_zoom)

    def catch_up_now(self) -> None:
        """Refresh, even while hidden."""
        change, self._pending = self._pending, Change.NOTHING
        self.refresh(change)

    def has_missed(self, change: Change) -> bool:
        """Tell whether this kind of change has happened since the last refresh."""
        return bool(change & self._pending)

    def reset_zoom(self) -> None:
        raise NotImplementedError

    def _fill_menu(self, menu: QMenu) -> None:
        raise NotImplementedError

    def _pick_axis(self, axis: int, place: int) -> None:
        raise NotImplementedError

    def _follow_frame(self, by_hand: bool) -> None:
        self._zoomed |= by_hand
