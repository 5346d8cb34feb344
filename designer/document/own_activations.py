"""Making and editing the user's own activations, from wherever an activation is chosen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ...core.arrays import Ints, indices
from ...core.errors import quoted
from ...core.network import Network, edits
from ...core.network.activation_edits import define_activation, remove_activation
from ..widgets.activation_dialog import ActivationDialog
from ..widgets.basics import Choice, offer
from .large_edits import rewire
from .session import Session
from .shared_edits import pick_activation

NEW_FORMULA = "New formula…"


def new_activation(
    parent: QWidget, session: Session, neurons: Ints, done: Callable[[str], object] | None = None
) -> None:
    """Ask for a new activation and give it to `neurons`, as one undo step. Then call `done` with its name."""

    def define(name: str, formula: str) -> None:
        def edit(network: Network) -> Network:
            return edits.change_nodes(define_activation(network, name, formula), neurons, activation=name)

        if rewire(session, "Add activation", edit) and done:
            done(name)

    ActivationDialog(parent.window(), session.network, define).open()


def edit_activation(parent: QWidget, session: Session, name: str) -> None:
    def define(new_name: str, formula: str) -> None:
        rewire(
            session, "Edit activation", lambda network: define_activation(network, new_name, formula, name)
        )

    def delete() -> None:
        rewire(session, "Delete activation", lambda network: remove_activation(network, name))

    edited = session.network.structure.activation_table[name]
    ActivationDialog(parent.window(), session.network, define, edited, delete).open()


def offer_own_activations(menu: QMenu, parent: QWidget, session: Session, neurons: Ints) -> None:
    """Add entries that give `neurons` an own activation, make a new one, or edit one."""
    network = session.network
    used = {network.nodes[neuron].activation for neuron in neurons.tolist()}
    for each in network.own_activations if used else ():
        offer(menu, each.title, partial(pick_activation, session, neurons, each.name), used == {each.name})
    menu.addSeparator()
    offer(menu, NEW_FORMULA, partial(new_activation, parent, session, neurons))
    for each in network.own_activations:
        offer(menu, f"Edit {quoted(each.title)}…", partial(edit_activation, parent, session, each.name))


class ActivationChoice(Choice):
    """A dialog's list of activations, which ends with an entry that makes a new one."""

    def __init__(self, name: str, session: Session, chosen: str, softmax: bool) -> None:
        super().__init__(name, [], self._pick)
        self._session, self._softmax = session, softmax
        self._show(chosen)

    def showPopup(self) -> None:
        self._show(self._chosen)  # another list may have added one
        super().showPopup()

    def _show(self, chosen: str) -> None:
        table, self._chosen = self._session.network.structure.activation_table, chosen
        options = [(name, each.title) for name, each in table.items() if self._softmax or name != "softmax"]
        self.set_options([*options, ("", NEW_FORMULA)])
        self.show_value(chosen)

    def _pick(self, name: str) -> None:
        self._show(name or self._chosen)
        if not name:
            new_activation(self, self._session, indices([]), self._show)
