"""The window's areas and the splitters between them, whose sizes are remembered."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QSplitter, QWidget

from ..document.preferences import Preferences
from ..widgets.basics import column, holding, row
from ..widgets.tabs import Tabs
from .sidebar import Sidebar

_SMALLEST = QSize(940, 420)
_GUIDE_WIDTH = 290
_TABLE_HEIGHT = 228
"""What a message and a table of four rows need."""
_RESULTS_HEIGHT = 166
"""What the results of four combinations need."""
_PLOT_SIZE = QSize(445, 454)
"""What a plot of 360 × 360 needs, with its tab bar and its axes."""
_INSPECTOR_HEIGHT = 186
"""What a neuron with three weights needs."""
_LECTURE_SHARES = {"across": [600, 400], "left": [650, 350]}


def _splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    return splitter


class Workspace(QWidget):
    def __init__(self, canvas: QWidget, banner: QWidget) -> None:
        super().__init__()
        self.sidebar, self.canvas = Sidebar(), canvas
        self.below, self.plots, self.side = Tabs("Panels"), Tabs("Plots"), Tabs("Inspector")
        self.main = Tabs("Main view", hides_lone_tab=True)
        self.main.add("network", "Network", lambda: canvas)
        self.main.turn_to("network")
        # A message takes its room from the panels below the canvas, so the drawing stays as it is.
        lower = holding(column(banner, self.below, spacing=0))
        self.below.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for area in (self.main, lower, self.plots, self.side):
            area.setMinimumSize(260, 110)
        left = _splitter(Qt.Orientation.Vertical, self.main, lower)
        right = _splitter(Qt.Orientation.Vertical, self.plots, self.side)
        self.splitters = {
            "across": _splitter(Qt.Orientation.Horizontal, left, right),
            "left": left,
            "right": right,
        }
        self.guide = Tabs("Guide")
        """For a lesson or an exercise. It takes no room until one is open."""
        self.guide.setFixedWidth(_GUIDE_WIDTH)
        self.guide.hide()
        self._sizes: dict[str, list[int]] | None = None
        """During a lecture: the splitters' sizes from before."""
        self._stand_ins: dict[str, str] = {}
        self._lent = 0
        """The pixels that the panels below have given to the Experiment tab."""
        self.in_hand = self.main
        """The group that was last clicked, or reached with the keyboard. A plot takes no keyboard focus."""
        self._focused: QWidget | None = None
        self.main.turned.connect(self._lend_room)
        self.setLayout(row(self.guide, self.sidebar, self.splitters["across"], spacing=0))
        self._make_room()

    def minimumSizeHint(self) -> QSize:
        """Squeeze the panels before the window is pushed off a small screen."""
        return _SMALLEST

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        self._make_room()

    def showEvent(self, _event: QShowEvent, /) -> None:
        self.window().windowHandle().installEventFilter(self)

    def eventFilter(self, _window: QObject, event: QEvent, /) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            self._take_in_hand(self.childAt(self.mapFrom(self.window(), event.position().toPoint())))
        elif event.type() == QEvent.Type.KeyRelease and self.window().focusWidget() is not self._focused:
            self._take_in_hand(self.window().focusWidget())
        return False

    def _take_in_hand(self, widget: QWidget | None) -> None:
        self._focused = self.window().focusWidget()
        groups = self.main, *self.groups, self.guide
        self.in_hand = next((tabs for tabs in groups if widget and tabs.isAncestorOf(widget)), self.in_hand)

    @property
    def groups(self) -> list[Tabs]:
        return [self.below, self.plots, self.side]

    @property
    def lecture_layout(self) -> bool:
        return self._sizes is not None

    def set_lecture_layout(self, on: bool) -> None:
        """Hide the side panels, or bring the rest back as it was."""
        if on == self.lecture_layout:
            return
        before, self._sizes = self._sizes, self._splitter_sizes() if on else None
        for part in (self.sidebar, self.side):
            part.setVisible(not on)
        self._make_room()
        for name, sizes in (before or _LECTURE_SHARES).items():
            self.splitters[name].setSizes([size * 10 for size in sizes])

    def _splitter_sizes(self) -> dict[str, list[int]]:
        return self._sizes or {name: splitter.sizes() for name, splitter in self.splitters.items()}

    def turn_to(self, name: str) -> QWidget:
        """Bring the tab of this name to the front, and return its page."""
        page = self._holding(name).turn_to(self._stand_ins.get(name, name))
        self._make_room()
        return page

    def stand_in(self, name: str, other: str) -> None:
        """Let the tab `other` take the place of `name`, for whoever turns to it. `name` itself ends that."""
        tabs, before = self._holding(name), self._stand_ins.get(name, name)
        if other != before:
            self._stand_ins[name] = other
            if tabs.current == before:
                tabs.turn_to(other)
            tabs.offer(other)
            tabs.offer(before, False)

    def withdraw(self, name: str) -> None:
        self._holding(name).withdraw(name)
        self._make_room()

    def _holding(self, name: str) -> Tabs:
        return next(tabs for tabs in (self.main, *self.groups, self.guide) if name in tabs.names)

    def _make_room(self) -> None:
        self.guide.setVisible(bool(self.guide.offered) and not self.lecture_layout)
        self.sidebar.set_narrow(bool(self.guide.offered))
        self.splitters["right"].setMinimumWidth(min(_PLOT_SIZE.width(), self.width() // 3))

    def _lend_room(self) -> None:
        """Give the Experiment tab's charts more height while it is in front, and take it back after."""
        upper, lower = self.splitters["left"].sizes()
        upper, lower = upper - self._lent, lower + self._lent
        self._lent = max(lower - _RESULTS_HEIGHT, 0) if self.main.current == "experiment" else 0
        self.splitters["left"].setSizes([upper + self._lent, lower - self._lent])

    def focus_next(self) -> None:
        """Move the keyboard's focus to the next area."""
        first = self.canvas if self.canvas.isVisible() else self.main
        areas = [area for area in (first, *self.groups, self.guide) if area.isVisible()]
        focus = QApplication.focusWidget() or self
        here = next((n for n, area in enumerate(areas) if area is focus or area.isAncestorOf(focus)), -1)
        area = areas[(here + 1) % len(areas)]
        (area.bar if isinstance(area, Tabs) else area).setFocus(Qt.FocusReason.TabFocusReason)

    def reset(self) -> None:
        self.turn_to("network")
        height = self.height()
        below = max(height * 0.265, min(_TABLE_HEIGHT, height * 0.43))
        side = min(height * 0.36, max(height - _PLOT_SIZE.height(), _INSPECTOR_HEIGHT))
        shares = {"across": (600, 405), "left": (height - below, below), "right": (height - side, side)}
        for name, sizes in shares.items():
            self.splitters[name].setSizes([round(size * 10) for size in sizes])
        for tabs in self.groups:
            self.turn_to(tabs.names[0])

    def restore(self, preferences: Preferences) -> None:
        self.reset()
        for name, sizes in preferences.get("areas", dict[str, tuple[int, int]], {}).items():
            if name in self.splitters and min(sizes) > 0 and max(sizes) < 100_000:
                self.splitters[name].setSizes([size * 10 for size in sizes])
        for tabs, name in zip(self.groups, preferences.get("tabs", list[str], []), strict=False):
            if name.lower() in tabs.offered:  # release 0.1 saved the keys with a capital
                tabs.turn_to(name.lower())

    def remember(self, preferences: Preferences) -> None:
        self.turn_to("network")
        preferences.set("areas", self._splitter_sizes())
        preferences.set("tabs", [tabs.current for tabs in self.groups])
