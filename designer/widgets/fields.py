"""Fields for text and numbers, which write back only what was edited."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QToolTip, QWidget

from ...core.errors import BadInput
from ...core.network.edits import nudged
from ...core.text import MINUS, exact, parse_number, short
from .basics import tip

ENTER_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter
ARROW_STEPS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
"""An arrow key → how far it moves down and to the right in a grid."""
_UNDO_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
_ARROWS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


def step_for(modifiers: Qt.KeyboardModifier) -> float:
    """Return how far one press of an arrow key moves a number."""
    if modifiers & Qt.KeyboardModifier.ShiftModifier:
        return 1.0
    return 0.01 if modifiers & Qt.KeyboardModifier.AltModifier else 0.1


def commit_typing() -> None:
    """Take what is being typed, before a command acts on the project."""
    if isinstance(field := QApplication.focusWidget(), TextField):
        field.commit()


class TextField(QLineEdit):
    entered = Signal(object)
    """The user has typed a new value and pressed Enter, or moved on."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self._shown = ""
        self.is_stale: Callable[[], bool] = lambda: False
        """Tells whether the field was made for a network that has been replaced. It then sends nothing."""
        self.textEdited.connect(lambda: self._set_invalid(False))

    def parse(self, text: str) -> object:
        """Return the value that `text` stands for, or raise `BadInput`."""
        return text.encode(errors="replace").decode()

    def show_text(self, text: str) -> None:
        """Show the present value, unless the user is typing another."""
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def commit(self) -> bool:
        """Send what was typed, if anything was. False when it makes no sense, with the reason shown."""
        if self.is_stale():
            self.revert()
        if not self.isModified():
            return True
        try:
            value = self.parse(self.text())
        except BadInput as error:
            self._set_invalid(True)
            QToolTip.showText(self.mapToGlobal(QPoint(0, self.height() // 2)), tip(str(error)), self)
            return False
        self.setModified(False)
        self.entered.emit(value)
        return True

    def revert(self) -> None:
        self.setText(self._shown)
        self._set_invalid(False)

    def _set_invalid(self, invalid: bool) -> None:
        if bool(self.property("invalid")) != invalid:
            self.setProperty("invalid", invalid)
            self.style().polish(self)

    def event(self, event: QEvent, /) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape and self.isModified():
                event.accept()
                return True
            if any(map(event.matches, _UNDO_KEYS)) and not self.isModified():
                event.ignore()  # with no typing to take back, Undo and Redo are the project's
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.revert()
        elif event.key() not in ENTER_KEYS or self.commit():
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason and not self.commit():
            self.revert()
        super().focusOutEvent(event)


class NumberField(TextField):
    """Takes `0.5`, `0,5`, `−1`, `1e-3` and `1/3` in every locale. Up and Down nudge it.

    It shows a rounded number, and all its digits once it has the focus. With `optional`, empty means None.
    """

    def __init__(self, name: str, parent: QWidget | None = None, optional: bool = False) -> None:
        super().__init__(name, parent)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.value: float | None = None
        self.nudging = False
        """Whether the value being sent comes from an arrow key. A run of those can be one undo step."""
        self._optional = optional

    def parse(self, text: str) -> float | None:
        self.value = None if self._optional and not text.strip() else parse_number(text)
        return self.value

    def show_value(self, value: float | None) -> None:
        self.value = value
        if value is None:
            self.show_text("")
        else:
            self.show_text(exact(value).replace("-", MINUS) if self.hasFocus() else short(value, 4))

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        self.show_value(self.value)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        super().focusOutEvent(event)
        self.show_value(self.value)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        direction = _ARROWS.get(Qt.Key(event.key()))
        if direction is None or self._optional:
            super().keyPressEvent(event)
        elif self.commit() and self.value is not None:
            self.show_value(nudged(self.value, direction * step_for(event.modifiers()))[0])
            self.nudging = True
            self.entered.emit(self.value)
            self.nudging = False
