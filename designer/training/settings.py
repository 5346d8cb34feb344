"""The Settings tab: the training settings and the speed, which can all be changed during a run."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QGridLayout, QLineEdit, QMenu, QSizePolicy, QWidget

from ...core.formulas.losses import LOSSES
from ...core.formulas.optimizers import OPTIMIZERS
from ...core.settings import Settings
from ...core.text import exact, parse_number, short, whole_number
from ...core.training.defaults import resolve
from ...resources import FOLDER
from ..document.changes import Change
from ..document.session import Session
from ..document.shared_edits import change_settings
from ..document.view import View
from ..widgets.basics import (
    Choice,
    column,
    holding,
    label,
    link,
    live_menu,
    offer,
    row,
    scrolling,
    set_tab_order,
    tip,
)
from ..widgets.fields import TextField
from .controller import RunController
from .training_thread import SPEEDS

_TITLES = {
    "optimizer": ("Optimizer", "How a gradient becomes a change of the weights."),
    "rate": ("Rate", "The learning rate: how far each update goes."),
    "batch": ("Batch", "Rows to an update: a number, or “all”."),
    "l2": ("L2", "Keeps weights small. With “auto”, its strength is chosen from the training rows."),
    "speed": ("Speed", "How fast the run is shown. It does not change the result."),
    "l1": ("L1", "Pulls weights to exactly 0."),
    "momentum": ("Momentum", "For SGD only: the share of the last update that is kept. From 0 to below 1."),
    "loss": ("Loss", "How wrong an output is. Training makes it smaller."),
    "dropout": ("Dropout", "The chance that a hidden neuron is left out for a row, in training only."),
    "validation_share": ("Validation", "The share of the training rows that is set aside, such as 0.2."),
    "patience": ("Patience", "End after this many epochs with no lower validation loss, and keep the best."),
    "epochs": ("Stop after", "Epochs, or passes over the training rows. Train again adds as many more."),
    "seed": ("Seed", "For shuffling, new weights and Solve."),
}
_ALWAYS_SHOWN = 8
_NARROW = 420
_STRENGTHS = (0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
_USUAL_VALUES: dict[str, tuple[object, ...]] = {
    "rate": (0.00001, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
    "batch": (1, 2, 4, 8, 10, 16, 32, 64, 128, "all"),
    "l2": ("auto", *_STRENGTHS),
    "l1": _STRENGTHS,
    "momentum": (0, 0.5, 0.9, 0.99),
    "dropout": (0, 0.1, 0.2, 0.3, 0.5),
    "validation_share": (0, 0.1, 0.2, 0.3, 0.5),
    "patience": (0, 5, 10, 20, 50, 100),
    "epochs": (1, 10, 100, 1000, 10000),
    "seed": (0, 1, 2, 3),
}
_WORD_TITLES = {"all": "All the rows", "auto": "Chosen from the training rows"}
_TICKS = {
    "keep_best": ("Keep the best epoch", "End with the weights that had the least validation loss."),
    "falling_rate": ("Falling rate", "Lower the rate along a cosine, to 0 at the last epoch."),
    "sum": ("Sum over a batch", "Add up the rows' gradients, instead of taking their mean."),
    "in_order": ("Keep the rows in order", "Otherwise they are shuffled in each epoch."),
}


def _text(value: Any) -> str:
    return "" if value is None else exact(value) if isinstance(value, float) else str(value)


class _SettingField(TextField):
    """Takes any number, and has a list of the usual ones. Left empty, the setting is automatic."""

    def __init__(self, name: str) -> None:
        super().__init__(_TITLES[name][0])
        self._name = name
        self.menu = live_menu(self, self._fill_menu)
        arrow = QIcon(QIcon(str(FOLDER / "icons" / "chevron.svg")).pixmap(12))  # as large as a list's
        self.addAction(arrow, QLineEdit.ActionPosition.TrailingPosition).triggered.connect(self.showPopup)

    def parse(self, text: str) -> object:
        word = text.strip().lower()
        if not word or word in _USUAL_VALUES[self._name]:
            return word or None
        value = (
            whole_number(text)
            if self._name in ("batch", "epochs", "patience", "seed")
            else parse_number(text)
        )
        Settings().but(**{self._name: value}).check()
        return value

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        self.showPopup() if event.key() == Qt.Key.Key_Down else super().keyPressEvent(event)

    def _fill_menu(self, menu: QMenu) -> None:
        for value in (None, *_USUAL_VALUES[self._name]):
            text = _text(value)
            title = _WORD_TITLES.get(text, text or "Automatic")
            offer(menu, title, partial(self._pick, text), text == self.text())
            if text == self.text():
                menu.setActiveAction(menu.actions()[-1])

    def _pick(self, text: str) -> None:
        self.revert()
        self.entered.emit(self.parse(text))


class _SettingsGrid(QGridLayout):
    """Two settings to a line. In a narrow panel each has a line of its own, so that its text fits."""

    def __init__(self, controls: dict[str, QWidget]) -> None:
        super().__init__()
        self.setSpacing(7)
        self._pairs = [(label(_TITLES[name][0], "muted"), control) for name, control in controls.items()]
        for name, control in controls.items():
            control.setToolTip(tip(_TITLES[name][1]))
            control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for control_column in (1, 3):
            self.setColumnStretch(control_column, 1)
        self.arrange(narrow=False)

    def arrange(self, narrow: bool) -> None:
        for place, (title, control) in enumerate(self._pairs):
            line, side = divmod(place, 1 if narrow else 2)
            self.addWidget(title, line, 2 * side)
            self.addWidget(control, line, 2 * side + 1, 1, 3 if narrow else 1)


class SettingsPanel(View):
    watches = Change.STRUCTURE | Change.DATA | Change.SETTINGS

    def __init__(self, session: Session, run: RunController) -> None:
        super().__init__(session)
        self._run = run
        self._choices = {
            name: Choice(
                _TITLES[name][0],
                [(None, ""), *((name, entry.short_title or entry.title) for name, entry in table.items())],
                partial(self._set, name),
            )
            for name, table in (("optimizer", OPTIMIZERS), ("loss", LOSSES))
        }
        speeds = [(name, speed.title.replace(" a second", "/s")) for name, speed in SPEEDS.items()]
        self._speed = Choice("Speed", speeds, lambda name: run.set_speed(SPEEDS[name]))
        self._fields = {name: _SettingField(name) for name in _USUAL_VALUES}
        for name, field in self._fields.items():
            field.entered.connect(partial(self._set, name))
        self._ticks = {name: QCheckBox(title) for name, (title, _) in _TICKS.items()}
        for name, box in self._ticks.items():
            box.setToolTip(tip(_TICKS[name][1]))
            box.clicked.connect(partial(self._tick, name))
        self._endless = QCheckBox("Go on until paused")
        self._endless.clicked.connect(run.set_endless)
        self._controls = {**self._choices, **self._fields, "speed": self._speed}

        names, ticks = list(_TITLES), [self._endless, *self._ticks.values()]
        reset = link("All automatic", self._make_automatic)
        self._usual, self._rest = (
            _SettingsGrid({name: self._controls[name] for name in part})
            for part in (names[:_ALWAYS_SHOWN], names[_ALWAYS_SHOWN:])
        )
        self._more = holding(column(self._rest, *ticks, row(reset, None), spacing=6))
        self._more.hide()
        self._form = holding(column(self._usual, self._more, None, margins=(14, 10, 14, 8)))
        self._scroll = scrolling(self._form)
        self.setLayout(column(self._scroll))
        set_tab_order([*(self._controls[name] for name in names), *ticks, reset])
        self._more_link = self.corner = link("More…", self._toggle_more)
        session.commands_stale.connect(self._show_run_options)

    def choose(self, name: str) -> None:
        """Put the keyboard in one setting, and open its list."""
        control = self._controls[name]
        if not control.isVisibleTo(self):
            self._toggle_more()
        self._scroll.ensureWidgetVisible(control)
        control.setFocus(Qt.FocusReason.ShortcutFocusReason)
        control.showPopup()

    def refresh(self, change: Change) -> None:
        samples, saved = self.session.live.samples, self.session.project.training
        project = self.session.project if samples else self.session.project.but(data=None)

        def automatic(name: str) -> Any:
            return getattr(resolve(project.with_settings(**{name: None}), samples), name, 0)

        for name, choice in self._choices.items():
            choice.setItemText(0, f"{choice.itemText(choice.findData(automatic(name)))} (auto)")
            choice.setCurrentIndex(max(choice.findData(getattr(saved, name)), 0))
        for name, field in self._fields.items():
            field.show_text(_text(getattr(saved, name)))
            field.setPlaceholderText(
                f"{short(automatic(name))} (auto)" if getattr(saved, name) is None else ""
            )
        if (chosen := resolve(project, samples)).l2_source == "open":
            self._fields["l2"].setPlaceholderText("auto")
        has_momentum = saved.optimizer is None or OPTIMIZERS[saved.optimizer].has_momentum
        self._fields["momentum"].setEnabled(has_momentum)
        for name, box in self._ticks.items():
            box.setChecked(bool(getattr(chosen, "decay_updates" if name == "falling_rate" else name)))
        self._ticks["keep_best"].setEnabled(not chosen.patience)
        self._form.setEnabled(project.may_train)
        self._show_run_options()

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        for grid in (self._usual, self._rest):
            grid.arrange(self.width() < _NARROW)

    def _show_run_options(self) -> None:
        self._speed.setCurrentIndex(list(SPEEDS.values()).index(self._run.speed))
        self._endless.setChecked(self._run.endless)
        self._fields["epochs"].setEnabled(not self._run.endless)

    def _toggle_more(self) -> None:
        self._more.setVisible(self._more.isHidden())
        self._more_link.setText("More…" if self._more.isHidden() else "Fewer")
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # so that there is room to scroll
        self._scroll.verticalScrollBar().setValue(0 if self._more.isHidden() else self._more.y() - 6)

    def _make_automatic(self) -> None:
        """Clear every setting but the split and the seed."""
        cleared = dict.fromkeys({*_TITLES, *_TICKS} - {"seed", "speed", "validation_share"})
        change_settings(self.session, "Automatic settings", **cleared)

    def _tick(self, name: str, _on: bool = False) -> None:
        # Left open, the rate falls under the guard, so there a cleared tick must be saved.
        self._set(name, self._ticks[name].isChecked() or (False if name == "falling_rate" else None))

    def _set(self, name: str, value: object) -> None:
        change_settings(self.session, "Change a training setting", **{name: value})
