"""The column at the left of the canvas, for things to add: nodes, and data."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from ..widgets.basics import column, holding

_WIDE, _NARROW = 122, 70


class Sidebar(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sections = column(None, spacing=14, margins=(6, 8, 0, 6))
        self._resizers: list[Callable[[bool], object]] = []
        self.setWidget(holding(self._sections))
        self.setFixedWidth(_WIDE)

    def add(self, section: QWidget, set_narrow: Callable[[bool], object]) -> None:
        """Add a section at the end. It is told when to go from two columns of tiles to one, and back."""
        self._sections.insertWidget(len(self._resizers), section, 0, Qt.AlignmentFlag.AlignLeft)
        self._resizers.append(set_narrow)
        set_narrow(self.width() == _NARROW)

    def set_narrow(self, narrow: bool) -> None:
        if narrow != (self.width() == _NARROW):
            self.setFixedWidth(_NARROW if narrow else _WIDE)
            for resize in self._resizers:
                resize(narrow)
