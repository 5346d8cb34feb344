"""The dialog in which one of the user's own activations is typed, beside its curve."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from ...core.errors import BadInput, quoted
from ...core.formulas.activations import Activation
from ...core.formulas.own_activations import MAX_NAME_LENGTH, check_name, curve, own_activation, remarks
from ...core.network import Network
from ...core.text import short
from .basics import label, link, named, row, set_role
from .dialogs import Dialog
from .formula_field import FormulaField
from .painting import draw_lines
from .theme import font, pen, theme

_EXAMPLES = {"band": "abs(s) <= 1", "mish": "s * tanh(ln(1 + exp(s)))", "softsign": "s / (1 + abs(s))"}
_REACH = 4


class _Preview(QWidget):
    """Draws the value and, dashed, the derivative, for sums within `_REACH` of 0."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Curve of the activation")
        self.setMinimumSize(420, 190)
        self.show_activation(None)

    def show_activation(self, activation: Activation | None) -> None:
        self.lines = [curve(activation, _REACH, slopes) for slopes in (True, False)] if activation else []
        """For the derivative and then the value, straight lines (x0, y0, x1, y1)."""
        # A pole would squash the rest of the curve, so the most extreme values run off the edge.
        values = self.lines[1][:, 1] if activation and len(self.lines[1]) else np.zeros(1)
        low, high = np.percentile(values, (3, 97))
        self._low, self._high = np.floor(min(low, 0)), np.ceil(max(high, 1))
        self.update()

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        colors, frame = theme.colors, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        inner = frame.adjusted(12, 24, -12, -24)
        scale = np.array([inner.width() / (2 * _REACH), -inner.height() / (self._high - self._low)])
        x0, y0 = inner.center().x(), inner.bottom() - self._low * scale[1]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colors.border))
            painter.setBrush(QColor(colors.paper))
            painter.drawRoundedRect(frame, 6, 6)
            painter.setClipRect(frame.adjusted(2, 2, -2, -2))
            painter.setPen(pen(colors.faint))
            painter.drawLines([QLineF(x0, 6, x0, frame.bottom() - 6), QLineF(6, y0, frame.right() - 6, y0)])
            painter.setFont(font(11))
            painter.setPen(QColor(colors.muted))
            for s in (-3, -2, -1, 1, 2, 3):
                box = QRectF(x0 + s * scale[0] - 20, frame.bottom() - 19, 40, 16)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, short(s))
            for y in {self._low, self._high} - {0}:
                box = QRectF(x0 - 84, y0 + y * scale[1] - 8, 80, 16)
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, short(float(y)))
            painter.drawText(frame.adjusted(10, 6, 0, 0), "Solid: value.  Dotted: slope.")
            for lines, color, every in zip(self.lines, (colors.muted, colors.positive), (6, 1), strict=False):
                stroke = pen(color, 2 if every == 1 else 1.4)
                stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(stroke)
                draw_lines(painter, (lines[::every] * np.tile(scale, 2) + (x0, y0, x0, y0)).clip(-1e4, 1e4))


class ActivationDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        network: Network,
        define: Callable[[str, str], object],
        edited: Activation | None = None,
        delete: Callable[[], object] | None = None,
    ) -> None:
        """Edit an own activation of `network`, or make a new one. `define` gets the name and the formula."""
        super().__init__(
            parent, "Edit activation" if edited else "New activation", "Change" if edited else "Add"
        )
        self._taken = {each.name for each in network.own_activations if each != edited}
        self.name = named(QLineEdit(edited.name if edited else self._free_name("own")), "Name")
        self.name.setMaxLength(MAX_NAME_LENGTH)
        self.field = FormulaField("Formula", ["s"], "A formula of the neuron's sum, s")
        self.preview, self.remarks = _Preview(), label("", "muted", wrap=True)
        self.remarks.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.remarks.setAlignment(Qt.AlignmentFlag.AlignTop)
        examples = [
            link(name.title(), partial(self._show_example, name), text) for name, text in _EXAMPLES.items()
        ]
        form = QFormLayout(verticalSpacing=8)
        form.addRow("&Name", self.name)
        form.addRow("&Formula", self.field)
        if edited and delete:
            button = self.buttons.addButton("Delete", QDialogButtonBox.ButtonRole.DestructiveRole)
            button.setAutoDefault(False)
            button.setEnabled(edited.name not in network.structure.activations)
            button.setToolTip("Only an activation that no neuron uses can be deleted")
            button.clicked.connect(lambda: (delete(), self.reject()))
        else:
            form.addRow("Examples", row(*examples, None))
        self.set_body(form, self.preview, self.remarks)
        self.name.textChanged.connect(self._check)
        self.field.changed.connect(self._check)
        self.accepted.connect(lambda: define(self.name.text().strip(), self.field.edit.text().strip()))
        self.field.set_text(edited.text if edited else "")
        self.field.setFocus()
        self._check()

    def _free_name(self, stem: str) -> str:
        names = (f"{stem} {number}" if number > 1 else stem for number in range(1, len(self._taken) + 2))
        return next(name for name in names if name not in self._taken)

    def _show_example(self, name: str) -> None:
        self.name.setText(self._free_name(name))
        self.field.set_text(_EXAMPLES[name])

    def _check(self) -> None:
        name, formula = self.name.text().strip(), self.field.formula
        activation = formula and own_activation("preview", formula.text)
        self.preview.show_activation(activation)
        try:
            check_name(name)
            if name in self._taken:
                raise BadInput(f"There already is an activation called {quoted(name)}.")
        except BadInput as error:
            text, is_valid = str(error), False
        else:
            text, is_valid = " ".join(remarks(activation)) if activation else "", True
        self.remarks.setText(text)
        set_role(self.remarks, "muted" if is_valid else "warning")
        self.ok.setEnabled(is_valid and activation is not None)
