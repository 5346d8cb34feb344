"""The fields for an exercise's rules."""

import json
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMenu, QWidget

from ...core.errors import BadInput
from ...core.exercise import Exercise
from ...core.formulas.losses import LOSSES
from ...core.network import Network
from ...core.text import exact, parse_number, whole_number
from ..widgets.basics import Choice, menu_button, menu_text, named, offer, set_tab_order

_NUMBERS = {
    "least_right": "&Rows right, at least (%)",
    "most_loss": "&Loss, at most",
    "most_hidden": "&Hidden neurons, at most",
    "most_layers": "Hidden la&yers, at most",
    "most_edges": "&Edges, at most",
}
_TICKS = {
    "whole_weights": "&Whole-number weights and biases",
    "features": "Students may add &features",
    "training": "&Offer Train and Solve",
}


class RulesForm(QWidget):
    edited = Signal()

    def __init__(self, exercise: Exercise, loss: str, network: Network) -> None:
        """Make the form. `loss` is the one to offer, and `network` is the teacher's."""
        super().__init__()
        self._allowed, self._products = set(exercise.activations or ()), exercise.products
        self._used = [node.activation for node in network.nodes if node.is_neuron]
        self._table = {**exercise.activation_table, **network.structure.activation_table}
        self.fields: dict[str, QLineEdit] = {}
        self.loss = Choice("Kind of loss", [(each.name, each.title) for each in LOSSES.values()])
        self.loss.show_value(loss)
        self.activations = named(menu_button("", self._fill_activations), "Activations")
        self.activations.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.ticks = {name: QCheckBox(title) for name, title in _TICKS.items()}

        form = QFormLayout(self, verticalSpacing=8)
        form.setContentsMargins(0, 0, 0, 0)
        for name, title in _NUMBERS.items():
            value = getattr(exercise, name)
            if name == "least_right":
                value = exercise.share and round(100 * exercise.share, 10)
            field = self.fields[name] = named(QLineEdit(), title.replace("&", ""))
            field.setText("" if value is None else exact(value))
            field.setPlaceholderText("No limit")
            field.textChanged.connect(self._changed)
            form.addRow(title, field)
            if name == "most_loss":
                form.addRow("Kind of loss", self.loss)
        form.addRow("Activations", self.activations)
        for name, box in self.ticks.items():
            box.setChecked(getattr(exercise, name))
            box.toggled.connect(self._changed)
            form.addRow(box)
        fields = list(self.fields.values())
        set_tab_order([*fields[:2], self.loss, *fields[2:], self.activations, *self.ticks.values()])
        self.loss.activated.connect(self._changed)
        self._changed()

    def typed(self) -> str:
        """Write all fields as they stand, even where they make no sense yet, for `show_typed`."""
        texts = {name: field.text() for name, field in self.fields.items()}
        ticks = {name: box.isChecked() for name, box in self.ticks.items()}
        return json.dumps([texts, ticks, self.loss.currentData(), sorted(self._allowed), self._products])

    def show_typed(self, typed: str) -> None:
        texts, ticks, loss, allowed, products = json.loads(typed)
        for name, field in self.fields.items():
            field.setText(texts[name])
        for name, box in self.ticks.items():
            box.setChecked(ticks[name])
        self.loss.show_value(loss)
        self._allow(set(allowed) & set(self._table), products)

    def rules(self, exercise: Exercise) -> Exercise:
        """Return `exercise` with the rules as they are typed, or raise `BadInput`."""
        typed = {name: self._number(name) for name in _NUMBERS}
        if typed["least_right"] is None and typed["most_loss"] is None:
            raise BadInput("Give the share of rows that must be right, or a limit on the loss.")
        if typed["least_right"] is not None:
            typed["least_right"] = round(typed["least_right"] / 100, 12)
        result = exercise.but(
            **typed,
            loss=None if typed["most_loss"] is None else self.loss.currentData(),
            activations=tuple(name for name in self._table if name in self._allowed) or None,
            products=self._products and bool(self._allowed),
            **{name: box.isChecked() for name, box in self.ticks.items()},
        )
        result.check(self._table)
        return result

    def _number(self, name: str) -> float | None:
        field = self.fields[name]
        text = field.text().strip().removesuffix("%" * (name == "least_right"))
        if not text:
            return None
        try:
            return parse_number(text) if name in ("least_right", "most_loss") else whole_number(text)
        except BadInput as error:
            raise BadInput(f"{field.accessibleName()}: {error}") from None

    def _changed(self) -> None:
        self.loss.setEnabled(bool(self.fields["most_loss"].text().strip()))
        titles = [each.title for each in self._table.values() if each.name in self._allowed]
        self.activations.setText(
            menu_text(", ".join(titles + ["products"] * self._products) if titles else "Any", 22)
        )
        self.edited.emit()

    def _fill_activations(self, menu: QMenu) -> None:
        offer(menu, "Any", lambda: self._allow(set(), False), not self._allowed)
        offer(menu, "Those in this network", lambda: self._allow(set(self._used), self._products))
        menu.addSeparator()
        for each in self._table.values():
            toggled = partial(self._allow, self._allowed ^ {each.name}, self._products)
            offer(menu, each.title, toggled, each.name in self._allowed)
        if self._allowed:
            menu.addSeparator()
            toggled = partial(self._allow, self._allowed, not self._products)
            offer(menu, "Product and max neurons too", toggled, self._products)

    def _allow(self, activations: set[str], products: bool) -> None:
        self._allowed, self._products = activations, products
        self._changed()
