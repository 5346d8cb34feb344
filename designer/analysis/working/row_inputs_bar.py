"""What a textbook exercise gives: one row with its targets, the loss, the optimizer and the rate."""

import math
import re
from functools import partial

from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....core.analysis.working.notation import in_full
from ....core.analysis.working.sheet import Sheet
from ....core.arrays import Floats
from ....core.errors import BadInput, listed
from ....core.formulas.losses import LOSSES
from ....core.formulas.optimizers import OPTIMIZERS
from ....core.text import counted, parse_number, short
from ...document.session import Session
from ...document.shared_edits import change_settings
from ...widgets.basics import Choice, label, row, stack_if, tip
from ...widgets.fields import NumberField, TextField
from .stepping import Stepping


class RowField(TextField):
    """A number for each of some nodes."""

    def __init__(self, name: str, optional: bool = False) -> None:
        super().__init__(name)
        self.setMaxLength(1_000_000)
        self.setMinimumWidth(48)
        self._names: list[str] = []
        self._numbers: list[float] = []
        self._optional = optional

    def parse(self, text: str) -> list[float]:
        text = text.strip().strip("()[]")
        words = [word for word in re.split(r",\s+|\s+,|[;\s]+", text) if word]
        if len(words) < len(self._names):  # then a comma is no decimal comma
            words = [word for word in re.split(r"[,;\s]+", text) if word]
        if len(words) != len(self._names) and (words or not self._optional):
            names = listed(self._names, 6)
            raise BadInput(f"Type {counted(len(self._names), 'number')} with spaces between, for {names}.")
        return [math.nan if word == "?" and self._optional else parse_number(word) for word in words]

    def show_row(self, names: list[str], values: Floats) -> None:
        self._names, self._numbers = names, values.tolist()
        self.setToolTip(tip(f"A number for each of {listed(names, 6)}"))
        self.setPlaceholderText("type…" if names else "")
        self.setEnabled(bool(names))
        self._show_numbers()

    def _show_numbers(self) -> None:
        """Round long numbers, except while the field has the focus, so that an edit loses no digits."""
        numbers, words = self._numbers, list(map(in_full, self._numbers))
        if not self.hasFocus():
            words = [word if len(word) <= 8 else short(n) for word, n in zip(words, numbers, strict=True)]
        self.show_text("" if all(map(math.isnan, numbers)) else ", ".join(words).replace("nan", "?"))

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        self._show_numbers()
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        super().focusOutEvent(event)
        self._show_numbers()


class RowInputsBar(QWidget):
    def __init__(self, session: Session, stepping: Stepping) -> None:
        super().__init__()
        self._session, self._stepping = session, stepping
        self.inputs, self.targets = RowField("Inputs"), RowField("Targets", optional=True)
        self.inputs.entered.connect(stepping.type_inputs)
        self.targets.entered.connect(stepping.type_targets)
        self.loss, self.optimizer = (
            Choice(
                title,
                [(name, entry.short_title or entry.title) for name, entry in table.items()],
                partial(self._set, title.lower()),
            )
            for title, table in (("Loss", LOSSES), ("Optimizer", OPTIMIZERS))
        )
        self.rate, self.momentum = NumberField("Rate", optional=True), NumberField("Momentum", optional=True)
        for field in (self.rate, self.momentum):
            field.setFixedWidth(56 if field is self.rate else 42)
            field.entered.connect(partial(self._set, field.accessibleName().lower()))
        self._mu = label("μ", "muted")
        for widget in (self.loss, self.optimizer, self.momentum):
            widget.setToolTip(widget.accessibleName())
        self._mu.setToolTip("Momentum")
        example = row(
            label("Inputs", "muted"), self.inputs, label("Targets", "muted"), self.targets, spacing=5
        )
        # The rate is last, so that it stays put when the momentum comes and goes.
        method = row(
            self.loss, self.optimizer, self._mu, self.momentum, label("Rate", "muted"), self.rate, spacing=5
        )
        method.setStretch(0, 3)
        method.setStretch(1, 2)
        self._halves = row(spacing=5)
        for half, share in ((example, 2), (method, 3)):
            self._halves.addLayout(half, share)
        self.setLayout(self._halves)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        stack_if(self._halves, self.width() < 640)

    def show_sheet(self, sheet: Sheet) -> None:
        network, settings = sheet.network, sheet.settings
        self.inputs.show_row(network.names(network.inputs), sheet.inputs)
        self.targets.show_row(network.names(network.outputs), sheet.targets)
        self.loss.show_value(settings.loss)
        self.loss.setVisible(settings.optimizer != "perceptron" or settings.loss != "half_squared")
        self.optimizer.show_value(settings.optimizer)
        self.rate.show_value(settings.rate)
        self.momentum.show_value(settings.momentum)
        for widget in (self._mu, self.momentum):
            widget.setVisible(OPTIMIZERS[settings.optimizer].has_momentum)

    def _set(self, name: str, value: object) -> None:
        change_settings(self._session, f"Set {name}", **{name: value})
        if sheet := self._stepping.sheet:
            self.show_sheet(sheet)  # a refused or emptied field shows what holds
