"""The window's areas and the splitters between them, whose sizes are remembered."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from ..canvas.palette import Palette
from ..document.preferences import Preferences
from ..widgets.basics import row
from ..widgets.tabs import Tabs

_GUIDE_WIDTH = 290
_SMALL_SCREEN = 1280
_SHARES = {"across": (600, 405), "left": (735, 265), "right": (640, 360)}
_LOWER_HEIGHTS = {"left": 188, "right": 244}
"""What a table of four rows, and a neuron with three weights, need on a small screen."""
_LECTURE_SHARES = [560, 440]


def _splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    return splitter


class Workspace(QWidget):
    def __init__(self, palette: Palette, canvas: QWidget) -> None:
        super().__init__()
        self.node_palette, self.canvas = palette, canvas
        self.below, self.plots, self.side = Tabs("Panels"), Tabs("Plots"), Tabs("Inspector")
        left = _splitter(Qt.Orientation.Vertical, canvas, self.below)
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
        """While only the canvas and the plot show: the splitters' sizes from before."""
        self.setLayout(row(self.guide, palette, self.splitters["across"], spacing=0))
        self._make_room()

    def minimumSizeHint(self) -> QSize:
        """Squeeze the panels before the window is pushed off a small screen."""
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), _SMALL_SCREEN), hint.height())

    @property
    def groups(self) -> list[Tabs]:
        return [self.below, self.plots, self.side]

    @property
    def lecture_layout(self) -> bool:
        return self._sizes is not None

    def set_lecture_layout(self, on: bool) -> None:
        """Show only the canvas and the plot, or bring the rest back as it was."""
        if on == self.lecture_layout:
            return
        before, self._sizes = self._sizes, self._splitter_sizes() if on else None
        for part in (self.node_palette, self.below, self.side):
            part.setVisible(not on)
        self._make_room()
        for name, sizes in (before or {"across": _LECTURE_SHARES}).items():
            self.splitters[name].setSizes([size * 10 for size in sizes])

    def _splitter_sizes(self) -> dict[str, list[int]]:
        return self._sizes or {name: splitter.sizes() for name, splitter in self.splitters.items()}

    def turn_to(self, name: str) -> QWidget:
        """Bring the tab of this name to the front, and return its page."""
        page = self._holding(name).turn_to(name)
        self._make_room()
        return page

    def withdraw(self, name: str) -> None:
        self._holding(name).withdraw(name)
        self._make_room()

    def _holding(self, name: str) -> Tabs:
        return next(tabs for tabs in (*self.groups, self.guide) if name in tabs.names)

    def _make_room(self) -> None:
        self.guide.setVisible(bool(self.guide.offered) and not self.lecture_layout)
        self.node_palette.set_narrow(bool(self.guide.offered))
        self.splitters["right"].setMinimumWidth(345 if self.guide.offered else 400)

    def focus_next(self) -> None:
        """Move the keyboard's focus to the next area."""
        areas = [area for area in (self.canvas, *self.groups, self.guide) if area.isVisible()]
        focus = QApplication.focusWidget() or self
        here = next((n for n, area in enumerate(areas) if area is focus or area.isAncestorOf(focus)), -1)
        area = areas[(here + 1) % len(areas)]
        (area.bar if isinstance(area, Tabs) else area).setFocus(Qt.FocusReason.TabFocusReason)

    def reset(self) -> None:
        for name, splitter in self.splitters.items():
            first, second = _SHARES[name]
            if name in _LOWER_HEIGHTS:
                second = max(second, min(round(1000 * _LOWER_HEIGHTS[name] / self.height()), 430))
                first = 1000 - second
            splitter.setSizes([first * 10, second * 10])
        for tabs in self.groups:
            tabs.turn_to(tabs.names[0])

    def restore(self, preferences: Preferences) -> None:
        self.reset()
        for name, sizes in preferences.get("splitters", dict[str, tuple[int, int]], {}).items():
            if name in self.splitters and min(sizes) > 0 and max(sizes) < 100_000:
                self.splitters[name].setSizes([size * 10 for size in sizes])
        for tabs, name in zip(self.groups, preferences.get("tabs", list[str], []), strict=False):
            if name in tabs.offered:
                tabs.turn_to(name)

    def remember(self, preferences: Preferences) -> None:
        preferences.set("splitters", self._splitter_sizes())
        preferences.set("tabs", [tabs.current for tabs in self.groups])
