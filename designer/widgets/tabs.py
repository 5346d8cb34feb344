"""A group of tabs whose pages are built when they are first shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QWidget

from .basics import column, menu_text, named, row, set_tab_order
from .painting import elided, text_width
from .theme import TEXT_SIZE

_MARGINS = 20
_WIDEST_TITLE = 220


class _Bar(QTabBar):
    focused = Signal()

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def tabSizeHint(self, index: int, /) -> QSize:
        """Leave room for the title in bold, so that no tab moves when it becomes the current one."""
        width = text_width(self.tabText(index).replace("&&", "&"), TEXT_SIZE, bold=True)
        return QSize(round(width) + _MARGINS, super().tabSizeHint(index).height())

    def minimumTabSizeHint(self, index: int, /) -> QSize:
        return self.tabSizeHint(index)


class Tabs(QWidget):
    """Code knows a tab by its name. A page's window title retitles it, and its `corner` ends the bar."""

    turned = Signal()

    def __init__(self, name: str, hides_lone_tab: bool = False) -> None:
        super().__init__(autoFillBackground=True)
        self._hides_lone_tab = hides_lone_tab
        self.bar = named(_Bar(expanding=False, usesScrollButtons=False), name)
        self.names: list[str] = []
        self.pages: dict[str, QWidget] = {}
        self._makers: dict[str, Callable[[], QWidget]] = {}
        self._titles: dict[str, tuple[int, str, str]] = {}
        self._stack = QStackedWidget()
        self._corners = row(spacing=0, margins=(0, 0, 8, 0))
        self.header = QFrame()
        self.header.setObjectName("tabHeader")
        self.header.setLayout(row(self.bar, None, self._corners, spacing=0))
        self.setLayout(column(self.header, self._stack, spacing=0))
        self.bar.currentChanged.connect(self._turn)
        self.bar.focused.connect(self._order_controls)

    @property
    def current(self) -> str:
        return self.names[self.bar.currentIndex()]

    @property
    def offered(self) -> list[str]:
        return [name for index, name in enumerate(self.names) if self.bar.isTabVisible(index)]

    def add(self, name: str, title: str, make: Callable[[], QWidget], offered: bool = True) -> None:
        self.names.append(name)
        self._makers[name] = make
        self.bar.setUsesScrollButtons(len(self.names) > 2)
        with QSignalBlocker(self.bar):
            self.bar.setTabVisible(self.bar.addTab(title), offered)

    def turn_to(self, name: str) -> QWidget:
        self.offer(name)
        with QSignalBlocker(self.bar):
            self.bar.setCurrentIndex(self.names.index(name))
        self._turn(self.names.index(name))
        return self.pages[name]

    def offer(self, name: str, offered: bool = True) -> None:
        """Show a tab in the bar, without turning to it."""
        # A call that changes nothing makes Qt forget to lay out the change before it.
        if offered != (name in self.offered):
            with QSignalBlocker(self.bar):
                self.bar.setTabVisible(self.names.index(name), offered)
        self.bar.updateGeometry()
        self.header.setVisible(len(self.offered) > 1 or not self._hides_lone_tab)

    def withdraw(self, name: str) -> None:
        """Hide a tab until something turns to it again."""
        was_current = name in self.offered and name == self.current
        self.offer(name, False)
        if was_current and self.offered:
            self.turn_to(self.offered[0])

    def retitle(self, name: str, title: str) -> None:
        text = menu_text(elided(title, TEXT_SIZE, _WIDEST_TITLE, bold=True))
        self.bar.setTabText(self.names.index(name), text)

    def shorten(self, name: str, short: str, below: int) -> None:
        """Give a tab a `short` title for while the group is narrower than `below`."""
        self._titles[name] = below, short, self.bar.tabText(self.names.index(name))

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        for name, (below, short, full) in self._titles.items():
            self.retitle(name, short if self.width() < below else full)

    def _turn(self, index: int) -> None:
        name = self.names[index]
        if name not in self.pages:
            page = self.pages[name] = self._makers[name]()
            page.windowTitleChanged.connect(partial(self.retitle, name))
            self._stack.addWidget(page)
            if corner := getattr(page, "corner", None):
                self._corners.addWidget(corner)
        self._stack.setCurrentWidget(self.pages[name])
        for other, page in self.pages.items():
            if corner := getattr(page, "corner", None):
                corner.setVisible(other == name)
        if self.bar.hasFocus():
            self._order_controls()
        self.turned.emit()

    def _order_controls(self) -> None:
        """Make Tab lead from the bar into its own panel. Qt goes by age, and pages are made late."""
        # A page's proxy stays with the page: moved away, Tab would jump to it and go round in a circle.
        proxies = [page.focusProxy() for page in self.pages.values()]
        widgets = sorted(self.findChildren(QWidget), key=lambda widget: bool(widget.property("tabLast")))
        set_tab_order(
            widget
            for widget in widgets
            if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            and widget.isVisible()
            and widget.window() is self.window()
            and not widget.focusProxy()
            and widget not in proxies
        )
