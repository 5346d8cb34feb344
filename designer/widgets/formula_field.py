"""The field in which every formula is typed."""

from collections.abc import Collection

from PySide6.QtCore import QLineF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ...core.formulas.printing import as_text
from ...core.formulas.tokens import FormulaError
from ...core.formulas.typed import Formula
from .basics import column, label, set_role, tip
from .theme import pen, theme

_HELP = (
    "Use + - * / ^ and brackets, pi and e, comparisons such as a <= b <= c, “and”, “or”, “not”, "
    "if(test, a, b), and abs sqrt exp ln sin cos tan atan atan2 tanh min max floor sign sigmoid. "
    "A name with spaces goes between backticks (`)."
)
_MAX_PREVIEW = 160


class _UnderlinedEdit(QLineEdit):
    def __init__(self) -> None:
        super().__init__()
        self.underlined: tuple[int, int] | None = None
        """The start and the end of the mistake in the text."""

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        if self.underlined is None:
            return
        # The text may be scrolled, so places are measured from the cursor.
        width, text, cursor = self.fontMetrics().horizontalAdvance, self.text(), self.cursorRect()
        origin = cursor.center().x() + 1 - width(text, self.cursorPosition())
        left, right = (origin + width(text[:place]) for place in self.underlined)
        with QPainter(self) as painter:
            painter.setClipRect(self.rect().adjusted(2, 0, -2, 0))
            painter.setPen(pen(theme.colors.warning, 2))
            painter.drawLine(QLineF(left, cursor.bottom(), max(right, left + 4), cursor.bottom()))


class FormulaField(QWidget):
    """A line to type in. Below it is the formula as it was read, or the reason for the underlined mistake."""

    changed = Signal()

    def __init__(self, name: str, names: Collection[str] | None = None, placeholder: str = "") -> None:
        """Make a field for formulas whose variables are among `names`. None allows any variable."""
        super().__init__()
        self.formula: Formula | None = None
        """None while the text is empty or has a mistake."""
        self._names = names
        self.edit, self.message = _UnderlinedEdit(), label("", "muted", wrap=True)
        self.edit.setAccessibleName(name)
        self.edit.setPlaceholderText(placeholder)
        self.edit.setToolTip(tip(_HELP))
        self.edit.textChanged.connect(self._read)
        # Room for two lines, so that the dialog does not jump as mistakes come and go.
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.edit, self.message, spacing=4))
        self.setFocusProxy(self.edit)

    def set_text(self, text: str) -> None:
        self.edit.setText(text)

    def show_problem(self, message: str) -> None:
        """Show what is wrong with a formula that could be read, until the text changes."""
        self._show(message, "warning")

    def _read(self) -> None:
        text, self.formula, self.edit.underlined = self.edit.text(), None, None
        try:
            self.formula = Formula.parse(text, self._names) if text.strip() else None
        except FormulaError as error:
            self.edit.underlined = error.start, error.stop
            self.show_problem(error.reason)
        else:
            preview = f"= {as_text(self.formula.tree)}" if self.formula else ""
            self._show(preview if len(preview) <= _MAX_PREVIEW else preview[:_MAX_PREVIEW] + "…", "muted")
        self.edit.update()
        self.changed.emit()

    def _show(self, message: str, role: str) -> None:
        self.message.setText(message)
        self.edit.setAccessibleDescription(message)
        set_role(self.message, role)
