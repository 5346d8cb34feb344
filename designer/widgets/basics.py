"""Everyday widgets, made so that users' text stays text and every control has a name."""

import html
import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

_W = TypeVar("_W", bound=QWidget)
_BREAK = "\N{ZERO WIDTH SPACE}"
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def tip(text: str) -> str:
    """Escape text for a tooltip, which would otherwise read it as HTML."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def keys_text(keys: str) -> str:
    """Spell keys such as `Ctrl+G` as this system does. A Mac has ⌘ for Ctrl."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def typed_text(event: QKeyEvent) -> str:
    """Return what a key types. A Mac gives a shortcut its letter too, and Windows sends AltGr as Ctrl+Alt."""
    held = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return "" if held == Qt.KeyboardModifier.ControlModifier else event.text()


def menu_text(text: str, most: int = 50) -> str:
    """Shorten and escape text for a menu, a button or a tab, which would otherwise lose its `&`."""
    text = " ".join(text.split())
    return (text if len(text) <= most else text[: most - 1] + "…").replace("&", "&&")


def named(widget: _W, name: str) -> _W:
    """Give a widget the name that a screen reader says, and return it."""
    widget.setAccessibleName(name)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """Pick one of the looks in `style.qss`."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


class _Paragraph(QLabel):
    """A word too long for any line, as a name may be, is broken instead of widening its panel."""

    def setText(self, text: str, /) -> None:
        super().setText(re.sub(r"([^\s/-]{24})(?=[^\s/-]{4})", f"\\1{_BREAK}", text))

    def text(self) -> str:
        return super().text().replace(_BREAK, "")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = (_Paragraph if wrap else QLabel)(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setText(text)
    result.setProperty("role", role)
    return result


class ElidedLabel(QLabel):
    """One line of text that is cut short instead of widening its panel, and changes without a new layout."""

    def __init__(
        self, text: str = "", role: str = "", width: int = 60, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, alignment=align)
        self.setProperty("role", role)
        self._text, self._width = "", width
        self.setText(text)

    def text(self) -> str:
        return self._text

    def setText(self, text: str, /) -> None:
        if text != self._text:
            self._text = text
            self.setToolTip(tip(text))
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._width, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self._width, 40), self.sizeHint().height())

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        rect = self.contentsRect()
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, rect.width())
        with QPainter(self) as painter:
            painter.drawText(rect, int(self.alignment() | Qt.TextFlag.TextSingleLine), text)


def button(text: str, run: Callable[[], object], role: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setProperty("role", role)
    result.clicked.connect(lambda: run())
    return result


def link(text: str, run: Callable[[], object], hint: str = "") -> QToolButton:
    """Make a button that looks like plain text."""
    result = QToolButton()
    result.setText(text)
    result.setToolTip(tip(hint))
    result.setProperty("role", "link")
    result.clicked.connect(lambda: run())
    return result


class Menu(QMenu):
    """While it is open, a plain letter picks an entry, and is not the canvas's shortcut."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.aboutToShow.connect(self.guard_letters)

    def guard_letters(self) -> None:
        for menu in (self, *self.findChildren(QMenu)):
            menu.installEventFilter(self)

    def eventFilter(self, _menu: QObject, event: QEvent, /) -> bool:
        plain_key = isinstance(event, QKeyEvent) and not event.modifiers()
        if plain_key and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return False


def live_menu(parent: QWidget, fill: Callable[[QMenu], object], title: str = "") -> QMenu:
    """Make a menu that `fill` writes afresh each time that it opens."""
    menu = Menu(title, parent)

    def refill() -> None:
        menu.clear()
        for old in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.deleteLater()
        fill(menu)
        menu.guard_letters()

    menu.aboutToShow.connect(refill)
    return menu


def offer(menu: QMenu, text: str, run: Callable[[], object], checked: bool | None = None) -> None:
    action = menu.addAction(menu_text(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: run())


def menu_button(text: str, fill: Callable[[QMenu], object]) -> QToolButton:
    result = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setText(text)
    result.setProperty("role", "menu")
    result.setMenu(live_menu(result, fill))
    return result


class Choice(QComboBox):
    """A list of (value, text). `picked` is called only for the user's own choices."""

    def __init__(
        self, name: str, options: Iterable[tuple[object, str]], picked: Callable[..., object] | None = None
    ) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=6)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: list[tuple[object, str]] = []
        self.set_options(options)
        if picked:
            self.activated.connect(lambda: picked(self.currentData()))

    def set_options(self, options: Iterable[tuple[object, str]]) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            for value, text in options:
                self.addItem(text, value)

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        """Shorten a text that is too long: to the name before its colon or bracket, and then with “…”."""
        self.initStyleOption(option := QStyleOptionComboBox())
        metrics, room = self.fontMetrics(), self.width() - 38
        text = self.currentText() or self.placeholderText()
        if metrics.horizontalAdvance(text) > room:
            text = re.split(r": | \(", text)[0]
        option.currentText = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()  # scrolling a panel must not change what happens to pass under the pointer


Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""


def row(
    *parts: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0), stretch: bool = False
) -> QBoxLayout:
    """Lay `parts` out side by side. None is space that stretches. With `stretch`, the first part does."""
    box = QBoxLayout(QBoxLayout.Direction.LeftToRight)
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch()
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    if stretch:
        box.setStretch(0, 1)
    return box


def column(*parts: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    box = row(*parts, spacing=spacing, margins=margins)
    box.setDirection(QBoxLayout.Direction.TopToBottom)
    return box


def stack_if(box: QBoxLayout, narrow: bool) -> None:
    """Put the parts of `box` under one another when room is `narrow`, and otherwise side by side."""
    box.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)


def scrolling(content: QWidget, name: str = "") -> QScrollArea:
    """Let `content` scroll up and down. With a `name`, the area itself takes the keyboard's focus."""
    area = named(QScrollArea(widgetResizable=True), name)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus if name else Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def show_or_hide(widget: QLabel, text: str) -> None:
    """Show `text`, or hide the label when there is none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def set_tab_order(widgets: Iterable[QWidget]) -> None:
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(role: str, layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def empty_note(text: str = "") -> QLabel:
    """Make the note that tells what would fill an empty panel."""
    note = label(text, "muted", wrap=True)
    note.setAlignment(Qt.AlignmentFlag.AlignCenter)
    note.setMargin(16)
    return note
