"""The training settings, in a small window that can stay open beside a run."""

from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from ...core.losses import LOSSES
from ...core.optimizers import OPTIMIZERS
from ...core.settings import Settings
from ...core.text import counted, exact, parse_number, whole_number
from ...core.training.defaults import resolve
from ..document.changes import Change
from ..document.session import Session
from ..document.shared_edits import change_settings
from ..document.view import View
from ..widgets.basics import Choice, button, column, label, row, tip
from ..widgets.fields import NumberField, TextField
from .controller import RunController

_TITLES = {
    "optimizer": ("Optimizer", "How a gradient becomes a change of the weights."),
    "loss": ("Loss", "How wrong an output is. Training makes it smaller."),
    "rate": ("Rate", "How far each update goes."),
    "batch": ("Batch", "Rows to an update: a number, or “all”."),
    "epochs": ("Stop after", "Epochs, or passes over the training rows. Train again adds as many more."),
    "momentum": ("Momentum", "For SGD only: the share of the last update that is kept. From 0 to below 1."),
    "l1": ("L1", "Pulls weights to exactly 0."),
    "l2": ("L2", "Keeps weights small."),
    "seed": ("Seed", "For shuffling, fresh weights and Solve."),
}
_KEYS = ("train", "step", "solve", "undo", "redo", "save")
"""Commands whose keys work here too."""


class _Number(NumberField):
    def __init__(self, name: str) -> None:
        super().__init__(_TITLES[name][0], optional=True)
        self._name = name

    def parse(self, text: str) -> float | None:
        value = parse_number(text) if text.strip() else None
        Settings().but(**{self._name: value}).check()
        return super().parse(text)


class _Count(TextField):
    def __init__(self, name: str) -> None:
        super().__init__(_TITLES[name][0])
        self._name = name
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def parse(self, text: str) -> object:
        if self._name == "batch" and text.strip().lower() == "all":
            return "all"
        value = whole_number(text)
        Settings().but(**{self._name: value}).check()
        return value

    def show_value(self, value: object) -> None:
        self.show_text("" if value is None else str(value))


class _Form(View):
    watches = Change.STRUCTURE | Change.DATA | Change.SETTINGS

    def __init__(self, session: Session, trainer: RunController) -> None:
        super().__init__(session)
        self._trainer = trainer
        self._choices = {
            name: Choice(
                _TITLES[name][0],
                [(None, ""), *((entry.name, entry.title) for entry in table.values())],
                partial(self._set, name),
            )
            for name, table in (("optimizer", OPTIMIZERS), ("loss", LOSSES))
        }
        self._fields = {name: _Number(name) for name in ("rate", "momentum", "l1", "l2")} | {
            name: _Count(name) for name in ("batch", "epochs", "seed")
        }
        self._boxes = {"sum": QCheckBox("Sum over a batch"), "in_order": QCheckBox("Keep the rows in order")}
        self._boxes["sum"].setToolTip(tip("Add up the rows' gradients, instead of taking their mean."))
        self._boxes["in_order"].setToolTip(tip("Otherwise they are shuffled in each epoch."))
        self._endless = QCheckBox("Go on until paused")
        self._endless.toggled.connect(trainer.set_endless)
        self._endless.toggled.connect(self._fields["epochs"].setDisabled)
        for name, field in self._fields.items():
            field.entered.connect(partial(self._set, name))
        for name, box in self._boxes.items():
            box.clicked.connect(partial(self._tick, name))

        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setColumnMinimumWidth(1, 220)
        grid.setColumnMinimumWidth(2, 8)
        for place, (name, (title, hint)) in enumerate(_TITLES.items()):
            control: QWidget = self._choices.get(name) or self._fields[name]
            control.setToolTip(tip(hint))
            side, line = divmod(place, 5)
            grid.addWidget(label(title, "muted"), line, 3 * side)
            grid.addWidget(control, line, 3 * side + 1)
        grid.addWidget(self._endless, 5, 1)
        for line, box in enumerate(self._boxes.values(), 4):
            grid.addWidget(box, line, 3, 1, 2)
        self.setLayout(grid)
        grid.setContentsMargins(0, 0, 0, 0)
        order = [*(self._choices.get(name) or self._fields[name] for name in _TITLES), *self._boxes.values()]
        order.insert(5, self._endless)
        for before, after in pairwise(order):
            QWidget.setTabOrder(before, after)

    def refresh(self, change: Change) -> None:
        samples, saved = self.session.live.samples, self.session.project.training
        project = self.session.project if samples else self.session.project.but(data=None)

        def automatic(name: str) -> Any:
            return getattr(resolve(project.but(training=saved.but(**{name: None})), samples), name)

        for name, choice in self._choices.items():
            choice.setItemText(0, f"Automatic: {choice.itemText(choice.findData(automatic(name)))}")
            choice.setCurrentIndex(max(choice.findData(getattr(saved, name)), 0))
        for name, field in self._fields.items():
            field.show_value(getattr(saved, name))
        self._fields["rate"].setPlaceholderText(f"automatic: {exact(automatic('rate'))}")
        self._fields["batch"].setPlaceholderText(f"automatic: {counted(automatic('batch'), 'row')}")
        self._fields["epochs"].setPlaceholderText(f"automatic: {counted(automatic('epochs'), 'epoch')}")
        for name in ("momentum", "l1", "l2", "seed"):
            self._fields[name].setPlaceholderText("0")
        self._fields["momentum"].setEnabled(
            saved.optimizer is None or OPTIMIZERS[saved.optimizer].has_momentum
        )
        for name, box in self._boxes.items():
            box.setChecked(bool(getattr(saved, name)))
        self._endless.setChecked(self._trainer.endless)

    def make_automatic(self) -> None:
        """Clear every setting but the split and the seed."""
        change_settings(
            self.session, "Automatic settings", **dict.fromkeys({*_TITLES, *self._boxes} - {"seed"})
        )

    def _tick(self, name: str, _on: bool = False) -> None:
        self._set(name, self._boxes[name].isChecked() or None)

    def _set(self, name: str, value: object) -> None:
        change_settings(self.session, "Change a training setting", **{name: value})


class SettingsWindow(QDialog):
    def __init__(self, session: Session, trainer: RunController, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Training settings")
        form = _Form(session, trainer)
        ends = row(button("All automatic", form.make_automatic), None, button("Close", self.close))
        self.setLayout(column(form, ends, spacing=12, margins=(16, 16, 16, 12)))
        self.addActions([session.commands[name] for name in _KEYS])
